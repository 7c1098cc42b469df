//! Two scenarios on the same seeds. Luck that both share cancels out of their difference.

use std::{cmp::Ordering, collections::BTreeMap, ops::Range};

use tickwright_core::{Result, RunResult, Scenario, Sweep, Tally};

use super::{
    decimals,
    finished::warnings,
    precision::{MANY_RUNS, check_precision, is_look, is_narrow, next_look, runs_max},
    rate_cells,
    summary::{Summary, winner},
    verdict,
};
use crate::{
    console::counted,
    statistics::{Z, mean_margin, paired_interval},
};

/// How many of A's runs wait in memory for B's.
const BATCH_MAX: u64 = 16_384;
const FLIPS_KEPT_MAX: usize = 20;

/// A seed that ends one way in A and another in B. A result is a position in
/// [`Comparison::results`].
#[derive(Clone, Copy)]
pub(crate) struct Flip {
    pub(crate) seed: u64,
    pub(crate) results: [usize; 2],
}

pub(crate) struct Comparison<'a> {
    scenarios: [&'a Scenario; 2],
    /// The sides of both, then the draw, then the panic.
    pub(crate) results: Vec<String>,
    /// For A and B, the result that each side's win is.
    result_of_side: [Vec<usize>; 2],
    precision: Option<f64>,
    /// Those that have been run.
    pub(super) seeds: Range<u64>,
    pub(super) summaries: [Summary; 2],
    /// For each pair of results, how many seeds had it and the first of them.
    pairs: BTreeMap<[usize; 2], (u64, Vec<u64>)>,
    /// Of B's length less A's.
    gap_squares: u128,
}

impl<'a> Comparison<'a> {
    /// Sides are matched by name; those with no namesake, in order.
    pub(crate) fn new(
        scenarios: [&'a Scenario; 2],
        precision: Option<f64>,
        has_details: bool,
    ) -> Self {
        let [a, b] = scenarios.map(Scenario::sides);
        let mut results = a.to_vec();
        let mut unmatched = (0..a.len()).filter(|&side| !b.contains(&a[side]));
        let in_b = Vec::from_iter(b.iter().map(|name| {
            a.iter().position(|other| other == name).unwrap_or_else(|| match unmatched.next() {
                Some(side) => {
                    results[side] = format!("{} / {name}", a[side]);
                    side
                }
                None => {
                    results.push(name.clone());
                    results.len() - 1
                }
            })
        }));
        results.extend(["(draw)", "(panic)"].map(str::to_owned));
        Self {
            scenarios,
            results,
            result_of_side: [(0..a.len()).collect(), in_b],
            precision,
            seeds: 0..0,
            summaries: [a, b].map(|sides| Summary::new(sides.len(), has_details)),
            pairs: BTreeMap::new(),
            gap_squares: 0,
        }
    }

    /// How large a comparison to `precision` may be, if that is very large.
    pub(crate) fn size(seeds: &Range<u64>, precision: f64) -> Result<Option<String>> {
        check_precision(precision)?;
        // The most is needed when every seed flips, half of them each way.
        let most = runs_max(seeds.end - seeds.start, Some(precision / Z));
        Ok((most > MANY_RUNS).then(|| {
            format!(
                "This precision takes up to {most} seeds of each, and fewer if few of them flip"
            )
        }))
    }

    /// Runs on the current rayon pool. `progress` is told of more runs, and `tell` of each flip.
    pub(crate) fn run(
        &mut self,
        seeds: Range<u64>,
        progress: impl Fn(u64) -> Result<()> + Sync,
        mut tell: impl FnMut(Flip) -> Result<()> + Send,
    ) -> Result<()> {
        let (mut start, mut waiting) = (seeds.start, Vec::new());
        let (scenarios, has_metrics) = (self.scenarios, self.summaries[0].details.is_some());
        let sweep =
            |which: usize, seeds| Sweep::new(scenarios[which], seeds).with_metrics(has_metrics);
        while start < seeds.end {
            let look = self.precision.map_or(u64::MAX, |_| next_look(self.runs()) - self.runs());
            let batch = start..seeds.end.min(start.saturating_add(look.min(BATCH_MAX)));
            start = batch.end;
            self.seeds = seeds.start..batch.end;
            sweep(0, batch.clone()).run_reporting(|runs| {
                waiting.extend_from_slice(runs);
                progress(runs.len() as u64)
            })?;
            let mut firsts = waiting.drain(..);
            sweep(1, batch).run_reporting(|runs| {
                progress(runs.len() as u64)?;
                let mut flips = runs.iter().zip(&mut firsts).filter_map(|(b, a)| self.add([&a, b]));
                flips.try_for_each(&mut tell)
            })?;
            if is_look(self.runs()) && self.is_precise() == Some(true) {
                break;
            }
        }
        Ok(())
    }

    fn add(&mut self, runs: [&RunResult; 2]) -> Option<Flip> {
        let results = [0, 1].map(|which| {
            self.summaries[which].add(runs[which]);
            let win = winner(runs[which]).and_then(|side| self.result_of_side[which].get(side));
            win.copied().unwrap_or(self.draw() + usize::from(runs[which].panic.is_some()))
        });
        self.gap_squares += u128::from(runs[0].ticks.abs_diff(runs[1].ticks)).pow(2);
        let (seed, (count, firsts)) = (runs[0].seed, self.pairs.entry(results).or_default());
        *count += 1;
        firsts.extend((firsts.len() < FLIPS_KEPT_MAX).then_some(seed));
        (results[0] != results[1]).then_some(Flip { seed, results })
    }

    pub(crate) fn runs(&self) -> u64 {
        self.tallies()[0].runs
    }

    pub(crate) fn tallies(&self) -> [&Tally; 2] {
        self.summaries.each_ref().map(|summary| &summary.tally)
    }

    /// The draw's position in the results, which is also the number of sides.
    pub(crate) fn draw(&self) -> usize {
        self.results.len() - 2
    }

    /// How many seeds had a pair of results that `is_meant`.
    pub(crate) fn count(&self, is_meant: impl Fn([usize; 2]) -> bool) -> u64 {
        self.pairs.iter().filter(|(pair, _)| is_meant(**pair)).map(|(_, (count, _))| count).sum()
    }

    /// A result's rate in B less its rate in A, with the interval.
    pub(crate) fn difference(&self, result: usize) -> (f64, [f64; 2]) {
        let gained = self.count(|[a, b]| a != result && b == result);
        let lost = self.count(|[a, b]| a == result && b != result);
        let runs = self.runs();
        ((gained as f64 - lost as f64) / runs as f64, paired_interval(gained, lost, runs))
    }

    /// `None` if no precision was asked for.
    pub(crate) fn is_precise(&self) -> Option<bool> {
        let wanted = self.precision?;
        Some((0..=self.draw()).all(|result| is_narrow(self.difference(result).1, wanted)))
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        warnings(self.is_precise() == Some(false), self.tallies().into_iter())
    }

    /// A heading, and a row for each result in order.
    pub(crate) fn table(&self) -> Vec<Vec<String>> {
        let points = |rate: f64| format!("{:+.*}", decimals(self.runs()), 100.0 * rate);
        let mut table =
            vec![["Winner", "A", "B", "B - A", "95% interval"].map(String::from).into()];
        for (result, name) in self.results.iter().enumerate() {
            let counts = [0, 1].map(|which| self.count(|pair| pair[which] == result));
            let [[a, _], [b, _]] = counts.map(|count| rate_cells(count, self.runs()));
            let (difference, [low, high]) = self.difference(result);
            let interval = format!("{} to {}", points(low), points(high));
            if result <= self.draw() || counts != [0, 0] {
                table.push(vec![name.clone(), a, b, points(difference), interval]);
            }
        }
        table
    }

    /// The results whose rates differ, with 95% confidence in all at once, and whether each rose.
    pub(crate) fn moved(&self) -> Vec<(usize, bool)> {
        verdict::moved(&Vec::from_iter(self.pairs.iter().map(|(pair, (count, _))| (*pair, *count))))
    }

    pub(crate) fn verdict(&self) -> String {
        let told = self.moved().into_iter().map(|(result, has_risen)| {
            let who = match result.cmp(&self.draw()) {
                Ordering::Less => format!("{} wins", self.results[result]),
                Ordering::Equal => "it is a draw".into(),
                Ordering::Greater => "the game panics".into(),
            };
            format!("{who} {} often", if has_risen { "more" } else { "less" })
        });
        let told = Vec::from_iter(told).join(", ");
        if !told.is_empty() {
            return format!("The change matters: in B, {told}.");
        }
        let mut intervals = (0..self.results.len()).map(|result| self.difference(result).1);
        let why = match intervals.all(|[low, high]| low <= 0.0 && 0.0 <= high) {
            true => "every interval holds 0",
            false => "an interval misses 0, but by no more than luck allows; more seeds may tell",
        };
        format!("No change in the odds shows: {why}.")
    }

    pub(crate) fn flips_told(&self) -> String {
        format!("{} of {} flipped.", self.count(|[a, b]| a != b), counted(self.runs(), "seed"))
    }

    /// Each change of result, with how many seeds had it and the first of them.
    pub(crate) fn kinds_of_flip(&self) -> impl Iterator<Item = (String, u64, &[u64])> {
        self.pairs.iter().filter(|([a, b], _)| a != b).map(|([a, b], (count, seeds))| {
            (format!("{} -> {}", self.results[*a], self.results[*b]), *count, &seeds[..])
        })
    }

    /// The mean of B's length less A's, and its margin.
    pub(crate) fn ticks_difference(&self) -> (f64, Option<f64>) {
        let [a, b] = self.tallies().map(|tally| tally.ticks.cast_signed());
        let (sum, n) = ((b - a) as f64, self.runs() as f64);
        let variance = (self.gap_squares as f64 - sum * sum / n).max(0.0) / (n - 1.0).max(1.0);
        (sum / n, mean_margin(variance.sqrt(), self.runs()))
    }

    /// The lowest seeds that flipped.
    pub(crate) fn first_flips(&self) -> Vec<Flip> {
        let mut flips = Vec::new();
        for (&results, (_, seeds)) in self.pairs.iter().filter(|([a, b], _)| a != b) {
            flips.extend(seeds.iter().map(|&seed| Flip { seed, results }));
        }
        flips.sort_by_key(|flip| flip.seed);
        flips.truncate(FLIPS_KEPT_MAX);
        flips
    }
}
