//! `compendium monster`.

use std::fmt::Display;

use clap::Args;
use serde_json::{Value, json};
use tickwright_core::{Problem, Result};

use super::Data;
use crate::{
    console::say,
    model::{Attack, Casting, Compendium, Monster, Protection, Speeds, StatBlock, Uses},
    names,
};

/// Show a monster's stat block, as it was read
#[derive(Args)]
#[command(after_help = "Example: tickwright compendium monster peat troll")]
pub(super) struct Show {
    /// In any letter case and word order
    #[arg(required = true)]
    name: Vec<String>,

    #[command(flatten)]
    data: Data,
}

impl Show {
    pub(super) fn execute(self, json: bool) -> Result<()> {
        let (name, store) = (self.name.join(" "), self.data.open()?);
        let monster = store.compendium.monster(&name).ok_or_else(|| {
            let place = if self.data.folder.is_some() { "" } else { " in the built-in sample" };
            Problem::new(format!("no monster{place} is named `{name}`"))
                .with_help(suggestion(&store.compendium, &name))
        })?;
        if json {
            say(as_json(monster));
        } else {
            lines(monster, &store.compendium).into_iter().for_each(say);
        }
        Ok(())
    }
}

/// The names that have these words in them, or are a slip away.
fn suggestion(compendium: &Compendium, name: &str) -> Option<String> {
    let typed = names::key(name);
    let likeness = |name: &String| {
        let key = names::key(name);
        let contains = typed.split(' ').all(|word| key.contains(word));
        strsim::normalized_damerau_levenshtein(&key, &typed) + f64::from(contains)
    };
    names::check(name).ok()?;
    let scored = compendium.monsters.iter().map(|monster| {
        (monster.all_names().map(likeness).fold(0.0, f64::max), format!("`{}`", monster.name))
    });
    let mut near: Vec<_> = scored.filter(|(likeness, _)| *likeness >= 0.7).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let near: Vec<_> = near.into_iter().take(8).map(|(_, name)| name).collect();
    (!near.is_empty()).then(|| format!("did you mean {}?", near.join(", ")))
}

fn as_json(monster: &Monster) -> Value {
    // 0 is for a creature that only flies or swims, and not for a line that was not read.
    let speed = monster.stats.as_ref().and_then(|stats| {
        let Speeds { land, fly, swim, climb, burrow, .. } = stats.speeds;
        land.or(fly.or(swim).or(climb).or(burrow).map(|_| 0))
    });
    let mut value = json!({
        "name": monster.name,
        "cr": null,
        "hp": null,
        "armor": null,
        "speed": speed,
        "melee": [],
        "ranged": [],
        "aliases": monster.aliases,
        "url": monster.url,
        "spells": monster.spells,
    });
    if let (Value::Object(all), Value::Object(stats)) = (&mut value, json!(monster.stats)) {
        all.extend(stats);
    }
    value
}

/// A line of labelled parts, of which those with nothing to say are left out.
fn line(parts: &[(&str, String)]) -> String {
    let given = parts.iter().filter(|(_, text)| !text.is_empty());
    join(given.map(|(label, text)| format!("{label} {text}").trim_start().to_owned()), "; ")
}

fn join(items: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(joint)
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, ", ")
}

fn signed(bonus: Option<i32>) -> String {
    list(bonus.map(|bonus| format!("{bonus:+}")))
}

fn feet(length: Option<u32>) -> String {
    list(length.map(|feet| format!("{feet} ft.")))
}

fn bracketed(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" ({text})") }
}

/// An imported name may be that of a family, whose page has a block for each member.
fn neighbours(monster: &Monster, compendium: &Compendium) -> String {
    let Some(page) = monster.page() else { return String::new() };
    let blocks = compendium.monsters.iter().filter(|other| other.stats.is_some());
    join(blocks.filter(|other| other.page().as_ref() == Some(&page)).map(|it| &it.name), "; ")
}

fn lines(monster: &Monster, compendium: &Compendium) -> Vec<String> {
    let mut lines = vec![monster.name.clone()];
    match &monster.stats {
        Some(stats) => {
            lines[0] = line(&[
                ("", monster.name.clone()),
                ("CR", list(&stats.cr)),
                ("XP", list(stats.xp)),
            ]);
            lines.extend(defense(stats).into_iter().chain(offense(stats)).chain(statistics(stats)));
        }
        None => {
            lines.push("It was imported, and no crawled stat block has this name.".into());
            lines.push(line(&[("Its page has:", neighbours(monster, compendium))]));
            lines.push(line(&[("Spells", list(&monster.spells))]));
        }
    }
    lines.push(line(&[("Source", list(&monster.url))]));
    lines.retain(|line| !line.is_empty());
    lines
}

fn defense(stats: &StatBlock) -> Vec<String> {
    let healing = |it: &Protection| format!("{}{}", it.amount, bracketed(&it.unless));
    let reduction = |it: &Protection| {
        format!("{}/{}", it.amount, if it.unless.is_empty() { "—" } else { &it.unless })
    };
    let kind = [&stats.alignment, &stats.size, &stats.creature_type].into_iter().flatten();
    vec![
        join(kind, " ") + &bracketed(&list(&stats.subtypes)),
        line(&[
            ("Init", signed(stats.initiative)),
            ("Senses", list(&stats.senses)),
            ("Aura", list(&stats.auras)),
        ]),
        line(&[
            ("AC", list(stats.armor)),
            ("touch", list(stats.touch_armor)),
            ("flat-footed", list(stats.flat_footed_armor)),
        ]),
        line(&[
            ("hp", stats.hp.to_string() + &bracketed(&list(&stats.hit_dice))),
            ("regeneration", list(stats.regeneration.iter().map(healing))),
            ("fast healing", list(stats.fast_healing.iter().map(healing))),
        ]),
        line(&[
            ("Fort", signed(stats.fortitude)),
            ("Ref", signed(stats.reflex)),
            ("Will", signed(stats.will)),
        ]),
        line(&[
            ("Defensive Abilities", list(&stats.defensive_abilities)),
            ("DR", list(stats.damage_reduction.iter().map(reduction))),
            ("Immune", list(&stats.immunities)),
            (
                "Resist",
                list(stats.resistances.iter().map(|(kind, amount)| format!("{kind} {amount}"))),
            ),
            ("SR", list(stats.spell_resistance)),
            ("Weaknesses", list(&stats.weaknesses)),
        ]),
    ]
}

fn offense(stats: &StatBlock) -> Vec<String> {
    let speeds = &stats.speeds;
    let reach_with =
        stats.reach_with.iter().map(|(weapon, feet)| format!("{feet} ft. with {weapon}"));
    let speed = line(&[
        ("", feet(speeds.land)),
        ("fly", feet(speeds.fly) + &bracketed(&list(&speeds.maneuverability))),
        ("swim", feet(speeds.swim)),
        ("climb", feet(speeds.climb)),
        ("burrow", feet(speeds.burrow)),
        ("", list(&speeds.other)),
    ]);
    let mut lines = vec![
        line(&[("Speed", speed)]),
        line(&[("Melee", attacks(&stats.melee))]),
        line(&[("Ranged", attacks(&stats.ranged))]),
        line(&[
            ("Space", feet(stats.space)),
            ("Reach", feet(stats.reach) + &bracketed(&list(reach_with))),
        ]),
        line(&[("Special Attacks", list(&stats.special_attacks))]),
    ];
    for spells in &stats.spell_lists {
        let level = list(spells.caster_level.map(|level| format!("CL {level}")));
        lines.push(spells.title.clone() + &bracketed(&level));
        for row in spells.spells.chunk_by(|a, b| row_of(a) == row_of(b)) {
            lines.push(format!("  {}: {}", row_of(&row[0]), list(row.iter().map(casting))));
        }
    }
    lines
}

fn statistics(stats: &StatBlock) -> Vec<String> {
    let scores = &stats.abilities;
    let mut lines = vec![
        line(&[
            ("Str", list(scores.strength)),
            ("Dex", list(scores.dexterity)),
            ("Con", list(scores.constitution)),
            ("Int", list(scores.intelligence)),
            ("Wis", list(scores.wisdom)),
            ("Cha", list(scores.charisma)),
        ]),
        line(&[
            ("Base Atk", signed(stats.base_attack)),
            ("CMB", signed(stats.cmb)),
            ("CMD", list(stats.cmd)),
        ]),
        line(&[("Feats", list(&stats.feats))]),
        line(&[("SQ", list(&stats.special_qualities))]),
    ];
    lines.extend(stats.other.iter().map(|(label, text)| format!("{label} {text}")));
    for ability in &stats.special_abilities {
        let entry =
            format!("{}{}: {}", ability.name, bracketed(&list(&ability.kind)), ability.text);
        lines.extend(entry.lines().map(str::to_owned));
    }
    lines
        .extend(stats.unread.iter().map(|(label, text)| format!("Not understood: {label} {text}")));
    lines
}

fn attacks(attacks: &[Attack]) -> String {
    let alternatives = attacks.chunk_by(|a, b| a.alternative == b.alternative);
    join(alternatives.map(|alternative| list(alternative.iter().map(attack))), " or ")
}

fn attack(attack: &Attack) -> String {
    let when = |condition: bool, text: String| if condition { text } else { String::new() };
    let words = |parts: &[String]| join(parts.iter().filter(|part| !part.is_empty()), " ");
    let damage = list(attack.damage)
        + &when(attack.threat != 20, format!("/{}-20", attack.threat))
        + &when(attack.multiplier != 2, format!("/×{}", attack.multiplier));
    let riders = attack.riders.iter().map(|rider| words(&[list(rider.dice), rider.effect.clone()]));
    let effects = std::iter::once(words(&[damage, list(&attack.damage_kind)])).chain(riders);
    words(&[
        when(attack.count != 1, attack.count.to_string()),
        attack.name.clone(),
        join(attack.bonuses.iter().map(|bonus| format!("{bonus:+}")), "/"),
        when(attack.touch && !attack.name.ends_with("touch"), "touch".into()),
    ]) + &bracketed(&join(effects.filter(|effect| !effect.is_empty()), " plus "))
}

fn row_of(casting: &Casting) -> String {
    let uses = match &casting.uses {
        Uses::Constant => "constant".into(),
        Uses::AtWill => "at will".into(),
        Uses::PerDay(_) if casting.level.is_some() => String::new(),
        Uses::PerDay(times) | Uses::Slots(times) => format!("{times}/day"),
        Uses::Other(printed) => printed.clone(),
        Uses::Unknown => String::new(),
    };
    casting.level.map_or(uses.clone(), |level| format!("level {level}{}", bracketed(&uses)))
}

fn casting(casting: &Casting) -> String {
    let prepared = match (casting.level, &casting.uses) {
        (Some(_), Uses::PerDay(times @ 2..)) => Some(times.to_string()),
        _ => None,
    };
    let notes = [prepared, casting.dc.map(|dc| format!("DC {dc}")), casting.note.clone()];
    join(casting.metamagic.iter().chain([&casting.name]), " ")
        + &bracketed(&list(notes.iter().flatten()))
}
