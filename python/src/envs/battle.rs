//! Battles in which each unit of some teams is an agent.

use std::path::PathBuf;

use pyo3::{
    prelude::*,
    types::{PyByteArray, PyDict, PyList, PyString},
};
use tickwright::{
    Id, Result, Seat, Simulation,
    battle::{Battle, Order, Orders},
};

use super::{agent_sides, buffer, field::Field, read_action};
use crate::{
    errors::{Raising, bad_input, illegal},
    patience, replays,
    scenario::{Home, Scenario},
    simulation::Unshared,
};

const NEIGHBOURS_MAX: usize = 64;
/// The numbers in one step's observations: 1 GiB.
const FEATURES_MAX: usize = 1 << 28;

/// A unit that an agent plays.
#[derive(Clone, Copy)]
struct Agent {
    /// Its place among all the agents.
    number: usize,
    id: Id,
    team: u32,
    /// Its row in the [`Field`]; `None` once it is dead.
    row: Option<usize>,
}

/// Observations and masks, a row for each agent.
type Sight<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

#[pyclass(module = "tickwright._native")]
pub(crate) struct BattleEpisodes {
    running: Unshared,
    home: Home,
    field: Field,
    /// Those of tick 0, and those whose action the next step needs.
    everyone: Vec<Agent>,
    playing: Vec<Agent>,
    names: Vec<Py<PyString>>,
    seats: Vec<Seat>,
    /// Each team's hp at tick 0, and now.
    strengths: Vec<(i64, i64)>,
    /// For damage, for winning and for dying.
    weights: [f64; 3],
    /// By tick, and then as `seats`.
    history: Vec<Vec<Orders>>,
    unit_count: usize,
    observations: Vec<f32>,
    masks: Vec<i8>,
}

#[pymethods]
impl BattleEpisodes {
    #[new]
    fn new(
        py: Python,
        scenario: &Scenario,
        sides: Option<Vec<String>>,
        neighbours: i64,
        weights: [f64; 3],
    ) -> Raising<Self> {
        let is_played = agent_sides::<Battle>(&scenario.loaded, sides.as_deref())?;
        let neighbours = usize::try_from(neighbours)
            .ok()
            .filter(|count| (1..=NEIGHBOURS_MAX).contains(count))
            .ok_or_else(|| bad_input(format!("`neighbours` must be from 1 to {NEIGHBOURS_MAX}")))?;
        let seats = Vec::from_iter((0..).map(Seat).zip(&is_played).filter(|s| *s.1).map(|s| s.0));
        let seating =
            seats.iter().map(|Seat(team)| format!("teams.{team}.player={}", Battle::AGENT));
        let Scenario { loaded, home, .. } = scenario.changed(seating.collect())?;
        let mut running = Unshared::start(&loaded, 0)?;
        let field = Field::new(
            loaded.game().expect("it is a battle"),
            running.get(),
            &is_played,
            neighbours,
        );

        let units =
            field.units.iter().enumerate().filter(|(_, unit)| is_played[unit.team as usize]);
        let everyone = Vec::from_iter(units.enumerate().map(|(number, (row, unit))| Agent {
            number,
            id: unit.id,
            team: unit.team,
            row: Some(row),
        }));
        let (count, size) = (everyone.len(), field.observation_size());
        if count == 0 {
            return Err(bad_input("the agents' sides have no units"));
        } else if count * size > FEATURES_MAX {
            let cause =
                format!("{count} observations of {size} numbers are over the limit of 1 GiB");
            return Err(bad_input(cause));
        }
        let stems = stems(loaded.sides());
        let mut counts = vec![0..; stems.len()];
        let names = everyone.iter().map(|&Agent { team, .. }| {
            let index: u32 = counts[team as usize].next().expect("it has no end");
            PyString::intern(py, &format!("{}_{index}", stems[team as usize])).unbind()
        });
        Ok(Self {
            names: names.collect(),
            unit_count: field.units.len(),
            running,
            home,
            field,
            everyone,
            playing: Vec::new(),
            seats,
            strengths: Vec::new(),
            weights,
            history: Vec::new(),
            observations: Vec::new(),
            masks: Vec::new(),
        })
    }

    /// Each agent's name and its unit's id.
    fn agents(&self, py: Python) -> Vec<(Py<PyString>, u32)> {
        let agent = |agent: &Agent| (self.names[agent.number].clone_ref(py), agent.id.number());
        self.everyone.iter().map(agent).collect()
    }

    /// Of an observation, of the actions, and of the state.
    fn sizes(&self) -> (usize, usize, usize) {
        (self.field.observation_size(), self.field.action_count(), self.unit_count)
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: u64) -> Sight<'py> {
        py.detach(|| {
            self.running.get().restart(seed);
            self.history.clear();
            self.playing.clone_from(&self.everyone);
            self.look();
            self.strengths = self.team_hps().into_iter().map(|hp| (hp, hp)).collect();
        });
        self.sight(py)
    }

    /// Plays a tick. For the agents that acted, it gives what they see, their rewards, the names of
    /// the terminated, and whether the others are truncated.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyDict>,
    ) -> Raising<(Sight<'py>, Vec<f64>, Bound<'py, PyList>, bool)> {
        let py = actions.py();
        if self.playing.is_empty() {
            return Err(illegal("no episode is under way: call reset()"));
        }
        let orders = self.read_orders(actions)?;
        let seats = &self.seats;
        patience::detached(py, self.running.get(), |running| play(running, seats, &orders))?;
        self.history.push(orders);
        py.detach(|| self.look());

        let outcome = self.running.get().outcome().cloned();
        let winner = outcome.as_ref().and_then(|outcome| outcome.winner);
        let is_truncated = outcome.is_some() && winner.is_none();
        let (by_team, [_, win, death]) = (self.damage_rewards(), self.weights);
        let rewards = self.playing.iter().map(|agent| match agent.row {
            None => by_team[agent.team as usize] + death,
            Some(_) if winner == Some(agent.team) => by_team[agent.team as usize] + win,
            Some(_) => by_team[agent.team as usize],
        });
        let rewards = rewards.collect();
        let ended = self.playing.iter().filter(|agent| agent.row.is_none() || winner.is_some());
        let ended = PyList::new(py, Vec::from_iter(ended.map(|agent| &self.names[agent.number])))?;
        self.playing.retain(|agent| agent.row.is_some() && outcome.is_none());
        Ok((self.sight(py), rewards, ended, is_truncated))
    }

    fn state<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        buffer(py, self.field.state(self.unit_count).as_flattened())
    }

    fn result(&mut self) -> String {
        self.running.result()
    }

    fn save_replay(&mut self, py: Python, path: PathBuf, level: &str) -> Raising {
        let (seats, history) = (&self.seats, &self.history);
        replays::save(py, self.running.get(), &self.home, &path, level, |again| {
            play(again, seats, &history[again.tick() as usize])
        })
    }
}

impl BattleEpisodes {
    fn read_orders(&self, actions: &Bound<PyDict>) -> Raising<Vec<Orders>> {
        let (mut agents, count) = (self.playing.iter().peekable(), self.field.action_count());
        let mut orders: Vec<(Id, Order)> = Vec::with_capacity(self.playing.len());
        let team_orders = |&Seat(team): &Seat| {
            // Ids are given team by team.
            while let Some(agent) = agents.next_if(|agent| agent.team == team) {
                let name = self.names[agent.number].bind(actions.py());
                let action = (actions.get_item(name)?)
                    .ok_or_else(|| bad_input(format!("{name} was given no action")))?;
                let action = read_action(&action, count, || name.to_string())?;
                let order = agent.row.and_then(|row| self.field.order(row, action));
                orders.extend(order.map(|order| (agent.id, order)));
            }
            Ok(Orders::new(orders.drain(..)))
        };
        self.seats.iter().map(team_orders).collect()
    }

    /// Finds each playing agent's row, and fills in what it sees.
    fn look(&mut self) {
        let field = &mut self.field;
        field.refresh(self.running.get());
        let (features, actions) = (field.observation_size(), field.action_count());
        self.observations.clear();
        self.observations.resize(self.playing.len() * features, 0.0);
        self.masks.clear();
        self.masks.resize(self.playing.len() * actions, 0);
        let rows =
            self.observations.chunks_exact_mut(features).zip(self.masks.chunks_exact_mut(actions));
        let mut next = 0;
        for (agent, (observation, mask)) in self.playing.iter_mut().zip(rows) {
            next += field.units[next..].iter().take_while(|unit| unit.id < agent.id).count();
            agent.row =
                field.units.get(next).is_some_and(|unit| unit.id == agent.id).then_some(next);
            match agent.row {
                Some(row) => field.observe(row, observation, mask),
                None => Field::observe_dead(mask),
            }
        }
    }

    fn sight<'py>(&self, py: Python<'py>) -> Sight<'py> {
        (buffer(py, &self.observations), buffer(py, &self.masks))
    }

    fn team_hps(&mut self) -> Vec<i64> {
        let mut hps = vec![0; self.running.get().scenario().sides().len()];
        self.field.units.iter().for_each(|unit| hps[unit.team as usize] += unit.hp);
        hps
    }

    /// For each team, the share of its enemies' starting hp that this tick took, less that of its own.
    fn damage_rewards(&mut self) -> Vec<f64> {
        let hps = self.team_hps();
        let all_at_start: i64 = self.strengths.iter().map(|(start, _)| start).sum();
        let all_lost = self.strengths.iter().zip(&hps).map(|((_, was), hp)| was - hp).sum::<i64>();
        let share = |lost: i64, whole: i64| lost as f64 / whole.max(1) as f64;
        let reward = |((start, was), hp): (&mut (i64, i64), i64)| {
            let lost = std::mem::replace(was, hp) - hp;
            self.weights[0] * (share(all_lost - lost, all_at_start - *start) - share(lost, *start))
        };
        self.strengths.iter_mut().zip(hps).map(reward).collect()
    }
}

fn play(simulation: &mut Simulation, seats: &[Seat], orders: &[Orders]) -> Result<bool> {
    for (&seat, orders) in seats.iter().zip(orders) {
        simulation.give::<Battle>(seat, orders.clone())?;
    }
    simulation.step()
}

/// What each team's agents are called: its name in lower case, if that tells the teams apart.
fn stems(teams: &[String]) -> Vec<String> {
    let stem = |team: &String| team.to_lowercase().replace(char::is_whitespace, "-");
    let stems = Vec::from_iter(teams.iter().map(stem));
    let are_distinct = std::collections::BTreeSet::from_iter(&stems).len() == stems.len();
    if are_distinct { stems } else { teams.to_vec() }
}
