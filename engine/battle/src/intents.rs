//! Stage 2: each unit takes the first action that applies, against the weakest enemy it applies to.

use rayon::prelude::*;
use tickwright_core::prelude::*;

use crate::{
    edges::{Edges, Links},
    reach::Rank,
    roster::{Roster, Unit},
};

#[derive(Clone, Copy)]
pub(crate) enum Intent {
    Melee(Rank),
    Ranged(Rank),
    Move(Rank),
    /// It has no enemy, or an optional skill has taken its action.
    Other,
}

/// In roster order.
#[derive(Resource, Default)]
pub(crate) struct Intents(pub(crate) Vec<Intent>);

pub(crate) fn decide(
    tick: Res<Tick>,
    roster: Res<Roster>,
    edges: Res<Edges>,
    mut intents: ResMut<Intents>,
) {
    let (roster, edges) = (&*roster, &*edges);
    let choose = |(unit, links): (&Unit, &Links)| {
        let species = roster.species(unit);
        if links.melee != Rank::NOBODY && species.melee.is_some() {
            Intent::Melee(links.melee)
        } else if links.ranged != Rank::NOBODY && species.ranged.is_some() {
            Intent::Ranged(links.ranged)
        } else {
            Some(edges.move_link(unit.team))
                .filter(|&enemy| enemy != Rank::NOBODY)
                .map_or(Intent::Other, Intent::Move)
        }
    };
    intents.0.clear();
    match tick.task_size(roster.units.len()) {
        Some(size) => roster
            .units
            .par_iter()
            .zip(&edges.links)
            .with_min_len(size)
            .map(choose)
            .collect_into_vec(&mut intents.0),
        None => intents.0.extend(roster.units.iter().zip(&edges.links).map(choose)),
    }
}
