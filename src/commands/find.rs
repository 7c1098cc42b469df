//! `find`: the lowest seed on which something happens.

use std::{ops::Range, path::PathBuf, time::Instant};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Games, Goal, Result, Scenario, Search, Sweep, Trial};

use crate::{
    console::{self, BOLD, Console, counted},
    evidence::{self, Program, report_panics},
    explaining::print_indented,
    failure::{Fallible, Status},
    options::{ScenarioFile, Threads, Until, seed_range},
    progress::progress_bar,
};

/// Search seeds on all cores for the lowest whose run meets a condition, or panics
#[derive(Args)]
#[command(
    after_help = "Example: tickwright find battle/healers --seeds 0..100000 --until 'winner == \"Furies\"'"
)]
pub(super) struct Find {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The seeds, from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: Range<u64>,

    #[command(flatten)]
    until: Until,

    /// Give up on a seed after this tick
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,

    /// Write a replay of the run that is found, up to the tick that meets the condition
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Find {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        let goal = self.until.goal(&scenario)?;
        let sources = self.scenario.sources(&scenario);
        let sources = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        // Refused now rather than after the search.
        self.record
            .iter()
            .try_for_each(|path| crate::files::Draft::create(path, &sources).map(drop))?;
        let last_tick = self.ticks.unwrap_or(u64::MAX);
        let Search { found, tally, .. } = self
            .threads
            .install(|| search(&scenario, self.seeds.clone(), last_tick, &goal, None))??;
        if matches!(goal, Goal::Holds(_)) {
            report_panics(&tally, |seed| self.scenario.arguments("run", seed));
        }
        let mut answer = json!({ "found": found.is_some(), "seed": null, "tick": null, "searched": tally.runs, "panics": tally.panics, "evidence": [] });
        let Some(run) = found else {
            let Range { start, end } = self.seeds;
            let verb =
                self.until.text().map_or("panics".to_owned(), |text| format!("meets `{text}`"));
            let printed = match console.json {
                true => console.json_line(&answer),
                false => console.line(format!("No seed in {start}..{end} {verb}")),
            };
            return Status::CheckFailed.despite_closed_pipe(printed);
        };

        let mut trial = Trial::new(&scenario, run.seed);
        trial.last_tick = run.panic.as_ref().map_or(run.ticks, |panic| trial.reach(panic));
        let evidence = match &run.panic {
            Some(panic) => vec![panic.to_string()],
            None => goal.evidence(&trial)?.into_iter().map(|evidence| evidence.text).collect(),
        };
        if let Some(path) = &self.record {
            evidence::record(&trial, path, &sources)?;
        }
        if console.json {
            (answer["seed"], answer["tick"]) = (run.seed.into(), trial.last_tick.into());
            answer["evidence"] = Value::from(evidence);
            return console.json_line(&answer).map(|()| Status::Done);
        }
        let tried = counted(tally.runs, "seed");
        console.styled_line(
            BOLD,
            format!("Seed {}, at tick {} ({tried} tried)", run.seed, trial.last_tick),
        )?;
        print_indented(&evidence, console)?;
        console.flush()?;
        if self.record.is_none() {
            let mut again = self.scenario.arguments("run", run.seed);
            again.extend(["--record".to_owned(), format!("seed-{}.replay", run.seed)]);
            console::note(format!("To record it: {}", Program::invoked().command(&again)));
        }
        Ok(Status::Done)
    }
}

pub(super) fn search(
    scenario: &Scenario,
    seeds: Range<u64>,
    last_tick: u64,
    goal: &Goal,
    deadline: Option<Instant>,
) -> Result<Search> {
    let progress = progress_bar(seeds.end - seeds.start, "seeds");
    Sweep::new(scenario, seeds).stop_at(last_tick).find(goal, |ruled_out| {
        progress.inc(ruled_out);
        deadline.is_none_or(|deadline| Instant::now() < deadline)
    })
}
