//! Builds a simulation's world and schedule, and looks into its stages.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU8, Ordering},
};

use bevy_ecs::prelude::*;

use super::Simulation;
use crate::{Result, Rules, Scenario, Stage, controller::AnyPlayers, dice::TickKey, panic};

type Watch = dyn FnMut(Stage, &World) + Send;

pub(super) struct Observer {
    watch: Arc<Mutex<Watch>>,
    /// For rehearsals: a bit for each stage that is to run.
    stages: Option<Arc<AtomicU8>>,
}

impl Observer {
    pub(super) fn new(
        watch: impl FnMut(Stage, &World) + Send + 'static,
        stages: Option<Arc<AtomicU8>>,
    ) -> Self {
        Self { watch: Arc::new(Mutex::new(watch)), stages }
    }
}

pub(super) fn assemble(
    scenario: &Scenario,
    players: &mut Option<Box<dyn AnyPlayers>>,
    observer: Option<&Observer>,
) -> Result<(World, Schedule)> {
    let mut rules = Rules::new(observer.is_some());
    observer.iter().for_each(|observer| observe(&mut rules, observer));
    scenario.any_game().rules(&mut rules);
    players.iter_mut().for_each(|players| players.install(&mut rules.world));
    rules.build(scenario.any_game().show_code())
}

fn observe(rules: &mut Rules, observer: &Observer) {
    for (position, stage) in Stage::ALL.into_iter().enumerate() {
        if let Some(stages) = observer.stages.clone() {
            let is_wanted = move || stages.load(Ordering::Relaxed) >> position & 1 == 1;
            rules.schedule.configure_sets(stage.run_if(is_wanted));
        }
        let watch = observer.watch.clone();
        let observe = move |world: &mut World| {
            watch.lock().unwrap_or_else(PoisonError::into_inner)(stage, world)
        };
        let observe = observe.after(stage);
        rules.schedule.add_systems(match Stage::ALL.get(position + 1) {
            Some(&next) => observe.before(next),
            None => observe,
        });
    }
}

impl Simulation {
    /// A simulation that can [`rehearse`](Self::rehearse), and never step.
    pub(crate) fn for_rehearsals(scenario: &Scenario, seed: u64) -> Result<Self> {
        Self::staged(scenario, seed)?.unbroken()
    }

    /// The same, even if spawning panics.
    pub(crate) fn staged(scenario: &Scenario, seed: u64) -> Result<Self> {
        Self::build(scenario, seed, Some(Observer::new(|_, _| {}, Some(Arc::default()))))
    }

    /// Runs the next tick's stages from `first` to `ExecuteSkills`, which leave the state alone.
    /// The diffs of the rehearsal before are thrown away. False if an input or the game failed.
    pub(crate) fn rehearse(&mut self, first: Stage, inputs: &[&str]) -> bool {
        let stages = self.observer.as_ref().and_then(|observer| observer.stages.as_ref());
        let wanted = (2u8 << Stage::ExecuteSkills as u8) - (1 << first as u8);
        stages.expect("it was made for rehearsals").store(wanted, Ordering::Relaxed);
        self.catalog.queues.iter().for_each(|queue| (queue.clear)(&mut self.world));
        let tick = self.tick_handle.get(&mut self.world);
        (tick.number, tick.key) = (self.tick + 1, TickKey::new(self.seed, self.tick + 1));
        tick.fresh = std::mem::take(&mut self.fresh);
        let mut players = self.players.iter_mut();
        players.all(|players| players.gather(&mut self.world, Some(inputs)).is_ok())
            && panic::catch(|| self.schedule.run(&mut self.world)).is_ok()
    }

    /// The names of a stage's systems, in the order that they run.
    pub(crate) fn systems_in(&mut self, stage: Stage) -> Vec<String> {
        // bevy lists none between the naming of an executor and the first run.
        let _ = self.schedule.initialize(&mut self.world);
        let members = self.schedule.graph().systems_in_set(stage.intern());
        let systems = self.schedule.systems().into_iter().flatten();
        systems
            .filter(|(key, _)| members.as_ref().is_ok_and(|members| members.contains(key)))
            .map(|(_, system)| system.name().to_string())
            .collect()
    }
}
