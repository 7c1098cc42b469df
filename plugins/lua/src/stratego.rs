//! A script that plays Stratego.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwright_core::{Controller, Dice, Result};
use tickwright_script::{FaultKind, Returned};
use tickwright_stratego::{
    Colour, Fault, Input, Move, Piece, Player, Rank, Setup, Square, Stratego, Turn, View, Wanted,
};

use crate::{LuaFile, Seated};

impl LuaFile {
    /// Reads and checks a Stratego player.
    pub fn for_stratego(path: &Path) -> Result<Self> {
        Self::open(path, "move")
    }

    /// Starts it for one game. If it fails there, it forfeits.
    pub fn play_stratego(&self, seed: u64) -> Result<Player> {
        Ok(Box::new(General { seated: self.seat(seed)?, dice: Dice::from_seed(seed) }))
    }
}

struct General {
    seated: Seated,
    /// For a script that leaves its setup to chance.
    dice: Dice,
}

/// One of the view's `moves`, or the like.
#[derive(Deserialize, Serialize)]
struct Step {
    from: String,
    to: String,
}

impl Controller<Stratego> for General {
    fn decide(&mut self, view: &View) -> Option<Input> {
        let is_setup = view.wanted() == Wanted::Setup;
        let function = if is_setup { "setup" } else { "move" };
        let returned = match is_setup && !self.seated.script.defines(function) {
            true => Ok(Returned::Nil),
            false => self.seated.ask(function, &describe(view), view.turns()),
        };
        Some(match returned {
            Ok(Returned::Nil) if is_setup => {
                Input::Setup(Setup::random(view.rules().army, &mut self.dice))
            }
            Ok(Returned::Text(text)) if is_setup => judge_setup(view, &text),
            Ok(Returned::Table(json))
                if is_setup
                    && let Ok(rows) = serde_json::from_str::<[String; 4]>(json.as_str()) =>
            {
                judge_setup(view, &rows.join("/"))
            }
            Ok(Returned::Text(text)) if text == "resign" => Input::Resign,
            Ok(Returned::Text(text)) => judge(view, &text),
            Ok(Returned::Table(json))
                if !is_setup && let Ok(Step { from, to }) = serde_json::from_str(json.as_str()) =>
            {
                judge(view, &format!("{from}-{to}"))
            }
            Ok(other) => Input::forfeit(
                Fault::Protocol,
                format!("`{function}` returned {}", other.describe()),
            ),
            Err(fault) => {
                let is_slow = matches!(fault.kind, FaultKind::Steps | FaultKind::Time);
                Input::forfeit(if is_slow { Fault::Timeout } else { Fault::Crash }, fault)
            }
        })
    }
}

fn judge_setup(view: &View, text: &str) -> Input {
    match text.parse() {
        Ok(setup) => view.judge_setup(setup),
        Err(cause) => Input::forfeit(Fault::BadSetup, cause),
    }
}

fn judge(view: &View, text: &str) -> Input {
    text.parse::<Move>()
        .map_or_else(|cause| Input::refused(None, cause), |step| view.judge_move(step))
}

/// What is not known is left out, so that it reads as `nil`.
#[derive(Serialize)]
struct Described {
    colour: &'static str,
    turn: u32,
    army: Value,
    board: BTreeMap<String, Standing>,
    moves: Vec<Step>,
    last_turns: Vec<Value>,
    captured: Value,
}

#[derive(Serialize)]
struct Standing {
    id: String,
    row: u8,
    column: u8,
    mine: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<&'static str>,
    moved: bool,
    revealed: bool,
}

fn describe(view: &View) -> Described {
    let counts = |counts: [u8; 12]| {
        Value::from_iter(Rank::ALL.map(|rank| (rank.name(), counts[rank.index()])))
    };
    let standing = |(square, piece): (Square, Piece)| {
        let standing = Standing {
            id: piece.id.to_string(),
            row: square.row() + 1,
            column: square.column() + 1,
            mine: piece.colour == view.colour(),
            rank: piece.rank.map(Rank::name),
            moved: piece.moved,
            revealed: piece.revealed,
        };
        (square.to_string(), standing)
    };
    let step = |step: &Move| Step { from: step.from.to_string(), to: step.to.to_string() };
    let turn = |turn: Turn| {
        let mut told = turn.played.map_or(json!({}), |played| json!(step(&played.step)));
        told["colour"] = turn.colour.name().into();
        if let Some(fight) = turn.played.and_then(|played| played.fight) {
            told["attacker"] = fight.attacker.name().into();
            told["defender"] = fight.defender.name().into();
        }
        told
    };
    Described {
        colour: view.colour().name(),
        turn: view.turns(),
        army: counts(view.rules().army.counts()),
        board: view.pieces().map(standing).collect(),
        moves: view.legal_moves().iter().map(step).collect(),
        last_turns: view.last_turns().map(turn).collect(),
        captured: Value::from_iter(
            Colour::ALL.map(|side| (side.name(), counts(view.captured(side)))),
        ),
    }
}
