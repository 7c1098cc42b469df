//! Small readers for the notation of the books.

use std::str::FromStr;

use crate::model::Dice;

/// One spelling for each of the signs that the books print in several.
pub(super) fn plain(text: &str) -> String {
    let simple = |character| match character {
        '–' | '−' | '‑' | '‐' => '-',
        '×' => 'x',
        '’' | '‘' => '\'',
        other => other,
    };
    text.chars().map(simple).collect()
}

/// Without the punctuation that sets it off from its neighbours. A full stop may be an abbreviation's.
pub(super) fn tidy(text: &str) -> &str {
    text.trim_matches([' ', ',', ';', ':'])
}

pub(super) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Each character outside all brackets, with its place. The outermost brackets are among them.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    text.char_indices().filter(move |&(_, character)| match character {
        '(' | '[' => {
            depth += 1;
            depth == 1
        }
        ')' | ']' => {
            depth = depth.saturating_sub(1);
            depth == 0
        }
        _ => depth == 0,
    })
}

/// The parts between the `separators` that are outside brackets, tidied, and none empty.
pub(super) fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in outside_brackets(text) {
        let found = separators.iter().find(|separator| text[at..].starts_with(**separator));
        if let Some(separator) = found.filter(|_| at >= start) {
            parts.push(tidy(&text[start..at]));
            start = at + separator.len();
        }
    }
    parts.push(tidy(&text[start..]));
    parts.retain(|part| !part.is_empty());
    parts
}

/// The items of a list, which commas or semicolons part.
pub(super) fn items(text: &str) -> Vec<&str> {
    split(text, &[",", ";"])
}

/// The text without its brackets, and what each pair of them holds. One left open runs to the end.
pub(super) fn take_brackets(text: &str) -> (String, Vec<&str>) {
    let (mut outside, mut inside, mut opened) = (String::new(), Vec::new(), None);
    for (at, character) in outside_brackets(text) {
        match character {
            '(' | '[' => opened = Some(at + 1),
            ')' | ']' => inside.extend(opened.take().map(|start| text[start..at].trim())),
            ' ' if outside.ends_with(' ') => {}
            other => outside.push(other),
        }
    }
    inside.extend(opened.map(|start| text[start..].trim()));
    (outside.trim().to_owned(), inside)
}

/// The number that the text opens with, and the rest. It may have a sign if `T` can.
pub(super) fn leading<T: FromStr>(text: &str) -> Option<(T, &str)> {
    let text = text.trim_start();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|character: char| character.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// Like [`leading`], with commas between the thousands.
pub(super) fn leading_grouped(text: &str) -> Option<(u32, &str)> {
    let (mut number, mut rest) = leading::<u32>(text)?;
    while let Some((group, after)) = rest.strip_prefix(',').and_then(leading::<u32>)
        && rest.len() - after.len() == 4
        && !rest.starts_with(", ")
    {
        (number, rest) = (number.checked_mul(1000)?.checked_add(group)?, after);
    }
    Some((number, rest))
}

/// Where each word starts.
pub(super) fn word_starts(text: &str) -> impl Iterator<Item = usize> {
    let mut is_inside = false;
    text.char_indices().filter_map(move |(at, character)| {
        let was_inside = std::mem::replace(&mut is_inside, character.is_alphanumeric());
        (is_inside && !was_inside).then_some(at)
    })
}

/// What follows each place where a word starts with `label`, in any letter case.
pub(super) fn after<'a>(text: &'a str, label: &str) -> impl Iterator<Item = &'a str> {
    word_starts(text).filter_map(move |at| strip_prefix_any_case(&text[at..], label))
}

/// The first number that directly follows `label`.
pub(super) fn number_after<T: FromStr>(text: &str, label: &str) -> Option<T> {
    after(text, label).find_map(|rest| Some(leading(rest.trim_start_matches(':'))?.0))
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    after(text, word).any(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The dice or plain amount that the text opens with, and the words after them.
pub(super) fn leading_dice(text: &str) -> Option<(Dice, &str)> {
    let (count, rest) = leading::<u32>(text)?;
    let sides = rest.strip_prefix(['d', 'D']).filter(|rest| !rest.starts_with([' ', '+', '-']));
    let Some((sides, mut rest)) = sides.and_then(leading::<u32>) else {
        return Some((Dice { count: 0, sides: 0, bonus: count.try_into().ok()? }, rest.trim()));
    };
    let mut bonus = 0;
    if let Some(unsigned) = rest.trim_start().strip_prefix(['+', '-'])
        && let Some((size, after)) = leading::<u16>(unsigned)
        // Of `1d6+1d4`, the second dice are not a bonus.
        && after.strip_prefix('d').and_then(leading::<u32>).is_none()
    {
        bonus = i32::from(size) * if rest.trim_start().starts_with('-') { -1 } else { 1 };
        rest = after;
    }
    (count > 0 && sides > 0).then_some((Dice { count, sides, bonus }, rest.trim()))
}

/// The length that the text opens with, rounded down, and what follows it. The unit may be missing,
/// but none if another word stands in its place, as in `12 m`.
pub(super) fn leading_feet(text: &str) -> Option<(u32, &str)> {
    let (mut feet, mut rest) = leading_grouped(text)?;
    if let Some(after) = rest.strip_prefix("/2") {
        (feet, rest) = (feet / 2, after);
    }
    let halves = ["-1/2", " 1/2", "½", ".5"];
    rest = halves.iter().find_map(|half| rest.strip_prefix(half)).unwrap_or(rest);
    rest = rest.trim_start_matches([' ', '-']);
    let unit =
        ["feet", "foot", "ft.", "ft"].iter().find_map(|unit| strip_prefix_any_case(rest, unit));
    let sequels = [
        "(", ";", ", ", "'", "with ", "w/", "in armor", "long ", "cone", "line", "radius", "burst",
        "spread",
    ];
    let is_bare = matches!(rest, "" | ".") || sequels.iter().any(|word| rest.starts_with(word));
    Some((feet, unit.or(is_bare.then_some(rest))?.trim_start_matches([' ', '-'])))
}
