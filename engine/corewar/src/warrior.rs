//! An assembled program.

use crate::Instruction;

/// An assembled warrior, ready to load into a core of the size it was assembled for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warrior {
    /// From `;name`.
    pub name: String,
    /// From `;author`.
    pub author: String,
    /// The instructions, in load order.
    pub code: Vec<Instruction>,
    /// Where its first process starts, counted from its first instruction, in `0..core_size`.
    pub start: u32,
    /// Warriors with the same `PIN` share their P-space.
    pub pin: Option<i64>,
}
