//! Balance studies: sweeps over a grid, to a precision, in shards and across interruptions, with
//! their rows and reports. The commands and the Python package share it; it is no stable interface.
//!
//! A study is a sequence of runs: each point of the grid in turn, and within it each seed. Every
//! total is a sum of integers, so the sequence can be cut anywhere and the parts added up.

mod fingerprint;
mod finished;
mod grid;
mod histogram;
mod merging;
mod paired;
mod pieces;
mod plan;
mod precision;
mod report;
mod rows;
mod study;
mod summary;
mod totals;
mod tuning;
mod verdict;

use std::{ops::Range, path::PathBuf};

use tickwright_core::{Result, RunResult, Scenario};

use crate::console::counted;

pub use finished::Finished;
pub(crate) use finished::ticks;
use finished::{decimals, rate_cells};
pub(crate) use grid::Grid;
pub(crate) use merging::Merge;
pub(crate) use paired::{Comparison, Flip};
pub use pieces::{Piece, Recipe, Work};
pub use plan::Shard;
pub(crate) use plan::Variant;
pub(crate) use precision::OPEN_SEEDS;
pub use precision::fraction;
use precision::is_precise;
pub(crate) use report::{check_page_name, comparison_page, tuning_page};
use rows::Row;
pub(crate) use rows::{FlipFile, flip_json};
pub use rows::{Table, Values};
use serde_json::{Value, json};
pub(crate) use study::how_to_resume;
pub use study::{Study, explain};
pub(crate) use tuning::{Trial, Tuning};

/// What to run, and what to keep of it. The fields are the flags of `sweep`.
#[derive(Clone, Default)]
pub struct Options {
    /// The scenario's file, as the user named it.
    pub path: PathBuf,
    /// Without them, as many from 0 as the precision takes.
    pub seeds: Option<Range<u64>>,
    /// Each is `PATH=VALUES`.
    pub vary: Vec<String>,
    /// The widest that half an interval may be.
    pub precision: Option<f64>,
    /// The share of the seeds to run.
    pub shard: Option<Shard>,
    /// A file of rows.
    pub out: Option<PathBuf>,
    /// A file of totals, in place of rows.
    pub totals: Option<PathBuf>,
    /// A web page.
    pub report: Option<PathBuf>,
    /// Whether to hold every row in memory, for [`Finished::rows`].
    pub keeps_rows: bool,
}

impl Options {
    /// How large it is, if it is a grid or its precision takes very many runs. That is known before any point is loaded.
    pub fn size(&self) -> Result<Option<String>> {
        let (points, seeds) = (Grid::parse(&self.vary)?.points(), plan::seeds_of(self)?);
        let each = precision::runs_max(seeds.end - seeds.start, self.precision);
        let runs = points as u128 * u128::from(each);
        let most = if self.precision.is_some() { "up to " } else { "" };
        let share = if self.shard.is_some() { " in all shards" } else { "" };
        if points == 1 && self.precision.is_some() && each > precision::MANY_RUNS {
            return Ok(Some(format!("This precision takes up to {each} runs")));
        }
        let each = counted(each, "seed");
        Ok((points > 1)
            .then(|| format!("{points} points × {most}{each} = {most}{runs} runs{share}")))
    }
}

/// One run, as `run --json` and `sweep --out` give it.
pub fn run_json(scenario: &Scenario, run: &RunResult) -> Value {
    json!(Row::new(scenario.game_name(), scenario.sides(), run))
}
