//! Finds where two runs first part, and what each did there.

use std::ops::ControlFlow;

use super::{
    Divergence, Replay,
    verify::{DIFFERENCES_MAX, describe},
};
use crate::{
    Contrast, Difference, Error, Level, Result, Scenario, Shown, Simulation, Tracking,
    explain::Explainer,
};

/// Hashes are compared this many at a time, which bounds the memory.
const BATCH_TICKS: u64 = 1 << 14;

impl Replay {
    /// The first tick at which two replays of one game differ, with this one on the left; `None` if
    /// they have the same states and the same end. Where the states agree but one replay ends, the
    /// field is `outcome` or `ticks` of `world`.
    pub fn diff(&mut self, other: &mut Self) -> Result<Option<Divergence>> {
        let (ours, theirs) = (&self.header().game, &other.header().game);
        if ours != theirs {
            return Err(Error::bad_input(format!(
                "one replay is of {ours} and the other of {theirs}: they have no fields in common"
            )));
        }
        let shared = self.ticks().min(other.ticks());
        let mut hashes = (self.header().start_hash, other.header().start_hash);
        let mut tick = 0;
        while hashes.0 == hashes.1 && tick < shared {
            let (first, last) = (tick + 1, shared.min(tick.saturating_add(BATCH_TICKS)));
            for pair in self.hashes(first, last)?.into_iter().zip(other.hashes(first, last)?) {
                (tick, hashes) = (tick + 1, pair);
                if pair.0 != pair.1 {
                    break;
                }
            }
        }
        let (recorded_hash, hash) = hashes;
        let (differences, causes) = Default::default();
        let mut found = Divergence { tick, recorded_hash, hash, differences, causes };
        if recorded_hash == hash {
            let difference = self.difference_of_ends(other, &mut found.tick);
            return Ok(difference.map(|one| Divergence { differences: vec![one], ..found }));
        }
        match self.explain(other, &mut found) {
            // Such a replay has only its hashes once its game is gone or plays it otherwise.
            Err(_) if [&*self, other].iter().any(|one| one.header().level == Level::Inputs) => {}
            explained => explained?,
        }
        Ok(Some(found))
    }

    fn hashes(&mut self, first: u64, last: u64) -> Result<Vec<u64>> {
        let mut hashes = Vec::new();
        self.for_each_tick(first..=last, |record| {
            hashes.push(record.hash());
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        Ok(hashes)
    }

    /// For two replays that agree up to `tick`, which is the last of one or both.
    fn difference_of_ends(&self, other: &Self, tick: &mut u64) -> Option<Difference> {
        let ends = [self, other].map(|replay| {
            let outcome = replay.outcome().filter(|_| replay.ticks() == *tick);
            match replay.panic().filter(|_| replay.ticks() == *tick) {
                Some(panic) => Shown::Text(format!("a panic ({})", panic.message)),
                None => describe(outcome, &replay.header().sides),
            }
        });
        let [left, right] = ends;
        if left != right {
            return Some(Difference::of_world("outcome", left, right));
        }
        let [left, right] = [self, other].map(|replay| Shown::Int(replay.ticks().cast_signed()));
        *tick += 1;
        (left != right).then(|| Difference::of_world("ticks", left, right))
    }

    fn explain(&mut self, other: &mut Self, found: &mut Divergence) -> Result<()> {
        let (left, right) = (self.state(found.tick)?, other.state(found.tick)?);
        found.differences.extend(left.differences(&right).take(DIFFERENCES_MAX));
        if found.tick > 0 {
            let (ours, theirs) = (self.scenario().ok(), other.scenario().ok());
            found.causes = self.at_tick(found.tick, |before, record| {
                let left = Explainer::new(ours.as_ref(), before, record)?.with_workings();
                other.at_tick(found.tick, |before, record| {
                    let right = Explainer::new(theirs.as_ref(), before, record)?.with_workings();
                    Ok(left.contrast(&right, &found.differences))
                })
            })?;
        }
        Ok(())
    }

    /// Runs the tick that diverged once more, now keeping its causes. Gives none if it comes out
    /// a third way, as when the game is not deterministic.
    pub(super) fn contrast_with_today(
        &mut self,
        today: &Scenario,
        found: &Divergence,
    ) -> Result<Vec<Contrast>> {
        if found.tick == 0 {
            return Ok(Vec::new());
        }
        let recorded = self.scenario().ok();
        let mut simulation = Simulation::forked(today, self.header().seed, &self.header().forks)?;
        self.at_tick(found.tick, |before, record| {
            simulation.set_tracking(Tracking::Causes);
            let mut rerun = || {
                simulation.restore(before)?;
                let before = simulation.snapshot()?;
                simulation.step_with(&record.input_texts()).map(|_| before)
            };
            let Some(before_today) = rerun().ok().filter(|_| simulation.hash() == found.hash)
            else {
                return Ok(Vec::new());
            };
            let now = simulation.last_tick();
            let left = Explainer::new(recorded.as_ref(), before, record)?.with_workings();
            let right = Explainer::new(Some(today), &before_today, &now)?.with_workings();
            Ok(left.contrast(&right, &found.differences))
        })
    }
}
