//! The lines under Defense.

use super::Unread;
use crate::{
    model::{Protection, StatBlock},
    read::text::{
        after, items, leading, leading_dice, leading_grouped, number_after, split, take_brackets,
        tidy, word_starts,
    },
};

/// Dice in the place of the total are not hit points.
pub(super) fn hit_points(text: &str) -> Option<u32> {
    leading_dice(text).filter(|(dice, _)| dice.count == 0)?;
    leading_grouped(text).map(|(hp, _)| hp).filter(|hp| *hp > 0)
}

/// Reads what follows the number in `363 (22d10+242); regeneration 15 (evil)`.
pub(super) fn healing(stats: &mut StatBlock, text: &str, unread: &mut Unread) {
    let rest = leading_grouped(text).map_or(text, |(_, rest)| rest);
    let mut parts = items(rest);
    if !rest.trim_start().starts_with([';', ',']) && !parts.is_empty() {
        let (outside, inside) = take_brackets(parts[0]);
        stats.hit_dice = inside.first().map(|dice| (*dice).to_owned());
        // With its semicolon left out, the healing is in this part too.
        if matches!(outside.as_str(), "" | "each") {
            parts.remove(0);
        } else if let Some((_, after_dice)) = parts[0].split_once(')') {
            parts[0] = tidy(after_dice);
        }
    }
    for part in parts {
        let lower = part.to_lowercase();
        let (outside, inside) = take_brackets(&lower);
        let (slot, label) = match () {
            () if outside.contains("regeneration") => (&mut stats.regeneration, "regeneration"),
            () if outside.contains("fast healing") => (&mut stats.fast_healing, "fast healing"),
            () => {
                stats.defensive_abilities.push(part.to_owned());
                continue;
            }
        };
        let unless = inside.first().copied().unwrap_or_default().to_owned();
        *slot = number_after(&outside, label).map(|amount| Protection { amount, unless });
        unread.extend(slot.is_none().then(|| part.to_owned()));
    }
}

/// False unless all three kinds were read.
pub(super) fn armor(stats: &mut StatBlock, text: &str) -> bool {
    let outside = take_brackets(text).0;
    stats.armor = leading(&outside).map(|(armor, _)| armor);
    stats.touch_armor = number_after(&outside, "touch");
    stats.flat_footed_armor =
        number_after(&outside, "flat-footed").or_else(|| number_after(&outside, "flat footed"));
    stats.armor.and(stats.touch_armor).and(stats.flat_footed_armor).is_some()
}

/// False unless all three saves were read.
pub(super) fn saves(stats: &mut StatBlock, text: &str) -> bool {
    let outside = take_brackets(text).0;
    stats.fortitude = leading(&outside).map(|(bonus, _)| bonus);
    stats.reflex = number_after(&outside, "Ref").or_else(|| number_after(&outside, "Reflex"));
    stats.will = number_after(&outside, "Will");
    // Bonuses against some things only: `; +4 vs. poison`.
    if text.contains(['(', ';']) || items(text).len() > 3 {
        stats.other.push(("Saves".into(), format!("Fort {text}")));
    }
    stats.fortitude.and(stats.reflex).and(stats.will).is_some()
}

/// Reads `15/cold iron, epic, and good`, and several such.
pub(super) fn damage_reduction(stats: &mut StatBlock, text: &str, unread: &mut Unread) {
    let lower = text.to_lowercase();
    for clause in split(&lower, &[";"]) {
        let is_list = clause.contains(", and ") || clause.contains(", or ");
        for part in split(clause, &[","]) {
            let amount = leading::<u32>(part.strip_prefix("dr").unwrap_or(part));
            let read = amount.and_then(|(amount, rest)| Some((amount, rest.strip_prefix('/')?)));
            match (read, stats.damage_reduction.last_mut()) {
                (Some((amount, unless)), _) => {
                    let (unless, remarks) = take_brackets(unless);
                    let unless = unless.trim_matches(['-', '—', '.', ' ']).to_owned();
                    stats.damage_reduction.push(Protection { amount, unless });
                    unread.extend(remarks.into_iter().map(str::to_owned));
                }
                (None, Some(last)) if is_list => last.unless.extend([", ", part]),
                (None, _) => unread.push(part.to_owned()),
            }
        }
    }
}

pub(super) fn immunities(stats: &mut StatBlock, text: &str) {
    for item in items(text.to_lowercase().trim_end_matches('.')) {
        if item.starts_with("vulnerab") {
            stats.weaknesses.push(weakness(item));
        } else {
            stats.immunities.push(item.strip_prefix("and ").unwrap_or(item).to_owned());
        }
    }
}

/// In lower case, and with the `to` that `vulnerable cold` lacks.
pub(super) fn weakness(text: &str) -> String {
    let lower = text.to_lowercase();
    let energies = ["acid", "cold", "electricity", "fire", "sonic"];
    match lower.split_once(' ') {
        Some((word, kind)) if word.starts_with("vulnerab") && energies.contains(&kind) => {
            format!("{word} to {kind}")
        }
        _ => lower,
    }
}

/// Reads `cold 10 and fire 10`.
pub(super) fn resistances(stats: &mut StatBlock, text: &str, unread: &mut Unread) {
    let lower = text.to_lowercase();
    for part in split(&lower, &[",", ";", " and "]) {
        let mut rest = part;
        while let Some((at, (amount, after))) =
            word_starts(rest).skip(1).find_map(|at| Some((at, leading::<u32>(&rest[at..])?)))
        {
            stats.resistances.push((tidy(&rest[..at]).to_owned(), amount));
            rest = after.trim_start_matches([' ', '.']);
            if rest.starts_with('(') {
                break;
            }
        }
        if !rest.is_empty() && after(rest, "see ").next().is_none() {
            unread.push(part.to_owned());
        }
    }
}

pub(super) fn spell_resistance(stats: &mut StatBlock, text: &str, unread: &mut Unread) {
    let read = leading(text);
    stats.spell_resistance = read.map(|(amount, _)| amount);
    // What limits it, as in `25 vs. lawful spells`, has no field.
    if read.is_none_or(|(_, rest)| !matches!(take_brackets(rest).0.as_str(), "" | ".")) {
        unread.push(text.to_owned());
    }
}
