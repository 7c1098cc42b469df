//! A scratch folder to run commands in.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

pub struct Sandbox {
    folder: tempfile::TempDir,
    program: PathBuf,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Sandbox {
    /// With the battle scenarios in it.
    pub fn new() -> Self {
        let sandbox = Self::for_program(env!("CARGO_BIN_EXE_tickwright").into());
        for entry in fs::read_dir(repository("scenarios/battle")).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                fs::copy(entry.path(), sandbox.folder.path().join(entry.file_name())).unwrap();
            }
        }
        sandbox
    }

    /// With copies of the repository's scenarios/ and replays/, and the files that those name.
    pub fn with_checkout() -> Self {
        let sandbox = Self::for_program(env!("CARGO_BIN_EXE_tickwright").into());
        for folder in ["scenarios", "replays", "engine/corewar/warriors", "services/bots/examples"]
        {
            for entry in walkdir::WalkDir::new(repository(folder)).into_iter().map(Result::unwrap) {
                let name = entry.path().strip_prefix(repository("")).unwrap().to_str().unwrap();
                if entry.file_type().is_file() {
                    sandbox.write(name, fs::read(entry.path()).unwrap());
                }
            }
        }
        sandbox
    }

    /// `cargo test` builds the examples, unless it is asked for one test target only.
    pub fn for_example(name: &str) -> Self {
        let program = Path::new(env!("CARGO_BIN_EXE_tickwright"))
            .with_file_name(format!("examples/{name}{}", std::env::consts::EXE_SUFFIX));
        if !program.exists() {
            let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
            let arguments = ["build", "--example", name, "--profile", profile];
            assert!(Command::new(env!("CARGO")).args(arguments).status().unwrap().success());
        }
        Self::for_program(program)
    }

    pub fn for_program(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.folder)
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GITHUB_ACTIONS")
            .env_remove("RUST_BACKTRACE");
        command
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    pub fn run(&self, status: i32, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let ran = Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        };
        assert_eq!(ran.status, status, "{line}: {ran:?}");
        ran
    }

    /// Runs a command as it was printed, with the program's own name before it.
    #[track_caller]
    pub fn paste(&self, status: i32, printed: &str) -> Ran {
        let words = shlex::split(printed).unwrap();
        assert_eq!(Path::new(&words[0]), self.program);
        self.run(status, &shlex::try_join(words[1..].iter().map(String::as_str)).unwrap())
    }

    /// Runs the commands in a page's `console` blocks, which must print what it shows, and counts
    /// them.
    pub fn follow_guide(&self, page: &str) -> usize {
        let page = fs::read_to_string(repository(page)).unwrap();
        let blocks =
            page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        let prompt = format!("\n$ {} ", self.program.file_stem().unwrap().display());
        let steps = Vec::from_iter(blocks.flat_map(|block| block.split(&prompt).skip(1)));
        for step in &steps {
            let (line, shown) = step.split_once('\n').unwrap();
            let printed = String::from_utf8(self.command(line).output().unwrap().stdout).unwrap();
            let printed = printed.replace(env!("CARGO_BIN_EXE_tickwright"), "tickwright");
            let [shown, lines] = [shown, &printed].map(|text| Vec::from_iter(text.lines()));
            assert!(matches(&shown, &lines), "{line} prints:\n{printed}");
        }
        steps.len()
    }

    /// Every JSON object that a command prints.
    #[track_caller]
    pub fn json_lines(&self, status: i32, line: &str) -> Vec<Value> {
        let out = self.run(status, &format!("{line} --json")).out;
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one JSON object that a command prints.
    #[track_caller]
    pub fn json(&self, status: i32, line: &str) -> Value {
        serde_json::from_str(&self.run(status, &format!("{line} --json")).out).unwrap()
    }
}

/// `...` stands for any lines.
fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
