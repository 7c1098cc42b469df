//! One run of a scenario.

mod saving;

use std::{
    any::Any,
    sync::{Arc, Mutex},
};

use bevy_ecs::prelude::*;

use crate::{
    Controller, Error, Game, Ledger, Outcome, Result, Rules, Scenario, Schema, Seat, Setup, Shown,
    Stage, Tick, TickRecord, Tracking,
    controller::{AnyPlayers, Players, check_count},
    dice::TickKey,
    hash,
    state::Catalog,
};

/// bevy logs every despawn until it is told that a frame has passed.
const SETTLES_PER_CLEANUP: u32 = 64;

/// A scenario and a seed, at some tick. Large ticks use the rayon pool that they are called in.
pub struct Simulation {
    scenario: Scenario,
    world: World,
    schedule: Schedule,
    catalog: Arc<Catalog>,
    players: Option<Box<dyn AnyPlayers>>,
    seed: u64,
    tick: u64,
    outcome: Option<Outcome>,
    tracking: Tracking,
    /// The last tick's inputs; kept only while tracking.
    inputs: Vec<(Seat, String)>,
    /// Working memory for spawning and despawning.
    entities: Vec<Entity>,
    settles: u32,
}

impl Simulation {
    /// Spawns tick 0. Fails only if the game declares its rules wrongly.
    pub fn new(scenario: &Scenario, seed: u64) -> Result<Self> {
        Self::build(scenario, seed, Rules::new())
    }

    /// Like [`new`](Self::new), but `observer` is called as each stage of each tick ends.
    pub fn observed(
        scenario: &Scenario,
        seed: u64,
        observer: impl FnMut(Stage, &World) + Send + 'static,
    ) -> Result<Self> {
        let mut rules = Rules::new();
        let observer = Arc::new(Mutex::new(observer));
        for (position, stage) in Stage::ALL.into_iter().enumerate() {
            let observer = observer.clone();
            let observe = move |world: &mut World| {
                observer.lock().expect("no stage has panicked")(stage, world)
            };
            let observe = observe.after(stage);
            rules.schedule.add_systems(match Stage::ALL.get(position + 1) {
                Some(&next) => observe.before(next),
                None => observe,
            });
        }
        Self::build(scenario, seed, rules)
    }

    fn build(scenario: &Scenario, seed: u64, mut rules: Rules) -> Result<Self> {
        let game = scenario.any_game();
        game.rules(&mut rules);
        let players = game.players();
        players.iter().for_each(|players| players.install(&mut rules.world));
        let (world, schedule) = rules.build(game.show_code())?;
        let mut simulation = Self {
            scenario: scenario.clone(),
            catalog: world.resource::<Ledger>().catalog.clone(),
            world,
            schedule,
            players,
            seed,
            tick: 0,
            outcome: None,
            tracking: Tracking::Off,
            inputs: Vec::new(),
            entities: Vec::new(),
            settles: 0,
        };
        simulation.restart(seed);
        simulation.check_complete()?;
        Ok(simulation)
    }

    /// Goes back to tick 0 with another seed. Far cheaper than a new simulation.
    pub fn restart(&mut self, seed: u64) {
        self.clear(seed);
        let mut setup = Setup {
            world: &mut self.world,
            key: TickKey::new(seed, 0),
            spawned: &mut self.entities,
        };
        self.scenario.any_game().spawn(&mut setup);
        setup.finish();
        self.resume_tracking();
    }

    /// Leaves a world with no entities, and default resources.
    fn clear(&mut self, seed: u64) {
        let ledger = self.world.resource_mut::<Ledger>().into_inner();
        self.entities.extend(ledger.directory.iter().map(|(_, entity)| entity));
        ledger.directory.clear();
        (ledger.next_id, ledger.outcome) = (0, None);
        // From the back, tables have no holes to fill.
        for entity in self.entities.drain(..).rev() {
            self.world.despawn(entity);
        }
        self.count_settle();
        for part in &self.catalog.parts {
            if let Some(holder) = part.resource_entity {
                part.store(&mut self.world.entity_mut(holder), &[]);
            }
        }
        self.players.iter_mut().for_each(|players| players.restart(seed));
        self.inputs.clear();
        self.world.resource_mut::<Tick>().fresh = true;
        (self.seed, self.tick, self.outcome) = (seed, 0, None);
    }

    /// Sets how much is noted from the next tick on.
    pub fn set_tracking(&mut self, tracking: Tracking) {
        self.tracking = tracking;
        self.world.resource_mut::<Tick>().tracking = tracking;
        self.world.resource_mut::<Ledger>().books.tracking = tracking;
        self.resume_tracking();
    }

    fn resume_tracking(&mut self) {
        if self.tracking != Tracking::Off {
            let entity_hash = self.ledger().recompute_entity_hash(&self.world);
            let books = &mut self.world.resource_mut::<Ledger>().into_inner().books;
            books.entity_hash = entity_hash;
            books.journal.clear();
        }
    }

    /// Sets the least work that is split over threads; `None` never splits.
    pub(crate) fn set_items_per_task(&mut self, items: Option<usize>) {
        self.world.resource_mut::<Tick>().items_per_task = items;
    }

    /// Puts a player in a seat, in place of the scenario's. Fails if `G` is another game.
    pub fn seat<G: Game>(
        &mut self,
        seat: Seat,
        controller: impl Controller<G> + 'static,
    ) -> Result<()> {
        let players = self
            .players
            .as_deref_mut()
            .and_then(|players| (players as &mut dyn Any).downcast_mut());
        let players: &mut Players<G> = players.ok_or_else(|| {
            Error::bad_input(format!(
                "a {} player cannot join this {} scenario",
                G::NAME,
                self.scenario.game_name()
            ))
        })?;
        players.guests.insert(seat, Box::new(controller));
        Ok(())
    }

    /// The seats from which the next tick needs an input each.
    pub fn seats_to_move(&mut self) -> &[Seat] {
        match &mut self.players {
            Some(players) if self.outcome.is_none() => players.seats_to_move(&self.world),
            _ => &[],
        }
    }

    /// Runs one tick, asking the controllers for its inputs. Returns false, having changed nothing,
    /// if the run is over or a controller paused it.
    #[inline]
    pub fn step(&mut self) -> Result<bool> {
        self.advance(None)
    }

    /// Runs one tick with these inputs, one for each of [`seats_to_move`](Self::seats_to_move).
    /// Returns false if the run is over. After an error nothing has changed.
    pub fn step_with(&mut self, inputs: &[&str]) -> Result<bool> {
        self.advance(Some(inputs))
    }

    /// Steps until the run is over or paused.
    pub fn run(&mut self) -> Result<()> {
        while self.step()? {}
        Ok(())
    }

    fn advance(&mut self, written: Option<&[&str]>) -> Result<bool> {
        if self.outcome.is_some() {
            return Ok(false);
        }
        if let Some(players) = &mut self.players {
            if !players.gather(&mut self.world, written)? {
                return Ok(false);
            }
            if self.tracking != Tracking::Off {
                self.inputs = players.as_text(&self.world);
            }
        } else if let Some(written) = written {
            check_count(0, written.len())?;
        }
        self.run_stages();
        if let Some(players) = self.players.as_mut().filter(|_| self.outcome.is_some()) {
            players.game_over(&self.world);
        }
        Ok(true)
    }

    fn run_stages(&mut self) {
        self.tick += 1;
        let tick = self.world.resource_mut::<Tick>().into_inner();
        (tick.number, tick.key) = (self.tick, TickKey::new(self.seed, self.tick));
        if self.tracking != Tracking::Off {
            let books = &mut self.world.resource_mut::<Ledger>().into_inner().books;
            books.journal.clear();
            books.edits = 0;
        }

        self.schedule.run(&mut self.world);

        self.world.resource_mut::<Tick>().fresh = false;
        let ledger = self.world.resource_mut::<Ledger>().into_inner();
        self.outcome = ledger.outcome.take();
        if ledger.has_pending() {
            Ledger::settle(&mut self.world, &mut self.entities);
            self.count_settle();
        }
        if self.outcome.is_none() && self.tick >= self.scenario.max_ticks() {
            self.outcome = Some(Outcome::draw("max_ticks reached"));
        }
    }

    fn count_settle(&mut self) {
        self.settles = (self.settles + 1) % SETTLES_PER_CLEANUP;
        if self.settles == 0 {
            self.world.clear_trackers();
        }
    }

    /// The scenario being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// How the run ended, if it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The bevy world, to read with the game's own types.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The game's fields.
    pub fn schema(&self) -> &Schema {
        &self.catalog.schema
    }

    /// How many entities are alive.
    pub fn entity_count(&self) -> u32 {
        self.ledger().directory.len()
    }

    /// The game's [metrics](Game::metrics) for the present state.
    pub fn metrics(&self) -> Vec<(String, Shown)> {
        self.scenario.any_game().metrics(&self.world)
    }

    /// The state hash: the same on every platform, with any threads and any tracking.
    pub fn hash(&self) -> u64 {
        let ledger = self.ledger();
        let entities = match self.tracking {
            Tracking::Off => ledger.recompute_entity_hash(&self.world),
            _ => ledger.books.entity_hash,
        };
        entities.wrapping_add(hash::next_id_term(ledger.next_id))
    }

    /// What the last tick took in and did, as far as its [`Tracking`] noted it.
    pub fn last_tick(&self) -> TickRecord<'_> {
        let (inputs, journal): (&[_], &[_]) = match self.tracking {
            Tracking::Off => (&[], &[]),
            _ => (&self.inputs, &self.ledger().books.journal.bytes),
        };
        TickRecord { tick: self.tick, hash: self.hash(), inputs: inputs.into(), journal }
    }

    pub(crate) fn tracking(&self) -> Tracking {
        self.tracking
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        self.world.resource::<Ledger>()
    }
}
