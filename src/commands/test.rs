//! `test`: scenarios and replays as a test suite.

use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use clap::Args;
use tickwright_core::Games;

use crate::{
    console::{self, BOLD, Console},
    evidence::{FAILURES_FOLDER, Program},
    explaining::print_indented,
    failure::{Fallible, Status},
    files,
    options::Threads,
    progress::progress_bar,
    testing::{FileReport, Runner, Snapshots, junit, report},
};

const FAILED: Style = AnsiColor::Red.on_default().bold();

/// Run the scenarios and replays under some paths as tests
#[derive(Args)]
#[command(after_help = "Example: tickwright test scenarios replays --junit report.xml")]
pub(super) struct Test {
    /// Files or folders [default: scenarios/ and replays/, or else this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Write the text snapshots that are missing or differ
    #[arg(long)]
    update: bool,

    /// Print GitHub annotations [default: when GITHUB_ACTIONS is `true`]
    #[arg(long)]
    github: bool,

    /// The folder for the replays of failures
    #[arg(long, value_name = "DIR", default_value = FAILURES_FOLDER)]
    failures: PathBuf,

    #[command(flatten)]
    threads: Threads,
}

impl Test {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let snapshots = if self.update { Snapshots::Update } else { Snapshots::Compare };
        let runner =
            Runner { games, snapshots, failures: &self.failures, program: Program::invoked() };
        let reports = {
            let progress = progress_bar(0, "files");
            let advance = |total| {
                progress.set_length(total);
                progress.inc(1);
            };
            self.threads.install(|| runner.run(&self.paths(), advance))??
        };
        let status = reports.iter().map(FileReport::status).max().unwrap_or(Status::Done);
        let printed = self.print(&reports, console);
        if let Some(path) = &self.junit {
            let sources = Vec::from_iter(reports.iter().map(|report| report.path.as_path()));
            files::write(path, &junit::write(&reports), &sources)?;
        }
        status.despite_closed_pipe(printed)
    }

    fn paths(&self) -> Vec<PathBuf> {
        let usual =
            ["scenarios", "replays"].into_iter().map(Path::new).filter(|path| path.is_dir());
        [self.paths.clone(), usual.map(Path::to_owned).collect()]
            .into_iter()
            .find(|paths| !paths.is_empty())
            .unwrap_or_else(|| vec![".".into()])
    }

    fn print(&self, reports: &[FileReport], console: &mut Console) -> Fallible {
        if self.github || std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
            for annotation in reports.iter().flat_map(FileReport::annotations) {
                // GitHub reads both streams, and JSON must have its own to itself.
                if console.json { console::note(annotation) } else { console.line(annotation)? }
            }
        }
        if console.json {
            return reports.iter().try_for_each(|report| console.json_line(&report.to_json()));
        }
        for report in reports {
            for case in &report.cases {
                let (title, extent) = (report.title(case), &case.extent);
                match case.failures.is_empty() {
                    true => console.line(format!("ok      {title} ({extent})"))?,
                    false => console.styled_line(FAILED, format!("FAILED  {title} ({extent})"))?,
                }
                case.updated.iter().try_for_each(|file| {
                    console.line(format!("        wrote {}", file.display()))
                })?;
            }
            if report.error.is_some() {
                console.styled_line(FAILED, format!("ERROR   {}", report.path.display()))?;
            }
        }
        for failed in reports.iter().flat_map(FileReport::failures) {
            console.line("")?;
            console.problem(&failed.problem)?;
            print_indented(&failed.sequel(), console)?;
        }
        console.flush()?;
        reports.iter().flat_map(|report| &report.error).for_each(console::report);
        console.line("")?;
        console.styled_line(BOLD, report::summary(reports))
    }
}
