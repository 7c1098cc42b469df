//! `Stratego(...)` as it is written, and its checks.

use std::{fmt, path::Path};

use serde::{Deserialize, Deserializer, de};
use tickwright_core::{Loader, Problem};

use super::{Stratego, hosting, state::Unit};
use crate::{Army, Colour, Penalty, Position, Rank, Rules, Setup, Square, players};

/// The fields of `Stratego(...)`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StrategoFile {
    rules: Option<String>,
    army: Option<Army>,
    two_squares: Option<Limit>,
    chasing: Option<bool>,
    max_moves: Option<u32>,
    penalty: Option<Penalty>,
    #[serde(default)]
    red: Side,
    #[serde(default)]
    blue: Side,
    position: Option<Vec<String>>,
    to_move: Option<Mover>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Side {
    name: Option<String>,
    player: Option<String>,
    setup: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize)]
enum Mover {
    Red,
    Blue,
}

/// A number, or `"off"`.
struct Limit(Option<u8>);

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(None))
    }
}

impl de::Visitor<'_> for Limit {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a number from 1 to {}, or \"off\" in quotes", Rules::TWO_SQUARES_MAX)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        match u8::try_from(number) {
            Ok(limit @ 1..=Rules::TWO_SQUARES_MAX) => Ok(Self(Some(limit))),
            _ => Err(E::invalid_value(de::Unexpected::Unsigned(number), &self)),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        match text.eq_ignore_ascii_case("off") {
            true => Ok(Self(None)),
            false => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}

/// The text of a scenario with these rules, and no players.
pub(super) fn write(rules: &Rules, [red, blue]: [&str; 2]) -> String {
    let Rules { army, two_squares, chasing, max_moves, penalty } = rules;
    let two_squares = two_squares.map_or("\"off\"".to_owned(), |limit| limit.to_string());
    format!(
        "Stratego(
    army: {army:?},
    two_squares: {two_squares},
    chasing: {chasing},
    max_moves: {max_moves},
    penalty: {penalty:?},
    red: (name: {red:?}),
    blue: (name: {blue:?}),
)
"
    )
}

pub(super) fn check(file: StrategoFile, loader: &mut Loader) -> Option<Stratego> {
    let rules = check_rules(&file, loader)?;
    let to_move = if let Some(Mover::Blue) = file.to_move { Colour::Blue } else { Colour::Red };
    let mut units = Vec::new();
    for (colour, side) in Colour::ALL.into_iter().zip([&file.red, &file.blue]) {
        if let Some(spec) = side.player.as_ref().filter(|spec| !hosting::is_outside(spec))
            && let Err(error) = players::built_in(spec, 0)
            // A replay needs no player, so it outlives the ones that it names.
            && loader.folder().is_some()
        {
            for problem in error.problems() {
                loader.report(&format!("{colour}.player"), problem.clone());
            }
        }
        let (Some(rows), path) = (&side.setup, format!("{colour}.setup")) else { continue };
        if file.position.is_some() {
            loader.report(&path, Problem::new("give setups or a `position`, not both"));
        } else if let Some(setup) = check_setup(rows, &path, rules.army, loader) {
            units
                .extend(setup.pieces(colour).map(|(square, rank)| Unit::new(square, colour, rank)));
        }
    }
    match &file.position {
        Some(rows) => units = check_position(rows, rules.army, loader)?,
        None if file.to_move.is_some() => loader.report(
            "to_move",
            Problem::new("`to_move` needs a `position`: after the setups, Red moves first"),
        ),
        None => {}
    }
    let pieces = units.iter().map(|unit| (unit.square, unit.colour, unit.rank));
    let position = Position::new(&rules, to_move, pieces);
    if Colour::ALL.iter().all(|&colour| position.occupied(colour) != 0)
        && let Some(verdict) = position.verdict()
    {
        let stuck = verdict.winner.map_or(to_move, Colour::opponent);
        let path = if file.position.is_some() { "position" } else { "red.setup" };
        loader.report(path, Problem::new(format!("the game is over already: {stuck} cannot move")));
    }
    let sides = [file.red, file.blue];
    let names = Colour::ALL.map(|colour| {
        let Side { name, player, .. } = &sides[colour.index()];
        name.as_deref().or(player.as_deref()).unwrap_or(colour.name()).to_owned()
    });
    let (players, folder) = (sides.map(|side| side.player), loader.folder().map(Path::to_owned));
    Some(Stratego { rules, units, to_move, names, players, folder })
}

fn check_rules(file: &StrategoFile, loader: &mut Loader) -> Option<Rules> {
    let preset = file.rules.as_deref().map_or(Ok(Rules::ISF), Rules::preset);
    let preset = preset.map_err(|problem| loader.report("rules", problem)).ok()?;
    let max_moves = file.max_moves.unwrap_or(preset.max_moves);
    if !(1..=Rules::MAX_MOVES_MAX).contains(&max_moves) {
        let message = format!("`max_moves` must be from 1 to {}", Rules::MAX_MOVES_MAX);
        loader.report("max_moves", Problem::new(message));
    }
    Some(Rules {
        army: file.army.unwrap_or(preset.army),
        two_squares: file.two_squares.as_ref().map_or(preset.two_squares, |limit| limit.0),
        chasing: file.chasing.unwrap_or(preset.chasing),
        max_moves,
        penalty: file.penalty.unwrap_or(preset.penalty),
    })
}

/// Reads each of `count` rows, and reports every one that is wrong.
fn check_rows<T>(
    rows: &[String],
    count: usize,
    path: &str,
    loader: &mut Loader,
    read: impl Fn(usize, &str) -> Result<T, String>,
) -> Option<Vec<T>> {
    if rows.len() != count {
        loader.report(path, Problem::new(format!("expected {count} rows, not {}", rows.len())));
        return None;
    }
    let rows = rows.iter().enumerate().map(|(number, row)| {
        let report = |message| loader.report(&format!("{path}.{number}"), Problem::new(message));
        read(number, row).map_err(report).ok()
    });
    rows.collect::<Vec<_>>().into_iter().collect()
}

fn check_setup(rows: &[String], path: &str, army: Army, loader: &mut Loader) -> Option<Setup> {
    let rows = check_rows(rows, 4, path, loader, |_, row| Setup::read_row(row))?;
    let setup = Setup(std::array::from_fn(|index| rows[3 - index / 10][index % 10]));
    setup.check(army).map_err(|message| loader.report(path, Problem::new(message))).ok()?;
    Some(setup)
}

fn check_position(rows: &[String], army: Army, loader: &mut Loader) -> Option<Vec<Unit>> {
    let rows = check_rows(rows, 10, "position", loader, |number, row| read_row(9 - number, row))?;
    let units: Vec<Unit> = rows.into_iter().rev().flatten().collect();
    for colour in Colour::ALL {
        for rank in Rank::ALL {
            let count =
                units.iter().filter(|unit| (unit.colour, unit.rank) == (colour, rank)).count();
            let allowed = usize::from(army.count(rank));
            let message = match count {
                0 if rank == Rank::Flag => format!("{colour} has no flag"),
                _ if count > allowed => {
                    format!(
                        "{colour} has {count} of rank {rank}, but a {army:?} army has {allowed}"
                    )
                }
                _ => continue,
            };
            loader.report("position", Problem::new(message));
        }
    }
    Some(units)
}

fn read_row(row: usize, text: &str) -> Result<Vec<Unit>, String> {
    let cells: Vec<&str> = text.split_whitespace().collect();
    if cells.len() != 10 {
        return Err(format!("a row has 10 squares with spaces between them, not {}", cells.len()));
    }
    let squares = Square::all().skip(row * 10).zip(cells);
    squares.filter_map(|(square, cell)| read_cell(square, cell).transpose()).collect()
}

/// `.`, `~`, or a colour and a rank, then `'` if it has moved and `!` if it is revealed.
fn read_cell(square: Square, cell: &str) -> Result<Option<Unit>, String> {
    match (cell, square.is_lake()) {
        ("." | "..", _) | ("~" | "~~", true) => return Ok(None),
        ("~" | "~~", false) => return Err(format!("{square} is not a lake")),
        (_, true) => return Err(format!("{square} is a lake, so `{cell}` cannot stand there")),
        _ => {}
    }
    let mut symbols = cell.trim_end_matches(['\'', '!']).chars();
    let colour = symbols.next().and_then(|initial| {
        Colour::ALL
            .into_iter()
            .find(|colour| colour.name().starts_with(initial.to_ascii_lowercase()))
    });
    let (Some(colour), Some(rank), None) =
        (colour, symbols.next().and_then(Rank::from_symbol), symbols.next())
    else {
        return Err(format!(
            "`{cell}` on {square} is not a piece: write r or b, then F, B, S, 2 to 9 or M, as in `r9`"
        ));
    };
    let (moved, revealed) = (cell.contains('\''), cell.contains('!'));
    if moved && !rank.can_move() {
        return Err(format!("the {rank} on {square} cannot have moved"));
    }
    Ok(Some(Unit { moved, revealed, ..Unit::new(square, colour, rank) }))
}
