//! Melee and ranged attacks.

use tickwright_core::{Action, Skill};

use crate::{
    merge::Effect,
    monster::{Species, Weapon},
    roster::Unit,
};

pub(crate) const MELEE: Skill = Skill::new("melee");
pub(crate) const RANGED: Skill = Skill::new("ranged");

/// A 20 always hits; a 1 does not always miss.
#[inline]
pub(crate) fn hits(d20: u32, bonus: i32, armor: i32) -> bool {
    (d20 == 20) | (i64::from(d20) + i64::from(bonus) >= i64::from(armor))
}

/// Rolls every d20, and then the damage of each hit. A miss is an effect of 0, so that it is logged.
#[inline(always)]
pub(crate) fn strike(
    mut action: Action<Effect>,
    weapon: &Weapon,
    enemy: &Unit,
    its_species: &Species,
) {
    let (mut hit_count, mut damage) = (0u32, 0);
    for &bonus in &weapon.bonuses {
        hit_count += u32::from(hits(action.roll(20), bonus, its_species.armor));
    }
    for _ in 0..hit_count {
        damage += weapon.damage.total(|sides| action.roll(sides));
    }
    action.aim_at(enemy.identity.id).emit(Effect::hp(enemy.identity.id, -damage));
}
