//! Any step of any round, played again for the picture and the debugger.
//!
//! The state keeps neither who touched a cell nor the steps inside a tick. But a round follows from
//! its start, so both can be had at any time, and a run that nobody watches pays nothing for them.

mod clock;
mod situation;
mod step;
mod stored;
mod tape;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Match;
pub(super) use situation::{Contender, Death, Origin, Situation, Touch};
pub(super) use step::{Access, Step};
pub(super) use stored::Stored;
use stored::{read_pspace, write_pspace};
use tape::Tape;

/// Stepping over the edge of a round, and back, then plays neither again.
const TAPES_MAX: usize = 3;
const PSPACE_CELLS_KEPT_MAX: usize = 1 << 22;
/// About a second's work, after which the keys must answer again.
const SEARCHED_STEPS_MAX: u64 = 20_000_000;

/// A step of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub round: u32,
    pub steps: u64,
}

impl Place {
    pub const START: Self = Self { round: 0, steps: 0 };
    pub const END: Self = Self { round: u32::MAX, steps: u64::MAX };
}

impl Situation {
    pub fn place(&self) -> Place {
        Place { round: self.round, steps: self.steps }
    }
}

pub(crate) struct Trace {
    rules: Arc<Match>,
    /// The seed of the placements, which tells one run of the scenario from another.
    series: u32,
    /// The latest used is last.
    tapes: Vec<Tape>,
    /// By round: every warrior's P-space as it began.
    pspaces: BTreeMap<u32, Vec<u32>>,
    /// By round: how many cycles it begins.
    lengths: BTreeMap<u32, u32>,
}

impl Trace {
    pub fn new(rules: Arc<Match>) -> Self {
        Self {
            rules,
            series: 0,
            tapes: Vec::new(),
            pspaces: BTreeMap::new(),
            lengths: BTreeMap::new(),
        }
    }

    /// Winds to a state. Returns false if no match could hold it.
    pub fn locate(&mut self, state: &Stored) -> bool {
        let round = &state.round;
        if round.series != self.series {
            *self = Self { series: round.series, ..Self::new(self.rules.clone()) };
        }
        if !round.in_play {
            self.expect_pspace(round.round.saturating_add(1), state.pspace());
        }
        let is_found = |tape: &mut Tape| {
            state.agrees_with(match round.in_play {
                true => tape.seek_cycle(round.cycle),
                false => tape.seek_step(u64::MAX),
            })
        };
        if is_found(self.tape(round.round)) {
            return true;
        }
        self.lengths.split_off(&round.round);
        // The tape may be one that began at an edit, which comes after this state.
        let was_edited = self.tapes.pop_if(|tape| tape.first().is_edited).is_some();
        if was_edited && is_found(self.tape(round.round)) {
            return true;
        }
        let rules = self.rules.clone();
        let tape = self.tape(round.round);
        state.adopt(&rules, tape.head()).map(|first| *tape = Tape::new(first)).is_some()
    }

    /// The nearest place after `from`, or before it, that is `wanted`. Failing that, where the
    /// search ended: at `limit`, at an end of the match, or after `SEARCHED_STEPS_MAX` steps.
    pub fn search(
        &mut self,
        from: Place,
        limit: Place,
        mut wanted: impl FnMut(&Situation) -> bool,
    ) -> Result<Place, Place> {
        let (is_forward, mut budget, mut start) = (from <= limit, SEARCHED_STEPS_MAX, from);
        let last_round = limit.round.clamp(self.rules.first_round, self.rules.last_round);
        loop {
            let bound = Some(limit.steps).filter(|_| start.round == limit.round);
            let tape = self.tape(start.round);
            let first = tape.seek_step(start.steps).steps;
            let is_found = start != from && wanted(tape.head())
                || match is_forward {
                    true => {
                        tape.find_next(bound.unwrap_or(u64::MAX).min(first + budget), &mut wanted)
                    }
                    false => {
                        let bound = bound.unwrap_or(0).max(first.saturating_sub(budget));
                        tape.find_previous(bound, &mut wanted)
                    }
                };
            let end = tape.head().place();
            budget =
                budget.saturating_sub(end.steps.abs_diff(first) + tape.head().marks.len() as u64);
            start = match is_forward {
                _ if is_found => return Ok(end),
                _ if budget == 0 || end.round == last_round => return Err(end),
                true => Place { round: end.round + 1, steps: 0 },
                false => Place { round: end.round - 1, steps: u64::MAX },
            };
        }
    }

    pub fn at(&mut self, place: Place) -> &Situation {
        self.tape(place.round).seek_step(place.steps)
    }

    /// A round of the run that was last located.
    pub fn tape(&mut self, round: u32) -> &mut Tape {
        let tape = match self.tapes.iter().position(|tape| tape.first().round == round) {
            Some(index) if index + 1 == self.tapes.len() => return &mut self.tapes[index],
            Some(index) => self.tapes.remove(index),
            None => Tape::new(self.begin(round)),
        };
        if self.tapes.len() == TAPES_MAX {
            self.tapes.remove(0);
        }
        self.tapes.push_mut(tape)
    }

    fn begin(&mut self, round: u32) -> Situation {
        const CHECKED: &str = "the scenario was checked when it was loaded";
        let rules = self.rules.clone();
        let (mut mars, mut placer) = (rules.mars(), rules.placer(self.series));
        let known = self.pspaces.range(..=round).next_back();
        if let Some((_, cells)) = known {
            write_pspace(&mut mars, cells);
        }
        let from = if mars.rounds_are_independent() { round } else { known.map_or(1, |at| *at.0) };
        placer.seek((from - 1).into());
        for played in from..round {
            mars.play(rules.deal(&mut placer)).expect(CHECKED);
            self.keep_pspace(played + 1, read_pspace(&mars));
        }
        let start = rules.deal(&mut placer);
        mars.begin(start).expect(CHECKED);
        let enter =
            |&position| Contender { position, numbers: [0].into(), next_number: 1, death: None };
        let mut now = Situation::new(mars, round, start.positions.iter().map(enter).collect());
        for (warrior, assembly) in rules.assemblies.iter().enumerate() {
            now.mark_loaded(warrior, assembly.warrior.code.len());
        }
        now
    }

    /// The state between two rounds says how the next begins, even if it was edited.
    fn expect_pspace(&mut self, round: u32, cells: Vec<u32>) {
        if self.pspaces.get(&round) != Some(&cells) {
            self.tapes.retain(|tape| tape.first().round < round);
            self.lengths.split_off(&round);
            self.keep_pspace(round, cells);
        }
    }

    fn keep_pspace(&mut self, round: u32, cells: Vec<u32>) {
        if self.pspaces.len() * cells.len() > PSPACE_CELLS_KEPT_MAX {
            let mut is_kept = true;
            self.pspaces.retain(|_, _| {
                is_kept = !is_kept;
                is_kept
            });
        }
        self.pspaces.insert(round, cells);
    }
}
