//! Spell and monster search. docs/compendium-search.md says what a request means.
//!
//! Records are numbered in name order, so a name's prefix is a range and the first results are the
//! lowest bits of a set. Each filter is a few passes over that range, 64 records to a word; only
//! the records that are sent back are ever looked at.

mod answer;
mod filters;
mod index;
mod names;
mod near;
mod request;
mod set;
mod stemmer;
mod terms;
mod text;

use std::{path::Path, time::Instant};

use serde_json::{Value, json};
use tickwright_core::Result;

pub use self::{answer::Answer, request::Request, text::keywords};
use self::{
    answer::{MonsterResult, SpellResult},
    index::{Index, LEVELS},
    names::Names,
    request::{Filters, rating},
    set::Candidates,
    terms::Terms,
};
pub(crate) use self::{
    answer::{Offer, Results},
    index::INDEX,
    request::parse_json,
    text::unread_levels,
};
use crate::{model::Compendium, store::Store};

const CONTAINING_MAX: usize = 24;
const NEAR_MAX: usize = 8;
/// Nearly every name holds a single letter.
const OFFER_LETTERS_MIN: usize = 2;

/// A compendium with its index.
pub struct Searcher {
    pub(crate) compendium: Compendium,
    index: Index,
    /// Whether the folder had no index fit for use, so that one had to be built.
    pub(crate) is_rebuilt: bool,
}

/// The exact answer: how many match, and the places in name order of those that were asked for.
struct Found {
    total: usize,
    places: Vec<usize>,
    stems: Vec<String>,
}

impl Searcher {
    /// Opens a data folder; without one, the built-in sample.
    pub fn open(folder: Option<&Path>) -> Result<Self> {
        let store = Store::open(folder)?;
        let stored = store.derived(&INDEX).and_then(|bytes| Index::from_bytes(&bytes));
        let is_rebuilt = folder.is_some() && stored.is_none();
        let index = stored.unwrap_or_else(|| Index::new(&store.compendium));
        Ok(Self { compendium: store.compendium, index, is_rebuilt })
    }

    /// Only the total and the names of the results: the part of an answer that any engine gives.
    pub fn find(&self, request: &Request) -> (usize, Vec<&str>) {
        let Found { total, places, .. } = self.exact(request);
        (total, places.into_iter().map(|place| self.offer(request, place).name).collect())
    }

    /// The whole answer.
    pub fn answer<'a>(&'a self, request: &'a Request) -> Answer<'a> {
        let started = Instant::now();
        let Found { total, places, stems } = self.exact(request);
        let (names, spells) = (self.names(request), &self.index.spells);
        let starting = names.starting_with(&request.name);
        let (mut by_name, mut containing, mut containing_total, mut near) =
            (starting.len(), Vec::new(), 0, Vec::new());

        if request.name.trim().chars().count() >= OFFER_LETTERS_MIN {
            let mut holders = names.containing(&request.name, names.all());
            holders.remove(&Candidates::all(starting.clone()));
            if starting.is_empty() {
                let mut among = self.filter(request, &stems, names.all());
                among.remove(&holders);
                near = names.near(&request.name, &among, NEAR_MAX);
            }
            if let Filters::Monsters(_) = request.filters {
                by_name += holders.len();
            } else {
                let holders = self.filter(request, &stems, holders);
                containing_total = holders.len();
                containing.extend(holders.iter().take(CONTAINING_MAX));
            }
        }

        let offers =
            |places: Vec<usize>| places.into_iter().map(|at| self.offer(request, at)).collect();
        let forms = stems.iter().filter_map(|stem| spells.stems.position(stem));
        Answer {
            id: &request.id,
            total,
            results: self.results(request, &places),
            filtered_out: by_name - total,
            containing: offers(containing),
            containing_total,
            near: offers(near),
            highlight: forms.flat_map(|at| &spells.forms[at]).map(String::as_str).collect(),
            stems,
            microseconds: started.elapsed().as_micros() as u64,
        }
    }

    /// The values that each filter can take in this compendium, with how many records have each.
    pub(crate) fn facets(&self) -> Value {
        let Index { spells, monsters } = &self.index;
        let entry = |value: Value, count: usize| json!({ "value": value, "count": count });
        let list = |terms: &Terms| {
            Vec::from_iter(terms.iter().map(|(value, records)| entry(value.into(), records.len())))
        };
        let levels = (0..LEVELS).filter_map(|level| {
            Some(entry(level.into(), spells.classes_by_level[level].get("")?.len()))
        });
        let mut ratings = list(&monsters.ratings);
        let worth = |entry: &Value| entry["value"].as_str().and_then(rating).unwrap_or(f64::MAX);
        ratings.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
        json!({
            "spells": self.compendium.spells.len(),
            "monsters": self.compendium.monsters.len(),
            "stat_blocks": self.compendium.monsters.iter().filter(|it| it.stats.is_some()).count(),
            "levels": Vec::from_iter(levels),
            "classes": list(&spells.classes),
            "schools": list(&spells.schools),
            "components": list(&spells.components),
            "crs": ratings,
            "types": list(&monsters.types),
            "subtypes": list(&monsters.subtypes),
        })
    }

    fn names(&self, request: &Request) -> &Names {
        match request.filters {
            Filters::Spells(_) => &self.index.spells.names,
            Filters::Monsters(_) => &self.index.monsters.names,
        }
    }

    fn exact(&self, request: &Request) -> Found {
        let (names, wanted) = (self.names(request), request.offset.saturating_add(request.limit));
        let starting = Candidates::all(names.starting_with(&request.name));
        let mut found = match &request.filters {
            Filters::Spells(filters) => {
                let (spells, stems) = (&self.index.spells, keywords(&filters.misc));
                let matches = spells.filter(filters, &stems, starting);
                let sets = Vec::from_iter(stems.iter().filter_map(|stem| spells.stems.get(stem)));
                Found { total: matches.len(), places: matches.best(&sets, wanted), stems }
            }
            // Monsters are known by the end of a name as well: `dragon` must find an adult red one.
            Filters::Monsters(filters) => {
                let mut holders = match request.name.trim().chars().count() >= OFFER_LETTERS_MIN {
                    true => names.containing(&request.name, names.all()),
                    false => Candidates::all(0..0),
                };
                holders.remove(&starting);
                let [first, then] =
                    [starting, holders].map(|set| self.index.monsters.filter(filters, set));
                let places = first.iter().chain(then.iter()).take(wanted).collect();
                Found { total: first.len() + then.len(), places, stems: Vec::new() }
            }
        };
        found.places.drain(..request.offset.min(found.places.len()));
        found
    }

    fn filter(&self, request: &Request, stems: &[String], candidates: Candidates) -> Candidates {
        match &request.filters {
            Filters::Spells(filters) => self.index.spells.filter(filters, stems, candidates),
            Filters::Monsters(filters) => self.index.monsters.filter(filters, candidates),
        }
    }

    fn offer(&self, request: &Request, place: usize) -> Offer<'_> {
        let record = self.names(request).records[place] as usize;
        match request.filters {
            Filters::Spells(_) => {
                let spell = &self.compendium.spells[record];
                Offer { name: &spell.name, title: &spell.title }
            }
            Filters::Monsters(_) => {
                let name = &self.compendium.monsters[record].name;
                Offer { name, title: name }
            }
        }
    }

    fn results(&self, request: &Request, places: &[usize]) -> Results<'_> {
        let record = |place: usize| self.names(request).records[place] as usize;
        let Compendium { spells, monsters } = &self.compendium;
        match request.filters {
            Filters::Spells(_) => Results::Spells(Vec::from_iter(places.iter().map(|&place| {
                let casters =
                    self.index.spells.casters[place].iter().map(|&at| &monsters[at as usize]);
                SpellResult::new(&spells[record(place)], casters)
            }))),
            Filters::Monsters(_) => Results::Monsters(
                places.iter().map(|&place| MonsterResult::new(&monsters[record(place)])).collect(),
            ),
        }
    }
}
