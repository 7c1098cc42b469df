//! `sweep`: the odds of a scenario, or of a grid of its variants.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    time::Instant,
};

use clap::Args;
use tickwright_core::{Error, Games};

use super::interruption::Interruption;
use crate::{
    console::{self, Console, counted},
    failure::{Failure, Fallible, Status},
    files,
    options::{ScenarioFile, Threads, seed_range},
    progress::progress_bar,
    studies::{Options, Shard, Study, explain, fraction, how_to_resume},
};

/// Run many seeds of a scenario, or of a grid of its variants, and give each side's win rate
#[derive(Args)]
#[command(after_help = "Examples:
  tickwright sweep battle/fury_v_riders --seeds 0..100000
  tickwright sweep battle/fury_v_riders --vary teams.1.units.0.count=8..=18 \\
      --precision 1% --report riders.html

An interrupted sweep with --out, --totals or --report resumes when the same command is run again.")]
pub(super) struct Sweep {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The seeds, from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    #[arg(required_unless_present = "precision")]
    seeds: Option<Range<u64>>,

    /// Sweep each of a path's values: `8,10,15`, `8..=16` or `0..=100:10`. Repeat it for a grid
    #[arg(long, value_name = "PATH=VALUES")]
    vary: Vec<String>,

    /// Stop once every rate is known to within this, as in `1%` or `0.01`
    #[arg(long, value_name = "RATE", value_parser = fraction)]
    precision: Option<f64>,

    /// Run only the Ith of N equal shares of the seeds, for `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Write a row for each run, in seed order: .csv, .parquet, or else JSON lines
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Keep only sums and histograms, which is enough to resume, merge and report
    #[arg(long, value_name = "FILE", conflicts_with = "out")]
    totals: Option<PathBuf>,

    /// Write a web page of charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Sweep {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        self.options().size()?.inspect(|size| console::note(size));
        let started = Instant::now();
        let mut study = self.threads.install(|| Study::new(games, &scenario, self.options()))??;
        let (resumed, saved_in) = (study.done(), study.saved_in().map(Path::to_owned));
        if let Some(path) = saved_in.as_ref().filter(|_| resumed > 0) {
            console::note(format!(
                "Resuming after {} in {}",
                counted(resumed, "run"),
                path.display()
            ));
        }
        for other in self.out.iter().chain(&self.report).flat_map(|out| files::partials(out)) {
            if saved_in.as_ref().is_some_and(|own| own.file_name() != other.file_name()) {
                console::note(format!("warning: another sweep left {}", other.display()));
            }
        }

        if self.shard.is_some() && self.out.is_none() && self.totals.is_none() {
            console::note("warning: without --out or --totals, this shard leaves nothing to merge");
        }

        let interruption = saved_in.as_ref().map(|_| Interruption::put_off());
        let is_interrupted = || interruption.as_ref().is_some_and(Interruption::has_come);
        let progress = progress_bar(study.runs_max(), "runs").with_position(resumed);
        let ran = self.threads.install(|| {
            study.run(|done| {
                progress.set_position(done);
                !is_interrupted()
            })
        })?;
        drop(progress);
        if let Some(path) = saved_in.as_ref().filter(|_| is_interrupted()) {
            let done = counted(study.done(), "run");
            drop(study);
            let help =
                if path.exists() { format!("; {}", how_to_resume(path)) } else { String::new() };
            console::note(format!("Stopped after {done}{help}"));
            return Ok(Status::CheckFailed);
        }
        drop(interruption);
        let failed = |error| failure(explain(saved_in.as_deref(), error));
        let (finished, written) = ran.and_then(|_| study.conclude()).map_err(failed)?;
        let status = finished.tell(console);
        written.map_err(failed)?;
        if !console.json {
            let runs = counted(finished.runs() - resumed, "run");
            console::note(format!("{runs} in {:.2?}", started.elapsed()));
        }
        status
    }

    fn options(&self) -> Options {
        Options {
            path: self.scenario.path.clone(),
            seeds: self.seeds.clone(),
            vary: self.vary.clone(),
            precision: self.precision,
            shard: self.shard,
            out: self.out.clone(),
            totals: self.totals.clone(),
            report: self.report.clone(),
            keeps_rows: false,
        }
    }
}

/// A file's reader may close its pipe, as the reader of standard output may.
pub(super) fn failure(error: Error) -> Failure {
    if files::is_closed_pipe(&error) { Failure::PipeClosed } else { error.into() }
}
