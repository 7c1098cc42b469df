//! `shrink`: the smallest run that still fails.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::json;
use tickwright_core::{Games, Goal, Problem, Progress, Replay, Result, Scenario, Shrunk, Trial};

use super::subject::Subject;
use crate::{
    console::{self, BOLD, Console, counted},
    evidence::{self, Program, operand},
    failure::{Fallible, Status},
    files,
    options::{Threads, Until},
};

/// The first line of a scenario that is written here.
const MARK: &str = "// Written by `shrink`.";
/// Where a scenario's first failing seed is looked for, unless `--seeds` says.
const SEEDS: std::ops::Range<u64> = 0..10_000;

/// Cut a scenario and its inputs down to a minimum that still meets a condition, or panics alike
#[derive(Args)]
#[command(
    after_help = "Example: tickwright shrink battle/solar --until 'any(name == \"Solar\" && hp < 340)' -o small.ron"
)]
pub(super) struct Shrink {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    until: Until,

    /// The scenario to write; its replay and inputs go beside it [default: NAME.min.ron, here]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Leave this value of the scenario as it is, as in `--keep monsters.Solar`
    #[arg(long, value_name = "PATH")]
    keep: Vec<String>,

    /// Do not look for another seed when a smaller scenario passes on this one
    #[arg(long)]
    keep_seed: bool,

    /// Settle for the smallest found by then
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,

    #[command(flatten)]
    threads: Threads,
}

/// The files that a shrink has written.
struct Written {
    scenario: PathBuf,
    replay: Option<PathBuf>,
    inputs: Option<PathBuf>,
}

impl Shrink {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let (trial, is_seed_fixed) = self.subject.load(games)?;
        let goal = match (self.until.goal(&trial.scenario)?, Replay::open(&self.subject.path)) {
            (Goal::Panics(_), Ok(replay)) => Goal::Panics(replay.panic().cloned()),
            (goal, _) => goal,
        };
        let stem = evidence::stem(&self.subject.path);
        let out = self.out.clone().unwrap_or_else(|| format!("{stem}.min.ron").into());
        let sources = self.subject.sources(&trial.scenario);
        let sources = Vec::from_iter(sources.iter().map(PathBuf::as_path));
        if out.extension().is_some_and(|ending| {
            ["replay", "inputs"].iter().any(|own| ending.eq_ignore_ascii_case(own))
        }) {
            let problem =
                Problem::new("`-o` names the scenario; the replay and inputs go beside it");
            return Err(problem.in_file(out.display()).into());
        }
        check_companions(&out, &trial)?;
        // Refused now rather than after the work.
        for path in [out.clone(), out.with_extension("replay")] {
            files::Draft::create(&path, &sources)?;
        }

        let shrunk = self.threads.install(|| self.shrink(games, trial, is_seed_fixed, &goal))??;
        let Some(shrunk) = shrunk else {
            let sought =
                self.until.text().map_or("panic".to_owned(), |text| format!("meet `{text}`"));
            let hint =
                if self.until.text().is_none() { "; `--until` gives a condition" } else { "" };
            console::note(format!("There is nothing to shrink: it does not {sought}{hint}"));
            if console.json {
                console.json_line(&json!({ "found": false }))?;
            }
            return Ok(Status::CheckFailed);
        };
        let written = write(games, &shrunk, &out, &sources)?;
        print(&shrunk, &written, console).map(|()| Status::Done)
    }

    fn shrink(
        &self,
        games: &Games,
        mut trial: Trial,
        is_seed_fixed: bool,
        goal: &Goal,
    ) -> Result<Option<Shrunk>> {
        let mut shrink = tickwright_core::Shrink::default();
        (shrink.kept, shrink.keeps_seed) = (self.keep.clone(), self.keep_seed);
        let run = |trial: &Trial| {
            let (started, allowed) = (Instant::now(), Duration::from_secs(self.seconds.into()));
            let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
            shrink.run(games, trial, goal, &|progress| {
                let Progress { attempts, entities, inputs, is_searching, .. } = progress;
                spinner
                    .set_message(format!("{attempts} tried; {entities} entities, {inputs} inputs"));
                // A search for seeds leaves time for the cheap cuts that follow it.
                started.elapsed() < if is_searching { allowed * 2 / 3 } else { allowed }
            })
        };
        let first = run(&trial);
        let has_other_panic = first.as_ref().is_err_and(|error| error.panic().is_some());
        if is_seed_fixed
            || trial.inputs.is_some()
            || !(has_other_panic || matches!(first, Ok(None)))
        {
            return first;
        }
        let seeds = self.subject.seeds.clone().unwrap_or(SEEDS);
        console::note(format!("Looking for a seed in {}..{}", seeds.start, seeds.end));
        let deadline = Instant::now() + Duration::from_secs(self.seconds.into());
        let search =
            super::find::search(&trial.scenario, seeds.clone(), u64::MAX, goal, Some(deadline))?;
        let Some(found) = search.found else {
            if search.tally.runs < seeds.end - seeds.start {
                console::note(format!(
                    "warning: time ran out after {}",
                    counted(search.tally.runs, "seed")
                ));
            }
            return Ok(None);
        };
        trial.seed = found.seed;
        run(&trial)
    }
}

/// The user names only the scenario, so what is beside it is replaced only if a shrink put it there.
fn check_companions(out: &Path, trial: &Trial) -> Result<()> {
    let scenario = &trial.scenario;
    let is_ours =
        tickwright_core::text::read_file(out).is_ok_and(|text| text.starts_with(MARK.as_bytes()));
    let endings = [
        ("replay", true),
        ("inputs", scenario.takes_inputs()),
        ("data", !scenario.source().files.is_empty()),
    ];
    let mut companions = endings
        .into_iter()
        .filter(|(_, is_written)| *is_written)
        .map(|(ending, _)| out.with_extension(ending));
    match companions.find(|path| !is_ours && path.exists()) {
        Some(path) => {
            let problem = Problem::new("this would be replaced, and no earlier shrink wrote it");
            Err(problem
                .in_file(path.display())
                .with_help("choose another name with `-o`".to_owned())
                .into())
        }
        None => Ok(()),
    }
}

fn write(games: &Games, shrunk: &Shrunk, out: &Path, sources: &[&Path]) -> Result<Written> {
    let beside = |ending: &str| format!("{}.{ending}", evidence::stem(out));
    let (trial, inputs_name) = (&shrunk.trial, beside("inputs"));
    let is_in_place = |(file, bytes): (&String, &Vec<u8>)| {
        tickwright_core::text::read_file(&out.with_file_name("").join(file))
            .is_ok_and(|found| found == *bytes)
    };
    let data_folder =
        Some(beside("data")).filter(|_| !trial.scenario.source().files.iter().all(is_in_place));
    let (text, data) = shrunk.to_scenario(&inputs_name, data_folder.as_deref());
    for (file, bytes) in data {
        let path = out.with_file_name("").join(file);
        files::make_folders(&path)?;
        files::write(&path, &bytes, sources)?;
    }
    let inputs = trial.inputs.as_ref().map(|inputs| {
        let lines: String = inputs.iter().flat_map(|input| [input, "\n"]).collect();
        let path = out.with_file_name(&inputs_name);
        files::write(&path, lines.as_bytes(), sources).map(|()| path)
    });
    let inputs = inputs.transpose()?;
    files::write(out, format!("{MARK}\n{text}").as_bytes(), sources)?;
    if trial.is_forked() {
        console::note("warning: the failure needs its fork, which only the replay holds");
    } else if !games
        .load(out, &[])
        .is_ok_and(|written| data_of(&written) == data_of(&trial.scenario))
    {
        console::note(
            "warning: the scenario does not find its data files there; the replay holds them",
        );
    }
    // A panic while spawning leaves no tick to record.
    let replay = out.with_file_name(beside("replay"));
    let replay = match evidence::record(trial, &replay, sources) {
        Err(error) if error.panic().is_some() => None,
        recorded => recorded.map(|()| Some(replay))?,
    };
    Ok(Written { scenario: out.to_owned(), replay, inputs })
}

fn data_of(scenario: &Scenario) -> BTreeSet<&[u8]> {
    scenario.source().files.values().map(Vec::as_slice).collect()
}

fn print(shrunk: &Shrunk, written: &Written, console: &mut Console) -> Fallible {
    let Shrunk { trial, entities, inputs, ticks, attempts, is_complete, .. } = shrunk;
    if !is_complete {
        console::note("warning: time ran out, so it may shrink further; `--seconds` allows more");
    }
    let shown = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
    if console.json {
        let pair = |[before, after]: [u64; 2]| json!({ "before": before, "after": after });
        return console.json_line(&json!({
            "found": true,
            "file": written.scenario.display().to_string(),
            "replay": shown(&written.replay),
            "inputs_file": shown(&written.inputs),
            "seed": trial.seed,
            "entities": pair(entities.map(u64::from)),
            "inputs": pair(inputs.map(|count| count as u64)),
            "ticks": pair(*ticks),
            "attempts": attempts,
            "complete": is_complete,
        }));
    }
    console.styled_line(
        BOLD,
        format!("Shrunk in {}, to seed {}", counted(*attempts, "attempt"), trial.seed),
    )?;
    console.line(format!("  entities: {} -> {}", entities[0], entities[1]))?;
    if trial.inputs.is_some() {
        console.line(format!("  inputs: {} -> {}", inputs[0], inputs[1]))?;
    }
    console.line(format!("  ticks: {} -> {}", ticks[0], ticks[1]))?;
    let files = [
        Some(written.scenario.display().to_string()),
        shown(&written.inputs),
        shown(&written.replay),
    ];
    console.line(format!("Wrote {}", Vec::from_iter(files.into_iter().flatten()).join(", ")))?;
    console.flush()?;
    if !trial.is_forked() {
        let command = Program::invoked().command(&["test", &operand(&written.scenario)]);
        console::note(format!("This fails until it is mended: {command}"));
    }
    Ok(())
}
