//! What a team's player is shown: the whole field, but nothing of the dice.

use std::collections::BTreeMap;

use serde::Serialize;
use tickwright_core::prelude::*;

use crate::{
    Battle,
    monster::{Monster, Species, Weapon},
    sites::{MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED},
};

/// The field as one team sees it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct View {
    /// The team's name.
    pub team: String,
    /// Its living units, in id order.
    pub units: Vec<UnitView>,
    /// All the others.
    pub enemies: Vec<UnitView>,
    /// Each kind of monster, by name.
    pub monsters: BTreeMap<String, MonsterView>,
}

/// One living unit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are a monster's fields")]
pub struct UnitView {
    pub id: u32,
    pub monster: String,
    pub team: String,
    pub hp: i64,
    pub max_hp: i32,
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

/// One kind of monster.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are a scenario's fields")]
pub struct MonsterView {
    pub armor: i32,
    pub speed: i32,
    pub regen: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub melee: Option<WeaponView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranged: Option<WeaponView>,
    pub heals: bool,
}

/// A weapon.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WeaponView {
    /// The target must be nearer than this, in feet.
    pub reach: u64,
    /// One for each attack.
    pub bonuses: Vec<i32>,
    /// The least and the most that a hit deals.
    pub damage: [i64; 2],
}

pub(crate) fn view(battle: &Battle, world: &World, own_team: u32) -> View {
    let (mut units, mut enemies) = (Vec::new(), Vec::new());
    for (id, entity) in world.resource::<Ledger>().entities() {
        let Some(&Monster { monster, team, hp, max_hp, x, y, z }) = world.get(entity) else {
            continue;
        };
        let side = if team == own_team { &mut units } else { &mut enemies };
        let monster = battle.species[monster as usize].name.clone();
        let team = battle.teams[team as usize].clone();
        side.push(UnitView { id: id.number(), monster, team, hp, max_hp, x, y, z });
    }
    let monsters = battle.species.iter().map(|kind| (kind.name.clone(), monster(kind))).collect();
    View { team: battle.teams[own_team as usize].clone(), units, enemies, monsters }
}

pub(super) fn monster(species: &Species) -> MonsterView {
    let weapon = |weapon: &Option<Weapon>, radius_squared: u64| {
        weapon.as_ref().map(|weapon| WeaponView {
            reach: radius_squared.isqrt(),
            bonuses: weapon.bonuses.clone(),
            damage: [weapon.damage.total(|_| 1), weapon.damage.total(|sides| sides)],
        })
    };
    MonsterView {
        armor: species.armor,
        speed: species.speed,
        regen: species.regen,
        melee: weapon(&species.melee, MELEE_RADIUS_SQUARED),
        ranged: weapon(&species.ranged, RANGED_RADIUS_SQUARED),
        heals: species.heal.is_some(),
    }
}
