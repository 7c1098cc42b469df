//! The Gravon server's XML, and the notation that it shares with the older `.gsn`.

use quick_xml::{
    Reader,
    escape::{escape, unescape},
    events::{BytesStart, Event},
};
use tickwright_core::{Problem, Result};

use super::{Entry, Record, Told, checking::Transcript};
use crate::{Army, Colour, Ending, Fault, Move, Rank, Rules, Setup, Square, Verdict};

const COLUMNS: &[u8; 10] = b"ABCDEFGHIK";
const ARMIES: [(&str, Army); 3] =
    [("classic", Army::Classic), ("barrage", Army::Barrage), ("duell", Army::Duel)];
/// Each colour's letter for a bomb; the other ranks follow in order.
const FIRST_LETTERS: [u8; 2] = *b"BN";

pub(super) fn read_army(name: &str) -> Result<Army, String> {
    let known = ARMIES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    known.map(|(_, army)| *army).ok_or_else(|| {
        format!("the variant `{name}` is not supported, only `classic`, `barrage` and `duell`")
    })
}

/// `None` for a square that is off the board.
fn read_square(text: &str) -> Result<Option<Square>, String> {
    let (column, row) = match *text.trim().to_ascii_uppercase().as_bytes() {
        [column @ b'A'..=b'Z', row @ b'0'..=b';'] => (column, row),
        [column @ b'A'..=b'Z', b'1', b'0'] => (column, b':'),
        _ => return Err(format!("`{text}` is not a square from A1 to K:")),
    };
    // The tenth column is K, but parts of the archive have J.
    let column = if column == b'K' { b'J' } else { column };
    Ok(Square::at(row.wrapping_sub(b'1'), column - b'A'))
}

pub(super) fn read_move(line: usize, from: &str, to: &str) -> Result<Entry, String> {
    let step = read_square(from)?.zip(read_square(to)?).map(|(from, to)| Move::new(from, to));
    Ok(Entry { line, step, told: Told::Nothing })
}

pub(super) fn read_field(text: &str, army: Army) -> Result<[Option<Setup>; 2], String> {
    let letters: Vec<char> = text.chars().filter(|letter| !letter.is_whitespace()).collect();
    if letters.len() != 100 {
        return Err(format!("the field has {} squares, not 100", letters.len()));
    }
    let mut setups = [Setup::EMPTY; 2];
    for (square, letter) in Square::all().zip(letters) {
        let code = match letter.to_ascii_uppercase() {
            'A' => continue,
            '_' if square.is_lake() => continue,
            letter @ 'B'..='Y' => usize::from(letter as u8 - FIRST_LETTERS[0]),
            _ => return Err(format!("the field cannot have `{letter}` on {}", name(square))),
        };
        let (colour, rank) = (Colour::ALL[code / 12], Rank::ALL[code % 12]);
        let place = setups[colour.index()].0.get_mut(square.seen_by(colour).index());
        *place.ok_or_else(|| {
            format!("the {colour} {rank} on {} is outside its side's four rows", name(square))
        })? = Some(rank);
    }
    for (colour, setup) in Colour::ALL.into_iter().zip(setups) {
        setup.check(army).map_err(|fault| format!("{colour}: {fault}"))?;
    }
    Ok(setups.map(Some))
}

/// `winner` counts Red, Blue and a draw from `first_winner`.
pub(super) fn read_result(
    kind: &str,
    winner: &str,
    first_winner: usize,
) -> Result<Verdict, String> {
    let winners = [Some(Colour::Red), Some(Colour::Blue), None];
    let place = winner.parse().ok().and_then(|code: usize| code.checked_sub(first_winner));
    let winner = *place.and_then(|place| winners.get(place)).ok_or_else(|| {
        format!("the winner is `{winner}`, not {first_winner} to {}", first_winner + 2)
    })?;
    let ending = match kind {
        "0" | "2" => Ending::NoMove,
        "1" => Ending::Flag,
        "3" => Ending::Resignation,
        "4" => Ending::Agreement,
        "11" | "12" | "13" => Ending::Forfeit(Fault::Timeout),
        "10" | "14" => Ending::Forfeit(Fault::Exit),
        _ => return Err(format!("`{kind}` is not a known type of result")),
    };
    Ok(Verdict { winner, ending })
}

fn attribute(tag: &BytesStart, name: &str) -> Result<String, String> {
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|cause| format!("bad XML: {cause}"))?;
        if attribute.key.0.eq_ignore_ascii_case(name) {
            let value = unescape(&attribute.value).map_err(|cause| format!("bad XML: {cause}"))?;
            return Ok(value.trim().to_owned());
        }
    }
    Err(format!("<{}> has no `{name}`", tag.name().0))
}

/// A record that is being read, element by element.
struct Reading {
    record: Record,
    has_game: bool,
    last_id: Option<String>,
}

impl Reading {
    fn element(&mut self, tag: &BytesStart, line: usize) -> Result<(), String> {
        let record = &mut self.record;
        match &*tag.name().0.to_ascii_lowercase() {
            "game" if self.has_game => return Err("a file holds one game only".to_owned()),
            "game" => {
                (record.rules.army, self.has_game) = (read_army(&attribute(tag, "type")?)?, true)
            }
            "field" | "move" | "result" if !self.has_game => {
                return Err(format!("<{}> is outside any <game>", tag.name().0));
            }
            "field" if record.setups[0].is_some() => {
                return Err("a game has one <field>".to_owned());
            }
            "field" => record.setups = read_field(&attribute(tag, "content")?, record.rules.army)?,
            "move" if record.setups[0].is_none() => {
                return Err("a <move> comes before any <field>".to_owned());
            }
            "move" => {
                let entry =
                    read_move(line, &attribute(tag, "source")?, &attribute(tag, "target")?)?;
                let id = attribute(tag, "id").ok();
                let repeats = record.entries.last().is_some_and(|last| last.step == entry.step);
                if repeats && id.is_some() && id == self.last_id {
                    record.warnings.push(format!("line {line} repeats a move and its id; skipped"));
                } else {
                    record.entries.push(entry);
                }
                self.last_id = id;
            }
            "result" => {
                match read_result(&attribute(tag, "type")?, &attribute(tag, "winner")?, 1) {
                    Ok(verdict) => record.claimed = Some(verdict),
                    Err(fault) => {
                        record.warnings.push(format!("line {line}: {fault}; result ignored"))
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn player(&mut self, tag: &BytesStart, inner: &str) {
        let seat = attribute(tag, "id")
            .ok()
            .and_then(|id| ["1", "2"].iter().position(|known| *known == id));
        if let (Some(seat), Ok(name)) = (seat, unescape(inner.trim())) {
            self.record.names[seat] = name.into_owned();
        }
    }
}

pub(super) fn read(text: &str) -> Result<Record, Problem> {
    let mut reader = Reader::from_str(text);
    let mut reading =
        Reading { record: Record::new(Rules::GRAVON), has_game: false, last_id: None };
    let (mut line, mut start, mut depth) = (1, 0, 0usize);
    loop {
        let event = reader.read_event();
        let end = text.floor_char_boundary(reader.buffer_position() as usize).max(start);
        let fault = |message: String| Problem::new(message).at(text, start..end);
        match event.map_err(|cause| fault(format!("bad XML: {cause}")))? {
            Event::Start(tag) => {
                depth += 1;
                reading.element(&tag, line).map_err(fault)?;
                if tag.name().0.eq_ignore_ascii_case("player") {
                    reading.player(&tag, text[end..].split('<').next().unwrap_or_default());
                }
            }
            Event::Empty(tag) => reading.element(&tag, line).map_err(fault)?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(fault("the XML is cut short".to_owned())),
            Event::Eof if reading.has_game => return Ok(reading.record),
            Event::Eof => {
                return Err(Problem::new("the XML has no <game>, so it is no Gravon record"));
            }
            _ => {}
        }
        line += text[start..end].matches('\n').count();
        start = end;
    }
}

fn name(square: Square) -> String {
    [COLUMNS[usize::from(square.column())], b'1' + square.row()].map(char::from).iter().collect()
}

fn write_field(setups: [Setup; 2]) -> String {
    let mut letters: Vec<u8> =
        Square::all().map(|square| if square.is_lake() { b'_' } else { b'A' }).collect();
    for (colour, setup) in Colour::ALL.into_iter().zip(setups) {
        for (square, rank) in setup.pieces(colour) {
            letters[square.index()] = FIRST_LETTERS[colour.index()] + rank as u8;
        }
    }
    letters.into_iter().map(char::from).collect()
}

/// Gravon knows no move limit and no faulty program, so those get the nearest types.
fn result_type(verdict: Verdict) -> u8 {
    match (verdict.ending, verdict.winner) {
        (Ending::NoMove, Some(_)) => 0,
        (Ending::Flag, _) => 1,
        (Ending::NoMove, None) => 2,
        (Ending::Resignation, _) => 3,
        (Ending::Agreement | Ending::MoveLimit, _) => 4,
        (Ending::Forfeit(_), None) => 10,
        (Ending::Forfeit(Fault::Timeout), _) => 11,
        (Ending::Forfeit(_), _) => 14,
    }
}

pub(super) fn write(record: &Record, transcript: &Transcript) -> Result<String> {
    let variant =
        ARMIES.iter().find(|(_, army)| *army == record.rules.army).map_or("", |(name, _)| name);
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        "<stratego>".to_owned(),
        format!(r#" <game type="{variant}">"#),
        "  ".to_owned(),
    ];
    if let [Some(red), Some(blue)] = record.setups {
        lines.push(format!(r#"  <field content="{}"/>"#, write_field([red, blue])));
    }
    for (id, (entry, result)) in (1..).zip(record.entries.iter().zip(&transcript.results)) {
        match entry.step.filter(|_| result.is_ok()) {
            Some(Move { from, to }) => {
                let (source, target) = (name(from), name(to));
                lines.push(format!(r#"  <move id="{id}" source="{source}" target="{target}"/>"#));
            }
            None if id == transcript.results.len() => {}
            None => {
                let message =
                    format!("turn {id} was lost as a penalty, which Gravon XML cannot hold");
                return Err(Problem::new(message).into());
            }
        }
    }
    for (id, name) in (1..).zip(&record.names) {
        let name = name.replace(char::is_control, " ");
        lines.push(format!(r#"  <player id="{id}">{}</player>"#, escape(name.as_str())));
    }
    if let Some(verdict) = transcript.referee.verdict() {
        let (kind, winner) = (result_type(verdict), verdict.winner.map_or(2, Colour::index) + 1);
        lines.push(format!(r#"  <result type="{kind}" winner="{winner}"/>"#));
    }
    Ok(lines.join("\n") + "\n </game>\n</stratego>")
}
