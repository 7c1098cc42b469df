//! The simulator that a tick runs on: a cache of the state, never part of it.

use std::collections::VecDeque;
use std::sync::Arc;

use tickwright_core::prelude::*;

use super::Match;
use super::state::{Cell, Core, Process, Round, Standing};
use crate::mars::{Mars, Placer, Progress};

#[derive(Resource)]
pub(super) struct WorkingCopy {
    pub rules: Arc<Match>,
    pub mars: Mars,
    /// `None` if the state is one that no match can reach, as after a careless edit.
    pub placer: Option<Placer>,
    pub round: u32,
    pub teams: Vec<Team>,
    /// Working memory for committing the whole core.
    pub packed: Vec<i64>,
}

/// Who a warrior's processes are. The simulator knows only their addresses.
#[derive(Default)]
pub(super) struct Team {
    pub position: u32,
    /// In the simulator's order. Stale after a run that was not traced, which ends its round.
    pub queue: VecDeque<Task>,
    pub next_number: u32,
    pub next_ticket: i64,
    /// The processes with this ticket or a later one have been queued in this tick.
    pub first_new_ticket: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub number: u32,
    pub pc: u32,
    pub ticket: i64,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// It was there when the tick began.
    Entity(Id),
    /// It is the first process of a round that began in this tick.
    Loaded,
    /// This step of this tick started it.
    Split(Step),
}

/// One instruction run by one process.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// The process's entity or, if it has none, its warrior.
    pub source: Id,
    pub process: u32,
    pub pc: u32,
    pub cycle: u32,
}

impl Team {
    pub fn enqueue(&mut self, number: u32, pc: u32, origin: Origin) {
        self.queue.push_back(Task { number, pc, ticket: self.next_ticket, origin });
        self.next_ticket = self.next_ticket.wrapping_add(1);
    }

    pub fn start_process(&mut self, pc: u32, origin: Origin) {
        self.enqueue(self.next_number, pc, origin);
        self.next_number = self.next_number.wrapping_add(1);
    }
}

impl WorkingCopy {
    pub fn new(rules: Arc<Match>) -> Self {
        let teams = rules.assemblies.iter().map(|_| Team::default()).collect();
        Self { mars: rules.mars(), rules, placer: None, round: 0, teams, packed: Vec::new() }
    }

    fn copy_core(&mut self, core: &[Cell]) -> Option<()> {
        let core_size = self.rules.settings.core_size;
        (core.len() == core_size as usize).then_some(())?;
        self.mars.clear_core();
        let mut used = (0..).zip(core).filter(|(_, cell)| **cell != Cell::default());
        used.try_for_each(|(address, cell)| {
            self.mars.set_cell(address, cell.instruction(core_size)).ok()
        })
    }

    fn copy_warrior(&mut self, warrior: usize, standing: &Standing) -> Option<()> {
        let has_its_shape = standing.survivals.len() == self.teams.len()
            && standing.pspace.len() == self.rules.settings.pspace_size as usize;
        has_its_shape.then_some(())?;
        let team = &mut self.teams[warrior];
        team.queue.clear();
        (team.position, team.next_number) = (standing.position, standing.next_process);
        let mut cells = (0..).zip(standing.pspace.iter());
        cells.try_for_each(|(index, &value)| self.mars.set_pspace(warrior, index, value).ok())
    }

    fn copy_processes<'a>(
        &mut self,
        round: &Round,
        processes: impl Iterator<Item = (&'a Identity, &'a Process)>,
    ) -> Option<()> {
        let mut processes: Vec<_> = processes.filter(|_| round.in_play).collect();
        processes.sort_unstable_by_key(|(identity, process)| (process.ticket, identity.id));
        let mut queues = vec![Vec::new(); self.teams.len()];
        for (identity, &Process { owner, number, pc, ticket }) in processes {
            let team = self.teams.get_mut(owner.number() as usize)?;
            team.next_ticket = ticket;
            team.enqueue(number, pc, Origin::Entity(identity.id));
            queues[owner.number() as usize].push(pc);
        }
        let (first_mover, budget) = (round.first_mover as usize, round.steps_left.try_into().ok()?);
        let progress = Progress::between_cycles(first_mover, round.cycle, budget, &queues);
        self.mars.resume(progress, &queues).ok()?;
        (self.mars.is_over() != round.in_play).then_some(())
    }
}

/// Ties each process to its cell, by copying the state after a spawn or a restore. Otherwise the
/// last tick has left the copy as it committed it.
pub(super) fn rebuild(
    tick: Res<Tick>,
    ledger: Res<Ledger>,
    (round, core): (Res<Round>, Res<Core>),
    warriors: Query<&Standing>,
    processes: Query<(&Identity, &Process)>,
    mut copy: ResMut<WorkingCopy>,
) {
    if !tick.is_fresh() {
        return;
    }
    let copy = &mut *copy;
    let mut copy_state = || {
        let last_round = copy.rules.last_round;
        (round.round < last_round || round.round == last_round && round.in_play).then_some(())?;
        copy.copy_core(&core.core)?;
        for warrior in 0..copy.teams.len() {
            let standing = warriors.get(ledger.entity(Id::new(warrior as u32))?).ok()?;
            copy.copy_warrior(warrior, standing)?;
        }
        copy.copy_processes(&round, processes.iter())?;
        let mut placer = copy.rules.placer(round.series);
        placer.seek(round.round.into());
        Some(placer)
    };
    (copy.placer, copy.round) = (copy_state(), round.round);
}
