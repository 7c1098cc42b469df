//! `check`: are these files sound?

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use tickwright_core::{Games, Replay, Result, Scenario};

use crate::{
    console::{self, Console, each_file},
    failure::{Fallible, Status},
    loading::{open_replay, scenario_of},
    options::Overrides,
};

/// Check scenarios for mistakes, and replays for damage, without running them
#[derive(Args)]
#[command(after_help = "Example: tickwright check scenarios/battle/*.ron")]
pub(super) struct Check {
    /// Scenarios or replays
    #[arg(value_name = "FILE", required = true, value_parser = crate::shelf::file_or_name())]
    files: Vec<PathBuf>,

    /// Fail on warnings too, with exit status 1
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    overrides: Overrides,
}

impl Check {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        each_file(&self.files, console, |path, console, status| {
            let checked = self.check(games, path);
            let warnings = checked.as_ref().map_or(&[][..], Scenario::warnings);
            let error = checked.as_ref().err();
            let is_refused = self.strict && !warnings.is_empty();
            let unless_broken = if is_refused { Status::CheckFailed } else { Status::Done };
            *status = error.map_or(unless_broken, Status::from);
            let ok = *status == Status::Done;
            let file = crate::shelf::as_given(path).display().to_string();
            if console.json {
                let errors = error.map(console::problems_json).unwrap_or_default();
                let warnings = console::problems_json(&warnings.to_vec().into());
                return console.json_line(
                    &json!({ "file": file, "ok": ok, "errors": errors, "warnings": warnings }),
                );
            }
            error.into_iter().for_each(console::report);
            console::warn(warnings);
            let doubts = match warnings.len() {
                0 => String::new(),
                count => format!(", with {}", console::counted(count as u64, "warning")),
            };
            console.line(format!("{file}: {}{doubts}", if ok { "ok" } else { "not ok" }))
        })
    }

    fn check(&self, games: &Games, path: &Path) -> Result<Scenario> {
        if Replay::recognises(path) {
            scenario_of(games, &open_replay(games, path)?, path, &self.overrides.list())
        } else {
            let scenario = games.load(path, &self.overrides.list())?;
            if scenario.has_expect() {
                games.tests(&scenario, path)?;
            }
            Ok(scenario)
        }
    }
}
