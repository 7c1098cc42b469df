//! The living monsters as the tick found them, in one array that the first three stages index.

use std::sync::Arc;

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
    pub(crate) team_count: usize,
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

    /// The unit with this id, which must be alive.
    pub(crate) fn unit(&self, id: Id) -> &Unit {
        &self.units[self.rows[id.number() as usize] as usize]
    }

    /// The unit that has this rank, which must be somebody's.
    #[inline]
    pub(crate) fn ranked(&self, rank: Rank) -> &Unit {
        &self.units[self.rows[rank.id() as usize] as usize]
    }
}
