//! Tests one file, and gathers what each failure leaves behind.

use std::{path::Path, time::Instant};

use tickwright_core::{Breach, Id, Problem, Replay, Result, Test};

use super::{CaseReport, Failed, FileReport, Runner, Snapshots, discovery::has_ending, snapshots};
use crate::{
    console::counted,
    evidence::{self, operand},
    explaining::verdict_lines,
    loading::{open_replay, scenario_of},
};

impl Runner<'_> {
    pub(super) fn test_file(&self, path: &Path, name: &str) -> FileReport {
        let mut report =
            FileReport { path: path.to_owned(), error: None, cases: Vec::new(), data: Vec::new() };
        let tested = match Replay::recognises(path) || has_ending(path, "replay") {
            true => self.test_replay(path).map(|case| report.cases.push(case)),
            false => self.test_scenario(name, &mut report),
        };
        FileReport { error: tested.err().map(|error| error.in_file(path.display())), ..report }
    }

    fn test_replay(&self, path: &Path) -> Result<CaseReport> {
        let started = Instant::now();
        let mut replay = open_replay(self.games, path)?;
        let verdict = replay.verify(&scenario_of(self.games, &replay, path, &[])?)?;
        let mut details = verdict_lines(&replay, &verdict);
        let tick =
            verdict.divergence.map(|found| found.tick).or(verdict.panic.map(|panic| panic.tick));
        let message = match tick {
            Some(_) => Some(details.remove(0)),
            None if !replay.is_complete() => Some("the replay is cut short".to_owned()),
            None => None,
        };
        let failure = message.map(|message| {
            let shown = tick.unwrap_or(u64::MAX).min(replay.ticks()).to_string();
            let commands = vec![self.program.command(&["view", &operand(path), "--tick", &shown])];
            let (problem, seed) =
                (Problem::new(message).in_file(path.display()), replay.header().seed);
            Failed { problem, details, seed, tick, replay: Some(path.to_owned()), commands }
        });
        let (extent, failures) = (counted(replay.ticks(), "tick"), Vec::from_iter(failure));
        Ok(CaseReport { extent, time: started.elapsed(), failures, ..CaseReport::default() })
    }

    fn test_scenario(&self, name: &str, report: &mut FileReport) -> Result<()> {
        let path = &report.path;
        let scenario = self.games.load(path, &[])?;
        report
            .data
            .extend(scenario.source().files.keys().map(|file| path.with_file_name("").join(file)));
        for test in self.games.tests(&scenario, path)? {
            let mut case = self.test_case(&test, path, name)?;
            if !scenario.has_expect() {
                case.extent = format!("smoke run, {}", case.extent);
            }
            report.cases.push(case);
        }
        Ok(())
    }

    fn test_case(&self, test: &Test, path: &Path, name: &str) -> Result<CaseReport> {
        let started = Instant::now();
        let mut result = test.run()?;
        let extent = match result.runs {
            1 => counted(result.ticks as u64, "tick"),
            runs => counted(runs, "seed"),
        };
        let mut case = CaseReport { name: test.name().to_owned(), extent, ..CaseReport::default() };
        let of_case = |name: &str| [name, &test.slug()].join("@").trim_end_matches('@').to_owned();
        if let Some((text, mut breach)) = result.snapshot {
            let file = snapshots::file(path, &of_case(&evidence::stem(path)));
            match (self.snapshots, snapshots::compare(&file, &text)?) {
                (Snapshots::Keep, _) => case.kept = Some((file, text)),
                (_, None) => {}
                (Snapshots::Update, Some(_)) => {
                    snapshots::write(&file, path, &text)?;
                    case.updated = Some(file);
                }
                (Snapshots::Compare, Some((message, diff))) => {
                    let help = "if the new text is right, `--update` writes it".to_owned();
                    breach.problem = breach.problem.with_help(help);
                    (breach.problem.message, breach.details) = (message, diff);
                    result.breaches.push(breach);
                }
            }
        }
        case.failures =
            result.breaches.into_iter().map(|breach| self.failed(breach, &of_case(name))).collect();
        Ok(CaseReport { time: started.elapsed(), ..case })
    }

    fn failed(&self, breach: Breach, name: &str) -> Failed {
        let Breach { problem, mut details, trial, field, until, .. } = breach;
        let (seed, tick) = (trial.seed, Some(trial.last_tick).filter(|&tick| tick < u64::MAX));
        let left = evidence::leave_replay(&trial, self.failures, &format!("{name}.seed-{seed}"));
        let left = left.and_then(|path| Ok((Replay::open(&path)?, path)));
        let (mut replay, path) = match left {
            Ok(left) => left,
            Err(error) => {
                details.push(format!("no replay could be made: {error}"));
                return Failed { problem, details, seed, tick, replay: None, commands: Vec::new() };
            }
        };
        let (file, last) = (operand(&path), replay.ticks().to_string());
        let mut commands = vec![self.program.command(&["view", &file, "--tick", &last])];
        let subject = match field {
            Some((id, field)) => Some(vec![id.to_string(), "--field".to_owned(), field]),
            None => last_removed(&mut replay).map(|id| vec![id.to_string()]),
        };
        commands.extend(subject.map(|subject| {
            let start = ["why", &file, "--tick", &last, "--entity"].map(str::to_owned);
            self.program.command(&[&start[..], &subject].concat())
        }));
        match until {
            Some(until) => {
                commands.push(self.program.command(&["shrink", &file, "--until", &until]))
            }
            None if replay.panic().is_some() => {
                commands.push(self.program.command(&["shrink", &file]))
            }
            None => {}
        }
        Failed { problem, details, seed, tick, replay: Some(path), commands }
    }
}

/// With no field to blame, an entity that the last tick removed is the best lead.
fn last_removed(replay: &mut Replay) -> Option<Id> {
    let last = replay.ticks();
    let (before, after) = (replay.state(last.checked_sub(1)?).ok()?, replay.state(last).ok()?);
    before.entities().map(|entity| entity.id()).find(|&id| after.entity(id).is_none())
}
