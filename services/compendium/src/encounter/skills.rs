//! Breath weapons and spells.

use std::{cmp::Reverse, collections::BTreeSet, sync::LazyLock};

use serde::Deserialize;

use super::{
    attacks::PHYSICAL,
    entry::{self, Area, Entry, Save, SaveKind, Skill},
    fighter::{energy, mentions},
};
use crate::{
    model::{self, Breath, Casting, Dice, Monster, StatBlock, Uses},
    names,
};

/// A row of spells.ron.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    name: String,
    level: u32,
    damage: Option<Amount>,
    heal: Option<Amount>,
    kinds: Vec<String>,
    only: Option<String>,
    range: Option<Range>,
    area: Option<Area>,
    touch: bool,
    resistible: Option<bool>,
    save: Option<SaveKind>,
    negates: bool,
    mass: bool,
    besides: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Amount {
    dice: Dice,
    every: Option<u32>,
    from: Option<u32>,
    most: Option<u32>,
    plus: u32,
}

#[derive(Deserialize)]
enum Range {
    Close,
    Medium,
    Long,
}

static SPELLS: LazyLock<Vec<Row>> = LazyLock::new(|| entry::table(include_str!("spells.ron")));

const CASTER_LEVEL_MAX: u32 = 100;
const USUAL_RECHARGE: Dice = Dice { count: 1, sides: 4, bonus: 0 };

impl Amount {
    fn at(&self, level: u32) -> Dice {
        let steps = |every| 1 + level.saturating_sub(self.from.unwrap_or(every)) / every;
        let times = self.every.map_or(1, steps).min(self.most.unwrap_or(u32::MAX));
        let bonus = self.dice.bonus * times as i32 + level.min(self.plus) as i32;
        Dice { count: self.dice.count * times, sides: self.dice.sides, bonus }
    }
}

fn mean(dice: Dice) -> i64 {
    i64::from(dice.count).saturating_mul(i64::from(dice.sides) + 1) / 2 + i64::from(dice.bonus)
}

/// Whether it takes hit points, in an area that is known.
pub(super) fn is_played(breath: &Breath) -> bool {
    const OTHER: [&str; 9] =
        ["str", "strength", "dex", "dexterity", "con", "constitution", "wis", "wisdom", "round"];
    let kind = breath.damage_kind.as_deref().unwrap_or_default();
    breath.area.is_some()
        && breath.damage.is_some_and(|dice| mean(dice) > 0)
        && !OTHER.iter().any(|word| mentions(kind, word))
}

pub(super) fn add_breaths(stats: &StatBlock, entry: &mut Entry) {
    for breath in stats.breaths.iter().filter(|breath| is_played(breath)) {
        let kind = match breath.save {
            Some(model::Save::Fortitude) => SaveKind::Fortitude,
            Some(model::Save::Will) => SaveKind::Will,
            Some(model::Save::Reflex) | None => SaveKind::Reflex,
        };
        let area = breath.area.map(|area| match area {
            model::Area::Burst(feet) => Area::Burst(feet),
            model::Area::Cone(feet) => Area::Cone(feet),
            model::Area::Line(feet) => Area::Line(feet),
        });
        let mut skill = Skill {
            name: breath.name.clone(),
            damage: breath.damage,
            kinds: kinds_of(breath, entry),
            range: breath.range.filter(|_| matches!(area, Some(Area::Burst(_)))),
            area,
            save: breath.dc.map(|dc| Save { kind, dc, negates: breath.negates }),
            pool: (stats.breaths.len() > 1).then(|| "breath".into()),
            ..Skill::default()
        };
        if entry.skills.is_empty() {
            skill.uses = breath.uses_per_day;
            skill.recharge = breath.recharge.filter(|&rounds| mean(rounds) > 0);
            skill.recharge = skill.recharge.or(Some(USUAL_RECHARGE));
        }
        if breath.dc.is_none() {
            entry.ignore(format!("any save against {}, whose DC is not given", breath.name));
        }
        entry.skills.push(skill);
    }
}

fn kinds_of(breath: &Breath, entry: &mut Entry) -> Vec<String> {
    let Some(printed) = &breath.damage_kind else { return Vec::new() };
    if let Some(kind) = energy(printed) {
        return vec![kind.into()];
    }
    let mut kinds = Vec::from_iter(PHYSICAL.into_iter().filter(|kind| mentions(printed, kind)));
    if kinds.is_empty() {
        entry.ignore(format!("that the damage of {} is {printed}", breath.name));
    } else {
        kinds.push("weapon");
    }
    kinds.into_iter().map(Into::into).collect()
}

pub(super) fn add_spells(monster: &Monster, stats: &StatBlock, entry: &mut Entry) {
    let (mut skills, mut unplayed) = (Vec::new(), Vec::new());
    for (number, list) in stats.spell_lists.iter().enumerate() {
        for casting in &list.spells {
            let title = names::title_of_spell(&casting.name).to_lowercase();
            // Lists of spells are set apart by commas.
            let title = title.split_once(", ").map_or(title.clone(), |(a, b)| format!("{b} {a}"));
            let row = SPELLS.iter().find(|row| row.name == casting.name);
            let level = list.caster_level.filter(|level| (1..=CASTER_LEVEL_MAX).contains(level));
            let known = row.zip(level).and_then(|(row, level)| {
                Some((row, limited(spell(row, level, casting, stats), number, casting)?))
            });
            let Some((row, skill)) = known else {
                unplayed.push(title);
                continue;
            };
            let parts = row.besides.iter().chain(&casting.metamagic).chain(&casting.note);
            parts.for_each(|part| entry.ignore(format!("part of {title} ({part})")));
            skills.push(Skill { name: title, ..skill });
        }
    }
    // A healer uses the first skill that is of use.
    skills.sort_by_key(|skill| skill.heal.map(|dice| Reverse(mean(dice))));
    let mut pools = BTreeSet::new();
    for mut skill in skills {
        if skill.pool.clone().is_some_and(|pool| !pools.insert(pool)) {
            skill.uses = None;
        }
        entry.skills.push(skill);
    }
    if stats.spell_lists.is_empty() {
        unplayed.clone_from(&monster.spells);
    }
    entry.ignore_all("spells:", unplayed);
}

/// `None` if how often it can be cast, or on whom, is beyond the rules.
fn limited(mut skill: Skill, list: usize, casting: &Casting) -> Option<Skill> {
    if casting.note.as_deref().is_some_and(|note| mentions(note, "only")) {
        return None;
    }
    skill.uses = match &casting.uses {
        Uses::AtWill => None,
        Uses::PerDay(count) => Some(*count),
        Uses::Slots(count) => {
            skill.pool = Some(format!("list {}, level {}", list + 1, casting.level.unwrap_or(0)));
            Some(*count)
        }
        Uses::Other(rate) => Some(rate.split_once('/')?.0.trim().parse().ok()?),
        Uses::Constant | Uses::Unknown => return None,
    };
    Some(skill)
}

fn modifier(score: Option<u32>) -> i32 {
    score.map_or(0, |score| score.min(1000) as i32 / 2 - 5)
}

fn spell(row: &Row, level: u32, casting: &Casting, stats: &StatBlock) -> Skill {
    let range = row.range.as_ref().map(|range| match range {
        Range::Close => 25 + level / 2 * 5,
        Range::Medium => 100 + level * 10,
        Range::Long => 400 + level * 40,
    });
    if let Some(heal) = row.heal.as_ref().map(|amount| amount.at(level)) {
        // A turn is worth more than a small cure, unless that gets somebody up.
        let is_small = mean(heal) * if row.mass { 8 } else { 4 } < stats.hp.into();
        let (targets, below) = (row.mass.then_some(level), is_small.then_some(1));
        return Skill { heal: Some(heal), range, targets, below, ..Skill::default() };
    }
    let scores = &stats.abilities;
    let dc = casting.dc.unwrap_or_else(|| {
        let best = scores.charisma.max(scores.wisdom).max(scores.intelligence);
        let score = if casting.level.is_some() { best } else { scores.charisma };
        (10 + casting.level.unwrap_or(row.level).min(9)).saturating_add_signed(modifier(score))
    });
    let aim = if range.is_some() { scores.dexterity } else { scores.strength.or(scores.dexterity) };
    let touch = stats.base_attack.unwrap_or(0).saturating_add(modifier(aim) + size_bonus(stats));
    Skill {
        damage: row.damage.as_ref().map(|amount| amount.at(level)),
        kinds: row.kinds.clone(),
        only: row.only.clone(),
        range,
        area: row.area,
        touch: row.touch.then_some(touch),
        caster_level: row.resistible.unwrap_or(true).then_some(level),
        save: row.save.map(|kind| Save { kind, dc, negates: row.negates }),
        ..Skill::default()
    }
}

fn size_bonus(stats: &StatBlock) -> i32 {
    match stats.size.as_deref().unwrap_or_default() {
        "fine" => 8,
        "diminutive" => 4,
        "tiny" => 2,
        "small" => 1,
        "large" => -1,
        "huge" => -2,
        "gargantuan" => -4,
        "colossal" => -8,
        _ => 0,
    }
}
