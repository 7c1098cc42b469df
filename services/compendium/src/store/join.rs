//! Makes one compendium of crawled and imported records, and links monsters to their spells.

use std::collections::{BTreeMap, btree_map::Entry};

use super::records::{Origin, Records};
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

/// Gives each spell of a monster the exact name of the spell that it means.
fn link(monsters: &mut [Monster], spells: &[Spell]) {
    // `deeperdarkness` and `fire storm` differ from their spells by a blank, `major curse` by order.
    let forms: [fn(&str) -> String; 3] =
        [str::to_owned, |name| names::key(name).replace(' ', ""), names::words];
    let indexes = forms.map(|form| {
        let index: BTreeMap<_, _> = spells.iter().map(|it| (form(&it.name), &it.name)).collect();
        (form, index)
    });
    let resolve = |name: &mut String| {
        if let Some(found) = indexes.iter().find_map(|(form, index)| index.get(&form(name))) {
            name.clone_from(found);
        }
    };
    for monster in monsters {
        monster.spells.iter_mut().for_each(resolve);
        monster.spells = names::each_once(std::mem::take(&mut monster.spells));
        let lists = monster.stats.iter_mut().flat_map(|stats| &mut stats.spell_lists);
        lists.flat_map(|list| &mut list.spells).for_each(|casting| resolve(&mut casting.name));
    }
}
