//! The last columns of a CSV file, `sweep`, `sweep.2` and so on, whose last row holds the manifest.
//!
//! Readers guess a file's quoting and its columns' types from the first rows. So the heading has
//! quotes, and every other row has text here.

use serde::{Deserialize, Serialize};

use super::text::csv_text;
use crate::studies::plan::Plan;

pub(super) const FILLER: &str = ".";
/// A spreadsheet's cell holds 32,767 characters.
const CELL_BYTES_MAX: usize = 32_000;
/// Room for the scenario's path, the seeds and the rest that a manifest adds to its plan.
const SPARE_BYTES: usize = 8192;
/// A count of runs and its comma.
const COUNT_BYTES: usize = 14;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Margin {
    columns: usize,
}

impl Margin {
    /// One column, unless the grid has thousands of values.
    pub(super) fn of(plan: &Plan) -> Self {
        // A sweep that resumes may spell the path in another way.
        let plain = serde_json::to_vec(&Plan { scenario: String::new(), ..plan.clone() });
        let counts = if plan.precision.is_some() { plan.points() * COUNT_BYTES } else { 0 };
        let bytes = plain.expect("a plan is plain data").len() + counts + SPARE_BYTES;
        Self { columns: bytes.div_ceil(CELL_BYTES_MAX) }
    }

    pub(super) fn heading(self) -> String {
        String::from_iter((0..self.columns).map(|number| format!(",\"{}\"", name(number))))
    }

    pub(super) fn fill(self, row: &mut Vec<u8>) {
        (0..self.columns).for_each(|_| row.extend([b','].into_iter().chain(FILLER.bytes())));
    }

    /// The last row's cells, each after a comma.
    pub(super) fn holding(self, mut manifest: &str) -> String {
        String::from_iter((1..=self.columns).map(|number| {
            let most = if number < self.columns { CELL_BYTES_MAX } else { manifest.len() };
            let cell;
            (cell, manifest) = manifest.split_at(manifest.floor_char_boundary(most));
            format!(",{}", csv_text(if cell.is_empty() { FILLER } else { cell }))
        }))
    }
}

/// What a row has in its margin, if that is a manifest.
pub(super) fn manifest(heading: &csv::StringRecord, row: &csv::StringRecord) -> Option<String> {
    let cell = |number| row.get(super::reader::place_of(heading, &name(number))?);
    let cells = (0..).map_while(cell).take_while(|&cell| cell != FILLER);
    let text = String::from_iter(cells.map(|cell| cell.strip_prefix('\'').unwrap_or(cell)));
    text.starts_with(r#"{"format":"#).then_some(text)
}

fn name(number: usize) -> String {
    if number == 0 { "sweep".to_owned() } else { format!("sweep.{}", number + 1) }
}
