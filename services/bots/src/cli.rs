//! The command line.

use std::{
    fmt::Display,
    io::{self, Write},
};

use clap::{Args, Subcommand};
use tickwright_core::Result;

use crate::{demo::Demo, options::Serve, replay::Rerun};

/// Run Lua bots for a game server
#[derive(Args)]
pub struct Bots {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(Serve),
    Rerun(Rerun),
    Demo(Demo),
}

impl Bots {
    /// Runs the command, printing its results as JSON if `json` is set. False if a check failed.
    pub fn execute(self, json: bool) -> Result<bool> {
        match self.command {
            Command::Serve(command) => command.execute(json).map(|()| true),
            Command::Rerun(command) => command.execute(json),
            Command::Demo(command) => command.execute(json).map(|()| true),
        }
    }
}

/// Prints a result. A server must outlive whoever was reading its output.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", printable(line));
}

/// Prints a message.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Scripts and game servers write parts of these lines, and must not steer the terminal.
fn printable(line: impl Display) -> String {
    line.to_string().replace(char::is_control, "\u{fffd}")
}
