//! Stage 1: who can act on whom. Only the weakest enemy of each kind of link can be chosen, so that
//! is the only link kept.

use tickwright_core::prelude::*;

use crate::{
    monster::{Monster, only_table},
    plan::Plan,
    reach::{Rank, distance_squared},
    roster::{Roster, Unit},
    sites::{Links, MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED, Site, Sites},
};

/// A skirmish of no more units than this would be one leaf of the index.
const SKIRMISH_UNITS: usize = 32;

#[derive(Default)]
pub(crate) struct Edges {
    /// In roster order.
    pub(crate) links: Vec<Links>,
    sites: Sites,
}

pub(crate) fn build(tick: Res<Tick>, monsters: Query<(&Identity, &Monster)>, plan: ResMut<Plan>) {
    let Plan { roster, edges, task_size, .. } = plan.into_inner();
    let (identities, monsters) = only_table(monsters.contiguous_iter_inner()).unwrap_or_default();
    roster.refresh(identities, monsters, tick.is_fresh());
    *task_size = tick.task_size(monsters.len());
    if monsters.len() <= SKIRMISH_UNITS {
        edges.link_skirmish(&roster.units);
    } else {
        edges.link_armies(roster, task_size.unwrap_or(usize::MAX));
    }
}

impl Edges {
    #[inline]
    fn link_skirmish(&mut self, units: &[Unit]) {
        self.links.resize(units.len(), Links::NONE);
        // Comrades mostly stand together in storage, and each run of them is skipped whole.
        let (mut run_start, mut run_team) = (0, 0);
        for (row, unit) in units.iter().enumerate() {
            if unit.team != run_team {
                (run_start, run_team) = (row, unit.team);
            }
            let mut links = Links::NONE;
            for (other, its_links) in units[..run_start].iter().zip(&mut self.links) {
                if other.team != unit.team {
                    let distance = distance_squared(unit.at, other.at);
                    offer(&mut links, other.rank, distance);
                    offer(its_links, unit.rank, distance);
                }
            }
            self.links[row] = links;
        }
    }

    #[inline(never)]
    fn link_armies(&mut self, roster: &Roster, task_size: usize) {
        let alone = |unit: &Unit| Site {
            at: unit.at,
            team: unit.team,
            weakest: unit.rank,
            arms: roster.species(unit).arms,
        };
        self.links.clear();
        self.links.extend(self.sites.link(
            roster.units.iter().map(alone),
            roster.team_count,
            task_size,
        ));
    }
}

#[inline(always)]
fn offer(links: &mut Links, enemy: Rank, distance_squared: u64) {
    links.anywhere = links.anywhere.min(enemy);
    if distance_squared < RANGED_RADIUS_SQUARED {
        links.ranged = links.ranged.min(enemy);
        if distance_squared < MELEE_RADIUS_SQUARED {
            links.melee = links.melee.min(enemy);
        }
    }
}
