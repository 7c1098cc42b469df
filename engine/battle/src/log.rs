//! A tick in words: who did what with which rolls, and then whose hp changed.

use std::collections::BTreeMap;

use tickwright_core::{Change, Deed, Id, Roll, Snapshot};

use crate::{
    formula::Formula,
    merge::{CAP, DEATH},
    monster::{Species, Weapon},
    skills::{
        attack::{self, MELEE, RANGED},
        heal::HEAL,
        movement::MOVE,
        regeneration::REGENERATE,
    },
};

/// What a tick did to one monster's hp.
#[derive(Default)]
struct Account {
    damage: i64,
    healed: i64,
    regenerated: i64,
    capped: i64,
    dies: bool,
}

pub(crate) fn narrate(species: &[Species], before: &Snapshot, deeds: &[Deed]) -> Vec<String> {
    let scene = Scene { species, before };
    let mut deeds: Vec<&Deed> = deeds.iter().collect();
    deeds.sort_by_key(|deed| deed.source);
    let actions = deeds.iter().filter_map(|deed| scene.action(deed));
    actions.chain(scene.balances(deeds.iter().copied()).into_iter().map(|(_, line)| line)).collect()
}

pub(crate) struct Scene<'a> {
    pub(crate) species: &'a [Species],
    pub(crate) before: &'a Snapshot,
}

impl Scene<'_> {
    /// A line for each monster whose hp the deeds changed, in id order.
    pub(crate) fn balances<'d>(
        &self,
        deeds: impl Iterator<Item = &'d Deed<'d>>,
    ) -> Vec<(Id, String)> {
        let mut accounts = BTreeMap::<Id, Account>::new();
        for deed in deeds {
            let account = accounts.entry(deed.target.unwrap_or(deed.source)).or_default();
            let hp = self.delta(deed, "hp");
            match deed.skill {
                skill if skill == DEATH.name() => account.dies = true,
                skill if skill == CAP.name() => account.capped -= hp,
                skill if skill == REGENERATE.name() => account.regenerated += hp,
                _ if hp > 0 => account.healed += hp,
                _ => account.damage -= hp,
            }
        }
        accounts
            .iter()
            .filter_map(|(&id, account)| Some((id, self.balance(id, account)?)))
            .collect()
    }

    fn number(&self, id: Id, field: &str) -> Option<i64> {
        self.before.entity(id)?.get(field)?.as_int()
    }

    fn species(&self, id: Id) -> Option<&Species> {
        self.species.get(usize::try_from(self.number(id, "monster")?).ok()?)
    }

    fn name(&self, id: Id) -> Option<String> {
        Some(format!("{} #{id}", self.species(id)?.name))
    }

    fn delta(&self, deed: &Deed, field: &str) -> i64 {
        let wanted = self.before.schema().slot(field);
        let deltas = deed.changes.iter().filter_map(|change| match change {
            Change::Add { slot, delta, .. } if Some(*slot) == wanted => Some(delta),
            _ => None,
        });
        deltas.sum()
    }

    pub(crate) fn action(&self, deed: &Deed) -> Option<String> {
        // A move that a player ordered is toward nobody.
        let is_ordered_move = deed.skill == MOVE.name() && deed.target.is_none();
        let target_id = deed.target.or(is_ordered_move.then_some(deed.source));
        let (target_id, species) = (target_id?, self.species(deed.source)?);
        let (source, target) = (self.name(deed.source)?, self.name(target_id)?);
        let attack = |verb: &str, weapon: &Weapon| {
            let rolls = attack_rolls(weapon, self.species(target_id)?.armor, &deed.rolls)?;
            Some(format!("{source} {verb} {target} with {}: {rolls}", weapon.name))
        };
        match deed.skill {
            skill if skill == MELEE.name() => attack("strikes", species.melee.as_ref()?),
            skill if skill == RANGED.name() => attack("shoots", species.ranged.as_ref()?),
            skill if skill == MOVE.name() => {
                let [x, y, z] = ["x", "y", "z"]
                    .map(|axis| Some(self.number(deed.source, axis)? + self.delta(deed, axis)));
                let aim =
                    if is_ordered_move { String::new() } else { format!(" toward {target},") };
                Some(format!("{source} moves{aim} to ({}, {}, {})", x?, y?, z?))
            }
            skill if skill == HEAL.name() => {
                let (heal, healed) = (species.heal.as_ref()?, self.delta(deed, "hp"));
                Some(format!(
                    "{source} heals {target} with {}: {healed} hp {}",
                    heal.name,
                    dice(heal.amount, &deed.rolls)
                ))
            }
            _ => None,
        }
    }

    fn balance(&self, id: Id, account: &Account) -> Option<String> {
        if account.damage == 0
            && account.healed + account.regenerated == account.capped
            && !account.dies
        {
            return None;
        }
        let parts = [
            (-account.damage, "damage"),
            (account.healed, "healed"),
            (account.regenerated, "regenerated"),
            (-account.capped, "over its maximum"),
        ];
        let (name, before) = (self.name(id)?, self.number(id, "hp")?);
        let after = before + parts.iter().map(|(hp, _)| hp).sum::<i64>();
        let parts: Vec<String> = parts
            .iter()
            .filter(|(hp, _)| *hp != 0)
            .map(|(hp, why)| format!("{hp:+} {why}"))
            .collect();
        let fate = if account.dies { " dies" } else { "" };
        Some(format!("{name}{fate}: hp {before} -> {after} ({})", parts.join(", ")))
    }
}

/// Such as `12+31 hit, 3+6 miss vs armor 17; 21 damage (2d6+14: 3+4)`.
fn attack_rolls(weapon: &Weapon, armor: i32, rolls: &[Roll]) -> Option<String> {
    let (d20s, damage_dice) = rolls.split_at_checked(weapon.bonuses.len())?;
    let attacks = d20s.iter().zip(&weapon.bonuses).map(|(d20, &bonus)| {
        format!(
            "{}{bonus:+} {}",
            d20.value,
            if attack::hits(d20.value, bonus, armor) { "hit" } else { "miss" }
        )
    });
    let attacks = format!("{} vs armor {armor}", attacks.collect::<Vec<_>>().join(", "));
    if damage_dice.is_empty() {
        return Some(attacks);
    }
    let damage = damage_dice.chunks(weapon.damage.count as usize).map(|hit| {
        let mut faces = hit.iter().map(|roll| roll.value);
        weapon.damage.total(|_| faces.next().unwrap_or(0))
    });
    Some(format!("{attacks}; {} damage {}", damage.sum::<i64>(), dice(weapon.damage, damage_dice)))
}

/// Such as `(2d6+14: 3+4, 6+1)`, for a formula that was rolled twice.
fn dice(formula: Formula, rolls: &[Roll]) -> String {
    let faces = |throw: &[Roll]| {
        throw.iter().map(|roll| roll.value.to_string()).collect::<Vec<_>>().join("+")
    };
    format!(
        "({formula}: {})",
        rolls.chunks(formula.count as usize).map(faces).collect::<Vec<_>>().join(", ")
    )
}
