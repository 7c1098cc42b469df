//! A file of rows on its way. Until it is whole it is `FILE.TAG.partial`, where TAG stands for the
//! plan, so that only the same study takes it up. Parquet cannot be added to, so its rows wait
//! there as CSV.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use tickwright_core::{Problem, Result, RunResult};

use super::{Manifest, Point, Reader, Text, flat, margin::Margin, parquet};
use crate::{
    files::{Draft, cannot_write, has_extension},
    studies::{Finished, plan::Plan},
};

const BUFFER_BYTES: usize = 1 << 16;
/// How long a finished row may wait in memory, where a kill would lose it.
const WAIT_MAX: Duration = Duration::from_millis(200);

pub(crate) struct RowFile {
    path: PathBuf,
    text: Text,
    is_parquet: bool,
    is_resumable: bool,
    draft: Draft,
    buffer: Buffer,
}

/// Holds back the last row's ending, as the manifest may have to go there.
struct Buffer {
    file: File,
    pending: Vec<u8>,
    written_at: Instant,
    /// After a failed write, more would leave a hole in a row.
    is_broken: bool,
}

impl Buffer {
    fn write_all_but(&mut self, held: usize) -> io::Result<()> {
        if self.is_broken {
            return Err(io::Error::other("an earlier write failed"));
        }
        let length = self.pending.len().saturating_sub(held);
        let written = self.file.write_all(&self.pending[..length]);
        self.pending.drain(..length);
        (self.written_at, self.is_broken) = (Instant::now(), written.is_err());
        written
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let _ = self.write_all_but(0);
    }
}

impl RowFile {
    /// To be followed by [`go_on_from`](Self::go_on_from).
    pub(crate) fn resumable(path: &Path, sources: &[&Path], plan: &Plan) -> Result<Self> {
        let mut rows = Self::open(path, sources, plan, true)?;
        rows.draft.keep(rows.buffer.file.metadata().is_ok_and(|file| file.len() > 0));
        Ok(rows)
    }

    pub(crate) fn afresh(path: &Path, sources: &[&Path], plan: &Plan) -> Result<Self> {
        let mut rows = Self::open(path, sources, plan, false)?;
        rows.go_on_from(0, plan).map(|()| rows)
    }

    fn open(path: &Path, sources: &[&Path], plan: &Plan, is_resumable: bool) -> Result<Self> {
        let is = |extension| has_extension(path, extension);
        let is_parquet = is("parquet");
        let tag = if is_resumable { plan.tag() } else { "merge".to_owned() };
        let (draft, file) = Draft::named(path, sources, &tag)?;
        if is_parquet && draft.partial().is_none() {
            let problem = Problem::new("cannot write Parquet to a pipe or a device");
            return Err(problem.in_file(path.display()).into());
        }
        let text = if is_parquet || is("csv") { Text::Csv(Margin::of(plan)) } else { Text::Json };
        let buffer = Buffer { file, pending: vec![], written_at: Instant::now(), is_broken: false };
        Ok(Self { path: path.to_owned(), text, is_parquet, is_resumable, draft, buffer })
    }

    pub(crate) fn text(&self) -> Text {
        self.text
    }

    /// `None` for a pipe or a device.
    pub(crate) fn partial(&self) -> Option<&Path> {
        self.draft.partial()
    }

    /// The rows of an earlier sitting.
    pub(crate) fn left_behind(&self) -> Result<Option<Reader>> {
        self.partial().map(Reader::open).transpose()
    }

    /// Drops all after `offset`, which is 0 or the end of a row.
    pub(crate) fn go_on_from(&mut self, offset: u64, plan: &Plan) -> Result<()> {
        let ending = self.text.ending();
        let kept = offset.saturating_sub(ending.len() as u64);
        self.draft
            .cut(&self.buffer.file, kept)
            .map_err(|cause| cannot_write(&self.path, &cause))?;
        self.buffer.pending = if offset == 0 { self.text.heading(plan) } else { ending };
        Ok(())
    }

    pub(crate) fn push(&mut self, plan: &Plan, point: &Point, run: &RunResult) {
        self.draft.keep(self.is_resumable);
        self.text.write_row(&mut self.buffer.pending, plan, point, run);
    }

    /// Adds rows that are already text.
    pub(crate) fn extend(&mut self, rows: &str) {
        self.draft.keep(self.is_resumable);
        self.buffer.pending.extend(rows.as_bytes());
    }

    pub(crate) fn write_if_due(&mut self) -> Result<()> {
        if self.buffer.pending.len() < BUFFER_BYTES && self.buffer.written_at.elapsed() < WAIT_MAX {
            return Ok(());
        }
        self.write_all_but(self.text.ending().len())
    }

    fn write_all_but(&mut self, held: usize) -> Result<()> {
        self.buffer.write_all_but(held).map_err(|cause| cannot_write(&self.path, &cause))
    }

    /// Adds the manifest, and gives the file its name.
    pub(crate) fn finish(mut self, study: &Finished) -> Result<()> {
        let manifest = serde_json::to_string(&Manifest::new(&study.plan, &study.summaries));
        let manifest = manifest.expect("a manifest is plain data");
        if self.is_parquet {
            self.write_all_but(0)?;
            self.write_parquet(study, manifest)?;
            self.draft.keep(false);
            return Ok(());
        }
        let pending = &mut self.buffer.pending;
        pending.truncate(pending.len() - self.text.ending().len());
        pending.extend(self.text.last_ending(&manifest).bytes());
        self.write_all_but(0)?;
        self.draft.publish_synced(&self.buffer.file)
    }

    fn write_parquet(&self, study: &Finished, manifest: String) -> Result<()> {
        let failed = |cause| cannot_write(&self.path, &cause);
        let refused = |cause| failed(parquet::as_io(cause));
        let (draft, file) = Draft::anew(&self.path, &[])?;
        let copy = file.try_clone().map_err(failed)?;
        let mut writer = parquet::Writer::new(copy, flat::columns(&study.plan)).map_err(refused)?;
        let mut rows = self.left_behind()?.expect("Parquet goes to a regular file");
        for (number, tally) in study.tallies().enumerate() {
            let point = Point::new(&study.plan, number);
            for _ in 0..tally.runs {
                let run = rows.next(&study.plan, &point)?;
                let run = run.ok_or_else(|| rows.fault("a row is missing".to_owned()))?;
                writer.push(|table| table.push(&study.plan, &point, &run)).map_err(refused)?;
            }
        }
        writer.finish(Some(manifest)).map_err(refused)?;
        draft.publish_synced(&file)
    }
}
