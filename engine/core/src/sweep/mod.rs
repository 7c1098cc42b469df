//! Many seeds of one scenario, on every thread of the rayon pool, with a result that does not
//! depend on how many there are.

mod queue;
mod tally;

use std::ops::{ControlFlow, Range};

use queue::{Block, Queue};
pub use tally::{RunResult, Tally};

use crate::{Error, Goal, Result, Scenario, Simulation};

/// About how many entity-ticks a thread runs between two visits to the shared queue.
const WORK_PER_BLOCK: u64 = 100_000;
const SEEDS_PER_BLOCK_MAX: u64 = 1024;

/// Runs a range of seeds. Each thread reuses one world, keeps no causes and hashes only last states.
/// A run that panics is counted, and the others go on.
#[derive(Clone)]
pub struct Sweep<'a> {
    scenario: &'a Scenario,
    seeds: Range<u64>,
    with_metrics: bool,
    last_tick: u64,
}

/// What [`Sweep::find`] came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// The lowest seed that meets the goal, run until it does.
    pub found: Option<RunResult>,
    /// The totals of the seeds up to that one.
    pub tally: Tally,
}

/// Takes a simulation from tick 0 as far as it is wanted, and says whether it is a hit.
pub(crate) type Play<'p> = &'p (dyn Fn(&mut Simulation) -> Result<bool> + Sync);

impl<'a> Sweep<'a> {
    /// A sweep of `seeds`.
    pub fn new(scenario: &'a Scenario, seeds: Range<u64>) -> Self {
        Self { scenario, seeds, with_metrics: false, last_tick: u64::MAX }
    }

    /// Whether to fill in [`RunResult::metrics`], which costs time.
    pub fn with_metrics(self, with_metrics: bool) -> Self {
        Self { with_metrics, ..self }
    }

    /// Stops each run after this tick, with no outcome.
    pub fn stop_at(self, last_tick: u64) -> Self {
        Self { last_tick, ..self }
    }

    /// Runs every seed.
    pub fn run(&self) -> Result<Tally> {
        self.run_reporting(|_| Ok(()))
    }

    /// Runs every seed, and hands the results to `report` a block at a time, in seed order.
    /// An error from `report` stops the sweep.
    pub fn run_reporting<E: From<Error> + Send>(
        &self,
        mut report: impl FnMut(&[RunResult]) -> Result<(), E> + Send,
    ) -> Result<Tally, E> {
        let play = |simulation: &mut Simulation| {
            while self.step(simulation)? {}
            Ok(false)
        };
        let mut failure = None;
        let tally = self.play_all(&play, false, &mut |runs| {
            failure = report(runs).err();
            failure.is_none()
        })?;
        failure.map_or(Ok(tally), Err)
    }

    /// Looks for the lowest seed whose run meets `goal`. `progress` is told how many more seeds
    /// have been ruled out, and gives up the search by returning false.
    pub fn find(
        &self,
        goal: &Goal,
        mut progress: impl FnMut(u64) -> bool + Send,
    ) -> Result<Search> {
        let play = |simulation: &mut Simulation| goal.pursue(simulation, |run| self.step(run));
        let mut found = None;
        let tally = self.play_all(&play, true, &mut |runs| {
            found = runs.last().filter(|run| run.is_hit).cloned();
            found.is_none() && progress(runs.len() as u64)
        })?;
        Ok(Search { found, tally })
    }

    #[inline]
    fn step(&self, simulation: &mut Simulation) -> Result<bool> {
        simulation.check_unbroken()?;
        Ok(simulation.tick() < self.last_tick && simulation.step()?)
    }

    /// Goes on while `report` returns true.
    pub(crate) fn play_all(
        &self,
        play: Play,
        stops_at_hit: bool,
        report: &mut (dyn FnMut(&[RunResult]) -> bool + Send),
    ) -> Result<Tally> {
        let mut tally = Tally::new(self.scenario.sides().len());
        let mut failure = None;
        let queue = Queue::new(self.seeds.clone(), |Block { runs, error }| {
            runs.iter().for_each(|run| tally.add(run));
            if !report(&runs) {
                return ControlFlow::Break(());
            }
            failure = error;
            failure.as_ref().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        let work = || self.work(&queue, play, stops_at_hit);
        rayon::scope(|scope| {
            (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        drop(queue);
        failure.map_or(Ok(tally), Err)
    }

    fn work(
        &self,
        queue: &Queue<impl FnMut(Block) -> ControlFlow<()>>,
        play: Play,
        stops_at_hit: bool,
    ) {
        let Some(worker) = queue.join() else { return };
        let (mut simulation, mut block_size) = (None, 1);
        while let Some(seeds) = worker.claim(block_size) {
            let (first_seed, mut work, mut is_last) = (seeds.start, 1u64, false);
            let mut block = Block::default();
            block.runs.reserve((seeds.end - seeds.start) as usize);
            for seed in seeds {
                match self.run_one(&mut simulation, seed, play, &mut work) {
                    Ok(run) => block.runs.push(run),
                    Err(error) => block.error = Some(name_seed(error, seed)),
                }
                let is_hit = block.runs.last().is_some_and(|run| run.is_hit);
                is_last = block.error.is_some() || stops_at_hit && is_hit;
                if is_last {
                    break;
                }
            }
            block_size = (WORK_PER_BLOCK * block.runs.len() as u64 / work)
                .clamp(1, SEEDS_PER_BLOCK_MAX.min(block_size * 2));
            worker.finish(first_seed, block, is_last);
        }
    }

    fn run_one(
        &self,
        slot: &mut Option<Simulation>,
        seed: u64,
        play: Play,
        work: &mut u64,
    ) -> Result<RunResult> {
        let simulation = match slot {
            Some(simulation) => {
                simulation.restart(seed);
                simulation
            }
            None => {
                let simulation = slot.insert(Simulation::even_if_broken(self.scenario, seed)?);
                simulation.set_items_per_task(None);
                simulation
            }
        };
        let entities = u64::from(simulation.entity_count()).max(1);
        let is_hit = match simulation.guarding(play) {
            Err(error) if error.panic().is_some() => false,
            played => played?,
        };
        *work = work.saturating_add(entities.saturating_mul(simulation.tick().max(1)));
        let metrics =
            self.with_metrics.then(|| simulation.try_metrics().ok()).flatten().unwrap_or_default();
        Ok(RunResult { is_hit, metrics, ..RunResult::without_metrics(simulation) })
    }
}

fn name_seed(error: Error, seed: u64) -> Error {
    error.map_problems(|mut problem| {
        problem.message = format!("seed {seed}: {}", problem.message);
        problem
    })
}
