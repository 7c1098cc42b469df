//! A whole study's results, as tables and as JSON.

use std::path::Path;

use serde_json::{Value, json};
use tickwright_core::{Result, Tally};
use xxhash_rust::xxh3::xxh3_64;

use super::{Table, is_precise, plan::Plan, precision::SEEDS_RAN_OUT, report, summary::Summary};
use crate::{
    console::{self, Console, counted, hex},
    evidence::report_panics,
    explaining::panic_json,
    failure::{Fallible, Status, unless_closed},
    files,
    statistics::{Spread, odds_interval, plus_or_minus},
};

/// What a study came to.
pub struct Finished {
    pub(super) plan: Plan,
    pub(super) summaries: Vec<Summary>,
    /// Every run, if they were to be kept.
    pub rows: Option<Table>,
}

impl Finished {
    /// What `sweep --json` prints: an object for each point.
    pub fn json(&self) -> Vec<Value> {
        let whole = hex(self.hash());
        (0..self.summaries.len()).map(|point| self.point_json(point, &whole)).collect()
    }

    /// Prints what `sweep` does.
    pub fn print(&self) -> Result<()> {
        let console = &mut Console::new(false);
        unless_closed(self.tell(console).map(|_| ()))
    }

    /// Prints the results, and then what is amiss in them.
    pub(crate) fn tell(&self, console: &mut Console) -> Fallible<Status> {
        let printed = match (console.json, self.plan.vary.axes.is_empty()) {
            (true, _) => self.json().iter().try_for_each(|point| console.json_line(point)),
            (false, true) => self.print_odds(console),
            (false, false) => self.print_grid(console),
        };
        let printed = printed.and_then(|()| console.flush());
        self.warnings().for_each(|warning| console::note(format!("warning: {warning}")));
        let Some(point) = self.tallies().position(|tally| !tally.first_panics.is_empty()) else {
            return Status::Done.despite_closed_pipe(printed);
        };
        report_panics(&self.summaries[point].tally, |seed| self.plan.variant(point).running(seed));
        Status::CheckFailed.despite_closed_pipe(printed)
    }

    /// What makes the results less than they seem.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let is_short = |wanted| !self.tallies().all(|tally| is_precise(tally, wanted));
        warnings(self.plan.precision.is_some_and(is_short), self.tallies())
    }

    pub(super) fn write_report(&self, path: &Path, sources: &[&Path]) -> Result<()> {
        files::write(path, report::sweep_page(self).as_bytes(), sources)
    }

    pub(super) fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.summaries.iter().map(|summary| &summary.tally)
    }

    pub(crate) fn runs(&self) -> u64 {
        self.tallies().map(|tally| tally.runs).sum()
    }

    /// Of the one point, or of all the points' hashes in order.
    pub fn hash(&self) -> u64 {
        match &self.summaries[..] {
            [only] => only.tally.hash,
            _ => xxh3_64(&Vec::from_iter(self.tallies().flat_map(|at| at.hash.to_le_bytes()))),
        }
    }

    /// Of all points, in order of appearance.
    pub(super) fn sides(&self) -> Vec<&str> {
        let mut seen = std::collections::BTreeSet::new();
        let names = self.plan.sides.iter().flatten().map(String::as_str);
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// `None` where the point has no such side.
    pub(super) fn wins(&self, point: usize, side: &str) -> Option<u64> {
        let position = self.plan.sides(point).iter().position(|name| name == side)?;
        self.summaries[point].tally.wins.get(position).copied()
    }

    fn print_odds(&self, console: &mut Console) -> Fallible {
        let tally = &self.summaries[0].tally;
        let row = |(name, count): (&str, u64)| {
            [[name.to_owned(), count.to_string()], rate_cells(count, tally.runs)].concat()
        };
        let results = (self.plan.sides(0).iter().map(String::as_str))
            .zip(tally.wins.iter().copied())
            .chain([("(draw)", tally.draws)])
            .chain((tally.panics > 0).then_some(("(panic)", tally.panics)));
        let heading = ["Winner", "Runs", "Rate", "95% interval"].map(str::to_owned).to_vec();
        console.table(&[heading].into_iter().chain(results.map(row)).collect::<Vec<_>>())?;
        let Spread { mean, deviation, margin } = ticks(tally);
        let margin = plus_or_minus(margin, 3);
        console
            .line(format!("Ticks: mean {mean:.3}{margin}, standard deviation {deviation:.3}"))?;
        console.line(format!("Hash: {}", hex(tally.hash)))
    }

    /// The grid's table, with its heading first.
    pub(super) fn grid_table(&self) -> Vec<Vec<String>> {
        let sides = self.sides();
        let has_panics = self.tallies().any(|tally| tally.panics > 0);
        let heading = (self.plan.vary.axes.iter().map(|axis| axis.path.as_str()))
            .chain(["Runs"])
            .chain(sides.iter().flat_map(|side| [side, "95% interval"]))
            .chain(["Draws", "Ticks"])
            .chain(has_panics.then_some("Panics"));
        let row = |(point, tally): (usize, &Tally)| {
            let rate = |side: &&str| {
                self.wins(point, side).map(|wins| rate_cells(wins, tally.runs)).unwrap_or_default()
            };
            let [draws, _] = rate_cells(tally.draws, tally.runs);
            (self.plan.vary.at(point).map(|(_, value)| value.to_owned()))
                .chain([tally.runs.to_string()])
                .chain(sides.iter().flat_map(rate))
                .chain([draws, format!("{:.1}", ticks(tally).mean)])
                .chain(has_panics.then(|| tally.panics.to_string()))
                .collect()
        };
        let heading = heading.map(str::to_owned).collect();
        [heading].into_iter().chain(self.tallies().enumerate().map(row)).collect()
    }

    fn print_grid(&self, console: &mut Console) -> Fallible {
        console.table(&self.grid_table())?;
        console.line(format!("Hash: {}", hex(self.hash())))
    }

    fn point_json(&self, point: usize, grid_hash: &str) -> Value {
        let tally = &self.summaries[point].tally;
        let by_side = |value: &dyn Fn(u64) -> Value| {
            let sides = self.plan.sides(point).iter().zip(&tally.wins);
            Value::from_iter(sides.map(|(side, &wins)| (side.as_str(), value(wins))))
        };
        let mut object = json!({
            "game": self.plan.game,
            "runs": tally.runs,
            "wins": by_side(&|wins| wins.into()),
            "draws": tally.draws,
            "panics": tally.panics,
            "first_panics": Value::from_iter(tally.first_panics.iter().map(panic_json)),
            "mean_ticks": ticks(tally).mean,
            "sd_ticks": ticks(tally).deviation,
            "win_intervals": by_side(&|wins| json!(odds_interval(wins, tally.runs))),
            "draw_interval": odds_interval(tally.draws, tally.runs),
            "hash": hex(tally.hash),
        });
        if !self.plan.vary.axes.is_empty() {
            let values = self.plan.vary.shown(point).into_iter();
            object["vary"] = values.map(|(path, value)| (path, json!(value))).collect();
            object["grid_hash"] = grid_hash.into();
        }
        if let Some(wanted) = self.plan.precision {
            object["precise"] = is_precise(tally, wanted).into();
        }
        object
    }
}

pub(super) fn warnings<'a>(
    is_imprecise: bool,
    tallies: impl Iterator<Item = &'a Tally>,
) -> impl Iterator<Item = String> {
    let panics: u64 = tallies.map(|tally| tally.panics).sum();
    let panics =
        (panics > 0).then(|| format!("a panic left {} with no result", counted(panics, "run")));
    is_imprecise.then(|| SEEDS_RAN_OUT.to_owned()).into_iter().chain(panics)
}

pub(crate) fn ticks(tally: &Tally) -> Spread {
    Spread::of(tally.runs, tally.ticks, tally.ticks_squared)
}

/// As many decimals of a percentage as so many runs deserve.
pub(super) fn decimals(runs: u64) -> usize {
    (runs.max(1).ilog10() as usize).saturating_sub(2).max(1)
}

/// A rate, and its interval.
pub(super) fn rate_cells(count: u64, runs: u64) -> [String; 2] {
    let percent = |rate: f64| format!("{:.*}%", decimals(runs), 100.0 * rate);
    let [low, high] = odds_interval(count, runs).map(percent);
    // A rare result must not round to none, or to all.
    let rarer = count.min(runs - count) as f64 / runs as f64;
    let is_lost = rarer > 0.0 && rarer * 10f64.powi(decimals(runs) as i32 + 2) <= 0.5;
    let rate = format!(
        "{:.*}%",
        decimals(runs) + usize::from(is_lost),
        100.0 * (count as f64 / runs as f64)
    );
    [rate, format!("{low} to {high}")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_none_and_all_read_as_none_and_all() {
        let rates = [0, 1, 5000, 9998, 9999].map(|count| rate_cells(count, 9999)[0].clone());
        assert_eq!(rates, ["0.0%", "0.01%", "50.0%", "99.99%", "100.0%"]);
    }
}
