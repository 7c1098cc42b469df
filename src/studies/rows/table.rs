//! Rows held by column.

use serde::{Deserialize, Serialize};
use tickwright_core::RunResult;

use super::{
    Point,
    flat::{self, Cell, Column, Kind},
};
use crate::studies::plan::Plan;

/// Runs, under the columns that a CSV or Parquet file of them has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Each with its name. All are of one length.
    pub columns: Vec<(String, Values)>,
}

/// One column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// The seeds, which need all 64 bits.
    Seeds(Vec<u64>),
    /// Whole numbers.
    Ints(Vec<Option<i64>>),
    /// Flags.
    Flags(Vec<Option<bool>>),
    /// Text.
    Texts(Vec<Option<String>>),
}

impl Table {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self::with_columns(flat::columns(plan))
    }

    pub(super) fn with_columns(columns: Vec<Column>) -> Self {
        let empty = |Column { name, kind }| match kind {
            Kind::Seed => (name, Values::Seeds(Vec::new())),
            Kind::Int => (name, Values::Ints(Vec::new())),
            Kind::Flag => (name, Values::Flags(Vec::new())),
            Kind::Text => (name, Values::Texts(Vec::new())),
        };
        Self { columns: columns.into_iter().map(empty).collect() }
    }

    pub(in crate::studies) fn push(&mut self, plan: &Plan, point: &Point, run: &RunResult) {
        flat::cells(plan, point, run, self.next_row());
    }

    /// Takes a cell for each column in turn.
    pub(super) fn next_row(&mut self) -> impl FnMut(Cell) {
        let mut columns = self.columns.iter_mut();
        move |cell| match (&mut columns.next().expect("there is a column for each cell").1, cell) {
            (Values::Seeds(values), Cell::Seed(seed)) => values.push(seed),
            (Values::Ints(values), Cell::Int(number)) => values.push(Some(number)),
            (Values::Flags(values), Cell::Flag(flag)) => values.push(Some(flag)),
            (Values::Texts(values), Cell::Text(text)) => values.push(Some(text.into_owned())),
            (Values::Seeds(values), _) => values.push(0),
            (Values::Ints(values), _) => values.push(None),
            (Values::Flags(values), _) => values.push(None),
            (Values::Texts(values), _) => values.push(None),
        }
    }

    pub(crate) fn append(&mut self, other: Self) {
        for ((_, values), (_, more)) in self.columns.iter_mut().zip(other.columns) {
            match (values, more) {
                (Values::Seeds(values), Values::Seeds(more)) => values.extend(more),
                (Values::Ints(values), Values::Ints(more)) => values.extend(more),
                (Values::Flags(values), Values::Flags(more)) => values.extend(more),
                (Values::Texts(values), Values::Texts(more)) => values.extend(more),
                _ => unreachable!("both tables are of one plan"),
            }
        }
    }
}
