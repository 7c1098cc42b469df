//! Stratego: an exact referee, and players who are shown only what their side may see.
//! docs/stratego.md gives the rules, the notation and the scenario format.
//!
//! - A [`Position`] is the board with every rank known, and the move generator.
//! - A [`Referee`] runs one game on a position, from the setups to the [`Verdict`].
//! - A player is shown a [`View`], and answers with an [`Input`].
//! - [`Stratego`] puts the referee on the engine's stages, which gives replays and sweeps.
//!
//! ```
//! use tickwright_core::Simulation;
//! use tickwright_stratego::{Colour, Rules, Stratego, players};
//!
//! let scenario = Stratego::scenario(&Rules::BARRAGE, ["Ada", "Bo"])?;
//! let mut simulation = Simulation::new(&scenario, 0)?;
//! simulation.seat(Colour::Red.seat(), players::built_in("random", 1)?)?;
//! simulation.seat(Colour::Blue.seat(), players::built_in("random", 2)?)?;
//! simulation.run()?;
//! assert!(Stratego::referee(&simulation).unwrap().verdict().is_some());
//! # Ok::<(), tickwright_core::Error>(())
//! ```

mod game;
mod input;
mod knowledge;
mod moves;
mod picture;
mod piece;
pub mod players;
mod position;
pub mod records;
mod referee;
mod repetition;
mod rules;
mod setup;
mod square;
mod verdict;
mod view;

pub use game::{Host, OutsidePlayer, Player, Stratego};
pub use input::Input;
pub use knowledge::{Piece, Played, Turn};
pub use moves::{Illegal, Move, Moves};
#[doc(hidden)]
pub use picture::Picture;
pub use piece::{Colour, Fight, Rank, Survivor};
pub use position::{Position, Undo};
pub use referee::Referee;
pub use rules::{Army, Penalty, Rules};
pub use setup::Setup;
pub use square::{Direction, Square};
pub use verdict::{Ending, Fault, Verdict};
pub use view::{View, Wanted};
