//! Core War from outside: through the binary, and through the engine.

mod commands;
mod debugger;
mod engine;
mod pmars;

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_tickwright");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn quirks() -> PathBuf {
    root().join("tests/corewar/quirks")
}

/// A scratch folder with these files in it.
fn folder_of(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

struct Ran {
    status: i32,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

impl Ran {
    #[track_caller]
    fn done(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.done()).unwrap()
    }

    #[track_caller]
    fn refused(self, status: i32, cause: &str) {
        assert_eq!(self.status, status, "{}", self.err);
        assert!(self.err.contains(cause), "no `{cause}` in: {}", self.err);
    }
}

fn run(folder: impl AsRef<Path>, words: &str) -> Ran {
    feed(BINARY, folder, words, b"")
}

fn feed(program: impl AsRef<Path>, folder: impl AsRef<Path>, words: &str, input: &[u8]) -> Ran {
    let mut child = Command::new(program.as_ref())
        .args(words.split_whitespace())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, err] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    Ran { status: output.status.code().unwrap(), bytes: output.stdout, out, err }
}
