//! From the files of a `world` folder to an [`Atlas`].

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::{Problem, text::suggest};

use super::{
    Atlas, CELLS_MAX, Colour, Map, Meaning, Place, ROWS_MAX, Row, SIDE_MAX, TRANSPARENT, Table,
    Teleport,
};

/// Finding a problem's line takes time, and more than this are never shown.
const PROBLEMS_MAX: usize = 60;

/// An [`Atlas`] with what is wrong in it. Each problem's file is relative to the `world` folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// What could be read.
    pub atlas: Atlas,
    /// What could not. Writing the atlas back would lose it.
    pub faults: Vec<Problem>,
    /// Colours, maps and cells that are named but do not exist. An editor can mend these.
    pub loose_ends: Vec<Problem>,
    /// Columns that hold something under a heading that means nothing. Writing drops them.
    pub unread: Vec<Problem>,
    pub(crate) map_table: Table,
    pub(crate) teleport_table: Table,
    pub(crate) place_table: Table,
}

type Files<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

impl Reading {
    /// Reads the tables through `files`, which gives a file's bytes or why it cannot.
    pub fn new(mut files: impl FnMut(&str) -> Result<Vec<u8>, String>) -> Self {
        let mut reading = Self::default();
        reading.table("colours.csv", &mut files, Self::colours);
        reading.atlas.colours.sort_by_key(|colour| colour.index);
        let has_palette = reading.faults.is_empty();
        reading.map_table = reading.table("maps.csv", &mut files, Self::map_names);
        if reading.faults.is_empty() || !has_palette {
            reading.map_cells(&mut files, has_palette);
        }
        // Rows that refer to what could not be read would only repeat its faults.
        if reading.faults.is_empty() {
            reading.teleport_table = reading.table("teleports.csv", &mut files, Self::teleports);
            reading.place_table = reading.table("places.csv", &mut files, Self::places);
        }
        reading
    }

    fn table(
        &mut self,
        file: &str,
        files: Files,
        read: fn(&mut Self, &Table) -> Result<(), Problem>,
    ) -> Table {
        let bytes = files(file).map_err(|cause| Problem::new(cause).in_file(file));
        let table = bytes.and_then(|bytes| Table::parse(file, &bytes));
        let table = table.and_then(|table| read(self, &table).map(|()| table));
        table.map_err(|problem| self.faults.push(problem)).unwrap_or_default()
    }

    /// Reads each row, going on after a bad one.
    fn each_row(
        &mut self,
        table: &Table,
        rows_max: usize,
        mut read: impl FnMut(&mut Self, Row) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if table.body().len() > rows_max {
            return Err(table.problem(format!("the table is over the limit of {rows_max} rows")));
        }
        let width = table.rows().next().map_or(0, |headings| headings.width());
        for row in table.body() {
            let result = match row.width() > width {
                true => Err(row
                    .problem(width, "this cell has no heading")
                    .with_help("put text that holds the separator in double quotes".to_owned())),
                false => read(self, row),
            };
            self.faults.extend(result.err());
            if self.faults.len() > PROBLEMS_MAX {
                break;
            }
        }
        Ok(())
    }

    fn colours(&mut self, table: &Table) -> Result<(), Problem> {
        let [index, rgb, meaning] = table.columns(["index", "rgb", "meaning"])?;
        let (name, says) = (table.column("name"), table.column("says"));
        self.unread.extend(table.unread(&["index", "name", "rgb", "meaning", "says"]));
        let (mut indices, mut names) = (BTreeSet::new(), BTreeSet::new());
        self.each_row(table, 1 << 15, |reading, row| {
            let colour = Colour {
                index: row.number(index, 0..=i16::MAX)?,
                name: row.text(name).to_owned(),
                rgb: Colour::parse_rgb(row.word(rgb)).map_err(|cause| row.problem(rgb, cause))?,
                meaning: Meaning::ALL[one_of(row, meaning, &Meaning::ALL.map(Meaning::name))?],
                says: row.text(says).to_owned(),
            };
            if !indices.insert(colour.index) {
                return Err(row.problem(index, "an earlier colour has this index"));
            }
            if colour.name.parse::<i16>().is_ok_and(|number| number != colour.index) {
                return Err(row.problem(name.unwrap_or(0), "a colour's name cannot be a number"));
            }
            if !colour.name.is_empty() && !names.insert(colour.name.to_ascii_lowercase()) {
                return Err(row.problem(name.unwrap_or(0), "an earlier colour has this name"));
            }
            reading.atlas.colours.push(colour);
            Ok(())
        })
    }

    fn map_names(&mut self, table: &Table) -> Result<(), Problem> {
        let [name] = table.columns(["name"])?;
        if table.body().len() == 0 {
            return Err(table.problem("a quest needs at least one map"));
        }
        let (title, light) = (table.column("title"), table.column("light"));
        self.unread.extend(table.unread(&["name", "title", "light"]));
        self.each_row(table, ROWS_MAX, |reading, row| {
            Map::check_name(row.text(name)).map_err(|cause| row.problem(name, cause))?;
            if reading.atlas.find_map(row.text(name)).is_some() {
                return Err(row.problem(name, "an earlier map has this name"));
            }
            let mut map = Map::filled(row.text(name), 0, 0, TRANSPARENT);
            if !row.text(title).is_empty() {
                row.text(title).clone_into(&mut map.title);
            }
            if let Some(light) = light.filter(|&light| !row.word(light).is_empty()) {
                map.outdoors = one_of(row, light, &["indoors", "outdoors"])? == 1;
            }
            reading.atlas.maps.push(map);
            Ok(())
        })
    }

    fn map_cells(&mut self, files: Files, has_palette: bool) {
        let mut total = 0;
        for position in 0..self.atlas.maps.len() {
            let file = format!("maps/{}.csv", self.atlas.maps[position].name);
            let listed = |cause| self.map_table.problem_in(position, "name", cause);
            let bytes = files(&file).map_err(|cause| listed(format!("{file}: {cause}")));
            let mut map = self.atlas.maps[position].clone();
            let is_known = |index| !has_palette || self.atlas.colour(index).is_some();
            let table = bytes.and_then(|bytes| Table::parse(&file, &bytes));
            match table.and_then(|table| read_cells(&table, &mut map, is_known)) {
                Ok(unknown) => self.loose_ends.extend(unknown),
                Err(problem) => self.faults.push(problem),
            }
            total += map.cells.len();
            if total > CELLS_MAX {
                let message = format!("the maps are over the limit of {CELLS_MAX} cells together");
                return self.faults.push(listed(message));
            }
            self.atlas.maps[position] = map;
        }
    }

    fn teleports(&mut self, table: &Table) -> Result<(), Problem> {
        let [colour, direction, map, x, y] =
            table.columns(["colour", "direction", "map", "x", "y"])?;
        let (when, refusal) = (table.column("when"), table.column("refusal"));
        self.unread.extend(table.unread(&[
            "colour",
            "direction",
            "map",
            "x",
            "y",
            "when",
            "refusal",
        ]));
        self.each_row(table, ROWS_MAX, |reading, row| {
            let atlas = &reading.atlas;
            let index = atlas.find_colour(row.text(colour)).ok_or_else(|| {
                let names = atlas.colours.iter().map(|colour| colour.name.as_str());
                row.problem(colour, format!("unknown colour `{}`", row.text(colour)))
                    .with_help(suggest(row.text(colour), names.filter(|name| !name.is_empty())))
            })?;
            let way = one_of(row, direction, &["up", "right", "down", "left", "none"])?;
            let teleport = Teleport {
                colour: index,
                direction: crate::Direction::ALL.get(way).copied(),
                map: row.text(map).to_owned(),
                x: row.number(x, 0..=SIDE_MAX)?,
                y: row.number(y, 0..=SIDE_MAX)?,
                when: row.text(when).to_owned(),
                refusal: row.text(refusal).to_owned(),
            };
            reading.check_target(row, [map, x, y], teleport.x, teleport.y);
            reading.atlas.teleports.push(teleport);
            Ok(())
        })
    }

    fn places(&mut self, table: &Table) -> Result<(), Problem> {
        let [name, map, x, y] = table.columns(["name", "map", "x", "y"])?;
        let (width, height) = (table.column("width"), table.column("height"));
        self.unread.extend(table.unread(&["name", "map", "x", "y", "width", "height"]));
        self.each_row(table, ROWS_MAX, |reading, row| {
            let side = |column: Option<usize>| {
                let given = column.filter(|&column| !row.word(column).is_empty());
                given.map_or(Ok(1), |column| row.number(column, 1..=SIDE_MAX))
            };
            let place = Place {
                name: row.text(name).to_owned(),
                map: row.text(map).to_owned(),
                x: row.number(x, 0..=SIDE_MAX)?,
                y: row.number(y, 0..=SIDE_MAX)?,
                width: side(width)?,
                height: side(height)?,
            };
            if reading.atlas.places.iter().any(|twin| twin.name.eq_ignore_ascii_case(&place.name)) {
                return Err(row.problem(name, "an earlier place has this name"));
            }
            let (right, bottom) = (place.x + place.width - 1, place.y + place.height - 1);
            reading.check_target(row, [map, x, y], right, bottom);
            reading.atlas.places.push(place);
            Ok(())
        })
    }

    fn check_target(&mut self, row: Row, columns: [usize; 3], x: u16, y: u16) {
        if self.loose_ends.len() <= PROBLEMS_MAX {
            self.loose_ends.extend(self.atlas.check_target(row, columns, x, y).err());
        }
    }
}

impl Atlas {
    /// Refuses a cell that does not exist. `columns` are those of `row` that give its map, x and y.
    pub fn check_target(
        &self,
        row: Row,
        columns: [usize; 3],
        x: u16,
        y: u16,
    ) -> Result<(), Problem> {
        let name = row.word(columns[0]);
        let Some(map) = self.find_map(name).map(|position| &self.maps[position]) else {
            return Err(row
                .problem(columns[0], format!("there is no map `{name}`"))
                .with_help(suggest(name, self.maps.iter().map(|map| map.name.as_str()))));
        };
        map.offset(x, y)
            .map(drop)
            .ok_or_else(|| row.problem(columns[if x < map.width { 2 } else { 1 }], map.lacks(x, y)))
    }
}

impl Map {
    pub(crate) fn lacks(&self, x: u16, y: u16) -> String {
        let Self { name, width, height, .. } = self;
        format!("{x},{y} is outside `{name}`, which is {width} by {height}")
    }
}

fn one_of(row: Row, column: usize, words: &[&str]) -> Result<usize, Problem> {
    let word = row.word(column);
    words.iter().position(|known| known.eq_ignore_ascii_case(word)).ok_or_else(|| {
        row.problem(column, format!("unknown value `{word}`"))
            .with_help(suggest(word, words.iter().copied()))
    })
}

/// Fills `map` from a matrix, which may have a row of headings such as `a0,a1`. Gives a problem
/// for the first cell of each colour that is not known.
pub fn read_cells(
    table: &Table,
    map: &mut Map,
    is_known: impl Fn(i16) -> bool,
) -> Result<Vec<Problem>, Problem> {
    // The commonest width is the right one, so that a bad first row is blamed and not the rest.
    let mut votes = BTreeMap::<usize, usize>::new();
    table.rows().for_each(|row| *votes.entry(row.width()).or_default() += 1);
    let width = table.rows().map(|row| row.width()).min_by_key(|width| usize::MAX - votes[width]);
    let width = width.unwrap_or(0);
    // Headings name each column once. Any other row of words is a mistake in the map.
    let is_heading = |row: &Row| {
        let words: BTreeSet<&str> = (0..row.width()).map(|column| row.word(column)).collect();
        (row.width(), words.len()) == (width, width)
            && words.iter().all(|word| word.starts_with(char::is_alphabetic))
    };
    let rows = table.rows().skip(table.rows().take(1).filter(is_heading).count());
    let height = rows.len();
    if height == 0 {
        return Err(table.problem("the map has no cells"));
    }
    if width.max(height) > usize::from(SIDE_MAX) {
        let limit = format!("the map is {width} by {height}, over the limit of {SIDE_MAX} a side");
        return Err(table.problem(limit));
    }
    let (mut cells, mut unknown) = (Vec::with_capacity(width * height), BTreeMap::new());
    for row in rows {
        if row.width() != width {
            let cells = if row.width() == 1 { "cell" } else { "cells" };
            let message = format!("this row has {} {cells}, and the others {width}", row.width());
            return Err(row.problem(row.width().min(width), message));
        }
        for column in 0..width {
            let index = row.number(column, TRANSPARENT..=i16::MAX)?;
            if index != TRANSPARENT && !is_known(index) && unknown.len() < PROBLEMS_MAX {
                let problem = || row.problem(column, format!("unknown colour {index}"));
                unknown.entry(index).or_insert_with(problem);
            }
            cells.push(index);
        }
    }
    (map.width, map.height, map.cells) = (width as u16, height as u16, cells);
    Ok(unknown.into_values().collect())
}
