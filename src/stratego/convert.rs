//! `stratego convert`: records to replays, and replays to records.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;
use tickwright_core::{Problem, Result};
use tickwright_stratego::records::Record;

use super::check::Reading;
use crate::{
    console::{self, Console},
    failure::{Fallible, Status},
    files,
};

/// Convert a game between a replay, Gravon XML and a UCC log
#[derive(Args)]
#[command(after_help = "Example: tickwright stratego convert game.xml -o game.replay")]
pub(super) struct Convert {
    /// Gravon XML, Gravon .gsn, a UCC log or a replay
    #[arg(value_name = "FILE")]
    input: PathBuf,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,

    /// The format to write [default: by the output's extension, .replay, .xml or .log]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Replay,
    Gravon,
    Ucc,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("replay") => Ok(Self::Replay),
            Some("xml") => Ok(Self::Gravon),
            Some("log") => Ok(Self::Ucc),
            _ => Err(Problem::new("the name does not say which format to write")
                .in_file(path.display())
                .with_help("end it in .replay, .xml or .log, or give --to".to_owned())
                .into()),
        }
    }
}

impl Convert {
    pub(super) fn execute(&self, console: &mut Console) -> Fallible<Status> {
        let format = self.to.map_or_else(|| Format::of(&self.out), Ok)?;
        let record = self.reading.read(&self.input)?;
        let (input, output) = (self.input.display().to_string(), self.out.display().to_string());
        let bytes = match format {
            Format::Replay => record.to_replay(Vec::new()),
            Format::Gravon => record.to_gravon().map(String::into_bytes),
            Format::Ucc => record.to_ucc().map(String::into_bytes),
        };
        let bytes = bytes.map_err(|error| error.in_file(&input))?;
        for warning in record.check().warnings {
            console::note(format!("warning: {input}: {warning}"));
        }
        if !matches!(format, Format::Replay) {
            warn_of_lost_rules(&record, &bytes, &output);
        }
        files::write(&self.out, &bytes, &[&self.input])?;
        if console.json {
            console.json_line(&json!({ "file": output, "source": input, "bytes": bytes.len() }))?;
        } else {
            console::note(format!("Wrote {output}"));
        }
        Ok(Status::Done)
    }
}

/// XML and logs do not say which repetition rules held, and are read under their own referee's.
fn warn_of_lost_rules(record: &Record, written: &[u8], output: &str) {
    let judged = |record: &Record| {
        let findings = record.check();
        (findings.moves, findings.verdict, findings.illegal.map(|offence| offence.rule))
    };
    let Ok(read_back) = Record::read(&String::from_utf8_lossy(written)) else { return };
    let repetition = |record: &Record| (record.rules.two_squares, record.rules.chasing);
    if repetition(&read_back) != repetition(record) && judged(&read_back) != judged(record) {
        let limit = record.rules.two_squares.map_or("off".to_owned(), |limit| limit.to_string());
        let chasing = if record.rules.chasing { "on" } else { "off" };
        console::note(format!(
            "warning: {output}: read it with `--two-squares {limit} --chasing {chasing}`, which the format cannot hold"
        ));
    }
}
