//! All that the commonest searches need of a creature, packed four to a cache line.

use super::{field::Unit, geometry::distance_squared, index::ID_BITS, state::Condition};
use crate::reach::Point;

const IS_DEAD: u32 = 1 << ID_BITS;
const IS_DOWN: u32 = IS_DEAD << 1;
const IS_HEMMED_IN: u32 = IS_DEAD << 2;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    at: Point,
    /// Its id, under the flags.
    tag: u32,
}

impl Spot {
    #[inline(always)]
    pub(super) fn of(unit: &Unit) -> Self {
        let flags = match unit.condition {
            Condition::Standing if unit.room == 0 => IS_HEMMED_IN,
            Condition::Standing => 0,
            Condition::Dying | Condition::Stable => IS_DOWN,
            Condition::Dead => IS_DOWN | IS_DEAD,
        };
        Self { at: unit.at, tag: unit.identity.id.number() & (IS_DEAD - 1) | flags }
    }

    #[inline(always)]
    pub(super) fn id(self) -> u32 {
        self.tag & (IS_DEAD - 1)
    }

    #[inline(always)]
    pub(super) fn lives_within(self, from: Point, limit_squared: i64) -> bool {
        (self.tag & IS_DEAD == 0) & (distance_squared(from, self.at) <= limit_squared)
    }
}

/// A search for the nearest who stands. Its keys are a squared distance above an id.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub(super) from: Point,
    pub(super) rise: i64,
    pub(super) needs_room: bool,
}

impl Nearest {
    #[inline(always)]
    pub(super) fn key(distance_squared: i64, id: u32) -> u64 {
        (distance_squared as u64) << ID_BITS | u64::from(id)
    }

    /// It has no branch on the data, which would often be mispredicted.
    #[inline(always)]
    pub(super) fn scan(self, spots: &[Spot], mut best: u64) -> u64 {
        let barred = if self.needs_room { IS_DOWN | IS_HEMMED_IN } else { IS_DOWN };
        for spot in spots {
            let is_out = (spot.tag & barred != 0)
                | (i64::from(self.from[2].abs_diff(spot.at[2])) > self.rise);
            let key = Self::key(distance_squared(self.from, spot.at), spot.id());
            best = best.min(key | u64::from(is_out).wrapping_neg());
        }
        best
    }
}
