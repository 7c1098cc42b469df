//! Runs an encounter on seeds 0, 1, 2 and so on, as `sweep` does, and notes who falls.

use serde_json::{Value, json};
use tickwright_core::{Id, Scenario, Simulation, Snapshot};

use super::fights::Watch;
use crate::encounter::Ignored;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

pub(super) struct Odds {
    simulation: Simulation,
    start: Snapshot,
    groups: Vec<Group>,
    /// By seed.
    runs: Vec<Run>,
}

/// The monsters of one kind in one team.
struct Group {
    team: usize,
    name: String,
    members: Vec<Id>,
    /// Over all runs.
    losses: Losses,
}

#[derive(Clone, Copy, Default)]
struct Losses {
    dead: u64,
    /// No longer standing when the fight ends, the dead included.
    down: u64,
}

struct Run {
    winner: Option<usize>,
    rounds: u64,
    /// Of each team.
    losses: [Losses; 2],
}

impl Odds {
    pub(super) fn new(scenario: &Scenario) -> Result<Self, String> {
        let simulation = Simulation::new(scenario, 0).map_err(|error| error.to_string())?;
        let start = simulation.snapshot().map_err(|error| error.to_string())?;
        let mut groups = Vec::<Group>::new();
        for entity in start.entities() {
            let field =
                |name| entity.fields().find(|(path, _)| path == name).map(|(_, it)| it.to_string());
            let team =
                field("team").and_then(|team| scenario.sides().iter().position(|it| *it == team));
            let Some((team, name)) = team.zip(field("monster")) else { continue };
            match groups.iter_mut().find(|group| group.team == team && group.name == name) {
                Some(group) => group.members.push(entity.id()),
                None => groups.push(Group {
                    team,
                    name,
                    members: vec![entity.id()],
                    losses: Losses::default(),
                }),
            }
        }
        Ok(Self { simulation, start, groups, runs: Vec::new() })
    }

    pub(super) fn runs(&self) -> u64 {
        self.runs.len() as u64
    }

    pub(super) fn add_run(&mut self, watch: &Watch) -> Result<(), String> {
        self.simulation.restart(self.runs());
        while self.simulation.step().map_err(|error| error.to_string())? {
            watch.check()?;
        }
        let end = self.simulation.snapshot().map_err(|error| error.to_string())?;
        let mut losses = [Losses::default(); 2];
        for group in &mut self.groups {
            for &id in &group.members {
                let (before, after) = (self.start.entity(id), end.entity(id));
                let is_dead = after.is_none();
                let [before, after] =
                    [before, after].map(|it| it.and_then(|it| it.get("condition")));
                for losses in [&mut group.losses, &mut losses[group.team]] {
                    losses.dead += u64::from(is_dead);
                    losses.down += u64::from(is_dead || before != after);
                }
            }
        }
        let winner = self.simulation.outcome().and_then(|outcome| outcome.winner);
        let (winner, rounds) = (winner.map(|team| team as usize), self.simulation.tick());
        self.runs.push(Run { winner, rounds, losses });
        Ok(())
    }

    /// There must have been a run.
    pub(super) fn to_json(&self, ignored: &[Ignored]) -> Value {
        let mut rounds = Vec::from_iter(self.runs.iter().map(|run| run.rounds));
        rounds.sort_unstable();
        let percentile = |percent: usize| rounds[rounds.len() * percent / 100];
        let lengths = rounds.chunk_by(|a, b| a == b).map(|same| [same[0], same.len() as u64]);
        json!({
            "runs": self.runs(),
            "teams": ([0, 1].map(|team| self.team(team))),
            "draws": self.runs.iter().filter(|run| run.winner.is_none()).count(),
            "draw_seed": self.typical_seed(None),
            "rounds": {
                "mean": self.mean(rounds.iter().sum()),
                "median": percentile(50),
                "usual": [percentile(5), percentile(95)],
                "counts": Vec::from_iter(lengths),
            },
            "ignored": ignored,
        })
    }

    fn team(&self, team: usize) -> Value {
        let count =
            |is_so: &dyn Fn(&Run) -> bool| self.runs.iter().filter(|run| is_so(run)).count() as u64;
        let wins = count(&|run| run.winner == Some(team));
        let groups = self.groups.iter().filter(|group| group.team == team).map(|group| {
            json!({
                "name": group.name,
                "count": group.members.len(),
                "deaths": self.mean(group.losses.dead),
                "down": self.mean(group.losses.down),
            })
        });
        json!({
            "name": self.simulation.scenario().sides()[team],
            "wins": wins,
            "rate": self.mean(wins),
            "interval": wilson_interval(wins, self.runs()),
            "deaths": self.mean(self.runs.iter().map(|run| run.losses[team].dead).sum()),
            "down": self.mean(self.runs.iter().map(|run| run.losses[team].down).sum()),
            "any_death": self.mean(count(&|run| run.losses[team].dead > 0)),
            "monsters": Vec::from_iter(groups),
            "seed": self.typical_seed(Some(team)),
        })
    }

    fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.runs() as f64
    }

    /// The fight of middling length among those that ended so.
    fn typical_seed(&self, winner: Option<usize>) -> Option<usize> {
        let mut seeds =
            Vec::from_iter((0..self.runs.len()).filter(|&seed| self.runs[seed].winner == winner));
        seeds.sort_by_key(|&seed| self.runs[seed].rounds);
        seeds.get(seeds.len() / 2).copied()
    }
}

/// Wilson's 95% interval, which stays true near 0% and 100%.
fn wilson_interval(wins: u64, runs: u64) -> [f64; 2] {
    let lower_end = |hits: f64, n: f64| {
        ((hits + Z * Z / 2.0 - Z * (hits * (n - hits) / n + Z * Z / 4.0).sqrt()) / (n + Z * Z))
            .max(0.0)
    };
    [lower_end(wins as f64, runs as f64), 1.0 - lower_end((runs - wins) as f64, runs as f64)]
}
