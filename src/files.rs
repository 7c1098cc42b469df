//! Output files, which take their name only once they are worth having.

use std::{
    fs::{self, File},
    io::{self, Write},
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
        let target = fs::canonicalize(path)
            .or_else(|_| fs::read_link(path).map(|missing| path.with_file_name("").join(missing)))
            .unwrap_or_else(|_| path.to_owned());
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

/// Writes a whole file at once, unless it is one of `sources`.
pub(crate) fn write(path: &Path, bytes: &[u8], sources: &[&Path]) -> Result<()> {
    let (draft, mut file) = Draft::create(path, sources)?;
    file.write_all(bytes).map_err(|cause| cannot_write(path, &cause))?;
    draft.publish()
}

fn open(target: PathBuf) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(&target).ok();
    if let Some(stream) = existing.as_ref().and_then(own_stream) {
        return Ok((stream, None));
    }
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok((File::options().write(true).open(&target)?, None));
    }
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `tempfile`'s own way of opening makes a file that only its owner can read.
    let draft = tempfile::Builder::new()
        .prefix("tickwright-")
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))?;
    let (file, temporary) = draft.into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some((temporary, target))))
}

/// Standard output or error, if that is the file. It may be redirected to a log, which must be
/// added to and not replaced.
#[cfg(unix)]
fn own_stream(file: &fs::Metadata) -> Option<File> {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_it = |stream: &File| {
        stream.metadata().is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
    };
    streams.into_iter().flatten().map(File::from).find(is_it)
}

#[cfg(not(unix))]
fn own_stream(_: &fs::Metadata) -> Option<File> {
    None
}

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    Problem::new(format!("cannot write the file: {cause}")).in_file(path.display()).into()
}
