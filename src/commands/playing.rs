//! Plays a run on, logging and recording it: what `run` and `fork` share.

use std::{fs::File, path::Path};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use tickwright_core::{
    InputsFile, Level, Panic, Problem, Recorder, Result, RunResult, Scenario, Simulation, Snapshot,
    Tracking,
};

use crate::{
    console::{self, BOLD, Console, counted, hex},
    failure::{Failure, Fallible, Status},
    studies::run_json,
};

#[derive(Args)]
pub(super) struct Playing {
    /// Stop after this tick
    #[arg(long, value_name = "N")]
    pub(super) ticks: Option<u64>,

    /// Tell what happens in each tick (with --json, on standard error)
    #[arg(long)]
    log: bool,

    /// What the replay holds: every change with its cause, or only inputs and hashes
    #[arg(long, requires = "record", default_value = "full", value_parser = level())]
    pub(super) level: Level,

    /// Take the players' inputs from a file, one a line, and stop after the last
    #[arg(long, value_name = "FILE")]
    pub(super) inputs: Option<std::path::PathBuf>,
}

fn level() -> impl TypedValueParser<Value = Level> {
    let names = PossibleValuesParser::new([Level::Full.name(), Level::Inputs.name()]);
    names.map(|name| if name == Level::Full.name() { Level::Full } else { Level::Inputs })
}

pub(super) fn read_inputs(path: Option<&Path>, scenario: &Scenario) -> Result<Option<InputsFile>> {
    let inputs = path.map(InputsFile::read).transpose()?;
    match path.filter(|_| !scenario.takes_inputs()) {
        Some(path) => {
            let problem = Problem::new(format!("{} takes no inputs", scenario.game_name()));
            Err(problem.in_file(path.display()).into())
        }
        None => Ok(inputs),
    }
}

impl Playing {
    /// Steps to the end on `inputs`, or else by `step`. A panic is no error here: it is in the result.
    pub(super) fn play(
        &self,
        simulation: &mut Simulation,
        mut inputs: Option<InputsFile>,
        mut step: impl FnMut(&mut Simulation) -> Result<bool>,
        mut recording: Option<(Recorder<File>, &Path)>,
        console: &mut Console,
    ) -> Fallible<RunResult> {
        let mut logged = self.log.then(|| simulation.snapshot()).transpose()?;
        if self.log {
            simulation.set_tracking(Tracking::Causes);
        }
        let mut step = || -> Fallible<bool> {
            let stepped = match &mut inputs {
                _ if self.ticks.is_some_and(|last| last <= simulation.tick()) => false,
                Some(inputs) => inputs.unused() > 0 && inputs.step(simulation)?,
                None => step(simulation)?,
            };
            if stepped && let Some((recorder, path)) = &mut recording {
                recorder.record(simulation).map_err(|error| error.in_file(path.display()))?;
            }
            if stepped && let Some(state) = &mut logged {
                match log_tick(simulation, state, console) {
                    // The replay is still wanted when the log is not.
                    Err(Failure::PipeClosed) if recording.is_some() => logged = None,
                    printed => printed?,
                }
            }
            Ok(stepped)
        };
        let mut ended = step();
        while let Ok(true) = ended {
            ended = step();
        }
        // A panic in the metrics belongs in the replay too.
        let metrics = simulation.try_metrics().unwrap_or_default();
        // A run that an illegal input or a panic stopped still leaves a whole replay.
        let finished = recording.map(|(recorder, path)| {
            recorder.finish(simulation).map_err(|error| error.in_file(path.display()))
        });
        match ended {
            Err(Failure::Error(error)) if error.panic().is_some() => {}
            ended => {
                ended?;
                if let Some(unused @ 1..) = inputs.map(|inputs| inputs.unused() as u64) {
                    let unused = counted(unused, "input");
                    console::note(format!("warning: the run ended with {unused} unused"));
                }
            }
        }
        finished.transpose()?;
        let mut result = RunResult::without_metrics(simulation);
        result.metrics = metrics;
        Ok(result)
    }
}

fn log_tick(simulation: &Simulation, state: &mut Snapshot, console: &mut Console) -> Fallible {
    let record = simulation.last_tick();
    for (position, line) in simulation.scenario().log(state, &record)?.into_iter().enumerate() {
        match position {
            _ if console.json => console::note(line),
            0 => console.styled_line(BOLD, line)?,
            _ => console.line(line)?,
        }
    }
    console.flush()?;
    Ok(state.advance(&record)?)
}

/// Prints a run's result. After a panic, `advise` says first how to look into it.
pub(super) fn conclude(
    scenario: &Scenario,
    result: &RunResult,
    console: &mut Console,
    advise: impl FnOnce(&Panic) -> Result<()>,
) -> Fallible<Status> {
    let Some(panic) = result.panic.as_deref() else {
        return print_result(scenario, result, console).map(|()| Status::Done);
    };
    console::report(&panic.clone().into());
    advise(panic)?;
    Status::CheckFailed.despite_closed_pipe(print_result(scenario, result, console))
}

fn print_result(scenario: &Scenario, result: &RunResult, console: &mut Console) -> Fallible {
    if console.json {
        return console.json_line(&run_json(scenario, result));
    }
    let ending = match (&result.outcome, &result.panic) {
        (Some(outcome), _) => outcome.describe(scenario.sides()),
        (None, Some(_)) => "the game panicked".to_owned(),
        (None, None) => "stopped early".to_owned(),
    };
    console.styled_line(BOLD, format!("After {}: {ending}", counted(result.ticks, "tick")))?;
    console.line(format!("  seed: {}", result.seed))?;
    if result.panic.is_none() {
        console.line(format!("  hash: {}", hex(result.hash)))?;
    }
    result.metrics.iter().try_for_each(|(name, value)| console.line(format!("  {name}: {value}")))
}
