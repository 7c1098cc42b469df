//! The interpreter's loops: take a process, run its cell, queue what is left of it.
//!
//! All of them run [`Machine::execute`]. The general loop decodes each instruction as it runs. The
//! tuned loops jump to a copy compiled for the instruction's kind, and look that handler up a step
//! early, so that the processor finds out sooner when it has guessed the jump wrongly.

#![expect(unsafe_code, reason = "the loops keep the promises that `Lap` asks for")]

use std::hint::cold_path;

use super::cell::{Cell, Kind};
use super::handlers::{ALL_HANDLERS, HANDLERS, select_handler};
use super::lap::Lap;
use super::observer::{Fate, Observer};
use super::rare::execute_rare;
use super::schedule::Schedule;
use super::step::Machine;

/// Where a loop stopped: after the steps asked for, at a death, or at the end of a lap.
pub(super) struct Pause {
    pub steps: usize,
    /// The seat that moves next.
    pub turn: u8,
    /// Whether the last step killed its warrior.
    pub death: bool,
}

/// Takes up to `max_steps`, for any observer, limits and number of warriors.
#[inline(never)]
pub(super) fn run_general<C: Cell, O: Observer>(
    mut machine: Machine<C, O>,
    schedule: &mut Schedule,
    max_steps: u64,
) -> Pause {
    let (mut lap, seats, mut turn) = schedule.lap(max_steps);
    let mut death = false;
    while !death && !lap.is_done() {
        let seat = &mut seats[usize::from(turn)];
        let here = lap.address();
        let cell = *machine.cell(here);
        machine.observer.executes(seat.warrior.into(), here as u32, cell.decode());
        let (fate, _) = machine.execute(cell.kind(), here, &seat.warrior);
        // SAFETY: the lap is not done, turns pass only among its seats, and a death ends the loop.
        let fate = unsafe { lap.requeue(&mut seat.span, fate) };
        machine.observer.ends(fate);
        (death, turn) = (seat.span == 0, seat.next);
    }
    Pause { steps: lap.steps_taken(), turn, death }
}

/// Takes up to `max_steps` among two or more warriors, with the first `HANDLER_COUNT` handlers.
#[inline(never)]
pub(super) fn run_melee<C: Cell, const LIMITED: bool, const HANDLER_COUNT: u8>(
    machine: Machine<C, ()>,
    schedule: &mut Schedule,
    max_steps: u64,
) -> Pause {
    let limits = LIMITED.then(|| machine.limits.expect("this loop is for limited matches"));
    let (lap, seats, mut turn) = schedule.lap(max_steps);
    let mut tuned = Tuned::<C, HANDLER_COUNT>::new(Machine { limits, ..machine }, lap);
    let mut death = false;
    while !death && !tuned.lap.is_done() {
        let seat = &mut seats[usize::from(turn)];
        // SAFETY: the lap is not done, turns pass only among its seats, and a death ends the loop.
        death = !unsafe { tuned.step(&mut seat.span, &seat.warrior) };
        turn = seat.next;
    }
    Pause { steps: tuned.lap.steps_taken(), turn, death }
}

/// Takes an even number of steps, up to `max_steps`, between exactly two warriors with no limits.
///
/// Each warrior has its own copy of the handlers, and so its own branch predictions.
#[inline(never)]
pub(super) fn run_duel<C: Cell>(
    machine: Machine<C, ()>,
    schedule: &mut Schedule,
    max_steps: u64,
) -> Pause {
    let (lap, seats, turn) = schedule.lap(max_steps);
    let (first, second) = (usize::from(turn), usize::from(turn ^ 1));
    let (mut first_span, mut second_span) = (seats[first].span, seats[second].span);
    let mut tuned =
        Tuned::<C, ALL_HANDLERS>::new(Machine { limits: None, ..machine }, lap.in_pairs());
    // SAFETY: a lap in pairs that is not done has two steps left, these are the spans of its two
    // seats, and a death ends the loop.
    unsafe {
        while !tuned.lap.is_done()
            && tuned.step(&mut first_span, &seats[first].warrior)
            && tuned.step(&mut second_span, &seats[second].warrior)
        {}
    }
    (seats[first].span, seats[second].span) = (first_span, second_span);
    let (turn, death) = (turn ^ u8::from(first_span == 0), first_span == 0 || second_span == 0);
    Pause { steps: tuned.lap.steps_taken(), turn, death }
}

/// The state of a tuned loop. It needs two warriors, so that the next step's address is known.
struct Tuned<'a, C: Cell, const HANDLER_COUNT: u8> {
    machine: Machine<'a, C, ()>,
    lap: Lap<'a>,
    /// The address that the next step runs, and the handler of the cell there.
    upcoming: usize,
    handler: u8,
}

impl<'a, C: Cell, const HANDLER_COUNT: u8> Tuned<'a, C, HANDLER_COUNT> {
    #[inline(always)]
    fn new(mut machine: Machine<'a, C, ()>, lap: Lap<'a>) -> Self {
        let upcoming = lap.address();
        Self { handler: machine.cell(upcoming).handler(), machine, lap, upcoming }
    }

    /// Takes a warrior's turn, and tells whether it is still alive.
    ///
    /// # Safety
    /// As for [`Lap::requeue`].
    #[inline(always)]
    unsafe fn step(&mut self, span: &mut usize, warrior: &u8) -> bool {
        let (here, handler) = (self.upcoming, self.handler);
        // SAFETY: the caller promises that the lap is not done.
        self.upcoming = unsafe { self.lap.next_address() };
        self.look_up_handler();

        // Repeated in each handler, where the sort of fate is mostly a constant.
        macro_rules! finish {
            ($fate:expr) => {{
                let fate = $fate;
                // SAFETY: the caller's promise is the one that this call needs.
                if unsafe { self.lap.requeue(span, fate) } == Fate::Dies && *span == 0 {
                    cold_path();
                    return false;
                }
                return true;
            }};
        }
        macro_rules! run_handler {
            ($number:literal) => {
                if const { $number < HANDLER_COUNT } {
                    finish!(self.execute(const { HANDLERS[$number] }, here, warrior))
                }
            };
        }
        select_handler!(handler, run_handler);
        // Every `MOV.I` has a handler, so this cannot replace the upcoming cell.
        finish!(execute_rare(&mut self.machine, here, *warrior))
    }

    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn execute(&mut self, kind: Kind, here: usize, warrior: &u8) -> Fate {
        let (fate, replaced) = self.machine.execute(kind, here, warrior);
        if replaced == Some(self.upcoming) {
            cold_path();
            self.look_up_handler();
        }
        fate
    }

    #[inline(always)]
    fn look_up_handler(&mut self) {
        self.handler = self.machine.cell(self.upcoming).handler();
    }
}
