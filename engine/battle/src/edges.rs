//! Stage 1: who can act on whom. Only the weakest enemy of each kind of link can be chosen, so that
//! is the only link kept.

use tickwright_core::prelude::*;

use crate::{
    monster::Monster,
    reach::{Candidate, Rank, Search, Seeker, Team, distance_squared},
    roster::{Roster, Unit},
};

/// Exactly 10 ft is not melee, and 100 ft is not ranged.
const MELEE_RADIUS_SQUARED: u64 = 10 * 10;
const RANGED_RADIUS_SQUARED: u64 = 100 * 100;

/// A skirmish with no more pairs of enemies than this would be one leaf of the index.
const SKIRMISH_PAIRS: usize = 256;

/// The weakest enemy in reach of each weapon. A link that cannot be chosen, for want of the weapon
/// or because melee comes first, may be left out.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) melee: Rank,
    pub(crate) ranged: Rank,
}

#[derive(Resource, Default)]
pub(crate) struct Edges {
    /// In roster order.
    pub(crate) links: Vec<Links>,
    /// The weakest unit of all with its team, and the weakest of any other team.
    weakest: Option<(Rank, u32, Rank)>,
    seekers: Vec<Seeker>,
    candidates: Vec<Candidate>,
    teams: Vec<Team>,
}

pub(crate) fn build(
    tick: Res<Tick>,
    monsters: Query<(&Identity, &Monster)>,
    roster: ResMut<Roster>,
    edges: ResMut<Edges>,
) {
    let (roster, edges) = (roster.into_inner(), edges.into_inner());
    roster.refresh(&monsters);
    edges.links.clear();
    edges.links.resize(roster.units.len(), Links { melee: Rank::NOBODY, ranged: Rank::NOBODY });
    edges.link_moves(roster);
    let pairs =
        roster.teams.iter().map(|team| team.len().saturating_mul(roster.units.len() - team.end));
    if pairs.fold(0, usize::saturating_add) <= SKIRMISH_PAIRS {
        edges.link_skirmish(roster);
    } else {
        edges.link_by_index(roster, tick.task_size(roster.units.len()).unwrap_or(usize::MAX));
    }
}

impl Edges {
    /// The move link that every unit of `team` has: to its weakest enemy anywhere.
    #[inline]
    pub(crate) fn move_link(&self, team: u32) -> Rank {
        self.weakest.map_or(
            Rank::NOBODY,
            |(first, its_team, second)| if team == its_team { second } else { first },
        )
    }

    fn link_moves(&mut self, roster: &Roster) {
        let (mut first, mut its_team, mut second) = (Rank::NOBODY, 0, Rank::NOBODY);
        for (members, team) in roster.teams.iter().zip(0..) {
            let weakest = roster.units[members.clone()]
                .iter()
                .map(|unit| unit.rank)
                .fold(Rank::NOBODY, Rank::min);
            second = second.min(weakest.max(first));
            if weakest < first {
                (first, its_team) = (weakest, team);
            }
        }
        self.weakest = Some((first, its_team, second));
    }

    fn link_skirmish(&mut self, roster: &Roster) {
        for team in &roster.teams {
            let (own_links, later_links) = self.links[team.start..].split_at_mut(team.len());
            let (own_units, later_units) = roster.units[team.start..].split_at(team.len());
            if later_units.is_empty() {
                break;
            }
            for (unit, links) in own_units.iter().zip(own_links) {
                for (enemy, enemy_links) in later_units.iter().zip(&mut *later_links) {
                    let distance = distance_squared(unit.at, enemy.at);
                    links.add(enemy.rank, distance);
                    enemy_links.add(unit.rank, distance);
                }
            }
        }
    }

    fn link_by_index(&mut self, roster: &Roster, task_size: usize) {
        self.candidates.clear();
        self.candidates
            .extend(roster.units.iter().map(|unit| Candidate { at: unit.at, rank: unit.rank }));

        let melee = Search { radius_squared: MELEE_RADIUS_SQUARED, task_size };
        self.search(roster, melee, |unit, _| roster.species(unit).melee.is_some());
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].melee = seeker.found);

        let ranged = Search { radius_squared: RANGED_RADIUS_SQUARED, task_size };
        self.search(roster, ranged, |unit, links| {
            links.melee == Rank::NOBODY && roster.species(unit).ranged.is_some()
        });
        self.seekers
            .iter()
            .for_each(|seeker| self.links[seeker.unit as usize].ranged = seeker.found);
    }

    fn search(&mut self, roster: &Roster, search: Search, seeks: impl Fn(&Unit, &Links) -> bool) {
        self.seekers.clear();
        self.teams.clear();
        for members in roster.teams.iter().filter(|members| !members.is_empty()) {
            let first = self.seekers.len();
            let units = roster.units[members.clone()]
                .iter()
                .zip(&self.links[members.clone()])
                .zip(members.clone());
            self.seekers.extend(units.filter(|((unit, links), _)| seeks(unit, links)).map(
                |((unit, _), position)| Seeker {
                    at: unit.at,
                    unit: position as u32,
                    found: Rank::NOBODY,
                },
            ));
            self.teams
                .push(Team { seekers: first..self.seekers.len(), candidates: members.clone() });
        }
        search.among_enemies(&self.teams, &mut self.seekers, &mut self.candidates);
    }
}

impl Links {
    #[inline]
    fn add(&mut self, enemy: Rank, distance_squared: u64) {
        self.melee = self.melee.weakest(enemy, distance_squared < MELEE_RADIUS_SQUARED);
        self.ranged = self.ranged.weakest(enemy, distance_squared < RANGED_RADIUS_SQUARED);
    }
}
