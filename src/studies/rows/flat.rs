//! A run as a row of cells under fixed columns, and back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwright_core::{RunResult, Shown};

use super::{
    Point,
    text::{ReadRow, hex_digits},
};
use crate::{
    explaining::panic_json,
    studies::{
        plan::Plan,
        summary::{reason, winner},
    },
};

/// What CSV has in the column `other` when there is nothing to hold.
pub(super) const NO_OTHER: &str = "{}";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Seed,
    Int,
    Flag,
    Text,
}

impl Kind {
    pub(crate) fn of(value: &Shown) -> Option<Self> {
        match value {
            Shown::None => None,
            Shown::Flag(_) => Some(Self::Flag),
            Shown::Int(_) => Some(Self::Int),
            Shown::Text(_) => Some(Self::Text),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) kind: Kind,
}

pub(super) enum Cell<'a> {
    Empty,
    Seed(u64),
    Int(i64),
    Flag(bool),
    Text(Cow<'a, str>),
}

impl<'a> From<&'a Shown> for Cell<'a> {
    fn from(value: &'a Shown) -> Self {
        match value {
            Shown::None => Self::Empty,
            Shown::Flag(flag) => Self::Flag(*flag),
            Shown::Int(number) => Self::Int(*number),
            Shown::Text(text) => Self::Text(text.into()),
        }
    }
}

/// Named as pandas names the keys of the JSON rows when it flattens them.
pub(super) fn columns(plan: &Plan) -> Vec<Column> {
    let column = |name: &str, kind| Column { name: name.to_owned(), kind };
    let axes = plan.vary.axes.iter().map(|axis| {
        column(&format!("vary.{}", axis.path), if axis.is_whole { Kind::Int } else { Kind::Text })
    });
    let metrics = plan.metrics.iter().map(|it| column(&format!("metrics.{}", it.name), it.kind));
    [column("game", Kind::Text)]
        .into_iter()
        .chain(axes)
        .chain([column("seed", Kind::Seed), column("ticks", Kind::Int)])
        .chain(["winner", "reason", "hash"].map(|name| column(name, Kind::Text)))
        .chain(metrics)
        .chain([column("other", Kind::Text)])
        .collect()
}

/// Gives `put` a cell for each of the [`columns`].
pub(super) fn cells(plan: &Plan, point: &Point, run: &RunResult, mut put: impl FnMut(Cell)) {
    put(Cell::Text(plan.game.as_str().into()));
    point.vary.iter().for_each(|(_, value)| put(value.into()));
    put(Cell::Seed(run.seed));
    put(Cell::Int(run.ticks.cast_signed()));
    let winner = winner(run).and_then(|side| point.sides.get(side));
    put(winner.map_or(Cell::Empty, |name| Cell::Text(name.into())));
    put(Cell::Text(reason(run).into()));
    put(Cell::Text(String::from_utf8_lossy(&hex_digits(run.hash))));

    let fits = |column: &Column, (name, value): &(String, Shown)| {
        *name == column.name && Kind::of(value).is_none_or(|kind| kind == column.kind)
    };
    let mut placed = 0;
    for (position, column) in plan.metrics.iter().enumerate() {
        let mut candidates = run.metrics.get(position).into_iter().chain(&run.metrics);
        let metric = candidates.find(|metric| fits(column, metric));
        placed += usize::from(metric.is_some());
        put(metric.map_or(Cell::Empty, |(_, value)| value.into()));
    }
    if placed == run.metrics.len() && run.panic.is_none() {
        return put(Cell::Empty);
    }
    // Nothing is lost: what has no column goes into the last, as JSON.
    let is_placed = |metric: &_| plan.metrics.iter().any(|column| fits(column, metric));
    let rest = run.metrics.iter().filter(|metric| !is_placed(metric));
    let metrics = Value::from_iter(rest.map(|(name, value)| (name.as_str(), json!(value))));
    let other = json!({ "metrics": metrics, "panic": run.panic.as_deref().map(panic_json) });
    put(Cell::Text(other.to_string().into()));
}

/// The row that [`cells`] gave these for.
pub(super) fn read(plan: &Plan, cells: Vec<Cell>) -> Option<ReadRow> {
    let mut cells = cells.into_iter();
    let text = |cell| if let Cell::Text(text) = cell { Some(text.into_owned()) } else { None };
    let shown = |cell| match cell {
        Cell::Int(number) => Shown::Int(number),
        Cell::Flag(flag) => Shown::Flag(flag),
        cell => text(cell).map_or(Shown::None, Shown::Text),
    };
    let game = text(cells.next()?)?;
    let vary = plan.vary.axes.iter().map(|axis| Some((axis.path.clone(), shown(cells.next()?))));
    let vary = vary.collect::<Option<_>>()?;
    let (Cell::Seed(seed), Cell::Int(ticks)) = (cells.next()?, cells.next()?) else { return None };
    let (winner, reason, hash) = (text(cells.next()?), text(cells.next()?)?, text(cells.next()?)?);
    let mut metrics = Vec::with_capacity(plan.metrics.len());
    for column in &plan.metrics {
        metrics.push((column.name.clone(), shown(cells.next()?)));
    }
    let ticks = ticks.try_into().ok()?;
    let mut row = ReadRow {
        game,
        vary,
        seed,
        ticks,
        winner,
        reason,
        hash,
        metrics,
        panic: None,
        sweep: None,
    };
    if let Some(other) = text(cells.next()?).filter(|other| other != NO_OTHER) {
        let Other { metrics, panic } = serde_json::from_str(&other).ok()?;
        // A run that panicked has no metrics.
        row.metrics.retain(|(name, _)| panic.is_none() && metrics.iter().all(|it| it.0 != *name));
        row.metrics.extend(metrics);
        row.panic = panic;
    }
    Some(row)
}

#[derive(Deserialize)]
struct Other {
    #[serde(deserialize_with = "super::text::read_metrics")]
    metrics: Vec<(String, Shown)>,
    panic: Option<Box<tickwright_core::Panic>>,
}
