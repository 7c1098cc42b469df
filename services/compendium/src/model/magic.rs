//! The spells that a creature casts.

use serde::{Deserialize, Serialize};

/// One list of a stat block, such as `Spell-Like Abilities (CL 20th)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SpellList {
    /// As printed: `Spell-Like Abilities`, `Cleric Spells Prepared`, `Spells Known`, `Psychic Magic`.
    pub title: String,
    pub caster_level: Option<u32>,
    pub spells: Vec<Casting>,
}

/// One spell of a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Casting {
    /// As spells.json would name it, with the qualifier last and no metamagic: `cure light wounds mass`.
    pub name: String,
    /// The level of the row that it is in. None for spell-like abilities.
    pub level: Option<u32>,
    pub uses: Uses,
    pub dc: Option<u32>,
    /// Such as `quickened` and `empowered`.
    pub metamagic: Vec<String>,
    /// The rest of its brackets: `self only`.
    pub note: Option<String>,
}

/// How often a spell can be cast.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Uses {
    Constant,
    AtWill,
    /// This spell's own: `3/day`, or the number prepared.
    PerDay(u32),
    /// Slots a day, shared by the spells known of its level in its list.
    Slots(u32),
    /// As printed: `1/week`, `2 PE`.
    Other(String),
    #[default]
    Unknown,
}
