//! What a finished file of rows says of itself.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickwright_core::{Error, Problem, Result};

use super::{
    cannot_read, margin, parquet,
    reader::{Format, dialect_of, format_of, open_as_utf8},
};
use crate::{
    console::hex,
    studies::{
        plan::{FORMAT, Plan},
        summary::Summary,
    },
};

/// The longest row, and so the longest manifest.
pub(super) const ROW_BYTES_MAX: u64 = 16 << 20;

/// How many lines of CSV the last row is looked for in, as names may hold line breaks.
const LINES_MAX: usize = 64;

/// A stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    pub(crate) plan: Plan,
    /// At each point, or one count if all have the same.
    runs: Vec<u64>,
    /// The sum of the points' hashes.
    pub(crate) hash: String,
}

impl Manifest {
    pub(crate) fn new(plan: &Plan, summaries: &[Summary]) -> Self {
        let tallies = || summaries.iter().map(|summary| &summary.tally);
        let mut runs = Vec::from_iter(tallies().map(|tally| tally.runs));
        if runs.iter().all(|&count| count == runs[0]) {
            runs.truncate(1);
        }
        let hash = hex(tallies().fold(0, |sum, tally| tally.hash.wrapping_add(sum)));
        Self { format: FORMAT, plan: plan.clone(), runs, hash }
    }

    pub(crate) fn runs(&self, point: usize) -> u64 {
        *self.runs.get(point).unwrap_or(&self.runs[0])
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let failed = |cause| cannot_read(path, cause);
        let (mut file, _) = open_as_utf8(path).map_err(failed)?;
        let found = match format_of(&mut file).map_err(failed)? {
            Format::Json => in_tail(&file, in_json).map_err(failed)?,
            Format::Csv => in_csv(file).map_err(failed)?,
            Format::Parquet => parquet::manifest(file).map_err(|cause| cannot_read(path, cause))?,
        };
        let Some(value) = found.and_then(|text| serde_json::from_str::<Value>(&text).ok()) else {
            let problem = Problem::new("this is not a whole file of `sweep --out` or `--totals`");
            let help = "it does not say what it is a sweep of: it may be unfinished, cut short or \
                        rewritten by another program";
            return Err(problem.in_file(path.display()).with_help(help.to_owned()).into());
        };
        check_format(value["format"].as_u64(), path)?;
        serde_json::from_value(value).ok().filter(Self::is_sound).ok_or_else(|| {
            Problem::new("its description of the sweep is damaged").in_file(path.display()).into()
        })
    }

    fn is_sound(&self) -> bool {
        let Plan { part, precision, .. } = &self.plan;
        let is_possible = |&runs: &u64| match precision {
            Some(_) => (1..=part.end - part.start).contains(&runs),
            None => runs == part.end - part.start,
        };
        self.plan.is_sound()
            && [1, self.plan.points()].contains(&self.runs.len())
            && self.runs.iter().all(is_possible)
    }
}

pub(crate) fn check_format(format: Option<u64>, path: &Path) -> Result<()> {
    let message = match format {
        Some(format) if format == u64::from(FORMAT) => return Ok(()),
        Some(format) => format!("the file has format {format}, and this program reads {FORMAT}"),
        None => "the file does not give its format".to_owned(),
    };
    Err(Error::from(Problem::new(message).in_file(path.display())))
}

fn in_json(tail: &str) -> Option<String> {
    let row: Value = serde_json::from_str(tail.lines().next_back()?).ok()?;
    row.get("sweep").filter(|sweep| !sweep.is_null()).map(Value::to_string)
}

fn in_csv(mut file: File) -> io::Result<Option<String>> {
    let mut dialect = dialect_of(&mut file)?;
    dialect.has_headers(false);
    let first_row = |text: &mut dyn Read| dialect.from_reader(text).into_records().next()?.ok();
    let Some(heading) = first_row(&mut (&file).take(ROW_BYTES_MAX)) else { return Ok(None) };
    in_tail(&file, |tail| {
        let mut rows = tail.rmatch_indices('\n').take(LINES_MAX).map(|(end, _)| &tail[end + 1..]);
        rows.find_map(|row| margin::manifest(&heading, &first_row(&mut row.as_bytes())?))
    })
}

/// What `find` makes of the file's end, which it is given without blank lines.
fn in_tail(mut file: &File, find: impl Fn(&str) -> Option<String>) -> io::Result<Option<String>> {
    let length = file.metadata()?.len();
    for reach in [1 << 16, ROW_BYTES_MAX] {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.read_to_end(&mut tail)?;
        let is_blank = |c: char| c.is_whitespace() || c == ',' || c == ';';
        if let Some(found) = find(String::from_utf8_lossy(&tail).trim_end_matches(is_blank)) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
