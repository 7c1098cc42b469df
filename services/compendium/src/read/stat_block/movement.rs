//! Speed and reach.

use super::Unread;
use crate::{
    model::{Speeds, StatBlock},
    read::text::{after, has_word, items, leading_feet, split, take_brackets},
};

const MANEUVERABILITIES: [&str; 5] = ["clumsy", "poor", "average", "good", "perfect"];

/// Reads `50 ft., fly 150 ft. (good); 35 ft. in armor`. The first speed of each kind counts.
pub(super) fn speeds(speeds: &mut Speeds, text: &str, unread: &mut Unread) {
    // A comma may be missing between two speeds.
    let lower = (["fly", "swim", "climb", "burrow"].iter())
        .fold(text.to_lowercase().replace(".,", "., "), |text, kind| {
            text.replace(&format!("ft. {kind} "), &format!("ft., {kind} "))
        });
    let mut is_second_set = false;
    for part in split(&lower, &[", ", ";"]) {
        let (outside, inside) = take_brackets(part);
        let digit = outside.find(|character: char| character.is_ascii_digit());
        let (kind, length) = outside.split_at(digit.unwrap_or(outside.len()));
        let slot = match kind.trim_end_matches([' ', '.']) {
            "" | "land" | "base" => &mut speeds.land,
            "fly" => &mut speeds.fly,
            "swim" | "sw" => &mut speeds.swim,
            "climb" => &mut speeds.climb,
            "burrow" => &mut speeds.burrow,
            _ => {
                speeds.other.push(part.to_owned());
                continue;
            }
        };
        match leading_feet(length) {
            Some((feet, _)) if slot.is_none() && !(is_second_set && kind.is_empty()) => {
                *slot = Some(feet);
            }
            Some(_) => speeds.other.push(part.to_owned()),
            // A remark in brackets, such as `(40 ft. base)`.
            None if outside.is_empty() => speeds.other.push(part.to_owned()),
            None => unread.push(part.to_owned()),
        }
        is_second_set |= has_word(part, "armor");
        if kind.starts_with("fly") && speeds.maneuverability.is_none() {
            let is_printed = |word: &&str| {
                inside.iter().any(|inside| after(inside, &word[..4]).next().is_some())
            };
            speeds.maneuverability = MANEUVERABILITIES.into_iter().find(is_printed).map(Into::into);
        }
    }
    let any = speeds.land.or(speeds.fly).or(speeds.swim).or(speeds.climb).or(speeds.burrow);
    if any.is_none() && unread.is_empty() {
        unread.push(text.to_owned());
    }
}

/// Reads `20 ft. (60 ft. with arm, 40 ft. with tentacle)`.
pub(super) fn reach(stats: &mut StatBlock, text: &str, unread: &mut Unread) {
    let lower = text.to_lowercase();
    let (outside, inside) = take_brackets(&lower);
    stats.reach = leading_feet(&outside).map(|(feet, _)| feet);
    unread.extend(stats.reach.is_none().then(|| text.to_owned()));
    let mut length = None;
    for part in inside.into_iter().flat_map(items) {
        let (feet, weapons) = match leading_feet(part) {
            Some((feet, rest)) => {
                (Some(feet), rest.strip_prefix("with ").or(rest.strip_prefix("w/")).unwrap_or(rest))
            }
            None if part.starts_with(char::is_numeric) => (None, part),
            // The list of `10 ft. with bite, claws, and tail` goes on.
            None => (length, part.strip_prefix("and ").unwrap_or(part)),
        };
        length = feet;
        let Some(feet) = feet else {
            unread.push(part.to_owned());
            continue;
        };
        let weapons = split(weapons, &[" and ", " or "]);
        stats.reach_with.extend(weapons.into_iter().map(|weapon| (weapon.to_owned(), feet)));
    }
}
