//! Maps made in Tiled, as XML or JSON. A tile becomes one pixel, of its mean colour.

mod model;
mod tiles;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::json;
use tickwright_core::{Problem, Result, frame::Region, text::suggest};
use tickwright_quest::{
    Direction,
    atlas::{Atlas, Colour, Map, Meaning, Place, SIDE_MAX, TRANSPARENT, Teleport},
};

use self::{
    model::{Layer, Object},
    tiles::{Look, Tiles},
};
use super::{map_name, name_of};
use crate::console;

/// A layer with such a name is made of walls.
const WALL_LAYERS: [&str; 6] = ["wall", "walls", "collision", "collisions", "obstacles", "solid"];

pub(super) fn is_map(file: &Path) -> bool {
    [".tmx", ".tmj"].iter().any(|extension| name_of(file).ends_with(extension))
}

/// An object that is a teleport, which is made once every map is known.
struct Exit<'a> {
    file: &'a Path,
    object: Object,
    from: Place,
}

#[derive(Default)]
struct Importer<'a> {
    atlas: Atlas,
    /// By look, meaning, name and line.
    palette: BTreeMap<([u8; 3], u8, String, String), i16>,
    exits: Vec<Exit<'a>>,
    /// The tile of each map that is its 0,0 here.
    origins: Vec<(i32, i32)>,
}

pub(super) fn read(files: &[PathBuf]) -> Result<Atlas> {
    if files.is_empty() {
        return Err(Problem::new("these folders hold no .tmx or .tmj file").into());
    }
    let mut importer = Importer::default();
    for file in files {
        let (name, mut map) = (map_name(file, &importer.atlas)?, model::read::<model::Map>(file)?);
        let tiles = Tiles::new(std::mem::take(&mut map.tilesets), file)?;
        importer
            .map(file, &name, &map, tiles)
            .map_err(|cause| Problem::new(cause).in_file(file.display()))?;
    }
    // Last, so that a plain object keeps a name that a teleport has too.
    let exits = std::mem::take(&mut importer.exits);
    for exit in exits.iter().filter(|exit| !exit.from.name.is_empty()) {
        importer.add_place(exit.from.clone());
    }
    for exit in &exits {
        let about = |cause| format!("the teleport of object {}: {cause}", exit.object.id);
        importer
            .teleport(exit, &exits)
            .map_err(|cause| Problem::new(about(cause)).in_file(exit.file.display()))?;
    }
    if importer.atlas.colours.iter().all(|colour| colour.meaning == Meaning::Floor) {
        console::note(
            "note: no tile is a wall; name a layer `walls`, or set meanings in `quest edit`",
        );
    }
    Ok(importer.atlas)
}

/// Each layer that is no group, from the bottom up, with whether it is seen and what it means.
fn flatten<'a>(
    layers: &'a [Layer],
    (is_seen, meaning): (bool, Option<Meaning>),
    all: &mut Vec<(&'a Layer, bool, Option<Meaning>)>,
) -> Result<(), String> {
    for layer in layers {
        let by_name =
            WALL_LAYERS.contains(&layer.name.to_lowercase().as_str()).then_some(Meaning::Wall);
        let own = tiles::meaning(&layer.properties)
            .map_err(|cause| format!("layer `{}`: {cause}", layer.name))?;
        let (is_seen, meaning) =
            (is_seen && layer.visible != Some(false), own.or(by_name).or(meaning));
        all.push((layer, is_seen, meaning));
        flatten(&layer.layers, (is_seen, meaning), all)?;
    }
    Ok(())
}

/// The chunks of an infinite layer, or the whole of any other layer of tiles.
fn parts(layer: &Layer) -> &[Layer] {
    // An infinite layer with nothing on it has empty data, and no chunks.
    let has_data = layer.data.as_ref().is_some_and(|data| *data != "" && *data != json!([]));
    if has_data && layer.chunks.is_empty() { std::slice::from_ref(layer) } else { &layer.chunks }
}

impl<'a> Importer<'a> {
    fn map(
        &mut self,
        file: &'a Path,
        name: &str,
        source: &model::Map,
        mut tiles: Tiles,
    ) -> Result<(), String> {
        if !matches!(source.orientation.as_str(), "" | "orthogonal") {
            return Err(format!("the map is {}, and a quest's are orthogonal", source.orientation));
        }
        let mut layers = Vec::new();
        flatten(&source.layers, (true, None), &mut layers)?;
        let regions = layers
            .iter()
            .flat_map(|(layer, ..)| parts(layer))
            .filter(|part| part.width > 0 && part.height > 0);
        let bounds = Region::around(regions.flat_map(|part| {
            let last = |first: i32, length: u16| first.saturating_add(i32::from(length) - 1);
            [(part.x, part.y), (last(part.x, part.width), last(part.y, part.height))]
                .map(|(x, y)| tickwright_core::frame::Point::new(x, y))
        }));
        if bounds.is_empty() || bounds.width.max(bounds.height) > SIDE_MAX.into() {
            return Err(format!(
                "its tiles cover {} by {} cells, and a side has 1 to {SIDE_MAX}",
                bounds.width, bounds.height
            ));
        }
        let mut map = Map::filled(name, bounds.width as u16, bounds.height as u16, TRANSPARENT);
        map.title = source.properties.get("title").unwrap_or(map.title);
        map.outdoors = source.properties.get("light").is_some_and(|light| light == "outdoors");
        let mut cells: Vec<Option<Look>> = vec![None; map.cells.len()];
        for &(layer, is_seen, meaning) in &layers {
            let about = |cause: String| format!("layer `{}`: {cause}", layer.name);
            for part in parts(layer) {
                let region = Region::new(part.x, part.y, part.width.into(), part.height.into());
                for (position, (gid, point)) in part
                    .gids(&layer.compression)
                    .map_err(about)?
                    .into_iter()
                    .zip(region.points())
                    .enumerate()
                {
                    let Some(offset) = bounds
                        .position(point)
                        .filter(|_| gid != 0 && (is_seen || meaning.is_some()))
                    else {
                        continue;
                    };
                    let look = tiles
                        .look(gid)
                        .map_err(|cause| about(format!("{}: {cause}", part.cell(position))))?;
                    stack(&mut cells[offset as usize], look, is_seen, meaning);
                }
            }
            for object in &layer.objects {
                let place = place_of(object, source, bounds, name);
                let is_exit =
                    object.properties.get("map").or(object.properties.get("to")).is_some();
                match place {
                    Some(from) if is_exit => {
                        self.exits.push(Exit { file, object: object.clone(), from })
                    }
                    Some(place) if meaning.is_some() => {
                        offsets(&place, &map).for_each(|offset| {
                            stack(&mut cells[offset], &Look::default(), false, meaning)
                        });
                    }
                    _ if !is_exit && (object.name.is_empty() || meaning.is_some()) => {}
                    Some(place) => self.add_place(place),
                    None => return Err(about(format!("object {} is outside the map", object.id))),
                }
            }
        }
        for (cell, look) in map.cells.iter_mut().zip(cells) {
            *cell = look.map_or(Ok(TRANSPARENT), |look| self.colour(look))?;
        }
        self.atlas.maps.push(map);
        self.origins.push((bounds.x, bounds.y));
        Ok(())
    }

    /// A name that is taken gets its map's before it.
    fn add_place(&mut self, mut place: Place) {
        let is_taken = |name: &str| {
            self.atlas.places.iter().any(|other| other.name.eq_ignore_ascii_case(name))
        };
        let long = format!("{}-{}", place.map, place.name);
        let mut names = [place.name.clone(), long.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{long}-{number}")));
        place.name = names.find(|name| !is_taken(name)).unwrap_or_default();
        self.atlas.places.push(place);
    }

    fn colour(&mut self, look: Look) -> Result<i16, String> {
        let (rgb, meaning) = (look.colour.channels(), look.meaning.unwrap_or(Meaning::Floor));
        let key = (rgb, meaning as u8, look.name, look.says);
        if let Some(&index) = self.palette.get(&key) {
            return Ok(index);
        }
        let is_free = key.2.parse::<i16>().is_err() && self.atlas.find_colour(&key.2).is_none();
        let colour = Colour {
            index: 0,
            name: if is_free { key.2.clone() } else { String::new() },
            rgb,
            meaning,
            says: key.3.clone(),
        };
        let index =
            self.atlas.add_colour(colour).ok_or("the maps need more than 32,768 colours")?;
        self.palette.insert(key, index);
        Ok(index)
    }

    /// Teleports go by colour, so its cells get one of their own.
    fn teleport(&mut self, Exit { object, from, .. }: &Exit, exits: &[Exit]) -> Result<(), String> {
        let (atlas, get) = (&mut self.atlas, |name| object.properties.get(name));
        let (to, x, y) = match get("to") {
            Some(name) => {
                // Two doors may share a name, and each then means the other.
                let is_other = |it: &&Place| (&it.map, it.x, it.y) != (&from.map, from.x, from.y);
                let places = atlas.places.iter().chain(exits.iter().map(|exit| &exit.from));
                places
                    .filter(is_other)
                    .find(|place| !name.is_empty() && place.name.eq_ignore_ascii_case(&name))
                    .map(|place| (place.map.clone(), place.x, place.y))
                    .ok_or(format!("no other object is named `{name}`"))?
            }
            None => {
                let file = PathBuf::from(get("map").unwrap_or_default());
                let name = if is_map(&file) { file.file_stem() } else { file.file_name() }
                    .unwrap_or_default()
                    .to_string_lossy();
                let position = atlas.find_map(&name).ok_or_else(|| {
                    let help = suggest(&name, atlas.maps.iter().map(|map| map.name.as_str()))
                        .unwrap_or_default();
                    format!("the map `{name}` is not among those imported; {help}")
                })?;
                let along = |name, origin: i32| {
                    u16::try_from(get(name)?.parse::<i32>().ok()?.checked_sub(origin)?).ok()
                };
                let (map, origin) = (&atlas.maps[position], self.origins[position]);
                let cell = along("x", origin.0)
                    .zip(along("y", origin.1))
                    .filter(|&(x, y)| map.get(x, y).is_some());
                let (x, y) =
                    cell.ok_or(format!("its properties `x` and `y` must be a tile of `{name}`"))?;
                (map.name.clone(), x, y)
            }
        };
        let direction: Direction = get("direction")
            .unwrap_or_default()
            .parse()
            .map_err(|cause| format!("its property `direction`: {cause}"))?;
        let position = atlas.find_map(&from.map).expect("its map was added");
        let under = atlas.maps[position].get(from.x, from.y).and_then(|index| atlas.colour(index));
        let own = Colour {
            rgb: under.map_or([0; 3], |colour| colour.rgb),
            meaning: Meaning::Floor,
            ..Colour::default()
        };
        let colour = atlas.add_colour(own).ok_or("the palette is full")?;
        let map = &mut atlas.maps[position];
        offsets(from, map).for_each(|offset| map.cells[offset] = colour);
        let [when, refusal] = ["when", "refusal"].map(|name| get(name).unwrap_or_default());
        atlas.teleports.push(Teleport {
            colour,
            direction: Some(direction),
            map: to,
            x,
            y,
            when,
            refusal,
        });
        Ok(())
    }
}

/// Lays a tile on a cell. The topmost that has a meaning, a name or a line gives it.
fn stack(cell: &mut Option<Look>, tile: &Look, is_seen: bool, of_layer: Option<Meaning>) {
    match cell {
        None if is_seen && tile.cover > 0 => *cell = Some(tile.clone()),
        Some(under) if is_seen => under.colour = under.colour.mix(tile.colour, tile.cover),
        _ => {}
    }
    if let Some(cell) = cell {
        cell.meaning = tile.meaning.or(of_layer).or(cell.meaning);
        for (text, own) in [(&mut cell.name, &tile.name), (&mut cell.says, &tile.says)] {
            if !own.is_empty() {
                text.clone_from(own);
            }
        }
    }
}

/// The cells whose middles an object covers, or else the one that its own middle is in.
fn place_of(object: &Object, map: &model::Map, bounds: Region, name: &str) -> Option<Place> {
    let span = |start: f64, length: f64, tile: f64| {
        let (first, end) = ((start / tile).round(), ((start + length) / tile).round());
        if end > first {
            (first as i32, (end - first) as u32)
        } else {
            (((start + length / 2.0) / tile).floor() as i32, 1)
        }
    };
    let top = object.y - if object.gid.is_some() { object.height } else { 0.0 };
    let ((x, width), (y, height)) =
        (span(object.x, object.width, map.tilewidth), span(top, object.height, map.tileheight));
    let region = Some(Region::new(x, y, width, height).intersection(bounds))
        .filter(|region| !region.is_empty())?;
    let place = Place::cell(
        object.name.trim(),
        name,
        (region.x - bounds.x) as u16,
        (region.y - bounds.y) as u16,
    );
    Some(Place { width: region.width as u16, height: region.height as u16, ..place })
}

fn offsets(place: &Place, map: &Map) -> impl Iterator<Item = usize> + use<> {
    let [x, y, width, height, stride] =
        [place.x, place.y, place.width, place.height, map.width].map(usize::from);
    (y..y + height).flat_map(move |y| (x..x + width).map(move |x| y * stride + x))
}
