//! The board's squares, alone and as sets of bits.

use std::{fmt, str::FromStr};

use crate::Colour;

/// One of the 100 squares, numbered `row * 10 + column` from Red's back row. It is written as a
/// column from `a` to `j` and a row from `1` to `10`, so square 0 is `a1`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub(crate) u8);

/// A way along a row or a column, on a board drawn with Red at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To a higher row: Red's way forward.
    North,
    /// To a lower row: Blue's way forward.
    South,
    /// To a higher column.
    East,
    /// To a lower column.
    West,
}

/// A set of squares, one bit each.
pub(crate) type Bits = u128;

const LAKES: Bits = 0b00_1100_1100 << 40 | 0b00_1100_1100 << 50;
pub(crate) const LAND: Bits = ((1 << 100) - 1) & !LAKES;
const COLUMN_A: Bits = ((1 << 100) - 1) / 1023;

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];

    /// What a step adds to a square's number.
    #[inline(always)]
    pub(crate) const fn offset(self) -> i8 {
        [10, -10, 1, -1][self as usize]
    }

    /// Every square one step on. Mask the result: it may hold lakes, and bits past the board.
    #[inline(always)]
    pub(crate) const fn shift(self, squares: Bits) -> Bits {
        match self {
            Self::North => squares << 10,
            Self::South => squares >> 10,
            Self::East => (squares << 1) & !COLUMN_A,
            Self::West => (squares & !COLUMN_A) >> 1,
        }
    }
}

/// The land beside any of `squares`.
#[inline(always)]
pub(crate) const fn beside(squares: Bits) -> Bits {
    use Direction::*;
    (North.shift(squares) | South.shift(squares) | East.shift(squares) | West.shift(squares)) & LAND
}

impl Square {
    /// The square at a row and a column, both from 0; `None` off the board.
    #[inline]
    pub fn at(row: impl TryInto<u8>, column: impl TryInto<u8>) -> Option<Self> {
        let (row, column) = (row.try_into().ok()?, column.try_into().ok()?);
        (row < 10 && column < 10).then(|| Self(row * 10 + column))
    }

    /// The square with this number; `None` from 100 on.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < 100 { Some(Self(index as u8)) } else { None }
    }

    /// Every square in order, lakes included.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..100).map(Self)
    }

    /// Its number, below 100.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its row, from 0 at Red's back.
    #[inline]
    pub const fn row(self) -> u8 {
        self.0 / 10
    }

    /// Its column, from 0.
    #[inline]
    pub const fn column(self) -> u8 {
        self.0 % 10
    }

    /// Whether it is part of a lake.
    #[inline]
    pub const fn is_lake(self) -> bool {
        self.bit() & LAKES != 0
    }

    /// The square as `colour` sees it from its own side: the same for Red, a half turn for Blue.
    /// Doing it twice gives the square back.
    #[inline]
    pub const fn seen_by(self, colour: Colour) -> Self {
        match colour {
            Colour::Red => self,
            Colour::Blue => Self(99 - self.0),
        }
    }

    /// The next square that way, which may be a lake; `None` off the board.
    #[inline]
    pub fn step(self, direction: Direction) -> Option<Self> {
        let has_room = match direction {
            Direction::North => self.0 < 90,
            Direction::South => self.0 >= 10,
            Direction::East => self.column() < 9,
            Direction::West => self.column() > 0,
        };
        has_room.then(|| Self(self.0.wrapping_add_signed(direction.offset())))
    }

    /// The squares beside it, without the lakes.
    #[inline]
    pub fn neighbours(self) -> impl Iterator<Item = Self> + Clone {
        let steps = Direction::ALL.into_iter().filter_map(move |direction| self.step(direction));
        steps.filter(|square| !square.is_lake())
    }

    /// Rows plus columns between the two, whatever is in the way.
    #[inline]
    pub const fn distance(self, other: Self) -> u8 {
        self.row().abs_diff(other.row()) + self.column().abs_diff(other.column())
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bits {
        1 << (self.0 & 127)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let square = match *text.as_bytes() {
            [column, row @ b'1'..=b'9'] => Some((row - b'1', column)),
            [column, b'1', b'0'] => Some((9, column)),
            _ => None,
        };
        square
            .and_then(|(row, column)| Self::at(row, column.to_ascii_lowercase().wrapping_sub(b'a')))
            .ok_or_else(|| format!("`{text}` is not a square from a1 to j10"))
    }
}
