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
//!
//! What these pages show is stable: the engine, the four games, [`built_in_games`] and [`main`].
//! Hidden items, and the crates that only the command line uses, may change in any release.

mod commands;
mod console;
#[path = "corewar/mod.rs"]
mod corewar_commands;
#[doc(hidden)]
pub mod embedding;
mod evidence;
mod explaining;
mod failure;
mod files;
mod loading;
mod new;
mod options;
mod play;
mod programs;
mod progress;
#[path = "quest/mod.rs"]
mod quest_commands;
mod seeds;
mod shelf;
mod sources;
mod statistics;
#[path = "stratego/mod.rs"]
mod stratego_commands;
#[doc(hidden)]
pub mod studies;
mod testing;

use std::process::ExitCode;

#[doc(hidden)]
pub use testing::CargoTest;
pub use tickwright_battle as battle;
pub use tickwright_core::*;
pub use tickwright_corewar as corewar;
pub use tickwright_quest as quest;
pub use tickwright_stratego as stratego;

/// The games that ship with tickwright.
pub fn built_in_games() -> Games {
    let games = Games::new()
        .with::<battle::Battle>()
        .with::<corewar::CoreWar>()
        .with::<stratego::Stratego>()
        .with::<quest::Quest>();
    #[cfg(feature = "bots")]
    let games = games.with::<tickwright_bots::BoxGame>();
    games
}

/// Runs the command that the process's arguments name, on these games. The exit status is 0 when it
/// is done, 1 when a check failed, and 2 for bad input or usage.
pub fn main(games: Games) -> ExitCode {
    stratego_commands::host_outside_players();
    #[cfg(feature = "lua")]
    battle::Battle::set_host(tickwright_lua::battle_host);
    corewar_commands::pmars::main_if_invoked().unwrap_or_else(|| commands::main(&games).into())
}
