//! Takes out the inputs that do not matter.

use super::{Candidate, Shrinker, cuts::chunks};
use crate::{InputsFile, Trial};

/// A round of turns: runs of inputs this short are tried at every offset.
const TURNS_MAX: usize = 4;
/// Of this few inputs, every two are tried together, as a step and the step back must be.
const PAIRS_FROM: usize = 64;

impl Shrinker<'_> {
    pub(super) fn cut_inputs(&mut self) -> bool {
        let count = |this: &Self| this.status().inputs;
        let before = count(self);
        let Some(mut run) = (before > 0).then(|| self.prepare(self.best.tree.clone())).flatten()
        else {
            return false;
        };
        // Powers of two keep players' turns in step.
        let mut size = before.next_power_of_two();
        while size > TURNS_MAX {
            for range in chunks(count(self), size) {
                self.try_without(&mut run, |position| range.contains(&position));
            }
            size /= 2;
        }
        for size in (1..=TURNS_MAX).rev() {
            for start in (0..count(self)).rev() {
                self.try_without(&mut run, |position| (start..start + size).contains(&position));
            }
        }
        if count(self) == before && before <= PAIRS_FROM {
            for (one, other) in (0..before).rev().flat_map(|one| (0..one).map(move |to| (one, to)))
            {
                self.try_without(&mut run, |position| position == one || position == other);
            }
        }
        count(self) < before
    }

    /// An input that is refused without those that were taken out goes with them.
    fn try_without(&mut self, run: &mut Candidate, is_out: impl Fn(usize) -> bool) {
        let Some(inputs) = self.best.trial.inputs.clone().filter(|_| self.goes_on()) else {
            return;
        };
        let kept = inputs.iter().enumerate().filter(|(position, _)| !is_out(*position));
        let kept: InputsFile = kept.map(|(_, input)| input.to_owned()).collect();
        if kept.unused() == inputs.unused() {
            return;
        }
        let trial = Trial {
            scenario: run.simulation.scenario().clone(),
            inputs: Some(kept.lenient()),
            last_tick: self.last_tick,
            ..self.best.trial.clone()
        };
        run.simulation.restart(trial.seed);
        if let Some(found) = self.attempt(&trial, &mut run.simulation, &run.goal) {
            self.best.trial = found;
        }
    }
}
