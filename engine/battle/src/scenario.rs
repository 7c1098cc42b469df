//! A `Battle(...)` file as written. Numbers are read wide, so that [`checking`](crate::checking) can
//! say what range they should be in.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The contents of a `Battle(...)` scenario.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BattleFile {
    #[expect(dead_code, reason = "a title is for the file's readers")]
    name: Option<String>,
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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WeaponEntry {
    pub(crate) name: String,
    pub(crate) bonuses: Vec<i64>,
    pub(crate) damage: String,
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
