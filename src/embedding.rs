//! What the Python package shares with the commands, so that both give the same results, files and
//! messages. It is built from the same source tree, and nothing here is a stable interface.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use serde_json::Value;
use tickwright_core::{Error, Games, Problem, Replay, Result, RunResult, Scenario, Verdict};

pub use crate::corewar_commands::hill::{HillPiece, HillWork, SpreadHill};
use crate::{
    commands,
    failure::{Failure, Fallible},
    files::Draft,
};

static IS_EMBEDDED: AtomicBool = AtomicBool::new(false);

/// Says that this process is not the command, so that commands to paste do not name it.
pub fn enter() {
    IS_EMBEDDED.store(true, Ordering::Relaxed);
}

pub(crate) fn is_embedded() -> bool {
    IS_EMBEDDED.load(Ordering::Relaxed)
}

/// Loads a scenario file, and says so if it is a replay instead.
pub fn load(games: &Games, path: &Path, overrides: &[&str]) -> Result<Scenario> {
    if Replay::recognises(path) {
        let help = "replays are read by `verify`, `inspect`, `why` and `view`".to_owned();
        let problem = Problem::new("this is a replay, not a scenario").in_file(path.display());
        return Err(problem.with_help(help).into());
    }
    games.load(path, overrides)
}

/// A file under a temporary name, and the call that gives it the name `path`.
pub fn draft(
    path: &Path,
    sources: &[PathBuf],
) -> Result<(File, impl FnOnce() -> Result<()> + use<>)> {
    let (draft, file) = Draft::create(path, &Vec::from_iter(sources.iter().map(PathBuf::as_path)))?;
    Ok((file, || draft.publish()))
}

/// One run, as `run --json` gives it.
pub fn run_json(scenario: &Scenario, run: &RunResult) -> Value {
    commands::run_json(scenario, run)
}

/// What `verify` prints.
pub fn verdict_lines(replay: &Replay, verdict: &Verdict) -> Vec<String> {
    commands::verdict_lines(replay, verdict)
}

/// clap's complaint, without its advice on how to call the command.
pub(crate) fn flags_error(error: clap::Error) -> Error {
    let text = error.render().to_string();
    let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Problem::new(Vec::from_iter(cause.lines().map(str::trim)).join(" ")).into()
}

/// Output that nobody reads any more is no fault.
pub(crate) fn unless_closed(printed: Fallible) -> Result<()> {
    match printed {
        Err(Failure::Error(error)) => Err(error),
        Ok(()) | Err(Failure::PipeClosed) => Ok(()),
    }
}
