//! Writing saves, settings and worlds so that a kill loses nothing that was there.

use std::path::{Path, PathBuf};

use tickwright_core::{Result, text};

use crate::files::{Draft, stage};

pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    stage(path, bytes)?.publish()
}

/// Writes all the files before any takes its name. What a file held is kept in a numbered copy
/// beside it, unless it is the same or `may_lose` it. Gives the copies.
pub(super) fn replace_all(
    folder: &Path,
    files: &[(String, String)],
    may_lose: impl Fn(&str, &[u8]) -> bool,
) -> Result<Vec<PathBuf>> {
    let (mut drafts, mut copies) = (Vec::new(), Vec::new());
    for (name, text) in files {
        let path = folder.join(name);
        let old = path.is_file().then(|| text::read_file(&path)).transpose()?;
        if let Some(old) = old.filter(|old| old != text.as_bytes() && !may_lose(name, old)) {
            let mut names = (1u64..).map(|number| folder.join(format!("{name}.{number}.bak")));
            let copy = names.find(|copy| !copy.exists()).expect("some number is free");
            replace(&copy, &old)?;
            copies.push(copy);
        }
        drafts.push(stage(&path, text.as_bytes())?);
    }
    drafts.into_iter().try_for_each(Draft::publish)?;
    Ok(copies)
}

/// A file's bytes, or why they cannot be had, without its name.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, String> {
    text::read_file(path).map_err(|error| error.problems().iter().map(|it| &*it.message).collect())
}

/// Text as a RON string.
pub(super) fn ron_text(text: &str) -> String {
    ron::to_string(text).expect("any string can be written").replace("\\'", "'")
}
