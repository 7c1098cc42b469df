//! Stable identities. bevy's `Entity` depends on history, so it never reaches a result or a file.

use std::{fmt, str::FromStr};

use bevy_ecs::prelude::*;

use crate::hash;

/// An entity's number: given in spawn order from 0, and never reused.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Id(u32);

impl Id {
    /// The entity `world`, whose fields are the state resources. It sorts after all others.
    pub const WORLD: Self = Self(u32::MAX);

    /// The id with this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// The id's number.
    pub const fn number(self) -> u32 {
        self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::WORLD { f.pad("world") } else { self.0.fmt(f) }
    }
}

impl FromStr for Id {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("world") {
            return Ok(Self::WORLD);
        }
        let number = text.strip_prefix('#').unwrap_or(text).parse();
        number.map(Self).map_err(|_| "expected an entity's number, or `world`".to_owned())
    }
}

/// What an entity's dice are keyed by. Unlike an [`Id`], it stays the same when other entities
/// are added or removed, so two versions of a scenario can be compared on the same luck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpawnKey(u64);

impl SpawnKey {
    /// The key for a place in the scenario, such as `[team, group, index]`.
    /// Entities with the same key roll the same dice.
    #[inline]
    pub const fn new(place: &[u64]) -> Self {
        Self(hash::of_numbers(place))
    }

    /// A key for the `number`th thing under this one: a unit of a group, or a parent's child.
    #[inline]
    pub const fn child(self, number: u64) -> Self {
        Self(hash::mix(self.0 ^ number))
    }

    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub(crate) const fn bits(self) -> u64 {
        self.0
    }
}

/// The component that the engine gives every entity of a game.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
#[non_exhaustive]
pub struct Identity {
    /// Its number.
    pub id: Id,
    /// The key of its dice.
    pub key: SpawnKey,
}

impl Identity {
    /// The actor for what no entity does: the weather, a clock, a referee.
    pub const WORLD: Self = Self { id: Id::WORLD, key: SpawnKey(0) };
}
