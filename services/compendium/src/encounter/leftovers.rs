//! The lines of a stat block that are prose. Whatever in them is not known to be played is listed.

use std::collections::BTreeSet;

use super::{attacks, defenses::ABSOLUTE, entry::Entry, fighter::mentions, skills};
use crate::{model::StatBlock, names};

/// Feats that the printed numbers include, or that have no bearing on a fight.
const SETTLED_FEATS: [&str; 30] = [
    "ability focus",
    "acrobatic",
    "alertness",
    "athletic",
    "craft",
    "deceitful",
    "dodge",
    "endurance",
    "eschew materials",
    "great fortitude",
    "greater weapon focus",
    "improved critical",
    "improved initiative",
    "improved natural",
    "improved two weapon fighting",
    "iron will",
    "lightning reflexes",
    "magical aptitude",
    "multiattack",
    "multiweapon fighting",
    "persuasive",
    "self sufficient",
    "skill focus",
    "spell focus",
    "stealthy",
    "toughness",
    "two weapon fighting",
    "weapon finesse",
    "weapon focus",
    "weapon specialization",
];

/// Special attacks, auras and the abilities that have a paragraph.
pub(super) fn add_powers(stats: &StatBlock, entry: &mut Entry) {
    let played = || stats.breaths.iter().filter(|breath| skills::is_played(breath));
    for breath in stats.breaths.iter().filter(|breath| !skills::is_played(breath)) {
        entry.ignore(format!("{} ({:.120})", breath.name, breath.text));
    }
    for attack in &stats.special_attacks {
        let key = names::key(attack);
        let starts_with = |name: &str| key.starts_with(&names::key(name));
        let is_played = match &*key {
            "pounce" => {
                entry.pounce = true;
                true
            }
            "ferocity" => {
                entry.ferocity = true;
                true
            }
            _ if starts_with("rock throwing") => {
                attacks::rock_range(stats).is_some()
                    && stats.ranged.first().is_some_and(|first| mentions(&first.name, "rock"))
            }
            _ if played().any(|breath| starts_with(&breath.name)) => {
                if ["plus", "and", "or", "see"].iter().any(|word| mentions(attack, word)) {
                    entry.ignore(format!("all but the first damage of {attack}"));
                }
                true
            }
            _ => stats.breaths.iter().any(|breath| starts_with(&breath.name)),
        };
        if !is_played {
            entry.ignore(attack);
        }
    }
    for aura in &stats.auras {
        entry.ignore(if mentions(aura, "aura") { aura.clone() } else { format!("aura: {aura}") });
    }
    let listed = (entry.ignored.iter())
        .chain(&stats.special_qualities)
        .chain(&stats.defensive_abilities)
        .chain(&stats.weaknesses);
    let mut listed = BTreeSet::from_iter(listed.map(|text| names::key(text) + " "));
    for ability in &stats.special_abilities {
        let name = ability.name.to_lowercase();
        let key = names::key(&name);
        let is_printed_above = key == "flight" && entry.fly.is_some()
            || !stats.spell_lists.is_empty() && matches!(&*key, "spells" | "spell like abilities");
        let start = format!("{key} ");
        let is_listed =
            listed.range(start.clone()..).next().is_some_and(|it| it.starts_with(&start));
        if played().any(|breath| names::key(&breath.name) == key) {
            entry.ignore(format!("all that {name} does besides damage"));
        } else if !is_printed_above && !is_listed {
            listed.insert(start);
            entry.ignore(name);
        }
    }
}

pub(super) fn add_rest(stats: &StatBlock, entry: &mut Entry) {
    for quality in &stats.special_qualities {
        match &*names::key(quality) {
            "ferocity" => entry.ferocity = true,
            "flight" if entry.fly.is_some() => {}
            _ => entry.ignore(quality),
        }
    }
    if let Some(feet) = stats.reach.filter(|&feet| feet < 5 && entry.melee.is_some()) {
        entry.ignore(format!("reach of {feet} ft (taken as 5 ft)"));
    }
    let speeds = &stats.speeds;
    let ways = [("burrow", speeds.burrow), ("climb", speeds.climb), ("swim", speeds.swim)];
    let ways = ways.into_iter().filter_map(|(way, feet)| Some(format!("{way} {} ft", feet?)));
    entry.ignore_all("movement:", ways.chain(speeds.other.iter().cloned()));
    let feats = stats.feats.iter().filter(|feat| {
        let key = names::key(feat);
        !SETTLED_FEATS.iter().any(|settled| key.starts_with(settled))
    });
    entry.ignore_all("feats:", feats.cloned());
    if stats.other.iter().any(|(label, _)| label == "Saves") {
        entry.ignore("save bonuses against some things only");
    }
    if entry.melee.is_none()
        && entry.ranged.is_none()
        && entry.skills.iter().all(|skill| skill.damage.is_none())
    {
        entry.ignored.insert(0, "every way that it has to do harm".into());
    }
    for (label, text) in &stats.unread {
        entry.ignore(format!("what could not be read under {label} ({text:.120})"));
    }
    for listed in std::mem::take(&mut entry.ignored) {
        entry.ignore(match has_numbers(entry, &names::key(&listed)) {
            true => format!("what the text of {listed} adds to its numbers"),
            false => listed,
        });
    }
}

/// Whether the entry plays a weapon or a defense of this name.
fn has_numbers(entry: &Entry, key: &str) -> bool {
    match key {
        "regeneration" => entry.regeneration.is_some(),
        "fast healing" => entry.regen > 0,
        "damage reduction" => !entry.reduction.is_empty(),
        "spell resistance" => entry.spell_resistance.is_some(),
        "immunity to magic" => entry.spell_resistance == Some(ABSOLUTE),
        "evasion" => entry.evasion,
        "ferocity" => entry.ferocity,
        "pounce" => entry.pounce,
        _ => {
            let has = |start, kinds: &[&str]| {
                key.strip_prefix(start).is_some_and(|kind| kinds.contains(&kind))
            };
            let weapons = entry.melee.iter().chain(&entry.secondary).chain(&entry.ranged);
            let mut names = weapons.map(|weapon| names::key(&weapon.name));
            has("immunity to ", &entry.immune)
                || has("vulnerability to ", &entry.vulnerable)
                || names.any(|name| name.trim_end_matches('s') == key.trim_end_matches('s'))
        }
    }
}
