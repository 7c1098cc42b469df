//! What an unfinished crawl has read, a line a page, so that a killed one goes on where it was.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tickwright_core::{Problem, Result};

use crate::{read::Page, store};

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// The address that was asked for, and each that it redirected to.
    pub chain: Vec<String>,
    /// The addresses that were first seen on it.
    pub found: Vec<String>,
    /// None if it only led to a page that had been read.
    pub page: Option<Page>,
}

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens the journal of the crawl that `purpose` describes, with what it holds.
    pub(super) fn open(folder: &Path, purpose: &str, restart: bool) -> Result<(Self, Vec<Entry>)> {
        store::create(folder)?;
        // Another version may read pages differently, and so starts afresh.
        let purpose = format!("{} {purpose}", env!("CARGO_PKG_VERSION"));
        let hash = xxhash_rust::xxh3::xxh3_64(purpose.as_bytes());
        let path = folder.join(format!("crawl-{hash:016x}.journal"));
        let cannot_write = |cause: io::Error| store::cannot("write", &path, &cause);
        let file = File::options().read(true).append(true).create(true).open(&path);
        let mut file = file.map_err(cannot_write)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(cause)) => return Err(cannot_write(cause)),
            Err(TryLockError::WouldBlock) => {
                let problem = Problem::new("the same crawl is already running into this folder");
                return Err(problem.in_file(folder.display()).into());
            }
        }
        let mut bytes = Vec::new();
        if !restart {
            file.read_to_end(&mut bytes).map_err(cannot_write)?;
        }
        let (mut entries, mut sound_length) = (Vec::new(), 0);
        // A kill may have cut the last line short.
        for line in bytes.split_inclusive(|&byte| byte == b'\n').filter(|it| it.ends_with(b"\n")) {
            let Ok(entry) = serde_json::from_slice(line) else { break };
            entries.push(entry);
            sound_length += line.len() as u64;
        }
        file.set_len(sound_length).map_err(cannot_write)?;
        Ok((Self { file, path }, entries))
    }

    pub(super) fn append(&mut self, entry: &Entry) -> Result<()> {
        let mut line = serde_json::to_vec(entry).expect("entries have only strings as keys");
        line.push(b'\n');
        self.file.write_all(&line).map_err(|cause| store::cannot("write", &self.path, &cause))
    }

    /// Ends the crawl, so that the next one starts from the beginning.
    pub(crate) fn remove(self) -> Result<()> {
        fs::remove_file(&self.path).map_err(|cause| store::cannot("remove", &self.path, &cause))
    }
}
