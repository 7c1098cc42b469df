//! `stratego`: the game's own commands.

mod check;
mod convert;

use clap::{Args, Subcommand};

use crate::{
    console::Console,
    failure::{Fallible, Status},
};

/// Stratego: check and convert game records
#[derive(Args)]
pub(crate) struct Stratego {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Convert(convert::Convert),
}

impl Stratego {
    pub(crate) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        match &self.command {
            Command::Check(command) => command.execute(console),
            Command::Convert(command) => command.execute(console),
        }
    }
}
