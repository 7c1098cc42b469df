//! The commands that work for every game. None of them knows a game by name.

mod audit;
mod bench;
mod check;
mod compare;
mod diff;
mod explaining;
mod export;
mod find;
mod fork;
mod inspect;
mod interruption;
mod manuals;
mod merge;
mod playing;
mod run;
mod scenarios;
mod shrink;
mod subject;
mod sweep;
mod test;
mod tune;
mod verify;
mod view;
mod why;

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};
use serde_json::{Value, json};
use tickwright_core::{Games, Replay, Result, RunResult, Scenario};

pub(crate) use self::view::is_viewing;
pub(crate) use self::{
    explaining::panic_json,
    run::{pick_seed, random_seed},
    sweep::{progress_bar, report_panics},
    verify::verdict_lines,
};
use crate::{
    console::{self, Console, counted},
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
    Scenarios(scenarios::Scenarios),
    New(crate::new::New),
    Check(check::Check),
    Verify(verify::Verify),
    Inspect(inspect::Inspect),
    View(view::View),
    Export(export::Export),
    Sweep(sweep::Sweep),
    Compare(compare::Compare),
    Tune(tune::Tune),
    Merge(merge::Merge),
    Report(merge::Report),
    Bench(bench::Bench),
    Play(crate::play::Play),
    Test(test::Test),
    Why(why::Why),
    Diff(diff::Diff),
    Fork(fork::Fork),
    Find(find::Find),
    Shrink(shrink::Shrink),
    Audit(audit::Audit),
    #[cfg(feature = "bots")]
    Bots(tickwright_bots::Bots),
    #[cfg(feature = "compendium")]
    Compendium(tickwright_compendium::CompendiumCommand),
    Corewar(corewar_commands::Corewar),
    Pmars(corewar_commands::pmars::Pmars),
    Quest(crate::quest_commands::Quest),
    Stratego(crate::stratego_commands::Stratego),
    Completions(manuals::Completions),
    Man(manuals::Man),
}

/// The command line, under the name of the program that runs it: a user's game has its own.
fn command_line() -> clap::Command {
    let program = std::env::args_os().next().map(PathBuf::from);
    match program.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str()) {
        Some(name) => Arguments::command().name(name.to_owned()),
        None => Arguments::command(),
    }
}

pub(crate) fn main(games: &Games) -> Status {
    let Arguments { command, json } = Arguments::parse();
    let console = &mut Console::new(json);
    let ended = match command {
        Command::Run(command) => command.execute(games, console),
        Command::Scenarios(command) => command.execute(games, console),
        Command::New(command) => command.execute(console),
        Command::Check(command) => command.execute(games, console),
        Command::Verify(command) => command.execute(games, console),
        Command::Inspect(command) => command.execute(games, console),
        Command::View(command) => command.execute(games),
        Command::Export(command) => command.execute(games, console),
        Command::Sweep(command) => command.execute(games, console),
        Command::Compare(command) => command.execute(games, console),
        Command::Tune(command) => command.execute(games, console),
        Command::Merge(command) => command.execute(console),
        Command::Report(command) => command.execute(console),
        Command::Bench(command) => command.execute(games, console),
        Command::Play(command) => command.execute(games, console),
        Command::Test(command) => command.execute(games, console),
        Command::Why(command) => command.execute(games, console),
        Command::Diff(command) => command.execute(games, console),
        Command::Fork(command) => command.execute(games, console),
        Command::Find(command) => command.execute(games, console),
        Command::Shrink(command) => command.execute(games, console),
        Command::Audit(command) => command.execute(games, console),
        #[cfg(feature = "bots")]
        Command::Bots(command) => (command.execute(json).map_err(Failure::from))
            .map(|passed| if passed { Status::Done } else { Status::CheckFailed }),
        #[cfg(feature = "compendium")]
        Command::Compendium(command) => {
            command.execute(json).map(|()| Status::Done).map_err(Failure::from)
        }
        Command::Corewar(command) => command.execute(console),
        Command::Pmars(command) => command.execute(json),
        Command::Quest(command) => command.execute(games, console),
        Command::Stratego(command) => command.execute(console),
        Command::Completions(command) => command.execute(command_line(), console),
        Command::Man(command) => command.execute(command_line(), console),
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
    open(games, path, true)
}

/// Opens a replay to look at a few ticks. Of a large one, only the parts that are read are checked.
pub(crate) fn open_for_seeking(games: &Games, path: &Path) -> Result<Replay> {
    const CHECKED_BYTES_MAX: u64 = 4 << 20;
    open(games, path, path.metadata().is_ok_and(|file| file.len() <= CHECKED_BYTES_MAX))
}

fn open(games: &Games, path: &Path, checks_all: bool) -> Result<Replay> {
    let mut replay = Replay::open(path)?.shown_by(games);
    if checks_all {
        replay.check().map_err(|error| error.in_file(path.display()))?;
    }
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
    json!(crate::studies::Row::new(scenario.game_name(), scenario.sides(), run))
}
