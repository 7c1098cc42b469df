//! The stretch of the schedule's tape that a loop of the interpreter is working through.
//!
//! Its reads and writes are unchecked, because bounds checks take registers that the loops need.
//! [`Lap::new`] checks once that its steps cannot leave the tape; debug builds check each step.

#![expect(unsafe_code, reason = "bounds are checked once a lap rather than twice a step")]

use std::marker::PhantomData;

use super::observer::Fate;
use super::schedule::Seat;

/// A cursor on a tape that has `max_span` slots, and at least one, beyond `stop`.
pub(super) struct Lap<'a> {
    start: *mut u32,
    cursor: *mut u32,
    stop: *mut u32,
    /// The number of seats.
    stride: usize,
    /// A multiple of `stride`, as is every seat's span.
    max_span: usize,
    tape: PhantomData<&'a mut [u32]>,
}

impl<'a> Lap<'a> {
    /// A lap of `steps` steps from the first slot of `tape`, among living warriors.
    #[inline(always)]
    pub fn new(tape: &'a mut [u32], steps: usize, seats: &[Seat], max_processes: u32) -> Self {
        let stride = seats.len();
        let max_span = stride.strict_mul(max_processes as usize);
        assert!(max_span >= 1 && steps.strict_add(max_span) <= tape.len());
        let is_sound = |span: usize| (1..=max_span).contains(&span) && span.is_multiple_of(stride);
        assert!(seats.iter().all(|seat| is_sound(seat.span)));
        let start = tape.as_mut_ptr();
        let stop = start.wrapping_add(steps);
        Self { start, cursor: start, stop, stride, max_span, tape: PhantomData }
    }

    /// This lap for two seats, shortened to an even number of steps.
    #[inline(always)]
    pub fn in_pairs(self) -> Self {
        assert_eq!(self.stride, 2);
        let stop = self.stop.wrapping_sub(slots_between(self.cursor, self.stop) % 2);
        Self { stop, stride: 2, ..self }
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.cursor >= self.stop
    }

    #[inline(always)]
    pub fn steps_taken(&self) -> usize {
        slots_between(self.start, self.cursor)
    }

    /// The address that this step runs.
    #[inline(always)]
    pub fn address(&self) -> usize {
        // SAFETY: the cursor never passes `stop`, which is a slot of the tape.
        unsafe { self.cursor.read() as usize }
    }

    /// The address that the next step runs, given two or more seats.
    ///
    /// # Safety
    /// The lap must not be done.
    #[inline(always)]
    pub unsafe fn next_address(&self) -> usize {
        debug_assert!(!self.is_done());
        // SAFETY: the cursor is before `stop`, which is a slot of the tape.
        unsafe { self.cursor.add(1).read() as usize }
    }

    /// Ends a warrior's step, and returns the fate that the process limit allows.
    ///
    /// # Safety
    /// The lap must not be done. `span` must be above 0, and that of one of the seats given to
    /// [`Lap::new`], changed since by this function alone.
    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn requeue(&mut self, span: &mut usize, mut fate: Fate) -> Fate {
        let back = *span;
        debug_assert!(!self.is_done() && (self.stride..=self.max_span).contains(&back));
        // SAFETY: the cursor is before `stop`, so `max_span` slots further is still on the tape.
        // A span is a multiple of `stride`, and grows by that only while it is below `max_span`.
        unsafe {
            match fate {
                Fate::Continues(next) => self.cursor.add(back).write(next),
                Fate::Splits { next, child } => {
                    self.cursor.add(back).write(next);
                    if back < self.max_span {
                        *span = back.wrapping_add(self.stride);
                        self.cursor.add(*span).write(child);
                    } else {
                        fate = Fate::Continues(next);
                    }
                }
                Fate::Dies => *span = back.wrapping_sub(self.stride),
            }
            self.cursor = self.cursor.add(1);
        }
        fate
    }
}

#[inline(always)]
fn slots_between(from: *mut u32, to: *mut u32) -> usize {
    (to.addr() - from.addr()) / size_of::<u32>()
}
