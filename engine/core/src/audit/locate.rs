//! Finds the stage in which a tick first went another way.

use super::{
    Audit, Probe,
    watch::{Digest, Digests},
};
use crate::{Dice, Result, Simulation, Stage};

/// How often a stage is repeated to see whether it varies.
const REHEARSALS: u32 = 16;

/// Which stages' digests can be believed. Diffs may hold bevy's ids or be lumped together, so that
/// they differ all the time and do no harm.
pub(super) struct Suspects {
    ticks: u64,
    false_alarms: [u64; 5],
    compares_diffs: bool,
}

impl Suspects {
    pub(super) fn new(probe: Probe) -> Self {
        Self { ticks: 0, false_alarms: [0; 5], compares_diffs: probe != Probe::Untracked }
    }

    /// Notes a tick whose states agreed.
    pub(super) fn clear(&mut self, tick: u64, [expected, found]: [Digests; 2]) {
        self.ticks = tick;
        for (stage, alarms) in self.false_alarms.iter_mut().enumerate() {
            *alarms += u64::from(tick > 0 && expected[stage] != found[stage]);
        }
    }

    /// The first stage that left something else, after those before it that cannot be seen into.
    pub(super) fn name(&self, [expected, found]: [Digests; 2]) -> Vec<Stage> {
        let mut unseen = Vec::new();
        for (position, stage) in Stage::ALL.into_iter().enumerate() {
            unseen.push(stage);
            let (expected, found) = (expected[position], found[position]);
            let is_noisy = self.ticks >= 2 && self.false_alarms[position] * 2 > self.ticks;
            let is_blind = match stage {
                Stage::BuildEdges | Stage::DecideIntents => {
                    is_noisy || expected.count + found.count == 0
                }
                Stage::ExecuteSkills => is_noisy || !self.compares_diffs,
                Stage::MergeDiffs | Stage::FilterDead => false,
            };
            match (is_blind, expected == found) {
                (true, _) => {}
                (false, true) => unseen.clear(),
                (false, false) => return unseen,
            }
        }
        // The difference is in what was spawned or reshaped when the tick ended.
        let has_merge_asked = expected[Stage::MergeDiffs as usize].count > 0;
        vec![if has_merge_asked { Stage::MergeDiffs } else { Stage::FilterDead }]
    }
}

impl Audit {
    /// Of several stages, drops those with no systems, and then tries each of the first three alone.
    pub(super) fn narrow(
        &mut self,
        mut stages: Vec<Stage>,
        probe: Probe,
        tick: u64,
        pause: &dyn Fn(),
    ) -> Result<Vec<Stage>> {
        let before = self.replay.state_at(tick - 1)?;
        let begin = || Simulation::for_rehearsals(&self.trial.scenario, before.seed());
        let mut simulation = begin()?;
        stages.retain(|&stage| !simulation.systems_in(stage).is_empty());
        if stages.len() < 2 || matches!(probe, Probe::Untracked | Probe::Reused) {
            return Ok(stages);
        }
        let inputs = self.reference.ticks[tick as usize].inputs();
        // A stage that runs again on the same scratch must come to the same diffs. Working
        // backward, the first one that does not is the one.
        let rehearse = |simulation: &mut Simulation, first| {
            simulation.rehearse(first, &inputs).then(|| Digest::of_diffs(simulation.world()))
        };
        let mut dice = Dice::from_seed(tick);
        for is_patient in [false, true].into_iter().take(1 + usize::from(probe == Probe::Twice)) {
            for &stage in stages.iter().rev().filter(|&&stage| stage < Stage::MergeDiffs) {
                let mut simulation = begin()?;
                simulation.restore(&before)?;
                simulation.set_items_per_task(None);
                let Some(expected) = rehearse(&mut simulation, Stage::BuildEdges) else { break };
                // A stage that uses up or piles up its scratch cannot be run alone.
                if rehearse(&mut simulation, stage).is_none_or(|again| is_spoilt(expected, again)) {
                    return Ok(stages);
                }
                if is_patient {
                    pause();
                }
                simulation.set_items_per_task((probe == Probe::Threads).then_some(1));
                for _ in 0..REHEARSALS {
                    if probe == Probe::Scramble {
                        simulation.scramble(&mut dice);
                    }
                    if rehearse(&mut simulation, stage) != Some(expected) {
                        return Ok(vec![stage]);
                    }
                }
            }
        }
        Ok(stages)
    }
}

fn is_spoilt(first: Digest, again: Digest) -> bool {
    first.count > 0 && (again.count == 0 || again.count == first.count * 2)
}
