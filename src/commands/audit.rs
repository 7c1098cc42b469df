//! `audit`: is this game deterministic?

use std::{
    io::{self, Read, Write},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwright_core::{Finding, Games, Probe, Problem, Result, Stage, Trial};

use super::subject::Subject;
use crate::{
    console::{BOLD, Console, counted},
    explaining::{difference_json, id_json, print_indented, subject},
    failure::{Fallible, Status},
    progress::progress_bar,
};

/// Long enough for a clock of whole seconds to move.
const CLOCK_STEP: Duration = Duration::from_millis(1050);
/// How many seeds of a scenario are audited, unless flags say which.
const SEEDS: u64 = 3;
/// Set, to a seed, in the second process, which reads the first run from its standard input.
const SECOND_PROCESS: &str = "TICKWRIGHT_AUDIT_SEED";
const NEW_PROCESS: &str = "new_process";

/// Hunt for nondeterminism in a game, and name the tick, the stage and the field
#[derive(Args)]
#[command(after_help = "Example: tickwright audit battle/healers --seeds 0..20")]
pub(super) struct Audit {
    #[command(flatten)]
    subject: Subject,

    /// Check this many ticks of each run [default: as many as a few seconds allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
}

/// A finding, in a form that a second process can hand back.
#[derive(Serialize, Deserialize)]
struct Report {
    json: Value,
    lines: Vec<String>,
}

impl Audit {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let (mut trial, is_seed_fixed) = self.subject.load(games)?;
        trial.last_tick = trial.last_tick.min(self.ticks.unwrap_or(u64::MAX));
        if let Some(seed) = std::env::var(SECOND_PROCESS).ok().and_then(|seed| seed.parse().ok()) {
            trial.seed = seed;
            return console.json_line(&answer_first_process(&trial)?).map(|()| Status::Done);
        }
        let count = match &self.subject.seeds {
            Some(seeds) => seeds.end - seeds.start,
            None if is_seed_fixed || trial.inputs.is_some() => 1,
            None => SEEDS,
        };
        let mut summary = Summary::default();
        let report = self.audit(trial, count, &mut summary);
        let report = report.map_err(|error| error.in_file(self.subject.path.display()))?;
        let status = if report.is_some() { Status::CheckFailed } else { Status::Done };
        status.despite_closed_pipe(self.print(report, &summary, console))
    }

    fn audit(&self, mut trial: Trial, count: u64, summary: &mut Summary) -> Result<Option<Report>> {
        let (first_seed, mut first) = (trial.seed, None);
        let progress = progress_bar(count, "seeds");
        for seed in (0..count).map(|offset| first_seed.wrapping_add(offset)) {
            trial.seed = seed;
            let mut audit = match tickwright_core::Audit::new(&trial) {
                Ok(audit) => audit,
                Err(error) => {
                    let found = error.panic().map(|_| Finding::of_error(&error, 0, None));
                    return found.map(|found| Some(Report::of(&found, seed))).ok_or(error);
                }
            };
            first = first.or_else(|| Some((audit.to_bytes(), Instant::now())));
            (summary.seeds, summary.ticks) = (summary.seeds + 1, summary.ticks + audit.ticks());
            summary.is_partial |=
                !audit.is_whole() && trial.last_tick == u64::MAX && trial.inputs.is_none();
            let probes = Vec::from_iter(
                Probe::ALL.iter().copied().filter(|&probe| audit.has_use_for(probe)),
            );
            summary.probes = probes.iter().map(|probe| probe.name()).chain([NEW_PROCESS]).collect();
            for probe in probes {
                if let Some(found) = audit.probe(probe, &pause)? {
                    return Ok(Some(Report::of(&found, seed)));
                }
            }
            progress.inc(1);
        }
        let (reference, recorded) = first.expect("there is at least one seed");
        thread::sleep(CLOCK_STEP.saturating_sub(recorded.elapsed()));
        ask_second_process(first_seed, &reference)
    }

    fn print(&self, report: Option<Report>, summary: &Summary, console: &mut Console) -> Fallible {
        let file = crate::shelf::as_given(&self.subject.path).display().to_string();
        let probes = &summary.probes;
        if console.json {
            return console.json_line(&json!({
                "file": file,
                "ok": report.is_none(),
                "seeds": summary.seeds,
                "ticks": summary.ticks,
                "probes": probes,
                "finding": report.map(|report| report.json),
            }));
        }
        let Some(Report { lines, .. }) = report else {
            let (ticks, seeds) = (counted(summary.ticks, "tick"), counted(summary.seeds, "seed"));
            console.styled_line(BOLD, format!("{file}: ok, {ticks} of {seeds}"))?;
            console.line(format!("  passed: {}", probes.join(", ")))?;
            let advice = summary
                .is_partial
                .then(|| "the runs go on further: `--ticks` checks more".to_owned());
            return print_indented(advice.as_slice(), console);
        };
        console.styled_line(BOLD, format!("{file}: {}", lines[0]))?;
        print_indented(&lines[1..], console)
    }
}

#[derive(Default)]
struct Summary {
    seeds: u64,
    ticks: u64,
    is_partial: bool,
    probes: Vec<&'static str>,
}

fn pause() {
    thread::sleep(CLOCK_STEP);
}

/// A new process has other addresses, other hash keys and a later time.
fn ask_second_process(seed: u64, reference: &[u8]) -> Result<Option<Report>> {
    let ask = || -> io::Result<Option<Report>> {
        let mut child = Command::new(std::env::current_exe()?)
            .args(std::env::args_os().skip(1))
            .env(SECOND_PROCESS, seed.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let mut input = child.stdin.take().expect("it was piped");
        // Written meanwhile, as a game may print more than a pipe holds before it reads.
        let output = thread::scope(|scope| {
            scope.spawn(move || input.write_all(reference));
            child.wait_with_output()
        })?;
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim()));
        }
        let answer = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        Ok(serde_json::from_slice(answer.unwrap_or_default())?)
    };
    ask().map_err(|cause| Problem::new(format!("the run in a new process failed: {cause}")).into())
}

fn answer_first_process(trial: &Trial) -> Result<Option<Report>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|cause| Problem::new(cause.to_string()))?;
    // This one runs another seed first, which shows up a cache that the whole process shares.
    let found = tickwright_core::Audit::from_bytes(trial, &bytes)?.probe(Probe::Reused, &pause)?;
    Ok(found.map(|mut found| {
        found.message =
            found.message.replacen("a second run", "a run in a new process, a second later,", 1);
        let mut report = Report::of(&found, trial.seed);
        report.json["probe"] = NEW_PROCESS.into();
        report
    }))
}

impl Report {
    fn of(found: &Finding, seed: u64) -> Self {
        const FIELDS_TOLD_MAX: usize = 5;
        let Finding { probe, message, advice, tick, stages, systems, differences, .. } = found;
        let stages = Vec::from_iter(stages.iter().copied().map(Stage::name));
        let place = match (&stages[..], tick) {
            ([], 0) => "while spawning".to_owned(),
            ([], _) => "outside the stages".to_owned(),
            (stages, _) => format!("stage {}", stages.join(" or ")),
        };
        let mut lines = vec![message.clone(), format!("seed {seed}, tick {tick}, {place}")];
        lines.extend((!systems.is_empty()).then(|| format!("systems: {}", systems.join(", "))));
        lines.extend(differences.iter().take(FIELDS_TOLD_MAX).map(|difference| {
            format!(
                "{}: {}, where it should be {}",
                subject(difference),
                difference.right,
                difference.left
            )
        }));
        lines.extend((differences.len() > FIELDS_TOLD_MAX).then(|| "and more".to_owned()));
        lines.push(format!("help: {advice}"));
        let listed = differences.iter().map(|one| difference_json(one, ["expected", "found"]));
        let json = json!({
            "probe": probe.name(),
            "message": message,
            "seed": seed,
            "tick": tick,
            "stage": stages.last(),
            "stages": stages,
            "systems": systems,
            "entity": differences.first().map(|first| id_json(first.entity)),
            "field": differences.first().map(|first| &first.field),
            "differences": Value::from_iter(listed),
            "help": advice,
        });
        Self { json, lines }
    }
}
