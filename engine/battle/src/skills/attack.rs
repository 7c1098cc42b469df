//! Melee and ranged attacks.

use tickwright_core::{Action, Skill};

use crate::{merge::Effect, monster::Weapon, roster::Unit};

pub(crate) const MELEE: Skill = Skill::new("melee");
pub(crate) const RANGED: Skill = Skill::new("ranged");

/// A 20 always hits; a 1 does not always miss.
#[inline]
pub(crate) fn hits(d20: u32, bonus: i32, armor: i32) -> bool {
    i64::from(d20) >= (i64::from(armor) - i64::from(bonus)).min(20)
}

/// Rolls every d20, and then the damage of each hit.
#[inline(always)]
pub(crate) fn strike(mut action: Action<Effect>, weapon: &Weapon, enemy: &Unit) {
    let (mut hit_count, mut damage) = (0u32, 0);
    for &bonus in &weapon.bonuses {
        hit_count = hit_count.wrapping_add(hits(action.roll(20), bonus, enemy.armor).into());
    }
    // A miss changes nothing, but the log must show it.
    if hit_count == 0 && !action.keeps_causes() {
        return;
    }
    for _ in 0..hit_count {
        damage += weapon.damage.total(|sides| action.roll(sides));
    }
    action.aim_at(enemy.identity.id).emit(Effect::hp(enemy, -damage));
}
