//! How a player places an army.

use std::{fmt, str::FromStr};

use tickwright_core::Dice;

use crate::{Army, Colour, Rank, Square};

/// One side's four rows as their owner sees them, so one setup serves either colour. The index is
/// `line * 10 + column`, with line 0 at the back and column 0 on the owner's left.
///
/// It is written front row first, with [`Rank::symbol`]s and `.` for an empty square:
/// `2..M...9.2/....S...../......3.../BF........`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Setup(pub [Option<Rank>; 40]);

impl Setup {
    /// No pieces yet.
    pub const EMPTY: Self = Self([None; 40]);

    /// An army placed at random, every way being as likely as any other.
    pub fn random(army: Army, dice: &mut Dice) -> Self {
        let mut setup = Self::EMPTY;
        setup.0.iter_mut().zip(army.pieces()).for_each(|(place, rank)| *place = Some(rank));
        dice.shuffle(&mut setup.0);
        setup
    }

    /// The setup that `colour` has on the board, given the rank on each of its 40 squares.
    pub fn from_board(colour: Colour, mut rank_on: impl FnMut(Square) -> Option<Rank>) -> Self {
        Self(std::array::from_fn(|index| rank_on(Square(index as u8).seen_by(colour))))
    }

    /// Its pieces, on the squares where they stand when `colour` plays it.
    pub fn pieces(&self, colour: Colour) -> impl Iterator<Item = (Square, Rank)> + use<> {
        let places = Square::all().zip(self.0);
        places.filter_map(move |(square, rank)| Some((square.seen_by(colour), rank?)))
    }

    /// The same with left and right swapped.
    pub fn mirrored(mut self) -> Self {
        self.0.chunks_mut(10).for_each(<[_]>::reverse);
        self
    }

    /// Says how its pieces differ from `army`, if they do.
    pub fn check(&self, army: Army) -> Result<(), String> {
        let mut counts = [0; 12];
        self.0.iter().flatten().for_each(|rank| counts[rank.index()] += 1);
        let wrong = Rank::ALL.into_iter().filter(|&rank| counts[rank.index()] != army.count(rank));
        let wrong: Vec<String> = wrong
            .map(|rank| format!("{rank} {} (not {})", counts[rank.index()], army.count(rank)))
            .collect();
        if wrong.is_empty() {
            return Ok(());
        }
        Err(format!("the setup is not a {army:?} army: it has {}", wrong.join(", ")))
    }

    /// Reads one row of the notation, in which spaces mean nothing.
    pub fn read_row(text: &str) -> Result<[Option<Rank>; 10], String> {
        let read = |symbol| match Rank::from_symbol(symbol) {
            None if symbol != '.' => Err(format!(
                "`{symbol}` is not a piece: use F, B, S, 2 (scout) to 9 (general), M, or `.` for none"
            )),
            rank => Ok(rank),
        };
        let symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
        let row = symbols.map(read).collect::<Result<Vec<_>, _>>()?;
        row.try_into().map_err(|row: Vec<_>| format!("a row has 10 squares, not {}", row.len()))
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let write = |row: &[Option<Rank>]| {
            row.iter().map(|rank| rank.map_or('.', Rank::symbol)).collect::<String>()
        };
        f.write_str(&self.0.chunks(10).rev().map(write).collect::<Vec<_>>().join("/"))
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Rows may also be on lines of their own.
impl FromStr for Setup {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rows: Vec<&str> =
            text.split(['/', '\n']).filter(|row| !row.trim().is_empty()).collect();
        if rows.len() != 4 {
            return Err(format!("a setup has 4 rows with `/` between them, not {}", rows.len()));
        }
        let mut setup = Self::EMPTY;
        for (places, row) in setup.0.chunks_mut(10).rev().zip(rows) {
            places.copy_from_slice(&Self::read_row(row)?);
        }
        Ok(setup)
    }
}
