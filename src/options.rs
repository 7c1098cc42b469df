//! The flags that several commands share.

use std::{ops::Range, path::PathBuf};

use clap::{Args, value_parser};
use tickwright_core::{Condition, Error, Games, Goal, Problem, Result, Scenario, Simulation, text};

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
    /// A .ron scenario, or the name of a built-in one
    #[arg(value_name = "SCENARIO", value_parser = crate::shelf::file_or_name())]
    pub(crate) path: PathBuf,

    #[command(flatten)]
    overrides: Overrides,
}

impl ScenarioFile {
    /// The file, and the data files that it refers to.
    pub(crate) fn sources(&self, scenario: &Scenario) -> Vec<PathBuf> {
        crate::sources::of(&self.path, scenario)
    }

    /// The arguments that have `command` run it again with `seed`.
    pub(crate) fn arguments(&self, command: &str, seed: u64) -> Vec<String> {
        let start = [
            command.to_owned(),
            crate::evidence::operand(&self.path),
            "--seed".into(),
            seed.to_string(),
        ];
        let overrides =
            self.overrides.assignments.iter().flat_map(|set| ["--set".into(), set.clone()]);
        start.into_iter().chain(overrides).collect()
    }

    pub(crate) fn load(&self, games: &Games) -> Result<Scenario> {
        crate::loading::load(games, &self.path, &self.overrides.list())
    }
}

#[derive(Args)]
pub(crate) struct Until {
    /// What to look for at any tick, as in 'any(hp > max_hp)' [default: a panic]
    #[arg(long, value_name = "COND", allow_hyphen_values = true)]
    until: Option<String>,
}

impl Until {
    pub(crate) fn text(&self) -> Option<&str> {
        self.until.as_deref()
    }

    pub(crate) fn goal(&self, scenario: &Scenario) -> Result<Goal> {
        let Some(text) = self.text() else { return Ok(Goal::Panics(None)) };
        let in_flag = |error: Error| error.in_file("--until");
        let mut start = Simulation::new(scenario, scenario.seed().unwrap_or(0)).map_err(in_flag)?;
        let condition = Condition::for_run(text, &mut start).map_err(in_flag)?;
        condition
            .missing_entity(&start)
            .inspect(|missing| crate::console::note(format!("warning: {missing}")));
        Ok(Goal::Holds(condition))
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
    let range = text::seed_range(text).ok_or("expected A..B, as in 0..100000")?;
    if range.is_empty() {
        Err("the range is empty: A..B starts at A and stops before B".to_owned())
    } else {
        Ok(range)
    }
}
