//! Watching a round, step by step.

use crate::Instruction;

/// Sees everything that happens in [`Mars::run_observed`](super::Mars::run_observed).
///
/// Each step reports [`executes`](Self::executes), then its reads and writes in the order they
/// happen, then [`ends`](Self::ends). A warrior's processes run first in, first out, so an observer
/// can name them by keeping a queue of ids for each warrior. `()` observes nothing, at no cost.
#[expect(unused_variables, reason = "the names document the arguments")]
pub trait Observer {
    /// The process at the front of `warrior`'s queue leaves it, to run the cell at `address`.
    fn executes(&mut self, warrior: usize, address: u32, instruction: Instruction) {}

    /// The step uses a cell's contents: as a pointer, or as a value that its opcode needs.
    fn reads(&mut self, address: u32) {}

    /// The step writes, increments or decrements a cell. `after` may equal `before`.
    fn writes(&mut self, address: u32, before: Instruction, after: Instruction) {}

    /// The step stores to its warrior's P-space.
    ///
    /// The results that the end of a round puts in cell 0 are no step's work, and are not reported.
    fn stores(&mut self, index: u32, value: u32) {}

    /// The step is over.
    fn ends(&mut self, fate: Fate) {}
}

impl Observer for () {}

/// What becomes of a process after its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It goes to the back of its queue, to run this address. So does a `SPL` at the process limit.
    Continues(u32),
    /// It goes to the back of its queue, and a new process follows it.
    Splits {
        /// Where it runs next.
        next: u32,
        /// Where the new process starts.
        child: u32,
    },
    /// It ran a `DAT`, or divided by zero.
    Dies,
}
