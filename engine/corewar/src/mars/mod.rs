//! The simulator: it plays rounds exactly as pMARS does.
//!
//! A [`Mars`] holds a core and its warriors, and a [`Placer`] says where they load in each round.
//!
//! ```
//! use tickwright_corewar::mars::{Mars, Placer, Seed};
//! use tickwright_corewar::{Instruction, Modifier, Opcode, Settings, Warrior};
//!
//! let warrior = |code| Warrior { name: "".into(), author: "".into(), code, start: 0, pin: None };
//! let mov = Instruction { opcode: Opcode::Mov, modifier: Modifier::I, b: 1, ..Instruction::EMPTY };
//! let (imp, dud) = (warrior(vec![mov]), warrior(vec![Instruction::EMPTY]));
//!
//! let settings = Settings::preset("nano")?;
//! let mut mars = Mars::new(&settings, &[&imp, &dud])?;
//! let mut placer = Placer::new(&settings, 2, Seed::position(&settings, 40)?)?;
//! assert_eq!(mars.fight(&mut placer, 10)?.survivals(0), [10, 0]);
//!
//! // Neither swapping a warrior nor fighting allocates.
//! mars.set_warrior(1, &imp)?;
//! assert_eq!(mars.fight(&mut placer, 10)?.survivals(0), [0, 10]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Steps, cycles and slices
//!
//! A *step* runs one instruction. A *cycle* gives one step to each living warrior, in index order
//! from the round's first mover, wrapping around. [`Mars::begin`] starts a round and [`Mars::run`]
//! plays a slice of cycles; however a round is sliced, it passes through the same states. Between
//! slices, all of that state can be read and written as plain numbers: see [`Mars::resume`].
//!
//! # Memory
//!
//! A cell takes 8 bytes in a core of up to 65,536 cells, and 16 in a larger one. Each warrior takes
//! 8 bytes for each process that it could have, and 4 for each P-space cell.
//!
//! # Read and write limits
//!
//! Offsets fold as the ICWS'94 draft says. Where the draft gives an indirect operand two pointer
//! cells, pMARS has one, and so has this: within the read limit for `@` and `*`, and within the
//! write limit for `<`, `>`, `{` and `}`. The two rules agree whenever the limits are equal.
//!
//! # Differences from pMARS 0.9.4
//!
//! - A death on the last step ends the round. With three or more alive, pMARS plays on, possibly
//!   for ever.
//! - `MUL` is exact in cores above 65,536 cells, where pMARS wraps at 32 bits.
//! - `PIN 0` shares P-space only with other warriors that say `PIN 0`.

mod cell;
mod dispatch;
mod error;
mod handlers;
mod lap;
mod memory;
mod modulus;
mod observer;
mod placement;
mod pspace;
mod rare;
mod results;
mod schedule;
mod simulator;
mod state;
mod step;

pub use cell::MAX_PACKED_CORE_SIZE;
pub(crate) use cell::sign_packed;
pub use error::MarsError;
pub use observer::{Fate, Observer};
pub use placement::{Placer, Seed, Start};
pub use results::{Results, Survivors};
pub use simulator::Mars;
pub use state::Progress;
