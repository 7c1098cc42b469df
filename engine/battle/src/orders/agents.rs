//! The field as numbers, for a program that commands units thousands of times a second and cannot
//! afford a [`View`](super::View)'s names.

use tickwright_core::prelude::*;

use super::{MonsterView, Order, view};
use crate::{Battle, monster::Monster, skills::movement};

/// One living unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Its id.
    pub id: Id,
    /// Its place in [`Battle::kinds`].
    pub kind: u32,
    /// Its team's number.
    pub team: u32,
    /// Its hit points.
    pub hp: i64,
    /// The most that it can have.
    pub max_hp: i32,
    /// Its x, y and z, in feet.
    pub at: [i32; 3],
}

impl Battle {
    /// The `player` of a team whose orders the host program [gives](Simulation::give).
    pub const AGENT: &str = "agent";

    /// The `player` that the scenario gives a team, unless that is the stock rule.
    pub fn player(&self, team: u32) -> Option<&str> {
        self.players.iter().find(|player| player.team == team).map(|player| &*player.spec)
    }

    /// Each kind of monster, with its name.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, MonsterView)> {
        self.species.iter().map(|species| (&*species.name, view::monster(species)))
    }

    /// The living units of a battle that takes orders, in id order.
    pub fn units(simulation: &Simulation) -> impl Iterator<Item = Standing> {
        let world = simulation.world();
        world.resource::<Ledger>().entities().filter_map(|(id, entity)| {
            let &Monster { monster, team, hp, max_hp, x, y, z } = world.get(entity)?;
            Some(Standing { id, kind: monster, team, hp, max_hp, at: [x, y, z] })
        })
    }
}

impl Order {
    /// The move with which the stock rule would close in on `target`.
    pub fn approach(from: [i32; 3], target: [i32; 3], speed: i32) -> Self {
        Self::Move(movement::step(from, target, speed))
    }
}
