//! Lua files as players: a battle's team, or a side in Stratego. docs/lua.md says what each is shown
//! and must return.
//!
//! This crate is a part of the `tickwright` program. Its Rust interface may change in any release.
//!
//! A script is a controller, so it stands outside the simulation. What it decides is recorded as an
//! input, and its replays verify without it.

mod battle;
mod stratego;

use std::{
    io::{self, Write},
    path::Path,
    time::Duration,
};

pub use battle::battle_host;
use serde::Serialize;
use tickwright_core::{Problem, Result, text};
use tickwright_script::{Fault, Json, Limits, Program, Returned, Sandbox, Script};

/// A compiled Lua file, from which any number of players can be started.
#[derive(Clone, Debug)]
pub struct LuaFile(Program);

/// A script in a seat.
struct Seated {
    script: Script,
    file: LuaFile,
}

impl LuaFile {
    fn open(path: &Path, function: &str) -> Result<Self> {
        let in_file = |problem: Problem| problem.in_file(path.display());
        let source =
            text::decode(&text::read_file(path)?).map_err(|error| error.map_problems(in_file))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let checked = Program::compile(&name, &source)
            .map(Self)
            .and_then(|file| file.start(0)?.require(function, "view").map(|()| file));
        checked.map_err(|fault| in_file(fault.to_problem(&name, &source)).into())
    }

    fn start(&self, seed: u64) -> Result<Script, Fault> {
        // A player has a VM to itself, and may think.
        let mut limits = Limits::default();
        (limits.steps, limits.memory, limits.time) =
            (50_000_000, 64 << 20, Duration::from_secs(30));
        Sandbox::new().start(&self.0, limits, seed, 0.0)
    }

    fn seat(&self, seed: u64) -> Result<Seated> {
        let script = self.start(seed).map_err(|fault| Problem::new(fault.message))?;
        let mut seated = Seated { script, file: self.clone() };
        seated.show_prints();
        Ok(seated)
    }
}

impl Seated {
    /// Calls `function` with a view, and gives its first result. Its clock reads `now`.
    fn ask(&mut self, function: &str, view: &impl Serialize, now: u32) -> Result<Returned, Fault> {
        let view = Json::of(view).expect("a view is shallow, and its numbers are small");
        let results = self.script.call(function, &[&view], now.into());
        self.show_prints();
        Ok(results?.into_iter().next().unwrap_or(Returned::Nil))
    }

    fn show_prints(&mut self) {
        for line in self.script.take_printed() {
            let line = format!("{}: {}", self.name(), line.trim_end());
            let _ = writeln!(io::stderr(), "{}", line.replace(char::is_control, " "));
        }
    }

    fn name(&self) -> &str {
        self.file.0.name()
    }
}
