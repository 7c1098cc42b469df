//! Looks at the world after each stage: what it has worked out, and whether it kept the rules.

use std::{
    fmt::{Debug, Write},
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use bevy_ecs::world::World;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Finding, Probe};
use crate::{
    Difference, Error, ErrorKind, Id, Ledger, Link, Result, Scenario, Shown, Simulation, Snapshot,
    Stage, TickRecord, Trial, hash, replay::DIFFERENCES_MAX,
};

/// What one stage left, in a form that no order of storage affects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest {
    /// How many edges, intents or diffs. For the last two stages, whether changes of shape wait.
    pub(super) count: u64,
    sum: u64,
}

pub(super) type Digests = [Digest; 5];

impl Digest {
    fn add(&mut self, text: &mut String, item: impl Debug) {
        text.clear();
        let _ = write!(text, "{item:?}");
        (self.count, self.sum) = (self.count + 1, self.sum.wrapping_add(xxh3_64(text.as_bytes())));
    }

    fn of_links(links: Vec<Link>) -> Self {
        let (mut digest, mut text) = (Self::default(), String::new());
        links.iter().for_each(|link| digest.add(&mut text, link));
        digest
    }

    pub(super) fn of_diffs(world: &World) -> Self {
        let (mut digest, mut text) = (Self::default(), String::new());
        for queue in &world.resource::<Ledger>().catalog.queues {
            (queue.show)(world, &mut |cause, diff| digest.add(&mut text, (cause.source, diff)));
        }
        digest
    }

    fn of_state(world: &World) -> Self {
        let ledger = world.resource::<Ledger>();
        let winner = ledger.outcome.as_ref().map_or(0, |end| end.winner.map_or(1, |side| side + 2));
        let ends = [ledger.recompute_entity_hash(world), ledger.next_id.into(), winner.into()];
        let removals = ledger.removals().map(|id| hash::mix(id.number().into()));
        let sum = removals.fold(hash::of_numbers(&ends), u64::wrapping_add);
        Self { count: ledger.has_reshapes().into(), sum }
    }
}

#[derive(Default)]
struct Notes {
    is_blind: bool,
    digests: Digests,
    /// How many of the tick's stages have ended.
    ended: usize,
    /// While the rules are checked: the state as the tick found it, and its entities' hash.
    before: Option<(Snapshot, u64)>,
    breach: Option<Finding>,
}

/// A simulation whose stages are watched.
pub(super) struct Watched {
    pub(super) simulation: Simulation,
    notes: Arc<Mutex<Notes>>,
}

impl Watched {
    pub(super) fn start(trial: &Trial) -> Result<Self> {
        let notes = Arc::new(Mutex::new(Notes::default()));
        let (shared, scenario) = (notes.clone(), trial.scenario.clone());
        let simulation = Simulation::observed(&trial.scenario, trial.seed, move |stage, world| {
            shared.lock().unwrap_or_else(PoisonError::into_inner).take(&scenario, stage, world);
        })?;
        Self::of(simulation, trial, notes)
    }

    /// One as `run` and `sweep` build it. Its notes stay empty, so they name no stage.
    pub(super) fn blind(trial: &Trial) -> Result<Self> {
        let notes = Arc::new(Mutex::new(Notes { is_blind: true, ..Notes::default() }));
        Self::of(Simulation::new(&trial.scenario, trial.seed)?, trial, notes)
    }

    fn of(mut simulation: Simulation, trial: &Trial, notes: Arc<Mutex<Notes>>) -> Result<Self> {
        simulation.set_items_per_task(None);
        simulation.take_on(&trial.forks)?;
        Ok(Self { simulation, notes })
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn digests(&self) -> Digests {
        self.notes().digests
    }

    pub(super) fn step(
        &mut self,
        step: impl FnOnce(&mut Simulation) -> Result<bool>,
    ) -> Result<bool> {
        self.notes().ended = 0;
        step(&mut self.simulation)
    }

    /// The stage that a panic came in, unless that was outside them.
    pub(super) fn unfinished_stage(&self) -> Option<Stage> {
        // No tick begins before its inputs are known.
        let has_begun = self.simulation.panic().is_some_and(|panic| panic.inputs.is_some());
        let notes = self.notes();
        Stage::ALL.get(notes.ended).copied().filter(|_| has_begun && !notes.is_blind)
    }

    /// Steps from `state`, which it gives back, and holds each stage to the engine's rules.
    pub(super) fn step_checking(
        &mut self,
        state: Snapshot,
        step: impl FnOnce(&mut Simulation) -> Result<bool>,
    ) -> (Result<ControlFlow<Finding, bool>>, Snapshot) {
        let tick = state.tick + 1;
        let hash = self.simulation.ledger().books.entity_hash(self.simulation.schema());
        self.notes().before = Some((state, hash));
        let stepped = self.step(step);
        let stepped = stepped.and_then(|stepped| self.simulation.check_ledger().map(|()| stepped));
        let (state, _) = self.notes().before.take().expect("it was put there above");
        let breach = self.notes().breach.take();
        let verdict = match (breach, stepped) {
            (Some(breach), _) => Ok(ControlFlow::Break(breach)),
            (None, Err(error)) if is_the_games_fault(&error) => {
                // What a reshape adds is seen only once the tick has ended.
                let late = Stage::ALL
                    .into_iter()
                    .skip(3)
                    .find(|&at| self.digests()[at as usize].count > 0);
                let stage = if error.panic().is_some() { self.unfinished_stage() } else { late };
                Ok(ControlFlow::Break(Finding::of_error(&error, tick, stage)))
            }
            (None, stepped) => stepped.map(ControlFlow::Continue),
        };
        (verdict, state)
    }
}

fn is_the_games_fault(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Panicked | ErrorKind::BrokenGame)
}

impl Notes {
    fn take(&mut self, scenario: &Scenario, stage: Stage, world: &World) {
        self.digests[stage as usize] = match stage {
            Stage::BuildEdges => Digest::of_links(scenario.any_game().edges(world)),
            Stage::DecideIntents => Digest::of_links(scenario.any_game().intents(world)),
            Stage::ExecuteSkills => Digest::of_diffs(world),
            Stage::MergeDiffs | Stage::FilterDead => Digest::of_state(world),
        };
        self.ended = stage as usize + 1;
        if let (Some((before, hash)), None) = (&self.before, &self.breach) {
            self.breach = check(stage, world, before, *hash);
        }
    }
}

fn check(stage: Stage, world: &World, before: &Snapshot, hash_before: u64) -> Option<Finding> {
    let (ledger, tick) = (world.resource::<Ledger>(), before.tick + 1);
    if let Err(error) = ledger.catalog.check_complete(world, ledger.directory.len()) {
        return Some(Finding::of_error(&error, tick, Some(stage)));
    }
    let hash = ledger.recompute_entity_hash(world);
    let changed_from = |expected: &Snapshot| {
        let mut now = expected.clone();
        ledger.for_each_row(world, |id, row| drop(now.rows.insert(id, row.clone())));
        Vec::from_iter(expected.differences(&now).take(DIFFERENCES_MAX))
    };
    let (message, advice, differences) = if stage < Stage::MergeDiffs {
        if hash == hash_before && !ledger.has_pending() && ledger.outcome.is_none() {
            return None;
        }
        let mut differences = changed_from(before);
        differences.extend(asked_for(ledger, before).take(DIFFERENCES_MAX));
        let advice =
            "the first three stages only read the state: emit a diff, and apply it in the merge";
        ("the state is written in the wrong stage", advice, differences)
    } else {
        if hash == ledger.books.entity_hash(before.schema()) {
            return None;
        }
        let (mut told, journal) = (before.clone(), &ledger.books.journal.bytes[..]);
        let _ = told.advance(&TickRecord { tick, hash, inputs: Default::default(), journal });
        let advice =
            "make every write inside `Ledger::edit`, with the id of the entity that is written";
        ("the state is written around the ledger", advice, changed_from(&told))
    };
    let (message, stages, systems) = (message.to_owned(), vec![stage], Vec::new());
    Some(Finding { probe: Probe::Rules, message, advice, tick, stages, systems, differences })
}

/// What the ledger has been asked to do when the tick ends.
fn asked_for(ledger: &Ledger, before: &Snapshot) -> impl Iterator<Item = Difference> {
    let fate = |id: Id, was_alive: bool| Difference {
        entity: id,
        name: before.entity(id).map_or("entity".to_owned(), |entity| entity.name()),
        field: "alive".to_owned(),
        left: Shown::Flag(was_alive),
        right: Shown::Flag(!was_alive),
    };
    let ending = ledger.outcome.as_ref().map(|outcome| {
        Difference::of_world("outcome", Shown::None, Shown::Text(outcome.reason.to_string()))
    });
    let spawned = (before.next_id..ledger.next_id).map(move |id| fate(Id::new(id), false));
    ledger.removals().map(move |id| fate(id, true)).chain(spawned).chain(ending)
}

impl Finding {
    /// An error that is the game's fault, such as a panic while spawning, as a finding.
    pub fn of_error(error: &Error, tick: u64, stage: Option<Stage>) -> Self {
        let (message, advice) = match error.panic() {
            Some(panic) => {
                let place =
                    panic.location.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
                let advice = "`shrink` cuts it down, and RUST_BACKTRACE=1 shows the calls";
                (format!("the game panics{place}: {}", panic.message), advice)
            }
            None => (error.to_string(), "a snapshot or a replay of this game would lose it"),
        };
        let (stages, systems, differences) = (Vec::from_iter(stage), Vec::new(), Vec::new());
        Self { probe: Probe::Rules, message, advice, tick, stages, systems, differences }
    }

    /// Fills in the systems of its stages.
    pub(super) fn in_game(self, simulation: &Simulation) -> Self {
        // A panic can leave a schedule that no longer lists its systems.
        let Ok(mut fresh) = Simulation::staged(simulation.scenario(), simulation.seed()) else {
            return self;
        };
        let systems = |stage: &Stage| fresh.systems_in(*stage);
        Self { systems: self.stages.iter().flat_map(systems).collect(), ..self }
    }
}
