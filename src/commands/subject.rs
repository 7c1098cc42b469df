//! The file that `shrink` and `audit` work on: a scenario, or the run that a replay holds.

use std::path::PathBuf;

use clap::Args;
use tickwright_core::{Games, Problem, Replay, Result, Scenario, Trial};

use super::playing::read_inputs;
use crate::{
    loading::{open_replay, scenario_of},
    options::Overrides,
};

#[derive(Args)]
pub(super) struct Subject {
    /// A scenario or a replay
    #[arg(value_name = "FILE", value_parser = crate::shelf::file_or_name())]
    pub(super) path: PathBuf,

    /// The seed to run a scenario with
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    seed: Option<u64>,

    /// The seeds to try a scenario with, from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = crate::options::seed_range)]
    pub(super) seeds: Option<std::ops::Range<u64>>,

    /// Take the players' inputs from a file, one a line
    #[arg(long, value_name = "FILE")]
    pub(super) inputs: Option<PathBuf>,

    #[command(flatten)]
    overrides: Overrides,
}

impl Subject {
    /// Every file that is read for its run.
    pub(super) fn sources(&self, scenario: &Scenario) -> Vec<PathBuf> {
        crate::sources::of(&self.path, scenario).into_iter().chain(self.inputs.clone()).collect()
    }

    /// Its run, and whether that run's seed was chosen by a flag or a replay.
    pub(super) fn load(&self, games: &Games) -> Result<(Trial, bool)> {
        let overrides = self.overrides.list();
        let is_replay = Replay::recognises(&self.path);
        let mut trial = if is_replay {
            if self.seed.is_some() || self.seeds.is_some() {
                let problem = Problem::new("a replay keeps the seed that it was recorded with");
                return Err(problem.in_file(self.path.display()).into());
            }
            let mut replay = open_replay(games, &self.path)?;
            let scenario = scenario_of(games, &replay, &self.path, &overrides)?;
            Trial::of(&mut replay, &scenario)?
        } else {
            let scenario = games.load(&self.path, &overrides)?;
            let first = self.seeds.as_ref().map(|seeds| seeds.start);
            Trial::new(&scenario, self.seed.or(first).or(scenario.seed()).unwrap_or(0))
        };
        if let Some(inputs) = read_inputs(self.inputs.as_deref(), &trial.scenario)? {
            (trial.inputs, trial.last_tick) = (Some(inputs), u64::MAX);
        }
        Ok((trial, is_replay || self.seed.is_some()))
    }
}
