//! Scenario tests: what an `expect` states, and whether the runs bear it out.
//! docs/testing.md describes them.

mod judge;
mod portrait;

use std::{
    ops::{Range, RangeInclusive},
    path::Path,
    sync::Arc,
};

use judge::Judge;

use crate::{Games, Id, Problem, Result, Scenario, Trial};

/// How long a scenario with no `expect` is run.
const SMOKE_TICKS: u64 = 10;

/// One test, as it is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) span: Range<usize>,
    pub(crate) overrides: Vec<String>,
    pub(crate) seeds: Option<Range<u64>>,
    pub(crate) stop_at: Option<u64>,
    pub(crate) inputs: Option<Inputs>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) win_rates: Vec<WinRate>,
    pub(crate) portrait: Option<(Portrait, Range<usize>)>,
    /// Stands in for an `expect` that is not there.
    pub(crate) is_smoke: bool,
}

impl Case {
    /// Its name as part of a file's.
    pub(crate) fn slug(&self) -> String {
        let words = self.name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Vec::from_iter(words).join("_").to_lowercase().chars().take(60).collect()
    }
}

/// Text, and where the scenario has it.
#[derive(Clone, Debug)]
pub(crate) struct Quote {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Inputs {
    File(String),
    Listed(Vec<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub(crate) when: When,
    pub(crate) condition: Quote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    End,
    At(u64),
    Always,
    Never,
    Eventually,
}

#[derive(Clone, Debug)]
pub(crate) struct WinRate {
    pub(crate) side: String,
    pub(crate) range: RangeInclusive<f64>,
    pub(crate) span: Range<usize>,
}

/// What a text snapshot shows.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Portrait {
    Log,
    State,
}

/// One case of a scenario's `expect`, checked and ready to run.
pub struct Test {
    case: Case,
    judge: Judge,
    /// The scenario's file and text, which the case's spans refer to.
    file: String,
    text: Arc<str>,
}

/// What running a [`Test`] showed.
#[derive(Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// How many seeds were run.
    pub runs: u64,
    /// Their ticks, together.
    pub ticks: u128,
    /// What was not so.
    pub breaches: Vec<Breach>,
    /// If it asks for a snapshot: the text for the caller to compare, and what to report if it
    /// differs.
    pub snapshot: Option<(String, Breach)>,
}

/// An expectation that was not met.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// What went wrong, at the place where it was expected.
    pub problem: Problem,
    /// The values behind it, a line each.
    pub details: Vec<String>,
    /// A run that shows it, which stops at the tick that does.
    pub trial: Trial,
    /// The field to ask `why` about.
    pub field: Option<(Id, String)>,
    /// For `always` and `never`, the condition that `shrink` would keep true.
    pub until: Option<String>,
}

impl Games {
    /// The tests of a scenario that was [loaded](Self::load) from `path`: each case of its `expect`,
    /// or else a smoke run. Fails on a wrong condition, override or inputs file.
    #[doc(hidden)]
    pub fn tests(&self, scenario: &Scenario, path: &Path) -> Result<Vec<Test>> {
        let smoke = [Case { stop_at: Some(SMOKE_TICKS), is_smoke: true, ..Case::default() }];
        let cases = if scenario.has_expect() { scenario.cases() } else { &smoke };
        let (file, text) = (path.display().to_string(), Arc::<str>::from(scenario.text()));
        let (mut tests, mut problems) = (Vec::new(), Vec::new());
        for case in cases {
            let overrides = case.overrides.iter();
            let loaded = match case.overrides.is_empty() {
                true => Ok(scenario.clone()),
                false => self.load(path, &Vec::from_iter(overrides.map(String::as_str))),
            };
            match loaded.and_then(|loaded| Judge::new(&loaded, case, path, &text)) {
                Ok(judge) => {
                    let (case, file, text) = (case.clone(), file.clone(), text.clone());
                    tests.push(Test { case, judge, file, text });
                }
                Err(error) if error.kind() != crate::ErrorKind::BadInput => return Err(error),
                Err(error) => problems.extend_from_slice(error.in_file(&file).problems()),
            }
        }
        if problems.is_empty() { Ok(tests) } else { Err(problems.into()) }
    }
}

impl Test {
    /// Its name; empty for a scenario's only case, unless that has one.
    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// Its name as part of a file's: unique in its scenario, and perhaps empty.
    pub fn slug(&self) -> String {
        self.case.slug()
    }

    /// Runs it, in the rayon pool that it is called in. Of many seeds, the lowest that fails is shown.
    pub fn run(&self) -> Result<TestResult> {
        let locate = |problem: Problem, span: Range<usize>| match self.case.is_smoke {
            true => problem.in_file(&self.file),
            false => problem.in_file(&self.file).at(&self.text, span),
        };
        self.judge.run(&self.case, &locate).map_err(|error| error.in_file(&self.file))
    }
}
