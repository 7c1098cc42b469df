//! A Pathfinder compendium: crawl the bestiary, search the spells, and fight real encounters.
//! docs/compendium.md is the manual.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! Pages and JSON files become the records of `model`, which `store` keeps in a data folder together
//! with whatever is worked out from them once.

mod cli;
mod console;
mod crawl;
mod encounter;
mod import;
mod model;
mod names;
mod read;
mod report;
#[doc(hidden)]
pub mod search;
mod server;
mod store;

pub use cli::CompendiumCommand;
#[doc(hidden)]
pub use encounter::fighters_of_page;
