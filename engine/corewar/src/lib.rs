//! Core War: a Redcode assembler and a MARS that give the same results as pMARS.

pub mod assembler;
mod instruction;
pub mod mars;
mod settings;
mod warrior;

pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use settings::{Settings, SettingsError};
pub use warrior::Warrior;
