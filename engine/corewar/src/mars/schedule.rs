//! Every warrior's process queue, interleaved on one tape.
//!
//! Living warriors move in a fixed rotation, so the step on which a queued process will run is
//! known when it is queued. The tape has a slot for each coming step, which holds the address to
//! run. With `L` warriors seated, a warrior's queue is every `L`th slot, and one cursor is the front
//! of all queues. The tape does not wrap: after each lap, what is queued moves back to its start.

use super::error::{MarsError, filled};
use super::lap::Lap;
use super::results::Survivors;

/// The interpreter leaves its loop after each lap, so short laps would slow it down.
const MIN_LAP_LENGTH: u64 = 2048;

/// A warrior's place in the rotation.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    /// Its processes times the number of seats: how far the back of its queue is from the front.
    pub span: usize,
    /// The seat that moves after it.
    pub next: u8,
    pub warrior: u8,
}

/// So many that any `u8` indexes them without a bounds check.
pub(super) type Seats = [Seat; 256];

#[derive(Clone)]
pub(super) struct Schedule {
    tape: Vec<u32>,
    /// The slot of the next step. It never passes `lap_length`, and the rest of the tape can hold
    /// the longest queues.
    cursor: usize,
    lap_length: usize,
    /// The first `seated` are in use, in the order of a cycle.
    pub seats: Box<Seats>,
    pub seated: usize,
    /// The seat that moves next.
    pub turn: u8,
    pub max_processes: u32,
}

impl Schedule {
    pub fn new(warriors: usize, max_processes: u32) -> Result<Self, MarsError> {
        let longest_span = warriors as u64 * u64::from(max_processes);
        // Laps as long as the queues make rewinding cost at most one copied slot a step.
        let lap_length = longest_span.max(MIN_LAP_LENGTH);
        let tape = filled("process queues", lap_length + longest_span, 0)?;
        let (lap_length, seats) = (lap_length as usize, Box::new([Seat::default(); 256]));
        Ok(Self { tape, cursor: 0, lap_length, seats, seated: 0, turn: 0, max_processes })
    }

    /// Makes room for `max_steps`, or for fewer but at least two. Also gives the seats, and whose
    /// turn it is.
    #[inline(always)]
    pub fn lap(&mut self, max_steps: u64) -> (Lap<'_>, &mut Seats, u8) {
        if self.lap_length - self.cursor < 2 {
            self.rewind();
        }
        let steps = max_steps.min((self.lap_length - self.cursor) as u64) as usize;
        let (tape, seats) = (&mut self.tape[self.cursor..], &self.seats[..self.seated]);
        (Lap::new(tape, steps, seats, self.max_processes), &mut self.seats, self.turn)
    }

    /// Moves past the steps of a lap.
    pub fn advance(&mut self, steps: usize, turn: u8) {
        (self.cursor, self.turn) = (self.cursor + steps, turn);
    }

    /// Seats these warriors, in the order of a cycle and with empty queues.
    pub fn seat(&mut self, warriors: impl Iterator<Item = usize>) {
        (self.cursor, self.seated, self.turn) = (0, 0, 0);
        for warrior in warriors {
            self.seats[self.seated] = Seat { span: 0, next: 0, warrior: warrior as u8 };
            self.seated += 1;
        }
        self.link_seats();
    }

    pub fn seat_of(&self, warrior: usize) -> Option<usize> {
        self.seats[..self.seated].iter().position(|seat| usize::from(seat.warrior) == warrior)
    }

    pub fn push(&mut self, seat: usize, address: u32) {
        let slot = self.front(seat) + self.seats[seat].span;
        self.tape[slot] = address;
        self.seats[seat].span += self.seated;
    }

    pub fn queue(&self, warrior: usize) -> impl ExactSizeIterator<Item = u32> {
        let (front, span) =
            self.seat_of(warrior).map_or((0, 0), |seat| (self.front(seat), self.seats[seat].span));
        (front..front + span).step_by(self.seated.max(1)).map(|slot| self.tape[slot])
    }

    pub fn survivors(&self) -> Survivors {
        let living = self.seats[..self.seated].iter().filter(|seat| seat.span > 0);
        Survivors(living.fold(0, |bits, seat| bits | 1 << seat.warrior))
    }

    /// Drops the seat that has just moved, and closes the gaps that it leaves on the tape.
    pub fn unseat_last_mover(&mut self) {
        let before = self.seated;
        let after = before - 1;
        let dead = (usize::from(self.turn) + after) % before;
        self.seats.copy_within(dead + 1..before, dead);
        self.seated = after;
        self.turn = (dead % after) as u8;
        self.link_seats();

        let mut rows = 0;
        for seat in &mut self.seats[..after] {
            let processes = seat.span / before;
            seat.span = processes * after;
            rows = rows.max(processes);
        }
        // The last mover has the last slot of each row.
        let tape = &mut self.tape[self.cursor..];
        for row in 1..rows {
            for column in 0..after {
                tape[row * after + column] = tape[row * before + column];
            }
        }
    }

    fn rewind(&mut self) {
        let queued = self.seats[..self.seated].iter().map(|seat| seat.span).max().unwrap_or(0);
        self.tape.copy_within(self.cursor..self.cursor + queued, 0);
        self.cursor = 0;
    }

    fn link_seats(&mut self) {
        for seat in 0..self.seated {
            self.seats[seat].next = if seat + 1 == self.seated { 0 } else { seat as u8 + 1 };
        }
    }

    /// The slot of the next step of `seat`.
    fn front(&self, seat: usize) -> usize {
        let turn = usize::from(self.turn);
        self.cursor + if seat >= turn { seat - turn } else { seat + self.seated - turn }
    }
}
