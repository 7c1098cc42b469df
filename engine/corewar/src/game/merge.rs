//! Commits a tick's diffs, removes the processes that ended, and decides the match.

use tickwright_core::prelude::*;

use super::state::{Cell, Core, Process, Round, Standing};
use super::working_copy::{Origin, WorkingCopy};
use crate::mars::Survivors;

/// One system emits these in the order that they happened, so they merge as they come.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    /// A round begins with an empty core.
    Clear,
    Load {
        warrior: usize,
        position: u32,
    },
    Write {
        address: u32,
        cell: Cell,
    },
    Store {
        warrior: usize,
        index: u32,
        value: u32,
    },
    /// In place of the four above: the core and P-space become the working copy's.
    Memory,
    /// A warrior's last process died.
    Fall {
        warrior: usize,
    },
    /// A round ended.
    Score(Survivors),
    /// The process at `place` in its queue becomes an entity.
    Birth {
        process: Process,
        place: usize,
    },
    Move {
        id: Id,
        pc: u32,
        ticket: i64,
    },
    /// The round's counters become the working copy's.
    Progress,
    /// So do a warrior's.
    Census {
        warrior: usize,
    },
}

/// A process entity that died, or whose round ended.
#[derive(Debug)]
pub(super) struct Ended(pub Id);

struct Warriors<'a, 'w, 's, 'q>(&'a mut Query<'w, 's, &'q mut Standing>);

impl Warriors<'_, '_, '_, '_> {
    #[inline(always)]
    fn edit(
        &mut self,
        ledger: &mut Ledger,
        index: usize,
        cause: Cause,
        change: impl FnOnce(&mut Standing),
    ) {
        let id = Id::new(index as u32);
        let standing = ledger.entity(id).and_then(|entity| self.0.get_mut(entity).ok());
        ledger.edit(
            id,
            &mut *standing.expect("the working copy found every warrior"),
            cause,
            change,
        );
    }
}

pub(super) fn merge(
    mut effects: ResMut<Diffs<Effect>>,
    mut ledger: ResMut<Ledger>,
    mut copy: ResMut<WorkingCopy>,
    (mut round, mut core): (ResMut<Round>, ResMut<Core>),
    mut warriors: Query<&mut Standing>,
    mut processes: Query<&mut Process>,
) {
    let WorkingCopy { rules, mars, teams, packed, round: number, .. } = &mut *copy;
    let (ledger, core, mut warriors) = (&mut *ledger, &mut *core, Warriors(&mut warriors));
    let (count, core_size) = (teams.len(), rules.settings.core_size);
    effects.merge(|&effect, cause| match effect {
        Effect::Clear => ledger.edit(Id::WORLD, core, cause, |Core { core }| {
            core.assign(std::iter::repeat_n(Cell::default(), core_size as usize));
        }),
        Effect::Load { warrior, position } => {
            ledger
                .edit(Id::WORLD, core, cause, |Core { core }| rules.load(warrior, position, core));
        }
        Effect::Write { address, cell } => {
            ledger.edit(Id::WORLD, core, cause, |Core { core }| core.set(address as usize, cell));
        }
        Effect::Store { warrior, index, value } => {
            let pin = |warrior: usize| rules.assemblies[warrior].warrior.pin;
            let is_shared = index != 0 && pin(warrior).is_some();
            let sees_it =
                |&other: &usize| other == warrior || is_shared && pin(other) == pin(warrior);
            for other in (0..count).filter(sees_it) {
                warriors.edit(ledger, other, cause, |seer| seer.pspace.set(index as usize, value));
            }
        }
        Effect::Memory => {
            mars.pack_core(packed).expect("the game's cores can be packed");
            let cells = packed.iter().map(|&cell| Cell::from_packed(cell, core_size));
            ledger.edit(Id::WORLD, core, cause, |Core { core }| core.assign(cells));
            for warrior in 0..count {
                let cells =
                    (0..rules.settings.pspace_size).map(|index| mars.pspace(warrior, index));
                warriors.edit(ledger, warrior, cause, |standing| standing.pspace.assign(cells));
            }
        }
        Effect::Fall { warrior } => {
            warriors.edit(ledger, warrior, cause, |dead| dead.processes = 0)
        }
        Effect::Score(survivors) => {
            for warrior in 0..count {
                let company = survivors.contains(warrior).then(|| survivors.count());
                warriors.edit(ledger, warrior, cause, |standing| {
                    standing.count_round(company, &rules.points, core_size);
                });
            }
        }
        Effect::Birth { process, place } => {
            let id = ledger.spawn(process.key(), process, cause);
            teams[process.owner.number() as usize].queue[place].origin = Origin::Entity(id);
        }
        Effect::Move { id, pc, ticket } => {
            let process = ledger.entity(id).and_then(|entity| processes.get_mut(entity).ok());
            let mut process = process.expect("a queued process is alive");
            ledger.edit(id, &mut *process, cause, |process| {
                (process.pc, process.ticket) = (pc, ticket)
            });
        }
        Effect::Progress => ledger.edit(Id::WORLD, &mut *round, cause, |round| {
            let progress = mars.progress();
            (round.round, round.in_play) = (*number, !mars.is_over());
            (round.cycle, round.steps_left) = (progress.cycle as u32, progress.budget as i64);
            round.first_mover = progress.first_mover as u32;
        }),
        Effect::Census { warrior } => warriors.edit(ledger, warrior, cause, |standing| {
            let team = &teams[warrior];
            (standing.position, standing.next_process) = (team.position, team.next_number);
            standing.processes = mars.queue(warrior).len() as u32;
        }),
    });
}

impl Standing {
    /// Counts a round that left this many survivors, or that it did not survive.
    #[inline]
    fn count_round(&mut self, survivors: Option<usize>, points: &[i64], core_size: u32) {
        self.pspace.set(0, survivors.unwrap_or(0) as u32 % core_size);
        match survivors {
            None => self.deaths = self.deaths.saturating_add(1),
            Some(count) => {
                self.survivals.set(count - 1, self.survivals[count - 1].saturating_add(1));
                self.score = self.score.saturating_add(points[count - 1]);
            }
        }
    }
}

pub(super) fn filter_dead(
    mut ended: ResMut<Diffs<Ended>>,
    mut ledger: ResMut<Ledger>,
    copy: Res<WorkingCopy>,
    warriors: Query<(&Identity, &Standing)>,
) {
    ended.merge(|&Ended(id), cause| ledger.remove(id, cause));
    if copy.placer.is_none() {
        ledger.finish(Outcome::draw("no match can reach this state"));
    } else if copy.mars.is_over() && copy.round == copy.rules.last_round {
        let best = warriors.iter().map(|(_, standing)| standing.score).max();
        let mut leaders = warriors.iter().filter(|(_, standing)| Some(standing.score) == best);
        ledger.finish(match (leaders.next(), leaders.next(), copy.teams.len()) {
            (Some((_, alone)), _, 1) if alone.deaths > 0 => Outcome::draw("the only warrior died"),
            (_, _, 1) => Outcome::win(0, "survived"),
            (Some((leader, _)), None, _) => Outcome::win(leader.id.number(), "highest score"),
            _ => Outcome::draw("equal top scores"),
        });
    }
}
