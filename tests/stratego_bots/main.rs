//! Stratego's outside bots and matches, through the real binary. The bots are compiled with `cc`.
#![cfg(target_os = "linux")]

mod matches;
mod people;
mod plugins;
mod processes;
mod ucc;

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

const TICKWRIGHT: &str = env!("CARGO_BIN_EXE_tickwright");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A UCC setup for Red, with scouts in front at both ends, and the greeting that asks for it.
const RED_SETUP: &str =
    "read greeting; printf 'FBBBBBBs12\\n3344455556\\n6667777888\\n9999889999\\n'";

/// A scratch folder that commands run in.
struct Arena(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Arena {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json_lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Compiles bots/faulty.c with these definitions.
    fn plugin(&self, name: &str, definitions: &[&str]) {
        let hooks = ["ON_LOAD", "ON_SETUP", "ON_MOVE", "ON_FIGHT", "ON_END"].into_iter();
        let unused = hooks.filter(|hook| !definitions.iter().any(|given| given.starts_with(hook)));
        let flags = unused.map(|hook| format!("-D{hook}="));
        let flags = flags.chain(definitions.iter().map(|given| format!("-D{given}")));
        self.compile(name, "tests/stratego_bots/bots/faulty.c", flags.chain(["-w".to_owned()]));
    }

    fn compile(&self, name: &str, source: &str, flags: impl IntoIterator<Item = String>) {
        let mut cc = Command::new("cc");
        cc.current_dir(ROOT).args(["-shared", "-fPIC", "-Iplugins/stratego", source]).args(flags);
        assert!(cc.arg("-o").arg(self.path(name)).status().unwrap().success());
    }

    /// The time limit is generous, since the machine may be loaded.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(TICKWRIGHT);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env("TICKWRIGHT_TIME_LIMIT", "60").env("TICKWRIGHT_PLAYER", "heuristic");
        command.env("TICKWRIGHT", TICKWRIGHT);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        // The command may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    fn run(&self, line: &str) -> Ran {
        self.run_with(line, "")
    }

    /// The result of a command that must succeed.
    fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
        serde_json::from_str(&ran.out).unwrap()
    }

    /// Checks that `bot` forfeits all of its games against `random` in this way, and that they verify.
    fn assert_forfeits(&self, bot: &str, flags: &str, fault: &str, reason: &str) -> Value {
        std::fs::remove_dir_all(self.path("r")).ok();
        let result =
            self.json(&format!("stratego match {bot} random --seed 1 --replays r {flags}"));
        assert_eq!(result["forfeits"]["first"][fault], result["games"], "{reason}: {result}");
        assert_eq!(result["second"], result["games"], "{result}");
        let given = result["reasons"]["first"][fault]["reason"].as_str().unwrap();
        assert!(given.contains(reason), "`{given}` lacks `{reason}`");
        assert_eq!(self.json("verify r/game-0001.replay")["ok"], true);
        result
    }
}
