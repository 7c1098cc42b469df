//! Plays a tick's cycles on the working copy, and emits what they changed.

use tickwright_core::prelude::*;

use super::merge::{Effect, Ended};
use super::state::Process;
use super::tracer::{Outbox, Tracer, act};
use super::working_copy::{Origin, Task, WorkingCopy};

pub(super) const CLEAR: Skill = Skill::new("clear");
pub(super) const LOAD: Skill = Skill::new("load");
pub(super) const RUN: Skill = Skill::new("run");
pub(super) const SPLIT: Skill = Skill::new("split");
pub(super) const END_ROUND: Skill = Skill::new("end round");
const COUNT: Skill = Skill::new("count");

/// Copying this many cells costs about as much as one diff.
const CELLS_PER_DIFF: u64 = 8;

pub(super) fn execute(
    tick: Res<Tick>,
    mut copy: ResMut<WorkingCopy>,
    mut effects: ResMut<Diffs<Effect>>,
    mut ended: ResMut<Diffs<Ended>>,
) {
    if copy.placer.is_none() {
        return;
    }
    let rules = &copy.rules;
    let slice = rules.slice();
    let is_short = |cycles: u32| {
        u64::from(cycles) * copy.teams.len() as u64 * CELLS_PER_DIFF
            < rules.settings.core_size.into()
    };
    let is_itemised = tick.keeps_causes() || slice.is_some_and(is_short);
    let outbox = &mut Outbox { tick: &tick, effects: &mut effects, ended: &mut ended, is_itemised };

    for _ in 0..rules.rounds_per_tick {
        copy.play(slice, outbox);
        if copy.round == copy.rules.last_round {
            break;
        }
    }
    if !is_itemised {
        outbox.emit(Id::WORLD, RUN, Effect::Memory);
    }
    outbox.emit(Id::WORLD, COUNT, Effect::Progress);
    for warrior in 0..copy.teams.len() {
        outbox.emit(Id::new(warrior as u32), COUNT, Effect::Census { warrior });
    }
}

impl Outbox<'_> {
    #[inline]
    fn emit(&mut self, source: Id, skill: Skill, effect: Effect) {
        act(self.effects, self.tick, source, skill).emit(effect);
    }
}

impl WorkingCopy {
    /// Plays `slice` cycles, or else all, of the round in play or the next.
    fn play(&mut self, slice: Option<u32>, outbox: &mut Outbox) {
        for team in &mut self.teams {
            team.first_new_ticket = team.next_ticket;
        }
        let is_traced = slice.is_some() || outbox.is_itemised;
        if self.mars.is_over() {
            self.begin_round(is_traced, outbox);
        }
        if is_traced {
            let tracer = &mut Tracer::new(outbox, &mut self.teams, &self.mars);
            self.mars.run_observed(slice.map_or(u64::MAX, u64::from), tracer);
        } else {
            self.mars.run(u64::MAX);
        }
        if self.mars.is_over() {
            self.end_round(outbox);
        } else {
            self.emit_processes(outbox);
        }
    }

    fn begin_round(&mut self, is_traced: bool, outbox: &mut Outbox) {
        let start = self.rules.deal(self.placer.as_mut().expect("the state was copied"));
        self.mars.begin(start).expect("a checked scenario's warriors do not overlap");
        self.round += 1;
        if outbox.is_itemised {
            let mut clear = act(outbox.effects, outbox.tick, Id::WORLD, CLEAR);
            clear.note("round", self.round.into()).note("first mover", start.first_mover as i64);
            clear.emit(Effect::Clear);
        }
        for (warrior, (team, &position)) in self.teams.iter_mut().zip(start.positions).enumerate() {
            team.position = position;
            if is_traced {
                (team.next_number, team.next_ticket, team.first_new_ticket) = (0, 0, 0);
                team.start_process(self.rules.entry(warrior, position), Origin::Loaded);
            }
            if outbox.is_itemised {
                let mut load = act(outbox.effects, outbox.tick, Id::new(warrior as u32), LOAD);
                load.note("position", position.into()).emit(Effect::Load { warrior, position });
            }
        }
    }

    fn end_round(&mut self, outbox: &mut Outbox) {
        let survivors = self.mars.survivors();
        act(outbox.effects, outbox.tick, Id::WORLD, END_ROUND)
            .note("round", self.round.into())
            .note("survivors", survivors.0.cast_signed())
            .emit(Effect::Score(survivors));
        for team in &mut self.teams {
            team.next_number = 0;
            while let Some(task) = team.queue.pop_front() {
                if let Origin::Entity(id) = task.origin {
                    act(outbox.ended, outbox.tick, Id::WORLD, END_ROUND).emit(Ended(id));
                }
            }
        }
    }

    /// The processes that have run or begun in this tick, which are the back of each queue.
    fn emit_processes(&self, outbox: &mut Outbox) {
        for (warrior, team) in self.teams.iter().enumerate() {
            let is_new = |task: &&Task| task.ticket.wrapping_sub(team.first_new_ticket) >= 0;
            let waiting = team.queue.len() - team.queue.iter().rev().take_while(is_new).count();
            for (place, task) in (waiting..).zip(team.queue.range(waiting..)) {
                let Task { number, pc, ticket, origin } = *task;
                let process = Process { owner: Id::new(warrior as u32), number, pc, ticket };
                let birth = Effect::Birth { process, place };
                match origin {
                    Origin::Entity(id) => outbox.emit(id, RUN, Effect::Move { id, pc, ticket }),
                    Origin::Loaded => outbox.emit(process.owner, LOAD, birth),
                    Origin::Split(step) => step.emit(outbox.effects, outbox.tick, SPLIT, birth),
                }
            }
        }
    }
}
