//! Running the binary, and setting up games.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;
use tickwright::{Dice, Simulation, built_in_games};
use tickwright_stratego::{Colour, Input, Referee, Rules, Setup, Square, Stratego};

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch folder to run the binary in.
pub struct Folder(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    /// Copies in a file of the repository, under its own name.
    pub fn copy(&self, path: &str) -> &Self {
        self.write(path.rsplit('/').next().unwrap(), fs::read(in_repository(path)).unwrap())
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = Command::new(env!("CARGO_BIN_EXE_tickwright"))
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments}\n{}{}", ran.out, ran.err);
        ran
    }
}

impl Ran {
    /// Standard error without the drawings of lines, which belong to every command alike.
    pub fn messages(&self) -> String {
        let starts = ["error", "warning", "-->", "= help"];
        let is_message = |line: &&str| starts.iter().any(|start| line.starts_with(start));
        self.err.lines().map(str::trim).filter(is_message).map(|line| format!("{line}\n")).collect()
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A referee after two random setups.
pub fn random_start(rules: &Rules, dice: &mut Dice) -> Referee {
    let mut referee = Referee::new(rules);
    for colour in Colour::ALL {
        referee.apply(colour, &Input::Setup(Setup::random(rules.army, dice))).unwrap();
    }
    referee
}

/// A game with pieces such as `r9@a4`, the flags on a1 and j10, and these scenario fields.
pub fn position(pieces: &str, fields: &str) -> Simulation {
    let mut cells = ["."; 100];
    for piece in ["rF@a1", "bF@j10"].into_iter().chain(pieces.split_whitespace()) {
        let (cell, square) = piece.split_once('@').unwrap();
        cells[square.parse::<Square>().unwrap().index()] = cell;
    }
    let rows: Vec<String> = cells.chunks(10).rev().map(|row| row.join(" ")).collect();
    let text = format!("Stratego(position: {rows:?}, {fields})");
    Simulation::new(&built_in_games().parse(&text, &[], &[]).unwrap(), 0).unwrap()
}

/// Plays inputs that have commas between them.
#[track_caller]
pub fn play(simulation: &mut Simulation, inputs: &str) {
    for input in inputs.split(',') {
        assert!(simulation.step_with(&[input.trim()]).unwrap(), "the game ended before {input}");
    }
}

pub fn referee(simulation: &Simulation) -> Referee {
    Stratego::referee(simulation).unwrap().into_owned()
}
