//! Regeneration, which takes no action.

use tickwright_core::{Action, Skill};

use crate::{merge::Effect, monster::Species, roster::Unit};

pub(crate) const REGENERATE: Skill = Skill::new("regenerate");

#[inline(always)]
pub(crate) fn regenerate(mut action: Action<Effect>, unit: &Unit, species: &Species) {
    if species.regen > 0 {
        action.emit(Effect::hp(unit, species.regen.into()));
    }
}
