//! Core War: a Redcode [`assembler`] and a simulator, [`mars`], that give the same results as pMARS,
//! and the game [`CoreWar`], which runs them in the engine. docs/corewar.md is the manual.
//!
//! An evolver needs only the first two. It assembles once and fights many times, and no round
//! allocates:
//!
//! ```
//! use tickwright_corewar::assembler::{Context, assemble};
//! use tickwright_corewar::mars::{Mars, Placer, Seed};
//! use tickwright_corewar::Settings;
//!
//! let settings = Settings::preset("tiny")?;
//! let build = |text: &str| assemble(text.as_bytes(), &settings, Context::default());
//! let mut bomber = build("add #4, 3\n mov 2, @2\n jmp -2\n dat 0").unwrap().warrior;
//! let target = build("jmp 0").unwrap().warrior;
//!
//! let mut mars = Mars::new(&settings, &[&bomber, &target])?;
//! let mut best = (0, 0);
//! for step in 1..50 {
//!     bomber.code[0].a = step;
//!     mars.set_warrior(0, &bomber)?;
//!     let mut placer = Placer::new(&settings, 2, Seed::new(1))?;
//!     let wins = mars.fight(&mut placer, 20)?.survivals(0)[0];
//!     best = best.max((wins, step));
//! }
//! assert!(best.0 > 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub const EXAMPLES: [(&str, &str); 6] = [
    ("carousel.red", include_str!("../warriors/carousel.red")),
    ("duckweed.red", include_str!("../warriors/duckweed.red")),
    ("glacier.red", include_str!("../warriors/glacier.red")),
    ("hailstone.red", include_str!("../warriors/hailstone.red")),
    ("heron.red", include_str!("../warriors/heron.red")),
    ("lamprey.red", include_str!("../warriors/lamprey.red")),
];
