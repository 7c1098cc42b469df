//! Whether a change matters. Each result's interval is 95% on its own, so a look at all of them
//! would raise false alarms far more often than one time in twenty.

use std::collections::BTreeSet;

const FALSE_ALARMS_MAX: f64 = 0.05;

/// The results whose rates differ, each with whether B has it more often. `counts` has the number
/// of seeds for each pair of results. This is McNemar's exact test with Bonferroni's correction.
pub(super) fn moved(counts: &[([usize; 2], u64)]) -> Vec<(usize, bool)> {
    let flips = || counts.iter().filter(|([a, b], count)| a != b && *count > 0);
    let results = BTreeSet::from_iter(flips().flat_map(|(pair, _)| *pair));
    // What one of two results gains the other loses, so theirs is one test.
    let tests = if results.len() == 2 { 1 } else { results.len() };
    let test = |result: usize| {
        let [lost, gained]: [u64; 2] = [0, 1].map(|which| {
            flips().filter(|(pair, _)| pair[which] == result).map(|(_, count)| count).sum()
        });
        let is_clear = chance_of_split(gained, lost) * tests as f64 <= FALSE_ALARMS_MAX;
        is_clear.then_some((result, gained > lost))
    };
    results.into_iter().filter_map(test).collect()
}

/// The chance that tosses of a fair coin fall at least this unevenly.
fn chance_of_split(heads: u64, tails: u64) -> f64 {
    let tosses = heads + tails;
    let (mut weight, mut all, mut uneven) = (1.0, 0.0, 0.0);
    // From the even split outwards, in proportion to it, until the rest is negligible.
    for fewer in (0..=tosses / 2).rev() {
        let both_ways = if 2 * fewer == tosses { weight } else { 2.0 * weight };
        all += both_ways;
        uneven += if fewer <= heads.min(tails) { both_ways } else { 0.0 };
        weight *= fewer as f64 / (tosses - fewer + 1) as f64;
        if weight < 1e-18 {
            break;
        }
    }
    uneven / all
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64_with_seed;

    use super::*;

    #[test]
    fn splits_have_their_binomial_chances() {
        for (heads, tails, chance) in [
            (0, 0, 1.0),
            (3, 4, 1.0),
            (6, 0, 2.0 / 64.0),
            (2, 8, 112.0 / 1024.0),
            (500_980_000, 499_020_000, 0.0),
            (500_030_990, 499_969_010, 0.05),
        ] {
            assert!((chance_of_split(heads, tails) - chance).abs() < 1e-4, "{heads} to {tails}");
        }
    }

    /// How often the verdict is that it matters, when A's results are equally likely and B's are
    /// too, but for `shift` seeds in 100 that go to the first.
    fn alarms(results: usize, seeds: u64, shift: u64) -> f64 {
        const TRIALS: u64 = 2000;
        let is_alarm = |&trial: &u64| {
            let pairs = (0..results * results).map(|pair| ([pair / results, pair % results], 0));
            let mut counts = Vec::from_iter(pairs);
            for seed in 0..seeds {
                let luck = xxh3_64_with_seed(&(trial * seeds + seed).to_le_bytes(), 1);
                let [a, b] = [0, 20].map(|bits| (luck >> bits & 0xf_ffff) as usize % results);
                counts[a * results + if (luck >> 40) % 100 < shift { 0 } else { b }].1 += 1;
            }
            !moved(&counts).is_empty()
        };
        (0..TRIALS).filter(is_alarm).count() as f64 / TRIALS as f64
    }

    #[test]
    fn false_alarms_stay_within_one_in_twenty_for_any_number_of_sides() {
        for (results, seeds) in [(2, 30), (2, 400), (3, 60), (3, 400), (6, 400)] {
            let rate = alarms(results, seeds, 0);
            assert!((0.01..=0.05).contains(&rate), "{results} results, {seeds} seeds: {rate}");
        }
    }

    #[test]
    fn a_real_change_is_still_seen() {
        assert!(alarms(3, 400, 20) > 0.9);
        assert_eq!(moved(&[([0, 0], 94), ([0, 2], 6)]), [(0, false), (2, true)]);
        assert_eq!(moved(&[([0, 0], 95), ([0, 2], 5)]), []);
    }
}
