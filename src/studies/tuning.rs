//! The search for the value that gives a side a wanted win rate.

use std::{collections::BTreeMap, ops::Range};

use tickwright_core::{Problem, Result, Scenario, Sweep, Tally, text::suggest};

use super::{
    finished::warnings,
    grid::Axis,
    precision::{MANY_RUNS, is_look, is_narrow, runs_max},
    rate_cells,
    study::Stop,
};
use crate::statistics::odds_interval;

/// How many evenly spaced values are tried before the search narrows.
const SCAN: usize = 17;
/// A value is given up early once its rate is this many standard errors from the target. It is
/// well over 2 as the test is made again and again.
const CLEARLY: f64 = 4.0;

/// How far a value has been measured.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Depth {
    /// Like `Full`, but given up once it is clearly off the target.
    Rough,
    /// To half the tolerance, or to the last seed.
    Full,
    /// To a sixth of it, for a rate near its edge. Two looks at an end of an interval err one time
    /// in twenty at most, so there is no third.
    Fine,
}

/// What is known of one value.
#[derive(Clone)]
pub(crate) struct Trial {
    pub(crate) wins: u64,
    pub(crate) tally: Tally,
    depth: Depth,
}

impl Trial {
    pub(crate) fn rate(&self) -> f64 {
        self.wins as f64 / self.tally.runs as f64
    }

    pub(crate) fn interval(&self) -> [f64; 2] {
        odds_interval(self.wins, self.tally.runs)
    }
}

/// Values are known by their position, in rising order.
pub(crate) struct Tuning<'a> {
    pub(crate) axis: &'a Axis,
    pub(crate) load: &'a (dyn Fn(usize) -> Result<Scenario> + Sync),
    pub(crate) progress: &'a (dyn Fn(u64) + Sync),
    pub(crate) side: &'a str,
    pub(crate) seeds: Range<u64>,
    pub(crate) target: f64,
    pub(crate) tolerance: f64,
    pub(crate) trials: BTreeMap<usize, Trial>,
}

impl Tuning<'_> {
    /// How many runs a value may take, if that is very many.
    pub(crate) fn size(&self) -> Option<String> {
        let most = runs_max(self.seeds.end - self.seeds.start, Some(self.tolerance / 2.0));
        (most > MANY_RUNS).then(|| {
            format!("This tolerance takes about {most} runs of each value near the target")
        })
    }

    /// Scans the values, so the rate need not be monotonic, and then halves each gap in which the
    /// rate crosses the target.
    pub(crate) fn search(&mut self) -> Result<()> {
        let count = self.axis.values.len();
        let mut scan = Vec::from_iter((0..SCAN).map(|step| step * (count - 1) / (SCAN - 1)));
        scan.dedup();
        scan.iter()
            .try_for_each(|&value| self.position_of_side(&(self.load)(value)?).map(|_| ()))?;
        scan.iter().try_for_each(|&value| self.measure(value, Depth::Rough))?;
        for pair in scan.windows(2) {
            let (mut low, mut high) = (pair[0], pair[1]);
            while high - low > 1 && self.is_above(low) != self.is_above(high) && !self.is_settled()
            {
                let middle = low.midpoint(high);
                self.measure(middle, Depth::Rough)?;
                *if self.is_above(middle) == self.is_above(low) { &mut low } else { &mut high } =
                    middle;
            }
        }
        loop {
            let closest = self.closest();
            match self.trials[&closest].depth {
                // A rate from few runs may be the closest by luck.
                Depth::Rough => self.measure(closest, Depth::Full)?,
                Depth::Full if self.will_do(closest).is_none() => {
                    self.measure(closest, Depth::Fine)?
                }
                _ => return Ok(()),
            }
        }
    }

    /// Whether a value is within the tolerance; `None` if its interval lies across the edge.
    fn will_do(&self, value: usize) -> Option<bool> {
        let [low, high] = self.trials[&value].interval();
        let (least, most) = (self.target - self.tolerance, self.target + self.tolerance);
        let is_inside = least <= low && high <= most;
        (is_inside || high < least || most < low).then_some(is_inside)
    }

    pub(crate) fn is_found(&self) -> bool {
        self.will_do(self.closest()) == Some(true)
    }

    /// Whether the closest value's rate is known to half the tolerance.
    pub(crate) fn is_precise(&self) -> bool {
        is_narrow(self.trials[&self.closest()].interval(), self.tolerance / 2.0)
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        warnings(!self.is_precise(), self.trials.values().map(|trial| &trial.tally))
    }

    /// A heading, and a row for each value tried.
    pub(crate) fn table(&self) -> Vec<Vec<String>> {
        let heading = [&self.axis.path, "Runs", self.side, "95% interval"].map(String::from);
        let rows = self.trials.iter().map(|(&value, trial)| {
            let start = [self.axis.values[value].clone(), trial.tally.runs.to_string()];
            [start, self.rate_cells(value)].concat()
        });
        [heading.into()].into_iter().chain(rows).collect()
    }

    /// The answer, in a sentence or two.
    pub(crate) fn verdict(&self) -> Vec<String> {
        let (Axis { path, values, .. }, side, closest) = (self.axis, self.side, self.closest());
        let [best, interval] = self.rate_cells(closest);
        let answer = format!("{path}={} gives {side} {best} ({interval})", values[closest]);
        if self.is_found() {
            return vec![format!("Found: {answer}")];
        }
        let is_unsure = self.will_do(closest).is_none();
        let why = match self.crossings().min_by_key(|pair| !pair.contains(&closest)) {
            _ if is_unsure => "the interval of the closest lies partly outside that".to_owned(),
            Some([low, high]) => {
                let ([from, _], [to, _]) = (self.rate_cells(low), self.rate_cells(high));
                format!("the rate jumps from {from} at {} to {to} at {}", values[low], values[high])
            }
            None if self.is_above(closest) => "every value tried gives more".to_owned(),
            None => "every value tried gives less".to_owned(),
        };
        let [target, tolerance] = [self.target, self.tolerance].map(|it| (it * 1e8).round() / 1e6);
        let gives = if is_unsure { "is shown to give" } else { "gives" };
        let none = format!("No value {gives} {side} {target}% ± {tolerance}%: {why}.");
        vec![none, format!("Closest: {answer}")]
    }

    fn rate_cells(&self, value: usize) -> [String; 2] {
        rate_cells(self.trials[&value].wins, self.trials[&value].tally.runs)
    }

    /// Each two neighbours among the values tried that have the target between their rates.
    fn crossings(&self) -> impl Iterator<Item = [usize; 2]> {
        let values = || self.trials.keys().copied();
        let pairs = values().zip(values().skip(1)).map(<[usize; 2]>::from);
        pairs.filter(|&[low, high]| self.is_above(low) != self.is_above(high))
    }

    /// Whether a value is nearer than more runs of others could tell.
    fn is_settled(&self) -> bool {
        let closest = self.closest();
        self.trials[&closest].depth > Depth::Rough && self.miss(closest) <= self.tolerance / 8.0
    }

    fn is_above(&self, value: usize) -> bool {
        self.trials[&value].rate() >= self.target
    }

    fn miss(&self, value: usize) -> f64 {
        (self.trials[&value].rate() - self.target).abs()
    }

    /// Of values that miss by as much, the one nearest to where the rate crosses the target.
    pub(crate) fn closest(&self) -> usize {
        let edges = Vec::from_iter(self.crossings().flatten());
        let rank = |&value: &usize| {
            // Floats must not part 20% and 80% in their distance from 50%.
            let miss = (self.miss(value) * 1e12).round() as u64;
            (miss, edges.iter().map(|edge| edge.abs_diff(value)).min())
        };
        self.trials.keys().copied().min_by_key(rank).expect("the scan has tried a value")
    }

    fn position_of_side(&self, scenario: &Scenario) -> Result<usize> {
        let sides = scenario.sides();
        let exact = sides.iter().position(|side| side == self.side);
        let alike = || sides.iter().position(|side| side.eq_ignore_ascii_case(self.side));
        exact.or_else(alike).ok_or_else(|| {
            let help = suggest(self.side, sides.iter().map(String::as_str));
            Problem::new(format!("the scenario has no side `{}`", self.side)).with_help(help).into()
        })
    }

    fn measure(&mut self, value: usize, depth: Depth) -> Result<()> {
        let scenario = (self.load)(value)?;
        let side = self.position_of_side(&scenario)?;
        let known = self.trials.remove(&value);
        let mut tally = known.map_or_else(|| Tally::new(scenario.sides().len()), |it| it.tally);
        let mut is_given_up = false;
        let precision = self.tolerance / if depth == Depth::Fine { 6.0 } else { 2.0 };
        let seeds = self.seeds.start + tally.runs..self.seeds.end;
        let ended = Sweep::new(&scenario, seeds).run_reporting(|runs| {
            (self.progress)(runs.len() as u64);
            runs.iter().try_for_each(|run| {
                tally.add(run);
                let (wins, n) = (tally.wins[side], tally.runs);
                if !is_look(n) {
                    return Ok(());
                }
                if is_narrow(odds_interval(wins, n), precision) {
                    return Err(Stop::Enough);
                }
                let error = (self.target * (1.0 - self.target) / n as f64).sqrt();
                let miss = (wins as f64 / n as f64 - self.target).abs();
                is_given_up = depth == Depth::Rough && miss > CLEARLY * error;
                if is_given_up { Err(Stop::Enough) } else { Ok(()) }
            })
        });
        if let Err(Stop::Failed(error)) = ended {
            return Err(error);
        }
        let depth = if depth == Depth::Rough && !is_given_up { Depth::Full } else { depth };
        self.trials.insert(value, Trial { wins: tally.wins[side], tally, depth });
        Ok(())
    }
}
