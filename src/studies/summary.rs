//! What is known of one point of a study, in memory that does not grow with its runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_core::{RunResult, Shown, Tally};

use super::histogram::Histogram;

/// Of more names than this, those first in the alphabet are kept: a rule that ignores order.
const NAMES_MAX: usize = 64;

/// Its fields, and theirs, are part of the format of `--totals`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub(crate) tally: Tally,
    pub(crate) details: Option<Details>,
}

/// What only a report needs. Runs that panicked are left out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The lengths of each side's wins, and last of the draws.
    pub(crate) ticks: Vec<Histogram>,
    pub(crate) reasons: Counts,
    pub(crate) numbers: BTreeMap<String, Histogram>,
    pub(crate) labels: BTreeMap<String, Counts>,
}

pub(crate) type Counts = BTreeMap<String, u64>;

impl Summary {
    pub(crate) fn new(sides: usize, has_details: bool) -> Self {
        let details = || Details { ticks: vec![Histogram::default(); sides + 1], ..<_>::default() };
        Self { tally: Tally::new(sides), details: has_details.then(details) }
    }

    #[inline]
    pub(crate) fn add(&mut self, run: &RunResult) {
        self.tally.add(run);
        if let Some(details) = &mut self.details
            && run.panic.is_none()
        {
            details.add(run);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        self.tally.merge(&other.tally);
        if let Some((ours, theirs)) = self.details.as_mut().zip(other.details.as_ref()) {
            ours.ticks.iter_mut().zip(&theirs.ticks).for_each(|(ours, more)| ours.merge(more));
            merge_counts(&mut ours.reasons, &theirs.reasons);
            for (name, more) in &theirs.numbers {
                update(&mut ours.numbers, name, |histogram| histogram.merge(more));
            }
            for (name, more) in &theirs.labels {
                update(&mut ours.labels, name, |counts| merge_counts(counts, more));
            }
        }
    }
}

impl Details {
    fn add(&mut self, run: &RunResult) {
        let draws = self.ticks.len() - 1;
        self.ticks[winner(run).map_or(draws, |side| side.min(draws))]
            .add(run.ticks.cast_signed(), run.seed);
        update(&mut self.reasons, reason(run), |count| *count += 1);
        for (name, value) in &run.metrics {
            let mut count = |label: &str| {
                update(&mut self.labels, name, |counts| update(counts, label, |count| *count += 1));
            };
            match value {
                Shown::None => {}
                Shown::Flag(flag) => count(if *flag { "true" } else { "false" }),
                Shown::Text(text) => count(text),
                Shown::Int(number) => {
                    update(&mut self.numbers, name, |histogram| histogram.add(*number, run.seed));
                }
            }
        }
    }
}

/// The winner's position among the sides.
pub(crate) fn winner(run: &RunResult) -> Option<usize> {
    Some(run.outcome.as_ref()?.winner? as usize)
}

pub(crate) fn reason(run: &RunResult) -> &str {
    let unfinished = if run.panic.is_some() { "panic" } else { "stopped early" };
    run.outcome.as_ref().map_or(unfinished, |outcome| &outcome.reason)
}

fn merge_counts(counts: &mut Counts, more: &Counts) {
    more.iter().for_each(|(label, more)| update(counts, label, |count| *count += more));
}

fn update<T: Default>(map: &mut BTreeMap<String, T>, name: &str, change: impl FnOnce(&mut T)) {
    if let Some(value) = map.get_mut(name) {
        return change(value);
    }
    change(map.entry(name.to_owned()).or_default());
    if map.len() > NAMES_MAX {
        map.pop_last();
    }
}
