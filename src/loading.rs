//! Opens the scenarios and replays that a user names.

use std::path::Path;

use tickwright_core::{Games, Level, Problem, Replay, Result, Scenario, Timeline};

use crate::console::{self, counted};

/// Loads a scenario file, and says so if it is a replay instead.
pub fn load(games: &Games, path: &Path, overrides: &[&str]) -> Result<Scenario> {
    if Replay::recognises(path) {
        let help = "replays are read by `verify`, `inspect`, `why` and `view`".to_owned();
        let problem = Problem::new("this is a replay, not a scenario").in_file(path.display());
        return Err(problem.with_help(help).into());
    }
    games.load(path, overrides)
}

/// Opens a replay, and refuses it if any part is damaged.
pub(crate) fn open_replay(games: &Games, path: &Path) -> Result<Replay> {
    open(games, path, true)
}

/// Opens a replay to look at a few ticks. Of a large one, only the parts that are read are checked.
pub(crate) fn open_for_seeking(games: &Games, path: &Path) -> Result<Replay> {
    const CHECKED_BYTES_MAX: u64 = 4 << 20;
    open(games, path, path.metadata().is_ok_and(|file| file.len() <= CHECKED_BYTES_MAX))
}

fn open(games: &Games, path: &Path, checks_all: bool) -> Result<Replay> {
    let mut replay = Replay::open(path)?.shown_by(games);
    if checks_all {
        replay.check().map_err(|error| error.in_file(path.display()))?;
    }
    if !replay.is_complete() {
        let kept = counted(replay.ticks(), "whole tick");
        console::note(format!("warning: {} was cut short; it holds {kept}", path.display()));
    }
    Ok(replay)
}

/// The scenario inside a replay. Its faults are reported as inside that replay.
pub(crate) fn scenario_of(
    games: &Games,
    replay: &Replay,
    path: &Path,
    overrides: &[&str],
) -> Result<Scenario> {
    games.reload(&replay.header().source, overrides).map_err(|error| {
        error.map_problems(|problem| {
            let inner = problem.file.clone().unwrap_or_default();
            problem.in_file(format!("{}[{inner}]", path.display()))
        })
    })
}

/// A replay of either level. A full one whose game will not load is shown by its fields alone.
pub(crate) fn open_timeline(games: &Games, path: &Path) -> Result<Timeline> {
    let replay = open_replay(games, path)?;
    let scenario = match scenario_of(games, &replay, path, &[]) {
        Err(error) if replay.header().level == Level::Full => {
            console::note(format!(
                "warning: showing only its fields, as its game does not load: {error}"
            ));
            None
        }
        loaded => Some(loaded?),
    };
    Timeline::of_replay(replay, scenario).map_err(|error| error.in_file(path.display()))
}
