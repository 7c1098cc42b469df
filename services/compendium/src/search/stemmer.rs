//! Porter's stemmer, with the three amendments that its author made after the paper of 1980: words
//! of two letters are left alone, `bli` takes the place of `abli`, and `logi` becomes `log`.

/// Endings and what replaces them. Where one ends another, the longer comes first.
type Rules = &'static [(&'static str, &'static str)];

const PLURALS: Rules = &[("sses", "ss"), ("ies", "i"), ("ss", "ss"), ("s", "")];
const DOUBLE_SUFFIXES: Rules = &[
    ("ational", "ate"),
    ("tional", "tion"),
    ("enci", "ence"),
    ("anci", "ance"),
    ("izer", "ize"),
    ("bli", "ble"),
    ("alli", "al"),
    ("entli", "ent"),
    ("eli", "e"),
    ("ousli", "ous"),
    ("ization", "ize"),
    ("ation", "ate"),
    ("ator", "ate"),
    ("alism", "al"),
    ("iveness", "ive"),
    ("fulness", "ful"),
    ("ousness", "ous"),
    ("aliti", "al"),
    ("iviti", "ive"),
    ("biliti", "ble"),
    ("logi", "log"),
];
const DERIVATIONS: Rules = &[
    ("icate", "ic"),
    ("ative", ""),
    ("alize", "al"),
    ("iciti", "ic"),
    ("ical", "ic"),
    ("ful", ""),
    ("ness", ""),
];
const SUFFIXES: [&str; 19] = [
    "al", "ance", "ence", "er", "ic", "able", "ible", "ant", "ement", "ment", "ent", "ion", "ou",
    "ism", "ate", "iti", "ous", "ive", "ize",
];

/// The stem of a word of the letters a to z.
pub(super) fn stem(word: &str) -> String {
    let mut word = word.to_owned();
    if word.len() > 2 {
        replace(&mut word, PLURALS, 0);
        drop_participle(&mut word);
        if word.strip_suffix('y').is_some_and(has_vowel) {
            word.pop();
            word.push('i');
        }
        replace(&mut word, DOUBLE_SUFFIXES, 1);
        replace(&mut word, DERIVATIONS, 1);
        drop_suffix(&mut word);
        tidy(&mut word);
    }
    word
}

/// Only the first rule whose ending fits is tried.
fn replace(word: &mut String, rules: Rules, measure_min: usize) {
    let fitting = rules.iter().find_map(|&(old, new)| Some((word.strip_suffix(old)?, new)));
    if let Some((rest, new)) = fitting
        && measure(rest) >= measure_min
    {
        word.replace_range(rest.len().., new);
    }
}

fn drop_participle(word: &mut String) {
    if word.ends_with("eed") {
        return replace(word, &[("eed", "ee")], 1);
    }
    let rest = word.strip_suffix("ed").or_else(|| word.strip_suffix("ing"));
    let Some(rest) = rest.filter(|rest| has_vowel(rest)) else { return };
    word.truncate(rest.len());
    if ["at", "bl", "iz"].iter().any(|end| word.ends_with(end)) {
        word.push('e');
    } else if ends_in_double_consonant(word) {
        if !word.ends_with(['l', 's', 'z']) {
            word.pop();
        }
    } else if measure(word) == 1 && ends_in_short_syllable(word) {
        word.push('e');
    }
}

fn drop_suffix(word: &mut String) {
    if let Some(rest) = SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix))
        && measure(rest) > 1
        && (!word.ends_with("ion") || rest.ends_with(['s', 't']))
    {
        word.truncate(rest.len());
    }
}

fn tidy(word: &mut String) {
    if let Some(rest) = word.strip_suffix('e')
        && measure(rest) > usize::from(ends_in_short_syllable(rest))
    {
        word.pop();
    }
    if word.ends_with("ll") && measure(word) > 1 {
        word.pop();
    }
}

/// Whether each letter is a vowel, as `y` is after a consonant.
fn vowels(word: &str) -> impl Iterator<Item = bool> {
    word.bytes().scan(true, |is_vowel, letter| {
        *is_vowel = b"aeiou".contains(&letter) || letter == b'y' && !*is_vowel;
        Some(*is_vowel)
    })
}

fn has_vowel(word: &str) -> bool {
    vowels(word).any(|is_vowel| is_vowel)
}

/// How many times a consonant follows a vowel.
fn measure(word: &str) -> usize {
    let mut was_vowel = false;
    vowels(word)
        .filter(|&is_vowel| std::mem::replace(&mut was_vowel, is_vowel) && !is_vowel)
        .count()
}

fn ends_in_double_consonant(word: &str) -> bool {
    matches!(word.as_bytes(), [.., a, b] if a == b) && vowels(word).last() == Some(false)
}

fn ends_in_short_syllable(word: &str) -> bool {
    vowels(word).skip(word.len().saturating_sub(3)).eq([false, true, false])
        && !word.ends_with(['w', 'x', 'y'])
}
