//! The data folder.
//!
//! One file, `compendium.jsonl`, holds the records, and renaming it into place is what changes the
//! folder. Its first line has the hashes of the derived files that go with it, so a write that is
//! killed half way can never pair records with another write's index.

mod format;
mod join;
mod link;
mod records;
mod sample;

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tickwright_core::{Error, Problem, Result};

use self::records::Records;
pub(crate) use self::records::{Harvest, Origin};
use crate::model::Compendium;

const RECORDS_FILE: &str = "compendium.jsonl";

/// The files that are worked out from the records, and written whenever those are.
const DERIVED: &[Derived] = &[
    // One to a line.
    crate::search::INDEX,
];

/// A file of the data folder that is worked out from the records.
pub(crate) struct Derived {
    /// Its name in the folder.
    pub file: &'static str,
    pub build: fn(&Compendium) -> Vec<u8>,
}

/// An open data folder, or the sample.
pub(crate) struct Store {
    pub compendium: Compendium,
    folder: PathBuf,
    /// The hash of each derived file that belongs to these records.
    derived: BTreeMap<String, String>,
}

impl Store {
    /// Opens `folder`; without one, the built-in sample.
    pub(crate) fn open(folder: Option<&Path>) -> Result<Self> {
        let (records, derived) = match folder {
            None => (sample::records(), BTreeMap::new()),
            Some(folder) => load(folder)?.ok_or_else(|| {
                let help = "`compendium crawl` or `compendium import` makes one; \
                            leave out --data to use the built-in sample";
                (Problem::new("there is no compendium in this folder").with_help(help.to_owned()))
                    .in_file(folder.display())
            })?,
        };
        let folder = folder.map(Path::to_owned).unwrap_or_default();
        Ok(Self { compendium: join::compendium(records), folder, derived })
    }

    /// The stored file, if it was written with these very records.
    pub(crate) fn derived(&self, derived: &Derived) -> Option<Vec<u8>> {
        let hash = self.derived.get(derived.file)?;
        fs::read(self.folder.join(derived.file)).ok().filter(|read| format::hash(read) == *hash)
    }
}

/// Fails if [`add`] would find records that it cannot read, which is better known before a crawl.
pub(crate) fn check(folder: &Path) -> Result<()> {
    load(folder).map(drop)
}

/// Adds a harvest to what the folder holds, and gives the whole.
pub(crate) fn add(folder: &Path, harvest: &mut Harvest) -> Result<Compendium> {
    create(folder)?;
    // Two commands at once take turns, or the second would undo the first.
    let lock_path = folder.join("compendium.lock");
    let lock = File::create(&lock_path).and_then(|lock| lock.lock().map(|()| lock));
    let _lock = lock.map_err(|cause| cannot("write", &lock_path, &cause))?;
    let mut records = load(folder)?.map(|(records, _)| records).unwrap_or_default();
    records.add(harvest);
    let body = format::body(&records);
    let compendium = join::compendium(records);
    let derived: Vec<_> = DERIVED.iter().map(|it| (it.file, (it.build)(&compendium))).collect();
    let whole = format::with_header(&body, &derived);
    let files = derived.iter().map(|(file, bytes)| (*file, &bytes[..]));
    // All are on disk before any takes its name, so a full disk changes nothing.
    let drafts = (files.chain([(RECORDS_FILE, &whole[..])]))
        .map(|(file, bytes)| Draft::write(&folder.join(file), bytes))
        .collect::<Result<Vec<_>>>()?;
    let fighters = crate::encounter::Fighters::write(folder, &compendium)?;
    drafts.into_iter().try_for_each(Draft::publish)?;
    fighters.publish()?;
    Ok(compendium)
}

/// Replaces a file that no record depends on.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::write(path, bytes)?.publish()
}

pub(crate) fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|cause| cannot("make", folder, &cause))
}

fn load(folder: &Path) -> Result<Option<(Records, BTreeMap<String, String>)>> {
    let path = folder.join(RECORDS_FILE);
    match fs::read(&path) {
        Ok(bytes) => format::read(&bytes).map(Some).map_err(|it| it.in_file(path.display()).into()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cannot("read", &path, &cause)),
    }
}

/// A whole file under a temporary name. Dropped, it is deleted.
struct Draft(tempfile::TempPath, PathBuf);

impl Draft {
    fn write(path: &Path, bytes: &[u8]) -> Result<Self> {
        let write = || {
            // `tempfile`'s own way of opening makes a file that only its owner can read.
            let mut draft = tempfile::Builder::new()
                .suffix(".partial")
                .make_in(path.with_file_name("."), |path| File::create_new(path))?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            Ok(Self(draft.into_temp_path(), path.to_owned()))
        };
        write().map_err(|cause| cannot("write", path, &cause))
    }

    fn publish(self) -> Result<()> {
        self.0.persist(&self.1).map_err(|failure| cannot("write", &self.1, &failure.error))
    }
}

pub(crate) fn cannot(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Problem::new(format!("cannot {verb} it: {cause}")).in_file(path.display()).into()
}
