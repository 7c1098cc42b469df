//! Moves, lists of them, and the rules that one can break.

use std::{fmt, ops, str::FromStr};

use crate::{Direction, Square, square::Bits};

/// A move or an attack, legal or not. It is written `a4-a5`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, align(2))]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it goes, or the enemy that it attacks.
    pub to: Square,
}

impl Move {
    /// The move between two squares.
    #[inline]
    pub const fn new(from: Square, to: Square) -> Self {
        Self { from, to }
    }

    /// The way back.
    #[inline]
    pub const fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// How many squares it covers.
    #[inline]
    pub const fn length(self) -> u8 {
        self.from.distance(self.to)
    }

    /// Which way it goes; `None` if it follows no row or column, or stays where it is.
    pub fn direction(self) -> Option<Direction> {
        let Self { from, to } = self;
        match (from.row() == to.row(), from.column() == to.column()) {
            (false, true) => Some(if to > from { Direction::North } else { Direction::South }),
            (true, false) => Some(if to > from { Direction::East } else { Direction::West }),
            _ => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Also reads `a4 a5`, `a4xa5` and `a4a5`, in either case.
impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let row_start = text.find(|c: char| c.is_ascii_digit());
        let row_end = row_start
            .and_then(|start| Some(start + text[start..].find(|c: char| !c.is_ascii_digit())?));
        let (from, rest) = text.split_at(row_end.ok_or("expected a move such as `a4-a5`")?);
        let rest = rest.trim_start();
        let to = rest.strip_prefix(['-', 'x', 'X']).unwrap_or(rest).trim_start();
        Ok(Self { from: from.parse()?, to: to.parse()? })
    }
}

/// Each square of land can be reached from four sides at most.
const MOVES_MAX: usize = 92 * 4;

/// A list of moves that never allocates. It reads and sorts like a slice.
#[derive(Clone)]
pub struct Moves {
    count: usize,
    moves: [Move; MOVES_MAX],
}

impl Default for Moves {
    #[inline]
    fn default() -> Self {
        Self { count: 0, moves: [Move::default(); MOVES_MAX] }
    }
}

impl Moves {
    /// Drops the moves that `keep` refuses, and keeps the others in order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Move) -> bool) {
        let mut kept = 0;
        for index in 0..self.count {
            let candidate = self.moves[index];
            self.moves[kept] = candidate;
            kept += usize::from(keep(candidate));
        }
        self.count = kept;
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds a move to each of `targets`, from the square whose number is `offset` less.
    #[inline(always)]
    pub(crate) fn add_arrivals(&mut self, targets: Bits, offset: i8) {
        let mut count = self.count;
        // Two loops over 64 bits are faster than one over 128.
        for (mut half, first) in [(targets as u64, 0), ((targets >> 64) as u64, 64)] {
            while half != 0 {
                let to = half.trailing_zeros() as u8 | first;
                self.moves[count] = Move::new(Square(to.wrapping_sub(offset as u8)), Square(to));
                count += 1;
                half &= half - 1;
            }
        }
        self.count = count;
    }
}

impl ops::Deref for Moves {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.moves[..self.count]
    }
}

impl ops::DerefMut for Moves {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.moves[..self.count]
    }
}

impl PartialEq for Moves {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Moves {}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// The rule that a move breaks. It displays as an explanation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Illegal {
    /// The game is over, or has not begun.
    OutOfTurn,
    /// A square is off the board. No [`Move`] can say that, so readers and hosts report it.
    OffBoard,
    /// No piece stands on the first square.
    NoPiece,
    /// The piece is the opponent's.
    EnemyPiece,
    /// The piece is a bomb or the flag.
    Immobile,
    /// The move follows no row or column, or goes nowhere.
    NotStraight,
    /// Only a scout goes further than one square.
    TooFar,
    /// The move enters or crosses a lake.
    Lake,
    /// A piece stands in the scout's way.
    Blocked,
    /// The move ends on a piece of the same side.
    OwnPiece,
    /// The piece has crossed the same border too often in a row.
    TwoSquare,
    /// The chaser repeats a position of its chase.
    Chasing,
}

impl Illegal {
    /// The rule's short name, such as `two-square`.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::OutOfTurn => ("out-of-turn", "the game is over, or no move is due"),
            Self::OffBoard => ("off-board", "the move leaves the board"),
            Self::NoPiece => ("no-piece", "no piece stands on that square"),
            Self::EnemyPiece => ("enemy-piece", "that piece is the opponent's"),
            Self::Immobile => ("immobile", "bombs and flags never move"),
            Self::NotStraight => ("not-straight", "a piece moves along a row or a column"),
            Self::TooFar => ("too-far", "only a scout moves more than one square"),
            Self::Lake => ("lake", "no piece enters or crosses a lake"),
            Self::Blocked => ("blocked", "a scout cannot jump over a piece"),
            Self::OwnPiece => ("own-piece", "a piece of the same side stands there"),
            Self::TwoSquare => {
                ("two-square", "the piece has gone between the same two squares too often in a row")
            }
            Self::Chasing => ("chasing", "a chaser may not repeat a position of the chase"),
        }
    }
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, explanation) = self.words();
        write!(f, "{explanation} ({name})")
    }
}

impl std::error::Error for Illegal {}
