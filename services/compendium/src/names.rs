//! Names, reduced to what two spellings of one name have in common.

/// Lower case, with a single blank for each run of anything but letters and digits.
pub(crate) fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The words of [`key`] in sorted order, so that `Badger, Dire` is `Dire Badger`.
pub(crate) fn words(name: &str) -> String {
    let key = key(name);
    let mut words: Vec<&str> = key.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}

/// Refuses what cannot be a name.
pub(crate) fn check(name: &str) -> Result<(), String> {
    const CHARACTERS_MAX: usize = 200;
    if name.chars().nth(CHARACTERS_MAX).is_some() {
        Err(format!("the name is longer than {CHARACTERS_MAX} characters"))
    } else if !name.contains(char::is_alphanumeric) {
        Err("it has no name".into())
    } else {
        Ok(())
    }
}

pub(crate) const QUALIFIERS: [&str; 4] = ["greater", "lesser", "mass", "communal"];

/// A spell's name as spells.json writes it: `Mass Bear's Endurance` is `bear s endurance mass`.
pub(crate) fn spell(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’', '/', ','], " ");
    let mut words: Vec<&str> = name.split_whitespace().collect();
    let qualifiers = words.iter().take_while(|word| QUALIFIERS.contains(word)).count();
    // In `Mass of Worms` it is a noun.
    let is_noun = matches!(words.get(qualifiers), Some(&("of" | "and" | "for" | "to")));
    words.rotate_left(qualifiers.saturating_sub(is_noun.into()));
    words.join(" ")
}

/// The words that a title leaves in lower case.
pub(crate) const SMALL: [&str; 12] =
    ["a", "and", "against", "for", "from", "in", "into", "of", "on", "the", "to", "with"];

/// A printed title without the slips of small capitals: `CLOCKWORK SPY`, `hippopotamus`, `WerewolF`.
pub(crate) fn recased(title: &str) -> String {
    let is_one_case = !title.contains(char::is_lowercase) || !title.contains(char::is_uppercase);
    let mut recased = String::new();
    for word in title.split_inclusive([' ', '-', '/', '(', ',', ')']) {
        let lower = word.to_lowercase();
        let letters = lower.trim_end_matches([' ', '-', '/', '(', ',', ')']);
        let mut last = word.chars().rev().filter(|it| it.is_alphabetic());
        let has_stray = last.next().is_some_and(char::is_uppercase)
            && last.next().is_some_and(char::is_lowercase);
        if !(is_one_case || has_stray) || word.contains(char::is_numeric) {
            recased.push_str(word);
        } else if letters.chars().all(|letter| "ivx".contains(letter)) {
            recased.push_str(&word.to_uppercase());
        } else {
            let capitals = usize::from(recased.is_empty() || !SMALL.contains(&letters));
            recased.extend(lower.chars().take(capitals).flat_map(char::to_uppercase));
            recased.extend(lower.chars().skip(capitals));
        }
    }
    // A few letters change their spelling with their case, and the key must stay.
    if key(&recased) == key(title) { recased } else { title.to_owned() }
}

/// A title for a name that [`spell`] gave: `Bear's Endurance, Mass`.
pub(crate) fn title_of_spell(name: &str) -> String {
    let mut title = String::new();
    let words: Vec<&str> = name.split(' ').collect();
    for (position, &word) in words.iter().enumerate() {
        let is_last = position + 1 == words.len();
        match word {
            _ if position == 0 => {}
            // An apostrophe was here.
            "s" | "" => {
                title.extend(["'", word]);
                continue;
            }
            _ if is_last && QUALIFIERS.contains(&word) => title.push_str(", "),
            _ => title.push(' '),
        }
        let is_numeral = is_last && word.chars().all(|letter| "ivx".contains(letter));
        let is_small = position > 0 && SMALL.contains(&word);
        let capitals = if is_numeral { word.len() } else { usize::from(!is_small) };
        title.extend(word.chars().take(capitals).flat_map(char::to_uppercase));
        title.extend(word.chars().skip(capitals));
    }
    title
}

/// The names in their order, without repeats.
pub(crate) fn each_once(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    names.into_iter().filter(|name| seen.insert(name.clone())).collect()
}
