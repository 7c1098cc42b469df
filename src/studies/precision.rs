//! When enough seeds have been run. The rule looks only at the totals of the first N seeds, and only
//! at set values of N, so threads, workers and interruptions cannot move the stop.

use std::ops::Range;

use tickwright_core::Tally;

use crate::statistics::odds_interval;

/// The seeds of a study that names none.
pub(crate) const OPEN_SEEDS: Range<u64> = 0..1_000_000_000_000;
pub(super) const SEEDS_RAN_OUT: &str = "the seeds ran out before the precision was reached";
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
