//! Walking toward an enemy, on the level.

use tickwright_core::{Action, Skill};

use crate::{merge::Effect, monster::Species, reach::Point, roster::Unit};

pub(crate) const MOVE: Skill = Skill::new("move");

/// Stopping short keeps two charging units from swapping places for ever.
const STOP_SHORT_FEET: i64 = 5;

#[inline(always)]
pub(crate) fn approach(mut action: Action<Effect>, unit: &Unit, species: &Species, enemy: &Unit) {
    let step = step(unit.at, enemy.at, species.speed);
    if step != [0, 0] {
        action.aim_at(enemy.identity.id).emit(Effect::step(unit, step));
    }
}

/// The change of x and y. It never passes the target, so positions stay in range.
#[inline]
pub(crate) fn step(from: Point, to: Point, speed: i32) -> [i32; 2] {
    let offset = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let distance = distance_rounded_up(offset);
    let feet = i64::from(speed).min(distance - STOP_SHORT_FEET);
    if feet <= 0 { [0, 0] } else { offset.map(|side| (side * feet / distance) as i32) }
}

/// The smallest `h` with `h² >= dx² + dy²`. The float is a guess that is off by less than 1, and
/// integers have the last word, so the result is exact on every platform.
#[inline]
fn distance_rounded_up([dx, dy]: [i64; 2]) -> i64 {
    let guess = (dx as f64 * dx as f64 + dy as f64 * dy as f64).sqrt() as i64;
    // The squares may pass 2⁶⁴, but their difference is small, so wrapping leaves it exact.
    let sum = dx.wrapping_mul(dx).wrapping_add(dy.wrapping_mul(dy));
    let falls_short = |h: i64| i64::from(h.wrapping_mul(h).wrapping_sub(sum) < 0);
    guess + falls_short(guess) + falls_short(guess + 1)
}

#[cfg(test)]
mod tests {
    use tickwright_core::Dice;

    use super::*;

    #[test]
    fn the_worked_examples_of_the_rules() {
        assert_eq!(step([0, 0, 0], [130, -20, 0], 50), [49, -7]);
        assert_eq!(step([110, -50, 0], [0, 0, 0], 20), [92 - 110, -42 + 50]);
        assert_eq!(step([0, 0, 0], [-12, 16, 0], 30), [-9, 12]);
    }

    #[test]
    fn a_mover_stops_five_feet_short_and_ignores_height() {
        assert_eq!(step([0, 0, 0], [20, 0, 900], 50), [15, 0]);
        assert_eq!(step([0, 0, 0], [3, 4, 900], 50), [0, 0]);
        assert_eq!(step([7, 7, 0], [7, 7, 50], 50), [0, 0]);
    }

    #[test]
    fn distances_are_exact_at_every_scale() {
        let mut dice = Dice::from_seed(1);
        for round in 0..200_000 {
            let mut side = |bits: u32| i64::from(dice.below(u32::MAX) >> (bits % 32));
            // A short second side puts the sum just past a square, where a float errs.
            let offset = [side(round), -side(round / 32)];
            let sum = offset.iter().map(|&side| i128::from(side).pow(2)).sum::<i128>();
            let exact = sum.isqrt() + i128::from(sum.isqrt().pow(2) < sum);
            assert_eq!(i128::from(distance_rounded_up(offset)), exact, "{offset:?}");
        }
    }
}
