//! Finds records by their names: by how they start, by words in them, and in spite of typos.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    near::{near, starting_with},
    set::Candidates,
    terms::Terms,
    text::name_key,
};
use crate::names::key as plain_words;

/// A typed word that is shorter counts only at the start of a word.
const INNER_LETTERS_MIN: usize = 3;
/// Nothing is looked for further into a word, which keeps the index linear in the names' length.
const INNER_OFFSET_MAX: usize = 32;

#[derive(Deserialize, Serialize)]
pub(super) struct Names {
    /// For each place in name order, the record's position in the compendium.
    pub(super) records: Vec<u32>,
    keys: Vec<String>,
    words: Terms,
    /// What is left of each word without its first letters, so that a part of it is a prefix.
    endings: Terms,
}

impl Names {
    /// Of each record's name and the other names that it goes by.
    pub(super) fn new<'a>(names: impl Iterator<Item = (&'a String, &'a [String])>) -> Self {
        let entry = |(record, (name, aliases)): (u32, (&String, &[String]))| {
            (name_key(name), record, plain_words(&format!("{name} {}", aliases.join(" "))))
        };
        let mut entries = Vec::from_iter((0..).zip(names).map(entry));
        entries.sort_unstable();
        let words = || entries.iter().map(|(.., words)| words.split_whitespace());
        let (endings, words) =
            (Terms::new(words().map(|words| words.flat_map(endings))), Terms::new(words()));
        let (keys, records) = entries.into_iter().map(|(key, record, _)| (key, record)).unzip();
        Self { records, keys, words, endings }
    }

    pub(super) fn all(&self) -> Candidates {
        Candidates::all(0..self.keys.len())
    }

    /// The places of the names that start with what was typed.
    pub(super) fn starting_with(&self, typed: &str) -> Range<usize> {
        starting_with(&self.keys, &name_key(typed))
    }

    /// Those of `among` whose names hold every typed word, in any order.
    pub(super) fn containing(&self, typed: &str, mut among: Candidates) -> Candidates {
        for word in plain_words(typed).split(' ') {
            let starts = if word.is_empty() { &[] } else { self.words.starting_with(word) };
            let is_long = word.len() >= INNER_LETTERS_MIN;
            let parts = if is_long { self.endings.starting_with(word) } else { &[] };
            among.keep_any(starts.iter().chain(parts));
        }
        among
    }

    /// Up to `wanted` of `among` that may be what was meant, the likeliest first: names that start
    /// almost as typed, then names with a word like each typed word.
    pub(super) fn near(&self, typed: &str, among: &Candidates, wanted: usize) -> Vec<usize> {
        let mut runs = near(&self.keys, &name_key(typed));
        // Of two as near, the shorter has less that is still to be typed.
        runs.sort_by_key(|(slips, places)| (*slips, self.keys[places.start].len()));
        let starts =
            runs.into_iter().flat_map(|(_, places)| places).filter(|&at| among.contains(at));
        let mut found = Vec::from_iter(starts.take(wanted));
        if found.len() < wanted {
            let mut alike = among.clone();
            for word in plain_words(typed).split(' ') {
                let mut runs = near(&self.words.values, word);
                runs.extend(
                    (!word.is_empty()).then(|| (0, starting_with(&self.words.values, word))),
                );
                alike.keep_any(runs.into_iter().flat_map(|(_, words)| &self.words.postings[words]));
            }
            let others = alike.iter().filter(|at| !found.contains(at)).take(wanted - found.len());
            found.extend(Vec::from_iter(others));
        }
        found
    }
}

fn endings(word: &str) -> impl Iterator<Item = &str> {
    let endings = word.char_indices().skip(1).take(INNER_OFFSET_MAX).map(|(at, _)| &word[at..]);
    endings.filter(|ending| ending.len() >= INNER_LETTERS_MIN)
}
