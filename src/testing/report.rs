//! A test's result for people, for scripts, and for GitHub.

use serde_json::{Value, json};
use tickwright_core::Problem;

use super::{CaseReport, Failed, FileReport};
use crate::console::{self, counted, printable};

impl FileReport {
    pub(crate) fn title(&self, case: &CaseReport) -> String {
        let separator = if case.name.is_empty() { "" } else { ": " };
        format!("{}{separator}{}", self.path.display(), case.name)
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        self.error.as_ref().map_or(&[], |error| error.problems())
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &Failed> {
        self.cases.iter().flat_map(|case| &case.failures)
    }

    pub(crate) fn to_json(&self) -> Value {
        let failures = self.cases.iter().flat_map(|case| {
            case.failures.iter().map(|failed| {
                let mut value = console::problem_json(&failed.problem);
                let replay = failed.replay.as_ref().map(|path| path.display().to_string());
                value.as_object_mut().expect("it is an object").extend(
                    [
                        ("case", json!(case.name)),
                        ("seed", json!(failed.seed)),
                        ("tick", json!(failed.tick)),
                        ("details", json!(failed.details)),
                        ("replay", json!(replay)),
                        ("commands", json!(failed.commands)),
                    ]
                    .map(|(key, value)| (key.to_owned(), value)),
                );
                value
            })
        });
        let updated = self.cases.iter().flat_map(|case| &case.updated);
        json!({
            "file": self.path.display().to_string(),
            "ok": self.error.is_none() && self.failures().next().is_none(),
            "failures": Value::from_iter(failures.chain(self.problems().iter().map(console::problem_json))),
            "cases": self.cases.len(),
            "updated": Value::from_iter(updated.map(|path| path.display().to_string())),
        })
    }

    /// The workflow commands that put each failure on its line of a pull request.
    pub(crate) fn annotations(&self) -> Vec<String> {
        let failures = self.failures().map(|failed| (&failed.problem, failed.sequel()));
        let errors = self.problems().iter().map(|problem| (problem, Vec::new()));
        let annotate = |(problem, sequel): (&Problem, Vec<String>)| {
            let file = problem.file.clone().unwrap_or_else(|| self.path.display().to_string());
            let file =
                escape(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
            let place =
                problem.place.as_ref().map(|at| format!(",line={},col={}", at.line, at.column));
            let lines = [&problem.message].into_iter().chain(&problem.help).chain(&sequel);
            let lines = Vec::from_iter(lines.map(|line| escape(line))).join("%0A");
            format!(
                "::error file={file}{},title=tickwright test::{lines}",
                place.unwrap_or_default()
            )
        };
        failures.chain(errors).map(annotate).collect()
    }
}

fn escape(text: &str) -> String {
    printable(text).replace('%', "%25")
}

impl Failed {
    /// What follows its message: the values, the replay and the commands.
    pub(crate) fn sequel(&self) -> Vec<String> {
        let replay = self.replay.iter().map(|path| format!("replay: {}", path.display()));
        let commands = self.commands.iter().map(|command| format!("$ {command}"));
        self.details.iter().cloned().chain(replay).chain(commands).collect()
    }

    /// All of it as plain text.
    pub(crate) fn to_text(&self) -> String {
        let lines = [self.problem.to_string()].into_iter().chain(self.sequel());
        Vec::from_iter(lines.map(|line| printable(&line).into_owned())).join("\n  ")
    }
}

/// How many cases passed and failed, and how many files could not be run.
pub(crate) fn counts(reports: &[FileReport]) -> [usize; 3] {
    let cases = || reports.iter().flat_map(|report| &report.cases);
    let failed = cases().filter(|case| !case.failures.is_empty()).count();
    [
        cases().count() - failed,
        failed,
        reports.iter().filter(|report| report.error.is_some()).count(),
    ]
}

pub(crate) fn summary(reports: &[FileReport]) -> String {
    let [passed, failed, broken] = counts(reports);
    let broken = match broken {
        0 => String::new(),
        broken => format!(", {} could not be run", counted(broken as u64, "file")),
    };
    format!("{passed} passed, {failed} failed{broken}")
}
