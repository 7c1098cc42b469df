//! The parts of a `Battle(...)` file that only the tabletop rules read.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum RuleSet {
    #[default]
    Graph,
    Tabletop,
}

/// Whom a team's monsters attack under the tabletop rules, of the enemies that they can get at.
/// Ties go to the nearest, and then to the lowest id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tactics {
    /// The nearest.
    #[default]
    Nearest,
    /// The one with the lowest share of its hp.
    Weakest,
    /// The one with the most hp.
    Strongest,
    /// Any, each as likely as the others.
    Random,
    /// The one at whom the fewest attacks were aimed in this round, chosen anew for each attack.
    Spread,
}

impl Tactics {
    /// Every one, the default first.
    pub const ALL: &[Self] =
        &[Self::Nearest, Self::Weakest, Self::Strongest, Self::Random, Self::Spread];
}

/// As a scenario writes it.
impl fmt::Display for Tactics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// In any letter case.
impl FromStr for Tactics {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = Vec::from_iter(Self::ALL.iter().map(Self::to_string));
        let position = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
        let unknown = || format!("unknown tactics `{text}`: expected {}", names.join(", "));
        position.map(|position| Self::ALL[position]).ok_or_else(unknown)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub(crate) enum Style {
    Melee,
    Ranged,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavesEntry {
    pub(crate) fortitude: i64,
    pub(crate) reflex: i64,
    pub(crate) will: i64,
}

/// Damage reduction or regeneration.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ProtectionEntry {
    pub(crate) amount: i64,
    pub(crate) unless: Option<String>,
}

/// Dice that a weapon's hit adds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExtraEntry {
    pub(crate) damage: String,
    #[serde(default)]
    pub(crate) kinds: Vec<String>,
    pub(crate) only: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SkillEntry {
    pub(crate) name: String,
    pub(crate) damage: Option<String>,
    pub(crate) heal: Option<String>,
    pub(crate) uses: Option<i64>,
    pub(crate) recharge: Option<String>,
    pub(crate) pool: Option<String>,
    pub(crate) range: Option<i64>,
    pub(crate) area: Option<AreaEntry>,
    #[serde(default)]
    pub(crate) kinds: Vec<String>,
    pub(crate) only: Option<String>,
    pub(crate) touch: Option<i64>,
    pub(crate) caster_level: Option<i64>,
    pub(crate) save: Option<SaveEntry>,
    pub(crate) targets: Option<i64>,
    pub(crate) below: Option<i64>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum AreaEntry {
    Burst(i64),
    Cone(i64),
    Line(i64),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveEntry {
    pub(crate) kind: SaveKind,
    pub(crate) dc: i64,
    #[serde(default)]
    pub(crate) negates: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) enum SaveKind {
    Fortitude,
    Reflex,
    Will,
}
