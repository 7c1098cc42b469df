//! The changes that are made through a form: of maps, colours, teleports and places.

use tickwright_quest::{
    Direction,
    atlas::{
        Atlas, CELLS_MAX, Colour, Map, Meaning, Place, ROWS_MAX, SIDE_MAX, TRANSPARENT, Teleport,
    },
};

use super::{
    document::{Document, room},
    form::Form,
    shapes::Cell,
};

/// A map's position in the atlas, and a cell of it.
pub(super) type Spot = (usize, Cell);

#[derive(Clone, Copy)]
pub(super) enum Task {
    NewMap,
    Map(usize),
    /// It starts as a copy of this one.
    NewColour(i16),
    Colour(i16),
    Link(Spot, Spot),
    Teleport(usize),
    Place(Spot, Cell),
}

const DOORWAY: [u8; 3] = [0xf5, 0xd7, 0x6e];

impl Task {
    pub(super) fn form(self, document: &Document) -> Form {
        let atlas = document.atlas();
        let colour = |index| atlas.colour(index).cloned().unwrap_or_default();
        match self {
            Self::NewMap => {
                let name = document.free_map_name();
                map_form("New map", &Map { title: String::new(), ..Map::filled(&name, 20, 12, 0) })
            }
            Self::Map(map) => map_form("Map", &atlas.maps[map])
                .text("Move right", 0, "Moves the picture, with its places and arrivals. It may be negative. Places in the story stay as written.")
                .text("Move down", 0, "To add rows at the top, raise the height and move down by as many."),
            Self::NewColour(like) => colour_form("New colour".to_owned(), &Colour { name: String::new(), says: String::new(), ..colour(like) }),
            Self::Colour(index) => colour_form(format!("Colour {index}"), &colour(index)),
            Self::Link(from, (to, (x, y))) => {
                let teleport = Teleport { direction: Some(way_out(atlas, from)), ..Teleport::default() };
                teleport_form(format!("Teleport to {}:{x},{y}", atlas.maps[to].name), &teleport)
                    .choice("Way back", &["yes", "no"], 0, "Adds a teleport from the arrival, in the opposite direction.")
            }
            Self::Teleport(position) => {
                let teleport = &atlas.teleports[position];
                teleport_form(format!("Teleport from colour {}", colour(teleport.colour).label()), teleport)
                    .text("Map", &teleport.map, "The map that it leads to.")
                    .text("X", teleport.x, "The column there, from 0.")
                    .text("Y", teleport.y, "The row there, from 0.")
            }
            Self::Place(..) => Form::new("Name this place").text("Name", "", "The story refers to it by this. A name in use moves here."),
        }
    }

    /// Gives what was done, in words.
    pub(super) fn apply(self, form: &Form, atlas: &mut Atlas) -> Result<String, String> {
        let done = match self {
            Self::NewMap => {
                let (width, height) = size(form)?;
                atlas.maps.push(room(atlas, "", width, height));
                describe_map(form, atlas, atlas.maps.len() - 1)?;
                "Added the map. Tab goes from one to the next"
            }
            Self::Map(map) => {
                describe_map(form, atlas, map)?;
                let reach = -(SIDE_MAX as i16)..=SIDE_MAX as i16;
                let shift = (
                    form.number_of("Move right", reach.clone())?,
                    form.number_of("Move down", reach)?,
                );
                resize(atlas, map, size(form)?, shift)?;
                "Changed the map"
            }
            Self::NewColour(_) => {
                let index = atlas.add_colour(Colour::default()).ok_or("the palette is full")?;
                describe_colour(form, atlas, index)?;
                "Added the colour"
            }
            Self::Colour(index) => {
                describe_colour(form, atlas, index).map(|()| "Changed the colour")?
            }
            Self::Link(from, to) => {
                let direction = Direction::ALL[form.choice_of("Direction")];
                let [when, refusal] = ["When", "Refusal"].map(|label| form.text_of(label));
                if from == to {
                    return Err("a teleport cannot lead to its own cell".to_owned());
                }
                link(
                    atlas,
                    from,
                    to,
                    Teleport { direction: Some(direction), when, refusal, ..Teleport::default() },
                )?;
                if form.choice_of("Way back") == 0 {
                    link(
                        atlas,
                        to,
                        from,
                        Teleport { direction: Some(direction.opposite()), ..Teleport::default() },
                    )?;
                }
                "Linked. To widen a doorway, pick its colour and paint with it"
            }
            Self::Teleport(position) => {
                let name = form.text_of("Map");
                let map = &atlas.maps
                    [atlas.find_map(&name).ok_or(format!("there is no map `{name}`"))?];
                atlas.teleports[position] = Teleport {
                    colour: atlas.teleports[position].colour,
                    direction: Some(Direction::ALL[form.choice_of("Direction")]),
                    map: map.name.clone(),
                    x: form.number_of("X", 0..=map.width - 1)?,
                    y: form.number_of("Y", 0..=map.height - 1)?,
                    when: form.text_of("When"),
                    refusal: form.text_of("Refusal"),
                };
                "Changed the teleport"
            }
            Self::Place(corner, other) => {
                name_place(atlas, &word(form)?, corner, other).map(|()| "Named the place")?
            }
        };
        if atlas.maps.iter().map(|map| map.cells.len()).sum::<usize>() > CELLS_MAX {
            return Err(format!("the maps would be over the limit of {CELLS_MAX} cells together"));
        }
        if atlas.maps.len().max(atlas.teleports.len()).max(atlas.places.len()) > ROWS_MAX {
            return Err(format!("the limit is {ROWS_MAX} each of maps, teleports and places"));
        }
        Ok(done.to_owned())
    }
}

fn map_form(title: &str, map: &Map) -> Form {
    const FITS: &str = "Up to 40 by 21 fits a terminal of 80 by 24; a larger map scrolls.";
    Form::new(title)
        .text("Name", &map.name, "Its file's name, which the story refers to.")
        .text("Title", &map.title, "What players see. Left empty, it is made from the name.")
        .text("Width", map.width, FITS)
        .text("Height", map.height, FITS)
        .choice("Light", &["indoors", "outdoors"], map.outdoors.into(), "Night is darker outdoors.")
}

fn colour_form(title: String, colour: &Colour) -> Form {
    let meanings = "A floor can be walked on. A lamp is a wall that stays bright at night.";
    Form::new(title)
        .text("Name", &colour.name, "The story refers to it by this. It may be empty.")
        .text("RGB", colour.hex(), "Red, green and blue, as in #c8b090.")
        .choice("Meaning", &Meaning::ALL.map(Meaning::name), colour.meaning as usize, meanings)
        .text("Says", &colour.says, "The line that interacting with it shows, if any.")
}

fn teleport_form(title: String, teleport: &Teleport) -> Form {
    let direction = teleport.direction.unwrap_or_default() as usize;
    Form::new(title)
        .choice(
            "Direction",
            &Direction::ALL.map(Direction::name),
            direction,
            "It is taken by moving this way from its cell.",
        )
        .text("When", &teleport.when, "A condition such as `has key`, or nothing for always.")
        .text("Refusal", &teleport.refusal, "The line shown while the condition fails.")
}

fn size(form: &Form) -> Result<Cell, String> {
    Ok((form.number_of("Width", 1..=SIDE_MAX)?, form.number_of("Height", 1..=SIDE_MAX)?))
}

/// The name in a form, if a condition could spell it.
fn word(form: &Form) -> Result<String, String> {
    let name = form.text_of("Name");
    let is_word =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    is_word
        .then_some(name)
        .ok_or_else(|| "a name is made of letters, digits, `_` and `-`".to_owned())
}

fn describe_map(form: &Form, atlas: &mut Atlas, position: usize) -> Result<(), String> {
    let old = atlas.maps[position].name.clone();
    let name =
        if form.text_of("Name") == old && !old.is_empty() { old.clone() } else { word(form)? };
    Map::check_name(&name)?;
    if atlas.find_map(&name).is_some_and(|other| other != position) {
        return Err(format!("there is a map `{name}` already"));
    }
    let references = atlas
        .teleports
        .iter_mut()
        .map(|it| &mut it.map)
        .chain(atlas.places.iter_mut().map(|it| &mut it.map));
    references.filter(|map| map.eq_ignore_ascii_case(&old)).for_each(|map| map.clone_from(&name));
    let title = Some(form.text_of("Title")).filter(|title| !title.is_empty());
    let map = &mut atlas.maps[position];
    map.title = title.unwrap_or_else(|| Map::filled(&name, 0, 0, 0).title);
    (map.name, map.outdoors) = (name, form.choice_of("Light") == 1);
    Ok(())
}

/// New cells are transparent. Nothing that is referred to may be cut off.
fn resize(
    atlas: &mut Atlas,
    position: usize,
    (width, height): Cell,
    (right, down): (i16, i16),
) -> Result<(), String> {
    let old = atlas.maps[position].clone();
    if (width, height, right, down) == (old.width, old.height, 0, 0) {
        return Ok(());
    }
    let source =
        |x: u16, y: u16| old.get(x.checked_add_signed(-right)?, y.checked_add_signed(-down)?);
    let cells =
        (0..height).flat_map(|y| (0..width).map(move |x| source(x, y).unwrap_or(TRANSPARENT)));
    atlas.maps[position] = Map { width, height, cells: cells.collect(), ..old.clone() };
    let moved = |x: u16, y: u16, size: Cell| {
        let (x, y) = (x.checked_add_signed(right)?, y.checked_add_signed(down)?);
        (x + size.0 <= width && y + size.1 <= height).then_some((x, y))
    };
    for teleport in atlas.teleports.iter_mut().filter(|it| it.map.eq_ignore_ascii_case(&old.name)) {
        let lost =
            format!("a teleport arrives at {},{}, which would be cut off", teleport.x, teleport.y);
        (teleport.x, teleport.y) = moved(teleport.x, teleport.y, (1, 1)).ok_or(lost)?;
    }
    for place in atlas.places.iter_mut().filter(|it| it.map.eq_ignore_ascii_case(&old.name)) {
        let lost =
            format!("the place `{}` at {},{} would be cut off", place.name, place.x, place.y);
        (place.x, place.y) = moved(place.x, place.y, (place.width, place.height)).ok_or(lost)?;
    }
    Ok(())
}

/// With the teleports to it and the places on it. Its file stays.
pub(super) fn remove_map(atlas: &mut Atlas, position: usize) -> Result<String, String> {
    if atlas.maps.len() == 1 {
        return Err("a quest needs at least one map".to_owned());
    }
    let name = atlas.maps.remove(position).name;
    atlas.teleports.retain(|teleport| !teleport.map.eq_ignore_ascii_case(&name));
    atlas.places.retain(|place| !place.map.eq_ignore_ascii_case(&name));
    Ok(format!("Removed `{name}`, with its places and the teleports to it. u undoes that"))
}

fn describe_colour(form: &Form, atlas: &mut Atlas, index: i16) -> Result<(), String> {
    let position =
        atlas.colours.iter().position(|colour| colour.index == index).ok_or("no such colour")?;
    let name = form.text_of("Name");
    if !name.is_empty() && name != atlas.colours[position].name {
        if word(form)?.parse::<i16>().is_ok() {
            return Err("a colour's name cannot be a number".to_owned());
        }
        if atlas.find_colour(&name).is_some_and(|other| other != index) {
            return Err(format!("there is a colour `{name}` already"));
        }
    }
    let (rgb, meaning) =
        (Colour::parse_rgb(&form.text_of("RGB"))?, Meaning::ALL[form.choice_of("Meaning")]);
    atlas.colours[position] = Colour { index, name, rgb, meaning, says: form.text_of("Says") };
    Ok(())
}

pub(super) fn name_place(
    atlas: &mut Atlas,
    name: &str,
    (map, corner): Spot,
    other: Cell,
) -> Result<(), String> {
    let (width, height) = (corner.0.abs_diff(other.0) + 1, corner.1.abs_diff(other.1) + 1);
    let place =
        Place::cell(name, &atlas.maps[map].name, corner.0.min(other.0), corner.1.min(other.1));
    atlas.places.retain(|twin| !twin.name.eq_ignore_ascii_case(name));
    atlas.places.push(Place { width, height, ..place });
    Ok(())
}

/// The likeliest direction for a teleport: off the map, or else into a wall.
fn way_out(atlas: &Atlas, (map, (x, y)): Spot) -> Direction {
    let next = |direction: Direction| {
        let (right, down) = direction.offset();
        atlas.maps[map].get(x.checked_add_signed(right)?, y.checked_add_signed(down)?)
    };
    let is_open = |direction| next(direction).is_some_and(|colour| atlas.is_walkable(colour));
    let rank = |way: &Direction| (next(*way).is_some(), is_open(*way), !is_open(way.opposite()));
    Direction::ALL.into_iter().min_by_key(rank).unwrap_or_default()
}

/// Teleports go by colour, so the cell gets a walkable colour of its own, unless it is a teleport's already.
fn link(
    atlas: &mut Atlas,
    (from, cell): Spot,
    (to, (x, y)): Spot,
    teleport: Teleport,
) -> Result<(), String> {
    let offset = atlas.maps[from].offset(cell.0, cell.1).ok_or("the cell is gone")?;
    let mut colour = atlas.maps[from].cells[offset];
    if !atlas.teleports.iter().any(|other| other.colour == colour) || !atlas.is_walkable(colour) {
        let floor = atlas.colour(colour).filter(|_| atlas.is_walkable(colour));
        let name = format!("to-{}", atlas.maps[to].name);
        let name = if atlas.find_colour(&name).is_none() { name } else { String::new() };
        let own = Colour {
            name,
            rgb: floor.map_or(DOORWAY, |floor| floor.rgb),
            meaning: Meaning::Floor,
            ..Colour::default()
        };
        colour = atlas.add_colour(own).ok_or("the palette is full")?;
        atlas.maps[from].cells[offset] = colour;
    }
    let teleport = Teleport { colour, map: atlas.maps[to].name.clone(), x, y, ..teleport };
    atlas.teleports.retain(|old| {
        (old.colour, old.direction, &old.when) != (colour, teleport.direction, &teleport.when)
    });
    // The first whose condition holds is taken, so one with none goes last.
    let position = if teleport.when.is_empty() { atlas.teleports.len() } else { 0 };
    atlas.teleports.insert(position, teleport);
    Ok(())
}
