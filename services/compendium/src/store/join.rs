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

pub(super) fn compendium(records: Records) -> Compendium {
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
    let mut by_words = BTreeMap::new();
    if !imported.is_empty() {
        for (key, monster) in &joined {
            for name in monster.all_names() {
                by_words.entry(names::words(name)).or_insert_with(|| key.clone());
            }
        }
    }
    for ((_, own), record) in imported {
        let other = by_words.get(&names::words(&own)).filter(|_| !joined.contains_key(&own));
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
