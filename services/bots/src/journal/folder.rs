//! The data folder: a lock, and journal files that are numbered by generation.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::format::{MAGIC, VERSION};

pub(crate) struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path)?;
        let lock = File::options().create(true).append(true).open(path.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another server is using it")),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }

    pub(super) fn file(&self, generation: u64) -> PathBuf {
        self.path.join(format!("{generation:08}.journal"))
    }

    /// Oldest first.
    pub(super) fn generations(&self) -> io::Result<Vec<u64>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let path = entry?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            found.extend(number.filter(|&number| self.file(number) == path));
        }
        found.sort_unstable();
        Ok(found)
    }

    /// Makes a file that is on the disk with its header, or none at all.
    pub(super) fn create(&self, generation: u64) -> io::Result<File> {
        let (path, draft) = (self.file(generation), self.path.join("next.partial"));
        let mut options = File::options();
        // Boxes hold their game servers' credentials.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(&draft)?;
        file.write_all(&[MAGIC, &VERSION.to_le_bytes()].concat())?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        self.sync().map(|()| file)
    }

    /// Oldest first, so that a crash cannot leave a box's creation without its deletion.
    pub(super) fn remove_before(&self, generation: u64) -> io::Result<()> {
        let mut older = self.generations()?.into_iter().filter(|&older| older < generation);
        older.try_for_each(|older| fs::remove_file(self.file(older)).and_then(|()| self.sync()))
    }

    fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
    }
}
