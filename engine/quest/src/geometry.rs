//! Directions, cells and rectangles.

use std::{fmt, str::FromStr};

/// One of the four ways to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    #[default]
    Down,
    /// Towards column 0.
    Left,
}

impl Direction {
    /// All four, in the order that interaction tries them.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Its name in inputs and tables.
    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// What it adds to x and to y.
    pub const fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    /// The way back.
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Direction {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.into_iter().find(|way| way.name().eq_ignore_ascii_case(text));
        named.ok_or("expected `up`, `down`, `left` or `right`")
    }
}

/// A cell of a map, which is given by its position in the atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub(crate) map: u16,
    pub(crate) x: u16,
    pub(crate) y: u16,
}

impl Spot {
    /// The next cell, which may be past the map's right or bottom edge.
    pub(crate) fn towards(self, direction: Direction) -> Option<Self> {
        let (right, down) = direction.offset();
        let (x, y) = (self.x.checked_add_signed(right)?, self.y.checked_add_signed(down)?);
        Some(Self { x, y, ..self })
    }

    pub(crate) fn neighbours(self) -> impl Iterator<Item = Self> {
        Direction::ALL.into_iter().filter_map(move |direction| self.towards(direction))
    }

    /// Whether the cells between this and `other` are open, going straight or with one turn.
    pub(crate) fn sees(self, other: Self, is_open: impl Fn(Self) -> bool) -> bool {
        let between = |a: u16, b: u16| a.min(b)..=a.max(b);
        [(self.y, other.x), (other.y, self.x)].into_iter().any(|(row, column)| {
            let across = between(self.x, other.x).map(|x| Self { x, y: row, ..self });
            let down = between(self.y, other.y).map(|y| Self { x: column, y, ..self });
            across.chain(down).all(|spot| spot == self || spot == other || is_open(spot))
        })
    }

    /// In steps, were nothing in the way; the most there is for another map.
    pub(crate) fn distance(self, other: Self) -> u32 {
        if self.map != other.map {
            return u32::MAX;
        }
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }
}

/// A rectangle within a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) corner: Spot,
    pub(crate) width: u16,
    pub(crate) height: u16,
}

impl Area {
    pub(crate) fn contains(self, spot: Spot) -> bool {
        spot.map == self.corner.map
            && spot.x.wrapping_sub(self.corner.x) < self.width
            && spot.y.wrapping_sub(self.corner.y) < self.height
    }

    pub(crate) fn size(self) -> u32 {
        u32::from(self.width) * u32::from(self.height)
    }

    pub(crate) fn spots(self) -> impl Iterator<Item = Spot> {
        let Spot { map, x, y } = self.corner;
        (y..y + self.height).flat_map(move |y| (x..x + self.width).map(move |x| Spot { map, x, y }))
    }
}
