//! A deterministic simulation engine: seeded runs, replays that name the field that diverged, and
//! odds over millions of seeds.
//!
//! This crate is the engine ([`tickwright_core`], re-exported whole; its page shows how to write a
//! game), the built-in games and the command line. A program that registers its own game gets every
//! command from one call:
//!
//! ```no_run
//! # use tickwright::battle::Battle as MyGame;
//! fn main() -> std::process::ExitCode {
//!     tickwright::main(tickwright::Games::new().with::<MyGame>())
//! }
//! ```

mod commands;
mod console;
mod failure;
mod files;
mod options;
mod statistics;
mod stratego;

use std::process::ExitCode;

pub use tickwright_battle as battle;
pub use tickwright_core::*;

/// The games that ship with tickwright.
pub fn built_in_games() -> Games {
    Games::new().with::<battle::Battle>().with::<tickwright_stratego::Stratego>()
}

/// Runs the command that the process's arguments name, on these games. The exit status is 0 when it
/// is done, 1 when a check failed, and 2 for bad input or usage.
pub fn main(games: Games) -> ExitCode {
    stratego::host_outside_players();
    commands::main(&games).into()
}
