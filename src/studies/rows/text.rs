//! Rows as lines of JSON or CSV.

use std::{borrow::Cow, io::Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};
use tickwright_core::{Outcome, Panic, RunResult, Shown};

use super::{
    Point,
    flat::{self, Cell, Kind},
};
use crate::{
    commands::panic_json,
    studies::{plan::Plan, summary::reason},
};

/// A spreadsheet takes text that begins so for a formula. An apostrophe goes before it, and so
/// before an apostrophe too, that the text may be read back.
const GUARDED: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Text {
    Json,
    Csv,
}

impl Text {
    pub(super) fn heading(self, plan: &Plan) -> Vec<u8> {
        let mut line = Vec::new();
        if self == Self::Csv {
            for column in flat::columns(plan) {
                line.extend(csv_text(&column.name).bytes().chain([b',']));
            }
            line.extend(b"sweep\n");
        }
        line
    }

    pub(crate) fn write_row(self, out: &mut Vec<u8>, plan: &Plan, point: &Point, run: &RunResult) {
        match self {
            Self::Json => {
                let row = Row { vary: &point.vary, ..Row::new(&plan.game, &point.sides, run) };
                serde_json::to_writer(&mut *out, &row).expect("a row is plain data");
            }
            Self::Csv => flat::cells(plan, point, run, |cell| {
                let written = match cell {
                    Cell::Empty => Ok(()),
                    Cell::Seed(seed) => write!(out, "{seed}"),
                    Cell::Int(number) => write!(out, "{number}"),
                    Cell::Flag(flag) => write!(out, "{flag}"),
                    Cell::Text(text) => out.write_all(csv_text(&text).as_bytes()),
                };
                written.expect("memory can be written");
                out.push(b',');
            }),
        }
        out.push(b'\n');
    }

    /// How every row ends. In the last, the manifest goes before this.
    pub(super) fn ending(self) -> &'static [u8] {
        if self == Self::Json { b"}\n" } else { b",\n" }
    }

    /// What takes the place of the last row's ending.
    pub(super) fn last_ending(self, manifest: &str) -> String {
        match self {
            Self::Json => format!(",\"sweep\":{manifest}}}\n"),
            Self::Csv => format!(",{}\n", csv_text(manifest)),
        }
    }
}

/// Text as a CSV field that stays text.
pub(crate) fn csv_text(text: &str) -> Cow<'_, str> {
    let is_guarded = text.is_empty() || text.starts_with(GUARDED);
    let text = if is_guarded { format!("'{text}").into() } else { Cow::from(text) };
    match text.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\n' | b'\r' | b'\t')) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text,
    }
}

pub(super) fn csv_cell(field: &str, kind: Kind) -> Option<Cell<'_>> {
    Some(match kind {
        _ if field.is_empty() => Cell::Empty,
        Kind::Seed => Cell::Seed(field.parse().ok()?),
        Kind::Int => Cell::Int(field.parse().ok()?),
        Kind::Flag => Cell::Flag(field.to_ascii_lowercase().parse().ok()?),
        Kind::Text => Cell::Text(field.strip_prefix('\'').unwrap_or(field).into()),
    })
}

/// One run, as `run --json` and `sweep --out` give it.
#[derive(Serialize)]
pub(crate) struct Row<'a> {
    game: &'a str,
    #[serde(serialize_with = "as_map", skip_serializing_if = "<[_]>::is_empty")]
    vary: &'a [(String, Shown)],
    seed: u64,
    ticks: u64,
    winner: Option<&'a str>,
    reason: &'a str,
    #[serde(serialize_with = "as_hex")]
    hash: u64,
    #[serde(serialize_with = "as_map")]
    metrics: &'a [(String, Shown)],
    #[serde(skip_serializing_if = "Option::is_none")]
    panic: Option<Value>,
}

impl<'a> Row<'a> {
    pub(crate) fn new(game: &'a str, sides: &'a [String], run: &'a RunResult) -> Self {
        Self {
            game,
            vary: &[],
            seed: run.seed,
            ticks: run.ticks,
            winner: run.outcome.as_ref().and_then(|outcome| outcome.winner_among(sides)),
            reason: reason(run),
            hash: run.hash,
            metrics: &run.metrics,
            panic: run.panic.as_deref().map(panic_json),
        }
    }
}

fn as_map<S: Serializer>(pairs: &&[(String, Shown)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn as_hex<S: Serializer>(hash: &u64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&String::from_utf8_lossy(&hex_digits(*hash)))
}

/// [`hex`](crate::console::hex), without allocating.
pub(super) fn hex_digits(hash: u64) -> [u8; 16] {
    std::array::from_fn(|digit| b"0123456789abcdef"[(hash >> (60 - 4 * digit)) as usize & 15])
}

/// A row as it was read, in any format.
#[derive(Deserialize)]
pub(super) struct ReadRow {
    pub(super) seed: u64,
    pub(super) ticks: u64,
    pub(super) winner: Option<String>,
    pub(super) reason: String,
    pub(super) hash: String,
    #[serde(deserialize_with = "read_metrics")]
    pub(super) metrics: Vec<(String, Shown)>,
    pub(super) panic: Option<Box<Panic>>,
    pub(super) sweep: Option<de::IgnoredAny>,
}

impl ReadRow {
    pub(super) fn into_run(self, sides: &[String]) -> Result<RunResult, String> {
        let position = |name: String| match sides.iter().position(|side| *side == name) {
            Some(position) => Ok(position as u32),
            None => Err(format!("the winner `{name}` is not one of the sides")),
        };
        let outcome = match self.winner.map(position).transpose()? {
            Some(side) => Outcome::win(side, self.reason),
            None => Outcome::draw(self.reason),
        };
        if self.ticks > 1 << 40 {
            return Err(format!("no run lasts {} ticks", self.ticks));
        }
        let mut run = RunResult::default();
        run.hash = u64::from_str_radix(&self.hash, 16)
            .map_err(|_| format!("`{}` is not a hash", self.hash))?;
        run.outcome = self.panic.is_none().then_some(outcome);
        (run.seed, run.ticks, run.metrics, run.panic) =
            (self.seed, self.ticks, self.metrics, self.panic);
        Ok(run)
    }
}

pub(super) fn read_metrics<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Vec<(String, Shown)>, D::Error> {
    let metric = |(name, value): (String, Value)| match value {
        Value::Null => Ok((name, Shown::None)),
        Value::Bool(flag) => Ok((name, Shown::Flag(flag))),
        Value::String(text) => Ok((name, Shown::Text(text))),
        value => match value.as_i64() {
            Some(number) => Ok((name, Shown::Int(number))),
            None => Err(de::Error::custom(format!("the metric `{name}` is not a whole number"))),
        },
    };
    Map::deserialize(input)?.into_iter().map(metric).collect()
}
