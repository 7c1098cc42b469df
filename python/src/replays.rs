//! Saving a run by playing it again, so that a run which is never saved pays nothing for it.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use tickwright::{
    Level, Problem, Recorder, Replay, Result, RunResult, Simulation, built_in_games, embedding,
    text,
};

use crate::{
    errors::{Raising, bad_input},
    patience,
    scenario::Home,
};

/// Writes the replay of `original`. `step` must take a new simulation through the same ticks.
pub(crate) fn save(
    py: Python,
    original: &Simulation,
    home: &Home,
    path: &Path,
    level: &str,
    mut step: impl FnMut(&mut Simulation) -> Result<bool> + Send,
) -> Raising {
    let level = read_level(level)?;
    let in_file = |error: tickwright::Error| error.in_file(path.display());
    let (file, publish) = embedding::draft(path, &home.sources(original.scenario()))?;
    let mut again = Simulation::new(original.scenario(), original.seed())?;
    let mut recorder = Recorder::start(&mut again, level, file).map_err(in_file)?;
    let last_tick = original.tick();
    patience::repeat(py, &mut again, |again| {
        let stepped = again.tick() < last_tick && step(again)?;
        stepped.then(|| recorder.record(again)).transpose().map_err(in_file)?;
        Ok(stepped)
    })?;
    let end = RunResult::of(original);
    if end.panic.is_none() && (again.tick(), again.hash()) != (last_tick, end.hash) {
        let cause =
            "this state does not follow from the scenario and the seed, so it has no replay";
        let help = "was a snapshot of another scenario restored?".to_owned();
        return Err(Problem::new(cause).with_help(help).into());
    }
    recorder.finish(&again).map_err(in_file)?;
    Ok(publish()?)
}

pub(crate) fn read_level(name: &str) -> Raising<Level> {
    let levels = [Level::Full, Level::Inputs];
    levels.into_iter().find(|level| level.name() == name).ok_or_else(|| {
        let advice = text::suggest(name, levels.map(Level::name)).unwrap_or_default();
        bad_input(format!("`{name}` is not a level of replay; {advice}"))
    })
}

/// Whether a replay still plays as recorded, its length, and the verdict in words.
#[pyfunction]
pub(crate) fn verify(py: Python, path: PathBuf) -> Raising<(bool, u64, String)> {
    patience::abandonable(py, None, move |_| {
        let games = built_in_games();
        let mut replay = Replay::open(&path)?.shown_by(&games);
        let verdict = (replay.check())
            .and_then(|()| games.reload(&replay.header().source, &[]))
            .and_then(|scenario| replay.verify(&scenario))
            .map_err(|error| error.in_file(path.display()))?;
        let is_ok = verdict.divergence.is_none() && verdict.panic.is_none();
        Ok((is_ok, replay.ticks(), embedding::verdict_lines(&replay, &verdict).join("\n")))
    })
}
