//! Attack rolls, critical hits and damage.

use tickwright_core::{Action, prelude::*};

use super::{
    geometry::{distance, is_within},
    profile::{Profile, Weapon, Words, chances, mean, succeeds},
    state::{Change, Condition, Effect},
    turn::{Actor, Effects, Round},
};
use crate::{
    Tactics,
    skills::attack::{MELEE, RANGED},
};

pub(super) const OPPORTUNITY: Skill = Skill::new("opportunity");

/// What a charge adds to the attack, and takes off the armor.
const CHARGE_BONUS: i64 = 2;
const PENALTY_PER_INCREMENT: i64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flurry {
    Single,
    Full,
}

/// One attack roll to be made.
struct Swing<'a> {
    weapon: &'a Weapon,
    /// Which of the turn's attacks it is, from 1.
    number: i64,
    bonus: i64,
}

impl<'a> Round<'a> {
    /// One who fights on at 0 hp or less is staggered, and has a single attack.
    #[inline]
    fn attack_count(&self, id: usize, flurry: Flurry) -> i64 {
        if flurry == Flurry::Full && self.ground.units[id].hp > 0 { i64::MAX } else { 1 }
    }

    /// Whom the next attack of a full attack is at: the same while it stands, but for `Spread`.
    #[inline]
    fn next_target(
        &mut self,
        id: usize,
        last: usize,
        search: impl Fn(&Self) -> super::search::Search<'a>,
    ) -> Option<usize> {
        let same = self.ground.units[last].is_standing().then_some(last);
        if same.is_some() && self.tactics(id) != Tactics::Spread {
            return same;
        }
        self.search(id, search(self)).or(same)
    }

    #[inline]
    pub(super) fn strike(
        &mut self,
        actor: Actor<'a>,
        mut target: usize,
        flurry: Flurry,
        effects: &mut Effects,
    ) {
        let Actor { id, profile, .. } = actor;
        let (unit, count) = (&self.ground.units[id], self.attack_count(id, flurry));
        let (striker, charge) = (unit.identity.id, if unit.is_charging { CHARGE_BONUS } else { 0 });
        let (mut action, mut number) = (effects.act(self.tick, &unit.identity, MELEE), 0);
        for weapon in &profile.melee {
            for &bonus in &weapon.bonuses {
                number += 1;
                if number > count {
                    return;
                } else if number > 1 {
                    let search = |round: &Self| round.strikable(actor, profile.reach);
                    let Some(next) = self.next_target(id, target, search) else { return };
                    target = next;
                }
                self.ground.count_attack(target, Some(striker));
                self.swing(
                    &mut action,
                    id,
                    target,
                    Swing { weapon, number, bonus: bonus + charge },
                );
            }
        }
    }

    #[inline]
    pub(super) fn shoot(
        &mut self,
        actor: Actor,
        weapon: &Weapon,
        mut target: usize,
        flurry: Flurry,
        effects: &mut Effects,
    ) {
        let (id, count) = (actor.id, self.attack_count(actor.id, flurry));
        let mut action = effects.act(self.tick, &self.ground.units[id].identity, RANGED);
        for (&bonus, number) in weapon.bonuses.iter().zip(1..=count) {
            if number > 1 {
                let search = |round: &Self| round.within(id, weapon.range);
                let Some(next) = self.next_target(id, target, search) else { return };
                target = next;
            }
            self.ground.count_attack(target, None);
            let bonus = bonus - self.range_penalty(id, weapon, target);
            self.swing(&mut action, id, target, Swing { weapon, number, bonus });
        }
    }

    #[inline]
    fn range_penalty(&self, id: usize, weapon: &Weapon, target: usize) -> i64 {
        let (from, to) = (self.at(id), self.at(target));
        if is_within(from, to, weapon.increment) {
            return 0;
        }
        (distance(from, to) - 1) / weapon.increment * PENALTY_PER_INCREMENT
    }

    /// Gives `other` its attack of opportunity, if it has one to make. False if that fells `id`.
    #[inline]
    pub(super) fn provoke(&mut self, id: usize, other: usize, effects: &mut Effects) -> bool {
        let (unit, watcher, profile) =
            (&self.ground.units[id], &self.ground.units[other], self.profile(other));
        if is_within(watcher.at, unit.at, profile.reach)
            && let Some(weapon) = profile.melee.first()
            && watcher.team != unit.team
            && watcher.is_standing()
            && !(watcher.has_reacted || watcher.is_flat_footed)
        {
            let mut action = effects.act(self.tick, &watcher.identity, OPPORTUNITY);
            self.ground.units[other].has_reacted = true;
            self.swing(
                &mut action,
                other,
                id,
                Swing { weapon, number: 1, bonus: weapon.bonuses[0] },
            );
        }
        self.ground.units[id].is_standing()
    }

    #[inline]
    pub(super) fn armor(&self, id: usize, is_touch: bool) -> i64 {
        let (unit, profile) = (&self.ground.units[id], self.profile(id));
        (if is_touch { profile.touch_armor } else { profile.armor })
            - if unit.is_flat_footed { profile.dexterity_bonus } else { 0 }
            - if unit.is_charging { CHARGE_BONUS } else { 0 }
    }

    #[inline(always)]
    fn swing(&mut self, action: &mut Action<Effect>, id: usize, target: usize, swing: Swing) {
        let (weapon, defender) = (swing.weapon, self.profile(target));
        let favor = self.profile(id).favor(defender.traits);
        let (bonus, armor) = (swing.bonus + favor, self.armor(target, weapon.is_touch));
        let d20 = action.roll(20);
        if action.keeps_causes() {
            action.aim_at(Id::new(target as u32)).note(&weapon.name, swing.number);
            let label = match (weapon.is_touch, self.ground.units[target].is_flat_footed) {
                (true, _) => "touch armor",
                (false, true) => "flat-footed armor",
                (false, false) => "armor",
            };
            action.note("bonus", bonus).note(label, armor);
        }
        if succeeds(d20, bonus, armor) {
            let threatens = d20 >= weapon.threat && !defender.immune.meets(Words::CRITICAL);
            let is_critical = threatens && succeeds(action.roll(20), bonus, armor);
            let times = if is_critical { weapon.multiplier } else { 1 };
            if threatens {
                action.note("critical", times.into());
            }
            self.hit(action, [id, target], weapon, times, favor);
        } else if action.keeps_causes() {
            action.emit(self.ground.units[target].effect(Change::Nothing));
        }
    }

    fn hit(
        &mut self,
        action: &mut Action<Effect>,
        [id, target]: [usize; 2],
        weapon: &Weapon,
        times: u32,
        favor: i64,
    ) {
        let defender = self.profile(target);
        let plus = (i64::from(weapon.damage.bonus) + favor) * i64::from(times);
        let dice =
            (0..weapon.damage.count * times).map(|_| i64::from(action.roll(weapon.damage.sides)));
        let rolled = (dice.sum::<i64>() + plus).max(1);
        action.note("plus", plus);
        let mut damage =
            self.soak(action, target, defender, rolled, weapon.kinds, weapon.overcomes);
        for extra in weapon.extras.iter().filter(|extra| defender.traits.holds(extra.only)) {
            let rolled = extra.damage.total(|sides| action.roll(sides));
            action.note("plus", extra.damage.bonus.into());
            damage += self.soak(action, target, defender, rolled, extra.kinds, Words::NONE);
        }
        self.wound(action, id, target, damage);
    }

    /// What gets through the target's defences. Any that does may stop its regeneration.
    #[inline(always)]
    pub(super) fn soak(
        &mut self,
        action: &mut Action<Effect>,
        target: usize,
        defender: &Profile,
        rolled: i64,
        kinds: Words,
        overcomes: Words,
    ) -> i64 {
        let (damage, defence) = defender.soak(rolled, kinds, overcomes);
        if damage != rolled {
            action.note(defence, damage - rolled);
        }
        if damage > 0 && defender.regeneration.as_ref().is_some_and(|rule| rule.yields_to(kinds)) {
            self.ground.units[target].is_suppressed = true;
        }
        damage
    }

    #[inline(always)]
    pub(super) fn wound(
        &mut self,
        action: &mut Action<Effect>,
        id: usize,
        target: usize,
        damage: i64,
    ) {
        let (team, victim) = (self.ground.units[id].team, &self.ground.units[target]);
        let hp = victim.hp - damage;
        action.note("damage", damage).note("hp left", hp);
        if damage == 0 {
            return action.emit(victim.effect(Change::Nothing));
        }
        if victim.team != team {
            let dealt = &mut self.ground.dealt[team as usize];
            *dealt = dealt.saturating_add(damage);
        }
        action.emit(self.ground.set_hp(target, self.profile(target), hp, Condition::Dying));
    }

    /// The mean damage of attacks with these weapons, without critical hits, in twentieths of an hp.
    /// No blow counts for more than `hp`.
    pub(super) fn worth_of_attacks(
        &self,
        id: usize,
        weapons: &[Weapon],
        flurry: Flurry,
        target: usize,
        hp: i64,
    ) -> i64 {
        let (defender, hp) = (self.profile(target), hp.max(1));
        let favor = self.profile(id).favor(defender.traits);
        let worths = weapons.iter().flat_map(|weapon| {
            let extras = weapon.extras.iter().filter(|extra| defender.traits.holds(extra.only));
            let damage =
                defender.soak(mean(weapon.damage) + favor, weapon.kinds, weapon.overcomes).0
                    + extras
                        .map(|extra| defender.soak(mean(extra.damage), extra.kinds, Words::NONE).0)
                        .sum::<i64>();
            let armor = self.armor(target, weapon.is_touch);
            weapon.bonuses.iter().map(move |bonus| chances(bonus + favor, armor) * damage.min(hp))
        });
        worths.zip(0..self.attack_count(id, flurry)).map(|(worth, _)| worth).sum()
    }
}
