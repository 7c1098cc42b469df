//! A creature's numbers, as printed.

use serde::{Deserialize, Serialize};

use super::{Attack, Breath, SpellList};

/// A whole stat block. What the page does not give, or what could not be read, is `None` or empty;
/// nothing is filled in from the rules. Lengths are feet, and words of the rules are in lower case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StatBlock {
    /// `14`, `1/3`.
    pub cr: Option<String>,
    pub mythic_rank: Option<u32>,
    pub xp: Option<u32>,
    /// `LG`, `N`, `CE`, or the words printed in its place.
    pub alignment: Option<String>,
    /// `fine` to `colossal`.
    pub size: Option<String>,
    /// `outsider`, `magical beast`.
    #[serde(rename = "type")]
    pub creature_type: Option<String>,
    pub subtypes: Vec<String>,
    pub initiative: Option<i32>,
    pub senses: Vec<String>,
    pub auras: Vec<String>,

    pub armor: Option<i32>,
    pub touch_armor: Option<i32>,
    pub flat_footed_armor: Option<i32>,
    pub hp: u32,
    /// As printed: `22d10+242`.
    pub hit_dice: Option<String>,
    pub regeneration: Option<Protection>,
    /// `unless` holds a printed condition, such as `in water`.
    pub fast_healing: Option<Protection>,
    pub fortitude: Option<i32>,
    pub reflex: Option<i32>,
    pub will: Option<i32>,
    pub defensive_abilities: Vec<String>,
    pub damage_reduction: Vec<Protection>,
    /// As listed: `acid`, `undead traits`.
    pub immunities: Vec<String>,
    /// Such as (`fire`, 10).
    pub resistances: Vec<(String, u32)>,
    pub spell_resistance: Option<u32>,
    /// As listed: `vulnerable to cold`.
    pub weaknesses: Vec<String>,

    pub speeds: Speeds,
    /// Every attack of every alternative, in the order printed.
    pub melee: Vec<Attack>,
    pub ranged: Vec<Attack>,
    /// Rounded down: 2 for 2-1/2.
    pub space: Option<u32>,
    /// None where it is not printed, which means 5.
    pub reach: Option<u32>,
    /// Such as (`bite`, 15), of `Reach 10 ft. (15 ft. with bite)`.
    pub reach_with: Vec<(String, u32)>,
    /// Each with its brackets, breath weapons included: `rend (2 claws, 1d6+7)`.
    pub special_attacks: Vec<String>,
    pub breaths: Vec<Breath>,
    pub spell_lists: Vec<SpellList>,

    pub abilities: Abilities,
    pub base_attack: Option<i32>,
    pub cmb: Option<i32>,
    pub cmd: Option<i32>,
    /// As printed: `Power Attack`, `Weapon Focus (bite)`.
    pub feats: Vec<String>,
    pub special_qualities: Vec<String>,
    pub special_abilities: Vec<SpecialAbility>,
    /// The remaining lines as label and text: `Skills`, `Languages`, `Environment`.
    pub other: Vec<(String, String)>,
    /// What was printed but could not be read, as label and text.
    pub unread: Vec<(String, String)>,
}

/// Damage reduction, regeneration or fast healing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Protection {
    pub amount: u32,
    /// What overcomes it, as printed: `epic and evil`, `acid or fire`. Empty for nothing.
    pub unless: String,
}

/// Speeds; where a second set is printed for armour, the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Speeds {
    pub land: Option<u32>,
    pub fly: Option<u32>,
    /// `clumsy` to `perfect`.
    pub maneuverability: Option<String>,
    pub swim: Option<u32>,
    pub climb: Option<u32>,
    pub burrow: Option<u32>,
    /// The rest of the line: `jet 200 ft.`, `earth glide`.
    pub other: Vec<String>,
}

/// Ability scores. None for a dash, as with the Constitution of the undead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Abilities {
    pub strength: Option<u32>,
    pub dexterity: Option<u32>,
    pub constitution: Option<u32>,
    pub intelligence: Option<u32>,
    pub wisdom: Option<u32>,
    pub charisma: Option<u32>,
}

/// An entry under Special Abilities.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SpecialAbility {
    pub name: String,
    /// `Ex`, `Su` or `Sp`.
    pub kind: Option<String>,
    /// A paragraph to a line.
    pub text: String,
}
