//! `merge` and `report`: results from the files of earlier sweeps.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tickwright_core::Result;

use super::{interruption::Interruption, sweep::failure};
use crate::{
    console::{Console, counted},
    failure::{Fallible, Status},
    progress::progress_bar,
    studies::{self, Finished},
};

/// Put a sweep's shards together, and give exactly what the whole sweep would have
#[derive(Args)]
#[command(after_help = "Example: tickwright merge shard-*.parquet --report odds.html")]
pub(super) struct Merge {
    /// Files of `sweep --out` or `sweep --totals`, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Write all their rows: .csv, .parquet, or else JSON lines
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Write a web page of charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Merge {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        merge(&self.files, &self.out, &self.report).map_err(failure)?.tell(console)
    }
}

/// Chart a finished sweep, as one web page that needs no network
#[derive(Args)]
#[command(after_help = "Example: tickwright report runs.parquet -o odds.html")]
pub(super) struct Report {
    /// A file of `sweep --out` or `sweep --totals`, or all its shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    out: PathBuf,
}

impl Report {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let runs = merge(&self.files, &None, &Some(self.out.clone()))?.runs();
        let file = self.out.display().to_string();
        match console.json {
            true => console.json_line(&json!({ "file": file, "runs": runs }))?,
            false => console.line(format!("{file}: {}", counted(runs, "run")))?,
        }
        Ok(Status::Done)
    }
}

fn merge(files: &[PathBuf], out: &Option<PathBuf>, report: &Option<PathBuf>) -> Result<Finished> {
    let merge = studies::Merge::open(files)?;
    let interruption = Interruption::put_off();
    let progress = progress_bar(merge.runs(), "rows");
    merge.run(out, report, || {
        progress.inc(1);
        interruption.check()
    })
}
