//! The memory that warriors keep between rounds.

use super::error::{MarsError, filled};
use crate::Settings;

/// Every warrior's P-space.
#[derive(Clone, Debug)]
pub(super) struct PSpaces {
    size: u32,
    /// One space for each warrior. Those with the same `PIN` use the first one's, but for cell 0.
    cells: Vec<u32>,
    /// Whose space each warrior uses.
    owners: [u8; Settings::MAX_WARRIORS],
}

impl PSpaces {
    pub fn new(size: u32, warriors: usize) -> Result<Self, MarsError> {
        let cells = filled("P-space", u64::from(size) * warriors as u64, 0)?;
        Ok(Self { size, cells, owners: [0; Settings::MAX_WARRIORS] })
    }

    /// Starts a match between warriors with these `PIN`s.
    pub fn reset(&mut self, pins: impl Iterator<Item = Option<i64>> + Clone, core_size: u32) {
        self.cells.fill(0);
        for (warrior, pin) in pins.clone().enumerate() {
            let sharer = pins.clone().position(|other| pin.is_some() && other == pin);
            self.owners[warrior] = sharer.unwrap_or(warrior) as u8;
            self.set(warrior, 0, core_size - 1);
        }
    }

    /// The index that a number in core stands for.
    pub fn wrap(&self, number: usize) -> u32 {
        number as u32 % self.size
    }

    pub fn get(&self, warrior: usize, index: u32) -> u32 {
        self.cells[self.slot(warrior, index)]
    }

    pub fn set(&mut self, warrior: usize, index: u32, value: u32) {
        let slot = self.slot(warrior, index);
        self.cells[slot] = value;
    }

    fn slot(&self, warrior: usize, index: u32) -> usize {
        let owner = if index == 0 { warrior } else { self.owners[warrior].into() };
        owner * self.size as usize + index as usize
    }
}
