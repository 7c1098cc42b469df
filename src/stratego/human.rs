//! `human`: a person who types moves at a printed board. The talk is on standard error, which
//! leaves standard output to the result.

use std::{
    io::{self, BufRead, Read, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use anstyle::{AnsiColor, Style};
use tickwright_core::{Controller, Dice, Problem, Result};
use tickwright_stratego::{
    Colour, Fault, Input, Move, Piece, Rank, Setup, Square, Stratego, Survivor, Turn, View, Wanted,
    players,
};

use crate::console::note;

const LEGEND: &str = "\
M marshal, 9 general, 8 colonel, 7 major, 6 captain, 5 lieutenant, 4 sergeant, 3 miner, 2 scout,
S spy, B bomb, F flag. The higher rank wins, but a miner clears a bomb, and a spy that attacks the
marshal wins. r is Red and b Blue; ? is hidden, ' has moved, ! is known to both, ~~ is a lake.";
const SETUP_HELP: &str = "\
Press Enter to play this setup, or type `new` for another, `swap a1 b2`, `help`, `resign`, or your
own as ROW/ROW/ROW/ROW, front row first.";
const MOVE_HELP: &str = "Type a move such as `a4-a5`, or `moves`, `board`, `help` or `resign`.";
const LINE_BYTES_MAX: u64 = 4096;

static IS_SEATED: AtomicBool = AtomicBool::new(false);

pub(super) struct Human {
    dice: Dice,
    turns_told: u32,
}

impl Human {
    pub(super) fn sit_down(seed: u64) -> Result<Self> {
        if crate::console::is_viewing() {
            return Err(Problem::new("`human` cannot play in the viewer: use `play`").into());
        }
        if IS_SEATED.swap(true, Ordering::Relaxed) {
            let why = "only one `human` can play at a time: two would see each other's ranks";
            return Err(Problem::new(why).into());
        }
        Ok(Self { dice: Dice::from_seed(seed), turns_told: 0 })
    }

    /// `None` when the input ends.
    fn set_up(&mut self, view: &View) -> Option<Input> {
        let colour = view.colour();
        let mut setup = suggest_setup(view, &mut self.dice);
        say(&format!("\nYou play {colour}.\n{LEGEND}"));
        loop {
            draw(&View::after_setup(view.rules(), colour, &setup, []));
            say(SETUP_HELP);
            setup = loop {
                let line = prompt("setup")?;
                let changed = match line.split_whitespace().collect::<Vec<_>>()[..] {
                    [] | ["ok"] => return Some(Input::Setup(setup)),
                    ["resign" | "quit"] => return Some(Input::Resign),
                    ["new"] => Ok(suggest_setup(view, &mut self.dice)),
                    ["help" | "?"] => {
                        say(LEGEND);
                        Ok(setup)
                    }
                    ["swap", first, second] => swapped(setup, colour, [first, second]),
                    _ if line.contains('/') => line.trim_start_matches("setup").parse(),
                    _ => Err("first settle the setup; Enter accepts this one".to_owned()),
                };
                match changed.and_then(|setup| setup.check(view.rules().army).map(|()| setup)) {
                    Ok(setup) => break setup,
                    Err(cause) => note(format!("Refused: {cause}.")),
                }
            };
        }
    }

    /// A refused move costs a person nothing.
    fn choose(&mut self, view: &View) -> Option<Input> {
        self.show(view);
        if view.turns() < 2 {
            say(MOVE_HELP);
        }
        loop {
            match &*prompt(&format!("{}, move {}", view.colour(), view.turns() / 2 + 1))? {
                "" => {}
                "resign" | "quit" => return Some(Input::Resign),
                "board" => self.show(view),
                "help" | "?" => say(&format!("{LEGEND}\n{MOVE_HELP}")),
                "moves" => {
                    let mut moves = view.legal_moves().to_vec();
                    moves.sort_unstable();
                    note(moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "));
                }
                line => match line.parse().map(|step| (step, view.check_move(step))) {
                    Ok((step, Ok(()))) => return Some(Input::Move(step)),
                    Ok((step, Err(rule))) => note(format!("Refused {step}: {rule}.")),
                    Err(cause) => note(format!("Refused: {cause}.")),
                },
            }
        }
    }

    fn show(&mut self, view: &View) {
        draw(view);
        for colour in Colour::ALL {
            let counts = Rank::ALL.into_iter().zip(view.captured(colour)).rev();
            let lost = counts.flat_map(|(rank, count)| vec![rank.symbol(); count.into()]);
            let lost: String = lost.flat_map(|symbol| [' ', symbol]).collect();
            if !lost.is_empty() {
                note(format!("{colour} has lost{lost}"));
            }
        }
        let told = std::mem::replace(&mut self.turns_told, view.turns());
        view.last_turns().filter(|turn| turn.number > told).map(describe).for_each(note);
    }
}

impl Drop for Human {
    fn drop(&mut self) {
        IS_SEATED.store(false, Ordering::Relaxed);
    }
}

impl Controller<Stratego> for Human {
    fn decide(&mut self, view: &View) -> Option<Input> {
        let input =
            if view.wanted() == Wanted::Setup { self.set_up(view) } else { self.choose(view) };
        Some(input.unwrap_or_else(|| Input::forfeit(Fault::Exit, "the person's input ended")))
    }

    fn game_over(&mut self, view: &View) {
        if view.turns() > self.turns_told {
            self.show(view);
        }
        note(match view.verdict().and_then(|verdict| verdict.winner) {
            Some(winner) if winner == view.colour() => "You win.",
            Some(_) => "You lose.",
            None => "The game is drawn.",
        });
    }
}

/// A setup that a built-in player would choose.
pub(super) fn suggest_setup(view: &View, dice: &mut Dice) -> Setup {
    let adviser = players::built_in("search", dice.below(u32::MAX).into());
    match adviser.ok().and_then(|mut adviser| adviser.decide(view)) {
        Some(Input::Setup(setup)) => setup,
        _ => Setup::random(view.rules().army, dice),
    }
}

fn swapped(mut setup: Setup, colour: Colour, squares: [&str; 2]) -> Result<Setup, String> {
    let [first, second] =
        squares.map(|text| match text.parse::<Square>()?.seen_by(colour).index() {
            index @ ..40 => Ok(index),
            _ => Err(format!("{text} is not on your four rows")),
        });
    setup.0.swap(first?, second?);
    Ok(setup)
}

pub(super) fn describe(Turn { colour, played, .. }: Turn) -> String {
    let Some(played) = played else { return format!("{colour} loses its turn to a refused move") };
    let Some(fight) = played.fight else { return format!("{colour} plays {}", played.step) };
    let result = match fight.survivor() {
        Survivor::Attacker => "wins",
        Survivor::Defender => "loses",
        Survivor::Neither => "both are captured",
    };
    let (attacker, defender) = (fight.attacker, fight.defender);
    format!("{colour} plays {}: its {attacker} attacks a {defender}, and {result}", played.step)
}

/// The board, with the player's own side at the bottom.
fn draw(view: &View) {
    let squares: Vec<Square> = Square::all().map(|square| square.seen_by(view.colour())).collect();
    let letter = |square: &Square| format!("   {}", char::from(b'a' + square.column()));
    let letters: String = squares[..10].iter().map(letter).collect();
    let mut text = format!("\n  {letters}\n");
    for row in squares.chunks(10).rev() {
        let cells: String = row.iter().map(|&square| cell(square, view.at(square))).collect();
        text += &format!("{:>2} {cells} {0}\n", row[0].row() + 1);
    }
    say(&format!("{text}  {letters}"));
}

fn cell(square: Square, piece: Option<Piece>) -> String {
    let Some(piece) = piece else {
        return if square.is_lake() { " ~~ " } else { "  . " }.to_owned();
    };
    let (initial, paint) = [('r', AnsiColor::Red), ('b', AnsiColor::Blue)][piece.colour.index()];
    let style = Style::new().fg_color(Some(paint.bright(true).into()));
    let mark = match (piece.revealed, piece.moved) {
        (true, _) => '!',
        (false, true) => '\'',
        (false, false) => ' ',
    };
    format!(" {style}{initial}{}{style:#}{mark}", piece.rank.map_or('?', Rank::symbol))
}

/// For our own text, which may have several lines and colours.
fn say(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// The next line in lower case; `None` when the input ends, or is nothing that a person typed.
fn prompt(text: &str) -> Option<String> {
    let _ = write!(io::stderr(), "{text}> ");
    let mut line = Vec::new();
    let count = io::stdin().lock().take(LINE_BYTES_MAX).read_until(b'\n', &mut line).ok()?;
    let line = String::from_utf8_lossy(&line).to_lowercase();
    (1..LINE_BYTES_MAX as usize)
        .contains(&count)
        .then(|| line.trim_start_matches('\u{feff}').trim().to_owned())
}
