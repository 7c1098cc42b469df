//! The commands that work for every game. None of them knows a game by name.

mod bench;
mod check;
mod inputs;
mod inspect;
mod run;
mod sweep;
mod verify;
mod view;

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use serde_json::{Value, json};
use tickwright_core::{Games, Replay, Result, RunResult, Scenario};

pub(crate) use self::{
    run::{pick_seed, random_seed},
    sweep::progress_bar,
};
use crate::{
    console::{self, Console, counted, hex},
    corewar_commands,
    failure::{Failure, Fallible, Status},
};

/// Deterministic simulations: run them, record them, prove that they repeat, and get their odds.
#[derive(Parser)]
#[command(
    name = "tickwright",
    version,
    after_help = "Exit status: 0 done, 1 a check failed, 2 bad input or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// Print results as JSON, one object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Verify(verify::Verify),
    Inspect(inspect::Inspect),
    View(view::View),
    Sweep(sweep::Sweep),
    Bench(bench::Bench),
    Play(crate::play::Play),
    Corewar(corewar_commands::Corewar),
    Pmars(corewar_commands::pmars::Pmars),
    Stratego(crate::stratego_commands::Stratego),
}

pub(crate) fn main(games: &Games) -> Status {
    let Arguments { command, json } = Arguments::parse();
    let console = &mut Console::new(json);
    let ended = match command {
        Command::Run(command) => command.execute(games, console),
        Command::Check(command) => command.execute(games, console),
        Command::Verify(command) => command.execute(games, console),
        Command::Inspect(command) => command.execute(games, console),
        Command::View(command) => command.execute(games),
        Command::Sweep(command) => command.execute(games, console),
        Command::Bench(command) => command.execute(games, console),
        Command::Play(command) => command.execute(games, console),
        Command::Corewar(command) => command.execute(console),
        Command::Pmars(command) => command.execute(json),
        Command::Stratego(command) => command.execute(console),
    };
    match (ended, console.flush()) {
        (Err(Failure::Error(error)), _) | (_, Err(Failure::Error(error))) => {
            console::report(&error);
            Status::from(&error)
        }
        (Ok(status), _) => status,
        (Err(Failure::PipeClosed), _) => Status::Done,
    }
}

/// Checks every file, whatever the others gave, and returns the worst status. A closed pipe ends
/// the output but not the checking, or it could turn a failure into a success.
pub(crate) fn each_file(
    files: &[PathBuf],
    console: &mut Console,
    mut check: impl FnMut(&Path, &mut Console, &mut Status) -> Fallible,
) -> Fallible<Status> {
    let mut worst = Status::Done;
    for file in files {
        let mut status = Status::Done;
        let printed = check(file, console, &mut status).and_then(|()| console.flush());
        worst = worst.max(status);
        match printed {
            Err(Failure::PipeClosed) => {}
            printed => printed?,
        }
    }
    Ok(worst)
}

/// Opens a replay, and refuses it if any part is damaged.
pub(crate) fn open_replay(games: &Games, path: &Path) -> Result<Replay> {
    let mut replay = Replay::open(path)?.shown_by(games);
    replay.check().map_err(|error| error.in_file(path.display()))?;
    if !replay.is_complete() {
        let kept = counted(replay.ticks(), "whole tick");
        console::note(format!("warning: {} was cut short; it holds {kept}", path.display()));
    }
    Ok(replay)
}

/// The scenario inside a replay. Its faults are reported as inside that replay.
pub(crate) fn scenario_of(
    games: &Games,
    replay: &Replay,
    path: &Path,
    overrides: &[&str],
) -> Result<Scenario> {
    games.reload(&replay.header().source, overrides).map_err(|error| {
        error.map_problems(|problem| {
            let inner = problem.file.clone().unwrap_or_default();
            problem.in_file(format!("{}[{inner}]", path.display()))
        })
    })
}

/// One run, as `run --json` and `sweep --out` give it.
pub(crate) fn run_json(scenario: &Scenario, run: &RunResult) -> Value {
    let outcome = run.outcome.as_ref();
    json!({
        "game": scenario.game_name(),
        "seed": run.seed,
        "ticks": run.ticks,
        "winner": outcome.and_then(|outcome| outcome.winner_among(scenario.sides())),
        "reason": outcome.map_or("stopped early", |outcome| &outcome.reason),
        "hash": hex(run.hash),
        "metrics": Value::from_iter(run.metrics.iter().map(|(name, value)| (name.as_str(), json!(value)))),
    })
}
