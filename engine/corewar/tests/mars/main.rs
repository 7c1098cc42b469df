//! The simulator, against a plain reference interpreter and against pMARS's recorded answers.

mod corpus;
mod equivalence;
mod reference;
mod refusals;
mod rules;

use tickwright_corewar::assembler::{Context, assemble};
use tickwright_corewar::{Settings, Warrior};

fn warrior(source: &str, settings: &Settings) -> Warrior {
    assemble(source.as_bytes(), settings, Context { warriors: 2, rounds: 1 }).unwrap().warrior
}
