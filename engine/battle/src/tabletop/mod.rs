//! The tabletop rules: a round to a tick, one creature after another. docs/tabletop.md gives them.
//!
//! The first stage copies the state into a [`Field`], the second settles the order of play, and the
//! third plays the round on the copy, with a diff for each thing that happens. The merge then
//! commits the diffs in that order.

mod attack;
pub(crate) mod checking;
mod field;
mod flight;
mod geometry;
mod healing;
mod index;
pub(crate) mod log;
mod manoeuvres;
mod powers;
mod profile;
mod search;
mod spots;
mod state;
mod systems;
mod turn;

use std::sync::Arc;

use tickwright_core::prelude::*;

use self::{
    field::Field,
    profile::Profile,
    state::{Condition, Effect, Fighter, Score},
};
use crate::{Battle, Group, Tactics};

/// What a battle has besides its [`Battle`] when it opts into these rules.
#[derive(Debug)]
pub(crate) struct Tabletop {
    /// By species.
    profiles: Vec<Profile>,
    /// The lowest height at which anybody starts.
    floor: i64,
    /// By team.
    tactics: Vec<Tactics>,
}

impl Tabletop {
    pub(crate) fn install(self: &Arc<Self>, battle: &Battle, rules: &mut Rules) {
        let count = battle.groups.iter().map(|group| group.formation.count).sum();
        rules
            .component::<Fighter>()
            .resource::<Score>()
            .labels("monster", battle.species.iter().map(|species| &species.name))
            .labels("team", &battle.teams)
            .labels("condition", Condition::LABELS)
            .name_by("monster")
            .scratch(Field::new(self.clone(), count))
            .diffs::<Effect>();
        systems::install(rules);
    }

    pub(crate) fn spawn(&self, battle: &Battle, setup: &mut Setup) {
        for &Group { team, species, key, ref formation } in &battle.groups {
            let (max_hp, profile) =
                (battle.species[species as usize].hp, &self.profiles[species as usize]);
            setup.spawn_all((0..formation.count).map(|index| {
                let [x, y, z] = formation.place(index).map(|feet| feet as i32);
                let fighter = Fighter {
                    monster: species,
                    team,
                    hp: max_hp.into(),
                    max_hp,
                    x,
                    y,
                    z,
                    uses: profile.uses.iter().copied().collect(),
                    ready: (0..profile.timer_count).map(|_| 0).collect(),
                    ..Fighter::default()
                };
                (key.child(index.into()), fighter)
            }));
        }
        setup.resource::<Score>().damage = battle.teams.iter().map(|_| 0).collect();
    }
}

pub(crate) fn metrics(battle: &Battle, world: &World) -> Vec<(String, Shown)> {
    #[derive(Clone, Default)]
    struct Tally {
        standing: i64,
        down: i64,
        first_count: i64,
        hp: i64,
    }

    let mut teams = vec![Tally::default(); battle.teams.len()];
    for group in &battle.groups {
        teams[group.team as usize].first_count += i64::from(group.formation.count);
    }
    let entities = world.resource::<Ledger>().entities();
    for fighter in entities.filter_map(|(_, entity)| world.get::<Fighter>(entity)) {
        let Some(team) = teams.get_mut(fighter.team as usize) else { continue };
        match Condition::from_code(fighter.condition) {
            Condition::Standing => team.standing += 1,
            _ => team.down += 1,
        }
        team.hp = team.hp.saturating_add(fighter.hp.max(0));
    }
    let score = world.resource::<Score>();
    let mut metrics = vec![
        ("rounds".to_owned(), Shown::Int(score.round)),
        ("survivors".to_owned(), Shown::Int(teams.iter().map(|team| team.standing).sum())),
    ];
    for ((name, team), &damage) in battle.teams.iter().zip(teams).zip(score.damage.iter()) {
        let figures = [
            ("survivors", team.standing),
            ("down", team.down),
            ("deaths", team.first_count - team.standing - team.down),
            ("hp", team.hp),
            ("damage", damage),
        ];
        metrics.extend(figures.map(|(what, count)| (format!("{what}.{name}"), Shown::Int(count))));
    }
    metrics
}
