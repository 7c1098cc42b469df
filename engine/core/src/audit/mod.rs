//! Hunts nondeterminism: one run is watched stage by stage, and then repeated in other ways.
//! docs/debugging.md describes it.

mod locate;
mod probes;
mod watch;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use watch::{Digests, Watched};

use crate::{
    Difference, Error, ErrorKind, Level, Recorder, Replay, Result, Stage, Tracking, Trial,
};

/// Unless told how far to go, an audit stops after this many values and edits, summed over its ticks.
const WORK_MAX: u64 = 2_000_000;
/// One probe builds a world for each tick.
const WORK_PER_TICK: u64 = 2000;
const TICKS_MIN: u64 = 3;

/// A way to run the same thing again, which must change nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Probe {
    /// The first run, which is held to the engine's rules after each stage.
    Rules,
    /// A second run, just like the first.
    Twice,
    /// With no recording, as in a sweep.
    Untracked,
    /// In a world that has run another seed.
    Reused,
    /// On 1, 2 and 8 threads, with even the smallest job split.
    Threads,
    /// With the entities' storage shuffled before each tick.
    Scramble,
    /// Each tick in a new world, restored from a snapshot.
    Restore,
    /// With the scenario's players deciding again.
    Players,
}

impl Probe {
    /// Every probe, in the order to try them.
    pub const ALL: &[Self] = &[
        Self::Rules,
        Self::Twice,
        Self::Untracked,
        Self::Threads,
        Self::Scramble,
        Self::Restore,
        Self::Reused,
        Self::Players,
    ];

    /// Its name in reports and JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Twice => "twice",
            Self::Untracked => "untracked",
            Self::Reused => "reused",
            Self::Threads => "threads",
            Self::Scramble => "scramble",
            Self::Restore => "restore",
            Self::Players => "players",
        }
    }
}

/// A fault that an audit found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What brought it out.
    pub probe: Probe,
    /// What happened, in a few words.
    pub message: String,
    /// What usually causes that.
    pub advice: &'static str,
    /// The first tick that shows it; 0 is spawning.
    pub tick: u64,
    /// The stage that it is in, or the few that it is narrowed to. None, outside the stages.
    pub stages: Vec<Stage>,
    /// Those stages' systems.
    pub systems: Vec<String>,
    /// Up to 20 fields, with what was expected on the left.
    pub differences: Vec<Difference>,
}

/// A first run, which the probes are compared with.
pub struct Audit {
    trial: Trial,
    reference: Reference,
    replay: Replay,
    /// What ended the first run.
    breach: Option<Finding>,
}

#[derive(Default, Serialize, Deserialize)]
struct Reference {
    /// By tick, from 0.
    ticks: Vec<Step>,
    replay: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
struct Step {
    inputs: Vec<String>,
    digests: Digests,
    hash: u64,
}

impl Step {
    fn inputs(&self) -> Vec<&str> {
        self.inputs.iter().map(String::as_str).collect()
    }
}

impl Audit {
    /// Makes the first run. A trial with no last tick is stopped after about a second's work.
    pub fn new(trial: &Trial) -> Result<Self> {
        let mut run = Watched::start(trial)?;
        run.simulation.set_tracking(Tracking::Causes);
        let mut replay = Vec::new();
        let mut recorder = Recorder::start(&mut run.simulation, Level::Full, &mut replay)?;
        let mut ticks = vec![Step { hash: run.simulation.hash(), ..Step::default() }];
        let (mut step, mut work, mut breach) = (trial.stepper(), 0, None);
        let mut state = run.simulation.snapshot()?;
        while trial.last_tick < u64::MAX || work < WORK_MAX || run.simulation.tick() < TICKS_MIN {
            let stepped;
            (stepped, state) = run.step_checking(state, &mut step);
            match stepped? {
                ControlFlow::Continue(true) => {}
                ControlFlow::Continue(false) => break,
                ControlFlow::Break(finding) => {
                    breach = Some(finding.in_game(&run.simulation));
                    break;
                }
            }
            recorder.record(&run.simulation)?;
            let record = run.simulation.last_tick();
            state.advance(&record)?;
            let inputs = record.input_texts().into_iter().map(str::to_owned).collect();
            ticks.push(Step { inputs, digests: run.digests(), hash: record.hash() });
            work += run.simulation.weight()? + run.simulation.ledger().books.edits + WORK_PER_TICK;
        }
        match breach {
            Some(_) => recorder.flush()?,
            None if ticks.len() == 1 => {
                return Err(Error::bad_input("the run has no tick to audit"));
            }
            None => drop(recorder.finish(&run.simulation)?),
        }
        Ok(Self { breach, ..Self::against(trial, Reference { ticks, replay })? })
    }

    fn against(trial: &Trial, reference: Reference) -> Result<Self> {
        let replay = Replay::from_bytes(reference.replay.clone())?;
        Ok(Self { trial: trial.clone(), reference, replay, breach: None })
    }

    /// The first run, for another process of the same build to compare with. It is not a file format.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.reference).expect("plain data can always be encoded")
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(trial: &Trial, bytes: &[u8]) -> Result<Self> {
        let reference = postcard::from_bytes::<Reference>(bytes).ok();
        let reference = reference.filter(|reference| !reference.ticks.is_empty());
        let refusal =
            || Error::new(ErrorKind::BadInput, "these bytes are not an audit's first run");
        Self::against(trial, reference.ok_or_else(refusal)?)
    }

    /// How many ticks it covers.
    pub fn ticks(&self) -> u64 {
        self.reference.ticks.len() as u64 - 1
    }

    /// Whether those reach the run's outcome.
    pub fn is_whole(&self) -> bool {
        self.replay.outcome().is_some()
    }

    /// Whether a probe has anything to try: there may be no players to ask.
    pub fn has_use_for(&self, probe: Probe) -> bool {
        probe != Probe::Players || self.trial.inputs.is_none() && self.trial.scenario.takes_inputs()
    }

    /// Tries one probe. Once it has found something, `pause` is called between some repeats of a
    /// stage: let it take over a second, and the stage that reads a clock will give itself away.
    pub fn probe(&mut self, probe: Probe, pause: &(dyn Fn() + Sync)) -> Result<Option<Finding>> {
        if probe == Probe::Rules {
            return Ok(self.breach.clone());
        }
        let Some(found) = self.repeat(probe, self.ticks(), pause)? else { return Ok(None) };
        // What differs by chance can first show under any probe.
        for _ in 0..if probe == Probe::Twice { 0 } else { 3 } {
            if let Some(by_chance) = self.repeat(Probe::Twice, found.tick, pause)? {
                return Ok(Some(by_chance));
            }
        }
        Ok(Some(found))
    }
}
