//! The lines of the UCC 2012 protocol, for both of its ends. `x` is the column and `y` the row.

use tickwright_stratego::{Colour, Direction, Fight, Move, Rank, Setup, Square, Survivor, View};

/// Red is at the top, so `DOWN` leads to a higher row.
const DIRECTIONS: [(&str, Direction); 4] = [
    ("DOWN", Direction::North),
    ("UP", Direction::South),
    ("RIGHT", Direction::East),
    ("LEFT", Direction::West),
];

pub(super) const ENEMY: char = '#';

pub(super) fn colour_word(colour: Colour) -> &'static str {
    ["RED", "BLUE"][colour.index()]
}

/// Reads `X Y DIRECTION [SQUARES]`, and gives the words after it too. The move is `None` if it
/// starts or ends off the board.
pub(super) fn read_move<'a>(words: &'a [&'a str]) -> Option<(Option<Move>, &'a [&'a str])> {
    let [x, y, direction, rest @ ..] = words else { return None };
    let number = |word: &str| word.parse::<i32>().ok().map(i64::from);
    let (x, y) = (number(x)?, number(y)?);
    let (length, rest) = match rest.first().and_then(|word| number(word)) {
        Some(length) => (length.max(0), &rest[1..]),
        None => (1, rest),
    };
    let to = match DIRECTIONS.iter().find(|(word, _)| word == direction)?.1 {
        Direction::North => Square::at(y + length, x),
        Direction::South => Square::at(y - length, x),
        Direction::East => Square::at(y, x + length),
        Direction::West => Square::at(y, x - length),
    };
    Some((Square::at(y, x).zip(to).map(|(from, to)| Move::new(from, to)), rest))
}

pub(super) fn write_move(step: Move) -> String {
    let found = DIRECTIONS.iter().find(|(_, direction)| Some(*direction) == step.direction());
    let (direction, _) = found.expect("a legal move is straight");
    let (x, y) = (step.from.column(), step.from.row());
    match step.length() {
        1 => format!("{x} {y} {direction}"),
        length => format!("{x} {y} {direction} {length}"),
    }
}

pub(super) fn write_outcome(fight: Option<Fight>) -> String {
    let Some(fight) = fight else { return "OK".to_owned() };
    let word = match fight.survivor() {
        Survivor::Attacker => "KILLS",
        Survivor::Defender => "DIES",
        Survivor::Neither => "BOTHDIE",
    };
    format!("{word} {} {}", fight.attacker.ucc_symbol(), fight.defender.ucc_symbol())
}

/// The fight of an outcome, or `Some(None)` for `OK`.
pub(super) fn read_outcome(words: &[&str]) -> Option<Option<Fight>> {
    let rank = |word: &str| Rank::from_ucc_symbol(word.parse().ok()?);
    match words {
        ["OK"] => Some(None),
        ["KILLS" | "DIES" | "BOTHDIE", attacker, defender] => {
            Some(Some(Fight { attacker: rank(attacker)?, defender: rank(defender)? }))
        }
        _ => None,
    }
}

/// Ten lines from row 0. Even an enemy that has been revealed is `#`.
pub(super) fn write_board(view: &View, text: &mut String) {
    for square in Square::all() {
        text.push(match view.at(square) {
            Some(piece) if piece.colour != view.colour() => ENEMY,
            Some(piece) => piece.rank.map_or(ENEMY, Rank::ucc_symbol),
            None if square.is_lake() => '+',
            None => '.',
        });
        if square.column() == 9 {
            text.push('\n');
        }
    }
}

/// Four lines, the lowest row first.
pub(super) fn write_setup(setup: &Setup, colour: Colour) -> Vec<String> {
    let mut symbols = setup.0.map(|rank| rank.map_or('.', Rank::ucc_symbol));
    if colour == Colour::Blue {
        symbols.reverse();
    }
    symbols.chunks(10).map(String::from_iter).collect()
}

/// One line of a setup, in which `.` is an empty square.
pub(super) fn read_setup_row(line: &str) -> Option<[Option<Rank>; 10]> {
    let read = |symbol| match symbol {
        '.' => Some(None),
        _ => Rank::from_ucc_symbol(symbol).map(Some),
    };
    line.chars().map(read).collect::<Option<Vec<_>>>()?.try_into().ok()
}
