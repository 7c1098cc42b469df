//! A `Battle(...)` file as written. Numbers are read wide, so that [`checking`](crate::checking) can
//! say what range they should be in.

mod tabletop;

use std::collections::BTreeMap;

use serde::Deserialize;
pub use tabletop::Tactics;
pub(crate) use tabletop::*;

/// The contents of a `Battle(...)` scenario.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleFile {
    #[expect(dead_code, reason = "a title is for the file's readers")]
    name: Option<String>,
    #[serde(default)]
    pub(crate) rules: RuleSet,
    pub(crate) compendium: Option<String>,
    #[serde(default)]
    pub(crate) monsters: BTreeMap<String, MonsterEntry>,
    pub(crate) teams: Vec<TeamEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MonsterEntry {
    pub(crate) hp: i64,
    pub(crate) armor: i64,
    #[serde(default)]
    pub(crate) regen: i64,
    pub(crate) speed: i64,
    pub(crate) melee: Option<WeaponEntry>,
    pub(crate) ranged: Option<WeaponEntry>,
    pub(crate) heal: Option<HealEntry>,
    #[serde(default)]
    pub(crate) ignored: Vec<String>,

    // The rest is for the tabletop rules.
    pub(crate) initiative: Option<i64>,
    pub(crate) touch: Option<i64>,
    pub(crate) flat_footed: Option<i64>,
    pub(crate) saves: Option<SavesEntry>,
    pub(crate) spell_resistance: Option<i64>,
    #[serde(default)]
    pub(crate) reduction: Vec<ProtectionEntry>,
    #[serde(default)]
    pub(crate) resist: BTreeMap<String, i64>,
    #[serde(default)]
    pub(crate) immune: Vec<String>,
    #[serde(default)]
    pub(crate) vulnerable: Vec<String>,
    pub(crate) regeneration: Option<ProtectionEntry>,
    pub(crate) constitution: Option<i64>,
    #[serde(default)]
    pub(crate) ferocity: bool,
    #[serde(default)]
    pub(crate) evasion: bool,
    #[serde(default)]
    pub(crate) traits: Vec<String>,
    #[serde(default)]
    pub(crate) favored: BTreeMap<String, i64>,
    pub(crate) fly: Option<i64>,
    pub(crate) altitude: Option<i64>,
    pub(crate) space: Option<i64>,
    pub(crate) reach: Option<i64>,
    pub(crate) prefers: Option<Style>,
    #[serde(default)]
    pub(crate) pounce: bool,
    #[serde(default)]
    pub(crate) secondary: Vec<WeaponEntry>,
    #[serde(default)]
    pub(crate) skills: Vec<SkillEntry>,
}

impl MonsterEntry {
    /// Each weapon, with the path to it.
    pub(crate) fn weapons(&self) -> impl Iterator<Item = (String, &WeaponEntry)> {
        let main = [("melee", &self.melee), ("ranged", &self.ranged)].into_iter();
        let secondary = self.secondary.iter().enumerate();
        main.filter_map(|(field, weapon)| Some((field.to_owned(), weapon.as_ref()?)))
            .chain(secondary.map(|(number, weapon)| (format!("secondary.{number}"), weapon)))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WeaponEntry {
    pub(crate) name: String,
    pub(crate) bonuses: Vec<i64>,
    pub(crate) damage: String,

    // The rest is for the tabletop rules.
    pub(crate) threat: Option<i64>,
    pub(crate) multiplier: Option<i64>,
    #[serde(default)]
    pub(crate) kinds: Vec<String>,
    #[serde(default)]
    pub(crate) overcomes: Vec<String>,
    #[serde(default)]
    pub(crate) extra: Vec<ExtraEntry>,
    #[serde(default)]
    pub(crate) touch: bool,
    pub(crate) increment: Option<i64>,
    pub(crate) increments: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HealEntry {
    pub(crate) name: String,
    pub(crate) amount: String,
    pub(crate) range: Option<i64>,
    pub(crate) below: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TeamEntry {
    pub(crate) name: String,
    pub(crate) units: Vec<GroupEntry>,
    pub(crate) player: Option<String>,
    pub(crate) tactics: Option<Tactics>,
}

impl TeamEntry {
    /// Its player, unless that is the stock rule.
    pub(crate) fn named_player(&self) -> Option<&String> {
        self.player.as_ref().filter(|spec| !spec.eq_ignore_ascii_case("stock"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroupEntry {
    pub(crate) monster: String,
    pub(crate) count: i64,
    pub(crate) at: [i64; 3],
    #[serde(default)]
    pub(crate) step: [i64; 3],
    pub(crate) per_row: Option<i64>,
    pub(crate) row_step: Option<[i64; 3]>,
}

/// Where a group's units start.
#[derive(Debug)]
pub(crate) struct Formation {
    pub(crate) count: u32,
    pub(crate) at: [i32; 3],
    pub(crate) step: [i32; 3],
    /// At least 1.
    pub(crate) per_row: u32,
    pub(crate) row_step: [i32; 3],
}

impl Formation {
    pub(crate) fn place(&self, index: u32) -> [i64; 3] {
        let (row, column) = (i64::from(index / self.per_row), i64::from(index % self.per_row));
        [0, 1, 2].map(|axis| {
            i64::from(self.at[axis])
                + column * i64::from(self.step[axis])
                + row * i64::from(self.row_step[axis])
        })
    }

    /// The units that stand furthest out: both ends of the first, the last whole and the last row.
    pub(crate) fn corners(&self) -> impl Iterator<Item = u32> {
        let last = self.count.saturating_sub(1);
        let last_row = last - last % self.per_row;
        [0, self.per_row - 1, last_row.saturating_sub(1), last_row, last]
            .into_iter()
            .filter(|&index| index < self.count)
    }
}
