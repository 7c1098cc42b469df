//! Runs a replay again with today's build, and finds where the two first part.

use std::{fmt, ops::ControlFlow};

use super::{Level, Replay};
use crate::{
    Contrast, Difference, Error, Id, Outcome, Panic, Result, Scenario, Shown, Simulation, Tracking,
};

/// The most differing fields that a [`Divergence`] lists.
pub(crate) const DIFFERENCES_MAX: usize = 20;

/// What [`Replay::verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The rules version that today's build ran.
    pub rules_version: u32,
    /// `None` if every tick matched.
    pub divergence: Option<Divergence>,
    /// The game's panic in a recorded tick, or in the one that a recorded panic had stopped.
    pub panic: Option<Panic>,
}

/// The first tick at which two runs differ: a replay and today's run, or two replays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick.
    pub tick: u64,
    /// The hash that was recorded for it.
    pub recorded_hash: u64,
    /// Today's hash.
    pub hash: u64,
    /// Up to 20 of the fields that differ, by entity id, with the recorded value on the left.
    /// A replay of level `inputs` can name only the `outcome`, or a recorded `input` that is refused.
    pub differences: Vec<Difference>,
    /// What that tick did to those fields in each run, as far as that is known.
    pub causes: Vec<Contrast>,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "diverges at tick {}: ", self.tick)?;
        let Some(Difference { entity, name, field, left, right }) = self.differences.first() else {
            return write!(
                f,
                "the hash was {:016x}, and is now {:016x}",
                self.recorded_hash, self.hash
            );
        };
        match *entity {
            Id::WORLD => write!(f, "world, `{field}` was {left}, and is now {right}"),
            _ => write!(f, "{name} #{entity}, `{field}` was {left}, and is now {right}"),
        }
    }
}

impl Replay {
    /// Checks the file, then runs `scenario` with the recorded seed and inputs, and compares every
    /// tick. `scenario` is usually [`Games::reload`](crate::Games::reload) of the replay's own.
    /// No player is started.
    pub fn verify(&mut self, scenario: &Scenario) -> Result<Verdict> {
        self.check()?;
        let (mut simulation, divergence) = self.follow(scenario, self.ticks())?;
        if simulation.panic().is_none() {
            // The running hash cannot see a write that went around the ledger.
            simulation.check_ledger()?;
        }
        if divergence.is_none() {
            self.meet_panic(&mut simulation);
        }
        let rules_version = scenario.any_game().rules_version();
        Ok(Verdict { rules_version, divergence, panic: simulation.panic().cloned() })
    }

    /// Tries the tick that a recorded panic stopped. The simulation keeps a panic that comes again.
    pub(super) fn meet_panic(&self, simulation: &mut Simulation) {
        let _ = match self.panic().map(|panic| &panic.inputs) {
            Some(Some(inputs)) => {
                simulation.step_with(&Vec::from_iter(inputs.iter().map(String::as_str))).map(drop)
            }
            Some(None) => simulation.try_readers(),
            None => Ok(()),
        };
    }

    /// Runs `scenario` up to `tick` with the recorded seed and inputs. Fails if it diverges.
    pub fn resimulate(&mut self, scenario: &Scenario, tick: u64) -> Result<Simulation> {
        self.check_holds(tick)?;
        match self.follow(scenario, tick)? {
            (simulation, None) => Ok(simulation),
            (_, Some(divergence)) => Err(Error::bad_input(format!("the replay {divergence}"))),
        }
    }

    fn follow(
        &mut self,
        scenario: &Scenario,
        until: u64,
    ) -> Result<(Simulation, Option<Divergence>)> {
        let mut simulation =
            Simulation::forked(scenario, self.header().seed, &self.header().forks)?;
        simulation.set_tracking(Tracking::Hashes);
        let (last_tick, is_complete, outcome) =
            (self.ticks(), self.is_complete(), self.outcome().cloned());
        let recorded_sides = self.header().sides.clone();
        let diverge = |simulation: &Simulation,
                       tick,
                       recorded_hash,
                       difference: Option<Difference>| Divergence {
            tick,
            recorded_hash,
            hash: simulation.hash(),
            differences: Vec::from_iter(difference),
            causes: Vec::new(),
        };
        let compare = |simulation: &Simulation, recorded_hash: u64| {
            let tick = simulation.tick();
            if simulation.hash() != recorded_hash {
                return Some(diverge(simulation, tick, recorded_hash, None));
            }
            // A file cut short does not say whether its last tick ended the run.
            let recorded = outcome.as_ref().filter(|_| tick == last_tick);
            let winner = |outcome: Option<&Outcome>| outcome.map(|outcome| outcome.winner);
            (winner(recorded) != winner(simulation.outcome()) && (is_complete || tick < last_tick))
                .then(|| {
                    let (left, right) = (
                        describe(recorded, &recorded_sides),
                        describe(simulation.outcome(), scenario.sides()),
                    );
                    diverge(
                        simulation,
                        tick,
                        recorded_hash,
                        Some(Difference::of_world("outcome", left, right)),
                    )
                })
        };

        let mut found = compare(&simulation, self.header().start_hash);
        if found.is_none() {
            found = self.for_each_tick(1..=until, |record| {
                let inputs = record.input_texts();
                let found = match simulation.step_with(&inputs) {
                    Ok(_) => compare(&simulation, record.hash()),
                    Err(refusal) => {
                        let (field, left, right) = match refusal.panic() {
                            Some(panic) => ("panic", "none".to_owned(), panic.message.clone()),
                            None => ("input", inputs.join("; "), format!("refused: {refusal}")),
                        };
                        let found =
                            Difference::of_world(field, Shown::Text(left), Shown::Text(right));
                        Some(diverge(&simulation, record.tick(), record.hash(), Some(found)))
                    }
                };
                Ok(found.map_or(ControlFlow::Continue(()), ControlFlow::Break))
            })?;
        }
        if let Some(divergence) = &mut found
            && divergence.differences.is_empty()
            && self.header().level == Level::Full
        {
            let (recorded, now) = (self.state_at(divergence.tick)?, simulation.snapshot()?);
            divergence.differences.extend(recorded.differences(&now).take(DIFFERENCES_MAX));
            divergence.causes = self.contrast_with_today(scenario, divergence)?;
        }
        Ok((simulation, found))
    }
}

pub(crate) fn describe(outcome: Option<&Outcome>, sides: &[String]) -> Shown {
    Shown::Text(outcome.map_or_else(|| "undecided".to_owned(), |outcome| outcome.describe(sides)))
}
