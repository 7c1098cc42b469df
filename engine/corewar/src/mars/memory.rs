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
    /// A core that holds nothing meaningful until it is cleared.
    pub fn new(core_size: u32) -> Result<Self, MarsError> {
        Ok(if core_size as usize <= NARROW_CORE_SIZE {
            Self::Narrow(vec![[0; 4]; NARROW_CORE_SIZE])
        } else {
            Self::Wide(filled("core", core_size.into(), [0; 4])?)
        })
    }

    pub fn clear(&mut self, core_size: u32) {
        with_cells!(self, cells => cells[..core_size as usize].fill(Cell::encode(Instruction::EMPTY)));
    }

    /// Copies `code` to `position`, wrapping around the end of the core.
    pub fn load(&mut self, position: u32, code: &[Instruction], core_size: u32) {
        with_cells!(self, cells => {
            let mut address = position;
            for &instruction in code {
                cells[address as usize] = Cell::encode(instruction);
                address = if address + 1 == core_size { 0 } else { address + 1 };
            }
        });
    }

    #[inline]
    pub fn get(&self, address: u32) -> Instruction {
        with_cells!(self, cells => cells[address as usize].decode())
    }

    pub fn pack_into(&self, packed: &mut Vec<i64>, core_size: u32) {
        with_cells!(self, cells => packed.extend(cells[..core_size as usize].iter().map(Cell::pack)));
    }
}
