//! Each parser as a function of bytes that must not panic, hang or eat memory, with sound inputs to
//! start from. The script `run` fuzzes them.

mod replays;
mod scenarios;
mod texts;

use std::{fs, path::Path};

use tickwright_core::{ErrorKind, Games, Result};

/// One thing to fuzz.
pub struct Parser {
    /// Its name for `run`.
    pub name: &'static str,
    /// Reads an input and uses the result. Returns whether the input was accepted.
    pub feed: fn(&[u8]) -> bool,
    /// Inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every parser.
pub const PARSERS: [Parser; 8] = [
    replays::REPLAYS,
    scenarios::SCENARIOS,
    scenarios::CONDITIONS,
    texts::REDCODE,
    texts::RECORDS,
    texts::SHELL,
    scenarios::MAPS,
    texts::STAT_BLOCKS,
];

fn games() -> Games {
    Games::new()
        .with::<tickwright_battle::Battle>()
        .with::<tickwright_corewar::CoreWar>()
        .with::<tickwright_stratego::Stratego>()
        .with::<tickwright_quest::Quest>()
}

/// The engine turns a game's panic into an error, which here is a finding all the same.
fn accepted<T>(result: Result<T>) -> Option<T> {
    let is_bug = |kind| matches!(kind, ErrorKind::Panicked | ErrorKind::BrokenGame);
    result.map_err(|error| assert!(!is_bug(error.kind()), "{error}")).ok()
}

/// Whether a scenario has no large number. One that has may rightly take long to run.
fn is_modest(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_hexdigit() && c != '_')
        .all(|digits| digits.len() <= 3 || !digits.starts_with(|c: char| c.is_ascii_digit()))
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// The files under a folder of the repository whose names end so, each with its path from there.
fn files(folder: &str, ending: &str) -> Vec<(String, Vec<u8>)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root().join(folder)).expect("it is in the repository").flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            let inner = files(&format!("{folder}/{name}"), ending).into_iter();
            found.extend(inner.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else if name.ends_with(ending) {
            found.push((name, fs::read(entry.path()).expect("it was listed")));
        }
    }
    found.sort();
    found
}

fn contents(folder: &str, ending: &str) -> impl Iterator<Item = Vec<u8>> + use<> {
    files(folder, ending).into_iter().map(|(_, bytes)| bytes)
}

#[cfg(test)]
mod tests {
    use super::PARSERS;

    /// Or else fuzzing would never get past a parser's first check.
    #[test]
    fn most_seeds_of_each_parser_are_accepted() {
        for parser in PARSERS {
            let seeds = (parser.seeds)();
            let accepted = seeds.iter().filter(|seed| (parser.feed)(seed)).count();
            assert!(2 * accepted > seeds.len(), "{}: {accepted} of {}", parser.name, seeds.len());
        }
    }
}
