//! The tabletop rules, and monsters from a compendium.

mod attacks;
#[cfg(feature = "compendium")]
mod bestiary;
#[cfg(feature = "compendium")]
mod corpus;
mod fight2;
mod flight;
mod health;
mod mistakes;
#[allow(dead_code, reason = "these tests need only a part")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod skills;
mod table;
mod tactics;
mod turns;
