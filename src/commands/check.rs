//! `check`: are these files sound?

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tickwright_core::{Games, Replay, Result};

use crate::{
    console::{self, Console},
    failure::{Fallible, Status},
    options::Overrides,
};

/// Check scenarios for mistakes, and replays for damage, without running them
#[derive(Args)]
#[command(after_help = "Example: tickwright check scenarios/battle/*.ron")]
pub(super) struct Check {
    /// Scenarios or replays
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    overrides: Overrides,
}

impl Check {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        super::each_file(&self.files, console, |path, console, status| {
            let error = self.check(games, path).err();
            *status = error.as_ref().map_or(Status::Done, Status::from);
            let file = path.display().to_string();
            if console.json {
                let errors = error.as_ref().map(console::problems_json).unwrap_or_default();
                return console
                    .json_line(&json!({ "file": file, "ok": error.is_none(), "errors": errors }));
            }
            error.iter().for_each(console::report);
            console.line(format!("{file}: {}", if error.is_none() { "ok" } else { "not ok" }))
        })
    }

    fn check(&self, games: &Games, path: &Path) -> Result<()> {
        if Replay::recognises(path) {
            super::scenario_of(
                games,
                &super::open_replay(games, path)?,
                path,
                &self.overrides.list(),
            )
            .map(drop)
        } else {
            games.load(path, &self.overrides.list()).map(drop)
        }
    }
}
