//! A shell for learners, over a file tree held in memory. It never touches the host, and the same
//! lines always give the same result.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! What it supports behaves as in Bash and GNU coreutils, in the C locale. Anything else is refused
//! on the screen, and ends the line.
//!
//! ```
//! use tickwright_shell::{Access, Saved, Shell};
//!
//! let mut shell = Shell::new("/home/ada")?;
//! shell.mount_file("/srv/doors.txt", "yard 12\ngate 7\n", Access::ReadOnly)?;
//! assert_eq!(shell.run("grep gate /srv/*.txt > code; cat code").screen, "gate 7\n");
//! assert_eq!(shell.run("rm /srv/doors.txt").status, 1);
//!
//! let mut saved = Saved::default();
//! shell.save(&mut saved);
//! assert_eq!(Shell::load("/home/ada", &saved)?.read("/home/ada/code").unwrap(), "gate 7\n");
//! # Ok::<(), tickwright_shell::Error>(())
//! ```

mod commands;
mod complete;
mod expand;
mod lexer;
mod limits;
mod manual;
mod options;
mod parser;
mod process;
mod quote;
mod regex;
mod run;
mod saved;
mod screen;
mod shell;
mod tree;
mod wildcard;

pub use complete::Completion;
pub use limits::{MAX_FILE_BYTES, MAX_LINE_BYTES};
pub use saved::Saved;
pub use shell::{Error, Reply, Shell};
pub use tree::Access;
