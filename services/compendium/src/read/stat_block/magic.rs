//! Lists of spells and spell-like abilities.

use super::Unread;
use crate::{
    model::{Casting, SpellList, Uses},
    names,
    read::text::{items, leading, number_after, outside_brackets, split, take_brackets, tidy},
};

const METAMAGIC: [&str; 8] = [
    "quickened",
    "empowered",
    "maximized",
    "extended",
    "enlarged",
    "widened",
    "heightened",
    "stilled",
];

/// What stands before a row's dash.
#[derive(Default)]
struct Row {
    level: Option<u32>,
    uses: Uses,
}

/// Reads the start of `3/day—heal` or `2nd (5/day)—web`, and gives the rest.
fn row(text: &str) -> Option<(Row, &str)> {
    let dashes = outside_brackets(text).take(40).filter(|(_, dash)| matches!(dash, '—' | '-'));
    dashes.into_iter().find_map(|(at, dash)| {
        let head = text[..at].to_lowercase().replace("at-will", "at will");
        let (outside, inside) = take_brackets(&head);
        let level = leading::<u32>(&outside)
            .filter(|(_, rest)| matches!(*rest, "" | "st" | "nd" | "rd" | "th"))
            .map(|(level, _)| level);
        let uses = match (level, inside.first()) {
            (Some(_), Some(&"at will")) => Uses::AtWill,
            (Some(_), Some(slots)) => leading(slots).map_or(Uses::Unknown, |(n, _)| Uses::Slots(n)),
            (Some(_), None) => Uses::PerDay(1),
            (None, _) if outside == "constant" => Uses::Constant,
            (None, _) if outside == "at will" => Uses::AtWill,
            (None, _) => match leading::<u32>(&outside)? {
                (times, "/day") => Uses::PerDay(times),
                (_, period) if period.starts_with('/') => Uses::Other(outside),
                (points, " pe") => Uses::Other(format!("{points} PE")),
                _ => return None,
            },
        };
        Some((Row { level, uses }, &text[at + dash.len_utf8()..]))
    })
}

pub(super) fn opens_row(text: &str) -> bool {
    row(text).is_some()
}

/// Reads a list's title and its rows, which semicolons join.
pub(super) fn read(text: &str, unread: &mut Unread) -> SpellList {
    // Some pages have the name of the dash after it.
    let text = &text.replace("—mdash;", "—");
    let first_row = outside_brackets(text).find(|&(at, _)| {
        text[..at].ends_with([' ', ')', ';'])
            && !text[at..].starts_with([' ', '('])
            && opens_row(&text[at..])
    });
    let (heading, rows) = text.split_at(first_row.map_or(text.len(), |(at, _)| at));
    let title = heading.split(['(', ';']).next().unwrap_or_default();
    let mut list = SpellList {
        title: tidy(title.split(" CL ").next().unwrap_or(title)).to_owned(),
        caster_level: number_after(heading, "CL").or_else(|| number_after(heading, "caster level")),
        spells: Vec::new(),
    };
    if list.caster_level.is_none() || rows.is_empty() {
        unread.push(tidy(heading).to_owned());
    }
    let mut current = Row::default();
    for mut item in items(rows) {
        if let Some((next, rest)) = row(item) {
            (current, item) = (next, rest);
        }
        // Of `any one of the following: symbol of fear`, the spell.
        item = split(item, &[":"]).last().copied().unwrap_or_default();
        for choice in choices(item) {
            match casting(choice, &current) {
                Ok(casting) => list.spells.extend(casting),
                Err(()) => unread.push(choice.to_owned()),
            }
        }
    }
    list
}

/// The spells of one item: `web or fog cloud`, and `web (DC 14) fog cloud` with its comma missing.
fn choices(item: &str) -> Vec<&str> {
    let (mut choices, mut start) = (Vec::new(), 0);
    for (at, _) in outside_brackets(item) {
        let (before, rest) = (&item[start.min(at)..at], &item[at..]);
        let is_closed = before.ends_with(')');
        if let Some(other) = rest.strip_prefix(" or ") {
            // In `repel metal or stone`, the `or` is part of the name.
            let other = other.split(" (").next().unwrap_or(other);
            if is_closed || !before.contains(' ') || other.contains(' ') {
                choices.push(before);
                start = at + " or ".len();
            }
        } else if is_closed
            && rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_lowercase))
        {
            choices.push(before);
            start = at + 1;
        }
    }
    choices.push(&item[start..]);
    choices
}

/// Without the initials of a book or a domain's mark, where they have lost their superscript.
fn without_mark(name: &str) -> &str {
    let rest = name.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
    let mark = &name[rest.len()..];
    let is_numeral = mark.chars().all(|letter| "IVX".contains(letter));
    if !is_numeral && rest.contains(char::is_lowercase) { rest.trim_end() } else { name }
}

/// None for the `2 more` that ends a shortened list, and an error for a sentence.
fn casting(text: &str, row: &Row) -> Result<Option<Casting>, ()> {
    let (name, brackets) = take_brackets(text);
    let name = without_mark(&name).to_lowercase();
    let mut name = name.trim_matches(['.', '*', '†', ' ']);
    name = ["and ", "or "].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(name);
    if name.is_empty()
        || name.ends_with("the following")
        || leading::<u32>(name).is_some_and(|(_, rest)| rest == " more")
    {
        return Ok(None);
    }
    let mut casting = Casting { level: row.level, uses: row.uses.clone(), ..Casting::default() };
    while let Some((first, rest)) = name.split_once(' ').filter(|(w, _)| METAMAGIC.contains(w)) {
        casting.metamagic.push(first.to_owned());
        name = rest;
    }
    if name.split(' ').count() > 5 || names::check(name).is_err() {
        return Err(());
    }
    casting.name = names::spell(name);
    let mut notes = Vec::new();
    for part in brackets.into_iter().flat_map(|inside| split(inside, &[", ", ";"])) {
        if let Some(dc) = number_after(part, "DC") {
            casting.dc = Some(dc);
        } else if let (Ok(prepared), Uses::PerDay(1)) = (part.parse(), &casting.uses) {
            casting.uses = Uses::PerDay(prepared);
        } else {
            notes.push(part);
        }
    }
    casting.note = (!notes.is_empty()).then(|| notes.join(", "));
    Ok(Some(casting))
}
