//! The flags that several commands share.

use std::{ops::Range, path::PathBuf};

use clap::{Args, value_parser};
use tickwright_core::{Games, Problem, Result, Scenario};

#[derive(Args)]
pub(crate) struct Overrides {
    /// Override one value of the scenario, as in `--set monsters.Solar.hp=300`
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
}

impl Overrides {
    pub(crate) fn list(&self) -> Vec<&str> {
        self.assignments.iter().map(String::as_str).collect()
    }
}

#[derive(Args)]
pub(crate) struct ScenarioFile {
    /// A .ron scenario
    #[arg(value_name = "SCENARIO")]
    pub(crate) path: PathBuf,

    #[command(flatten)]
    overrides: Overrides,
}

impl ScenarioFile {
    /// The file, and the data files that it refers to.
    pub(crate) fn sources(&self, scenario: &Scenario) -> Vec<PathBuf> {
        let data =
            scenario.source().files.keys().map(|file| self.path.with_file_name("").join(file));
        data.chain([self.path.clone()]).collect()
    }

    pub(crate) fn load(&self, games: &Games) -> Result<Scenario> {
        if tickwright_core::Replay::recognises(&self.path) {
            let help = "replays are read by `verify` and `inspect`".to_owned();
            return Err(Problem::new("this is a replay, not a scenario")
                .in_file(self.path.display())
                .with_help(help)
                .into());
        }
        games.load(&self.path, &self.overrides.list())
    }
}

#[derive(Args)]
pub(crate) struct Threads {
    /// How many threads to use; results never depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Runs `work` in a pool of that size.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build();
        Ok(pool
            .map_err(|cause| Problem::new(format!("cannot start the threads: {cause}")))?
            .install(work))
    }
}

/// Reads `A..B`.
pub(crate) fn seed_range(text: &str) -> Result<Range<u64>, String> {
    let number = |text: &str| text.trim().replace('_', "").parse::<u64>().ok();
    let range = text.split_once("..").and_then(|(start, end)| Some(number(start)?..number(end)?));
    let range = range.ok_or("expected A..B, as in 0..100000")?;
    if range.is_empty() {
        Err("the range is empty: A..B starts at A and stops before B".to_owned())
    } else {
        Ok(range)
    }
}
