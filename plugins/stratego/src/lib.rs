//! tickwright's Stratego AI as a plugin for any host of the interface in `stratego_plugin.h`.
//!
//! `TICKWRIGHT_PLAYER` names the built-in player, `search` by default. `TICKWRIGHT_SEED`,
//! `TICKWRIGHT_RULES` and `TICKWRIGHT_MAX_MOVES` say what the interface has no place for.
#![expect(unsafe_code, reason = "the interface is C")]

mod game;

use std::{
    env,
    hash::{BuildHasher, RandomState},
    str::FromStr,
    sync::Mutex,
};

use game::{Board, Game, Report};
use tickwright_stratego::{Colour, Rank, Rules, Square, players};

const COLOURS: [i32; 2] = [2, 3];
const NO_PIECE: i32 = 12;

/// `SPos`: a square as the plugin sees it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Place {
    line: i32,
    column: i32,
}

/// `SMove`.
#[repr(C)]
#[derive(Default)]
pub struct Step([Place; 2]);

/// The board with which `SGameState` starts: an `EColor` and an `EPiece` for each square.
#[repr(C)]
pub struct GameState([[i32; 2]; 100]);

struct Plugin {
    games_started: u64,
    game: Option<Game>,
}

static PLUGIN: Mutex<Plugin> = Mutex::new(Plugin { games_started: 0, game: None });

fn with_game<T>(work: impl FnOnce(&mut Game) -> Option<T>) -> Option<T> {
    work(PLUGIN.lock().ok()?.game.as_mut()?)
}

fn variable<T: FromStr>(name: &str) -> Option<T> {
    env::var(name).ok()?.parse().ok()
}

/// Unless the host names the rules, it keeps the strictest, whose moves are legal under all.
fn rules() -> Rules {
    let named = variable("TICKWRIGHT_RULES").and_then(|name: String| Rules::preset(&name).ok());
    let mut rules = named.unwrap_or(Rules::ISF);
    let max_moves = variable("TICKWRIGHT_MAX_MOVES").unwrap_or(rules.max_moves);
    rules.max_moves = max_moves.clamp(1, Rules::MAX_MOVES_MAX);
    rules
}

/// Writes the plugin's name.
#[unsafe(no_mangle)]
pub extern "C" fn InitLibrary(name: &mut [u8; 50]) {
    let ours = c"tickwright".to_bytes_with_nul();
    name[..ours.len()].copy_from_slice(ours);
}

/// Nothing is carried from game to game, so there is nothing to prepare.
#[unsafe(no_mangle)]
pub extern "C" fn StartMatch() {}

/// Writes a setup.
#[unsafe(no_mangle)]
pub extern "C" fn StartGame(colour: i32, pieces: &mut [i32; 40]) {
    let Ok(mut plugin) = PLUGIN.lock() else { return };
    let colour = if colour == COLOURS[0] { Colour::Red } else { Colour::Blue };
    let seed = variable("TICKWRIGHT_SEED").unwrap_or_else(|| RandomState::new().hash_one(()));
    let name = variable("TICKWRIGHT_PLAYER").unwrap_or_else(|| "search".to_owned());
    let player = players::built_in(&name, seed.wrapping_add(plugin.games_started));
    let player = player.inspect_err(|error| eprintln!("TICKWRIGHT_PLAYER: {error}"));
    plugin.games_started += 1;
    plugin.game = player.ok().and_then(|player| Game::start(player, rules(), colour));
    if let Some(game) = &plugin.game {
        *pieces = game.setup.0.map(|rank| rank.map_or(NO_PIECE, |rank| rank.index() as i32));
    }
}

/// Chooses a move. With none to make it gives one that goes nowhere, since it cannot resign.
#[unsafe(no_mangle)]
pub extern "C" fn NextMove(state: &GameState) -> Step {
    let step = with_game(|game| {
        let colour = game.colour;
        let mut board: Board = state.0.map(|[content, piece]| {
            let owner = Colour::ALL.into_iter().find(|owner| COLOURS[owner.index()] == content)?;
            Some((owner, Rank::from_index(piece as usize).filter(|_| owner == colour)))
        });
        if colour == Colour::Blue {
            board.reverse();
        }
        let step = game.choose(&board)?;
        let squares = [step.from, step.to].map(|square| square.seen_by(colour));
        Some(Step(squares.map(|at| Place { line: at.row().into(), column: at.column().into() })))
    });
    step.unwrap_or_default()
}

/// Notes a fight.
#[unsafe(no_mangle)]
pub extern "C" fn AttackResult(own: Place, own_piece: i32, enemy: Place, enemy_piece: i32) {
    with_game(|game| {
        let side = |place: Place, piece: i32| {
            let square = Square::at(place.line, place.column)?.seen_by(game.colour);
            Some((square, Rank::from_index(piece as usize)?))
        };
        let report = Report { own: side(own, own_piece)?, enemy: side(enemy, enemy_piece)? };
        game.reports.push_back(report);
        Some(())
    });
}

/// The next board shows a refused move too, and some hosts never call this.
#[unsafe(no_mangle)]
pub extern "C" fn Penalty() {}

/// Forgets the game.
#[unsafe(no_mangle)]
pub extern "C" fn EndGame() {
    if let Ok(mut plugin) = PLUGIN.lock() {
        plugin.game = None;
    }
}

/// There is nothing to release.
#[unsafe(no_mangle)]
pub extern "C" fn EndMatch() {}
