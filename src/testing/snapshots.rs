//! Text snapshots, in files that insta reads and writes too.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use similar::TextDiff;
use tickwright_core::{Result, text};

use crate::files::{self, cannot_write};

const DIFF_LINES_MAX: usize = 60;

pub(super) fn file(scenario: &Path, name: &str) -> PathBuf {
    scenario.with_file_name("snapshots").join(format!("{name}.snap"))
}

/// `None` if the file holds `new`; or else what is wrong, and the lines of a diff.
pub(super) fn compare(file: &Path, new: &str) -> Result<Option<(String, Vec<String>)>> {
    if !file.exists() {
        return Ok(Some((format!("there is no snapshot {} yet", file.display()), Vec::new())));
    }
    let stored =
        text::decode(&text::read_file(file)?).map_err(|error| error.in_file(file.display()))?;
    let body = stored.strip_prefix("---\n").and_then(|rest| rest.split_once("---\n"));
    let old = format!("{}\n", body.map_or(&*stored, |(_, body)| body).trim_end());
    if old == new {
        return Ok(None);
    }
    // After the time-out the diff is still right, only longer.
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&*old, new);
    let diff = diff.unified_diff().context_radius(2).header("snapshot", "now").to_string();
    let mut lines = Vec::from_iter(diff.lines().map(str::to_owned));
    if lines.len() > DIFF_LINES_MAX {
        let more = lines.len() - DIFF_LINES_MAX;
        lines.splice(DIFF_LINES_MAX.., [format!("and {more} more lines")]);
    }
    Ok(Some((format!("the run differs from the snapshot {}", file.display()), lines)))
}

pub(super) fn write(file: &Path, scenario: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(file.with_file_name("")).map_err(|cause| cannot_write(file, &cause))?;
    // JSON's strings are YAML's too.
    let source =
        serde_json::Value::from(scenario.file_name().unwrap_or_default().to_string_lossy());
    files::write(file, format!("---\nsource: {source}\n---\n{text}").as_bytes(), &[scenario])
}
