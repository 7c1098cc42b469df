//! A round between two steps, with what the state does not keep: who touched each cell.

use std::collections::VecDeque;

use super::step::{Access, Step};
use crate::mars::{Fate, Mars};

/// How many of the latest steps a situation remembers.
const RECENT_STEPS: usize = 8;

/// An instruction of a warrior's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub warrior: u8,
    pub offset: u32,
}

/// One use of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touch {
    pub warrior: u8,
    pub access: Access,
    /// From 1. Loading is a write in cycle 0.
    pub cycle: u32,
    /// The instruction that did it.
    pub pc: u32,
}

/// A cell's history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    /// What it was loaded as, or is a copy of. A copy so keeps its label and its `;break`.
    pub origin: Option<Origin>,
    /// The latest use of each kind.
    touches: [Option<Touch>; 3],
    /// Whether it has run since it was last written.
    has_run: bool,
}

impl Mark {
    pub fn last(&self, access: Access) -> Option<Touch> {
        self.touches[access as usize]
    }

    /// The latest write or run, which makes the cell that warrior's; or else the latest read.
    pub fn owner(&self) -> Option<Touch> {
        self.last(if self.has_run { Access::Execute } else { Access::Write })
            .or(self.last(Access::Read))
    }

    fn note(&mut self, touch: Touch) {
        self.touches[touch.access as usize] = Some(touch);
        if touch.access != Access::Read {
            self.has_run = touch.access == Access::Execute;
        }
    }
}

/// The end of a warrior's last process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Death {
    pub step: Step,
    /// The last write to the cell that it died on.
    pub blow: Option<Touch>,
}

#[derive(Clone, Debug)]
pub(crate) struct Contender {
    pub position: u32,
    /// Its processes' numbers, in the order of its queue.
    pub numbers: VecDeque<u32>,
    pub next_number: u32,
    pub death: Option<Death>,
}

#[derive(Clone)]
pub(crate) struct Situation {
    pub mars: Mars,
    pub round: u32,
    /// The steps taken since the trace began.
    pub steps: u64,
    /// The cycles completed.
    pub cycle: u32,
    /// Whether no step of the next cycle has been taken.
    pub starts_cycle: bool,
    /// Whether the trace began at a state that play did not lead to, as a fork's may.
    pub is_edited: bool,
    pub marks: Vec<Mark>,
    pub contenders: Vec<Contender>,
    /// The oldest first.
    pub recent: VecDeque<Step>,
}

impl Situation {
    /// Starts a trace where `mars` stands, between two cycles.
    pub fn new(mars: Mars, round: u32, contenders: Vec<Contender>) -> Self {
        Self {
            round,
            steps: 0,
            cycle: mars.progress().cycle as u32,
            starts_cycle: true,
            is_edited: false,
            marks: vec![Mark::default(); mars.settings().core_size as usize],
            contenders,
            recent: VecDeque::new(),
            mars,
        }
    }

    pub fn core_size(&self) -> u32 {
        self.mars.settings().core_size
    }

    pub fn mark_loaded(&mut self, warrior: usize, length: usize) {
        let (position, warrior) = (self.contenders[warrior].position, warrior as u8);
        for offset in 0..length as u32 {
            let pc = (position + offset) % self.core_size();
            let mark = &mut self.marks[pc as usize];
            mark.origin = Some(Origin { warrior, offset });
            mark.note(Touch { warrior, access: Access::Write, cycle: 0, pc });
        }
    }

    /// The warrior whose turn it is, and the address that it runs; none once the round is over.
    pub fn next(&self) -> Option<(usize, u32)> {
        let warrior = self.mars.progress().turn;
        Some((warrior, self.mars.queue(warrior).next().filter(|_| !self.mars.is_over())?))
    }

    /// What the next step will do.
    pub fn preview(&self) -> Option<Step> {
        let process = *self.contenders[self.next()?.0].numbers.front()?;
        let mut step = Step::take(&mut self.mars.clone(), self.cycle);
        step.process = process;
        Some(step)
    }

    /// Takes a step. Returns false if the round was over.
    pub fn advance(&mut self) -> bool {
        if self.mars.is_over() {
            return false;
        }
        let mut step = Step::take(&mut self.mars, self.cycle);
        let Step { warrior, cycle, pc, .. } = step;
        let contender = &mut self.contenders[usize::from(warrior)];
        step.process = contender.numbers.pop_front().expect("the queues mirror the simulator's");
        match step.fate {
            Fate::Continues(_) => contender.numbers.push_back(step.process),
            Fate::Splits { .. } => {
                contender.numbers.extend([step.process, contender.next_number]);
                contender.next_number = contender.next_number.wrapping_add(1);
            }
            Fate::Dies if contender.numbers.is_empty() => {
                let blow = self.marks[pc as usize].last(Access::Write);
                contender.death = Some(Death { step, blow });
            }
            Fate::Dies => {}
        }
        for access in [Access::Execute, Access::Read, Access::Write] {
            for &address in step.addresses(access) {
                self.marks[address as usize].note(Touch { warrior, access, cycle, pc });
            }
        }
        if let Some((from, to)) = step.copy {
            self.marks[to as usize].origin = self.marks[from as usize].origin;
        }
        if self.recent.len() == RECENT_STEPS {
            self.recent.pop_front();
        }
        self.recent.push_back(step);
        let completed = self.mars.progress().cycle as u32;
        (self.starts_cycle, self.cycle) = (completed != self.cycle, completed);
        self.steps += 1;
        true
    }

    /// Roughly what a copy takes.
    pub fn bytes(&self) -> usize {
        let settings = self.mars.settings();
        let processes = settings.max_processes.min(settings.max_cycles) as usize;
        self.marks.len() * (size_of::<Mark>() + 16)
            + self.contenders.len() * (processes * 12 + settings.pspace_size as usize * 4)
    }
}
