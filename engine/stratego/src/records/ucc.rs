//! Reading the UCC referee's log. Its `x` and `y` are our column and row, so its `DOWN` is north.

use std::iter::Peekable;

use tickwright_core::Problem;

use super::{Entry, Line, Record, Told};
use crate::{
    Army, Colour, Direction, Ending, Fault, Fight, Move, Rank, Rules, Setup, Square, Verdict,
    input::one_line,
};

pub(super) const DIRECTIONS: [(&str, Direction); 4] = [
    ("DOWN", Direction::North),
    ("UP", Direction::South),
    ("RIGHT", Direction::East),
    ("LEFT", Direction::West),
];

/// The name and the colour in `NAME RED SETUP`.
fn read_heading(text: &str) -> Option<(&str, Colour)> {
    let (rest, setup) = text.rsplit_once(char::is_whitespace)?;
    let rest = rest.trim_end();
    let (name, colour) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
    Some((name.trim_end(), read_colour(colour).filter(|_| setup.eq_ignore_ascii_case("SETUP"))?))
}

pub(super) fn is_heading(text: &str) -> bool {
    read_heading(text).is_some()
}

fn read_colour(word: &str) -> Option<Colour> {
    match word.trim_end_matches(':').to_ascii_uppercase().as_str() {
        "RED" => Some(Colour::Red),
        "BLU" | "BLUE" => Some(Colour::Blue),
        _ => None,
    }
}

fn read_rank(symbol: char) -> Option<Rank> {
    Rank::ALL.into_iter().find(|rank| rank.ucc_symbol().eq_ignore_ascii_case(&symbol))
}

fn read_setup<'a>(
    colour: Colour,
    lines: &mut Peekable<impl Iterator<Item = Line<'a>>>,
) -> Result<(String, Option<Setup>), Problem> {
    let cut = || Problem::new(format!("the log ends before {colour}'s setup does"));
    let heading = lines.next().ok_or_else(cut)?;
    let (name, _) =
        read_heading(heading.text).filter(|(_, named)| *named == colour).ok_or_else(|| {
            heading.fault(format!("expected `NAME {} SETUP`", colour.name().to_uppercase()))
        })?;
    if lines.next_if(|line| line.text.eq_ignore_ascii_case("INVALID!")).is_some() {
        return Ok((name.to_owned(), None));
    }
    let mut ranks = Vec::new();
    for _ in 0..4 {
        let line = lines.next().ok_or_else(cut)?;
        let row: Option<Vec<Rank>> = line.text.chars().map(read_rank).collect();
        let row = row.filter(|row| row.len() == 10);
        ranks.extend(
            row.ok_or_else(|| line.fault("expected a row of 10 pieces: 1 to 9, s, B or F"))?,
        );
    }
    let first_square = [0, 60][colour.index()];
    let setup = Setup::from_board(colour, |square| Some(ranks[square.index() - first_square]));
    setup.check(Army::Classic).map_err(|fault| heading.fault(fault))?;
    Ok((name.to_owned(), Some(setup)))
}

/// The move in the upper-case words after `1 RED:`; `None` if they have no coordinates.
fn read_move(line: Line, words: &[&str]) -> Result<Option<Entry>, Problem> {
    let number = |word: &str| word.parse::<i32>().ok().map(i64::from);
    let [x, y, direction, rest @ ..] = words else { return Ok(None) };
    let direction = DIRECTIONS.iter().find(|(name, _)| name == direction);
    let (Some(x), Some(y), Some((_, direction))) = (number(x), number(y), direction) else {
        return Ok(None);
    };
    let (length, outcome) = match rest.first().and_then(|word| number(word)) {
        Some(length) => (length.max(0), &rest[1..]),
        None => (1, rest),
    };
    let to = match direction {
        Direction::North => Square::at(y + length, x),
        Direction::South => Square::at(y - length, x),
        Direction::East => Square::at(y, x + length),
        Direction::West => Square::at(y, x - length),
    };
    let rank = |word: &str| word.parse().ok().and_then(read_rank);
    let told = match *outcome {
        [] => Some(Told::Nothing),
        ["OK"] => Some(Told::Quiet),
        ["VICTORY_FLAG"] => Some(Told::Flag),
        ["VICTORY_ATTRITION", ..] => Some(Told::Nothing),
        [.., "ILLEGAL"] => Some(Told::Refused),
        ["KILLS" | "DIES" | "BOTHDIE", attacker, defender] => (rank(attacker).zip(rank(defender)))
            .map(|(attacker, defender)| Told::Fight(Fight { attacker, defender })),
        _ => None,
    };
    let told = told.ok_or_else(|| {
        line.fault("expected OK, KILLS, DIES or BOTHDIE with two pieces, VICTORY_FLAG or ILLEGAL")
    })?;
    let step = Square::at(y, x).zip(to).map(|(from, to)| Move::new(from, to));
    Ok(Some(Entry { line: line.number, step, told }))
}

/// `NAME COLOUR VERDICT TURN VALUE VALUE`, and the reason from the line before it.
fn read_summary(words: &[&str], reason: &str) -> Option<Option<Verdict>> {
    let [.., colour, verdict, turn, _, _] = *words else { return None };
    turn.parse::<u32>().ok()?;
    let reason = reason.to_ascii_lowercase();
    let ending = match verdict {
        "VICTORY" if reason.contains("mobile") => Ending::NoMove,
        "VICTORY" => Ending::Flag,
        "SURRENDER" => Ending::Resignation,
        "ILLEGAL" if reason.starts_with("response timeout") => Ending::Forfeit(Fault::Timeout),
        "ILLEGAL" if reason.starts_with("unintellig") => Ending::Forfeit(Fault::Protocol),
        "ILLEGAL" => {
            let named =
                Fault::ALL.iter().find(|fault| reason.starts_with(&format!("forfeit, {fault}")));
            Ending::Forfeit(*named.unwrap_or(&Fault::IllegalMove))
        }
        "BAD_SETUP" => Ending::Forfeit(Fault::BadSetup),
        "DRAW" if reason.contains("agree") => return Some(Some(Verdict::draw(Ending::Agreement))),
        "DRAW" => return Some(Some(Verdict::draw(Ending::NoMove))),
        "DRAW_DEFAULT" => return Some(Some(Verdict::draw(Ending::MoveLimit))),
        "INTERNAL_ERROR" => return Some(None),
        _ => return None,
    };
    let winner = read_colour(colour)
        .map(|named| if verdict == "VICTORY" { named } else { named.opponent() });
    Some(Some(Verdict { winner, ending }))
}

pub(super) fn read(text: &str) -> Result<Record, Problem> {
    let mut record = Record::new(Rules::UCC);
    let mut lines = Line::all(text).peekable();
    for colour in Colour::ALL {
        (record.names[colour.index()], record.setups[colour.index()]) =
            read_setup(colour, &mut lines)?;
    }
    // A turn without a move, which only the end of the game can follow.
    let mut silence: Option<Line> = None;
    while let Some(line) = lines.next() {
        let upper = line.text.to_ascii_uppercase();
        let words: Vec<&str> = upper.split_whitespace().collect();
        if let [turn, colour, answer @ ..] = &words[..]
            && turn.parse::<u32>().is_ok()
            && let Some(colour) = read_colour(colour).filter(|_| colour.ends_with(':'))
        {
            let due = Colour::ALL[record.entries.len() % 2];
            if let Some(silence) = silence {
                return Err(silence.fault("this is not a move, yet the game goes on after it"));
            } else if colour != due || record.setups.contains(&None) {
                return Err(line.fault(format!("it is not {colour}'s turn")));
            }
            match read_move(line, answer)? {
                Some(entry) => record.entries.push(entry),
                None => silence = Some(line),
            }
        } else if let ["GAME", "ENDS", ..] = words[..] {
            let reason = line.text.split_once(':').map_or("", |(_, reason)| reason);
            record.reason = one_line(reason);
        } else if let Some(claimed) = read_summary(&words, &record.reason) {
            record.claimed = claimed;
            if let Some(extra) = lines.next() {
                return Err(extra.fault("a log holds one game only, and that has ended"));
            }
        } else {
            return Err(
                line.fault("expected a turn such as `1 RED: 0 3 DOWN OK`, or the game's end")
            );
        }
    }
    Ok(record)
}
