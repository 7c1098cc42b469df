//! How names, descriptions and the `Level` and `School` lines are read, in the data and in a request.

use super::stemmer::stem;

const STEM_LETTERS_MIN: usize = 3;

/// A name as it is compared: in lower case, with one space between its words.
pub(super) fn name_key(name: &str) -> String {
    let is_gap = |letter: char| letter.is_whitespace() || "'’‘/,".contains(letter);
    let mut key = String::with_capacity(name.len());
    for word in name.to_lowercase().split(is_gap).filter(|word| !word.is_empty()) {
        key.extend((!key.is_empty()).then_some(' '));
        key.push_str(word);
    }
    key
}

/// The words of a text in lower case that may be keywords.
pub(super) fn words(lower_case: &str) -> impl Iterator<Item = &str> {
    lower_case.split(|letter: char| !letter.is_ascii_lowercase()).filter(|word| !word.is_empty())
}

/// The stem that a word is indexed under, unless it says too little.
pub(super) fn keyword(word: &str) -> Option<String> {
    let is_telling = word.len() >= STEM_LETTERS_MIN && !is_stop_word(word);
    is_telling.then(|| stem(word)).filter(|stem| stem.len() >= STEM_LETTERS_MIN)
}

/// The stems that a text is searched by, each once, in the order of their first use.
///
/// ```
/// let stems = tickwright_compendium::search::keywords("The dragons, and a dragon's healing!");
/// assert_eq!(stems, ["dragon", "heal"]);
/// ```
pub fn keywords(text: &str) -> Vec<String> {
    let mut stems = Vec::new();
    for stem in words(&text.to_lowercase()).filter_map(keyword) {
        if !stems.contains(&stem) {
            stems.push(stem);
        }
    }
    stems
}

/// English function words. Those under three letters need no listing: their stems are too short.
#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(word,
        // Pronouns
        "myself" | "our" | "ours" | "ourselves" | "you" | "your" | "yours" | "yourself" | "yourselves"
        | "him" | "his" | "himself" | "she" | "her" | "hers" | "herself" | "its" | "itself"
        | "they" | "them" | "their" | "theirs" | "themselves"
        // Determiners and words of quantity
        | "the" | "this" | "that" | "these" | "those" | "all" | "any" | "both" | "each" | "few"
        | "more" | "most" | "other" | "own" | "same" | "some" | "such"
        // Question words
        | "who" | "whom" | "what" | "which" | "when" | "where" | "why" | "how"
        // Auxiliary verbs
        | "are" | "was" | "were" | "been" | "being" | "have" | "has" | "had" | "having"
        | "does" | "did" | "doing" | "can" | "will" | "should"
        // What an apostrophe leaves of their negatives
        | "ain" | "isn" | "aren" | "wasn" | "weren" | "hasn" | "haven" | "hadn" | "don" | "doesn"
        | "didn" | "won" | "shan" | "couldn" | "shouldn" | "wouldn" | "mightn" | "mustn" | "needn"
        // Prepositions
        | "about" | "above" | "after" | "against" | "before" | "below" | "between" | "down"
        | "during" | "for" | "from" | "into" | "off" | "out" | "over" | "through" | "under" | "with"
        // Conjunctions
        | "and" | "because" | "but" | "nor" | "than" | "until" | "while"
        // Adverbs
        | "again" | "further" | "here" | "there" | "just" | "not" | "now" | "once" | "only" | "then"
        | "too" | "very"
    )
}

/// The first word of a `School` line, in lower case.
pub(super) fn school(line: &str) -> Option<String> {
    line.split(|letter: char| !letter.is_alphabetic())
        .find(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// Each class of a `Level` line with its level. A piece that is not classes and a digit is dropped.
pub(super) fn class_levels(line: &str) -> Vec<(String, u8)> {
    line.to_lowercase().split(',').filter_map(piece).flatten().collect()
}

/// The pieces of a `Level` line that [`class_levels`] drops, so that no filter finds them.
pub(crate) fn unread_levels(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|text| !text.is_empty() && piece(text).is_none())
}

/// In `sorcerer/wizard 2`, a class without a digit has that of the next.
fn piece(piece: &str) -> Option<Vec<(String, u8)>> {
    let mut level = None;
    let pair = |part: &str| {
        let mut words = Vec::from_iter(part.split_whitespace());
        if let &[digit @ b'0'..=b'9'] = words.last()?.as_bytes() {
            level = Some(digit - b'0');
            words.pop();
        }
        let is_word = |word: &&str| word.chars().all(|it| it.is_alphabetic() || "-'’".contains(it));
        (!words.is_empty() && words.iter().all(is_word)).then_some((words.join(" "), level?))
    };
    piece.rsplit('/').map(pair).collect()
}
