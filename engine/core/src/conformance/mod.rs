//! One suite of determinism checks that any game can be run through, from one of its tests:
//!
//! ```no_run
//! # use tickwright_core::{Games, conformance::Suite};
//! # let games = Games::new();
//! Suite::new(&games, "scenarios/skirmish.ron").golden("replays/skirmish.replay").assert_passes();
//! ```

mod files;
mod jumps;
mod runs;
mod vectors;

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use crate::{Error, Games, Level, Outcome, Recorder, Scenario, Simulation};

/// A kind of check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// The dice and the hash give their known answers.
    Vectors,
    /// A second run matches at every tick: with and without recording, and in a reused world.
    Twice,
    /// Replays recorded earlier, by another process and perhaps another build, still verify.
    Golden,
    /// 1, 2 and 8 threads give the same ticks, the same replay and the same sweep.
    Threads,
    /// At each tick, a new world restored from a snapshot saves the same bytes, and steps alike.
    Restore,
    /// A new world restored once, in mid-action, runs to the end as the original does.
    Rejoin,
    /// Jumping back and forth in a recording lands on the states of straight playback.
    Scrub,
    /// Dropping the game's caches changes nothing, and the engine's agree with the state.
    Caches,
    /// Shuffling the entities' storage before each tick changes nothing.
    Scramble,
    /// A change to any field changes the hash, and a planted change is found at its own tick.
    Sensitivity,
    /// A cut replay gives up its whole ticks; a corrupted or newer replay or snapshot is refused.
    Damage,
}

impl Check {
    /// Every check, in the order that [`Suite::run`] makes them.
    pub const ALL: &[Self] = &[
        Self::Vectors,
        Self::Twice,
        Self::Golden,
        Self::Threads,
        Self::Restore,
        Self::Rejoin,
        Self::Scrub,
        Self::Caches,
        Self::Scramble,
        Self::Sensitivity,
        Self::Damage,
    ];
}

/// A check that failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Which one.
    pub check: Check,
    /// What it saw, with the seed and tick.
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {}", self.check, self.message)
    }
}

impl std::error::Error for Failure {}

/// The checks, set up for one scenario. Choose one in which much happens in few ticks.
#[derive(Clone, Debug)]
pub struct Suite {
    games: Games,
    scenario: Result<Scenario, Error>,
    seeds: Range<u64>,
    ticks_max: u64,
    goldens: Vec<PathBuf>,
}

impl Suite {
    /// For the scenario in a file: seeds 0 and 1, and at most 100 ticks of each.
    pub fn new(games: &Games, scenario: impl AsRef<Path>) -> Self {
        Self::with(games, games.load(scenario, &[]))
    }

    /// Like [`new`](Self::new), for a scenario that is loaded already.
    pub fn of(games: &Games, scenario: &Scenario) -> Self {
        Self::with(games, Ok(scenario.clone()))
    }

    fn with(games: &Games, scenario: Result<Scenario, Error>) -> Self {
        Self { games: games.clone(), scenario, seeds: 0..2, ticks_max: 100, goldens: Vec::new() }
    }

    /// Sets the seeds to run.
    pub fn seeds(self, seeds: Range<u64>) -> Self {
        Self { seeds, ..self }
    }

    /// Sets how many ticks of each run are checked.
    pub fn ticks(self, ticks_max: u64) -> Self {
        Self { ticks_max, ..self }
    }

    /// Adds a committed replay for [`Check::Golden`], which has nothing to do without one.
    pub fn golden(mut self, replay: impl Into<PathBuf>) -> Self {
        self.goldens.push(replay.into());
        self
    }

    /// Makes every check, and stops at the first failure.
    pub fn run(&self) -> Result<(), Failure> {
        Check::ALL.iter().try_for_each(|&check| self.check(check))
    }

    /// Makes every check.
    ///
    /// # Panics
    /// With the first failure.
    #[track_caller]
    pub fn assert_passes(&self) {
        if let Err(failure) = self.run() {
            panic!("{failure}");
        }
    }

    /// Makes one check.
    pub fn check(&self, check: Check) -> Result<(), Failure> {
        let result = match check {
            Check::Vectors => vectors::check(),
            Check::Golden => {
                self.goldens.iter().try_for_each(|path| files::golden(&self.games, path))
            }
            Check::Twice => self.each_seed(runs::twice),
            Check::Threads => self.each_seed(runs::threads),
            Check::Restore => self.each_seed(runs::restore),
            Check::Rejoin => self.each_seed(jumps::rejoin),
            Check::Scrub => self.each_seed(jumps::scrub),
            Check::Caches => self.each_seed(jumps::caches),
            Check::Scramble => self.each_seed(runs::scramble),
            Check::Sensitivity => self.each_seed(runs::sensitivity),
            Check::Damage => self.each_seed(files::damage),
        };
        result.map_err(|Fault(message)| Failure { check, message })
    }

    fn each_seed(&self, check: fn(&Reference) -> Checked) -> Checked {
        let scenario = self.scenario.clone()?;
        ensure(!self.seeds.is_empty(), || "there are no seeds to run".to_owned())?;
        self.seeds.clone().try_for_each(|seed| {
            let checked = Reference::record(&scenario, seed, self.ticks_max)
                .and_then(|reference| check(&reference));
            checked.map_err(|Fault(message)| Fault(format!("seed {seed}: {message}")))
        })
    }
}

struct Fault(String);

type Checked<T = ()> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

fn ensure(condition: bool, message: impl FnOnce() -> String) -> Checked {
    if condition { Ok(()) } else { Err(Fault(message())) }
}

/// The run that the others are compared with.
struct Reference {
    scenario: Scenario,
    seed: u64,
    /// By tick, from 0.
    hashes: Vec<u64>,
    /// The inputs that lead from each tick to the next.
    inputs: Vec<Vec<String>>,
    outcome: Option<Outcome>,
    replay: Vec<u8>,
}

impl Reference {
    fn record(scenario: &Scenario, seed: u64, ticks_max: u64) -> Checked<Self> {
        let mut simulation = Simulation::new(scenario, seed)?;
        let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new())?;
        let (mut hashes, mut inputs) = (vec![simulation.hash()], Vec::new());
        while simulation.tick() < ticks_max && simulation.step()? {
            recorder.record(&simulation)?;
            // Small chunks give the checks of cut files something to keep.
            if simulation.tick().is_multiple_of(4) {
                recorder.flush()?;
            }
            hashes.push(simulation.hash());
            inputs.push(
                simulation.last_tick().inputs().iter().map(|(_, input)| input.clone()).collect(),
            );
        }
        ensure(!inputs.is_empty(), || "the scenario runs no tick".to_owned())?;
        let (outcome, replay) = (simulation.outcome().cloned(), recorder.finish(&simulation)?);
        Ok(Self { scenario: scenario.clone(), seed, hashes, inputs, outcome, replay })
    }

    fn ticks(&self) -> u64 {
        self.inputs.len() as u64
    }

    fn start(&self) -> Checked<Simulation> {
        Ok(Simulation::new(&self.scenario, self.seed)?)
    }

    /// Runs the next tick with the reference's inputs, and compares.
    fn step(&self, simulation: &mut Simulation) -> Checked {
        let inputs: Vec<&str> =
            self.inputs[simulation.tick() as usize].iter().map(String::as_str).collect();
        simulation.step_with(&inputs)?;
        self.compare(simulation)
    }

    fn compare(&self, simulation: &Simulation) -> Checked {
        let tick = simulation.tick();
        if simulation.hash() != self.hashes[tick as usize] {
            let recorded = crate::Replay::from_bytes(self.replay.clone())?.state_at(tick)?;
            let now = simulation.snapshot()?;
            let detail = recorded.differences(&now).next().map_or_else(
                || "in its hash alone".to_owned(),
                |found| {
                    format!(
                        "at `{}` of entity {}: {} against {}",
                        found.field, found.entity, found.left, found.right
                    )
                },
            );
            return Err(Fault(format!("tick {tick} differs {detail}")));
        }
        let expected = self.outcome.as_ref().filter(|_| tick == self.ticks());
        ensure(simulation.outcome() == expected, || format!("tick {tick} differs in its outcome"))
    }
}
