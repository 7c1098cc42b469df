//! Many seeds of one scenario, on every thread of the rayon pool, with a result that does not
//! depend on how many there are.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use crate::{Error, Outcome, Result, Scenario, Shown, Simulation, hash};

/// About how many entity-ticks a thread runs between two visits to the shared queue.
const WORK_PER_BLOCK: u64 = 100_000;
const SEEDS_PER_BLOCK_MAX: u64 = 1024;
/// How many finished blocks may wait for a slow one, which bounds the memory.
const BLOCKS_WAITING_MAX: usize = 256;

/// How one run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunResult {
    /// Its seed.
    pub seed: u64,
    /// How many ticks it ran.
    pub ticks: u64,
    /// `None` if it was stopped before its end.
    pub outcome: Option<Outcome>,
    /// The last state's hash.
    pub hash: u64,
    /// The game's metrics; in a sweep, empty unless asked for.
    pub metrics: Vec<(String, Shown)>,
}

impl RunResult {
    /// The result of a simulation as it stands.
    pub fn of(simulation: &Simulation) -> Self {
        Self { metrics: simulation.metrics(), ..Self::without_metrics(simulation) }
    }

    fn without_metrics(simulation: &Simulation) -> Self {
        let (seed, ticks, hash) = (simulation.seed(), simulation.tick(), simulation.hash());
        Self { seed, ticks, outcome: simulation.outcome().cloned(), hash, metrics: Vec::new() }
    }
}

/// The totals of a sweep. All are sums of integers, so they do not depend on order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many seeds were run.
    pub runs: u64,
    /// The wins of each of the scenario's [sides](Scenario::sides).
    pub wins: Vec<u64>,
    /// The runs that nobody won.
    pub draws: u64,
    /// The sum of the runs' lengths.
    pub ticks: u128,
    /// The sum of their squares.
    pub ticks_squared: u128,
    /// A hash over every run's seed, length, winner and last state.
    pub hash: u64,
}

impl Tally {
    fn add(&mut self, run: &RunResult) {
        let winner = run.outcome.as_ref().and_then(|outcome| outcome.winner);
        *winner.and_then(|side| self.wins.get_mut(side as usize)).unwrap_or(&mut self.draws) += 1;
        self.runs += 1;
        self.ticks += u128::from(run.ticks);
        self.ticks_squared += u128::from(run.ticks).pow(2);
        let winner = winner.map_or(0, |side| u64::from(side) + 1);
        self.hash =
            self.hash.wrapping_add(hash::of_numbers(&[run.seed, run.ticks, winner, run.hash]));
    }
}

/// Runs a range of seeds. Each thread reuses one world, keeps no causes and hashes only last states.
#[derive(Clone)]
pub struct Sweep<'a> {
    scenario: &'a Scenario,
    seeds: Range<u64>,
    with_metrics: bool,
}

/// What the threads share.
struct Queue<F, E> {
    unclaimed: Range<u64>,
    /// Finished blocks by first seed, until those before them have been reported.
    waiting: BTreeMap<u64, Vec<RunResult>>,
    next_to_report: u64,
    tally: Tally,
    report: F,
    failure: Option<E>,
    stopped: bool,
}

struct Shared<F, E>(Mutex<Queue<F, E>>, Condvar);

impl<F, E> Shared<F, E> {
    fn lock(&self) -> MutexGuard<'_, Queue<F, E>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Releases the other threads when one leaves early, even by a panic.
struct StopOnExit<'a, F, E>(&'a Shared<F, E>);

impl<F, E> Drop for StopOnExit<'_, F, E> {
    fn drop(&mut self) {
        self.0.lock().stopped = true;
        self.0.1.notify_all();
    }
}

impl<'a> Sweep<'a> {
    /// A sweep of `seeds`.
    pub fn new(scenario: &'a Scenario, seeds: Range<u64>) -> Self {
        Self { scenario, seeds, with_metrics: false }
    }

    /// Whether to fill in [`RunResult::metrics`], which costs time.
    pub fn with_metrics(self, with_metrics: bool) -> Self {
        Self { with_metrics, ..self }
    }

    /// Runs every seed.
    pub fn run(&self) -> Result<Tally> {
        self.run_reporting(|_| Ok(()))
    }

    /// Runs every seed, and hands the results to `report` a block at a time, in seed order.
    /// An error from `report` stops the sweep.
    pub fn run_reporting<E: From<Error> + Send>(
        &self,
        report: impl FnMut(&[RunResult]) -> Result<(), E> + Send,
    ) -> Result<Tally, E> {
        let queue = Queue {
            unclaimed: self.seeds.clone(),
            waiting: BTreeMap::new(),
            next_to_report: self.seeds.start,
            tally: Tally { wins: vec![0; self.scenario.sides().len()], ..Tally::default() },
            report,
            failure: None,
            stopped: false,
        };
        let shared = Shared(Mutex::new(queue), Condvar::new());
        rayon::broadcast(|thread| {
            let _stop = StopOnExit(&shared);
            if let Err(failure) = self.work(&shared, thread.num_threads() as u64) {
                shared.lock().failure.get_or_insert(failure);
            }
        });
        let queue = shared.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        queue.failure.map_or(Ok(queue.tally), Err)
    }

    fn work<E: From<Error>, F: FnMut(&[RunResult]) -> Result<(), E>>(
        &self,
        shared: &Shared<F, E>,
        threads: u64,
    ) -> Result<(), E> {
        let mut simulation = None;
        let mut block_size = 1;
        loop {
            let is_full = |queue: &mut Queue<F, E>| {
                !queue.stopped && queue.waiting.len() > BLOCKS_WAITING_MAX
            };
            let mut queue =
                shared.1.wait_while(shared.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
            let Range { start, end } = queue.unclaimed;
            if queue.stopped || start >= end {
                return Ok(());
            }
            // Blocks shrink toward the end, so that the threads finish together.
            queue.unclaimed.start += block_size.min((end - start).div_ceil(threads * 2));
            let seeds = start..queue.unclaimed.start;
            drop(queue);

            let mut work = 0u64;
            let mut results = Vec::with_capacity((seeds.end - seeds.start) as usize);
            for seed in seeds {
                let simulation = self.start(&mut simulation, seed)?;
                let entities = u64::from(simulation.entity_count()).max(1);
                simulation.run().map_err(|error| name_seed(error, seed))?;
                work = work.saturating_add(entities.saturating_mul(simulation.tick().max(1)));
                results.push(match self.with_metrics {
                    true => RunResult::of(simulation),
                    false => RunResult::without_metrics(simulation),
                });
            }
            block_size = (WORK_PER_BLOCK * results.len() as u64 / work)
                .clamp(1, SEEDS_PER_BLOCK_MAX.min(block_size * 2));

            let queue = &mut *shared.lock();
            queue.waiting.insert(start, results);
            while let Some(block) = queue.waiting.remove(&queue.next_to_report) {
                block.iter().for_each(|run| queue.tally.add(run));
                (queue.report)(&block)?;
                queue.next_to_report += block.len() as u64;
            }
            shared.1.notify_all();
        }
    }

    fn start<'s>(&self, slot: &'s mut Option<Simulation>, seed: u64) -> Result<&'s mut Simulation> {
        if let Some(simulation) = slot {
            simulation.restart(seed);
            return Ok(simulation);
        }
        let simulation = slot.insert(Simulation::new(self.scenario, seed)?);
        simulation.set_items_per_task(None);
        Ok(simulation)
    }
}

fn name_seed(error: Error, seed: u64) -> Error {
    error.map_problems(|mut problem| {
        problem.message = format!("seed {seed}: {}", problem.message);
        problem
    })
}
