//! Core War: a Redcode [`assembler`] and a simulator, [`mars`], that give the same results as pMARS,
//! and the game [`CoreWar`], which runs them in the engine. docs/corewar.md is the manual.
//!
//! An evolver needs only the first two: it assembles once and fights many times, and no round
//! allocates. The page of [`mars`] shows how.

pub mod assembler;
mod game;
mod instruction;
pub mod mars;
mod settings;
mod warrior;

pub use game::{CoreWar, Process, Round, Standing};
pub use instruction::{Instruction, Mode, Modifier, Opcode};
pub use settings::{Settings, SettingsError};
pub use warrior::Warrior;

/// Six warriors for a core of 8000, one for each classic strategy, as (file name, source).
#[doc(hidden)]
pub const EXAMPLES: [(&str, &str); 6] = [
    ("carousel.red", include_str!("../warriors/carousel.red")),
    ("duckweed.red", include_str!("../warriors/duckweed.red")),
    ("glacier.red", include_str!("../warriors/glacier.red")),
    ("hailstone.red", include_str!("../warriors/hailstone.red")),
    ("heron.red", include_str!("../warriors/heron.red")),
    ("lamprey.red", include_str!("../warriors/lamprey.red")),
];

/// Compiles and runs the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/corewar.md")]
struct Manual;
