//! Breath weapons. Their numbers are in brackets on the Special Attacks line, in any order, or else
//! in the sentences of a special ability.

use crate::{
    model::{Area, Breath, Dice, Save, StatBlock},
    read::text::{
        after, has_word, leading, leading_dice, leading_feet, number_after, plain, take_brackets,
        word_starts,
    },
};

/// More than any creature has.
const BREATHS_MAX: usize = 16;

/// Writes out `b. weapon` and `br. weapon`.
pub(super) fn written_out(attack: &str) -> String {
    match attack.split_once(". weapon") {
        Some((start, rest)) if !start.is_empty() && "breath".starts_with(start) => {
            format!("breath weapon{rest}")
        }
        _ => attack.to_owned(),
    }
}

pub(super) fn all(stats: &StatBlock) -> Vec<Breath> {
    let breaths = stats.special_attacks.iter().filter(|attack| has_word(attack, "breath"));
    let read = breaths.take(BREATHS_MAX).filter_map(|attack| {
        let (name, brackets) = take_brackets(attack);
        let name = if brackets.is_empty() { &name } else { attack.split(['(', '[']).next()? };
        let name = name.trim().to_lowercase();
        // A second pair belongs to the next attack, whose comma is missing.
        let brief = read(brackets.first().copied().unwrap_or_default());
        if !has_word(&name, "breath") {
            return None;
        } else if brief.area.is_some() {
            return Some(Breath { name, text: attack.clone(), ..brief });
        }
        let is_plain = name.starts_with("breath weapon");
        let paragraph = stats.special_abilities.iter().find(|ability| {
            let title = ability.name.to_lowercase();
            title == name || (is_plain && title.starts_with("breath weapon"))
        });
        match paragraph.map(|ability| read(&plain(&ability.text))) {
            // Other breaths without an area only vary the main one.
            Some(full) if full.area.is_some() || is_plain => Some(Breath {
                name,
                dc: brief.dc.or(full.dc),
                recharge: brief.recharge.or(full.recharge),
                ..full
            }),
            _ => is_plain.then(|| Breath { name, text: attack.clone(), ..brief }),
        }
    });
    read.collect()
}

fn read(text: &str) -> Breath {
    let lower = text.to_lowercase();
    let area = word_starts(&lower).find_map(|at| Some((at, area(&lower, at)?)));
    // A paragraph may speak of other damage before it comes to the breath.
    let after_area = &lower[area.map_or(0, |(at, _)| at)..];
    let (damage, damage_kind) = damage(after_area).or_else(|| damage(&lower)).unzip();
    let saves = [("fort", Save::Fortitude), ("reflex", Save::Reflex), ("will", Save::Will)];
    let save = word_starts(&lower).find_map(|at| {
        let (word, save) = saves.iter().find(|(word, _)| lower[at..].starts_with(word))?;
        let is_save = *save != Save::Will || text.get(at..).is_some_and(|it| it.starts_with('W'));
        is_save.then(|| (*save, &lower[at + word.len()..]))
    });
    let outcome = save.map_or(&lower[..], |(_, rest)| rest);
    let first = |word| outcome.find(word).unwrap_or(usize::MAX);
    let range = after(&lower, "range of ").find_map(leading_feet).map(|(feet, _)| feet);
    Breath {
        name: String::new(),
        area: area.map(|(_, area)| area),
        range: range.filter(|_| matches!(area, Some((_, Area::Burst(_))))),
        damage,
        damage_kind: damage_kind.flatten(),
        dc: number_after(&lower, "dc"),
        save: save.map(|(save, _)| save),
        negates: first("negate") < first("hal") && !outcome.contains("but not the"),
        recharge: recharge(&lower),
        uses_per_day: word_starts(&lower).find_map(|at| {
            let mut words = ["two", "three", "four", "five"].into_iter().zip(2..);
            let spelt =
                words.find_map(|(word, uses)| Some((uses, lower[at..].strip_prefix(word)?)));
            let (uses, rest) = spelt.or_else(|| leading(&lower[at..]))?;
            (rest.starts_with("/day") || rest.starts_with(" times per day")).then_some(uses)
        }),
        text: text.to_owned(),
    }
}

fn area(text: &str, at: usize) -> Option<Area> {
    if text[..at].ends_with(',') {
        return None;
    }
    let (feet, rest) = leading_feet(&text[at..])?;
    let rest = rest.strip_prefix("long ").unwrap_or(rest);
    match rest.split(|character: char| !character.is_alphabetic()).next()? {
        "cone" => Some(Area::Cone(feet)),
        "line" => Some(Area::Line(feet)),
        "radius" | "burst" | "spread" => Some(Area::Burst(feet)),
        _ => None,
    }
}

/// The first dice that are hit point damage, and their kind.
fn damage(text: &str) -> Option<(Dice, Option<String>)> {
    word_starts(text).find_map(|at| {
        let (dice, rest) = leading_dice(&text[at..]).filter(|(dice, _)| dice.count > 0)?;
        let rest = rest.strip_prefix("points of ").unwrap_or(rest);
        let rest = rest.strip_prefix("damage from ").unwrap_or(rest);
        let word = rest.split(|character: char| !character.is_alphabetic()).next()?;
        let not_damage =
            ["round", "minute", "hour", "day", "str", "dex", "con", "int", "wis", "cha"];
        if not_damage.iter().any(|start| word.starts_with(start)) || rest.starts_with("negative l")
        {
            return None;
        }
        let kind = match word {
            "" | "damage" | "plus" | "and" => None,
            "neg" | "negative" => Some("negative energy"),
            "elec" | "elect" | "electrical" => Some("electricity"),
            "positive" => Some("positive energy"),
            word => Some(word),
        };
        Some((dice, kind.map(str::to_owned)))
    })
}

fn recharge(text: &str) -> Option<Dice> {
    let flat = |rounds| Dice { count: 0, sides: 0, bonus: rounds };
    let waits = after(text, "every ").chain(after(text, "again for "));
    let rolled = waits.filter_map(leading_dice).find(|(_, unit)| unit.starts_with("round"));
    rolled.map(|(dice, _)| dice).or_else(|| {
        let periods = [("once per minute", 10), ("once every minute", 10), ("once per hour", 600)];
        periods.iter().find(|(words, _)| text.contains(words)).map(|(_, rounds)| flat(*rounds))
    })
}
