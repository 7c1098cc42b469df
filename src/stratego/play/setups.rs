//! Setups in files: four rows, the front one first.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use tickwright_core::{Problem, Result, text};
use tickwright_stratego::{Army, Setup};

use crate::{files::cannot_write, play::create_numbered};

/// Reads a file, or else the rows themselves, written as `ROW/ROW/ROW/ROW`.
pub(super) fn load(path: &Path, army: Army) -> Result<Setup> {
    let typed = path.to_string_lossy();
    if !path.exists() && typed.split('/').filter(|row| Setup::read_row(row).is_ok()).count() >= 3 {
        return Ok(read(&typed, army).map_err(|problem| Problem::new(problem.message))?);
    }
    let text =
        text::decode(&text::read_file(path)?).map_err(|error| error.in_file(path.display()))?;
    Ok(read(&text, army).map_err(|problem| problem.in_file(path.display()))?)
}

/// Skips comments, and what a spreadsheet or a scenario puts between the pieces.
fn read(text: &str, army: Army) -> Result<Setup, Problem> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.split('#').next().unwrap_or_default().trim().to_lowercase();
        let content = content.trim_start_matches("setup").replace([',', ';', '|', '"'], "");
        for row in content.split('/').filter(|row| !row.trim().is_empty()) {
            let fault = |cause| Problem::new(cause).on_line(number, line, 0..line.len());
            if rows.len() == 4 {
                return Err(fault("a setup has 4 rows, and this is a fifth".to_owned()));
            }
            rows.push(Setup::read_row(row).map_err(fault)?);
        }
    }
    if rows.len() < 4 {
        return Err(Problem::new(format!("a setup has 4 rows, not {}", rows.len())));
    }
    let setup = Setup(std::array::from_fn(|index| rows[3 - index / 10][index % 10]));
    setup.check(army).map(|()| setup).map_err(Problem::new)
}

/// Writes `setup-1.txt` beside `neighbour`, or the next number that is free.
pub(super) fn save(setup: &Setup, neighbour: &Path) -> Result<PathBuf> {
    let (path, mut file) = create_numbered(&neighbour.with_file_name("setup"), "txt")?;
    let text =
        format!("# A Stratego setup, front row first\n{}\n", setup.to_string().replace('/', "\n"));
    file.write_all(text.as_bytes()).map_err(|cause| cannot_write(&path, &cause))?;
    Ok(path)
}
