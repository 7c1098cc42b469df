//! Stage 3: intents become effects. One file a skill.
//!
//! The three that every battle has run in one pass here. An optional skill brings its own systems,
//! so a scenario without it pays nothing: [`heal`] is the pattern to copy.

pub(crate) mod attack;
pub(crate) mod heal;
pub(crate) mod movement;
pub(crate) mod regeneration;

use tickwright_core::prelude::*;

use crate::{intents::Intent, merge::Effect, plan::Plan};

pub(crate) fn execute(tick: Res<Tick>, plan: Res<Plan>, mut effects: ResMut<Diffs<Effect>>) {
    act_all(&tick, &plan, &mut effects);
}

#[inline]
pub(crate) fn act_all(
    tick: &Tick,
    Plan { roster, intents, .. }: &Plan,
    effects: &mut Diffs<Effect>,
) {
    effects.for_each(
        tick,
        intents.len(),
        #[inline(always)]
        |position, effects| {
            let unit = &roster.units[position];
            let species = roster.species(unit);
            let attack = match intents[position] {
                Intent::Melee(enemy) => {
                    species.melee.as_ref().map(|weapon| (attack::MELEE, weapon, enemy))
                }
                Intent::Ranged(enemy) => {
                    species.ranged.as_ref().map(|weapon| (attack::RANGED, weapon, enemy))
                }
                Intent::Move(enemy) => {
                    movement::approach(
                        effects.act(tick, &unit.identity, movement::MOVE),
                        unit,
                        species,
                        roster.ranked(enemy),
                    );
                    None
                }
                Intent::Other => None,
            };
            if let Some((skill, weapon, enemy)) = attack {
                attack::strike(
                    effects.act(tick, &unit.identity, skill),
                    weapon,
                    roster.ranked(enemy),
                );
            }
            regeneration::regenerate(
                effects.act(tick, &unit.identity, regeneration::REGENERATE),
                unit,
                species,
            );
        },
    );
}
