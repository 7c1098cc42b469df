//! `sweep`: the odds of a scenario.

use std::{
    io::{self, BufWriter},
    ops::Range,
    path::PathBuf,
    time::Instant,
};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};
use tickwright_core::{Games, RunResult, Scenario, Tally};

use crate::{
    console::{self, Console, counted, hex},
    evidence::Program,
    failure::{Failure, Fallible, Status},
    files::{Draft, cannot_write},
    options::{ScenarioFile, Threads, seed_range},
    statistics::{Spread, rate_interval},
};

/// Run many seeds of a scenario, and give each side's win rate
#[derive(Args)]
#[command(
    after_help = "Example: tickwright sweep scenarios/battle/fury_v_riders.ron --seeds 0..100000"
)]
pub(super) struct Sweep {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The seeds, from A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: Range<u64>,

    /// Write each run's result as a line of JSON, in seed order
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Sweep {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let scenario = self.scenario.load(games)?;
        let started = Instant::now();
        let tally = self.sweep(&scenario)?;
        let printed = match console.json {
            true => console.json_line(&tally_json(&scenario, &tally)),
            false => {
                print_tally(&scenario, &tally, console).and_then(|()| console.flush()).map(|()| {
                    console::note(format!(
                        "{} in {:.2?}",
                        counted(tally.runs, "run"),
                        started.elapsed()
                    ))
                })
            }
        };
        report_panics(&self.scenario, &tally);
        if tally.panics > 0 { Status::CheckFailed } else { Status::Done }
            .despite_closed_pipe(printed)
    }

    fn sweep(&self, scenario: &Scenario) -> Fallible<Tally> {
        let sweep = tickwright_core::Sweep::new(scenario, self.seeds.clone())
            .with_metrics(self.out.is_some());
        let run = |report: &mut (dyn FnMut(&[RunResult]) -> Fallible + Send)| {
            let progress = progress_bar(self.seeds.end - self.seeds.start, "runs");
            self.threads.install(|| {
                sweep
                    .run_reporting(|block| report(block).map(|()| progress.inc(block.len() as u64)))
            })?
        };
        let Some(path) = &self.out else { return run(&mut |_| Ok(())) };

        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::BrokenPipe => Failure::PipeClosed,
            _ => cannot_write(path, &cause).into(),
        };
        let sources = self.scenario.sources(scenario);
        let (draft, file) =
            Draft::create(path, &Vec::from_iter(sources.iter().map(PathBuf::as_path)))?;
        let mut rows = BufWriter::new(file);
        let tally = run(&mut |block| {
            block
                .iter()
                .try_for_each(|run| {
                    console::write_json_line(&mut rows, &super::run_json(scenario, run))
                })
                .map_err(failed)
        })?;
        rows.into_inner().map_err(|failure| failed(failure.into_error()))?;
        draft.publish()?;
        Ok(tally)
    }
}

/// Names the first seeds that panicked, and how to meet the lowest again.
pub(super) fn report_panics(file: &ScenarioFile, tally: &Tally) {
    let Some(first) = tally.first_panics.first() else { return };
    tally
        .first_panics
        .iter()
        .for_each(|panic| console::note(format!("seed {}: {panic}", panic.seed)));
    let command = Program::invoked().command(&file.arguments("run", first.seed));
    console::note(format!(
        "{} panicked. To reproduce the first: {command}",
        counted(tally.panics, "run")
    ));
}

/// Drawn on standard error, and only if that is a terminal.
pub(crate) fn progress_bar(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}} of {{human_len}} {unit}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn print_tally(scenario: &Scenario, tally: &Tally, console: &mut Console) -> Fallible {
    let row = |(name, count): (&str, u64)| {
        // Enough decimals that a rare result never rounds to none, or to all.
        let decimals = (tally.runs.ilog10() as usize).saturating_sub(2).max(1);
        let percent = |rate: f64| format!("{:.decimals$}%", 100.0 * rate);
        let [low, high] = rate_interval(count, tally.runs).map(percent);
        vec![
            name.to_owned(),
            count.to_string(),
            percent(count as f64 / tally.runs as f64),
            format!("{low} to {high}"),
        ]
    };
    let results = scenario
        .sides()
        .iter()
        .map(String::as_str)
        .zip(tally.wins.iter().copied())
        .chain([("(draw)", tally.draws)])
        .chain((tally.panics > 0).then_some(("(panic)", tally.panics)));
    let heading = ["Winner", "Runs", "Rate", "95% interval"].map(str::to_owned).to_vec();
    console.table(&[heading].into_iter().chain(results.map(row)).collect::<Vec<_>>())?;
    let Spread { mean, deviation, margin } =
        Spread::of(tally.runs, tally.ticks, tally.ticks_squared);
    console
        .line(format!("Ticks: mean {mean:.3} ± {margin:.3}, standard deviation {deviation:.3}"))?;
    console.line(format!("Hash: {}", hex(tally.hash)))
}

fn tally_json(scenario: &Scenario, tally: &Tally) -> Value {
    let by_side = |value: &dyn Fn(u64) -> Value| {
        Value::from_iter(
            scenario
                .sides()
                .iter()
                .zip(&tally.wins)
                .map(|(side, &wins)| (side.as_str(), value(wins))),
        )
    };
    let ticks = Spread::of(tally.runs, tally.ticks, tally.ticks_squared);
    json!({
        "game": scenario.game_name(),
        "runs": tally.runs,
        "wins": by_side(&|wins| wins.into()),
        "draws": tally.draws,
        "panics": tally.panics,
        "first_panics": Value::from_iter(tally.first_panics.iter().map(super::explaining::panic_json)),
        "mean_ticks": ticks.mean,
        "sd_ticks": ticks.deviation,
        "win_intervals": by_side(&|wins| json!(rate_interval(wins, tally.runs))),
        "draw_interval": rate_interval(tally.draws, tally.runs),
        "hash": hex(tally.hash),
    })
}
