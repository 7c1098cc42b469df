//! A scenario whose odds are known, and names that try to be more than text.

use std::{fs, path::PathBuf};

use crate::sandbox::{Sandbox, repository};

pub const ARMOR: &str = "monsters.Target.armor";
pub const HOSTILE: [&str; 2] = ["=1+1,\"</svg><script>alert(1)</script>", "'@ü;&amp; \u{202e}x"];

pub fn fixture(name: &str) -> PathBuf {
    repository("tests/studies/fixtures").join(name)
}

/// With the battles, shot.ron, and hostile.ron: a fight between the [`HOSTILE`] teams.
pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("shot.ron", fs::read(fixture("shot.ron")).unwrap());
    let [first, second] = HOSTILE.map(|name| serde_json::to_string(name).unwrap());
    let fight = sandbox.text("warlords_v_furies.ron");
    sandbox
        .write("hostile.ron", fight.replace("\"Warlords\"", &first).replace("\"Furies\"", &second));
    sandbox
}

pub fn partials(sandbox: &Sandbox) -> Vec<PathBuf> {
    let paths = fs::read_dir(sandbox.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == "partial")).collect()
}

/// A command that is bad input, names `cause`, and prints and leaves nothing.
#[track_caller]
pub fn assert_refused(sandbox: &Sandbox, line: &str, cause: &str) {
    let ran = sandbox.run(2, line);
    assert!(ran.out.is_empty() && ran.err.contains(cause), "{line}: no {cause:?} in {ran:?}");
    assert_eq!(partials(sandbox), [] as [PathBuf; 0]);
}

#[track_caller]
pub fn assert_same_files(sandbox: &Sandbox, a: &str, b: &str) {
    assert!(sandbox.read(a) == sandbox.read(b), "{a} and {b} differ");
}
