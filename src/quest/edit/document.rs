//! The world being edited: its files, and its history.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    path::{Path, PathBuf},
};

use serde::Deserialize;
use tickwright_core::{Games, Problem, Result, text};
use tickwright_quest::atlas::{Atlas, Colour, Map, Meaning, Place, Reading};

use super::shapes::{Cell, Shape};
use crate::quest_commands::{disk, play::quest_of};

/// The cells that all the steps of undo may hold together.
const HISTORY_CELLS_MAX: usize = 100_000_000;
const HISTORY_MAX: usize = 1000;

pub(super) struct Document {
    pub(super) story: PathBuf,
    folder: PathBuf,
    atlas: Atlas,
    saved: Atlas,
    /// Each file whose whole content the editor has held, as it was last read or written. Anything
    /// else is copied before it is written over.
    on_disk: BTreeMap<String, Vec<u8>>,
    /// Each state with the map that was showing when it was left.
    past: VecDeque<(Atlas, usize)>,
    future: Vec<(Atlas, usize)>,
    /// Whether the last change may be carried on as the same step of undo.
    is_stroke_open: bool,
}

impl Document {
    /// Creates the quest if there is none. A story with mistakes opens, as long as it names its world.
    pub(super) fn open(games: &Games, story: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Quest {
            world: String,
        }
        if !story.exists() {
            create(story)?;
        }
        let world = text::decode(&text::read_file(story)?).and_then(|text| {
            Ok(ron::from_str::<Quest>(&text)
                .map_err(|cause| Problem::new(cause.to_string()))?
                .world)
        });
        let world = world.or_else(|vague| {
            quest_of(&games.load(story, &[])?)?;
            Err(vague)
        });
        let folder =
            story.with_file_name("").join(world.map_err(|error| error.in_file(story.display()))?);
        let mut on_disk = BTreeMap::new();
        let Reading { atlas, faults, unread, .. } = Reading::new(|file| {
            disk::read(&folder.join(file))
                .inspect(|bytes| _ = on_disk.insert(file.to_owned(), bytes.clone()))
        });
        if !faults.is_empty() {
            let placed = faults.into_iter().map(|mut fault| {
                fault.file = fault.file.map(|file| folder.join(file).display().to_string());
                fault
            });
            return Err(placed.collect::<Vec<_>>().into());
        }
        on_disk.retain(|file, _| unread.iter().all(|column| column.file.as_ref() != Some(file)));
        let (story, saved, past, future) =
            (story.to_owned(), atlas.clone(), VecDeque::new(), Vec::new());
        Ok(Self { story, folder, atlas, saved, on_disk, past, future, is_stroke_open: false })
    }

    pub(super) fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub(super) fn is_saved(&self) -> bool {
        self.atlas == self.saved
    }

    /// A name for a new map that no map has, nor the file of one that was removed.
    pub(super) fn free_map_name(&self) -> String {
        let mut names = (self.atlas.maps.len() + 1..).map(|number| format!("room-{number}"));
        let is_free = |name: &String| {
            self.atlas.find_map(name).is_none() && !self.folder.join(map_file(name)).exists()
        };
        names.find(is_free).unwrap_or_default()
    }

    /// Gives the world as it was. The file of a map that goes is no longer the editor's to write over.
    fn replace(&mut self, atlas: Atlas) -> Atlas {
        let old = std::mem::replace(&mut self.atlas, atlas);
        let kept: BTreeSet<&String> = self.atlas.maps.iter().map(|map| &map.name).collect();
        for gone in old.maps.iter().filter(|map| !kept.contains(&map.name)) {
            self.on_disk.remove(&map_file(&gone.name));
        }
        old
    }

    /// One step of undo. After a refusal nothing has changed.
    pub(super) fn change<T>(
        &mut self,
        map: usize,
        edit: impl FnOnce(&mut Atlas) -> Result<T, String>,
    ) -> Result<T, String> {
        self.is_stroke_open = false;
        let mut changed = self.atlas.clone();
        let result = edit(&mut changed)?;
        if changed != self.atlas {
            let old = self.replace(changed);
            self.past.push_back((old, map));
            self.future.clear();
            let cells: usize = self.atlas.maps.iter().map(|map| map.cells.len()).sum();
            let kept = (HISTORY_CELLS_MAX / cells.max(1)).min(HISTORY_MAX);
            self.past.drain(..self.past.len().saturating_sub(kept));
        }
        Ok(result)
    }

    /// Paints cells. With `goes_on`, they are undone together with those painted just before.
    pub(super) fn paint(&mut self, map: usize, cells: &[Cell], colour: i16, goes_on: bool) {
        let paint = |atlas: &mut Atlas| {
            let map = &mut atlas.maps[map];
            let mut has_changed = false;
            for &(x, y) in cells {
                if let Some(offset) = map.offset(x, y) {
                    has_changed |= std::mem::replace(&mut map.cells[offset], colour) != colour;
                }
            }
            Ok(has_changed)
        };
        if goes_on && self.is_stroke_open {
            _ = paint(&mut self.atlas);
        } else {
            self.is_stroke_open = self.change(map, paint) == Ok(true);
        }
    }

    /// Gives the map on which the change was made.
    pub(super) fn undo(&mut self) -> Option<usize> {
        let (atlas, map) = self.past.pop_back()?;
        let undone = self.replace(atlas);
        self.future.push((undone, map));
        self.is_stroke_open = false;
        Some(map)
    }

    pub(super) fn redo(&mut self) -> Option<usize> {
        let (atlas, map) = self.future.pop()?;
        let old = self.replace(atlas);
        self.past.push_back((old, map));
        Some(map)
    }

    /// Writes the tables that have changed. Gives the copies kept of any that held something else.
    pub(super) fn save(&mut self) -> Result<Vec<PathBuf>> {
        if self.is_saved() {
            return Ok(Vec::new());
        }
        let old: BTreeMap<String, String> = self.saved.files().into_iter().collect();
        let mut files = self.atlas.files();
        files.retain(|(name, text)| old.get(name) != Some(text));
        // Written by hand, the teleports may name a colour. They go by index before it is renamed.
        let is_renamed = |was: &Colour| {
            !was.name.is_empty()
                && self.atlas.colour(was.index).is_none_or(|now| now.name != was.name)
        };
        let mut copies = Vec::new();
        if self.saved.colours.iter().any(is_renamed) {
            let name = "teleports.csv".to_owned();
            copies = self.write(&[(name.clone(), old[&name].clone())])?;
        }
        copies.extend(self.write(&files)?);
        self.saved = self.atlas.clone();
        Ok(copies)
    }

    fn write(&mut self, files: &[(String, String)]) -> Result<Vec<PathBuf>> {
        let is_ours =
            |name: &str, bytes: &[u8]| self.on_disk.get(name).is_some_and(|known| known == bytes);
        let copies = disk::replace_all(&self.folder, files, is_ours)?;
        self.on_disk
            .extend(files.iter().map(|(name, text)| (name.clone(), text.clone().into_bytes())));
        Ok(copies)
    }
}

fn map_file(name: &str) -> String {
    format!("maps/{name}.csv")
}

/// A floor with a wall around it, in the first colours that mean those.
pub(super) fn room(atlas: &Atlas, name: &str, width: u16, height: u16) -> Map {
    let first = |meaning| atlas.colours.iter().find(|colour| colour.meaning == meaning);
    let index = |meaning| {
        first(meaning).map_or(tickwright_quest::atlas::TRANSPARENT, |colour| colour.index)
    };
    let mut map = Map::filled(name, width, height, index(Meaning::Floor));
    for (x, y) in Shape::Outline.cells((0, 0), (width - 1, height - 1)) {
        map.cells[usize::from(y) * usize::from(width) + usize::from(x)] = index(Meaning::Wall);
    }
    map
}

/// A world that is already beside the new story is used as it is.
fn create(story: &Path) -> Result<()> {
    const PALETTE: [(&str, u32, Meaning); 10] = [
        ("floor", 0xb08d5f, Meaning::Floor),
        ("wall", 0x5b4636, Meaning::Wall),
        ("grass", 0x4f9445, Meaning::Floor),
        ("path", 0xcdb88a, Meaning::Floor),
        ("carpet", 0x8a3b2f, Meaning::Floor),
        ("stone", 0x808088, Meaning::Wall),
        ("wood", 0x6f4a25, Meaning::Wall),
        ("hedge", 0x27572b, Meaning::Wall),
        ("water", 0x2b6ca3, Meaning::Wall),
        ("lamp", 0xffe9a0, Meaning::Lamp),
    ];
    let name = story.file_stem().unwrap_or_default().to_string_lossy();
    if !story.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        return Err(Problem::new("the name of a new quest ends in `.ron`")
            .in_file(story.display())
            .into());
    }
    let folder = story.with_extension("");
    if !folder.join("maps.csv").exists() {
        let mut atlas = Atlas::default();
        for (name, rgb, meaning) in PALETTE {
            let [_, rgb @ ..] = rgb.to_be_bytes();
            atlas.add_colour(Colour { name: name.to_owned(), rgb, meaning, ..Colour::default() });
        }
        atlas.maps.push(room(&atlas, "room", 20, 12));
        atlas.places.push(Place::cell("start", "room", 10, 6));
        disk::replace_all(&folder, &atlas.files(), |_, _| false)?;
    }
    let [title, world] = [&*Map::filled(&name, 0, 0, 0).title, &name].map(disk::ron_text);
    let text =
        include_str!("new.ron").replace("\"WORLD\"", &world).replacen("\"TITLE\"", &title, 1);
    disk::replace(story, text.as_bytes())
}
