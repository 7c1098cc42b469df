//! What a creature looks for among a team, and the order that settles its choice.

use tickwright_core::Dice;

use super::{
    field::Unit,
    geometry::distance_squared,
    profile::{Blast, Profile, species_bit},
    spots::Nearest,
    state::Condition,
};
use crate::reach::Point;

/// What a search puts first. Then comes the nearest, and then the lowest id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Nearest,
    Weakest,
    Strongest,
    LeastAttacked,
    Shuffled(u32),
    /// Like `Weakest`, of the wounded, and with those who are down.
    Neediest,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) from: Point,
    pub(super) feet: i64,
    /// How far above or below it may be.
    pub(super) rise: i64,
    /// There must be room for one more to strike it.
    pub(super) needs_room: bool,
    /// This must be able to hurt it. The profiles are by species.
    pub(super) hurt_by: Option<(&'a Blast, &'a [Profile])>,
    pub(super) order: Order,
}

/// A place in a search's order. The id is in the low bits.
pub(super) type Key = u128;

#[inline(always)]
pub(super) fn key(score: u32, distance_squared: i64, id: u32) -> Key {
    Key::from(score) << 64 | Key::from(Nearest::key(distance_squared, id))
}

#[inline(always)]
pub(super) fn strength(unit: &Unit) -> u32 {
    !(unit.hp.clamp(0, i32::MAX.into()) as u32)
}

impl Search<'_> {
    /// `None` if the unit is not what is looked for.
    #[inline(always)]
    pub(super) fn rank(&self, unit: &Unit) -> Option<Key> {
        let (id, gap) = (unit.identity.id.number(), distance_squared(self.from, unit.at));
        let is_wanted = match self.order {
            Order::Neediest => unit.condition != Condition::Dead && unit.need() < 100,
            _ => unit.condition == Condition::Standing,
        };
        let fits = is_wanted
            && gap <= self.feet.wrapping_mul(self.feet)
            && i64::from(self.from[2].abs_diff(unit.at[2])) <= self.rise
            && (!self.needs_room || unit.room > 0)
            && self.hurt_by.is_none_or(|(blast, profiles)| {
                blast.victims & species_bit(unit.species) != 0
                    && blast.can_hurt(&profiles[unit.species as usize])
            });
        fits.then(|| match self.order {
            Order::Nearest => key(0, gap, id),
            Order::Weakest | Order::Neediest => key(unit.hp_percent, gap, id),
            Order::Strongest => key(strength(unit), gap, id),
            Order::LeastAttacked => key(unit.attacks_taken, gap, id),
            Order::Shuffled(salt) => {
                key(Dice::from_seed(u64::from(salt) << 32 | u64::from(id)).below(u32::MAX), gap, id)
            }
        })
    }
}
