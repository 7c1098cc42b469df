//! Guesses what a misspelt word was meant to be.

use super::symbols::Keyword;

/// Comparing takes quadratic time, so huge names and huge tables get no full search.
const NAME_BYTES_MAX: usize = 64;
const CANDIDATES_MAX: usize = 2000;

/// The candidate fewest edits away, if it is close enough to be a slip. Letter case is free.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > NAME_BYTES_MAX {
        return None;
    }
    let word = word.to_ascii_lowercase();
    let edits_max = (word.len() / 3).min(3);
    candidates
        .take(CANDIDATES_MAX)
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= edits_max)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(edits, _)| edits <= edits_max)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

pub(crate) fn nearest_keyword(word: &str) -> Option<&'static str> {
    // Swapped letters are the likeliest slip: `jpm` is JMP, although JMZ is as few edits away.
    let letters = |word: &str| {
        let mut letters = word.to_ascii_uppercase().into_bytes();
        letters.sort_unstable();
        letters
    };
    let names = || Keyword::all().map(|(name, _)| name);
    let shuffled = names().find(|name| name.len() == word.len() && letters(name) == letters(word));
    shuffled.or_else(|| nearest(word, names()))
}

/// The end of a message, or nothing if there is no guess.
pub(crate) fn did_you_mean(guess: Option<&str>) -> String {
    guess.map_or_else(String::new, |guess| format!("; did you mean `{guess}`?"))
}
