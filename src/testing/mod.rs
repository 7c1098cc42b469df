//! Runs the scenarios and replays under some paths as tests: for `test`, and inside `cargo test`.

mod cargo;
mod cases;
mod discovery;
pub(crate) mod junit;
pub(crate) mod report;
mod snapshots;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::Duration,
};

#[doc(hidden)]
pub use cargo::CargoTest;
use rayon::prelude::*;
use tickwright_core::{Error, Games, Problem, Result};

use crate::{evidence::Program, failure::Status};

pub(crate) struct Runner<'a> {
    pub(crate) games: &'a Games,
    pub(crate) snapshots: Snapshots,
    /// The folder for the replays of failures.
    pub(crate) failures: &'a Path,
    pub(crate) program: Program,
}

/// What is done with a text snapshot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Snapshots {
    Compare,
    Update,
    /// It is handed back, for insta.
    Keep,
}

pub(crate) struct FileReport {
    pub(crate) path: PathBuf,
    /// Why it could not be run.
    pub(crate) error: Option<Error>,
    pub(crate) cases: Vec<CaseReport>,
    /// The data files that it reads.
    data: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct CaseReport {
    pub(crate) name: String,
    /// What was run, such as `1000 seeds`.
    pub(crate) extent: String,
    pub(crate) time: Duration,
    pub(crate) failures: Vec<Failed>,
    /// The snapshot that was written anew.
    pub(crate) updated: Option<PathBuf>,
    /// The file and text of a snapshot that was kept.
    kept: Option<(PathBuf, String)>,
}

pub(crate) struct Failed {
    pub(crate) problem: Problem,
    pub(crate) details: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) tick: Option<u64>,
    pub(crate) replay: Option<PathBuf>,
    /// What to paste next; the first opens the replay.
    pub(crate) commands: Vec<String>,
}

impl FileReport {
    pub(crate) fn status(&self) -> Status {
        let has_failed = self.cases.iter().any(|case| !case.failures.is_empty());
        match &self.error {
            Some(error) => error.into(),
            None if has_failed => Status::CheckFailed,
            None => Status::Done,
        }
    }
}

impl Runner<'_> {
    /// The reports in the order of their paths. `progress` is told how many files there are, as
    /// each is finished.
    pub(crate) fn run(
        &self,
        paths: &[PathBuf],
        progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<FileReport>> {
        let files = discovery::find(paths, self.failures)?;
        let names = discovery::short_names(&files);
        let test = |(path, name): (&PathBuf, &String)| {
            let report = self.test_file(path, name);
            progress(files.len() as u64);
            report
        };
        let mut reports: Vec<FileReport> =
            files.par_iter().zip(&names).with_max_len(1).map(test).collect();
        // A .ron file that a scenario reads is data, and no scenario.
        let data: BTreeSet<PathBuf> = reports
            .iter()
            .flat_map(|report| &report.data)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        reports.retain(|report| {
            report.error.is_none()
                || !report.path.canonicalize().is_ok_and(|path| data.contains(&path))
        });
        Ok(reports)
    }
}
