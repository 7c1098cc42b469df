//! When enough seeds have been run. The rule looks only at the totals of the first N seeds, and only
//! at set values of N, so threads, workers and interruptions cannot move the stop.

use std::ops::Range;

use tickwright_core::{Problem, Result, Tally};

use crate::statistics::odds_interval;

/// The seeds of a study that names none.
pub(crate) const OPEN_SEEDS: Range<u64> = 0..1_000_000_000_000;
pub(super) const SEEDS_RAN_OUT: &str = "the seeds ran out before the precision was reached";
/// A study to a precision says how large it is if it may take more runs than this.
pub(super) const MANY_RUNS: u64 = 1_000_000;
const FIRST_LOOK: u64 = 100;

/// The first count above `runs` at which the rule looks: 100, 110 ... 990, 1000, 1100 and so on.
pub(crate) fn next_look(runs: u64) -> u64 {
    if runs < FIRST_LOOK {
        return FIRST_LOOK;
    }
    let step = 10u64.pow(runs.ilog10() - 1);
    (runs - runs % step).saturating_add(step)
}

/// How many of its seeds a point can take. Even odds take the most: a little under 1 / precision².
pub(crate) fn runs_max(seeds: u64, precision: Option<f64>) -> u64 {
    let most = |half: f64| next_look((half.powi(-2).round() as u64).saturating_sub(1));
    precision.map_or(seeds, |half| seeds.min(most(half)))
}

pub(crate) fn is_look(runs: u64) -> bool {
    runs > 0 && next_look(runs - 1) == runs
}

pub(crate) fn is_narrow([low, high]: [f64; 2], precision: f64) -> bool {
    high - low <= 2.0 * precision
}

/// Whether the interval of every side, and of draws, is at most twice `precision` wide.
pub(crate) fn is_precise(tally: &Tally, precision: f64) -> bool {
    let mut counts = tally.wins.iter().chain([&tally.draws]);
    counts.all(|&count| is_narrow(odds_interval(count, tally.runs), precision))
}

pub(super) fn check_precision(precision: f64) -> Result<()> {
    match (1e-6..1.0).contains(&precision) {
        true => Ok(()),
        false => Err(Problem::new("the precision must be at least 0.0001% and below 100%").into()),
    }
}

/// Reads `1%` or `0.01`.
pub fn fraction(text: &str) -> Result<f64, String> {
    let text = text.trim().trim_start_matches('±');
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    match number.trim().parse::<f64>() {
        Ok(number) if 0.0 < number && number < whole => Ok(number / whole),
        Ok(number) if (1.0..100.0).contains(&number) => {
            Err(format!("a fraction is below 1; for a percentage, write {text}%"))
        }
        _ => Err("expected a rate above 0% and below 100%, as in 1% or 0.01".to_owned()),
    }
}

/// Coverage is summed over every way that the runs can fall, so these tests have no luck in them.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::paired_interval;

    /// The chance that the last interval holds `truth`. Each run adds to the first count or to the
    /// second with these `chances`. It stops as a study does, after `seeds` runs at most.
    fn coverage(
        chances: [f64; 2],
        truth: f64,
        (seeds, precision): (u64, Option<f64>),
        interval: impl Fn([u64; 2], u64) -> [f64; 2],
    ) -> f64 {
        let (mut open, mut covered) = (vec![vec![1.0]], 0.0);
        let last = runs_max(seeds, precision);
        for runs in 1..=last {
            // A count that cannot be reached, or hardly, gets no room.
            let edge = |sum: f64| usize::from(sum > 1e-12);
            let width = open[0].len() + edge(open.iter().map(|row| row[row.len() - 1]).sum());
            let height = open.len() + edge(chances[1] * open[open.len() - 1].iter().sum::<f64>());
            let mut next = vec![vec![0.0; width + 1]; height + 1];
            for (second, row) in open.iter().enumerate() {
                for (first, chance) in row.iter().enumerate() {
                    next[second][first] += chance * (1.0 - chances[0] - chances[1]);
                    next[second][first + 1] += chance * chances[0];
                    next[second + 1][first] += chance * chances[1];
                }
            }
            next.truncate(height);
            next.iter_mut().for_each(|row| row.truncate(width));
            open = next;
            if runs < last && !(precision.is_some() && is_look(runs)) {
                continue;
            }
            for (second, row) in open.iter_mut().enumerate() {
                for (first, chance) in row.iter_mut().enumerate().filter(|(_, it)| **it > 0.0) {
                    let ends @ [low, high] = interval([first as u64, second as u64], runs);
                    let is_precise = precision.is_some_and(|wanted| is_narrow(ends, wanted));
                    assert!(is_precise || runs < last || runs == seeds, "`runs_max` is too low");
                    if is_precise || runs == last {
                        covered +=
                            std::mem::take(chance) * f64::from((low..=high).contains(&truth));
                    }
                }
            }
        }
        covered
    }

    /// Returns their mean. Counts are whole, so no interval covers exactly 95% at every rate.
    fn assert_all_above(least: f64, coverages: &[f64]) -> f64 {
        assert!(coverages.iter().all(|&coverage| coverage > least), "{coverages:.3?}");
        coverages.iter().sum::<f64>() / coverages.len() as f64
    }

    #[test]
    fn intervals_cover_the_odds_with_and_without_an_early_stop() {
        for rule in [(100, None), (600, None), (u64::MAX, Some(0.05)), (u64::MAX, Some(0.03))] {
            let at =
                |rate| coverage([rate, 0.0], rate, rule, |[wins, _], n| odds_interval(wins, n));
            let mean =
                assert_all_above(0.925, &[0.1, 0.17, 0.25, 0.33, 0.42, 0.5, 0.7, 0.88].map(at));
            assert!((0.94..0.96).contains(&mean), "{rule:?}: {mean}");
            let extreme = [0.0, 1e-6, 0.000_28, 0.0017, 0.005, 0.01, 0.03, 0.06, 0.9983, 1.0];
            assert_all_above(0.92, &extreme.map(at));
        }
    }

    #[test]
    fn paired_intervals_cover_the_difference_with_and_without_an_early_stop() {
        for rule in [(100, None), (150, Some(0.07))] {
            let at = |chances @ [gain, loss]: [f64; 2]| {
                coverage(chances, gain - loss, rule, |[up, down], n| paired_interval(up, down, n))
            };
            let common = [[0.1, 0.0], [0.05, 0.05], [0.12, 0.04], [0.1, 0.2], [0.5, 0.0]];
            let mean = assert_all_above(0.925, &common.map(at));
            assert!((0.94..0.97).contains(&mean), "{rule:?}: {mean}");
            let extreme = [[0.0, 0.0], [0.001, 0.0], [0.01, 0.01], [0.04, 0.0], [0.99, 0.0]];
            assert_all_above(0.92, &extreme.map(at));
        }
    }
}
