//! What a finished file of rows says of itself.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tickwright_core::{Error, Problem, Result};

use super::{Text, cannot_read, parquet, reader::text_of};
use crate::{
    console::hex,
    studies::{
        plan::{FORMAT, Plan},
        summary::Summary,
    },
};

/// The longest row, and so the longest manifest.
pub(super) const ROW_BYTES_MAX: u64 = 16 << 20;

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
        let mut file = File::open(path).map_err(|cause| cannot_read(path, cause))?;
        let found = match text_of(&mut file).map_err(|cause| cannot_read(path, cause))? {
            Some(text) => in_last_row(file, text).map_err(|cause| cannot_read(path, cause))?,
            None => parquet::manifest(file).map_err(|cause| cannot_read(path, cause))?,
        };
        // Whatever follows the manifest is the rest of its row.
        let first = |text: String| {
            serde_json::Deserializer::from_str(&text).into_iter::<Value>().next()?.ok()
        };
        let Some(value) = found.and_then(first) else {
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

/// The text from where the manifest begins.
fn in_last_row(mut file: File, text: Text) -> std::io::Result<Option<String>> {
    let length = file.metadata()?.len();
    for reach in [1 << 16, ROW_BYTES_MAX] {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(length.saturating_sub(reach)))?;
        file.read_to_end(&mut tail)?;
        let tail = String::from_utf8_lossy(&tail);
        let is_blank = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let line = tail.trim_end_matches(is_blank).lines().next_back().unwrap_or_default();
        let found = match text {
            Text::Json => serde_json::from_str::<Value>(line)
                .ok()
                .and_then(|row| row.get("sweep").map(Value::to_string)),
            // In a name, quotes are escaped and so cannot match.
            Text::Csv => {
                line.rfind(r#"{""format"":"#).map(|start| line[start..].replace("\"\"", "\""))
            }
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}
