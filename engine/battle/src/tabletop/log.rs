//! A round as it would be told at the table. Each line comes from its deed's rolls and notes alone.

use tickwright_core::{Change, Deed, Id, Roll, Snapshot};

use super::{
    attack::OPPORTUNITY, field::INITIATIVE, powers::BLAST, profile::succeeds, state::Condition,
    turn::BLEED,
};
use crate::skills::{attack::RANGED, heal::HEAL, movement::MOVE, regeneration::REGENERATE};

/// The order of a larger battle is told only so far.
const ORDER_TOLD_MAX: usize = 30;
const DEFENCES: [&str; 5] =
    ["saved", "damage reduction", "resistance", "immunity", "vulnerability"];

pub(crate) fn narrate(before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    let lines = deeds.iter().filter_map(|deed| line(before, deed));
    order_of_play(before, deeds).into_iter().chain(lines).collect()
}

/// Whether a deed has a [`line`] of its own.
pub(crate) fn is_told(deed: &Deed) -> bool {
    !deed.notes.is_empty() && deed.skill != INITIATIVE.name()
}

/// Whether a deed is the use of a skill, which those on its victims or patients follow.
pub(crate) fn is_casting(deed: &Deed) -> bool {
    deed.target.is_none() && [HEAL.name(), BLAST.name()].contains(&deed.skill)
}

fn order_of_play(before: &Snapshot, deeds: &[Deed]) -> Option<String> {
    let rolled = deeds.iter().filter(|deed| deed.skill == INITIATIVE.name()).filter_map(|deed| {
        let (&[d20, tiebreak], &[(_, bonus)]) = (&deed.rolls[..], &deed.notes[..]) else {
            return None;
        };
        Some(((bonus.saturating_add(d20.value.into()), bonus, tiebreak.value), deed.source))
    });
    let mut order = Vec::from_iter(rolled);
    order.sort_by_key(|&(rank, id)| (std::cmp::Reverse(rank), id));
    let told = order.iter().take(ORDER_TOLD_MAX);
    let told = told.map(|((total, ..), id)| format!("{} ({total})", before.title(*id)));
    let more =
        order.len().checked_sub(ORDER_TOLD_MAX + 1).map(|more| format!("and {} more", more + 1));
    (!order.is_empty())
        .then(|| format!("Initiative: {}", Vec::from_iter(told.chain(more)).join(", ")))
}

/// `None` for book-keeping.
pub(crate) fn line(before: &Snapshot, deed: &Deed) -> Option<String> {
    let account = Account { before, deed };
    let (source, &(name, number)) = (before.title(deed.source), deed.notes.first()?);
    let is = |skill: tickwright_core::Skill| deed.skill == skill.name();
    let Some(target) = deed.target.map(|id| account.whom(id)) else {
        return match () {
            () if is(REGENERATE) && name == "suppressed" => {
                Some(format!("{source} cannot regenerate in this round{}", account.fate()))
            }
            () if is(REGENERATE) => Some(format!("{source} regenerates{}", account.fate())),
            () if is(BLEED) => Some(match (deed.rolls.first(), account.note("dc")) {
                (Some(d20), Some(dc)) => {
                    let roll = format!("{}{number:+} vs DC {dc}", d20.value);
                    format!("{source} tries to stabilize: {roll}{}", account.fate())
                }
                _ => format!("{source} bleeds and fights on{}", account.fate()),
            }),
            () if is_casting(deed) => {
                Some(format!("{source} uses {name}: {number}{}", account.casting()?))
            }
            () => None,
        };
    };
    Some(if is(MOVE) {
        let [x, y, z] = ["x", "y", "z"].map(|axis| account.note(axis));
        let (x, y, z) = (x?, y?, z?);
        let verb = match name {
            "charge" => "charges",
            "step" => "steps",
            "fly" => "flies",
            _ => "moves",
        };
        format!("{source} {verb} {number} ft toward {target}, to ({x}, {y}, {z})")
    } else if is(HEAL) {
        format!("{source} heals {target} with {name}{}", account.fate())
    } else if is(BLAST) {
        format!("{source} catches {target} with {name}: {}{}", account.checks()?, account.fate())
    } else {
        let verb = match () {
            () if is(OPPORTUNITY) => "takes an attack of opportunity on",
            () if is(RANGED) => "shoots",
            () => "strikes",
        };
        format!("{source} {verb} {target} with {name}: {}{}", account.attack()?, account.fate())
    })
}

struct Account<'a> {
    before: &'a Snapshot,
    deed: &'a Deed<'a>,
}

impl Account<'_> {
    fn whom(&self, id: Id) -> String {
        if id == self.deed.source { "itself".to_owned() } else { self.before.title(id) }
    }

    /// The first note may be named by the scenario, so it is never looked up.
    fn notes(&self) -> impl Iterator<Item = (&str, i64)> {
        self.deed.notes.iter().skip(1).copied()
    }

    fn note(&self, wanted: &str) -> Option<i64> {
        self.notes().find(|(name, _)| *name == wanted).map(|(_, number)| number)
    }

    /// Such as `19+12 vs armor 17, threat, 8+12 confirms ×2; 21 damage (2d8 [3, 4] +14)`.
    fn attack(&self) -> Option<String> {
        let (bonus, &(label, armor)) = (self.note("bonus")?, self.deed.notes.get(2)?);
        let (d20, mut dice) = self.deed.rolls.split_first()?;
        let mut text = format!("{}{bonus:+} vs {label} {armor}", d20.value);
        let Some(damage) = self.note("damage") else {
            return Some(text + if d20.value == 1 { ", a natural 1" } else { ", miss" });
        };
        if let Some(times) = self.note("critical") {
            let (second, rest) = dice.split_first()?;
            dice = rest;
            text += &match times {
                ..=1 => format!(", hit, threat not confirmed by {}{bonus:+}", second.value),
                _ => format!(", critical ×{times} confirmed by {}{bonus:+}", second.value),
            };
        } else {
            text += ", hit";
        }
        let plus = self.notes().filter(|(name, _)| *name == "plus").map(|(_, plus)| plus);
        let thrown = throw(dice, plus.fold(0, i64::saturating_add));
        Some(format!("{text}; {damage} damage ({thrown}{})", self.defences()))
    }

    /// Such as ` (2d6 [3, 4] +1); 2 uses left`.
    fn casting(&self) -> Option<String> {
        let dice = self.deed.rolls.get(..usize::try_from(self.note("dice")?).ok()?)?;
        let mut text = match dice {
            [] => String::new(),
            _ => format!(" ({})", throw(dice, self.note("plus")?)),
        };
        text.extend(self.note("uses left").map(|uses| format!("; {uses} left")));
        text.extend(
            self.note("ready in round").map(|round| format!("; ready again in round {round}")),
        );
        Some(text)
    }

    /// What one victim of a blast rolled, and had rolled against it.
    fn checks(&self) -> Option<String> {
        let (mut parts, mut rolls) = (Vec::new(), self.deed.rolls.iter().map(|roll| roll.value));
        if let Some(armor) = self.note("touch armor") {
            let (d20, bonus) = (rolls.next()?, self.note("bonus")?);
            let verdict = if succeeds(d20, bonus, armor) { "hit" } else { "miss" };
            parts.push(format!("{d20}{bonus:+} vs touch armor {armor}, {verdict}"));
        }
        if let Some(resistance) = self.note("spell resistance") {
            let (d20, level) = (rolls.next()?, self.note("caster level")?);
            let verdict = if self.note("damage").is_some() { "overcome" } else { "resisted" };
            parts.push(format!("{d20}{level:+} vs spell resistance {resistance}, {verdict}"));
        }
        if let Some(dc) = self.note("dc") {
            let (save, bonus) = self.notes().take_while(|(name, _)| *name != "dc").last()?;
            let verdict = if self.note("saved").is_some() { "saved" } else { "failed" };
            parts.push(format!("{save} {}{bonus:+} vs DC {dc}, {verdict}", rolls.next()?));
        }
        parts.extend(self.note("damage").map(|damage| match self.defences() {
            defences if defences.is_empty() => format!("{damage} damage"),
            defences => format!("{damage} damage ({}{defences})", self.deed.notes[0].1),
        }));
        Some(parts.join("; "))
    }

    fn defences(&self) -> String {
        let defences = self.notes().filter(|(name, _)| DEFENCES.contains(name));
        defences.map(|(name, change)| format!(", {change:+} {name}")).collect()
    }

    /// Such as `; hp 12 -> -3, dying`.
    fn fate(&self) -> String {
        let slot = |name| self.before.schema().slot(name);
        let left = self.deed.notes.last().map_or(0, |(_, hp)| *hp);
        let told = self.deed.changes.iter().filter_map(|change| match change {
            Change::Add { slot: changed, delta, .. } if Some(*changed) == slot("hp") => {
                Some(format!("; hp {} -> {left}", left.saturating_sub(*delta)))
            }
            Change::Set { slot: changed, value: Some(value), .. } => match value.as_int()? {
                code if Some(*changed) == slot("condition") => {
                    Some(match Condition::from_code(u8::try_from(code).ok()?) {
                        Condition::Standing => ", gets up",
                        Condition::Dying => ", dying",
                        Condition::Stable => ", stable",
                        Condition::Dead => ", dies",
                    })
                }
                1 if Some(*changed) == slot("suppressed") => Some(", regeneration stopped"),
                _ => None,
            }
            .map(str::to_owned),
            _ => None,
        });
        told.collect()
    }
}

/// Such as `2d8 [3, 4] + 1d6 [2] +14`.
fn throw(dice: &[Roll], plus: i64) -> String {
    let groups = dice.chunk_by(|one, other| one.sides == other.sides).map(|group| {
        format!(
            "{}d{} {:?}",
            group.len(),
            group[0].sides,
            Vec::from_iter(group.iter().map(|die| die.value))
        )
    });
    let text = Vec::from_iter(groups).join(" + ");
    if plus == 0 { text } else { format!("{text} {plus:+}") }
}
