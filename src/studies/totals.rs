//! `--totals FILE`: a study's sums and histograms without its rows, saved as it goes.

use std::{
    borrow::Cow,
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use tickwright_core::{Error, Problem, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    plan::{FORMAT, Plan},
    rows::{cannot_read, check_format},
    summary::Summary,
};
use crate::{
    console::hex,
    files::{Draft, cannot_write},
};

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// How a file of totals begins. Its checksum is of all that follows the comma after it.
pub(super) const OPENING: &str = r#"{"tickwright_totals":"#;

#[derive(Serialize, Deserialize)]
pub(super) struct Totals<'a> {
    pub(super) plan: Cow<'a, Plan>,
    pub(super) points: Cow<'a, [Summary]>,
}

impl Totals<'_> {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let fault = |why: &str| Error::from(Problem::new(why).in_file(path.display()));
        let bytes = fs::read(path).map_err(|cause| cannot_read(path, cause))?;
        let text = String::from_utf8_lossy(&bytes);
        let (format, rest) = (text.strip_prefix(OPENING))
            .and_then(|rest| rest.split_once(r#","checksum":""#))
            .ok_or_else(|| fault("this is not a file that `sweep --totals` wrote"))?;
        check_format(format.parse().ok(), path)?;
        let is_intact = (rest.split_once("\","))
            .is_some_and(|(checksum, body)| checksum == hex(xxh3_64(body.trim_end().as_bytes())));
        (serde_json::from_str::<Self>(&text).ok())
            .filter(|read| is_intact && read.plan.is_sound())
            .filter(|read| read.points.len() == read.plan.points())
            .ok_or_else(|| fault("the file is damaged: it does not match its checksum"))
    }
}

pub(super) struct TotalsFile {
    path: PathBuf,
    due: Instant,
    /// Whether nobody asked for it, and it is only there to resume from.
    is_scratch: bool,
}

impl TotalsFile {
    /// Puts what the file holds, if it exists, into `summaries`.
    pub(super) fn resume(path: &Path, plan: &Plan, summaries: &mut Vec<Summary>) -> Result<Self> {
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            let problem = Problem::new("totals are saved again and again, so need a regular file");
            return Err(problem.in_file(path.display()).into());
        }
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            let saved = Totals::read(path)?;
            if saved.plan.tag() != plan.tag() {
                let what = saved.plan.difference(plan);
                let what = what.as_deref().unwrap_or("of other seeds, or another precision");
                let problem = Problem::new(format!("the file holds totals {what}"));
                let help = "name another file, or delete this one".to_owned();
                return Err(problem.in_file(path.display()).with_help(help).into());
            }
            *summaries = saved.points.into_owned();
        }
        Ok(Self { path: path.to_owned(), due: Instant::now(), is_scratch: false })
    }

    /// For a study that writes only a report: `REPORT.TAG.partial`. A pipe or a device has none.
    pub(super) fn beside(
        report: &Path,
        plan: &Plan,
        summaries: &mut Vec<Summary>,
    ) -> Result<Option<Self>> {
        if report.symlink_metadata().is_ok_and(|file| !file.is_file()) {
            return Ok(None);
        }
        let path = report.with_added_extension(format!("{}.partial", plan.tag()));
        let file = Self::resume(&path, plan, summaries)?;
        Ok(Some(Self { due: file.due + SAVE_EVERY, is_scratch: true, ..file }))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Clears away a scratch file, once the report is written.
    pub(super) fn close(self) {
        if self.is_scratch {
            // A short study never made it.
            let _ = fs::remove_file(self.path);
        }
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    pub(super) fn save(&mut self, plan: &Plan, summaries: &[Summary]) -> Result<()> {
        if self.is_scratch && summaries[0].tally.runs == 0 {
            return Ok(());
        }
        let started = Instant::now();
        let written = self.write(plan, summaries);
        // A large grid or a slow disk must not spend its time saving.
        self.due = Instant::now() + SAVE_EVERY.max(started.elapsed() * 50);
        // With nothing to resume from, a study can still give its results.
        if self.is_scratch { Ok(()) } else { written }
    }

    fn write(&self, plan: &Plan, summaries: &[Summary]) -> Result<()> {
        let totals = Totals { plan: Cow::Borrowed(plan), points: summaries.into() };
        let body = &serde_json::to_string(&totals).expect("totals are plain data")[1..];
        let checksum = hex(xxh3_64(body.as_bytes()));
        let text = format!("{OPENING}{FORMAT},\"checksum\":\"{checksum}\",{body}\n");
        let (draft, mut file) = Draft::anew(&self.path, &[])?;
        file.write_all(text.as_bytes()).map_err(|cause| cannot_write(&self.path, &cause))?;
        draft.publish_synced(&file)
    }
}
