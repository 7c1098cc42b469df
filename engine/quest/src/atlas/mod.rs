//! A quest's world as its tables hold it: maps, colours, teleports and places. Editors and
//! importers work on an [`Atlas`]; docs/quest-authoring.md describes the files.

mod read;
mod table;
mod write;

pub use read::{Reading, read_cells};
pub use table::{Row, Table};

use crate::Direction;

/// The cell that has no colour. It blocks the way.
pub const TRANSPARENT: i16 = -1;
/// The most cells on one side of a map.
pub const SIDE_MAX: u16 = 2000;
/// The most cells in all maps together.
pub const CELLS_MAX: usize = 4_000_000;
/// The most rows in the tables of maps, teleports and places.
pub const ROWS_MAX: usize = 10_000;

/// Everything in a quest's `world` folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Atlas {
    /// In the order of `maps.csv`.
    pub maps: Vec<Map>,
    /// The palette, in order of index.
    pub colours: Vec<Colour>,
    /// Of two that fit a move, the first whose condition holds is taken.
    pub teleports: Vec<Teleport>,
    /// Names for the story to use.
    pub places: Vec<Place>,
}

impl Atlas {
    /// The position in [`maps`](Self::maps) of the one with this name, in any letter case.
    pub fn find_map(&self, name: &str) -> Option<usize> {
        self.maps.iter().position(|map| map.name.eq_ignore_ascii_case(name))
    }

    /// The colour with this index.
    pub fn colour(&self, index: i16) -> Option<&Colour> {
        let found = self.colours.binary_search_by_key(&index, |colour| colour.index);
        found.ok().map(|position| &self.colours[position])
    }

    /// Whether the hero can stand on the colour with this index.
    pub fn is_walkable(&self, index: i16) -> bool {
        self.colour(index).is_some_and(|colour| colour.meaning == Meaning::Floor)
    }

    /// The index of the colour that `text` gives by name or by number.
    pub fn find_colour(&self, text: &str) -> Option<i16> {
        let named = || self.colours.iter().find(|colour| colour.name.eq_ignore_ascii_case(text));
        let colour = match text.parse() {
            Ok(index) => self.colour(index),
            Err(_) => named().filter(|_| !text.is_empty()),
        };
        colour.map(|colour| colour.index)
    }
}

/// A matrix of colour indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    /// The stem of its file.
    pub name: String,
    /// What players see it called.
    pub title: String,
    /// Whether night darkens it fully.
    pub outdoors: bool,
    /// Cells in a row.
    pub width: u16,
    /// Rows.
    pub height: u16,
    /// Row after row.
    pub cells: Vec<i16>,
}

impl Map {
    /// A map of one colour, whose title is its name with a capital, and spaces for hyphens.
    pub fn filled(name: &str, width: u16, height: u16, colour: i16) -> Self {
        let mut letters = name.chars().map(|c| if matches!(c, '-' | '_') { ' ' } else { c });
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let cells = vec![colour; usize::from(width) * usize::from(height)];
        let title = capital.chain(letters).collect();
        Self { name: name.to_owned(), title, outdoors: false, width, height, cells }
    }

    /// Refuses a name that is not safe as a file's stem on every system.
    pub fn check_name(name: &str) -> Result<(), String> {
        let is_unsafe = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        if name.is_empty() || name.len() > 200 || name.starts_with('.') || name.contains(is_unsafe)
        {
            return Err(format!("`{}` cannot name a map's file", name.escape_debug()));
        }
        Ok(())
    }

    /// The position of a cell in [`cells`](Self::cells), if it is on the map.
    pub fn offset(&self, x: u16, y: u16) -> Option<usize> {
        (x < self.width && y < self.height)
            .then(|| usize::from(y) * usize::from(self.width) + usize::from(x))
    }

    /// The colour index of a cell, if it is on the map.
    pub fn get(&self, x: u16, y: u16) -> Option<i16> {
        self.cells.get(self.offset(x, y)?).copied()
    }
}

/// A kind of cell. Several may look alike.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Colour {
    /// Its number in maps, from 0.
    pub index: i16,
    /// Its name in the story; may be empty.
    pub name: String,
    /// Red, green and blue.
    pub rgb: [u8; 3],
    /// How it behaves.
    pub meaning: Meaning,
    /// The line that interacting with it shows; may be empty.
    pub says: String,
}

impl Colour {
    /// Reads `#rrggbb`; the `#` may be left out.
    pub fn parse_rgb(text: &str) -> Result<[u8; 3], String> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
        let [_, rgb @ ..] = number
            .ok_or_else(|| format!("`{text}` is not a colour such as `#c8b090`"))?
            .to_be_bytes();
        Ok(rgb)
    }

    /// Its look as `#rrggbb`.
    pub fn hex(&self) -> String {
        let [red, green, blue] = self.rgb;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// Its name, or else its index.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.index.to_string() } else { self.name.clone() }
    }
}

/// How a colour behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// Walkable.
    Floor,
    /// Blocks the way.
    #[default]
    Wall,
    /// Blocks the way, and stays bright at night.
    Lamp,
    /// Blocks the way, and is not drawn.
    Transparent,
}

impl Meaning {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Floor, Self::Wall, Self::Lamp, Self::Transparent];

    /// Its name in `colours.csv`.
    pub const fn name(self) -> &'static str {
        ["floor", "wall", "lamp", "transparent"][self as usize]
    }
}

/// A one-way passage, taken by leaving any cell of a colour in a direction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Teleport {
    /// The index of the colour under the hero.
    pub colour: i16,
    /// `None` for one that is switched off.
    pub direction: Option<Direction>,
    /// The name of the map that it leads to.
    pub map: String,
    /// The column there.
    pub x: u16,
    /// The row there.
    pub y: u16,
    /// The condition that it needs; may be empty.
    pub when: String,
    /// The line shown while the condition fails; may be empty.
    pub refusal: String,
}

/// A named rectangle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Its name in the story.
    pub name: String,
    /// The name of its map.
    pub map: String,
    /// Its first column.
    pub x: u16,
    /// Its first row.
    pub y: u16,
    /// At least 1.
    pub width: u16,
    /// At least 1.
    pub height: u16,
}

impl Place {
    /// A place of one cell.
    pub fn cell(name: &str, map: &str, x: u16, y: u16) -> Self {
        Self { name: name.to_owned(), map: map.to_owned(), x, y, width: 1, height: 1 }
    }
}
