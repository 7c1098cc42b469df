//! Builds a simulation's world and schedule, and looks into its stages.

use std::sync::{Arc, Mutex, PoisonError};

use bevy_ecs::prelude::*;

use super::Simulation;
use crate::{Result, Rules, Scenario, Stage, controller::AnyPlayers};

pub(super) type Observer = Arc<Mutex<dyn FnMut(Stage, &World) + Send>>;

pub(super) fn assemble(
    scenario: &Scenario,
    players: Option<&dyn AnyPlayers>,
    observer: Option<&Observer>,
) -> Result<(World, Schedule)> {
    let mut rules = Rules::new();
    observer.iter().for_each(|observer| observe(&mut rules, observer));
    scenario.any_game().rules(&mut rules);
    players.iter().for_each(|players| players.install(&mut rules.world));
    rules.build(scenario.any_game().show_code())
}

fn observe(rules: &mut Rules, observer: &Observer) {
    for (position, stage) in Stage::ALL.into_iter().enumerate() {
        let observer = observer.clone();
        let observe = move |world: &mut World| {
            observer.lock().unwrap_or_else(PoisonError::into_inner)(stage, world)
        };
        let observe = observe.after(stage);
        rules.schedule.add_systems(match Stage::ALL.get(position + 1) {
            Some(&next) => observe.before(next),
            None => observe,
        });
    }
}

impl Simulation {
    /// The names of a stage's systems, in the order that they run.
    pub(crate) fn systems_in(&self, stage: Stage) -> Vec<String> {
        let members = self.schedule.graph().systems_in_set(stage.intern());
        let systems = self.schedule.systems().into_iter().flatten();
        systems
            .filter(|(key, _)| members.as_ref().is_ok_and(|members| members.contains(key)))
            .map(|(_, system)| system.name().to_string())
            .collect()
    }
}
