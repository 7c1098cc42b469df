//! Elo ratings, with 95% intervals.

use std::f64::consts::LN_10;

use crate::statistics::Z;

/// Elo points for each unit of log-odds.
const SCALE: f64 = 400.0 / LN_10;

/// The lead that makes `share` the expected share of the points; infinite at 0 and 1.
pub(super) fn difference(share: f64) -> f64 {
    SCALE * (share / (1.0 - share)).ln()
}

/// Wilson's interval, with the variance of results that may be draws. It keeps a width when every
/// game ends alike.
pub(super) fn share_interval(wins: u64, draws: u64, losses: u64) -> [f64; 2] {
    let games = (wins + draws + losses) as f64;
    let points = wins as f64 + draws as f64 / 2.0;
    let squares = points * (games - points) / games - draws as f64 / 4.0;
    let centre = (points + Z * Z / 2.0) / (games + Z * Z);
    let half_width = Z / (games + Z * Z) * (squares + Z * Z / 4.0).sqrt();
    [
        if wins + draws == 0 { 0.0 } else { (centre - half_width).max(0.0) },
        if losses + draws == 0 { 1.0 } else { (centre + half_width).min(1.0) },
    ]
}

/// `+35`, `-120` or `+inf`.
pub(super) fn show(elo: f64) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:+}", elo.round() + 0.0)
}

pub(super) struct Rating {
    pub(super) elo: f64,
    pub(super) interval: [f64; 2],
}

/// The most likely ratings of a round robin, with a mean of 0, where `points[a][b]` is what `a` took
/// from `b`. Each pair is given one more game, a draw, which keeps a perfect score finite.
pub(super) fn ratings(points: &[Vec<f64>]) -> Vec<Rating> {
    let count = points.len();
    let mut strengths = vec![0.0f64; count];
    let mut covariance = Vec::new();
    // Newton's method. Ratings can all shift together, so the information matrix is singular; adding
    // 1/count to every entry makes it regular, and adds just that to its inverse.
    for _ in 0..200 {
        let mut surplus = vec![0.0; count];
        let mut information = vec![vec![1.0 / count as f64; count]; count];
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            if a != b {
                let games = points[a][b] + points[b][a] + 1.0;
                let expected = 1.0 / (1.0 + (strengths[b] - strengths[a]).exp());
                surplus[a] += points[a][b] + 0.5 - games * expected;
                information[a][a] += games * expected * (1.0 - expected);
                information[a][b] -= games * expected * (1.0 - expected);
            }
        }
        covariance = inverse(information);
        let step_of = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<f64> = covariance.iter().map(step_of).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        // Short steps cannot overshoot into where the likelihood is flat.
        strengths.iter_mut().zip(steps).for_each(|(value, step)| *value += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    let rate = |(player, strength): (usize, f64)| {
        let variance = (covariance[player][player] - 1.0 / count as f64).max(0.0);
        let (elo, margin) = (SCALE * strength, SCALE * Z * variance.sqrt());
        Rating { elo, interval: [elo - margin, elo + margin] }
    };
    strengths.into_iter().enumerate().map(rate).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot is zero.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for index in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut pivot_row[index], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[index]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[index] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::rate_interval;

    #[test]
    fn ten_to_one_is_400_points() {
        assert!((difference(10.0 / 11.0) - 400.0).abs() < 1e-9);
        assert_eq!([1.0, 0.5, 0.4999, 0.0].map(difference).map(show), ["+inf", "+0", "+0", "-inf"]);
    }

    #[test]
    fn without_draws_the_interval_is_wilsons_and_draws_narrow_it() {
        for (wins, losses) in [(0, 9), (30, 70), (12, 0)] {
            let (ours, wilsons) =
                (share_interval(wins, 0, losses), rate_interval(wins, wins + losses));
            assert!((0..2).all(|end| (ours[end] - wilsons[end]).abs() < 1e-12));
        }
        let width = |[low, high]: [f64; 2]| high - low;
        assert!(width(share_interval(25, 50, 25)) < 0.75 * width(share_interval(50, 0, 50)));
        assert!(width(share_interval(0, 100, 0)) > 0.03);
    }

    #[test]
    fn ratings_are_those_that_the_scores_came_from() {
        let truth = [900.0, 100.0, -250.0, -750.0];
        let points = |a: f64, b: f64| 10_001.0 / (1.0 + 10f64.powf((b - a) / 400.0)) - 0.5;
        let table = truth.map(|a| truth.map(|b| points(a, b)).to_vec());
        for (rating, elo) in ratings(&table).iter().zip(truth) {
            assert!((rating.elo - elo).abs() < 1e-6, "{} is not {elo}", rating.elo);
        }
    }

    #[test]
    fn two_level_players_have_half_the_textbook_margin_each() {
        let margin = SCALE * Z / (100.0f64 * 0.25).sqrt() / 2.0;
        let [low, high] = ratings(&[vec![0.0, 49.5], vec![49.5, 0.0]])[0].interval;
        assert!((low + margin).abs() < 1e-9 && (high - margin).abs() < 1e-9);
    }
}
