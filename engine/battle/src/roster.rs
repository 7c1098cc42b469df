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
}

#[derive(Resource)]
pub(crate) struct Roster {
    species: Arc<[Species]>,
    /// Team by team. Within a team the order is the storage's, and must not matter.
    pub(crate) units: Vec<Unit>,
    /// Each team's part of `units`.
    pub(crate) teams: Vec<Range<usize>>,
    /// By id; stale for the dead.
    positions: Vec<u32>,
}

impl Roster {
    pub(crate) fn new(species: Arc<[Species]>, teams: usize) -> Self {
        Self { species, units: Vec::new(), teams: vec![0..0; teams], positions: Vec::new() }
    }

    /// A counting sort by team.
    pub(crate) fn refresh(&mut self, monsters: &Query<(&Identity, &Monster)>) {
        let (teams, mut last_id) = (&mut self.teams[..], 0);
        teams.fill(0..0);
        monsters.iter().for_each(|(identity, monster)| {
            teams[monster.team as usize].end += 1;
            last_id = last_id.max(identity.id.number() as usize);
        });
        let mut total = 0;
        for team in teams.iter_mut() {
            (*team, total) = (total..total, total + team.end);
        }
        self.units.resize(
            total,
            Unit { identity: Identity::WORLD, at: [0; 3], rank: Rank::NOBODY, species: 0, team: 0 },
        );
        if self.positions.len() <= last_id {
            self.positions.resize(last_id + 1, 0);
        }
        let (units, positions) = (&mut self.units[..], &mut self.positions[..]);
        monsters.iter().for_each(|(&identity, monster)| {
            let position = &mut teams[monster.team as usize].end;
            units[*position] = Unit {
                identity,
                at: [monster.x, monster.y, monster.z],
                rank: Rank::new(monster.hp_percent(), identity.id.number()),
                species: monster.monster,
                team: monster.team,
            };
            positions[identity.id.number() as usize] = *position as u32;
            *position += 1;
        });
    }

    #[inline]
    pub(crate) fn species(&self, unit: &Unit) -> &Species {
        &self.species[unit.species as usize]
    }

    /// The unit that has this rank, which must be somebody's.
    #[inline]
    pub(crate) fn ranked(&self, rank: Rank) -> &Unit {
        &self.units[self.positions[rank.id() as usize] as usize]
    }
}
