//! Stage 1: who can act on whom. Only the weakest enemy of each kind of link can be chosen, so that
//! is the only link kept.

use tickwright_core::prelude::*;

use crate::{
    monster::{Monster, Table, table},
    orders::{Orders, each_order},
    plan::Plan,
    reach::{Rank, distance_squared},
    roster::{Roster, Unit},
    sites::{Arms, Links, MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED, Site, Sites},
};

/// A skirmish of no more units than this would be one leaf of the index.
const SKIRMISH_UNITS: usize = 32;

#[derive(Default)]
pub(crate) struct Edges {
    /// In roster order.
    pub(crate) links: Vec<Links>,
    /// By row; empty in a battle without players.
    is_ordered: Vec<bool>,
    sites: Sites,
}

type Monsters<'w, 's> = Query<'w, 's, (&'static Identity, &'static Monster)>;

pub(crate) fn build(tick: Res<Tick>, monsters: Monsters, plan: ResMut<Plan>) {
    link(&tick, table(monsters), plan.into_inner(), None);
}

/// In place of [`build`], in a battle with players.
pub(crate) fn build_under_orders(
    tick: Res<Tick>,
    monsters: Monsters,
    plan: ResMut<Plan>,
    orders: Res<Inputs<Orders>>,
) {
    link(&tick, table(monsters), plan.into_inner(), Some(&orders));
}

#[inline(always)]
pub(crate) fn link(
    tick: &Tick,
    (identities, monsters): Table<Monster>,
    plan: &mut Plan,
    orders: Option<&Inputs<Orders>>,
) {
    let Plan { roster, edges, task_size, .. } = plan;
    roster.refresh(identities, monsters, tick.is_fresh());
    if let Some(orders) = orders {
        edges.is_ordered.clear();
        edges.is_ordered.resize(monsters.len(), false);
        each_order(orders)
            .for_each(|(id, _)| edges.is_ordered[roster.unit(id).row as usize] = true);
    }
    *task_size = tick.task_size(monsters.len());
    if monsters.len() <= SKIRMISH_UNITS {
        edges.link_skirmish(&roster.units);
    } else {
        edges.link_armies(roster, task_size.unwrap_or(usize::MAX));
    }
}

impl Edges {
    /// Whether a player has told the unit what to do. It then chooses nobody, and needs no links.
    #[inline]
    pub(crate) fn is_ordered(&self, row: u32) -> bool {
        self.is_ordered.get(row as usize) == Some(&true)
    }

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
        let (is_ordered, unarmed) = (&self.is_ordered, Arms::of(false, false));
        let alone = |unit: &Unit| Site {
            at: unit.at,
            team: unit.team,
            weakest: unit.rank,
            arms: match is_ordered.get(unit.row as usize) {
                Some(true) => unarmed,
                _ => roster.species(unit).arms,
            },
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
