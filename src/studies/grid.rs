//! `--vary PATH=VALUES`, and the points that several of them span.

use std::{collections::BTreeSet, path::Path};

use serde::{Deserialize, Serialize};
use tickwright_core::{Error, Games, Problem, Result, Scenario, Shown};

const POINTS_MAX: u128 = 10_000;
const FORMS: &str = "VALUES is a list such as `8,10,15`, a range such as `8..=16` (`8..16` stops \
                     before 16), or a range with a step, `0..=100:10`";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Axis {
    pub(crate) path: String,
    pub(crate) values: Vec<String>,
    /// Whether all are whole numbers.
    pub(crate) is_whole: bool,
}

/// Every combination of the axes' values; the last axis changes fastest. No axes make one point.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Grid {
    pub(crate) axes: Vec<Axis>,
}

/// What stands between two commas. A range is counted before it is spelt out.
enum Item<'a> {
    Value(&'a str),
    Range { first: i128, step: i128, count: u128 },
}

impl Grid {
    pub(crate) fn parse(specifications: &[String]) -> Result<Self> {
        Self::parse_up_to(specifications, POINTS_MAX)
    }

    pub(crate) fn parse_up_to(specifications: &[String], points_max: u128) -> Result<Self> {
        let read =
            specifications.iter().map(|text| read_axis(text).map_err(|why| fault(text, why)));
        let read = read.collect::<Result<Vec<_>>>()?;
        let lengths = read.iter().map(|(_, items)| items.iter().map(Item::count).sum::<u128>());
        let points = lengths.clone().fold(1, u128::saturating_mul);
        if points > points_max {
            let factors = Vec::from_iter(lengths.map(|length| length.to_string())).join(" × ");
            let size = if read.len() > 1 { format!("{factors} = {points}") } else { factors };
            let message = format!("--vary gives {size} points, and the limit is {points_max}");
            let help = "take larger steps, as in `0..=1000:50`".to_owned();
            return Err(Problem::new(message).with_help(help).into());
        }
        let mut axes = Vec::<Axis>::new();
        for (path, items) in read {
            let values = Vec::from_iter(items.iter().flat_map(Item::values));
            let mut seen = BTreeSet::new();
            let twice = values.iter().find(|value| !seen.insert(*value));
            let twice = twice.map(|value| format!("the value {value} is given twice"));
            if let Some(why) = twice.or_else(|| axes.iter().find_map(|it| clash(&it.path, path))) {
                return Err(Problem::new(format!("--vary {path}: {why}")).into());
            }
            let is_whole = values.iter().all(|value| value.parse::<i64>().is_ok());
            axes.push(Axis { path: path.to_owned(), values, is_whole });
        }
        Ok(Self { axes })
    }

    pub(crate) fn points(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).fold(1, usize::saturating_mul)
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        (1..=POINTS_MAX).contains(&(self.points() as u128))
    }

    /// How many points lie between two neighbours on an axis.
    pub(crate) fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.values.len()).product()
    }

    /// Which of an axis's values `point` has.
    pub(crate) fn position(&self, point: usize, axis: usize) -> usize {
        point / self.stride(axis) % self.axes[axis].values.len()
    }

    /// Each axis's path, and its value at `point`.
    pub(crate) fn at(&self, point: usize) -> impl Iterator<Item = (&str, &str)> {
        self.axes.iter().enumerate().map(move |(number, Axis { path, values, .. })| {
            (path.as_str(), values[self.position(point, number)].as_str())
        })
    }

    /// Like [`at`](Self::at), with numbers on an axis that has only numbers.
    pub(crate) fn shown(&self, point: usize) -> Vec<(String, Shown)> {
        let show = |((path, value), axis): ((&str, &str), &Axis)| {
            let number = value.parse().ok().filter(|_| axis.is_whole);
            (path.to_owned(), number.map_or_else(|| Shown::Text(value.to_owned()), Shown::Int))
        };
        self.at(point).zip(&self.axes).map(show).collect()
    }

    /// The `--set`s that make `point`.
    pub(crate) fn overrides(&self, point: usize) -> Vec<String> {
        self.at(point).map(|(path, value)| format!("{path}={value}")).collect()
    }

    /// The scenario at `point`. `base` was read from `path`.
    pub(crate) fn load(
        &self,
        point: usize,
        games: &Games,
        base: &Scenario,
        path: &Path,
    ) -> Result<Scenario> {
        if self.axes.is_empty() {
            return Ok(base.clone());
        }
        let overrides = self.overrides(point);
        let list = Vec::from_iter(overrides.iter().map(String::as_str));
        let folder = path.parent().unwrap_or(Path::new(""));
        games.unpack(base.source(), folder, &list).map_err(|error| {
            error.map_problems(|mut problem| {
                let is_ours = |set: &&str| problem.message.starts_with(&format!("--set {set}:"));
                problem.message = match list.iter().any(is_ours) {
                    true => problem.message.replacen("--set", "--vary", 1),
                    false => format!("with {}: {}", list.join(" and "), problem.message),
                };
                let is_in_base = problem.file.as_ref() == Some(&base.source().name);
                if is_in_base { problem.in_file(path.display()) } else { problem }
            })
        })
    }
}

impl Item<'_> {
    fn count(&self) -> u128 {
        if let Self::Range { count, .. } = self { *count } else { 1 }
    }

    fn values(&self) -> Vec<String> {
        match *self {
            Self::Value(value) => vec![value.to_owned()],
            Self::Range { first, step, count } => {
                (0..count as i128).map(|index| (first + index * step).to_string()).collect()
            }
        }
    }
}

/// Why two paths cannot both be varied: the later would undo the earlier, whose column would lie.
fn clash(earlier: &str, later: &str) -> Option<String> {
    // As an override reads them: in any letter case, and with `01` for the item `1`.
    let step =
        |step: &str| step.parse::<usize>().map_or(step.to_ascii_lowercase(), |it| it.to_string());
    let [a, b] = [earlier, later].map(|path| Vec::from_iter(path.split('.').map(step)));
    a.iter().zip(&b).all(|(a, b)| a == b).then(|| match a.len() == b.len() {
        true => "the path is given twice".to_owned(),
        false => format!("`{earlier}` is varied too, and one is a part of the other"),
    })
}

fn fault(specification: &str, why: String) -> Error {
    Problem::new(format!("--vary {specification}: {why}")).with_help(FORMS.to_owned()).into()
}

fn read_axis(text: &str) -> Result<(&str, Vec<Item<'_>>), String> {
    let (path, values) = (text.split_once('='))
        .filter(|(path, _)| !path.trim().is_empty() && !path.ends_with(".."))
        .ok_or("expected PATH=VALUES")?;
    Ok((path.trim(), split(values).map(read_item).collect::<Result<_, _>>()?))
}

/// At the commas that are outside brackets and quotes.
fn split(values: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let is_separator = move |c| {
        match c {
            '"' if !is_escaped => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        c == ',' && depth == 0 && !is_quoted
    };
    values.split(is_separator).map(str::trim)
}

fn read_item(text: &str) -> Result<Item<'_>, String> {
    if text.is_empty() {
        return Err("a value is missing".to_owned());
    }
    // Dots in quotes, brackets or a file's path are no range.
    let Some((first, rest)) =
        text.split_once("..").filter(|_| !text.contains(['"', '(', '[', '/']))
    else {
        return Ok(Item::Value(text));
    };
    let number = |text: &str| match text.trim() {
        "" => Err("a range needs a number at both ends, and after a colon".to_owned()),
        text => (text.replace('_', "").parse::<i64>().map(i128::from)).map_err(|_| {
            format!("a range is of whole numbers of 64 bits, and `{text}` is not one")
        }),
    };
    let (end, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, step) = (number(first)?, number(step)?);
    let last = match end.strip_prefix('=') {
        Some(last) => number(last)?,
        None => number(end)? - 1,
    };
    if step < 1 {
        return Err("the step must be 1 or more".to_owned());
    }
    if last < first {
        return Err(format!("the range {text} is empty"));
    }
    Ok(Item::Range { first, step, count: ((last - first) / step + 1) as u128 })
}
