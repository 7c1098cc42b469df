//! Rows as lines of JSON or CSV.

use std::{borrow::Cow, io::Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};
use tickwright_core::{Outcome, Panic, RunResult, Shown};

use super::{
    Point,
    flat::{self, Cell, Kind},
    margin::Margin,
};
use crate::{
    explaining::panic_json,
    studies::{grid::Axis, plan::Plan, summary::reason},
};

/// A spreadsheet takes text that begins so for a formula. An apostrophe goes before it, and so
/// before an apostrophe too, that the text may be read back.
const GUARDED: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Text {
    Json,
    Csv(Margin),
}

impl Text {
    pub(super) fn heading(self, plan: &Plan) -> Vec<u8> {
        let Self::Csv(margin) = self else { return Vec::new() };
        let columns = flat::columns(plan);
        let names = Vec::from_iter(columns.iter().map(|column| csv_text(&column.name)));
        format!("{}{}\n", names.join(","), margin.heading()).into_bytes()
    }

    pub(crate) fn write_row(self, out: &mut Vec<u8>, plan: &Plan, point: &Point, run: &RunResult) {
        match self {
            Self::Json => {
                // DuckDB refuses a key that none of the first rows has.
                let is_first = point.is_first && run.seed == plan.part.start;
                let is_only = plan.points() == 1 && plan.part.end - plan.part.start == 1;
                let sweep = (is_first && !is_only).then_some(());
                let plain = Row::new(&plan.game, &point.sides, run);
                let row = Row { vary: &point.vary, sweep, ..plain };
                serde_json::to_writer(&mut *out, &row).expect("a row is plain data");
            }
            Self::Csv(margin) => {
                write_cells(out, plan, point, run);
                margin.fill(out);
            }
        }
        out.push(b'\n');
    }

    /// How every row but the last ends.
    pub(super) fn ending(self) -> Vec<u8> {
        let mut ending = Vec::new();
        match self {
            Self::Json => ending.push(b'}'),
            Self::Csv(margin) => margin.fill(&mut ending),
        }
        ending.push(b'\n');
        ending
    }

    /// What takes the place of the last row's ending.
    pub(super) fn last_ending(self, manifest: &str) -> String {
        match self {
            Self::Json => format!(",\"sweep\":{manifest}}}\n"),
            Self::Csv(margin) => margin.holding(manifest) + "\n",
        }
    }
}

fn write_cells(out: &mut Vec<u8>, plan: &Plan, point: &Point, run: &RunResult) {
    let (mut column, mut is_empty) = (0usize, false);
    flat::cells(plan, point, run, |cell| {
        out.extend((column > 0).then_some(b','));
        let varied = column.checked_sub(1).and_then(|axis| point.fields.get(axis));
        (column, is_empty) = (column + 1, matches!(cell, Cell::Empty));
        let written = match (varied, cell) {
            (Some(field), _) => out.write_all(field.as_bytes()),
            (_, Cell::Empty) => Ok(()),
            (_, Cell::Seed(seed)) => write!(out, "{seed}"),
            (_, Cell::Int(number)) => write!(out, "{number}"),
            (_, Cell::Flag(flag)) => write!(out, "{flag}"),
            (_, Cell::Text(text)) => out.write_all(csv_text(&text).as_bytes()),
        };
        written.expect("memory can be written");
    });
    // A column that starts empty is given no type, and a late panic would not fit it.
    if is_empty {
        out.extend(flat::NO_OTHER.bytes());
    }
}

/// A varied value, written so that a reader who guesses the column's type from it guesses one that
/// fits all the others.
pub(super) fn axis_field(axis: &Axis, value: &str) -> String {
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_flag = |text: &str| text.parse::<bool>().is_ok();
    let all = |is: &dyn Fn(&str) -> bool| axis.values.iter().all(|value| is(value));
    match value.parse::<i64>() {
        Ok(whole) if axis.is_whole => whole.to_string(),
        Ok(whole) if all(&is_number) => format!("{whole}.0"),
        _ if is_number(value) && all(&is_number) => value.to_owned(),
        _ if is_number(value) || is_flag(value) && !all(&is_flag) => format!("'{value}"),
        _ => csv_text(value).into_owned(),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    sweep: Option<()>,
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
            sweep: None,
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
    pub(super) game: String,
    #[serde(default, deserialize_with = "read_metrics")]
    pub(super) vary: Vec<(String, Shown)>,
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
    /// Refuses a row that says it is of another game or point than its place in the file.
    fn check_place(&self, plan: &Plan, point: &Point) -> Result<(), String> {
        if self.game != plan.game {
            return Err(format!(
                "the row has been changed: its game is `{}`, not {}",
                self.game, plan.game
            ));
        }
        for (path, wanted) in &point.vary {
            let found = self.vary.iter().find(|(own, _)| own == path).map(|(_, value)| value);
            if !found.is_some_and(|found| is_same_value(found, wanted)) {
                let found = found.unwrap_or(&Shown::None);
                return Err(format!(
                    "the row has been changed or moved: `vary.{path}` is {found}, not {wanted}"
                ));
            }
        }
        match self.vary.len() == point.vary.len() {
            true => Ok(()),
            false => {
                Err("the row has been changed: it varies a path that the sweep does not".into())
            }
        }
    }

    pub(super) fn into_run(self, plan: &Plan, point: &Point) -> Result<RunResult, String> {
        self.check_place(plan, point)?;
        let sides = &point.sides;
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

/// CSV may spell `1` as `1.0`, and a spreadsheet `true` as `TRUE`.
fn is_same_value(found: &Shown, wanted: &Shown) -> bool {
    let (Shown::Text(found), Shown::Text(wanted)) = (found, wanted) else { return found == wanted };
    found == wanted
        || wanted.parse::<f64>().is_ok_and(|number| found.parse() == Ok(number))
        || wanted.parse::<bool>().is_ok() && found.eq_ignore_ascii_case(wanted)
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
            None => Err(de::Error::custom(format!("`{name}` is not a whole number"))),
        },
    };
    Map::deserialize(input)?.into_iter().map(metric).collect()
}
