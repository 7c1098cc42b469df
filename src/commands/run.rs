//! `run`: one seed of a scenario.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use clap::Args;
use tickwright_core::{Games, Recorder, RunResult, Simulation, Trial};

use super::playing::{Playing, conclude, read_inputs};
use crate::{
    console::{self, Console},
    evidence::{self, FAILURES_FOLDER, Program},
    failure::{Fallible, Status},
    files::Draft,
    options::{ScenarioFile, Threads},
    seeds::pick_seed,
};

/// Run a scenario once
#[derive(Args)]
#[command(after_help = "Example: tickwright run battle/solar --seed 7 --log --record solar.replay")]
pub(super) struct Run {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The seed [default: the scenario's, or else a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Write a replay as the run goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    playing: Playing,

    #[command(flatten)]
    threads: Threads,
}

impl Run {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        let inputs = read_inputs(self.playing.inputs.as_deref(), &scenario)?;
        let mut trial =
            Trial::new(&scenario, self.seed.or(scenario.seed()).unwrap_or_else(pick_seed));
        trial.inputs = inputs;
        let result = self.threads.install(|| self.simulate(&trial, console))??;
        conclude(&scenario, &result, console, |panic| {
            trial.last_tick = trial.reach(panic).min(self.playing.ticks.unwrap_or(u64::MAX));
            self.threads.install(|| self.leave_evidence(&trial, panic.tick > 0))
        })
    }

    fn simulate(&self, trial: &Trial, console: &mut Console) -> Fallible<RunResult> {
        let mut simulation = match Simulation::new(&trial.scenario, trial.seed) {
            Ok(simulation) => simulation,
            Err(error) => return error.panic().map(RunResult::of_panic).ok_or(error.into()),
        };
        let recording =
            self.record.as_deref().map(|path| self.start_recording(&mut simulation, path));
        let (inputs, recording) = (trial.inputs.clone(), recording.transpose()?);
        self.playing.play(&mut simulation, inputs, Simulation::step, recording, console)
    }

    /// An older file of that name is replaced only once the new one opens as a replay.
    fn start_recording<'a>(
        &self,
        simulation: &mut Simulation,
        path: &'a Path,
    ) -> Fallible<(Recorder<File>, &'a Path)> {
        let sources = self.scenario.sources(simulation.scenario());
        let sources: Vec<&Path> =
            sources.iter().chain(&self.playing.inputs).map(PathBuf::as_path).collect();
        let (draft, file) = Draft::create(path, &sources)?;
        let recorder = Recorder::start(simulation, self.playing.level, file)
            .map_err(|error| error.in_file(path.display()))?;
        draft.publish()?;
        Ok((recorder, path))
    }

    /// A run that was not being recorded is run again for its replay.
    fn leave_evidence(&self, trial: &Trial, has_spawned: bool) {
        let program = Program::invoked();
        let name = format!("{}.seed-{}", evidence::stem(&self.scenario.path), trial.seed);
        let replay = match &self.record {
            _ if !has_spawned => Ok(None),
            Some(path) => Ok(Some(path.clone())),
            None => evidence::leave_replay(trial, Path::new(FAILURES_FOLDER), &name).map(Some),
        };
        let mut again = self.scenario.arguments("run", trial.seed);
        again.extend(
            self.playing
                .inputs
                .iter()
                .flat_map(|path| ["--inputs".into(), evidence::operand(path)]),
        );
        again.extend(
            self.playing.ticks.iter().flat_map(|last| ["--ticks".into(), last.to_string()]),
        );
        console::note(format!("To reproduce it: {}", program.command(&again)));
        match replay {
            Ok(Some(path)) => evidence::tell_of_panic(&program, &path),
            Ok(None) => {}
            Err(error) => console::report(&error),
        }
    }
}
