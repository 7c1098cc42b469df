//! One run, as the recipe that makes it again.

use std::{io::Write, ops::ControlFlow};

use crate::{
    Condition, Error, Evidence, Fork, InputsFile, Level, Panic, Recorder, Replay, Result, Scenario,
    Simulation, Tracking,
};

/// All that fixes a run: what a test, a search or a shrink hands back to be recorded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The scenario.
    pub scenario: Scenario,
    /// The seed.
    pub seed: u64,
    /// The inputs. With none, the scenario's players decide.
    pub inputs: Option<InputsFile>,
    /// The last tick to run.
    pub last_tick: u64,
    pub(crate) forks: Vec<Fork>,
}

/// What a search or a shrink looks for.
#[derive(Debug)]
#[non_exhaustive]
pub enum Goal {
    /// A tick at which a condition holds.
    Holds(Condition),
    /// A panic: one [like](Panic::is_like) this, or else any.
    Panics(Option<Panic>),
}

impl Goal {
    /// The values behind its condition at the last tick of `trial`.
    pub fn evidence(&self, trial: &Trial) -> Result<Vec<Evidence>> {
        let Self::Holds(condition) = self else { return Ok(Vec::new()) };
        let (mut simulation, mut step) = (trial.start()?, trial.stepper());
        while step(&mut simulation)? {}
        Ok(condition.evidence(&simulation))
    }

    /// Steps until the goal is met, and says whether it was. Another panic is an error.
    #[inline]
    pub(crate) fn pursue(
        &self,
        simulation: &mut Simulation,
        mut step: impl FnMut(&mut Simulation) -> Result<bool>,
    ) -> Result<bool> {
        if let Err(error) = simulation.check_unbroken() {
            return self.excuse(error);
        }
        loop {
            if matches!(self, Self::Holds(condition) if condition.holds(simulation)) {
                return Ok(true);
            }
            match step(simulation) {
                Ok(true) => {}
                Ok(false) if matches!(self, Self::Holds(_)) => return Ok(false),
                // `run` would go on to print them.
                Ok(false) => {
                    return simulation
                        .try_metrics()
                        .map_or_else(|error| self.excuse(error), |_| Ok(false));
                }
                Err(error) => return self.excuse(error),
            }
        }
    }

    /// True for the panic that is sought; any other error is given back.
    fn excuse(&self, error: Error) -> Result<bool> {
        match (self, error.panic()) {
            (Self::Panics(like), Some(panic)) if like.iter().all(|like| like.is_like(panic)) => {
                Ok(true)
            }
            _ => Err(error),
        }
    }
}

impl Trial {
    /// A whole run, played by the scenario's players.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        let scenario = scenario.clone();
        Self { scenario, seed, inputs: None, last_tick: u64::MAX, forks: Vec::new() }
    }

    /// The run that a replay holds, with the tick of its panic if it has one.
    pub fn of(replay: &mut Replay, scenario: &Scenario) -> Result<Self> {
        let (seed, forks) = (replay.header().seed, replay.header().forks.clone());
        let whole = Self::new(scenario, seed);
        let last_tick = replay.panic().map_or(replay.ticks(), |panic| whole.reach(panic));
        // Only the players can repeat a panic of their own.
        let needs_players = replay.panic().is_some_and(Panic::is_between_ticks);
        let inputs = (scenario.takes_inputs() && !needs_players)
            .then(|| replay.inputs_after(0))
            .transpose()?;
        Ok(Self { inputs, last_tick, forks, ..whole })
    }

    /// The last tick that it must be let run, to meet this panic again.
    pub fn reach(&self, panic: &Panic) -> u64 {
        // With no players, only the metrics are left to have panicked, and they do where it stops.
        panic.tick - u64::from(panic.is_between_ticks() && !self.scenario.takes_inputs())
    }

    /// Whether it takes a [`Fork`] on its way.
    pub fn is_forked(&self) -> bool {
        !self.forks.is_empty()
    }

    /// Runs it into a replay. A panic or a refused input ends the replay, and is no error here.
    pub fn record<W: Write>(&self, level: Level, out: W) -> Result<W> {
        let (mut simulation, mut step) = (self.start()?, self.stepper());
        let mut recorder = Recorder::start(&mut simulation, level, out)?;
        while step(&mut simulation).unwrap_or(false) {
            recorder.record(&simulation)?;
        }
        let _ = simulation.try_metrics();
        recorder.finish(&simulation)
    }

    pub(crate) fn start(&self) -> Result<Simulation> {
        Simulation::forked(&self.scenario, self.seed, &self.forks)
    }

    /// What takes a simulation through it, a tick a call.
    pub(crate) fn stepper(&self) -> impl FnMut(&mut Simulation) -> Result<bool> + use<> {
        let (mut inputs, last_tick) = (self.inputs.clone(), self.last_tick);
        move |simulation| match &mut inputs {
            _ if simulation.tick() >= last_tick => Ok(false),
            Some(inputs) => inputs.step(simulation),
            None => simulation.step(),
        }
    }

    /// Has `play` step `simulation`, which is at its tick 0, and gives the run as it really went:
    /// as far as it got, and on the inputs that were taken.
    pub(crate) fn transcribe<T>(
        &self,
        simulation: &mut Simulation,
        play: impl FnOnce(&mut Simulation, &mut dyn FnMut(&mut Simulation) -> Result<bool>) -> Result<T>,
    ) -> (Result<T>, Self) {
        let (mut taken, mut step) = (Vec::new(), self.stepper());
        let takes_inputs = self.scenario.takes_inputs();
        if takes_inputs && simulation.tracking() == Tracking::Off {
            simulation.set_tracking(Tracking::Hashes);
        }
        let mut noting = |simulation: &mut Simulation| {
            let stepped = step(simulation)?;
            if stepped && takes_inputs {
                taken.extend(simulation.last_tick().input_texts().into_iter().map(str::to_owned));
            }
            Ok(stepped)
        };
        let result = simulation.guarding(|simulation| play(simulation, &mut noting));
        let last_tick = simulation.panic().map_or(simulation.tick(), |panic| self.reach(panic));
        let inputs = match simulation.panic().map(|panic| &panic.inputs) {
            // It was a player that panicked, so only the players can repeat it.
            Some(None) => self.inputs.clone(),
            last => takes_inputs
                .then(|| taken.into_iter().chain(last.into_iter().flatten().flatten().cloned()))
                .map(InputsFile::from_iter),
        };
        (result, Self { inputs, last_tick, ..self.clone() })
    }
}

impl Replay {
    /// The inputs of the ticks after `tick`, and of the one that panicked.
    pub fn inputs_after(&mut self, tick: u64) -> Result<InputsFile> {
        let mut inputs = Vec::new();
        self.for_each_tick(tick.saturating_add(1)..=self.ticks(), |record| {
            inputs.extend(record.input_texts().into_iter().map(str::to_owned));
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        inputs.extend(self.panic().and_then(|panic| panic.inputs.clone()).unwrap_or_default());
        Ok(inputs.into_iter().collect())
    }
}
