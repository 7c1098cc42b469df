//! Output files, which take their name only once they are worth having.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempPath;
use tickwright_core::{Error, Problem, Result};

/// A file being written under a temporary name. Dropped before [`publish`](Self::publish), it is
/// deleted, and whatever had the name stays as it was.
pub(crate) struct Draft {
    shown_as: PathBuf,
    /// `None` for a device or a pipe, which is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Refuses to replace any of `sources`, the files that the command reads.
    pub(crate) fn create(path: &Path, sources: &[&Path]) -> Result<(Self, File)> {
        // Through a link, the file that it points to is the one to replace.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if sources.iter().any(|source| {
            fs::canonicalize(source).is_ok_and(|source| source == target && source.is_file())
        }) {
            return Err(Problem::new("the output would replace a file that this command reads")
                .in_file(path.display())
                .into());
        }
        let (file, rename) = open(target).map_err(|cause| cannot_write(path, &cause))?;
        Ok((Self { shown_as: path.to_owned(), rename }, file))
    }

    /// Gives the file its name. A handle to it can go on appending.
    pub(crate) fn publish(self) -> Result<()> {
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        temporary.persist(target).map_err(|failure| cannot_write(&self.shown_as, &failure.error))
    }
}

fn open(target: PathBuf) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok((File::options().write(true).open(&target)?, None));
    }
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `tempfile`'s own way of opening makes a file that only its owner can read.
    let draft = tempfile::Builder::new()
        .prefix(".tickwright-")
        .make_in(folder, |path| File::create_new(path))?;
    let (file, temporary) = draft.into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some((temporary, target))))
}

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Problem::new(format!("cannot write the file: {cause}")).in_file(path.display()).into()
}
