//! Stage 2: each unit takes the first action that applies, against the weakest enemy it applies to.

use rayon::prelude::*;
use tickwright_core::prelude::*;

use crate::{plan::Plan, reach::Rank, roster::Unit, sites::Links};

#[derive(Clone, Copy)]
pub(crate) enum Intent {
    Melee(Rank),
    Ranged(Rank),
    Move(Rank),
    /// It has no enemy, or an optional skill has taken its action.
    Other,
}

pub(crate) fn decide(plan: ResMut<Plan>) {
    choose_all(plan.into_inner());
}

#[inline]
pub(crate) fn choose_all(Plan { roster, edges, intents, task_size }: &mut Plan) {
    let choose = |(unit, links): (&Unit, &Links)| {
        let species = roster.species(unit);
        if links.melee != Rank::NOBODY && species.melee.is_some() {
            Intent::Melee(links.melee)
        } else if links.ranged != Rank::NOBODY && species.ranged.is_some() {
            Intent::Ranged(links.ranged)
        } else if links.anywhere != Rank::NOBODY {
            Intent::Move(links.anywhere)
        } else {
            Intent::Other
        }
    };
    intents.clear();
    match *task_size {
        Some(size) => roster
            .units
            .par_iter()
            .zip(&edges.links)
            .with_min_len(size)
            .map(choose)
            .collect_into_vec(intents),
        None => intents.extend(roster.units.iter().zip(&edges.links).map(choose)),
    }
}
