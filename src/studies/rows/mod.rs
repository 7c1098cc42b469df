//! One row a run, as JSON lines, CSV or Parquet. A file also carries a [`Manifest`], where other
//! tools pass over it: on the last row of text, or in Parquet's metadata.

mod flat;
mod flips;
mod manifest;
mod margin;
mod parquet;
mod reader;
mod table;
mod text;
mod writer;

use std::{fmt::Display, path::Path};

pub(super) use flat::{Column, Kind};
pub(crate) use flips::{FlipFile, flip_json};
pub(super) use manifest::{Manifest, check_format};
pub(super) use reader::Reader;
pub use table::{Table, Values};
pub(crate) use text::Row;
pub(super) use text::Text;
use tickwright_core::{Error, Problem, Shown};
pub(super) use writer::RowFile;

use super::plan::Plan;

/// What the rows of one point of the grid have in common.
pub(super) struct Point {
    is_first: bool,
    vary: Vec<(String, Shown)>,
    /// The same values, as CSV fields.
    fields: Vec<String>,
    sides: Vec<String>,
}

impl Point {
    pub(super) fn new(plan: &Plan, number: usize) -> Self {
        let values = plan.vary.at(number).zip(&plan.vary.axes);
        Self {
            is_first: number == 0,
            vary: plan.vary.shown(number),
            fields: values.map(|((_, value), axis)| text::axis_field(axis, value)).collect(),
            sides: plan.sides(number).to_vec(),
        }
    }
}

pub(super) fn cannot_read(path: &Path, cause: impl Display) -> Error {
    Problem::new(format!("cannot read the file: {cause}")).in_file(path.display()).into()
}
