//! One hash of all that a study's points are made from.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use tickwright_core::{Result, Scenario};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::rows::cannot_read;
use crate::{console::hex, sources};

#[derive(Default)]
pub(super) struct Fingerprint {
    hasher: Xxh3,
    /// A grid reads each player's file once.
    players: BTreeMap<PathBuf, u64>,
}

impl Fingerprint {
    /// Takes in the text, data files and players of a scenario that was read from `path`.
    pub(super) fn add(&mut self, path: &Path, scenario: &Scenario) -> Result<()> {
        let source = scenario.source();
        let files = source.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        for bytes in [source.text.as_bytes()].into_iter().chain(files) {
            self.hasher.update(&xxh3_64(&without_returns(bytes)).to_le_bytes());
        }
        for file in sources::players(path, scenario) {
            let known = self.players.get(&file).copied();
            let hash = known.map_or_else(|| hash_of(&file), Ok);
            let hash = hash.map_err(|cause| cannot_read(&file, cause))?;
            self.hasher.update(&hash.to_le_bytes());
            self.players.insert(file, hash);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> String {
        hex(self.hasher.digest())
    }
}

/// A checkout on Windows is the same scenario.
fn without_returns(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

fn hash_of(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Xxh3::new());
    // In a compiled program, every byte counts.
    let is_text = !file.fill_buf()?.contains(&0);
    while let bytes @ [_, ..] = file.fill_buf()? {
        match is_text {
            true => hasher.update(&without_returns(bytes)),
            false => hasher.update(bytes),
        }
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hasher.digest())
}
