//! All that one instruction did.

use crate::mars::{Fate, Mars, Observer};
use crate::{Instruction, Mode, Modifier, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Write,
    Execute,
}

/// One instruction, run by one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// From 1.
    pub cycle: u32,
    pub warrior: u8,
    pub process: u32,
    pub pc: u32,
    pub instruction: Instruction,
    /// The source and the target of a `MOV.I`.
    pub copy: Option<(u32, u32)>,
    /// A P-space cell, and its new value.
    pub store: Option<(u32, u32)>,
    pub fate: Fate,
    reads: Addresses,
    writes: Addresses,
}

/// In order. Two operands, each a pointer and its target, come to four at most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Addresses {
    list: [u32; 4],
    count: u8,
}

impl Addresses {
    fn as_slice(&self) -> &[u32] {
        &self.list[..self.count.into()]
    }

    fn push(&mut self, address: u32) {
        self.list[usize::from(self.count)] = address;
        self.count += 1;
    }
}

impl Step {
    /// Plays the next turn of a round that has `completed` cycles. The simulator does not know
    /// which process that is.
    pub(super) fn take(mars: &mut Mars, completed: u32) -> Self {
        let mut step = Self {
            cycle: completed.saturating_add(1),
            warrior: 0,
            process: 0,
            pc: 0,
            instruction: Instruction::EMPTY,
            copy: None,
            store: None,
            fate: Fate::Dies,
            reads: Addresses::default(),
            writes: Addresses::default(),
        };
        mars.step(&mut step);
        let Instruction { opcode, modifier, a_mode, .. } = step.instruction;
        if (opcode, modifier) == (Opcode::Mov, Modifier::I) {
            // An indirect operand reads its pointer first, and the copy is the last write.
            let source = step.reads.as_slice().get(usize::from(a_mode > Mode::Direct));
            step.copy = source.copied().zip(step.writes.as_slice().last().copied());
        }
        step
    }

    /// An address may repeat.
    pub fn addresses(&self, access: Access) -> &[u32] {
        match access {
            Access::Read => self.reads.as_slice(),
            Access::Write => self.writes.as_slice(),
            Access::Execute => std::slice::from_ref(&self.pc),
        }
    }
}

impl Observer for Step {
    fn executes(&mut self, warrior: usize, pc: u32, instruction: Instruction) {
        (self.warrior, self.pc, self.instruction) = (warrior as u8, pc, instruction);
    }

    fn reads(&mut self, address: u32) {
        self.reads.push(address);
    }

    fn writes(&mut self, address: u32, _: Instruction, _: Instruction) {
        self.writes.push(address);
    }

    fn stores(&mut self, index: u32, value: u32) {
        self.store = Some((index, value));
    }

    fn ends(&mut self, fate: Fate) {
        self.fate = fate;
    }
}
