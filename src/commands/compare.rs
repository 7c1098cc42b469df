//! `compare`: whether a change matters.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Error, Games, Problem, Result};

use super::{interruption::Interruption, sweep::failure};
use crate::{
    console::{self, Console, hex},
    evidence::{Program, operand, report_panics},
    failure::{Fallible, Status},
    files::{self, check_outputs},
    loading::load,
    options::{Overrides, Threads, seed_range},
    progress::{progress_bar, run_counter},
    statistics::plus_or_minus,
    studies::{
        Comparison, Flip, FlipFile, OPEN_SEEDS, Variant, check_page_name, comparison_page,
        flip_json, fraction, ticks,
    },
};

const SEEDS_SHOWN: usize = 5;

/// Run two scenarios, or one with a change, on the same seeds, and give the difference in the odds
#[derive(Args)]
#[command(after_help = "Example: tickwright compare battle/fury_v_riders \\
    --set-b 'monsters.Worg Rider.hp=14' --seeds 0..10000")]
pub(super) struct Compare {
    /// A .ron scenario
    #[arg(value_name = "A", value_parser = crate::shelf::file_or_name())]
    a: PathBuf,

    /// Another [default: the same]
    #[arg(value_name = "B", value_parser = crate::shelf::file_or_name())]
    b: Option<PathBuf>,

    #[command(flatten)]
    overrides: Overrides,

    /// Like --set, in A alone
    #[arg(long, value_name = "PATH=VALUE")]
    set_a: Vec<String>,

    /// Like --set, in B alone
    #[arg(long, value_name = "PATH=VALUE")]
    set_b: Vec<String>,

    /// The seeds, from the first number up to but not including the second
    #[arg(long, value_name = "FROM..TO", value_parser = seed_range)]
    #[arg(required_unless_present = "precision")]
    seeds: Option<Range<u64>>,

    /// Stop once every difference is known to within this, as in `0.5%`
    #[arg(long, value_name = "RATE", value_parser = fraction)]
    precision: Option<f64>,

    /// Write every seed whose outcome flipped: .csv, .parquet, or else JSON lines
    #[arg(long, value_name = "FILE")]
    flips: Option<PathBuf>,

    /// Write a web page of charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Compare {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        if self.b.is_none() && self.set_a.is_empty() && self.set_b.is_empty() {
            let help = "give a second scenario, or a change with --set-b; --set changes both";
            return Err(Problem::new("A and B are the same").with_help(help.to_owned()).into());
        }
        let paths = [&self.a, self.b.as_ref().unwrap_or(&self.a)];
        let sets = [&self.set_a, &self.set_b].map(|own| {
            Vec::from_iter(self.overrides.list().into_iter().chain(own.iter().map(String::as_str)))
        });
        let [a, b] =
            [(0, "--set-a", &self.set_a), (1, "--set-b", &self.set_b)].map(|(which, flag, own)| {
                load(games, paths[which], &sets[which]).map_err(|error| blame(flag, own, error))
            });
        let scenarios = [a?, b?];
        let variants = [0, 1].map(|which| Variant {
            scenario: operand(paths[which]),
            set: scenarios[which].source().overrides.clone(),
        });
        let sources =
            [0, 1].map(|which| crate::sources::of(paths[which], &scenarios[which])).concat();
        let sources = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        check_outputs([&self.flips, &self.report], &sources)?;
        check_page_name(self.report.as_deref())?;

        let has_details = self.report.is_some();
        let mut comparison = Comparison::new(scenarios.each_ref(), self.precision, has_details);
        self.run(&mut comparison, &sources).map_err(failure)?;
        let printed = match console.json {
            true => console.json_line(&json(&comparison)),
            false => print(&comparison, &variants, console),
        };
        let printed = printed.and_then(|()| console.flush());
        comparison.warnings().for_each(|warning| console::note(format!("warning: {warning}")));
        for (tally, variant) in comparison.tallies().into_iter().zip(&variants) {
            report_panics(tally, |seed| variant.running(seed));
        }
        if let Some(path) = &self.report {
            files::write(path, comparison_page(&comparison, &variants).as_bytes(), &sources)?;
        }
        let has_panics = comparison.tallies().iter().any(|tally| tally.panics > 0);
        if has_panics { Status::CheckFailed } else { Status::Done }.despite_closed_pipe(printed)
    }

    fn run(&self, comparison: &mut Comparison, sources: &[&Path]) -> Result<()> {
        let (seeds, names) = (self.seeds.clone().unwrap_or(OPEN_SEEDS), comparison.results.clone());
        if let Some(precision) = self.precision {
            Comparison::size(&seeds, precision)?.inspect(|size| console::note(size));
        }
        let interruption = self.flips.as_ref().map(|_| Interruption::put_off());
        let bar = match self.precision {
            Some(_) => run_counter(),
            None => progress_bar((seeds.end - seeds.start).saturating_mul(2), "runs"),
        };
        let progress = |runs| {
            bar.inc(runs);
            interruption.as_ref().map_or(Ok(()), Interruption::check)
        };
        let Some(path) = &self.flips else {
            return self.threads.install(|| comparison.run(seeds, progress, |_| Ok(())))?;
        };

        let mut flips = FlipFile::create(path, sources, &names)?;
        self.threads.install(|| comparison.run(seeds, progress, |flip| flips.push(flip)))??;
        flips.finish()
    }
}

/// Names the flag that a faulty override came from.
fn blame(flag: &str, sets: &[String], error: Error) -> Error {
    error.map_problems(|mut problem| {
        if sets.iter().any(|set| problem.message.starts_with(&format!("--set {set}:"))) {
            problem.message = problem.message.replacen("--set", flag, 1);
        }
        problem
    })
}

fn print(comparison: &Comparison, variants: &[Variant; 2], console: &mut Console) -> Fallible {
    console.table(&comparison.table())?;
    let (ticks, margin) = comparison.ticks_difference();
    console.line(format!("Ticks: {ticks:+.3}{} in B", plus_or_minus(margin, 3)))?;
    console.line(comparison.verdict())?;
    console.line(comparison.flips_told())?;
    let Some(Flip { seed, .. }) = comparison.first_flips().first().copied() else { return Ok(()) };

    let mut table = vec![["A -> B", "Seeds", "The first"].map(String::from).into()];
    table.extend(comparison.kinds_of_flip().map(|(change, count, seeds)| {
        let seeds = Vec::from_iter(seeds.iter().take(SEEDS_SHOWN).map(u64::to_string));
        vec![change, count.to_string(), seeds.join(" ")]
    }));
    console.table(&table)?;
    console.line(format!("To see where seed {seed} parts:"))?;
    let [a, b] = ["a", "b"].map(|which| format!("seed-{seed}-{which}.replay"));
    let commands = [
        variants[0].recording(seed, &a),
        variants[1].recording(seed, &b),
        vec!["diff".into(), a, b],
    ];
    commands.iter().try_for_each(|it| console.line(format!("  {}", Program::invoked().command(it))))
}

fn json(comparison: &Comparison) -> Value {
    let (names, draw) = (&comparison.results, comparison.draw());
    let by_side = |value: &dyn Fn(usize) -> Value| {
        Value::from_iter((0..draw).map(|side| (names[side].as_str(), value(side))))
    };
    let [a, b] = [0, 1].map(|which| {
        let tally = comparison.tallies()[which];
        json!({
            "wins": by_side(&|side| comparison.count(|pair| pair[which] == side).into()),
            "draws": tally.draws,
            "panics": tally.panics,
            "mean_ticks": ticks(tally).mean,
            "hash": hex(tally.hash),
        })
    });
    let (ticks, margin) = comparison.ticks_difference();
    let first_flips = comparison.first_flips().into_iter().map(|flip| flip_json(flip, names));
    let moved = comparison.moved();
    let mut object = json!({
        "runs": comparison.runs(),
        "matters": !moved.is_empty(),
        "moved": Value::from_iter(moved.iter().map(|&(result, _)| names[result].as_str())),
        "a": a,
        "b": b,
        "differences": by_side(&|side| comparison.difference(side).0.into()),
        "difference_intervals": by_side(&|side| json!(comparison.difference(side).1)),
        "draw_difference": comparison.difference(draw).0,
        "draw_difference_interval": comparison.difference(draw).1,
        "ticks_difference": ticks,
        "ticks_difference_interval": margin.map(|margin| [ticks - margin, ticks + margin]),
        "flips": comparison.count(|[a, b]| a != b),
        "first_flips": Value::from_iter(first_flips),
    });
    if let Some(is_precise) = comparison.is_precise() {
        object["precise"] = is_precise.into();
    }
    object
}
