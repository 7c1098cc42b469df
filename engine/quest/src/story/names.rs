//! What the names in a story stand for.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_core::{Problem, text::suggest};

use super::{BUILT_IN, Probe, Slot, condition::is_reserved, source::QuestFile};
use crate::{
    atlas::Atlas,
    geometry::{Area, Spot},
};

/// The names of one kind, each with its position among them or its slot.
pub(super) struct Kind {
    noun: &'static str,
    numbers: BTreeMap<String, usize>,
}

impl Kind {
    fn new<'a>(noun: &'static str, names: impl Iterator<Item = &'a String>, first: usize) -> Self {
        Self { noun, numbers: names.cloned().zip(first..).collect() }
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub(super) fn get(&self, name: &str) -> Result<usize, Problem> {
        self.find(name).ok_or_else(|| unknown(self.noun, name, self.numbers.keys()))
    }
}

fn unknown<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Problem {
    let known = known.map(String::as_str).filter(|name| !name.is_empty());
    Problem::new(format!("there is no {noun} `{name}`")).with_help(suggest(name, known))
}

pub(super) struct Names<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) counters: Vec<String>,
    // These four give slots.
    pub(super) items: Kind,
    pub(super) secrets: Kind,
    pub(super) doors: Kind,
    pub(super) countdowns: Kind,
    // These three give positions.
    pub(super) characters: Kind,
    pub(super) scripts: Kind,
    pub(super) endings: Kind,
    pub(super) door_areas: BTreeMap<String, Area>,
    pub(super) flags: BTreeMap<String, Slot>,
    pub(super) probes: Vec<(Slot, Probe)>,
    /// The counters that some step can make other than 0.
    pub(super) raised: BTreeSet<Slot>,
    /// The flags that were read since this was last emptied.
    pub(super) flags_read: Vec<Slot>,
}

impl<'a> Names<'a> {
    pub(super) fn new(source: &QuestFile, atlas: &'a Atlas) -> Self {
        let mut counters = BUILT_IN.map(str::to_owned).to_vec();
        let mut counted = |noun: &'static str, names: Vec<&String>| {
            let kind = Kind::new(noun, names.iter().copied(), counters.len());
            counters.extend(names.iter().map(|name| format!("{noun}:{name}")));
            kind
        };
        Self {
            atlas,
            items: counted("item", source.items.keys().collect()),
            secrets: counted("secret", source.secrets.keys().collect()),
            doors: counted("door", source.doors.keys().collect()),
            countdowns: counted("countdown", source.countdowns.keys().collect()),
            characters: Kind::new("character", source.characters.keys(), 0),
            scripts: Kind::new("script", source.scripts.keys(), 0),
            endings: Kind::new("ending", source.endings.keys(), 0),
            counters,
            door_areas: BTreeMap::new(),
            flags: BTreeMap::new(),
            probes: Vec::new(),
            raised: BTreeSet::new(),
            flags_read: Vec::new(),
        }
    }

    pub(super) fn counter(&mut self, name: String) -> Slot {
        self.counters.push(name);
        self.counters.len() - 1
    }

    /// A flag's slot. Naming a flag is what creates it.
    pub(super) fn flag(&mut self, name: &str) -> Result<Slot, Problem> {
        if let Some(&slot) = self.flags.get(name) {
            return Ok(slot);
        }
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
        if !is_name {
            return Err(Problem::new(format!("`{name}` cannot name a flag")).with_help(
                "start with a letter, and use letters, digits, `_` and `-`".to_owned(),
            ));
        }
        if is_reserved(name) {
            return Err(Problem::new(format!("`{name}` is a word of conditions, and no flag")));
        }
        if self.items.find(name).is_some() {
            return Err(Problem::new(format!("`{name}` is an item, and no flag"))
                .with_help("use `Give` and `Take`".to_owned()));
        }
        let slot = self.counter(name.to_owned());
        self.flags.insert(name.to_owned(), slot);
        Ok(slot)
    }

    pub(super) fn probe(&mut self, probe: Probe) -> Slot {
        if let Some((slot, _)) = self.probes.iter().find(|(_, known)| *known == probe) {
            return *slot;
        }
        let slot = self.counter(probe.to_string());
        self.probes.push((slot, probe));
        slot
    }

    pub(super) fn map(&self, name: &str) -> Result<u16, Problem> {
        let names = self.atlas.maps.iter().map(|map| &map.name);
        self.atlas.find_map(name).map(|map| map as u16).ok_or_else(|| unknown("map", name, names))
    }

    pub(super) fn colour(&self, name: &str) -> Result<i16, Problem> {
        let names = self.atlas.colours.iter().map(|colour| &colour.name);
        self.atlas.find_colour(name).ok_or_else(|| unknown("colour", name, names))
    }

    /// A named place, a door, `map:x,y` or `map:x,y-x,y`.
    pub(super) fn area(&self, text: &str) -> Result<Area, Problem> {
        let places = &self.atlas.places;
        if let Some(place) = places.iter().find(|place| place.name.eq_ignore_ascii_case(text)) {
            let corner = Spot { map: self.map(&place.map)?, x: place.x, y: place.y };
            return Ok(Area { corner, width: place.width, height: place.height });
        }
        let Some((map, cells)) = text.split_once(':') else {
            let names = places.iter().map(|place| &place.name).chain(self.door_areas.keys());
            return self.door_areas.get(text).copied().ok_or_else(|| unknown("place", text, names));
        };
        let map = self.map(map.trim())?;
        let cell = |cell: &str| {
            let pair = cell.split_once(',');
            let read = pair.and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
            let (x, y) = read.ok_or_else(|| {
                Problem::new(format!("`{text}` is not a place"))
                    .with_help("write `map:x,y`, or `map:x,y-x,y` for a rectangle".to_owned())
            })?;
            let map = &self.atlas.maps[usize::from(map)];
            map.offset(x, y).map(|_| (x, y)).ok_or_else(|| Problem::new(map.lacks(x, y)))
        };
        let (first, last) = cells.split_once('-').unwrap_or((cells, cells));
        let ((left, top), (right, bottom)) = (cell(first)?, cell(last)?);
        let corner = Spot { map, x: left.min(right), y: top.min(bottom) };
        Ok(Area { corner, width: left.abs_diff(right) + 1, height: top.abs_diff(bottom) + 1 })
    }
}
