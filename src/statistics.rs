//! 95% intervals.

/// The normal distribution's 97.5th percentile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

/// Wilson's score interval for a rate. Unlike the textbook one it is honest near 0% and 100%.
pub(crate) fn rate_interval(successes: u64, trials: u64) -> [f64; 2] {
    let (hits, n) = (successes as f64, trials as f64);
    let centre = (hits + Z * Z / 2.0) / (n + Z * Z);
    let half_width = Z / (n + Z * Z) * (hits * (n - hits) / n + Z * Z / 4.0).sqrt();
    // Rounding must not leave a rate of exactly 0 or 1 outside its own interval.
    [
        if successes == 0 { 0.0 } else { centre - half_width },
        if successes == trials { 1.0 } else { centre + half_width },
    ]
}

/// The interval that studies give: Wilson's, with Poisson's bound where one to three runs went
/// one way. Wilson's own misses a rare event's true rate up to 16% of the time.
pub(crate) fn odds_interval(successes: u64, trials: u64) -> [f64; 2] {
    /// The means at which 1, 2 and 3 or more events have a chance of 5%.
    const POISSON_BOUNDS: [f64; 3] = [0.051_293, 0.355_362, 0.817_691];
    let bound = |count: u64| {
        (1..=3).contains(&count).then(|| POISSON_BOUNDS[count as usize - 1] / trials as f64)
    };
    let [low, high] = rate_interval(successes, trials);
    [
        bound(successes).map_or(low, |bound| low.min(bound)),
        bound(trials - successes).map_or(high, |bound| high.max(1.0 - bound)),
    ]
}

/// Bonett and Price's interval for the change in a rate between paired runs, of which `gained`
/// became successes and `lost` ceased to be. It leaves room for doubt even if none did.
pub(crate) fn paired_interval(gained: u64, lost: u64, pairs: u64) -> [f64; 2] {
    let n = pairs as f64 + 2.0;
    let (up, down) = ((gained as f64 + 1.0) / n, (lost as f64 + 1.0) / n);
    let margin = Z * ((up + down - (up - down).powi(2)) / n).sqrt();
    [(up - down - margin).max(-1.0), (up - down + margin).min(1.0)]
}

/// Half the width of the interval of a mean of `count` values, by Student's t. One value has none.
pub(crate) fn mean_margin(deviation: f64, count: u64) -> Option<f64> {
    /// The 97.5th percentiles for 1 to 5 degrees of freedom, where the series is too rough.
    const FEW: [f64; 5] = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582];
    let t = match count {
        0 | 1 => return None,
        2..=6 => FEW[count as usize - 2],
        _ => {
            // Fisher's series in 1 / freedom.
            let square = Z * Z;
            let terms = [
                (square + 1.0) / 4.0,
                ((5.0 * square + 16.0) * square + 3.0) / 96.0,
                (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
                ((((79.0 * square + 776.0) * square + 1482.0) * square - 1920.0) * square - 945.0)
                    / 92_160.0,
            ];
            Z * (1.0 + terms.iter().rfold(0.0, |sum, term| (sum + term) / (count - 1) as f64))
        }
    };
    Some(t * deviation / (count as f64).sqrt())
}

/// What follows a mean: ` ± 0.25`, or nothing if it has no margin.
pub(crate) fn plus_or_minus(margin: Option<f64>, decimals: usize) -> String {
    margin.map_or(String::new(), |margin| format!(" ± {margin:.decimals$}"))
}

/// The mean and spread of a sample.
pub(crate) struct Spread {
    pub(crate) mean: f64,
    /// The sample's standard deviation; 0 for a single value.
    pub(crate) deviation: f64,
    /// Half the width of the mean's interval; `None` for a single value.
    pub(crate) margin: Option<f64>,
}

impl Spread {
    pub(crate) fn of(count: u64, sum: u128, sum_of_squares: u128) -> Self {
        // Measuring from the whole part of the mean, in integers, avoids subtracting two large floats.
        let (whole, rest) = (sum / u128::from(count), sum % u128::from(count));
        let n = count as f64;
        let squares = (sum_of_squares - whole * (sum + rest)) as f64 - (rest as f64).powi(2) / n;
        let deviation = (squares.max(0.0) / (n - 1.0).max(1.0)).sqrt();
        Self { mean: sum as f64 / n, deviation, margin: mean_margin(deviation, count) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_solve_the_equation_that_defines_them() {
        for (successes, trials) in [(1, 29), (81, 263), (50_000, 100_000)] {
            for p in rate_interval(successes, trials) {
                let z = (successes as f64 / trials as f64 - p).abs()
                    / (p * (1.0 - p) / trials as f64).sqrt();
                assert!((z - Z).abs() < 1e-9, "{successes}/{trials}: {z}");
            }
        }
    }

    #[test]
    fn no_successes_still_leave_room_for_doubt() {
        let [low, high] = rate_interval(0, 20);
        assert!(low == 0.0 && (high - 0.1611).abs() < 1e-4);
        assert_eq!(rate_interval(20, 20)[1], 1.0);
    }

    #[test]
    fn means_have_the_margins_of_students_table() {
        for (count, t) in
            [(2, 12.7062), (6, 2.5706), (7, 2.4469), (11, 2.2281), (31, 2.0423), (1001, 1.9623)]
        {
            let found = mean_margin((count as f64).sqrt(), count).unwrap();
            assert!((found - t).abs() < 3e-4, "{count}: {found}");
        }
        assert_eq!(mean_margin(0.0, 1), None);
    }

    #[test]
    fn the_spread_of_large_close_values_is_exact() {
        let values = [2, 4, 4, 4, 5, 5, 7, 10].map(|value: u128| value + 1_000_000_000_000);
        let spread =
            Spread::of(8, values.iter().sum(), values.iter().map(|value| value * value).sum());
        assert!((spread.deviation - (40.875f64 / 7.0).sqrt()).abs() < 1e-12);
    }
}
