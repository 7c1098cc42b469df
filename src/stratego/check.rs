//! `stratego check`: do these records obey the rules?

use std::path::{Path, PathBuf};

use clap::{Args, builder::BoolishValueParser};
use serde_json::json;
use tickwright_core::{Games, Problem, Replay, Result, text};
use tickwright_stratego::{Rules, Stratego, records::Record};

use crate::{
    console::{self, Console, counted, each_file},
    failure::{Fallible, Status},
    loading::{open_replay, scenario_of},
};

/// Play game records through the referee, and name the first illegal move and its rule
#[derive(Args)]
#[command(
    after_help = "Example: tickwright stratego check games/*.xml --two-squares 3 --chasing on"
)]
pub(super) struct Check {
    /// Gravon XML, Gravon .gsn, UCC logs or replays
    #[arg(value_name = "RECORD", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

/// The rules that a record is held to.
#[derive(Args)]
pub(super) struct Reading {
    /// Use this preset's repetition rules [default: those of the record's own referee]
    #[arg(long, value_name = "NAME", value_parser = preset)]
    rules: Option<Rules>,

    /// How often in a row a piece may go between two squares
    #[arg(long, value_name = "N|off", value_parser = limit)]
    two_squares: Option<Limit>,

    /// Whether a chaser is forbidden to repeat a position
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    chasing: Option<bool>,
}

#[derive(Clone, Copy)]
struct Limit(Option<u8>);

fn preset(name: &str) -> Result<Rules, String> {
    Rules::preset(name).map_err(|problem| problem.to_string())
}

fn limit(text: &str) -> Result<Limit, String> {
    match text.parse() {
        Ok(limit @ 1..=Rules::TWO_SQUARES_MAX) => Ok(Limit(Some(limit))),
        _ if text.eq_ignore_ascii_case("off") => Ok(Limit(None)),
        _ => Err(format!("expected a number from 1 to {}, or `off`", Rules::TWO_SQUARES_MAX)),
    }
}

impl Reading {
    pub(super) fn read(&self, path: &Path) -> Result<Record> {
        let mut record = read_any(path).map_err(|error| error.in_file(path.display()))?;
        let base = self.rules.unwrap_or(record.rules);
        record.rules.two_squares = self.two_squares.map_or(base.two_squares, |limit| limit.0);
        record.rules.chasing = self.chasing.unwrap_or(base.chasing);
        Ok(record)
    }
}

fn read_any(path: &Path) -> Result<Record> {
    if !Replay::recognises(path) {
        return Record::read(&text::decode(&text::read_file(path)?)?);
    }
    let games = Games::new().with::<Stratego>();
    let mut replay = open_replay(&games, path)?;
    let scenario = scenario_of(&games, &replay, path, &[])?;
    Record::from_replay(&mut replay, &scenario)
}

impl Check {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        each_file(&self.files, console, |path, console, status| {
            let file = path.display().to_string();
            let error = match self.reading.read(path) {
                Ok(record) => return report(&file, &record, console, status),
                Err(error) => error,
            };
            *status = Status::from(&error);
            console::report(&error);
            if console.json {
                let errors = console::problems_json(&error);
                return console.json_line(&json!({ "file": file, "ok": false, "errors": errors }));
            }
            console.line(format!("{file}: not readable"))
        })
    }
}

fn report(file: &str, record: &Record, console: &mut Console, status: &mut Status) -> Fallible {
    let findings = record.check();
    if findings.illegal.is_some() {
        *status = Status::CheckFailed;
    }
    for warning in &findings.warnings {
        console::note(format!("warning: {file}: {warning}"));
    }
    let result = findings.verdict.map_or("unfinished".to_owned(), |verdict| verdict.to_string());
    if console.json {
        let illegal = findings.illegal.map(|offence| {
            json!({
                "move": offence.number,
                "rule": offence.rule.name(),
                "line": offence.line,
                "colour": offence.colour.name(),
                "squares": offence.step.map(|step| step.to_string()),
            })
        });
        let warning =
            |text: &String| console::problem_json(&Problem::new(text.as_str()).in_file(file));
        return console.json_line(&json!({
            "file": file,
            "ok": findings.illegal.is_none(),
            "moves": findings.moves,
            "illegal": illegal,
            "result": result,
            "recorded": record.claimed().map(|verdict| verdict.to_string()),
            "two_squares": record.rules.two_squares,
            "chasing": record.rules.chasing,
            "errors": [],
            "warnings": Vec::from_iter(findings.warnings.iter().map(warning)),
        }));
    }
    let moves = counted(findings.moves.into(), "legal move");
    console.line(match (findings.illegal, record.claimed()) {
        (Some(offence), _) => format!("{file}: {offence}"),
        (None, Some(claimed)) if findings.verdict.is_none() => {
            format!("{file}: {moves}, {result} on the board; recorded as {claimed}")
        }
        (None, _) => format!("{file}: {moves}, {result}"),
    })
}
