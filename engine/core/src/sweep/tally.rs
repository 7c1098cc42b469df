//! The result of one run, and the totals of many.

use serde::{Deserialize, Serialize};

use crate::{Outcome, Panic, Shown, Simulation, hash};

/// How many of a sweep's panics are kept.
const PANICS_KEPT_MAX: usize = 20;

/// How one run ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunResult {
    /// Its seed.
    pub seed: u64,
    /// How many ticks it ran.
    pub ticks: u64,
    /// `None` if it was stopped before its end.
    pub outcome: Option<Outcome>,
    /// The last state's hash; 0 after a panic, which leaves no state.
    pub hash: u64,
    /// The game's metrics; in a sweep, empty unless asked for.
    pub metrics: Vec<(String, Shown)>,
    /// The panic that stopped it.
    pub panic: Option<Box<Panic>>,
    /// Whether it met what the sweep was looking for.
    pub(crate) is_hit: bool,
}

impl RunResult {
    /// The result of a simulation as it stands.
    pub fn of(simulation: &Simulation) -> Self {
        let metrics = simulation.panic().map_or_else(|| simulation.metrics(), |_| Vec::new());
        Self { metrics, ..Self::without_metrics(simulation) }
    }

    /// Like [`of`](Self::of), but the game is not asked for its metrics.
    pub fn without_metrics(simulation: &Simulation) -> Self {
        if let Some(panic) = simulation.panic() {
            return Self::of_panic(panic);
        }
        let (seed, ticks, hash) = (simulation.seed(), simulation.tick(), simulation.hash());
        let outcome = simulation.outcome().cloned();
        Self { seed, ticks, outcome, hash, metrics: Vec::new(), panic: None, is_hit: false }
    }

    /// The result of a run that this panic stopped.
    pub fn of_panic(panic: &Panic) -> Self {
        let (seed, ticks) = (panic.seed, panic.tick.saturating_sub(1));
        let panic = Some(Box::new(panic.clone()));
        Self { seed, ticks, outcome: None, hash: 0, metrics: Vec::new(), panic, is_hit: false }
    }
}

/// The totals of a sweep. All are sums of integers, so they do not depend on order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many seeds were run.
    pub runs: u64,
    /// The wins of each of the scenario's [sides](crate::Scenario::sides).
    pub wins: Vec<u64>,
    /// The runs that nobody won.
    pub draws: u64,
    /// The runs that panicked, which are neither wins nor draws.
    pub panics: u64,
    /// The panics of the lowest 20 of those seeds.
    pub first_panics: Vec<Panic>,
    /// The sum of the runs' lengths.
    pub ticks: u128,
    /// The sum of their squares.
    pub ticks_squared: u128,
    /// A hash over every run's seed, length, winner and last state.
    pub hash: u64,
}

impl Tally {
    /// No runs yet, of a scenario with this many sides.
    pub fn new(sides: usize) -> Self {
        Self { wins: vec![0; sides], ..Self::default() }
    }

    /// Adds the totals of other seeds of the same scenario.
    pub fn merge(&mut self, other: &Self) {
        self.runs += other.runs;
        self.wins.iter_mut().zip(&other.wins).for_each(|(wins, more)| *wins += more);
        self.draws += other.draws;
        self.panics += other.panics;
        self.first_panics.extend_from_slice(&other.first_panics);
        self.first_panics.sort_by_key(|panic| panic.seed);
        self.first_panics.truncate(PANICS_KEPT_MAX);
        self.ticks += other.ticks;
        self.ticks_squared += other.ticks_squared;
        self.hash = self.hash.wrapping_add(other.hash);
    }

    /// Counts a run whose seed is higher than those so far.
    pub fn add(&mut self, run: &RunResult) {
        let winner = run.outcome.as_ref().and_then(|outcome| outcome.winner);
        match &run.panic {
            Some(panic) => {
                self.panics += 1;
                let has_room = self.first_panics.len() < PANICS_KEPT_MAX;
                self.first_panics.extend(has_room.then(|| Panic::clone(panic)));
            }
            None => {
                let wins = winner.and_then(|side| self.wins.get_mut(side as usize));
                *wins.unwrap_or(&mut self.draws) += 1;
            }
        }
        self.runs += 1;
        self.ticks += u128::from(run.ticks);
        self.ticks_squared += u128::from(run.ticks).pow(2);
        let winner = winner.map_or(0, |side| u64::from(side) + 1);
        self.hash =
            self.hash.wrapping_add(hash::of_numbers(&[run.seed, run.ticks, winner, run.hash]));
    }
}
