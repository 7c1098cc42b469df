//! Damage reduction, healing, resistances and immunities.

use super::{
    entry::{Entry, Protection},
    fighter::{energy, is_living, mentions},
};
use crate::{model::StatBlock, names};

/// All that a weapon or a spell of the compendium can be.
const KINDS: [&str; 20] = [
    "cold iron",
    "silver",
    "adamantine",
    "magic",
    "epic",
    "good",
    "evil",
    "lawful",
    "chaotic",
    "bludgeoning",
    "piercing",
    "slashing",
    "acid",
    "cold",
    "electricity",
    "fire",
    "force",
    "negative",
    "positive",
    "sonic",
];
/// Those with one of these as a type, a subtype or a defense take no critical hits.
const SHAPELESS: [&str; 5] = ["ooze", "elemental", "swarm", "incorporeal", "amorphous"];
/// More than any blow deals, or any caster overcomes.
pub(super) const ABSOLUTE: u32 = 1000;

pub(super) fn add(stats: &StatBlock, entry: &mut Entry) {
    entry.spell_resistance = stats.spell_resistance;
    add_abilities(stats, entry);
    add_healing(stats, entry);
    for rule in &stats.damage_reduction {
        let unless = overcomers(&rule.unless, entry);
        entry.reduction.push(Protection { amount: rule.amount, unless });
    }
    for (kind, amount) in &stats.resistances {
        match energy(kind) {
            Some(kind) => entry.resist.extend([(kind, *amount)]),
            None => entry.ignore(format!("resist {kind} {amount}")),
        }
    }
    for weakness in &stats.weaknesses {
        let lower = weakness.to_lowercase();
        let kinds = lower
            .strip_prefix("vulnerab")
            .and_then(|rest| rest.split_once(" to ").or(rest.split_once(' ')));
        let kinds = kinds.and_then(|(_, kinds)| kinds.split(" and ").map(energy).collect());
        match kinds.or_else(|| energy(&lower).map(|kind| vec![kind])) {
            Some(kinds) => entry.vulnerable.extend::<Vec<_>>(kinds),
            None => entry.ignore(weakness),
        }
    }
    add_immunities(stats, entry);
}

fn add_abilities(stats: &StatBlock, entry: &mut Entry) {
    let has = |word: &str| {
        let mut all = entry.traits.iter().chain(&stats.defensive_abilities);
        all.any(|listed| listed.eq_ignore_ascii_case(word))
    };
    let (is_shapeless, is_incorporeal) = (SHAPELESS.into_iter().any(has), has("incorporeal"));
    entry.immune.extend(is_shapeless.then_some("critical"));
    if !is_living(stats) {
        entry.immune.extend(["death", "healing", "negative"]);
    }
    if is_incorporeal {
        entry.reduction.push(Protection { amount: ABSOLUTE, unless: Some("magic".into()) });
        entry.ignore("incorporeal, but for the need of magic weapons");
    }
    for ability in &stats.defensive_abilities {
        match &*names::key(ability) {
            "ferocity" => entry.ferocity = true,
            "evasion" => entry.evasion = true,
            "uncanny dodge" | "improved uncanny dodge" => entry.flat_footed = None,
            "amorphous" | "incorporeal" => {}
            _ => entry.ignore(ability),
        }
    }
}

fn add_healing(stats: &StatBlock, entry: &mut Entry) {
    match &stats.fast_healing {
        Some(rule) if rule.unless.is_empty() => entry.regen = rule.amount,
        Some(rule) => entry.ignore(format!("fast healing {} ({})", rule.amount, rule.unless)),
        None => {}
    }
    let Some(rule) = &stats.regeneration else { return };
    // Prose, such as `good weapons and good spells`: any kind that it names will do.
    let mut text = names::key(&rule.unless);
    let kinds = Vec::from_iter(KINDS.into_iter().filter(|kind| {
        let is_named = mentions(&text, kind);
        text = text.replace(kind, " ");
        is_named
    }));
    if kinds.is_empty() && !rule.unless.is_empty() {
        entry.ignore(format!("what stops its regeneration ({})", rule.unless));
    }
    let unless = (!kinds.is_empty()).then(|| kinds.join(" or "));
    entry.regeneration = Some(Protection { amount: rule.amount, unless });
}

/// `cold iron, epic, and good` in the words of a scenario, without the ways that nothing has.
fn overcomers(printed: &str, entry: &mut Entry) -> Option<String> {
    let comma = if printed.contains(" and ") { " and " } else { " or " };
    let text = printed.replace(", and ", " and ").replace(", or ", " or ").replace(", ", comma);
    let mut ways = Vec::new();
    for way in text.split(" or ").filter(|way| !names::key(way).is_empty()) {
        let kinds = way.split(" and ").map(|kind| match &*names::key(kind) {
            "law" => Some("lawful"),
            "chaos" => Some("chaotic"),
            kind => KINDS.into_iter().find(|known| *known == kind),
        });
        match kinds.collect::<Option<Vec<_>>>() {
            Some(kinds) => ways.push(kinds.join(" and ")),
            None => entry.ignore(format!("that `{way}` overcomes its damage reduction")),
        }
    }
    (!ways.is_empty()).then(|| ways.join(" or "))
}

fn add_immunities(stats: &StatBlock, entry: &mut Entry) {
    let mut unplayed = Vec::new();
    for immunity in stats.immunities.iter().flat_map(|listed| listed.split(" and ")) {
        match (energy(immunity), &*names::key(immunity)) {
            (Some(kind), _) => entry.immune.push(kind),
            (_, "weapon damage") => entry.immune.push("weapon"),
            (_, "critical hits") => entry.immune.push("critical"),
            (_, "death effects") => entry.immune.push("death"),
            (_, "magic") => entry.spell_resistance = Some(ABSOLUTE),
            (_, key) if key.ends_with(" traits") => entry.ignore(format!("most {immunity}")),
            _ => unplayed.push(immunity.to_owned()),
        }
    }
    entry.immune.sort_unstable();
    entry.immune.dedup();
    entry.ignore_all("immunity to", unplayed);
}
