//! Follows a slice step by step: which process is which, and what each one wrote.

use tickwright_core::{Action, prelude::*};

use super::merge::{Effect, Ended};
use super::state::Cell;
use super::working_copy::{Origin, Step, Task, Team};
use crate::Instruction;
use crate::mars::{Fate, Observer};

pub(super) const WRITE: Skill = Skill::new("write");
pub(super) const STORE: Skill = Skill::new("store");
pub(super) const DIE: Skill = Skill::new("die");

/// Where a tick's diffs go.
pub(super) struct Outbox<'a> {
    pub tick: &'a Tick,
    pub effects: &'a mut Diffs<Effect>,
    pub ended: &'a mut Diffs<Ended>,
    /// Whether each change of memory is a diff. If not, one diff commits all of it.
    pub is_itemised: bool,
}

/// Starts an action of `source`. Redcode has no dice, so any key will do.
#[inline]
pub(super) fn act<'a, D: Send + Sync>(
    diffs: &'a mut Diffs<D>,
    tick: &Tick,
    source: Id,
    skill: Skill,
) -> Action<'a, D> {
    let mut actor = Identity::WORLD;
    actor.id = source;
    diffs.act(tick, &actor, skill)
}

impl Step {
    /// Emits a diff whose cause is this step.
    pub fn emit<D: Send + Sync>(self, diffs: &mut Diffs<D>, tick: &Tick, skill: Skill, diff: D) {
        act(diffs, tick, self.source, skill)
            .note("process", self.process.into())
            .note("pc", self.pc.into())
            .note("cycle", self.cycle.into())
            .emit(diff);
    }
}

pub(super) struct Tracer<'a, 'b> {
    outbox: &'a mut Outbox<'b>,
    teams: &'a mut [Team],
    core_size: u32,
    first_mover: usize,
    /// The last mover's place in a cycle. A new cycle has begun when the next one's is no later.
    seat: usize,
    warrior: usize,
    origin: Origin,
    step: Step,
}

impl<'a, 'b> Tracer<'a, 'b> {
    /// For a slice that starts where `mars` stands.
    pub fn new(
        outbox: &'a mut Outbox<'b>,
        teams: &'a mut [Team],
        mars: &crate::mars::Mars,
    ) -> Self {
        let progress = mars.progress();
        Self {
            outbox,
            teams,
            core_size: mars.settings().core_size,
            first_mover: progress.first_mover,
            seat: usize::MAX,
            warrior: 0,
            origin: Origin::Loaded,
            step: Step { cycle: progress.cycle as u32, ..Step::default() },
        }
    }

    fn emit(&mut self, skill: Skill, effect: Effect) {
        self.step.emit(self.outbox.effects, self.outbox.tick, skill, effect);
    }
}

impl Observer for Tracer<'_, '_> {
    fn executes(&mut self, warrior: usize, pc: u32, _: Instruction) {
        let seat = warrior + if warrior < self.first_mover { self.teams.len() } else { 0 };
        let cycle = self.step.cycle.wrapping_add((seat <= self.seat).into());
        let task = self.teams[warrior].queue.pop_front();
        let Task { number, origin, .. } = task.expect("the queues mirror the simulator's");
        let source = if let Origin::Entity(id) = origin { id } else { Id::new(warrior as u32) };
        self.step = Step { source, process: number, pc, cycle };
        (self.seat, self.warrior, self.origin) = (seat, warrior, origin);
    }

    #[inline]
    fn writes(&mut self, address: u32, before: Instruction, after: Instruction) {
        if self.outbox.is_itemised && before != after {
            self.emit(WRITE, Effect::Write { address, cell: Cell::new(after, self.core_size) });
        }
    }

    fn stores(&mut self, index: u32, value: u32) {
        if self.outbox.is_itemised {
            self.emit(STORE, Effect::Store { warrior: self.warrior, index, value });
        }
    }

    fn ends(&mut self, fate: Fate) {
        let team = &mut self.teams[self.warrior];
        match fate {
            Fate::Continues(pc) => team.enqueue(self.step.process, pc, self.origin),
            Fate::Splits { next, child } => {
                team.enqueue(self.step.process, next, self.origin);
                team.start_process(child, Origin::Split(self.step));
            }
            Fate::Dies => {
                if team.queue.is_empty() {
                    self.emit(DIE, Effect::Fall { warrior: self.warrior });
                }
                if let Origin::Entity(id) = self.origin {
                    self.step.emit(self.outbox.ended, self.outbox.tick, DIE, Ended(id));
                }
            }
        }
    }
}
