//! The compendium's crawler, importer and data folder, through their commands.

mod corpus;
mod damaged;
mod guide;
mod https;
mod import;
mod manners;
mod markup;
mod pages;
mod resuming;
#[expect(dead_code, reason = "the other test programs use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod site;
mod spells;
mod stat_blocks;
mod store;
