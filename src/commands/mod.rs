//! The commands that work for every game. None of them knows a game by name: only this list of all
//! commands does.

mod audit;
mod bench;
mod check;
mod compare;
mod diff;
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

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tickwright_core::Games;

use crate::{
    console::{self, Console},
    corewar_commands,
    failure::{Failure, Status},
    play::FrontEnd,
    quest_commands, stratego_commands,
};

/// The games that have their own way to be played.
const FRONT_ENDS: &[FrontEnd] = &[stratego_commands::FRONT_END, quest_commands::FRONT_END];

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
    Quest(quest_commands::Quest),
    Stratego(stratego_commands::Stratego),
    Completions(manuals::Completions),
    Man(manuals::Man),
}

/// Each command that belongs to a game, with that game.
const GAME_COMMANDS: [(&str, &str); 6] = [
    ("bots", "Box"),
    ("compendium", "Battle"),
    ("corewar", "CoreWar"),
    ("pmars", "CoreWar"),
    ("quest", "Quest"),
    ("stratego", "Stratego"),
];

/// The command line, under the name of the program that runs it: a user's game has its own.
/// The commands of games that it lacks are not listed.
fn command_line(games: &Games) -> clap::Command {
    let program = std::env::args_os().next().map(PathBuf::from);
    let name = program.as_deref().and_then(Path::file_stem).and_then(|stem| stem.to_str());
    let is_absent = |command: &str| {
        let owner = GAME_COMMANDS.iter().find(|(name, _)| *name == command);
        owner.is_some_and(|(_, game)| games.names().all(|known| known != *game))
    };
    Arguments::command().name(name.unwrap_or("tickwright").to_owned()).mut_subcommands(|command| {
        if is_absent(command.get_name()) { command.hide(true) } else { command }
    })
}

pub(crate) fn main(games: &Games) -> Status {
    let Arguments { command, json } =
        Arguments::from_arg_matches(&command_line(games).get_matches())
            .unwrap_or_else(|error| error.exit());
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
        Command::Play(command) => command.execute(games, FRONT_ENDS, console),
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
        Command::Completions(command) => command.execute(command_line(games), console),
        Command::Man(command) => command.execute(command_line(games), console),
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
