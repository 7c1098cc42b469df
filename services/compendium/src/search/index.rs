//! What is worked out from the records once, and stored beside them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{names::Names, terms::Terms, text};
use crate::{
    model::{Compendium, StatBlock},
    store::Derived,
};

/// Raise it whenever the layout or the reading of any text changes: it seeds the checksum, so an
/// index of another version is built again as a damaged one is.
const VERSION: u64 = 1;

pub(super) const LEVELS: usize = 10;

/// The index as a file of the data folder.
pub(crate) const INDEX: Derived =
    Derived { file: "search.index", build: |compendium| Index::new(compendium).to_bytes() };

#[derive(Deserialize, Serialize)]
pub(super) struct Index {
    pub(super) spells: SpellIndex,
    pub(super) monsters: MonsterIndex,
}

#[derive(Deserialize, Serialize)]
pub(super) struct SpellIndex {
    pub(super) names: Names,
    pub(super) classes: Terms,
    /// For each level, the spells that have it for each class, and under `""` for any class.
    pub(super) classes_by_level: [Terms; LEVELS],
    pub(super) schools: Terms,
    pub(super) components: Terms,
    pub(super) stems: Terms,
    /// For each of `stems`, the words of the descriptions that have it.
    pub(super) forms: Vec<Vec<String>>,
    /// For each spell, the positions in the compendium of the monsters that list it.
    pub(super) casters: Vec<Vec<u32>>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct MonsterIndex {
    pub(super) names: Names,
    pub(super) ratings: Terms,
    pub(super) types: Terms,
    pub(super) subtypes: Terms,
}

impl Index {
    pub(super) fn new(compendium: &Compendium) -> Self {
        Self { spells: SpellIndex::new(compendium), monsters: MonsterIndex::new(compendium) }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("every list knows its length");
        bytes.extend(xxh3_64_with_seed(&bytes, VERSION).to_le_bytes());
        bytes
    }

    /// None if the bytes are damaged, or of another version.
    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (bytes, checksum) = bytes.split_last_chunk()?;
        let is_whole = xxh3_64_with_seed(bytes, VERSION) == u64::from_le_bytes(*checksum);
        is_whole.then(|| postcard::from_bytes(bytes).ok())?
    }
}

impl SpellIndex {
    fn new(compendium: &Compendium) -> Self {
        let names = Names::new(compendium.spells.iter().map(|spell| (&spell.name, &[][..])));
        let spells = || names.records.iter().map(|&record| &compendium.spells[record as usize]);

        let pairs = Vec::from_iter(spells().map(|spell| text::class_levels(&spell.level)));
        let classes_at = |level: usize| {
            Terms::new(pairs.iter().map(|pairs| {
                let fitting = pairs.iter().filter(move |pair| usize::from(pair.1) == level);
                fitting.flat_map(|(class, _)| [class, ""])
            }))
        };

        let mut casters = BTreeMap::<&str, Vec<u32>>::new();
        for (record, monster) in (0..).zip(&compendium.monsters) {
            for spell in BTreeSet::from_iter(&monster.spells) {
                casters.entry(spell).or_default().push(record);
            }
        }

        let (stems, forms) =
            stems(spells().map(|spell| spell.description.to_lowercase()).collect());
        Self {
            classes: Terms::new(pairs.iter().map(|pairs| pairs.iter().map(|(class, _)| class))),
            classes_by_level: std::array::from_fn(classes_at),
            schools: Terms::new(spells().map(|spell| text::school(&spell.school))),
            components: Terms::new(spells().map(|spell| &spell.components)),
            casters: spells()
                .map(|spell| casters.remove(&*spell.name).unwrap_or_default())
                .collect(),
            stems,
            forms,
            names,
        }
    }
}

/// The stems of descriptions in lower case, and the words that have each.
fn stems(descriptions: Vec<String>) -> (Terms, Vec<Vec<String>>) {
    let mut stem_of = BTreeMap::new();
    for word in descriptions.iter().flat_map(|description| text::words(description)) {
        stem_of.entry(word).or_insert_with(|| text::keyword(word));
    }
    let stems = Terms::new(
        descriptions.iter().map(|it| text::words(it).filter_map(|word| stem_of[word].as_ref())),
    );
    let mut forms = vec![Vec::new(); stems.values.len()];
    for (word, stem) in stem_of {
        if let Some(at) = stem.and_then(|stem| stems.position(&stem)) {
            forms[at].push(word.to_owned());
        }
    }
    (stems, forms)
}

impl MonsterIndex {
    fn new(compendium: &Compendium) -> Self {
        let monsters = &compendium.monsters;
        let names =
            Names::new(monsters.iter().map(|monster| (&monster.name, &monster.aliases[..])));
        let terms = |values: fn(&StatBlock) -> &[String]| {
            let blocks =
                names.records.iter().map(|&record| monsters[record as usize].stats.as_deref());
            Terms::new(blocks.map(|stats| stats.map(values).unwrap_or_default()))
        };
        Self {
            ratings: terms(|stats| stats.cr.as_slice()),
            types: terms(|stats| stats.creature_type.as_slice()),
            subtypes: terms(|stats| &stats.subtypes),
            names,
        }
    }
}
