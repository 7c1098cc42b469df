//! Gives each spell of a monster the exact name of the spell that it means.

use std::{cell::LazyCell, collections::BTreeMap};

use crate::{
    model::{Monster, Spell},
    names,
};

/// What two spellings have in common, the closest likeness first: all of it; all but the blanks
/// (`deeperdarkness`); all but a plural (`dancing light`).
const FORMS: [fn(&str) -> String; 3] = [
    str::to_owned,
    |name| names::key(name).replace(' ', ""),
    |name| names::key(name).trim_end_matches('s').to_owned(),
];

pub(super) fn link(monsters: &mut [Monster], spells: &[Spell]) {
    let mut indexes = FORMS.map(|form| {
        BTreeMap::from_iter(spells.iter().map(|spell| (form(&spell.name), &spell.name)))
    });
    // `Geas/Quest` goes by either name.
    for spell in spells.iter().filter(|spell| !spell.title.contains(' ')) {
        for name in spell.title.split('/').filter(|name| *name != spell.title) {
            indexes[0].entry(name.to_lowercase()).or_insert(&spell.name);
        }
    }
    // `major curse` is `curse major`. No other order will do: `flesh to stone` is not its reverse.
    for spell in spells {
        if let Some((start, last)) = spell.name.rsplit_once(' ') {
            indexes[0].entry(format!("{last} {start}")).or_insert(&spell.name);
        }
    }
    let (mut abbreviations, by_word) = (BTreeMap::new(), LazyCell::new(|| names_by_word(spells)));
    let mut resolve = |name: &mut String| {
        let mut forms = FORMS.iter().zip(&indexes);
        let found = forms.find_map(|(form, index)| index.get(&form(name)).copied()).or_else(|| {
            name.contains(". ").then_some(())?;
            *abbreviations.entry(name.clone()).or_insert_with(|| written_out(name, &by_word))
        });
        if let Some(found) = found {
            name.clone_from(found);
        }
    };
    for monster in monsters {
        monster.spells.iter_mut().for_each(&mut resolve);
        monster.spells = names::each_once(std::mem::take(&mut monster.spells));
        let lists = monster.stats.iter_mut().flat_map(|stats| &mut stats.spell_lists);
        lists.flat_map(|list| &mut list.spells).for_each(|casting| resolve(&mut casting.name));
    }
}

/// The names that hold each word. Under the empty word are all of them.
fn names_by_word(spells: &[Spell]) -> BTreeMap<&str, Vec<&String>> {
    let mut by_word = BTreeMap::<_, Vec<_>>::new();
    for Spell { name, .. } in spells {
        for word in name.split(' ').chain([""]) {
            let names = by_word.entry(word).or_default();
            if names.last() != Some(&name) {
                names.push(name);
            }
        }
    }
    by_word
}

/// The spell that `inflict crit. wounds` or `g. teleport` stands for, if only one fits.
fn written_out<'a>(short: &str, by_word: &BTreeMap<&str, Vec<&'a String>>) -> Option<&'a String> {
    let short: Vec<&str> = short.split(' ').collect();
    let fits = |words: &[&str]| {
        short.iter().zip(words).all(|(short, word)| {
            short.strip_suffix('.').map_or(short == word, |start| word.starts_with(start))
        })
    };
    let whole_words = short.iter().copied().filter(|word| !word.ends_with('.')).chain([""]);
    let holders = whole_words.map(|word| by_word.get(word).map_or(&[][..], Vec::as_slice));
    let mut fitting = holders.min_by_key(|names| names.len())?.iter().copied().filter(|name| {
        if name.split(' ').count() != short.len() {
            return false;
        }
        let mut words: Vec<&str> = name.split(' ').collect();
        let fits_as_stored = fits(&words);
        words.rotate_right(1);
        fits_as_stored || (names::QUALIFIERS.contains(&words[0]) && fits(&words))
    });
    fitting.next().filter(|_| fitting.next().is_none())
}
