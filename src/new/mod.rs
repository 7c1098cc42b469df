//! `new`: a scenario to edit, or a crate for a new game.

mod game;
mod scenario;

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::Args;
use serde_json::json;
use tickwright_core::{Problem, Result};

use crate::{
    console::Console,
    evidence,
    failure::{Fallible, Status},
    files,
};

/// Write a scenario of a built-in game to start from, or a crate for a game of your own
#[derive(Args)]
#[command(after_help = "Examples:
  tickwright new battle ambush.ron
  tickwright new Meadow meadow")]
pub(crate) struct New {
    /// battle, corewar, stratego, quest or box; or else the name of your own game
    game: String,

    /// The .ron file to write; or, for your own game, the crate's folder
    path: PathBuf,

    /// Where the new crate finds tickwright: a folder or a git URL [default: the source that this
    /// program was built from]
    #[arg(long, value_name = "DIR|URL")]
    engine: Option<String>,
}

/// What is to be written.
struct Scaffold {
    game: String,
    files: Vec<(PathBuf, Vec<u8>)>,
    /// The command to try first.
    next: String,
}

impl New {
    pub(crate) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let is_ron = self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
        let Scaffold { game, files, next } = if is_ron || scenario::has_starter(&self.game) {
            if self.engine.is_some() {
                return Err(Problem::new("--engine is for the crate of a new game").into());
            }
            scenario::scaffold(&self.game, &self.path, is_ron)?
        } else {
            game::scaffold(&self.game, &self.path, self.engine.as_deref())?
        };
        write_all(&files)?;
        let written = Vec::from_iter(files.iter().map(|(path, _)| path.display().to_string()));
        if console.json {
            console.json_line(&json!({ "game": game, "files": written, "next": next }))?;
        } else {
            written.iter().try_for_each(|file| console.line(format!("Wrote {file}")))?;
            console.line(format!("Try: {next}"))?;
        }
        Ok(Status::Done)
    }
}

/// Writes all or none, and replaces nothing.
fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let problem = Problem::new("this file exists already").in_file(taken.display());
        return Err(problem
            .with_help("`new` replaces nothing: choose another path".to_owned())
            .into());
    }
    let written = files.iter().try_for_each(|(path, bytes)| files::write_with_folders(path, bytes));
    if written.is_err() {
        files.iter().for_each(|(path, _)| drop(fs::remove_file(path)));
    }
    written
}

/// A path as one word of a command.
fn quoted(path: &Path) -> String {
    evidence::quoted(&evidence::operand(path))
}
