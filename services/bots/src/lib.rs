//! The bot server: it runs a game's Lua bots on timers, apart from the game server, brings them back
//! after a crash, and gives any bot's life as a replay. docs/bots.md is the manual.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! A bot is a *box*. Its life is fixed by its inputs, and one piece of code, `life`, turns inputs
//! into actions for all three uses:
//!
//! | Who | Where the inputs come from |
//! |---|---|
//! | A `shard`: one thread, with a world of boxes and their VMs | The HTTP routes, and its timers |
//! | Recovery | The `journal` |
//! | The game [`BoxGame`] | A replay |

mod cli;
mod clock;
mod console;
mod debug;
mod demo;
mod history;
mod http;
mod interner;
mod journal;
mod json;
mod life;
mod options;
mod outbound;
mod replay;
mod server;
mod shard;
mod shared;
mod spec;
mod stats;
mod target;

pub use cli::Bots;
#[doc(hidden)]
pub use demo::BOSS;
pub use replay::BoxGame;
