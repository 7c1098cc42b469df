//! The command line.

mod gather;
mod monster;
mod search;
mod serve;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use tickwright_core::Result;

use crate::store::Store;

/// Pathfinder spells and monsters: crawl them, search them, and set them against each other
#[derive(Args)]
pub struct CompendiumCommand {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Crawl(gather::Crawl),
    Import(gather::Import),
    Monster(monster::Show),
    Search(search::Search),
    Serve(serve::Serve),
}

impl CompendiumCommand {
    /// Runs the command, printing its results as JSON if `json` is set.
    pub fn execute(self, json: bool) -> Result<()> {
        match self.command {
            Command::Crawl(command) => command.execute(json),
            Command::Import(command) => command.execute(json),
            Command::Monster(command) => command.execute(json),
            Command::Search(command) => command.execute(json),
            Command::Serve(command) => command.execute(json),
        }
    }
}

/// The option of the commands that read a compendium.
#[derive(Args)]
pub(crate) struct Data {
    /// The folder that `crawl` or `import` wrote [default: a small built-in sample]
    #[arg(long = "data", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl Data {
    pub(crate) fn open(&self) -> Result<Store> {
        Store::open(self.folder.as_deref())
    }
}
