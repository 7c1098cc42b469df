//! The core, in the narrowest cells that its size allows.

use super::cell::{Cell, NARROW_CORE_SIZE, Narrow, Wide};
use super::error::{MarsError, filled};
use crate::Instruction;

#[derive(Clone)]
pub(super) enum Memory {
    Narrow(Vec<Narrow>),
    Wide(Vec<Wide>),
}

/// Evaluates `$body` with `$cells` bound to the cells, whichever their width.
macro_rules! with_cells {
    ($memory:expr, $cells:ident => $body:expr) => {
        match $memory {
            Memory::Narrow($cells) => $body,
            Memory::Wide($cells) => $body,
        }
    };
}
pub(super) use with_cells;

impl Memory {
    /// An empty core.
    pub fn new(core_size: u32) -> Result<Self, MarsError> {
        Ok(if core_size <= NARROW_CORE_SIZE {
            Self::Narrow(filled("core", core_size.into(), Cell::encode(Instruction::EMPTY))?)
        } else {
            Self::Wide(filled("core", core_size.into(), Cell::encode(Instruction::EMPTY))?)
        })
    }

    pub fn clear(&mut self) {
        with_cells!(self, cells => cells.fill(Cell::encode(Instruction::EMPTY)));
    }

    /// Copies `code` to `position`, wrapping around the end of the core. The caller has checked
    /// that its numbers are below the core size, which the interpreter relies on.
    pub fn load(&mut self, position: u32, code: &[Instruction]) {
        with_cells!(self, cells => {
            let mut address = position as usize;
            for &instruction in code {
                cells[address] = Cell::encode(instruction);
                address = if address + 1 == cells.len() { 0 } else { address + 1 };
            }
        });
    }

    #[inline]
    pub fn get(&self, address: u32) -> Instruction {
        with_cells!(self, cells => cells[address as usize].decode())
    }

    pub fn pack_into(&self, packed: &mut Vec<i64>) {
        with_cells!(self, cells => packed.extend(cells.iter().map(Cell::pack)));
    }
}
