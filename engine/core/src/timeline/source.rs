//! Where a timeline's ticks come from: a full replay's records, or a simulation that is run again.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::ControlFlow,
};

use super::checkpoints::Checkpoints;
use crate::{
    Error, Fork, Level, Outcome, Replay, Result, Scenario, Seat, Simulation, Snapshot, TickRecord,
    Tracking,
};

/// How far ahead of need a replay is read.
const AHEAD_TICKS_MAX: u64 = 256;
const AHEAD_BYTES_MAX: usize = 64 << 10;

/// A [`TickRecord`] that borrows nothing.
pub(super) struct Tick {
    number: u64,
    hash: u64,
    inputs: Vec<(Seat, String)>,
    journal: Vec<u8>,
    outcome: Option<Outcome>,
}

impl Tick {
    fn of(record: &TickRecord, outcome: Option<&Outcome>) -> Self {
        Self {
            number: record.tick(),
            hash: record.hash(),
            inputs: record.inputs().to_vec(),
            journal: record.journal.to_vec(),
            outcome: outcome.cloned(),
        }
    }

    pub(super) fn record(&self) -> TickRecord<'_> {
        let (inputs, journal) = (self.inputs.as_slice().into(), &self.journal);
        TickRecord { tick: self.number, hash: self.hash, inputs, journal }
    }

    pub(super) fn apply(&self, state: &mut Snapshot) -> Result<()> {
        state.advance(&self.record())?;
        state.outcome.clone_from(&self.outcome);
        Ok(())
    }

    /// About how many bytes it takes.
    pub(super) fn weight(&self) -> usize {
        let inputs: usize = self.inputs.iter().map(|(_, input)| input.len()).sum();
        size_of::<Self>() + self.journal.len() + inputs
    }
}

/// A place in a source. Reading on from it is cheap.
#[derive(Default)]
pub(super) struct Reader {
    ahead: VecDeque<Tick>,
    simulation: Option<Simulation>,
}

enum Script {
    Replay(Box<Replay>),
    /// The one simulation that asks the players, and what they have answered. It never goes back.
    Live {
        leader: Box<Simulation>,
        inputs: BTreeMap<u64, Vec<(Seat, String)>>,
        /// What stopped its next tick.
        failure: Option<Error>,
    },
}

pub(super) struct Source {
    script: Script,
    /// `None` for a full replay, which has states of its own.
    rerun: Option<(Scenario, Checkpoints)>,
}

impl Source {
    pub(super) fn of_replay(mut replay: Replay, scenario: Option<&Scenario>) -> Result<Self> {
        let rerun = match (replay.header().level, scenario) {
            (Level::Full, _) => None,
            (_, Some(scenario)) => {
                let start = replay.resimulate(scenario, 0)?.snapshot()?;
                Some((scenario.clone(), Checkpoints::new(&start)))
            }
            (_, None) => {
                return Err(Error::bad_input("a replay of level `inputs` needs its game"));
            }
        };
        Ok(Self { script: Script::Replay(Box::new(replay)), rerun })
    }

    pub(super) fn live(mut leader: Simulation, start: &Snapshot) -> Self {
        leader.set_tracking(Tracking::Causes);
        let rerun = Some((leader.scenario().clone(), Checkpoints::new(start)));
        let (leader, inputs) = (Box::new(leader), BTreeMap::new());
        Self { script: Script::Live { leader, inputs, failure: None }, rerun }
    }

    pub(super) fn forks(&self) -> &[Fork] {
        match &self.script {
            Script::Replay(replay) => &replay.header().forks,
            Script::Live { leader, .. } => leader.forks(),
        }
    }

    pub(super) fn charted(&self) -> u64 {
        self.rerun.as_ref().map_or(self.last_tick(), |(_, checkpoints)| checkpoints.reached())
    }

    /// Why the ticks stop, if the run has no outcome.
    pub(super) fn breakage(&self) -> String {
        match &self.script {
            Script::Live { failure, .. } => failure.iter().map(Error::to_string).collect(),
            Script::Replay(replay) => match replay.panic() {
                Some(panic) => panic.to_string(),
                None if replay.is_complete() => "the run was stopped here".to_owned(),
                None => "the replay was cut short here".to_owned(),
            },
        }
    }

    pub(super) fn last_tick(&self) -> u64 {
        match &self.script {
            Script::Replay(replay) => replay.ticks(),
            Script::Live { leader, .. } => leader.tick(),
        }
    }

    pub(super) fn is_growing(&self) -> bool {
        matches!(&self.script, Script::Live { leader, failure: None, .. } if leader.outcome().is_none())
    }

    pub(super) fn state_at(&mut self, reader: &mut Reader, tick: u64) -> Result<Snapshot> {
        match (&mut self.script, &self.rerun) {
            (Script::Replay(replay), None) => replay.state_at(tick),
            _ => self.simulate(reader, tick)?.snapshot(),
        }
    }

    /// The tick with this number, which may be the next one of a live run; `None` past the end.
    pub(super) fn tick(&mut self, reader: &mut Reader, number: u64) -> Result<Option<Tick>> {
        if number > self.last_tick() {
            return self.grow();
        }
        if self.rerun.is_none() {
            return self.recorded(reader, number).map(Some);
        }
        self.simulate(reader, number - 1)?;
        let simulation = self.simulate(reader, number)?;
        Ok(Some(Tick::of(&simulation.last_tick(), simulation.outcome())))
    }

    fn grow(&mut self) -> Result<Option<Tick>> {
        let (Script::Live { leader, inputs, failure }, Some((_, checkpoints))) =
            (&mut self.script, &mut self.rerun)
        else {
            return Ok(None);
        };
        if failure.is_some()
            || !leader.step().inspect_err(|error| *failure = Some(error.clone()))?
        {
            return Ok(None);
        }
        let tick = Tick::of(&leader.last_tick(), leader.outcome());
        if !tick.inputs.is_empty() {
            inputs.insert(tick.number, tick.inputs.clone());
        }
        checkpoints.pass(leader)?;
        Ok(Some(tick))
    }

    /// A tick as the script has it. Only a full replay's has causes, and a live run's has no hash.
    fn recorded(&mut self, reader: &mut Reader, number: u64) -> Result<Tick> {
        let replay = match &mut self.script {
            Script::Replay(replay) => replay,
            Script::Live { inputs, .. } => {
                let inputs = inputs.get(&number).cloned().unwrap_or_default();
                return Ok(Tick { number, hash: 0, inputs, journal: Vec::new(), outcome: None });
            }
        };
        if reader.ahead.front().is_none_or(|tick| tick.number != number) {
            reader.ahead.clear();
            let (last, outcome, mut bytes) = (replay.ticks(), replay.outcome().cloned(), 0);
            replay.for_each_tick(number..=number.saturating_add(AHEAD_TICKS_MAX), |record| {
                let tick = Tick::of(record, outcome.as_ref().filter(|_| record.tick() == last));
                bytes += tick.weight();
                reader.ahead.push_back(tick);
                Ok(if bytes < AHEAD_BYTES_MAX {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })?;
        }
        let missing = || Error::bad_input(format!("the replay has no tick {number}"));
        reader.ahead.pop_front().ok_or_else(missing)
    }

    /// Brings the reader's simulation to a tick, from where it is or from a checkpoint.
    fn simulate<'a>(&mut self, reader: &'a mut Reader, tick: u64) -> Result<&'a Simulation> {
        let (scenario, checkpoints) = self.rerun.as_ref().expect("this source is simulated");
        let nearest = checkpoints.before(tick);
        // Taken out, so that one that fails is never used again.
        let mut simulation = match reader.simulation.take() {
            Some(simulation) if (nearest.saturating_sub(1)..=tick).contains(&simulation.tick()) => {
                simulation
            }
            earlier => {
                let state = checkpoints.load(nearest)?;
                let fresh = || Simulation::forked(scenario, state.seed, self.forks());
                let mut simulation = earlier.map_or_else(fresh, Ok)?;
                simulation.restore(&state)?;
                simulation.set_tracking(Tracking::Causes);
                simulation
            }
        };
        while simulation.tick() < tick {
            let wanted = self.recorded(reader, simulation.tick() + 1)?;
            let inputs: Vec<&str> = wanted.inputs.iter().map(|(_, input)| input.as_str()).collect();
            let is_live = matches!(self.script, Script::Live { .. });
            if !simulation.step_with(&inputs)? || !(is_live || simulation.hash() == wanted.hash) {
                return Err(Error::bad_input(format!(
                    "the replay diverges at tick {}: this build plays it otherwise",
                    wanted.number
                )));
            }
            if let Some((_, checkpoints)) = &mut self.rerun {
                checkpoints.pass(&simulation)?;
            }
        }
        Ok(reader.simulation.insert(simulation))
    }
}
