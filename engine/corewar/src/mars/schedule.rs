//! Every warrior's process queue, interleaved in one ring.
//!
//! Living warriors move in a fixed rotation, so the step on which a queued process will run is
//! known when it is queued. The ring has a slot for each coming step, which holds the address to
//! run. With `L` warriors seated, a warrior's queue is every `L`th slot; so one cursor is the head
//! of all queues, and a duel and a melee run the same loop.

use super::error::{MarsError, filled};
use super::results::Survivors;

/// The interpreter leaves its loop at the end of the ring, so a short ring would slow it down.
const MIN_RING_LENGTH: u64 = 2048;

/// A warrior's place in the rotation.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    /// Its processes times the number of seats: how far the back of its queue is from the front.
    pub span: u32,
    /// The seat that moves after it.
    pub next: u8,
    pub warrior: u8,
}

/// So many that any `u8` indexes them without a bounds check.
pub(super) type Seats = [Seat; 256];

#[derive(Clone)]
pub(super) struct Schedule {
    /// Its length is a power of two.
    pub ring: Vec<u32>,
    /// The slot of the next step.
    pub cursor: usize,
    /// The first `seated` are in use, in the order of a cycle.
    pub seats: Box<Seats>,
    pub seated: usize,
    /// The seat that moves next.
    pub turn: u8,
    pub max_processes: u32,
}

impl Schedule {
    pub fn new(warriors: usize, max_processes: u32) -> Result<Self, MarsError> {
        const WHAT: &str = "process queues";
        // The spare row takes the child that a `SPL` at the process limit writes and disowns.
        let slots = warriors as u64 * (u64::from(max_processes) + 2);
        if slots > u32::MAX.into() {
            return Err(MarsError::OutOfMemory(WHAT));
        }
        let ring = filled(WHAT, slots.next_power_of_two().max(MIN_RING_LENGTH), 0)?;
        let seats = Box::new([Seat::default(); 256]);
        Ok(Self { ring, cursor: 0, seats, seated: 0, turn: 0, max_processes })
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
        let slot = self.slot(self.wait(seat) + self.seats[seat].span as usize);
        self.ring[slot] = address;
        self.seats[seat].span += self.seated as u32;
    }

    pub fn queue(&self, warrior: usize) -> impl ExactSizeIterator<Item = u32> {
        let (wait, span) = match self.seat_of(warrior) {
            Some(seat) => (self.wait(seat), self.seats[seat].span as usize),
            None => (0, 0),
        };
        (wait..wait + span).step_by(self.seated.max(1)).map(|steps| self.ring[self.slot(steps)])
    }

    pub fn survivors(&self) -> Survivors {
        let living = self.seats[..self.seated].iter().filter(|seat| seat.span > 0);
        Survivors(living.fold(0, |bits, seat| bits | 1 << seat.warrior))
    }

    /// Drops the seat that has just moved, and closes the gaps that it leaves in the ring.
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
            let processes = seat.span / before as u32;
            seat.span = processes * after as u32;
            rows = rows.max(processes as usize);
        }
        // The last mover has the last slot of each row.
        for row in 1..rows {
            for column in 0..after {
                let (from, to) =
                    (self.slot(row * before + column), self.slot(row * after + column));
                self.ring[to] = self.ring[from];
            }
        }
    }

    fn link_seats(&mut self) {
        for seat in 0..self.seated {
            self.seats[seat].next = if seat + 1 == self.seated { 0 } else { seat as u8 + 1 };
        }
    }

    /// The steps until `seat` moves.
    fn wait(&self, seat: usize) -> usize {
        let turn = usize::from(self.turn);
        if seat >= turn { seat - turn } else { seat + self.seated - turn }
    }

    fn slot(&self, steps_ahead: usize) -> usize {
        (self.cursor + steps_ahead) & (self.ring.len() - 1)
    }
}
