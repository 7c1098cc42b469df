//! One run of a scenario.

mod breakdown;
mod forking;
mod saving;
mod staging;

use std::{any::Any, sync::Arc};

use bevy_ecs::prelude::*;

use crate::{
    Controller, Error, Fork, Game, Ledger, Outcome, Panic, Result, Scenario, Schema, Seat, Setup,
    Shown, Stage, Tick, TickRecord, Tracking,
    controller::{AnyPlayers, Players, check_count},
    dice::TickKey,
    hash, panic,
    shortcuts::Handle,
    state::Catalog,
};

/// bevy logs every despawn until it is told that a frame has passed.
const SETTLES_PER_CLEANUP: u32 = 64;

/// A scenario and a seed, at some tick. Large ticks use the rayon pool that they are called in.
///
/// A panic in the game's code comes back as an [`Error`]. The state is then lost: each further step
/// gives that error, until a [`restart`](Self::restart) or a [`restore`](Self::restore).
pub struct Simulation {
    scenario: Scenario,
    world: World,
    schedule: Schedule,
    catalog: Arc<Catalog>,
    ledger_handle: Handle<Ledger>,
    tick_handle: Handle<Tick>,
    players: Option<Box<dyn AnyPlayers>>,
    observer: Option<staging::Observer>,
    first_seed: u64,
    seed: u64,
    forks: Vec<Fork>,
    panic: Option<Box<Panic>>,
    tick: u64,
    outcome: Option<Outcome>,
    tracking: Tracking,
    /// Mirrors [`Tick::is_fresh`], which spares most ticks a second visit to the resource.
    fresh: bool,
    /// The last tick's inputs; kept only while tracking.
    inputs: Vec<(Seat, String)>,
    /// Working memory for spawning and despawning.
    entities: Vec<Entity>,
    settles: u32,
}

impl Simulation {
    /// Spawns tick 0. Fails only if the game declares its rules wrongly, or panics.
    pub fn new(scenario: &Scenario, seed: u64) -> Result<Self> {
        Self::even_if_broken(scenario, seed)?.unbroken()
    }

    /// Like [`new`](Self::new), but a panic while spawning is left for the first step to report.
    pub(crate) fn even_if_broken(scenario: &Scenario, seed: u64) -> Result<Self> {
        Self::build(scenario, seed, None)
    }

    fn unbroken(self) -> Result<Self> {
        self.check_unbroken().map(|()| self)
    }

    /// Like [`new`](Self::new), but `observer` is called as each stage of each tick ends.
    pub fn observed(
        scenario: &Scenario,
        seed: u64,
        observer: impl FnMut(Stage, &World) + Send + 'static,
    ) -> Result<Self> {
        let observer = staging::Observer::new(observer, None);
        Self::build(scenario, seed, Some(observer))?.unbroken()
    }

    fn build(scenario: &Scenario, seed: u64, observer: Option<staging::Observer>) -> Result<Self> {
        panic::listen();
        let mut players = scenario.any_game().players();
        let (mut world, schedule) = staging::assemble(scenario, &mut players, observer.as_ref())?;
        let mut simulation = Self {
            scenario: scenario.clone(),
            catalog: world.resource::<Ledger>().catalog.clone(),
            ledger_handle: Handle::new(&mut world),
            tick_handle: Handle::new(&mut world),
            world,
            schedule,
            players,
            observer,
            first_seed: seed,
            seed,
            forks: Vec::new(),
            panic: None,
            tick: 0,
            outcome: None,
            tracking: Tracking::Off,
            fresh: true,
            inputs: Vec::new(),
            entities: Vec::new(),
            settles: 0,
        };
        simulation.restart(seed);
        if simulation.panic.is_none() {
            simulation.check_complete()?;
        }
        Ok(simulation)
    }

    /// Goes back to tick 0 with another seed. Far cheaper than a new simulation.
    pub fn restart(&mut self, seed: u64) {
        self.clear(seed);
        self.first_seed = seed;
        self.forks.clear();
        let mut setup = Setup {
            world: &mut self.world,
            key: TickKey::new(seed, 0),
            spawned: &mut self.entities,
        };
        match panic::catch(|| self.scenario.any_game().spawn(&mut setup)) {
            Ok(()) => setup.finish(),
            Err(panic) => self.panic = Some(Box::new(Panic { seed, ..*panic })),
        }
        self.resume_tracking();
    }

    /// Leaves a world with no entities, and default resources.
    fn clear(&mut self, seed: u64) {
        if self.panic.take().is_some() {
            self.rebuild();
        }
        let ledger = self.ledger_handle.get(&mut self.world);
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
        self.drop_caches();
        (self.seed, self.tick, self.outcome) = (seed, 0, None);
    }

    /// A panic leaves diffs and scratch half done, so nothing of that world is used again.
    #[cold]
    fn rebuild(&mut self) {
        let items_per_task = self.world.resource::<Tick>().items_per_task;
        (self.world, self.schedule) =
            staging::assemble(&self.scenario, &mut self.players, self.observer.as_ref())
                .expect("these rules were built before");
        self.catalog = self.ledger().catalog.clone();
        self.ledger_handle = Handle::new(&mut self.world);
        self.tick_handle = Handle::new(&mut self.world);
        self.entities.clear();
        self.set_items_per_task(items_per_task);
        self.set_tracking(self.tracking);
    }

    /// Sets how much is noted from the next tick on.
    pub fn set_tracking(&mut self, tracking: Tracking) {
        self.tracking = tracking;
        self.world.resource_mut::<Tick>().tracking = tracking;
        self.world.resource_mut::<Ledger>().books.tracking = tracking;
        self.resume_tracking();
    }

    fn resume_tracking(&mut self) {
        if self.tracking != Tracking::Off && self.panic.is_none() {
            let entity_hash = self.ledger().recompute_entity_hash(&self.world);
            self.ledger_handle.get(&mut self.world).books.restart(entity_hash);
        }
    }

    /// Sets the least work that is split over threads; `None` never splits.
    pub(crate) fn set_items_per_task(&mut self, items: Option<usize>) {
        self.world.resource_mut::<Tick>().items_per_task = items;
    }

    /// Has the game rebuild its caches in the next tick, as after a restore.
    pub(crate) fn drop_caches(&mut self) {
        (self.tick_handle.get(&mut self.world).fresh, self.fresh) = (true, true);
    }

    /// Puts a player in a seat, in place of the scenario's. Fails if `G` is another game.
    pub fn seat<G: Game>(
        &mut self,
        seat: Seat,
        controller: impl Controller<G> + 'static,
    ) -> Result<()> {
        self.players_of::<G>()?.guests.insert(seat, Box::new(controller));
        Ok(())
    }

    /// Answers for a seat the next time that it is asked, so that no view is made and no controller
    /// consulted. The input is checked when it is played. Fails if `G` is another game.
    pub fn give<G: Game>(&mut self, seat: Seat, input: G::Input) -> Result<()> {
        let given = &mut self.players_of::<G>()?.given;
        given.retain(|(earlier, _)| *earlier != seat);
        given.push((seat, input));
        Ok(())
    }

    fn players_of<G: Game>(&mut self) -> Result<&mut Players<G>> {
        let players = self
            .players
            .as_deref_mut()
            .and_then(|players| (players as &mut dyn Any).downcast_mut());
        players.ok_or_else(|| {
            Error::bad_input(format!(
                "a {} player cannot join this {} scenario",
                G::NAME,
                self.scenario.game_name()
            ))
        })
    }

    /// The seats from which the next tick needs an input each.
    pub fn seats_to_move(&mut self) -> &[Seat] {
        let is_running = self.outcome.is_none() && self.panic.is_none();
        let Some(players) = self.players.as_mut().filter(|_| is_running) else { return &[] };
        if let Err(panic) = panic::catch(|| _ = players.seats_to_move(&self.world)) {
            // The step that follows reports it.
            self.break_down(panic, self.tick, Some(&[]));
            return &[];
        }
        self.players.as_ref().map_or(&[], |players| players.seats())
    }

    /// What the controller of a seat that is to move decides, for [`step_with`](Self::step_with).
    /// So a host can mix a person's inputs with the players'. `None` if the controller pauses.
    pub fn ask(&mut self, seat: Seat) -> Result<Option<String>> {
        self.check_unbroken()?;
        let is_due = self.seats_to_move().contains(&seat);
        let Some(players) = self.players.as_mut().filter(|_| is_due) else {
            return Err(Error::bad_input(format!("seat {} is not to move", seat.0)));
        };
        panic::catch(|| players.ask_for_text(&self.world, seat))
            .unwrap_or_else(|panic| Err(self.break_down(panic, self.tick, None)))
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
        self.check_unbroken()?;
        if self.outcome.is_some() {
            return Ok(false);
        }
        let tick = self.tick;
        panic::catch(|| self.run_tick(written))
            .unwrap_or_else(|panic| Err(self.break_down(panic, tick, written)))
    }

    #[inline]
    fn run_tick(&mut self, written: Option<&[&str]>) -> Result<bool> {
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
        if !self.forks.is_empty() {
            self.take_forks()?;
        }
        if let Some(players) = self.players.as_mut().filter(|_| self.outcome.is_some()) {
            players.game_over(&self.world);
        }
        Ok(true)
    }

    fn run_stages(&mut self) {
        self.tick += 1;
        let tick = self.tick_handle.get(&mut self.world);
        (tick.number, tick.key) = (self.tick, TickKey::new(self.seed, self.tick));
        if self.tracking != Tracking::Off {
            let books = &mut self.ledger_handle.get(&mut self.world).books;
            books.journal.clear();
            books.edits = 0;
        }

        self.schedule.run(&mut self.world);

        if std::mem::take(&mut self.fresh) {
            self.tick_handle.get(&mut self.world).fresh = false;
        }
        let ledger = self.ledger_handle.get(&mut self.world);
        self.outcome = ledger.outcome.take();
        if ledger.has_pending() {
            Ledger::settle(&mut self.world, &self.ledger_handle, &mut self.entities);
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

    /// The run's seed; after a fork that changed it, the new one.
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
            _ => ledger.books.entity_hash(self.schema()),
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
