//! `run`: one seed of a scenario.

use std::{
    fs::File,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use tickwright_core::{
    Games, Level, Problem, Recorder, RunResult, Scenario, Simulation, Snapshot, Tracking,
};

use super::inputs::InputsFile;
use crate::{
    console::{self, BOLD, Console, counted, hex},
    failure::{Failure, Fallible, Status},
    files::Draft,
    options::{ScenarioFile, Threads},
};

/// Run a scenario once
#[derive(Args)]
#[command(
    after_help = "Example: tickwright run scenarios/battle/solar.ron --seed 7 --log --record solar.replay"
)]
pub(super) struct Run {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The seed [default: the scenario's, or else a random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,

    /// Tell what happens in each tick (with --json, on standard error)
    #[arg(long)]
    log: bool,

    /// Write a replay as the run goes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// What the replay holds: every change with its cause, or only inputs and hashes
    #[arg(long, requires = "record", default_value = "full", value_parser = level())]
    level: Level,

    /// Take the players' inputs from a file, one a line, and stop after the last
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

fn level() -> impl TypedValueParser<Value = Level> {
    let names = PossibleValuesParser::new([Level::Full.name(), Level::Inputs.name()]);
    names.map(|name| if name == Level::Full.name() { Level::Full } else { Level::Inputs })
}

impl Run {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        let mut inputs = self.inputs.as_deref().map(InputsFile::read).transpose()?;
        if let Some(path) = self.inputs.as_ref().filter(|_| !scenario.takes_inputs()) {
            return Err(Problem::new(format!("{} takes no inputs", scenario.game_name()))
                .in_file(path.display())
                .into());
        }
        let seed = self.seed.or(scenario.seed()).unwrap_or_else(pick_seed);
        let result =
            self.threads.install(|| self.simulate(&scenario, seed, inputs.as_mut(), console))??;
        if let Some(unused) =
            inputs.map(|inputs| inputs.unused() as u64).filter(|&unused| unused > 0)
        {
            console::note(format!(
                "warning: the run ended with {} unused",
                counted(unused, "input")
            ));
        }
        print_result(&scenario, &result, console)?;
        Ok(Status::Done)
    }

    fn simulate(
        &self,
        scenario: &Scenario,
        seed: u64,
        mut inputs: Option<&mut InputsFile>,
        console: &mut Console,
    ) -> Fallible<RunResult> {
        let mut simulation = Simulation::new(scenario, seed)?;
        let mut logged = self.log.then(|| simulation.snapshot()).transpose()?;
        if self.log {
            simulation.set_tracking(Tracking::Causes);
        }
        let mut recording = self
            .record
            .as_deref()
            .map(|path| self.start_recording(&mut simulation, path))
            .transpose()?;

        let mut step = || -> Fallible<bool> {
            let stepped = match &mut inputs {
                _ if self.ticks == Some(simulation.tick()) => false,
                Some(inputs) => inputs.step(&mut simulation)?,
                None => simulation.step()?,
            };
            if stepped && let Some((recorder, path)) = &mut recording {
                recorder.record(&simulation).map_err(|error| error.in_file(path.display()))?;
            }
            if stepped && let Some(state) = &mut logged {
                match log_tick(&simulation, state, console) {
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
        // A run that an illegal input stopped still leaves a whole replay.
        let finished = recording.map(|(recorder, path)| {
            recorder.finish(&simulation).map_err(|error| error.in_file(path.display()))
        });
        ended?;
        finished.transpose()?;
        Ok(RunResult::of(&simulation))
    }

    /// An older file of that name is replaced only once the new one opens as a replay.
    fn start_recording<'a>(
        &self,
        simulation: &mut Simulation,
        path: &'a Path,
    ) -> Fallible<(Recorder<File>, &'a Path)> {
        let sources = self.scenario.sources(simulation.scenario());
        let sources: Vec<&Path> =
            sources.iter().chain(&self.inputs).map(PathBuf::as_path).collect();
        let (draft, file) = Draft::create(path, &sources)?;
        let recorder = Recorder::start(simulation, self.level, file)
            .map_err(|error| error.in_file(path.display()))?;
        draft.publish()?;
        Ok((recorder, path))
    }
}

/// 32 bits are short to type, and exact in every JSON reader.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Says how to repeat the run before it starts, so that the seed survives a crash.
pub(crate) fn pick_seed() -> u64 {
    let seed = random_seed();
    let mut words: Vec<String> =
        std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end_of_flags..end_of_flags, ["--seed".to_owned(), seed.to_string()]);
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    console::note(format!("Picked seed {seed}. To repeat this run: {command}"));
    seed
}

fn log_tick(simulation: &Simulation, state: &mut Snapshot, console: &mut Console) -> Fallible {
    let record = simulation.last_tick();
    let inputs =
        record.inputs().iter().map(|(seat, input)| format!("seat {} plays {input}", seat.0));
    let lines = inputs
        .chain(simulation.scenario().narrate(state, &record)?)
        .map(|line| format!("  {line}"));
    let heading = format!("Tick {}", record.tick());
    if console.json {
        [heading].into_iter().chain(lines).for_each(console::note);
    } else {
        console.styled_line(BOLD, heading)?;
        lines.into_iter().try_for_each(|line| console.line(line))?;
        console.flush()?;
    }
    Ok(state.advance(&record)?)
}

fn print_result(scenario: &Scenario, result: &RunResult, console: &mut Console) -> Fallible {
    if console.json {
        return console.json_line(&super::run_json(scenario, result));
    }
    let ending = result
        .outcome
        .as_ref()
        .map_or("stopped early".to_owned(), |outcome| outcome.describe(scenario.sides()));
    console.styled_line(BOLD, format!("After {}: {ending}", counted(result.ticks, "tick")))?;
    console.line(format!("  seed: {}", result.seed))?;
    console.line(format!("  hash: {}", hex(result.hash)))?;
    result.metrics.iter().try_for_each(|(name, value)| console.line(format!("  {name}: {value}")))
}
