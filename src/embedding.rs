//! What the Python package shares with the commands, so that both give the same results, files and
//! messages. It is built from the same source tree, and nothing here is a stable interface.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use tickwright_core::Result;

use crate::files::Draft;
pub use crate::{
    corewar_commands::hill::{HillPiece, HillWork, SpreadHill},
    evidence::mark_embedded,
    explaining::verdict_lines,
    loading::load,
    studies::run_json,
};

/// A file under a temporary name, and the call that gives it the name `path`.
pub fn draft(
    path: &Path,
    sources: &[PathBuf],
) -> Result<(File, impl FnOnce() -> Result<()> + use<>)> {
    let (draft, file) = Draft::create(path, &Vec::from_iter(sources.iter().map(PathBuf::as_path)))?;
    Ok((file, || draft.publish()))
}
