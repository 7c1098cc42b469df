//! The living monsters as the tick found them, in one array that the first three stages index.

use std::{ops::Range, sync::Arc};

use tickwright_core::prelude::*;

use crate::{
    monster::{Monster, Species},
    reach::{Point, Rank},
};

#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub(crate) identity: Identity,
    pub(crate) at: Point,
    pub(crate) rank: Rank,
    species: u32,
    pub(crate) team: u32,
    /// Its place in the roster and in the monsters' table, which holds until the tick ends.
    pub(crate) row: u32,
    /// Copied from its species, which spares each attacker a look-up.
    pub(crate) armor: i32,
}

pub(crate) struct Roster {
    species: Arc<[Species]>,
    team_count: usize,
    /// In the order of storage, which must not matter.
    pub(crate) units: Vec<Unit>,
    /// By id; stale for the dead.
    rows: Vec<u32>,
}

impl Roster {
    pub(crate) fn new(species: Arc<[Species]>, team_count: usize) -> Self {
        Self { species, team_count, units: Vec::new(), rows: Vec::new() }
    }

    #[inline]
    pub(crate) fn refresh(
        &mut self,
        identities: &[Identity],
        monsters: &[Monster],
        is_fresh: bool,
    ) {
        if is_fresh {
            let last_id = identities.iter().map(|identity| identity.id.number()).max();
            self.rows.resize(last_id.unwrap_or(0) as usize + 1, 0);
        }
        let (species, rows) = (&self.species[..], &mut self.rows[..]);
        self.units.clear();
        self.units.extend(identities.iter().zip(monsters).zip(0..monsters.len() as u32).map(
            |((&identity, monster), row)| {
                rows[identity.id.number() as usize] = row;
                Unit {
                    identity,
                    at: [monster.x, monster.y, monster.z],
                    rank: Rank::new(monster.hp_percent(), identity.id.number()),
                    species: monster.monster,
                    team: monster.team,
                    row,
                    armor: species[monster.monster as usize].armor,
                }
            },
        ));
    }

    #[inline]
    pub(crate) fn species(&self, unit: &Unit) -> &Species {
        &self.species[unit.species as usize]
    }

    /// The unit that has this rank, which must be somebody's.
    #[inline]
    pub(crate) fn ranked(&self, rank: Rank) -> &Unit {
        &self.units[self.rows[rank.id() as usize] as usize]
    }
}

/// The roster's rows, grouped by team.
#[derive(Default)]
pub(crate) struct Teams {
    rows: Vec<u32>,
    parts: Vec<Range<usize>>,
}

impl Teams {
    /// A counting sort, which takes a run of comrades at a time.
    pub(crate) fn sort(&mut self, roster: &Roster) {
        let runs = || roster.units.chunk_by(|one, other| one.team == other.team);
        self.parts.clear();
        self.parts.resize(roster.team_count, 0..0);
        runs().for_each(|run| self.parts[run[0].team as usize].end += run.len());
        let mut total = 0;
        for part in &mut self.parts {
            (*part, total) = (total..total, total + part.end);
        }
        self.rows.resize(total, 0);
        for run in runs() {
            let part = &mut self.parts[run[0].team as usize];
            self.rows[part.end..].iter_mut().zip(run).for_each(|(row, unit)| *row = unit.row);
            part.end += run.len();
        }
    }

    /// The members of each team that has any.
    pub(crate) fn each<'a>(
        &'a self,
        roster: &'a Roster,
    ) -> impl Iterator<Item = impl Iterator<Item = &'a Unit>> {
        let parts = self.parts.iter().filter(|part| !part.is_empty());
        parts.map(|part| self.rows[part.clone()].iter().map(|&row| &roster.units[row as usize]))
    }
}
