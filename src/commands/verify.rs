//! `verify`: does today's build still play these replays the same way?

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Divergence, Games, Problem, Replay, Result, Verdict};

use crate::{
    console::{self, Console, each_file, hex},
    explaining::{
        VERDICT_KEYS, contrasts_json, difference_json, panic_json, print_indented, verdict_lines,
    },
    failure::{Fallible, Status},
    loading::{open_replay, scenario_of},
    options::{Overrides, Threads},
};

/// Run replays again, and name the first tick and field that differ
#[derive(Args)]
#[command(after_help = "Example: tickwright verify solar.replay --set monsters.Solar.regen=0")]
pub(super) struct Verify {
    /// Replays
    #[arg(value_name = "REPLAY", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    overrides: Overrides,

    #[command(flatten)]
    threads: Threads,
}

impl Verify {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let check = |path: &Path, console: &mut Console, status: &mut Status| {
            let file = path.display().to_string();
            match self.verify(games, path) {
                Ok((replay, verdict)) => {
                    *status = if !is_ok(&verdict) { Status::CheckFailed } else { Status::Done };
                    match console.json {
                        true => console.json_line(&verdict_json(&file, &replay, &verdict)),
                        false => print_verdict(&file, &replay, &verdict, console),
                    }
                }
                Err(error) => {
                    *status = Status::from(&error);
                    console::report(&error);
                    let errors = console::problems_json(&error);
                    let refusal = json!({
                        "file": file,
                        "ok": false,
                        "ticks": 0,
                        "complete": false,
                        "divergence": null,
                        "panic": null,
                        "errors": errors,
                        "rules_version": null,
                    });
                    if console.json { console.json_line(&refusal) } else { Ok(()) }
                }
            }
        };
        self.threads.install(|| each_file(&self.files, console, check))?
    }

    fn verify(&self, games: &Games, path: &Path) -> Result<(Replay, Verdict)> {
        let mut replay = open_replay(games, path)?;
        let scenario = scenario_of(games, &replay, path, &self.overrides.list())?;
        let is_seed = |assignment: &&str| {
            assignment
                .split('=')
                .next()
                .is_some_and(|path| path.trim().eq_ignore_ascii_case("seed"))
        };
        if self.overrides.list().iter().any(is_seed) {
            return Err(Problem::new(
                "--set seed: a replay keeps the seed that it was recorded with",
            )
            .into());
        }
        let verdict = replay.verify(&scenario).map_err(|error| error.in_file(path.display()))?;
        Ok((replay, verdict))
    }
}

fn is_ok(verdict: &Verdict) -> bool {
    verdict.divergence.is_none() && verdict.panic.is_none()
}

fn print_verdict(
    file: &str,
    replay: &Replay,
    verdict: &Verdict,
    console: &mut Console,
) -> Fallible {
    let lines = verdict_lines(replay, verdict);
    console.line(format!("{file}: {}", lines[0]))?;
    print_indented(&lines[1..], console)
}

fn verdict_json(file: &str, replay: &Replay, verdict: &Verdict) -> Value {
    json!({
        "file": file,
        "ok": is_ok(verdict),
        "ticks": replay.ticks(),
        "complete": replay.is_complete(),
        "divergence": verdict.divergence.as_ref().map(divergence_json),
        "panic": verdict.panic.as_ref().map(panic_json),
        "errors": [],
        "rules_version": { "recorded": replay.header().rules_version, "now": verdict.rules_version },
    })
}

fn divergence_json(divergence: &Divergence) -> Value {
    let describe = |difference| difference_json(difference, VERDICT_KEYS);
    let hashes = || json!({ "entity": null, "name": null, "field": null, "recorded": hex(divergence.recorded_hash), "now": hex(divergence.hash) });
    let mut value = divergence.differences.first().map_or_else(hashes, describe);
    value["tick"] = divergence.tick.into();
    value["differences"] = divergence.differences.iter().map(describe).collect();
    value["causes"] = contrasts_json(&divergence.causes, VERDICT_KEYS);
    value
}
