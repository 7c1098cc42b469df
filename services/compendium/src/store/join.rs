//! Makes one compendium of crawled and imported records, and links monsters to their spells.

use std::collections::{BTreeMap, btree_map::Entry};

use super::{
    link::link,
    records::{Origin, Records},
};
use crate::{
    model::{Compendium, Monster, Spell},
    names,
};

pub(super) fn compendium(mut records: Records) -> Compendium {
    let titles = records.spells.iter_mut().map(|((origin, _), it)| (origin, &mut it.title));
    let names = records.monsters.iter_mut().map(|((origin, _), it)| (origin, &mut it.name));
    for (_, title) in titles.chain(names).filter(|(origin, _)| **origin == Origin::Crawled) {
        *title = names::recased(title);
    }
    let mut spells = spells(records.spells);
    spells.sort_by(|a, b| a.name.cmp(&b.name));
    let mut monsters = monsters(records.monsters);
    link(&mut monsters, &spells);
    Compendium { spells, monsters }
}

/// An imported spell outranks a crawled one: its Level has the classes of later books, and it spells
/// out the lines that a page leaves to "functions like". Only a page has the title as printed.
fn spells(records: BTreeMap<(Origin, String), Spell>) -> Vec<Spell> {
    let mut joined = BTreeMap::new();
    for ((_, key), mut spell) in records {
        if let Some(crawled) = joined.remove(&key) {
            let Spell { title, url, school, level, components, details, description, .. } = crawled;
            let or = |own: String, other| if own.is_empty() { other } else { own };
            spell = Spell {
                name: spell.name,
                title,
                url: spell.url.or(url),
                school: or(spell.school, school),
                level: or(spell.level, level),
                components: if spell.components.is_empty() { components } else { spell.components },
                details: if spell.details.is_empty() { details } else { spell.details },
                description: or(spell.description, description),
            };
        }
        joined.insert(key, spell);
    }
    joined.into_values().collect()
}

/// A record of monsters.json that names a stat block gives it only its name and its address: such a
/// record lists the spells that a page mentions, and the stat block those that the creature casts.
fn monsters(records: BTreeMap<(Origin, String), Monster>) -> Vec<Monster> {
    let (crawled, imported): (Vec<_>, Vec<_>) =
        records.into_iter().partition(|((origin, _), _)| *origin == Origin::Crawled);
    let mut joined: BTreeMap<_, _> = crawled.into_iter().map(|((_, key), it)| (key, it)).collect();
    let blocks = if imported.is_empty() { Blocks::default() } else { Blocks::of(&joined) };
    for ((_, own), record) in imported {
        let other = if joined.contains_key(&own) { None } else { blocks.named_by(&record) };
        match joined.entry(other.cloned().unwrap_or(own)) {
            Entry::Vacant(place) => drop(place.insert(record)),
            Entry::Occupied(mut found) => {
                let monster = found.get_mut();
                monster.add_alias(&record.name);
                monster.url = monster.url.take().or(record.url);
            }
        }
    }
    joined.into_values().collect()
}

/// What two spellings of a name have in common, the closest likeness first: the words; the words
/// without a possessive (`wizard shackle`); the letters (`dziriak`).
const FORMS: [fn(&str) -> String; 3] = [
    names::words,
    |name| names::words(&name.replace("'s ", " ")),
    |name| names::key(name).replace(' ', ""),
];

/// In a shorter name, one other letter makes another creature: `bat`, `cat`, `rat`.
const MISPRINT_BYTES_MIN: usize = 6;

/// The keys of the stat blocks, by what an imported record may call them.
#[derive(Default)]
struct Blocks {
    by_form: [BTreeMap<String, String>; 3],
    /// The words of each name on a page, and its key.
    by_page: BTreeMap<String, Vec<(String, String)>>,
}

impl Blocks {
    fn of(crawled: &BTreeMap<String, Monster>) -> Self {
        let mut blocks = Self::default();
        for (key, monster) in crawled {
            for (form, index) in FORMS.iter().zip(&mut blocks.by_form) {
                for name in monster.all_names() {
                    index.entry(form(name)).or_insert_with(|| key.clone());
                }
            }
            if let Some(page) = monster.page() {
                let names = monster.all_names().map(|name| (names::words(name), key.clone()));
                blocks.by_page.entry(page).or_default().extend(names);
            }
        }
        blocks
    }

    fn named_by(&self, record: &Monster) -> Option<&String> {
        let mut forms = FORMS.iter().zip(&self.by_form);
        let found = forms.find_map(|(form, index)| index.get(&form(&record.name)));
        found.or_else(|| self.misprinted_by(record))
    }

    /// The only block on the record's own page whose name is one slip away.
    fn misprinted_by(&self, record: &Monster) -> Option<&String> {
        let words = names::words(&record.name);
        let mut near = self.by_page.get(&record.page()?)?.iter().filter(|(name, _)| {
            name.len() >= MISPRINT_BYTES_MIN
                && name.len().abs_diff(words.len()) <= 1
                && name.matches(char::is_numeric).eq(words.matches(char::is_numeric))
                && strsim::osa_distance(name, &words) <= 1
        });
        let (_, key) = near.next()?;
        near.all(|(_, other)| other == key).then_some(key)
    }
}
