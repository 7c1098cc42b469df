//! `diff`: where two replays part.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Divergence, Games, Header, Problem, Replay};

use crate::{
    console::{BOLD, Console, counted, hex},
    explaining::{contrast_lines, contrasts_json, difference_json, print_indented, subject},
    failure::{Fallible, Status},
    loading::open_replay,
};

const KEYS: [&str; 2] = ["a", "b"];

/// Find the first tick at which two replays differ, with its fields and the causes on each side
#[derive(Args)]
#[command(after_help = "Example: tickwright diff before.replay after.replay")]
pub(super) struct Diff {
    /// A replay
    #[arg(value_name = "REPLAY")]
    a: PathBuf,

    /// Another of the same game
    #[arg(value_name = "REPLAY")]
    b: PathBuf,
}

impl Diff {
    pub(super) fn execute(&self, games: &Games, console: &mut Console) -> Fallible<Status> {
        let (mut a, mut b) = (open_replay(games, &self.a)?, open_replay(games, &self.b)?);
        let found = a.diff(&mut b).map_err(|error| {
            let files = format!("{} and {}", self.a.display(), self.b.display());
            error.map_problems(|problem: Problem| problem.in_file(&files))
        })?;
        let status = if found.is_some() { Status::CheckFailed } else { Status::Done };
        let printed = match &found {
            _ if console.json => console.json_line(&json(found.as_ref())),
            Some(found) => self.print(found, [&a, &b], console),
            None => console.line(format!("The same, through {}", counted(a.ticks(), "tick"))),
        };
        status.despite_closed_pipe(printed)
    }

    fn print(&self, found: &Divergence, replays: [&Replay; 2], console: &mut Console) -> Fallible {
        for (key, path) in KEYS.into_iter().zip([&self.a, &self.b]) {
            console.line(format!("{key}: {}", path.display()))?;
        }
        let [a, b] = replays.map(Replay::header);
        if let Some(setup) = difference_of_setup(a, b) {
            console.line(setup)?;
        }
        console.styled_line(BOLD, format!("They first differ at tick {}", found.tick))?;
        for difference in &found.differences {
            let (subject, a, b) = (subject(difference), &difference.left, &difference.right);
            console.line(format!("  {subject}: {a} in a, {b} in b"))?;
        }
        if found.differences.is_empty() {
            let [a, b] = [found.recorded_hash, found.hash].map(hex);
            console.line(format!("  the hash: {a} in a, {b} in b"))?;
            console
                .line("  a replay of level `inputs` names no field once it no longer verifies")?;
        }
        print_indented(&contrast_lines(&found.causes, KEYS), console)
    }
}

fn difference_of_setup(a: &Header, b: &Header) -> Option<String> {
    let parts = [
        (a.seed != b.seed, "seed"),
        (a.source.text != b.source.text, "scenario"),
        (a.source.overrides != b.source.overrides, "overrides"),
        (a.source.files != b.source.files, "data files"),
        (a.forks != b.forks, "forks"),
        (a.rules_version != b.rules_version, "rules version"),
    ];
    let differing =
        Vec::from_iter(parts.iter().filter(|(differs, _)| *differs).map(|(_, part)| *part));
    (!differing.is_empty()).then(|| format!("They were not set up alike: {}", differing.join(", ")))
}

fn json(found: Option<&Divergence>) -> Value {
    let differences = found.iter().flat_map(|found| &found.differences);
    json!({
        "same": found.is_none(),
        "tick": found.map(|found| found.tick),
        "differences": Value::from_iter(differences.map(|one| difference_json(one, KEYS))),
        "causes": contrasts_json(found.map_or(&[], |found| &found.causes), KEYS),
    })
}
