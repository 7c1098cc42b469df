//! The Melee and Ranged lines.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    entry::{self, Entry, Extra, Skill, Weapon},
    fighter::{energy, mentions},
};
use crate::{
    model::{Attack, Dice, StatBlock},
    names,
};

/// A row of weapons.ron.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    names: Vec<String>,
    kinds: Vec<String>,
    increment: Option<u32>,
    thrown: bool,
}

static WEAPONS: LazyLock<Vec<Row>> = LazyLock::new(|| entry::table(include_str!("weapons.ron")));

const ATTACKS_MAX: usize = 100;
const THROWN_INCREMENTS: u32 = 5;
const INCREMENT_ASSUMED: u32 = 30;
pub(super) const PHYSICAL: [&str; 3] = ["bludgeoning", "piercing", "slashing"];
const ALIGNMENTS: [&str; 4] = ["good", "evil", "lawful", "chaotic"];
/// A weapon's quality, the alignment that it gives, and against whom it adds 2d6.
const ALIGNED: [[&str; 3]; 4] = [
    ["holy", "good", "evil"],
    ["unholy", "evil", "good"],
    ["axiomatic", "lawful", "chaotic"],
    ["anarchic", "chaotic", "lawful"],
];
/// Qualities of magic weapons whose effects the printed numbers leave out.
const UNPLAYED: [&str; 15] = [
    "bane",
    "brilliant energy",
    "burst",
    "conductive",
    "cruel",
    "dancing",
    "disrupting",
    "disruption",
    "ghost touch",
    "merciful",
    "seeking",
    "thundering",
    "vicious",
    "vorpal",
    "wounding",
];
/// Qualities that add dice of an energy, which a stat block may fail to print.
const ENERGETIC: [[&str; 2]; 4] =
    [["corrosive", "acid"], ["flaming", "fire"], ["frost", "cold"], ["shock", "electricity"]];
/// A word in a weapon's name, and what that makes it of.
const MATERIALS: [[&str; 2]; 5] = [
    ["cold iron", "cold iron"],
    ["silver", "silver"],
    ["silvered", "silver"],
    ["mithral", "silver"],
    ["adamantine", "adamantine"],
];

pub(super) fn add(stats: &StatBlock, entry: &mut Entry) {
    let mut melee = first_alternative(&stats.melee, usize::MAX, stats, entry).into_iter();
    let first = melee.next();
    entry.secondary = melee.map(|(_, weapon)| weapon).collect();
    for (with, feet) in &stats.reach_with {
        match &first {
            Some((attack, _)) if entry.secondary.is_empty() && attack.name.contains(with) => {
                entry.reach = Some(*feet).filter(|&feet| feet > 5);
            }
            _ => entry.ignore(format!("reach of {feet} ft with {with}")),
        }
    }
    entry.melee = first.map(|(_, weapon)| weapon);
    if let Some((attack, mut weapon)) = first_alternative(&stats.ranged, 1, stats, entry).pop() {
        let (increment, increments) = range(attack, stats).unwrap_or_else(|| {
            let name = &attack.name;
            entry.ignore(format!("the range of {name} (taken as {INCREMENT_ASSUMED} ft)"));
            (INCREMENT_ASSUMED, Some(THROWN_INCREMENTS))
        });
        (weapon.increment, weapon.increments) = (Some(increment), increments);
        entry.ranged = Some(weapon);
    }
}

/// At most `most` weapons, of the first alternative that takes hit points. The others are listed.
fn first_alternative<'a>(
    attacks: &'a [Attack],
    most: usize,
    stats: &StatBlock,
    entry: &mut Entry,
) -> Vec<(&'a Attack, Weapon)> {
    let mut chosen = Vec::<(&Attack, Weapon)>::new();
    for attack in attacks {
        let is_wanted = chosen.len() < most
            && chosen.first().is_none_or(|(first, _)| first.alternative == attack.alternative);
        let is_swarm = ["swarm", "troop"].iter().any(|word| mentions(&attack.name, word));
        match wounding_dice(attack).filter(|_| is_wanted) {
            Some(damage) if !attack.bonuses.is_empty() => {
                chosen.push((attack, weapon(attack, damage, stats, entry)));
            }
            Some(damage) if is_swarm => add_swarm(attack, damage, stats, entry),
            _ => {
                let dice = attack.damage.iter().map(Dice::to_string);
                let riders = attack.riders.iter().map(|rider| rider.effect.clone());
                let does = Vec::from_iter(dice.chain(attack.damage_kind.clone()).chain(riders));
                entry.ignore(match does.is_empty() {
                    true => format!("{} attack", attack.name),
                    false => format!("{} attack ({})", attack.name, does.join(" ")),
                });
            }
        }
    }
    chosen
}

/// Its dice, unless they come off an ability score or the like.
fn wounding_dice(attack: &Attack) -> Option<Dice> {
    const OTHER: [&str; 15] = [
        "str",
        "strength",
        "dex",
        "dexterity",
        "con",
        "constitution",
        "int",
        "intelligence",
        "wis",
        "wisdom",
        "cha",
        "charisma",
        "drain",
        "level",
        "round",
    ];
    let kind = attack.damage_kind.as_deref().unwrap_or_default();
    let dice = attack.damage.filter(|_| !OTHER.iter().any(|word| mentions(kind, word)))?;
    // A weapon always has a die.
    let flat = || (dice.bonus > 0).then(|| Dice { count: 1, sides: 1, bonus: dice.bonus - 1 });
    if dice.count > 0 { Some(dice) } else { flat() }
}

/// It needs no attack roll, which makes it a skill.
fn add_swarm(attack: &Attack, damage: Dice, stats: &StatBlock, entry: &mut Entry) {
    let Weapon { name, mut kinds, overcomes, extra, .. } = weapon(attack, damage, stats, entry);
    kinds.extend(overcomes);
    if !kinds.iter().any(|kind| energy(kind).is_some()) {
        kinds.push("weapon".into());
    }
    if !extra.is_empty() {
        entry.ignore(format!("the extra dice of {name}"));
    }
    entry.ignore(format!("that {name} hurts all in its space"));
    entry.skills.push(Skill { name, damage: Some(damage), kinds, ..Skill::default() });
}

fn row(attack: &Attack) -> Option<&'static Row> {
    WEAPONS.iter().find(|row| row.names.iter().any(|name| mentions(&attack.name, name)))
}

fn weapon(attack: &Attack, damage: Dice, stats: &StatBlock, entry: &mut Entry) -> Weapon {
    let (name, mut extra) = (&attack.name, Vec::new());
    let mut kinds = kinds(attack, stats);
    if let Some(printed) = &attack.damage_kind {
        match energy(printed).or(PHYSICAL.into_iter().find(|kind| kind == printed)) {
            Some(kind) => kinds.insert(0, kind),
            None => entry.ignore(format!("that the damage of {name} is {printed}")),
        }
    }
    for [quality, alignment, foe] in ALIGNED {
        if mentions(name, quality) {
            kinds.push(alignment);
            let damage = Dice { count: 2, sides: 6, bonus: 0 };
            extra.push(Extra { damage, kinds: vec![alignment], only: Some(foe) });
        }
    }
    for quality in UNPLAYED.into_iter().filter(|quality| mentions(name, quality)) {
        entry.ignore(format!("{quality} weapon"));
    }
    for rider in &attack.riders {
        let dice = rider.dice.filter(|dice| dice.count > 0 || dice.bonus > 0);
        match (dice, energy(&rider.effect)) {
            (Some(damage), Some(kind)) => {
                extra.push(Extra { damage, kinds: vec![kind], only: None })
            }
            (Some(dice), None) => entry.ignore(format!("{dice} {}", rider.effect).trim()),
            // Its paragraph, or its place among the special attacks, has said so.
            (None, _) if entry.ignored.iter().any(|it| mentions(it, &rider.effect)) => {}
            (None, _) => entry.ignore(&rider.effect),
        }
    }
    for [quality, kind] in ENERGETIC {
        let is_printed = kinds.contains(&kind) || extra.iter().any(|it| it.kinds.contains(&kind));
        if attack.enhancement > 0 && mentions(name, quality) && !is_printed {
            entry.ignore(format!("{quality} weapon"));
        }
    }
    let overcomes = overcomes(attack, stats).filter(|kind| !kinds.contains(kind));
    let overcomes = names::each_once(overcomes.map(str::to_owned));
    // Each of `2 claws` has the bonus, and `2 swords +9/+4` makes four attacks.
    let bonuses =
        attack.bonuses.iter().flat_map(|&bonus| (0..attack.count.max(1)).map(move |_| bonus));
    Weapon {
        name: name.clone(),
        bonuses: bonuses.take(ATTACKS_MAX).collect(),
        damage,
        threat: Some(attack.threat).filter(|threat| (2..20).contains(threat)),
        multiplier: Some(attack.multiplier).filter(|&times| times > 2),
        touch: attack.touch,
        kinds: names::each_once(kinds.into_iter().map(str::to_owned)),
        overcomes,
        extra,
        ..Weapon::default()
    }
}

/// What it is, by its shape, its make, its enchantment and its wielder's alignment.
fn kinds<'a>(attack: &Attack, stats: &'a StatBlock) -> Vec<&'a str> {
    let mut kinds = Vec::from_iter(row(attack).iter().flat_map(|row| &row.kinds).map(|it| &**it));
    let materials = MATERIALS.into_iter().filter(|[word, _]| mentions(&attack.name, word));
    kinds.extend(materials.map(|[_, material]| material));
    kinds.extend((attack.enhancement >= 1).then_some("magic"));
    kinds.extend((attack.enhancement >= 6).then_some("epic"));
    kinds.extend(stats.subtypes.iter().map(String::as_str).filter(|it| ALIGNMENTS.contains(it)));
    kinds
}

/// What it only counts as against damage reduction, by its enhancement and its wielder's own reduction.
fn overcomes(attack: &Attack, stats: &StatBlock) -> impl Iterator<Item = &'static str> {
    let yields_to = |kind| stats.damage_reduction.iter().any(|rule| mentions(&rule.unless, kind));
    let earned: [(bool, &'static [&str]); 5] = [
        (attack.enhancement >= 3, &["cold iron", "silver"]),
        (attack.enhancement >= 4, &["adamantine"]),
        (attack.enhancement >= 5, &ALIGNMENTS),
        (yields_to("magic") || stats.subtypes.iter().any(|it| it == "incorporeal"), &["magic"]),
        (yields_to("epic"), &["magic", "epic"]),
    ];
    earned.into_iter().filter(|(is_earned, _)| *is_earned).flat_map(|(_, kinds)| kinds).copied()
}

/// The range increment, and how many of them unless that is ten.
fn range(attack: &Attack, stats: &StatBlock) -> Option<(u32, Option<u32>)> {
    if let Some(feet) = attack.range.filter(|&feet| feet > 0) {
        return Some((feet, Some(1)));
    }
    if mentions(&attack.name, "rock") {
        return rock_range(stats).map(|feet| (feet, Some(THROWN_INCREMENTS)));
    }
    let by_the_rules =
        row(attack).and_then(|row| Some((row.increment?, row.thrown.then_some(THROWN_INCREMENTS))));
    by_the_rules.or_else(|| described_range(attack, stats))
}

/// From `a range of 180 feet` or `a range increment of 30 feet`, in the attack's own paragraph.
fn described_range(attack: &Attack, stats: &StatBlock) -> Option<(u32, Option<u32>)> {
    let mut paragraphs = stats.special_abilities.iter();
    let paragraph =
        paragraphs.find(|it| mentions(&attack.name, names::key(&it.name).trim_end_matches('s')))?;
    let text = names::key(&paragraph.text);
    let feet_after = |words: &str| {
        let (number, rest) = text.split_once(words)?.1.split_once(' ')?;
        number.parse().ok().filter(|&feet| feet > 0 && rest.starts_with('f'))
    };
    let whole = feet_after("range of ").map(|feet| (feet, Some(1)));
    whole.or(feet_after("range increment of ").map(|feet| (feet, Some(THROWN_INCREMENTS))))
}

/// The number in `rock throwing (120 ft.)`.
pub(super) fn rock_range(stats: &StatBlock) -> Option<u32> {
    let mut listed = stats.special_attacks.iter().map(|text| names::key(text));
    let number =
        |text: String| text.strip_prefix("rock throwing ")?.split(' ').next()?.parse().ok();
    listed.find_map(number).filter(|&feet| feet > 0)
}
