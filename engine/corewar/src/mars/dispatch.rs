//! The interpreter's loop: take a process, run its cell, queue what is left of it.

use std::hint::cold_path;

use super::cell::Cell;
use super::handlers::{HANDLERS, with_handler_numbers};
use super::observer::{Fate, Observer};
use super::pspace::PSpaces;
use super::schedule::Schedule;
use super::step::{Limits, Machine};

/// Why [`run`] returned.
pub(super) struct Pause {
    pub steps: u64,
    /// Whether the last step killed its warrior.
    pub death: bool,
}

/// [`run`] with no observer and no limits, and with code of its own for each common instruction.
#[inline(never)]
pub(super) fn run_tuned<C: Cell>(
    cells: &mut [C],
    size: u32,
    pspaces: &mut PSpaces,
    schedule: &mut Schedule,
    max_steps: u64,
) -> Pause {
    let machine =
        Machine::<C, ()> { core: C::core(cells), size, limits: None, pspaces, observer: &mut () };
    run::<C, (), true>(machine, schedule, max_steps)
}

/// [`run`] for any observer and limits. It decodes each instruction, and so is quick to compile.
#[inline(never)]
pub(super) fn run_general<C: Cell, O: Observer>(
    cells: &mut [C],
    size: u32,
    limits: Option<Limits>,
    pspaces: &mut PSpaces,
    schedule: &mut Schedule,
    max_steps: u64,
    observer: &mut O,
) -> Pause {
    let machine = Machine { core: C::core(cells), size, limits, pspaces, observer };
    run::<C, O, false>(machine, schedule, max_steps)
}

/// Takes steps until `max_steps` are taken, a warrior dies, or the cursor is at the ring's end.
#[inline(always)]
fn run<C: Cell, O: Observer, const TUNED: bool>(
    mut machine: Machine<C, O>,
    schedule: &mut Schedule,
    max_steps: u64,
) -> Pause {
    let (ring, seats) = (&mut schedule.ring[..], &mut *schedule.seats);
    let mask = ring.len() - 1;
    let stride = schedule.seated as u32;
    let max_span = schedule.max_processes * stride;
    let (first, mut turn) = (schedule.cursor, schedule.turn);
    let end = (first as u64).saturating_add(max_steps).min(ring.len() as u64) as usize;
    // These let the compiler drop the bounds checks below.
    assert!(machine.size > 0 && end <= ring.len());

    let mut cursor = first;
    let mut death = false;
    'steps: while cursor < end {
        let here = ring[cursor];
        let seat = &mut seats[usize::from(turn)];
        let back = cursor.wrapping_add(seat.span as usize);
        turn = seat.next;
        cursor += 1;

        // Repeated in each handler, where the fate is mostly a constant.
        macro_rules! step {
            ($kind:expr) => {
                match machine.execute($kind, here, seat) {
                    Fate::Continues(next) => {
                        ring[back & mask] = next;
                        machine.observer.ends(Fate::Continues(next));
                    }
                    Fate::Splits { next, child } => {
                        ring[back & mask] = next;
                        if seat.span < max_span {
                            ring[back.wrapping_add(stride as usize) & mask] = child;
                            seat.span = seat.span.wrapping_add(stride);
                            machine.observer.ends(Fate::Splits { next, child });
                        } else {
                            machine.observer.ends(Fate::Continues(next));
                        }
                    }
                    Fate::Dies => {
                        seat.span = seat.span.wrapping_sub(stride);
                        machine.observer.ends(Fate::Dies);
                        if seat.span == 0 {
                            cold_path();
                            death = true;
                            break 'steps;
                        }
                    }
                }
            };
        }
        macro_rules! jump_to_handler {
            ($($number:literal)*) => {
                match machine.cell(here).handler() {
                    $($number => {
                        step!(const { HANDLERS[$number] });
                        continue;
                    })*
                    _ => {}
                }
            };
        }

        if TUNED {
            with_handler_numbers!(jump_to_handler);
        }
        let cell = machine.cell(here);
        let (kind, instruction) = (cell.kind(), cell.decode());
        machine.observer.executes(seat.warrior.into(), here, instruction);
        step!(kind);
    }
    (schedule.cursor, schedule.turn) = (cursor & mask, turn);
    Pause { steps: (cursor - first) as u64, death }
}
