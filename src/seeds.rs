//! The seed of a run that was given none.

use std::hash::{BuildHasher, RandomState};

use crate::{console, evidence::Program};

/// 32 bits are short to type, and exact in every JSON reader.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Says how to repeat the run before it starts, so that the seed survives a crash.
pub(crate) fn pick_seed() -> u64 {
    let seed = random_seed();
    let mut words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end_of_flags..end_of_flags, ["--seed".to_owned(), seed.to_string()]);
    let command = Program::invoked().command(&words);
    console::note(format!("Picked seed {seed}. To repeat this run: {command}"));
    seed
}
