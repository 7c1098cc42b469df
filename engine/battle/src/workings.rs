//! A tick's edges and intents in words, for debuggers.

use tickwright_core::{Link, prelude::*};

use crate::{
    intents::Intent,
    plan::Plan,
    reach::{Rank, distance_squared},
    roster::Unit,
    sites::{MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED},
    skills::{
        attack::{MELEE, RANGED},
        heal::{self, HEAL},
        movement::MOVE,
    },
};

fn link(unit: &Unit, skill: Skill, target: &Unit, detail: String) -> Link {
    Link::new(unit.identity.id, skill.name(), Some(target.identity.id), detail)
}

fn edge(unit: &Unit, skill: Skill, target: &Unit, among: &str) -> Link {
    let (feet, hp) = (distance_squared(unit.at, target.at).isqrt(), target.rank.hp_percent());
    link(unit, skill, target, format!("{feet} ft away at {hp}% hp, the weakest {among}"))
}

pub(crate) fn edges(world: &World) -> Vec<Link> {
    let Plan { roster, edges, .. } = world.resource();
    let [melee, ranged] = [MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED]
        .map(|radius_squared| format!("enemy nearer than {} ft", radius_squared.isqrt()));
    let mut found = Vec::new();
    let linked = roster.units.iter().zip(&edges.links);
    for (unit, links) in linked.filter(|(unit, _)| !edges.is_ordered(unit.row)) {
        let species = roster.species(unit);
        // An army's index leaves out what cannot be chosen, so a skirmish must not show it either.
        let strikes = species.melee.is_some() && links.melee != Rank::NOBODY;
        let shoots = !strikes && species.ranged.is_some() && links.ranged != Rank::NOBODY;
        let kinds = [
            (strikes, MELEE, links.melee, &*melee),
            (shoots, RANGED, links.ranged, &*ranged),
            (links.anywhere != Rank::NOBODY, MOVE, links.anywhere, "enemy of all"),
        ];
        let present = kinds.into_iter().filter(|(is_there, ..)| *is_there);
        found.extend(
            present.map(|(_, skill, enemy, among)| edge(unit, skill, roster.ranked(enemy), among)),
        );
    }
    found.extend(heal::pairs(world).map(|(unit, heal, patient)| {
        edge(unit, HEAL, patient, &format!("ally nearer than {} ft", heal.range))
    }));
    found
}

pub(crate) fn intents(world: &World) -> Vec<Link> {
    let Plan { roster, intents, .. } = world.resource();
    let fighting = roster.units.iter().zip(intents).filter_map(|(unit, intent)| {
        let species = roster.species(unit);
        let (skill, enemy, detail) = match *intent {
            Intent::Melee(enemy) => {
                (MELEE, enemy, format!("with its {}", species.melee.as_ref()?.name))
            }
            Intent::Ranged(enemy) => {
                let weapon = &species.ranged.as_ref()?.name;
                (RANGED, enemy, format!("with its {weapon}, having no melee attack to make"))
            }
            Intent::Move(enemy) => (MOVE, enemy, "having no enemy in reach".to_owned()),
            Intent::Other => return None,
        };
        Some(link(unit, skill, roster.ranked(enemy), detail))
    });
    let healing = heal::pairs(world).map(|(unit, heal, patient)| {
        link(unit, HEAL, patient, format!("with {}, as it is below {}% hp", heal.name, heal.below))
    });
    fighting.chain(healing).collect()
}
