//! The maps, colours and teleports of the CSV folder format. In its files every separator splits.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use tickwright_core::{Problem, Result, text};
use tickwright_quest::{
    Direction,
    atlas::{
        Atlas, Colour, Map, Meaning, Place, Row, SIDE_MAX, TRANSPARENT, Table, Teleport, read_cells,
    },
};

use super::{listing, map_name, name_of};

const COLOURS: &str = "0-colors.csv";
const TELEPORTS: &str = "0-teleportations.csv";
/// The format has no start: its game begins here.
const START: (&str, u16, u16) = ("bibliotheque", 18, 9);

/// The entry of `folder` that has this name in any letter case; or else the path that it would have.
pub(super) fn find(folder: &Path, name: &str) -> PathBuf {
    let found = listing(folder).unwrap_or_default().into_iter().find(|file| name_of(file) == name);
    found.unwrap_or_else(|| folder.join(name))
}

pub(super) fn is_one(folder: &Path) -> bool {
    find(folder, COLOURS).exists()
}

pub(super) fn table(file: &Path) -> Result<Table> {
    Ok(Table::split(&file.display().to_string(), &text::read_file(file)?)?)
}

/// Refuses a row that has cells past its headings, which would shift the rest.
fn check_width(table: &Table, row: Row) -> Result<(), Problem> {
    let width = table.rows().next().map_or(0, |headings| headings.width());
    if row.width() == width {
        return Ok(());
    }
    Err(row.problem(
        row.width().min(width),
        format!("this row has {} cells, and the headings {width}", row.width()),
    ))
}

pub(super) fn colour_in(row: Row, column: usize, atlas: &Atlas) -> Result<i16, Problem> {
    let index = row.number(column, 0..=i16::MAX)?;
    atlas
        .colour(index)
        .map(|_| index)
        .ok_or_else(|| row.problem(column, format!("unknown colour {index}")))
}

pub(super) fn read(folder: &Path) -> Result<Atlas> {
    let mut atlas =
        Atlas { colours: colours(&table(&find(folder, COLOURS))?)?, ..Atlas::default() };
    let (maps, mut problems) = (find(folder, "maps"), Vec::new());
    for file in listing(&maps)?.iter().filter(|file| name_of(file).ends_with(".csv")) {
        let mut map = Map::filled(&map_name(file, &atlas)?, 0, 0, TRANSPARENT);
        let unknown = read_cells(&table(file)?, &mut map, |index| atlas.colour(index).is_some());
        problems.extend(unknown.unwrap_or_else(|problem| vec![problem]));
        atlas.maps.push(map);
    }
    if atlas.maps.is_empty() {
        problems.push(Problem::new("the folder holds no .csv file").in_file(maps.display()));
    }
    if problems.is_empty() {
        let table = table(&find(folder, TELEPORTS))?;
        let columns = table.columns(["color", "map", "movX", "movY", "x", "y"])?;
        for row in table.body() {
            match check_width(&table, row).and_then(|()| teleport(row, columns, &atlas)) {
                Ok(teleport) => atlas.teleports.push(teleport),
                Err(problem) if problems.len() < 20 => problems.push(problem),
                Err(_) => break,
            }
        }
    }
    let (name, x, y) = START;
    if atlas.find_map(name).and_then(|map| atlas.maps[map].get(x, y)).is_some() {
        atlas.places.push(Place::cell("start", name, x, y));
    }
    problems.truncate(20);
    if problems.is_empty() { Ok(atlas) } else { Err(problems.into()) }
}

/// With no column `index`, a colour's row is its index.
fn colours(table: &Table) -> Result<Vec<Colour>, Problem> {
    let [walkable, red, green, blue] = table.columns(["x", "r", "g", "b"])?;
    // A misspelt `index` would number the colours anew.
    for Problem { message, help, .. } in table.unread(&["index", "x", "r", "g", "b"]) {
        let help = help.map(|help| format!("; {help}")).unwrap_or_default();
        crate::console::note(format!("note: {COLOURS}: {message}{help}"));
    }
    let mut colours: Vec<Colour> = Vec::new();
    for (row, position) in table.body().zip(0u32..) {
        check_width(table, row)?;
        let index = match table.column("index") {
            Some(column) => row.number(column, 0..=i16::MAX)?,
            None => {
                position.try_into().map_err(|_| row.problem(0, "there are too many colours"))?
            }
        };
        let Err(place) = colours.binary_search_by_key(&index, |colour| colour.index) else {
            return Err(
                row.problem(table.column("index").unwrap_or(0), "an earlier colour has this index")
            );
        };
        let rgb =
            [row.number(red, 0..=255)?, row.number(green, 0..=255)?, row.number(blue, 0..=255)?];
        let meaning =
            if row.number(walkable, 0..=1)? == 1 { Meaning::Floor } else { Meaning::Wall };
        colours.insert(place, Colour { index, rgb, meaning, ..Colour::default() });
    }
    Ok(colours)
}

fn teleport(
    row: Row,
    [colour, map, right, down, x, y]: [usize; 6],
    atlas: &Atlas,
) -> Result<Teleport, Problem> {
    let offset = (row.number(right, -1..=1)?, row.number(down, -1..=1)?);
    let teleport = Teleport {
        colour: colour_in(row, colour, atlas)?,
        // No move equals 0,0 or a diagonal, so such a row never fires.
        direction: Direction::ALL.into_iter().find(|direction| direction.offset() == offset),
        map: row.word(map).to_owned(),
        x: row.number(x, 0..=SIDE_MAX)?,
        y: row.number(y, 0..=SIDE_MAX)?,
        ..Teleport::default()
    };
    atlas.check_target(row, [map, x, y], teleport.x, teleport.y).map(|()| teleport)
}

/// Each file of the format that an atlas fills, with its text.
pub(super) fn files(atlas: &Atlas) -> Result<Vec<(String, String)>, Problem> {
    let (mut colours, mut teleports) =
        ("index,x,r,g,b\n".to_owned(), "color,map,movX,movY,x,y\n".to_owned());
    for Colour { index, rgb: [red, green, blue], meaning, .. } in &atlas.colours {
        _ = writeln!(
            colours,
            "{index},{},{red},{green},{blue}",
            u8::from(*meaning == Meaning::Floor)
        );
    }
    for Teleport { colour, direction, map, x, y, .. } in &atlas.teleports {
        let map = atlas.find_map(map).map_or(map, |position| &atlas.maps[position].name);
        if map.contains(',') || map.starts_with(['=', '+', '-', '@']) {
            return Err(Problem::new(format!("the format cannot hold the map's name `{map}`")));
        }
        let (right, down) = direction.map_or((0, 0), Direction::offset);
        _ = writeln!(teleports, "{colour},{map},{right},{down},{x},{y}");
    }
    let is_unseen =
        |index| atlas.colour(index).is_some_and(|colour| colour.meaning == Meaning::Transparent);
    let maps = atlas.maps.iter().map(|map| {
        let headings: Vec<String> = (0..map.width).map(|column| format!("a{column}")).collect();
        let cells =
            map.cells.iter().map(|&index| if is_unseen(index) { TRANSPARENT } else { index });
        let matrix = Map { cells: cells.collect(), ..map.clone() }.matrix();
        (format!("maps/{}.csv", map.name), format!("{}\n{matrix}", headings.join(",")))
    });
    Ok([(COLOURS.to_owned(), colours)]
        .into_iter()
        .chain(maps)
        .chain([(TELEPORTS.to_owned(), teleports)])
        .collect())
}
