//! What a scene is made of.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Colour;
use crate::Id;

/// A square of a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Point {
    /// Rightward.
    pub x: i32,
    /// Downward.
    pub y: i32,
}

impl Point {
    /// The square at (x, y).
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// A rectangle of squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// Its first column.
    pub x: i32,
    /// Its first row.
    pub y: i32,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

impl Region {
    /// The rectangle whose top left square is (x, y).
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// The least rectangle that holds all the points; empty if there are none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = points.into_iter();
        let Some(first) = points.next() else { return Self::default() };
        let (low, high) = points.fold((first, first), |(low, high), Point { x, y }| {
            (Point::new(low.x.min(x), low.y.min(y)), Point::new(high.x.max(x), high.y.max(y)))
        });
        let span = |low: i32, high: i32| high.abs_diff(low).saturating_add(1);
        Self::new(low.x, low.y, span(low.x, high.x), span(low.y, high.y))
    }

    /// Whether it has no squares.
    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether it has this square.
    pub fn contains(self, point: Point) -> bool {
        self.position(point).is_some()
    }

    /// How many of its squares come before this one, row by row; `None` if it is outside.
    pub fn position(self, point: Point) -> Option<u64> {
        let offset = |at: i32, start: i32, length: u32| {
            Some(u64::from(at.abs_diff(start))).filter(|&by| at >= start && by < length.into())
        };
        let row = offset(point.y, self.y, self.height)?;
        Some(row * u64::from(self.width) + offset(point.x, self.x, self.width)?)
    }

    /// The squares that both have.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let rest = |length: u32, start: i32, from: i32| length.saturating_sub(from.abs_diff(start));
        let width = rest(self.width, self.x, x).min(rest(other.width, other.x, x));
        Self::new(x, y, width, rest(self.height, self.y, y).min(rest(other.height, other.y, y)))
    }

    /// Its squares, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let along =
            |start: i32, length: u32| (0..length).map(move |by| start.saturating_add_unsigned(by));
        along(self.y, self.height)
            .flat_map(move |y| along(self.x, self.width).map(move |x| Point::new(x, y)))
    }
}

/// What a click selects: an entity, or one of its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// The entity; [`Id::WORLD`] for a resource.
    pub entity: Id,
    /// A path such as `hp` or `core.4000`.
    pub field: Option<String>,
}

impl Pick {
    /// A whole entity.
    pub fn entity(entity: Id) -> Self {
        Self { entity, field: None }
    }

    /// One field of an entity.
    pub fn field(entity: Id, path: impl Into<String>) -> Self {
        Self { entity, field: Some(path.into()) }
    }

    /// The number of the item, if this is an item of `world`'s `list`: 4000 for `core.4000`.
    pub fn item_of(&self, list: &str) -> Option<u32> {
        let path = self.field.as_deref().filter(|_| self.entity == Id::WORLD)?;
        path.strip_prefix(list)?.strip_prefix('.')?.parse().ok()
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.entity, &self.field) {
            (Id::WORLD, Some(path)) => f.write_str(path),
            (Id::WORLD, None) => f.write_str("world"),
            (id, Some(path)) => write!(f, "#{id}.{path}"),
            (id, None) => write!(f, "#{id}"),
        }
    }
}

/// A rectangle of coloured squares.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// The squares that it covers.
    pub region: Region,
    /// One for each, row by row. The last row may be short.
    pub cells: Vec<Cell>,
    /// The list of `world` that the cells stand for, if there is one: with `core`, a click on
    /// `cells[4000]` selects `core.4000`.
    pub list: Option<String>,
}

impl Grid {
    /// A grid whose cells stand for no list.
    pub fn from_fn(region: Region, cell: impl FnMut(Point) -> Cell) -> Self {
        Self { region, cells: region.points().map(cell).collect(), list: None }
    }

    /// The cell on a square.
    pub fn get(&self, square: Point) -> Option<&Cell> {
        self.cells.get(usize::try_from(self.region.position(square)?).ok()?)
    }

    pub(super) fn pick_at(&self, square: Point) -> Option<Pick> {
        let position = self.get(square).and(self.region.position(square))?;
        Some(Pick::field(Id::WORLD, format!("{}.{position}", self.list.as_ref()?)))
    }

    pub(super) fn place_of(&self, pick: &Pick) -> Option<Point> {
        let Region { x, y, width, .. } = self.region;
        let item = pick.item_of(self.list.as_ref()?)?;
        self.cells.get(item as usize)?;
        let (column, row) = (item.checked_rem(width)?, item / width);
        Some(Point::new(x.checked_add_unsigned(column)?, y.checked_add_unsigned(row)?))
    }
}

/// One square of a [`Grid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// Its colour.
    pub fill: Colour,
    /// A character on it, or a space. It is all that a terminal without colour shows; where a
    /// light cell has none, that terminal shades it.
    pub glyph: char,
    /// The character's colour.
    pub ink: Colour,
}

impl Cell {
    /// A square of one colour.
    pub const fn plain(fill: Colour) -> Self {
        Self { fill, glyph: ' ', ink: fill }
    }
}

/// Something that stands in the scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    /// The same from tick to tick, so that a window can glide it. It must give no secret away.
    pub id: u32,
    /// Where it stands.
    pub at: Point,
    /// How far above the ground it is, in squares.
    pub height: i32,
    /// Its outline.
    pub shape: Shape,
    /// Its colour.
    pub colour: Colour,
    /// One or two characters on it.
    pub text: String,
    /// Its name, shown where there is room; or empty.
    pub caption: String,
    /// A gauge, such as hp.
    pub bar: Option<Bar>,
    /// What a click on it selects.
    pub pick: Option<Pick>,
}

/// A token's outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    #[default]
    Circle,
    /// A square.
    Square,
    /// A triangle.
    Triangle,
    /// A square on its corner.
    Diamond,
    /// None: only its text, in its colour.
    Bare,
}

impl Shape {
    /// The shape of a team.
    pub const fn team(number: usize) -> Self {
        [Self::Circle, Self::Square, Self::Triangle, Self::Diamond][number % 4]
    }

    /// The character that stands for it in text.
    pub const fn glyph(self) -> char {
        match self {
            Self::Circle => '●',
            Self::Square => '■',
            Self::Triangle => '▲',
            Self::Diamond => '◆',
            Self::Bare => '·',
        }
    }
}

/// A gauge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    /// How full it is, from 0 to 100.
    pub percent: u8,
    /// The colour of the full part.
    pub colour: Colour,
}

impl Bar {
    /// `value` out of `most`. Only nothing looks empty, and only everything looks full.
    pub fn new(value: i64, most: i64, colour: Colour) -> Self {
        let percent = match value {
            ..=0 => 0,
            _ if value >= most => 100,
            _ => (i128::from(value) * 100 / i128::from(most)).max(1) as u8,
        };
        Self { percent, colour }
    }
}

/// A line from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Where it starts.
    pub from: Point,
    /// Where it points.
    pub to: Point,
    /// Its colour.
    pub colour: Colour,
    /// How it is drawn.
    pub stroke: Stroke,
}

/// How a [`Link`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stroke {
    /// Unbroken.
    Solid,
    /// In dots.
    Dotted,
}

/// Text that is centred on a square, and keeps its size at any zoom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// The square.
    pub at: Point,
    /// One line.
    pub text: String,
    /// Its colour.
    pub colour: Colour,
}
