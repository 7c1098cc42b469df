//! A Luau sandbox in which a script's behaviour depends only on its source, its seed and the calls
//! that it is given. docs/lua.md describes it to those who write scripts.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! A [`Sandbox`] packs many [`Script`]s into each VM, which costs a few kilobytes a script. Each has
//! its own globals, dice, clock and [`Limits`], and cannot reach files, the network or its
//! neighbours. Values cross the border as [`Json`].
//!
//! ```
//! use tickwright_script::{Json, Limits, Program, Returned, Sandbox};
//!
//! let program = Program::compile("sum.lua", "sum = 0 function add(n) sum += n return sum end")?;
//! let mut script = Sandbox::new().start(&program, Limits::default(), 7, 0.0)?;
//! let two = Json::parse(b"2")?;
//! script.call("add", &[&two], 1.0)?;
//! assert_eq!(script.call("add", &[&two], 2.0)?, [Returned::Number(4.0)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod fault;
mod json;
mod library;
mod loops;
mod meter;
mod program;
mod raw;
mod script;
mod vm;

pub use checkpoint::Checkpoint;
pub use fault::{Fault, FaultKind};
pub use json::{Json, Returned};
pub use meter::Limits;
pub use program::Program;
pub use script::Script;
pub use vm::Sandbox;
