//! Reads the journal back into boxes. No script runs here.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
};

use tickwright_core::Problem;

use super::{
    Record,
    folder::Folder,
    format::{self, MAGIC, VERSION},
};
use crate::{console::note, history::History, life::Save, spec::Spec};

/// A box as the journal has it.
pub(crate) struct Stored {
    pub(crate) spec: Spec,
    pub(crate) history: History,
    pub(crate) shortcut: Option<Save>,
    /// Its hash after its last input, if that was journalled on its own.
    pub(crate) hash: Option<u64>,
}

#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) scripts: HashMap<u128, String>,
    pub(crate) boxes: BTreeMap<String, Stored>,
}

impl Contents {
    pub(super) fn read_file(&mut self, folder: &Folder, generation: u64) -> Result<(), Problem> {
        let path = folder.file(generation);
        let fail = |cause: String| Problem::new(cause).in_file(path.display());
        let bytes = fs::read(&path).map_err(|cause| fail(format!("cannot read it: {cause}")))?;
        let (version, frames) = (bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk))
            .ok_or_else(|| fail("this is not a journal of boxes".to_owned()))?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(fail(format!("its format is {version}; this build reads up to {VERSION}")));
        }
        let damaged = format::read_frames(frames, |record| self.take(record));
        if damaged > 0 {
            let copy = path.with_extension("damaged");
            fs::copy(&path, &copy).map_err(|cause| fail(format!("cannot copy it: {cause}")))?;
            note(format_args!(
                "warning: {}: {damaged} bytes are damaged, and what they held is lost; the file is kept as {}",
                path.display(),
                copy.display()
            ));
        }
        Ok(())
    }

    /// A file begins with inputs of boxes that it describes only later, and after a failed write
    /// some are missing. Either way they do not follow on from what is known, and are passed over.
    fn take(&mut self, record: Record) {
        match record {
            Record::Script { id, text } => drop(self.scripts.insert(id, text.into_owned())),
            Record::Box { spec, history, shortcut } => {
                let (spec, history) = (spec.into_owned(), history.into_owned());
                let uuid = spec.origin.uuid.clone();
                self.boxes.insert(uuid, Stored { spec, history, shortcut, hash: None });
            }
            Record::Input { uuid, tick, hash, cost, input } => {
                let stored = self.boxes.get_mut(uuid);
                if let Some(stored) = stored.filter(|stored| stored.history.tick() + 1 == tick) {
                    stored.history.push(&input, cost);
                    stored.hash = Some(u64::from_le_bytes(hash));
                }
            }
            Record::Segment { uuid, start } => {
                let stored = self.boxes.get_mut(uuid);
                if let Some(stored) = stored.filter(|it| it.history.tick() == start.progress.tick) {
                    stored.history.begin_segment(start.into_owned());
                    stored.shortcut = None;
                }
            }
            Record::Delete { uuid } => drop(self.boxes.remove(uuid)),
        }
    }
}
