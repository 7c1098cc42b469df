//! Quests: their rules, their tables, and their conversion from and to other formats.

mod campaign;
mod checks;
mod folders;
mod rules;
#[expect(dead_code, reason = "the other test programs use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod support;
mod tiled;
