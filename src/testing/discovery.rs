//! Finds the scenarios and replays under some paths.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use tickwright_core::{Problem, Result};
use walkdir::{DirEntry, WalkDir};

use crate::evidence::{FAILURES_FOLDER, stem};

/// A file that is named is always taken. Fails if a path holds no test.
pub(super) fn find(paths: &[PathBuf], failures: &Path) -> Result<Vec<PathBuf>> {
    let failures = failures.canonicalize().ok();
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_ours = || {
            name == "target"
                || name == FAILURES_FOLDER
                || entry.path().canonicalize().ok() == failures
        };
        entry.depth() > 0 && (name.starts_with('.') || entry.file_type().is_dir() && is_ours())
    };
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let mut found = Vec::new();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(|entry| !is_skipped(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if entry.depth() == 0
                        || entry.file_type().is_file() && is_test(entry.path()) =>
                {
                    found.push(entry.into_path())
                }
                Ok(_) => {}
                // A folder that is reached again by a link has been searched, and a broken link to
                // something that is no test does no harm.
                Err(fault) if fault.loop_ancestor().is_some() => {}
                Err(fault)
                    if fault.depth() > 0
                        && fault.path().is_some_and(|at| !at.exists() && !is_test(at)) => {}
                Err(fault) => {
                    let cause = fault.io_error().map(ToString::to_string).unwrap_or_default();
                    let problem = Problem::new(format!("cannot read it: {cause}"));
                    return Err(problem.in_file(fault.path().unwrap_or(path).display()).into());
                }
            }
        }
        if found.is_empty() {
            let help = "a test is a file that ends in .ron or .replay".to_owned();
            let problem = Problem::new("there are no tests here").with_help(help);
            return Err(problem.in_file(path.display()).into());
        }
        let is_new =
            |file: &PathBuf| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()));
        files.extend(found.into_iter().filter(is_new));
    }
    Ok(files)
}

fn is_test(path: &Path) -> bool {
    has_ending(path, "ron") || has_ending(path, "replay")
}

pub(super) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// A name for each file's failures: its stem, with a number if an earlier scenario has that too.
pub(super) fn short_names(files: &[PathBuf]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let name = |file: &PathBuf| {
        let count =
            counts.entry((stem(file).to_lowercase(), has_ending(file, "replay"))).or_insert(0);
        *count += 1;
        if *count == 1 { stem(file) } else { format!("{}~{count}", stem(file)) }
    };
    files.iter().map(name).collect()
}
