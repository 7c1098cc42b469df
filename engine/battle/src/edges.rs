//! Stage 1: who can act on whom. Only the weakest enemy of each kind of link can be chosen, so that
//! is the only link kept.

use tickwright_core::prelude::*;

use crate::{
    monster::{Monster, only_table},
    plan::Plan,
    reach::{Candidate, Rank, Search, Seeker, Team, distance_squared},
    roster::{Roster, Teams, Unit},
};

/// Exactly 10 ft is not melee, and 100 ft is not ranged.
const MELEE_RADIUS_SQUARED: u64 = 10 * 10;
const RANGED_RADIUS_SQUARED: u64 = 100 * 100;

/// A skirmish of no more units than this would be one leaf of the index.
const SKIRMISH_UNITS: usize = 32;

/// The weakest enemy on each kind of link. A link that cannot be chosen, for want of the weapon or
/// because melee comes first, may be left out.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) melee: Rank,
    pub(crate) ranged: Rank,
    /// The move link.
    pub(crate) anywhere: Rank,
}

impl Links {
    const NONE: Self = Self { melee: Rank::NOBODY, ranged: Rank::NOBODY, anywhere: Rank::NOBODY };

    #[inline(always)]
    fn add(&mut self, enemy: Rank, distance_squared: u64) {
        self.anywhere = self.anywhere.min(enemy);
        if distance_squared < RANGED_RADIUS_SQUARED {
            self.ranged = self.ranged.min(enemy);
            if distance_squared < MELEE_RADIUS_SQUARED {
                self.melee = self.melee.min(enemy);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Edges {
    /// In roster order.
    pub(crate) links: Vec<Links>,
    teams: Teams,
    seekers: Vec<Seeker>,
    candidates: Vec<Candidate>,
    parts: Vec<Team>,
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
                    links.add(other.rank, distance);
                    its_links.add(unit.rank, distance);
                }
            }
            self.links[row] = links;
        }
    }

    #[inline(never)]
    fn link_armies(&mut self, roster: &Roster, task_size: usize) {
        self.teams.sort(roster);
        self.list_candidates(roster);
        self.link_moves(roster);

        let melee = Search { radius_squared: MELEE_RADIUS_SQUARED, task_size };
        self.search(roster, melee, |unit, _| roster.species(unit).melee.is_some());
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].melee = seeker.found);

        if self.parts.len() > 2 {
            self.list_candidates(roster);
        }
        let ranged = Search { radius_squared: RANGED_RADIUS_SQUARED, task_size };
        self.search(roster, ranged, |unit, links| {
            links.melee == Rank::NOBODY && roster.species(unit).ranged.is_some()
        });
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].ranged = seeker.found);
    }

    fn list_candidates(&mut self, roster: &Roster) {
        self.candidates.clear();
        self.parts.clear();
        for members in self.teams.each(roster) {
            let first = self.candidates.len();
            self.candidates.extend(members.map(|unit| Candidate { at: unit.at, rank: unit.rank }));
            self.parts.push(Team { seekers: 0..0, candidates: first..self.candidates.len() });
        }
    }

    /// Everybody's weakest enemy is the weakest unit of all, except on that unit's own team.
    fn link_moves(&mut self, roster: &Roster) {
        let (mut first, mut second) = (Rank::NOBODY, Rank::NOBODY);
        for part in &self.parts {
            let weakest = self.candidates[part.candidates.clone()]
                .iter()
                .map(|unit| unit.rank)
                .fold(Rank::NOBODY, Rank::min);
            (first, second) = (first.min(weakest), second.min(first.max(weakest)));
        }
        let its_team = roster.ranked(first).team;
        let links = |unit: &Unit| Links {
            anywhere: if unit.team == its_team { second } else { first },
            ..Links::NONE
        };
        self.links.clear();
        self.links.extend(roster.units.iter().map(links));
    }

    fn search(&mut self, roster: &Roster, search: Search, seeks: impl Fn(&Unit, &Links) -> bool) {
        self.seekers.clear();
        for (members, part) in self.teams.each(roster).zip(&mut self.parts) {
            let first = self.seekers.len();
            let seeking = members.filter(|unit| seeks(unit, &self.links[unit.row as usize]));
            self.seekers.extend(seeking.map(|unit| Seeker {
                at: unit.at,
                unit: unit.row,
                found: Rank::NOBODY,
            }));
            part.seekers = first..self.seekers.len();
        }
        search.among_enemies(&self.parts, &mut self.seekers, &mut self.candidates);
    }
}
