//! `tune`: the value of one number that gives a wanted win rate.

use std::{collections::BTreeMap, ops::Range, path::PathBuf};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Games, Problem, Result};

use crate::{
    console::{self, Console},
    evidence::{operand, report_panics},
    failure::{Fallible, Status},
    files,
    options::{ScenarioFile, Threads, seed_range},
    progress::run_counter,
    studies::{Grid, OPEN_SEEDS, Trial, Tuning, Variant, check_page_name, fraction, tuning_page},
};

const VALUES_MAX: u128 = 1_000_000;

/// Find the value of one number that gives a side a target win rate
#[derive(Args)]
#[command(after_help = "Example: tickwright tune battle/fury_v_riders \\
    --vary 'monsters.Double Axe Fury.hp=50..=300' --side Fury --target 50%

The exit status is 1 if no value gives it.")]
pub(super) struct Tune {
    #[command(flatten)]
    scenario: ScenarioFile,

    /// The number, and the values to search, as in `teams.1.units.0.count=1..=40`
    #[arg(long, value_name = "PATH=VALUES")]
    vary: String,

    /// Whose win rate it is [default: the first side's]
    #[arg(long, value_name = "NAME")]
    side: Option<String>,

    /// The win rate to aim for
    #[arg(long, value_name = "RATE", value_parser = fraction, default_value = "50%")]
    target: f64,

    /// How far from the target will do. Rates are measured to half of this
    #[arg(long, value_name = "RATE", value_parser = fraction, default_value = "2%")]
    tolerance: f64,

    /// The seeds that a value may use [default: as many from 0 as it needs]
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: Option<Range<u64>>,

    /// Write a web page with a chart of the values tried
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Tune {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let base = self.scenario.load(games)?;
        let grid = self.values()?;
        let Some(side) = self.side.as_ref().or(base.sides().first()) else {
            return Err(Problem::new("nobody can win this scenario: it has no sides").into());
        };
        let sources = self.scenario.sources(&base);
        let sources = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        files::check_outputs([&self.report], &sources)?;
        check_page_name(self.report.as_deref())?;
        let progress = run_counter();
        let mut tuning = Tuning {
            axis: &grid.axes[0],
            load: &|value| grid.load(value, games, &base, &self.scenario.path),
            progress: &|runs| progress.inc(runs),
            side,
            seeds: self.seeds.clone().unwrap_or(OPEN_SEEDS),
            target: self.target,
            tolerance: self.tolerance,
            trials: BTreeMap::new(),
        };
        tuning.size().inspect(|size| console::note(size));
        self.threads.install(|| tuning.search())??;
        progress.finish_and_clear();

        let printed = match console.json {
            true => console.json_line(&json(&tuning)),
            false => (console.table(&tuning.table()))
                .and_then(|()| tuning.verdict().iter().try_for_each(|line| console.line(line))),
        };
        let printed = printed.and_then(|()| console.flush());
        tuning.warnings().for_each(|warning| console::note(format!("warning: {warning}")));
        let variant = |more: Vec<String>| Variant {
            scenario: operand(&self.scenario.path),
            set: [base.source().overrides.clone(), more].concat(),
        };
        let panicked = tuning.trials.iter().find(|(_, trial)| trial.tally.panics > 0);
        if let Some((&value, trial)) = panicked {
            report_panics(&trial.tally, |seed| variant(grid.overrides(value)).running(seed));
        }
        if let Some(path) = &self.report {
            files::write(path, tuning_page(&tuning, &variant(Vec::new())).as_bytes(), &sources)?;
        }
        let is_done = tuning.is_found() && panicked.is_none();
        if is_done { Status::Done } else { Status::CheckFailed }.despite_closed_pipe(printed)
    }

    /// In rising order.
    fn values(&self) -> Result<Grid> {
        let mut grid = Grid::parse_up_to(std::slice::from_ref(&self.vary), VALUES_MAX)?;
        let number = |value: &String| value.parse::<f64>().ok().filter(|it| it.is_finite());
        let values = &mut grid.axes[0].values;
        if let Some(word) = values.iter().find(|value| number(value).is_none()) {
            let help = "`sweep --vary` tries values of any kind".to_owned();
            let problem = Problem::new(format!("--vary {}: `{word}` is not a number", self.vary));
            return Err(problem.with_help(help).into());
        }
        values.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("both are finite"));
        Ok(grid)
    }
}

fn json(tuning: &Tuning) -> Value {
    let value = |position: usize| {
        let text = &tuning.axis.values[position];
        text.parse::<i64>().map_or_else(|_| json!(text.parse::<f64>().ok()), Value::from)
    };
    let trial = |position: usize| {
        let trial @ Trial { wins, tally, .. } = &tuning.trials[&position];
        json!({
            "value": value(position),
            "runs": tally.runs,
            "wins": wins,
            "rate": trial.rate(),
            "interval": trial.interval(),
        })
    };
    let (is_found, closest) = (tuning.is_found(), tuning.closest());
    json!({
        "path": tuning.axis.path,
        "side": tuning.side,
        "target": tuning.target,
        "tolerance": tuning.tolerance,
        "precise": tuning.is_precise(),
        "found": is_found,
        "value": is_found.then(|| value(closest)),
        "closest": trial(closest),
        "tried": Value::from_iter(tuning.trials.keys().map(|&position| trial(position))),
    })
}
