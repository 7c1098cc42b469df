//! Runs a replay again with today's build, and finds where the two first part.

use std::{fmt, ops::ControlFlow};

use super::{Level, Replay};
use crate::{Difference, Error, Id, Outcome, Result, Scenario, Shown, Simulation, Tracking};

/// The most differing fields that a [`Divergence`] lists.
const DIFFERENCES_MAX: usize = 20;

/// What [`Replay::verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The rules version that today's build ran.
    pub rules_version: u32,
    /// `None` if every tick matched.
    pub divergence: Option<Divergence>,
}

/// The first tick at which a replay and today's run differ.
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
        let (simulation, divergence) = self.follow(scenario, self.ticks())?;
        // The running hash cannot see a write that went around the ledger.
        simulation.check_ledger()?;
        Ok(Verdict { rules_version: scenario.any_game().rules_version(), divergence })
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
        let mut simulation = Simulation::new(scenario, self.header().seed)?;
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
                let inputs: Vec<&str> =
                    record.inputs().iter().map(|(_, input)| input.as_str()).collect();
                let found = match simulation.step_with(&inputs) {
                    Ok(_) => compare(&simulation, record.hash()),
                    Err(refusal) => {
                        let (left, right) = (
                            Shown::Text(inputs.join("; ")),
                            Shown::Text(format!("refused: {refusal}")),
                        );
                        Some(diverge(
                            &simulation,
                            record.tick(),
                            record.hash(),
                            Some(Difference::of_world("input", left, right)),
                        ))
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
        }
        Ok((simulation, found))
    }
}

fn describe(outcome: Option<&Outcome>, sides: &[String]) -> Shown {
    Shown::Text(outcome.map_or_else(|| "undecided".to_owned(), |outcome| outcome.describe(sides)))
}
