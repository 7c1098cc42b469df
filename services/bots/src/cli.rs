//! The command line.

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
