//! Keyed dice: no roll depends on order, on threads or on anyone else's rolls.

use rand_pcg::{Pcg32, rand_core::Rng};

use crate::{SpawnKey, hash};

/// The name of something that entities do. It labels causes, and keys the dice, so adding a skill
/// to a game changes no other skill's rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill {
    name: &'static str,
    name_hash: u64,
}

impl Skill {
    /// A skill; usually a `const`. Renaming it changes its rolls.
    pub const fn new(name: &'static str) -> Self {
        Self { name, name_hash: hash::of_name(name) }
    }

    /// The name it was given.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

/// The part of a stream's key that everyone in one tick shares.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickKey(u64);

impl TickKey {
    #[inline]
    pub(crate) fn new(seed: u64, tick: u64) -> Self {
        Self(hash::of_numbers(&[seed, tick]))
    }

    #[inline]
    pub(crate) fn dice(self, key: SpawnKey, purpose: Skill) -> Dice {
        Dice::from_seed(self.0.wrapping_add(key.bits()) ^ purpose.name_hash)
    }
}

/// A stream of random numbers: PCG32, with range sampling of our own, because a library's may
/// change between its releases.
#[derive(Clone, Debug)]
pub struct Dice(Pcg32);

impl Dice {
    /// A free-standing stream, for a [`Controller`](crate::Controller) or a test. Rules get theirs
    /// from [`Tick::dice`](crate::Tick::dice) or [`Action::roll`](crate::Action::roll).
    #[inline]
    pub fn from_seed(seed: u64) -> Self {
        Self(Pcg32::from_state(hash::mix(seed), 0))
    }

    /// A number in `0..bound`, each exactly as likely as the others; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        // Lemire's method: the division is reached about `bound` times in 2³².
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            let fraction = product as u32;
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 32) as u32;
            }
        }
    }

    /// One die: a number in `1..=sides`.
    #[inline]
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.below(sides).wrapping_add(1)
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}
