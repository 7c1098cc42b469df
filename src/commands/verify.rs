//! `verify`: does today's build still play these replays the same way?

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Divergence, Games, Level, Problem, Replay, Result, Verdict};

use super::explaining::{
    contrast_lines, contrasts_json, difference_json, panic_json, print_indented, subject,
};
use crate::{
    console::{self, Console, counted, hex},
    failure::{Fallible, Status},
    options::{Overrides, Threads},
};

const KEYS: [&str; 2] = ["recorded", "now"];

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
                    let refusal = json!({ "file": file, "ok": false, "ticks": 0, "complete": false, "divergence": null, "errors": errors });
                    if console.json { console.json_line(&refusal) } else { Ok(()) }
                }
            }
        };
        self.threads.install(|| super::each_file(&self.files, console, check))?
    }

    fn verify(&self, games: &Games, path: &Path) -> Result<(Replay, Verdict)> {
        let mut replay = super::open_replay(games, path)?;
        let scenario = super::scenario_of(games, &replay, path, &self.overrides.list())?;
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

/// The verdict, and then what explains it.
pub(crate) fn verdict_lines(replay: &Replay, verdict: &Verdict) -> Vec<String> {
    let Some(divergence) = &verdict.divergence else {
        let (ticks, cut) = (counted(replay.ticks(), "tick"), !replay.is_complete());
        return vec![match (&verdict.panic, replay.panic()) {
            (Some(panic), _) => format!("still ends in a {panic}"),
            (None, Some(panic)) if panic.is_between_ticks() => format!(
                "ok, {ticks}; if its panic was a player's, only `run` can tell whether that is mended"
            ),
            (None, Some(_)) => format!("ok, {ticks}; the panic that ended it does not come again"),
            (None, None) => format!("ok, {ticks}{}", if cut { " (cut short)" } else { "" }),
        }];
    };
    let mut lines = vec![divergence.to_string()];
    lines.extend(
        divergence
            .differences
            .iter()
            .skip(1)
            .map(|one| format!("also {} was {}, and is now {}", subject(one), one.left, one.right)),
    );
    lines.extend(verdict.panic.iter().map(ToString::to_string));
    lines.extend(contrast_lines(&divergence.causes, KEYS));
    let header = replay.header();
    if divergence.differences.is_empty() && header.level == Level::Inputs {
        lines.push("only a replay of level `full` can name the entity and the field".to_owned());
    }
    if header.rules_version != verdict.rules_version {
        let (game, then, now) = (&header.game, header.rules_version, verdict.rules_version);
        lines.push(format!(
            "it was recorded under {game} rules version {then}, and this build has version {now}"
        ));
    }
    lines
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
    let describe = |difference| difference_json(difference, KEYS);
    let hashes = || json!({ "entity": null, "name": null, "field": null, "recorded": hex(divergence.recorded_hash), "now": hex(divergence.hash) });
    let mut value = divergence.differences.first().map_or_else(hashes, describe);
    value["tick"] = divergence.tick.into();
    value["differences"] = divergence.differences.iter().map(describe).collect();
    value["causes"] = contrasts_json(&divergence.causes, KEYS);
    value
}
