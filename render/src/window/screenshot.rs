//! `--screenshot`.

use std::{fs, io::Write, path::Path};

use tickwright_core::{Problem, Result};

use crate::export::encode_png;

pub(super) struct Screenshot {
    pub size: [u32; 2],
    /// RGBA, row by row from the top.
    pub bytes: Vec<u8>,
}

/// So that a slip cannot replace a replay or a scenario.
pub(super) fn check_name(path: &Path) -> Result<()> {
    let is_png = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
    let problem = Problem::new("a screenshot's name must end in `.png`").in_file(path.display());
    if is_png { Ok(()) } else { Err(problem.into()) }
}

pub(super) fn save(screenshot: Option<Screenshot>, path: &Path) -> Result<()> {
    let fail = |cause: String| Problem::new(cause).in_file(path.display()).into();
    let screenshot =
        screenshot.ok_or_else(|| fail("the window closed before it was drawn".into()))?;
    write(&screenshot, path).map_err(|cause| fail(format!("cannot write the file: {cause}")))
}

/// The file takes its name only once it is whole.
fn write(Screenshot { size, bytes }: &Screenshot, path: &Path) -> std::io::Result<()> {
    let png = encode_png(*size, bytes.as_chunks().0)?;
    let draft = path.with_extension(format!("{}.partial", std::process::id()));
    let written =
        fs::File::create_new(&draft)?.write_all(&png).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| _ = fs::remove_file(&draft))
}
