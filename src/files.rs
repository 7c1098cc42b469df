//! Output files, which take their name only once they are worth having.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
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
        Self::open(path, sources, None)
    }

    /// Like [`create`](Self::create), for long work: the next one clears what a killed one left.
    pub(crate) fn anew(path: &Path, sources: &[&Path]) -> Result<(Self, File)> {
        let (draft, file) = Self::named(path, sources, "new")?;
        draft.cut(&file, 0).map_err(|cause| cannot_write(path, &cause))?;
        Ok((draft, file))
    }

    /// Its temporary name is `FILE.TAG.partial`, and it holds whatever a killed command left
    /// there. [`cut`](Self::cut) comes next.
    pub(crate) fn named(path: &Path, sources: &[&Path], tag: &str) -> Result<(Self, File)> {
        Self::open(path, sources, Some(tag))
    }

    fn open(path: &Path, sources: &[&Path], tag: Option<&str>) -> Result<(Self, File)> {
        if path == Path::new("-") {
            let help = "for standard output write /dev/stdout, and for a file of that name ./-";
            let problem = Problem::new("`-` is not taken as the name of a file to write");
            return Err(problem.with_help(help.to_owned()).into());
        }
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
        let (file, rename) = open(target, tag).map_err(|cause| cannot_write(path, &cause))?;
        Ok((Self { shown_as: path.to_owned(), rename }, file))
    }

    /// The temporary name; `None` for a device or a pipe.
    pub(crate) fn partial(&self) -> Option<&Path> {
        self.rename.as_ref().map(|(temporary, _)| &**temporary)
    }

    /// Whether the file stays, under its temporary name, if it is never published.
    pub(crate) fn keep(&mut self, is_kept: bool) {
        self.rename.iter_mut().for_each(|(temporary, _)| temporary.disable_cleanup(is_kept));
    }

    /// Drops what `file` holds beyond `length`, unless it is a device or a pipe.
    pub(crate) fn cut(&self, mut file: &File, length: u64) -> io::Result<()> {
        if self.rename.is_some() {
            file.set_len(length)?;
            file.seek(io::SeekFrom::End(0))?;
        }
        Ok(())
    }

    /// Like [`publish`](Self::publish), once `file` is on the disk: some say only then that they
    /// are full.
    pub(crate) fn publish_synced(self, file: &File) -> Result<()> {
        if self.rename.is_some() {
            file.sync_data().map_err(|cause| cannot_write(&self.shown_as, &cause))?;
        }
        self.publish()
    }

    /// Gives the file its name. A handle to it can go on appending.
    pub(crate) fn publish(self) -> Result<()> {
        let Some((temporary, target)) = self.rename else { return Ok(()) };
        temporary.persist(target).map_err(|failure| cannot_write(&self.shown_as, &failure.error))
    }
}

/// Writes a whole file at once, unless it is one of `sources`.
pub(crate) fn write(path: &Path, bytes: &[u8], sources: &[&Path]) -> Result<()> {
    filled(path, bytes, sources)?.0.publish()
}

/// Like [`write`], and makes the folders that lead to it.
pub(crate) fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    make_folders(path)?;
    write(path, bytes, &[])
}

/// Like [`write_with_folders`], but the bytes reach the disk, and the name is yet to be given.
pub(crate) fn stage(path: &Path, bytes: &[u8]) -> Result<Draft> {
    make_folders(path)?;
    let (draft, file) = filled(path, bytes, &[])?;
    file.sync_all().map_err(|cause| cannot_write(path, &cause))?;
    Ok(draft)
}

/// Makes the folders that lead to a file.
pub(crate) fn make_folders(path: &Path) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(|cause| cannot_write(path, &cause))
}

fn filled(path: &Path, bytes: &[u8], sources: &[&Path]) -> Result<(Draft, File)> {
    let (draft, mut file) = Draft::create(path, sources)?;
    file.write_all(bytes).map_err(|cause| cannot_write(path, &cause))?;
    Ok((draft, file))
}

/// Finds out before long work that its outputs can be written, and are all different files.
pub(crate) fn check_outputs<const N: usize>(
    outputs: [&Option<PathBuf>; N],
    sources: &[&Path],
) -> Result<()> {
    let mut targets = Vec::new();
    for path in outputs.into_iter().flatten() {
        // To open a named pipe and close it again would end its reader.
        if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            continue;
        }
        let Some((temporary, target)) = Draft::create(path, sources)?.0.rename else { continue };
        let folder = temporary.parent().and_then(|folder| folder.canonicalize().ok());
        let target = (folder, target.file_name().map(ToOwned::to_owned));
        if targets.contains(&target) {
            return Err(Problem::new("two outputs have this name").in_file(path.display()).into());
        }
        targets.push(target);
    }
    Ok(())
}

/// Whether its name ends in `.extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The [named](Draft::named) drafts beside `path` whose tag is a hash: work that can be resumed.
pub(crate) fn partials(path: &Path) -> Vec<PathBuf> {
    let start = format!("{}.", path.file_name().unwrap_or_default().to_string_lossy());
    let is_draft = |name: &String| {
        let tag = name.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".partial"));
        tag.is_some_and(|tag| tag.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(is_draft).map(|name| path.with_file_name(name)).collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn open_named(target: &Path, tag: &str) -> io::Result<(File, TempPath)> {
    let path = std::path::absolute(target)?.with_added_extension(format!("{tag}.partial"));
    let file = File::options().write(true).create(true).truncate(false).open(&path)?;
    // Where files cannot be locked, the work goes on unguarded. One that
    // has just lost its name is another command's finished file.
    if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) || !path.exists() {
        return Err(io::Error::other("another command is writing it"));
    }
    Ok((file, TempPath::try_from_path(path)?))
}

fn open(target: PathBuf, tag: Option<&str>) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(&target).ok();
    if let Some(stream) = existing.as_ref().and_then(own_stream) {
        return Ok((stream, None));
    }
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Ok((File::options().write(true).open(&target)?, None));
    }
    let (file, temporary) = match tag {
        Some(tag) => open_named(&target, tag)?,
        // `tempfile`'s own way of opening makes a file that only its owner can read.
        None => tempfile::Builder::new()
            .prefix("tickwright-")
            .suffix(".partial")
            .make_in(folder_of(&target), |path| File::create_new(path))?
            .into_parts(),
    };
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

/// Whether it came from [`cannot_write`] because nobody reads the pipe any more.
pub(crate) fn is_closed_pipe(error: &Error) -> bool {
    error.problems().iter().any(|problem| problem.message == CLOSED_PIPE)
}

const CLOSED_PIPE: &str = "cannot write the file: the pipe is closed";

pub(crate) fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        return Problem::new(CLOSED_PIPE).in_file(path.display()).into();
    }
    Problem::new(format!("cannot write the file: {cause}")).in_file(path.display()).into()
}
