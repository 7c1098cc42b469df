//! A scenario's words for kinds of damage and of creature.

use std::collections::BTreeMap;

use super::Reader;
use crate::{scenario::MonsterEntry, tabletop::profile::Words};

/// A weapon of one of these kinds deals energy, which damage reduction does not stop.
const ENERGIES: [&str; 8] =
    ["acid", "cold", "electricity", "fire", "force", "negative", "positive", "sonic"];
const WORDS_MAX: usize = u64::BITS as usize;

/// The words that some rule asks about. No other can make a difference, so no other gets a bit.
pub(super) struct Vocabulary(BTreeMap<String, Words>);

impl Default for Vocabulary {
    fn default() -> Self {
        let fixed =
            [("weapon", Words::WEAPON), ("critical", Words::CRITICAL), ("healing", Words::HEALING)];
        Self(fixed.map(|(word, bit)| (word.to_owned(), bit)).into())
    }
}

fn plain(word: &str) -> String {
    Vec::from_iter(word.split_whitespace()).join(" ").to_lowercase()
}

/// `good and silver or epic` is two alternatives, of two words and of one.
pub(super) fn alternatives(text: &str) -> Vec<Vec<String>> {
    // The blanks make a dangling `and` leave an empty word, which is reported.
    let text = format!(" {} ", plain(text));
    text.split(" or ").map(|all| format!(" {all} ").split(" and ").map(plain).collect()).collect()
}

impl Vocabulary {
    pub(super) fn known<'a>(&self, words: impl IntoIterator<Item = &'a String>) -> Words {
        let known = words.into_iter().filter_map(|word| self.0.get(&plain(word)));
        Words(known.fold(0, |all, word| all | word.0))
    }

    pub(super) fn of_weapon(&self, kinds: &[String]) -> Words {
        let is_energy = kinds.iter().any(|kind| ENERGIES.contains(&&*plain(kind)));
        Words(self.known(kinds).0 | if is_energy { 0 } else { Words::WEAPON.0 })
    }
}

impl Reader<'_, '_, '_> {
    /// Gives a bit to each word that a monster's rules ask about.
    pub(super) fn learn_words(&mut self, path: &str, entry: &MonsterEntry) {
        let mut learn = |field: &str, word: &String| self.learn(&format!("{path}.{field}"), word);
        entry.immune.iter().for_each(|word| learn("immune", word));
        entry.vulnerable.iter().for_each(|word| learn("vulnerable", word));
        entry.resist.keys().for_each(|word| learn("resist", word));
        entry.favored.keys().for_each(|word| learn("favored", word));
        let reductions = entry.reduction.iter().enumerate();
        let reductions =
            reductions.map(|(number, rule)| (format!("reduction.{number}.unless"), rule));
        let regeneration =
            entry.regeneration.iter().map(|rule| ("regeneration.unless".to_owned(), rule));
        for (field, rule) in reductions.chain(regeneration) {
            let words = rule.unless.iter().flat_map(|text| alternatives(text)).flatten();
            words.for_each(|word| learn(&field, &word));
        }
        for (field, weapon) in entry.weapons() {
            for (number, extra) in weapon.extra.iter().enumerate() {
                extra
                    .only
                    .iter()
                    .for_each(|word| learn(&format!("{field}.extra.{number}.only"), word));
            }
        }
        for (number, skill) in entry.skills.iter().enumerate() {
            skill.only.iter().for_each(|word| learn(&format!("skills.{number}.only"), word));
        }
    }

    fn learn(&mut self, path: &str, word: &str) {
        let (word, words) = (plain(word), &mut self.vocabulary.0);
        if word.is_empty() || word.contains(',') {
            let help = "write one word or name each, and in `unless` join them with `and` and `or`";
            let message = match word.is_empty() {
                true => "a kind or trait is missing".to_owned(),
                false => format!("`{word}` is no kind or trait"),
            };
            self.checker.fault(path, message, help.to_owned());
        } else if words.len() < WORDS_MAX {
            let bit = Words(1 << words.len());
            words.entry(word).or_insert(bit);
        } else if !words.contains_key(&word) {
            let message = format!(
                "with `{word}`, the battle's rules ask about more than {WORDS_MAX} kinds and traits"
            );
            self.checker.fault(path, message, None);
        }
    }
}
