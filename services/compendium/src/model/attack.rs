//! Attacks and breath weapons.

use std::fmt;

use serde::{Deserialize, Serialize};

/// `count` dice of `sides`, plus `bonus`. A flat amount has no dice. Stored as it is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Dice {
    pub count: u32,
    pub sides: u32,
    pub bonus: i32,
}

impl Dice {
    /// Reads `3d6+18`, `1d4-1` or `1`, with blanks anywhere.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.replace(' ', "");
        let Some((count, rest)) = text.split_once('d') else {
            return Some(Self { count: 0, sides: 0, bonus: text.parse().ok()? });
        };
        let (sides, bonus) = rest.find(['+', '-']).map_or((rest, "0"), |sign| rest.split_at(sign));
        let (count, sides) = (count.parse().ok()?, sides.parse().ok()?);
        (count > 0 && sides > 0).then_some(Self { count, sides, bonus: bonus.parse().ok()? })
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.count, self.bonus) {
            (0, bonus) => write!(f, "{bonus}"),
            (count, 0) => write!(f, "{count}d{}", self.sides),
            (count, bonus) => write!(f, "{count}d{}{bonus:+}", self.sides),
        }
    }
}

impl From<Dice> for String {
    fn from(dice: Dice) -> Self {
        dice.to_string()
    }
}

impl TryFrom<String> for Dice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("`{text}` is not dice"))
    }
}

/// One attack of a Melee or Ranged line: `2 claws +12 (1d6+5/19-20 plus grab)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Attack {
    /// As printed, without the count: `claws`, `+5 dancing greatsword`.
    pub name: String,
    /// Which of the line's alternatives it is in, from 0; each `or` starts the next. The attacks of
    /// one alternative make a full attack.
    pub alternative: u32,
    /// How many of them: 2 for `2 claws`.
    pub count: u32,
    /// The weapon's own: 5 for `+5 dancing greatsword`.
    pub enhancement: u32,
    /// One for each iterative attack. None for a swarm, which always hits, and for a misprint.
    pub bonuses: Vec<i32>,
    /// Whether it is made against touch armour class.
    pub touch: bool,
    /// None if it only has effects.
    pub damage: Option<Dice>,
    /// The words after the dice, in lower case: `fire`, `nonlethal`, `con drain`. None for a weapon's
    /// ordinary damage.
    pub damage_kind: Option<String>,
    /// The lowest natural roll that threatens a critical hit: 20 unless printed.
    pub threat: u32,
    /// 2 unless printed.
    pub multiplier: u32,
    /// What follows `plus`.
    pub riders: Vec<Rider>,
    /// In feet, where the line itself prints a range.
    pub range: Option<u32>,
}

/// What a hit adds: `1d6 fire`, `grab`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rider {
    pub dice: Option<Dice>,
    /// In lower case, without the dice: `fire`, `grab`, `con drain`.
    pub effect: String,
}

/// A breath weapon, from the Special Attacks line or else from its paragraph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Breath {
    /// In lower case: `breath weapon`, `fireball breath`.
    pub name: String,
    pub area: Option<Area>,
    /// How far away the centre of a burst may be. None for one around the creature.
    pub range: Option<u32>,
    /// Hit point damage. None for a gas that puts to sleep, say.
    pub damage: Option<Dice>,
    /// In lower case: `fire`, `acid`, `negative energy`, `piercing`.
    pub damage_kind: Option<String>,
    pub dc: Option<u32>,
    /// None where it is not printed, as for true dragons; the general rule is then Reflex for half.
    pub save: Option<Save>,
    /// Whether the save is printed as negating it.
    pub negates: bool,
    /// Rounds between uses. None where it is not printed, as for true dragons, whose rule is 1d4.
    pub recharge: Option<Dice>,
    pub uses_per_day: Option<u32>,
    /// The words it was read from.
    pub text: String,
}

/// A shape, with its length or radius in feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Area {
    Cone(u32),
    Line(u32),
    Burst(u32),
}

/// A kind of saving throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Save {
    Fortitude,
    Reflex,
    Will,
}
