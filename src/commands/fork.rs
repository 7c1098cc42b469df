//! `fork`: a new replay that leaves an old one at some tick.

use std::path::{Path, PathBuf};

use clap::Args;
use tickwright_core::{ErrorKind, Games, InputsFile, Problem, Result, Simulation};

use super::playing::{Playing, conclude, read_inputs};
use crate::{
    console::{self, Console},
    evidence::{self, Program},
    failure::{Fallible, Status},
    files::Draft,
    loading::{open_replay, scenario_of},
    options::{Overrides, Threads},
};

/// Branch a replay at a tick, with a changed field, seed or inputs
#[derive(Args)]
#[command(
    after_help = "Example: tickwright fork solar.replay --tick 3 --poke 0.hp=1 --record weak.replay"
)]
pub(super) struct Fork {
    /// The parent
    #[arg(value_name = "REPLAY")]
    path: PathBuf,

    /// The last tick to share with the parent
    #[arg(long, value_name = "N")]
    tick: u64,

    /// Roll the later ticks from this seed, and let the players decide anew
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Change a field at that tick, as in `0.hp=1` or `world.core.40=DAT 0, 0`
    #[arg(long = "poke", value_name = "ID.FIELD=VALUE")]
    pokes: Vec<String>,

    /// The replay to write
    #[arg(long, value_name = "FILE")]
    record: PathBuf,

    #[command(flatten)]
    playing: Playing,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    threads: Threads,
}

impl Fork {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        self.threads.install(|| self.fork(games, console))?
    }

    fn fork(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        if self.playing.ticks.is_some_and(|last| last < self.tick) {
            return Err(Problem::new(
                "`--ticks` counts from tick 0, so it cannot be less than `--tick`",
            )
            .into());
        }
        let in_parent = |error: tickwright_core::Error| error.in_file(self.path.display());
        let mut parent = open_replay(games, &self.path)?;
        let scenario = scenario_of(games, &parent, &self.path, &self.overrides.list())?;
        let inputs = read_inputs(self.playing.inputs.as_deref(), &scenario)?;
        let state = parent.state(self.tick).map_err(in_parent)?;
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut fork = tickwright_core::Fork::new(&name, &state);
        fork.seed = self.seed;
        self.pokes.iter().try_for_each(|poke| fork.poke(&scenario, &state, poke))?;
        if state.outcome().is_some() {
            console::note(format!(
                "warning: the run is over at tick {}, so no tick follows",
                self.tick
            ));
        }

        let sources = [&self.path].into_iter().chain(&self.playing.inputs);
        let (draft, file) = Draft::create(&self.record, &Vec::from_iter(sources.map(Path::new)))?;
        let (mut simulation, recorder) =
            parent.fork(&scenario, fork, self.playing.level, file).map_err(in_parent)?;
        draft.publish()?;
        let recorded = parent.inputs_after(self.tick)?;
        let mut deciders =
            Deciders { recorded, follows_record: self.seed.is_none(), has_players: true };
        let (step, recording) =
            (|run: &mut Simulation| deciders.step(run), Some((recorder, &*self.record)));
        let result = self.playing.play(&mut simulation, inputs, step, recording, console)?;
        conclude(&scenario, &result, console, |_| {
            evidence::tell_of_panic(&Program::invoked(), &self.record);
            Ok(())
        })
    }
}

/// The parent's inputs for as long as they are legal, and then the scenario's players. With a new
/// seed the players come first, if there are any.
struct Deciders {
    recorded: InputsFile,
    follows_record: bool,
    has_players: bool,
}

impl Deciders {
    fn step(&mut self, simulation: &mut Simulation) -> Result<bool> {
        let tick = simulation.tick() + 1;
        if self.follows_record {
            match self.recorded.step(simulation) {
                Ok(false) if simulation.outcome().is_none() => {}
                Err(error) if error.kind() == ErrorKind::IllegalInput => {
                    console::note(format!(
                        "The parent's inputs are left at tick {tick}, as {error}"
                    ));
                }
                stepped => return stepped,
            }
            (self.follows_record, self.recorded) = (false, InputsFile::from_iter([]));
        }
        match self.has_players.then(|| simulation.step()) {
            Some(Err(error)) if error.kind() == ErrorKind::NoPlayer => {
                self.follows_record = self.recorded.unused() > 0;
                self.has_players = false;
                self.step(simulation)
            }
            Some(stepped) => stepped,
            None => {
                console::note(format!(
                    "Nobody plays tick {tick}: `--inputs`, `--set` or `play` goes on"
                ));
                Ok(false)
            }
        }
    }
}
