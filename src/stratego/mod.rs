//! `stratego`: the game's own commands.

mod bot;
mod check;
mod contest;
mod convert;
mod entrant;
mod human;
#[cfg(unix)]
mod outside;
mod play;
mod ucc;

use std::ffi::OsString;

use clap::{Args, Parser, Subcommand};
use contest::course::Course;
pub(crate) use play::FRONT_END;
use tickwright_core::{Problem, text};

use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Stratego: matches, bots and game records
#[derive(Args)]
#[command(after_help = "The plugin course's two forms work too:
  tickwright stratego MAX_MOVES 1 LIB.so          you against a plugin
  tickwright stratego MAX_MOVES 2 LIB.so LIB.so   two plugins")]
pub(crate) struct Stratego {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Match(contest::head_to_head::Match),
    Tournament(contest::tournament::Tournament),
    Bot(bot::Bot),
    Check(check::Check),
    Convert(convert::Convert),
    #[cfg(unix)]
    #[command(hide = true)]
    Keep(outside::keeper::Keep),
    #[cfg(unix)]
    #[command(hide = true)]
    ServePlugin(outside::plugin_server::ServePlugin),
    #[command(external_subcommand)]
    Course(Vec<OsString>),
}

impl Stratego {
    pub(crate) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        match &self.command {
            Command::Match(command) => command.execute(console),
            Command::Tournament(command) => command.execute(console),
            Command::Bot(command) => command.execute(console),
            Command::Check(command) => command.execute(console),
            Command::Convert(command) => command.execute(console),
            #[cfg(unix)]
            Command::Keep(command) => command.execute(),
            #[cfg(unix)]
            Command::ServePlugin(command) => command.execute(),
            Command::Course(words) => match words[0].to_string_lossy() {
                first if first.starts_with(|c: char| c.is_ascii_digit()) => {
                    Course::parse_from(words).execute(console)
                }
                first => Err(unknown_command(&first).into()),
            },
        }
    }
}

fn unknown_command(name: &str) -> Problem {
    let all = Command::augment_subcommands(clap::Command::new("stratego"));
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set());
    Problem::new(format!("`{name}` is neither a command of `stratego` nor a number of moves"))
        .with_help(text::suggest(name, shown.map(clap::Command::get_name)))
}

/// Lets scenario files name people and outside bots. Those are started through this program's own
/// hidden commands, so only a program that has them may call this.
pub(crate) fn host_outside_players() {
    tickwright_stratego::Stratego::set_host(entrant::host);
}
