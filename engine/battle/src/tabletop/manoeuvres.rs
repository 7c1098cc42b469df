//! How a creature brings its weapons to bear: it stands, steps, charges or keeps its distance.

use tickwright_core::prelude::*;

use super::{
    attack::Flurry,
    geometry::{EVERYWHERE, approach, distance, distance_squared, is_within},
    profile::Weapon,
    state::Change,
    turn::{Actor, Effects, Round},
};
use crate::{reach::Point, skills::movement::MOVE};

/// The step that a full attack allows.
pub(super) const STEP_FEET: i64 = 5;
const CHARGE_FEET_MIN: i64 = 10;

impl<'a> Round<'a> {
    #[inline]
    pub(super) fn fight(&mut self, actor: Actor<'a>, effects: &mut Effects) {
        let Actor { id, profile, perch, .. } = actor;
        let has_melee = !profile.melee.is_empty();
        if has_melee && perch.is_none() && self.hold_ground(actor, effects) {
            return;
        }
        if profile.prefers_range || perch.is_some() || !has_melee {
            if let Some(weapon) = &profile.ranged {
                return self.skirmish(actor, weapon, effects);
            }
            let waits = |round: &Self, awaited| {
                profile.prefers_range || !has_melee || !round.is_at_hand(id, awaited)
            };
            if let Some(awaited) = self.awaited(actor).filter(|&awaited| waits(self, awaited)) {
                let range = awaited.blast.power.range;
                let to = self.stand_off(actor, awaited.target, range, 2 * profile.speed);
                self.go(actor, to, awaited.target, "move", effects);
                return;
            }
            if has_melee && perch.is_some() && self.hold_ground(actor, effects) {
                return;
            }
        }
        if has_melee {
            self.close_in(actor, effects);
        }
    }

    /// A full attack, after a step if need be. False if nobody is that near.
    #[inline]
    fn hold_ground(&mut self, actor: Actor<'a>, effects: &mut Effects) -> bool {
        let Actor { id, profile, .. } = actor;
        let mut target = self.choose(actor, self.strikable(actor, profile.reach));
        if target.is_none() && profile.speed > 0 {
            target = self.choose(actor, self.strikable(actor, profile.reach + STEP_FEET));
            let Some(target) = target else { return false };
            let to = approach(profile, self.at(id), self.at(target), profile.reach, EVERYWHERE);
            self.place(id, to, target, "step", effects);
        }
        target.map(|target| self.strike(actor, target, Flurry::Full, effects)).is_some()
    }

    /// A charge, or else the way to one.
    #[inline]
    fn close_in(&mut self, actor: Actor<'a>, effects: &mut Effects) {
        let Actor { id, profile, nearest, .. } = actor;
        let (from, reach, speed) = (self.at(id), profile.reach, profile.speed);
        let near = self.choose(actor, self.strikable(actor, 2 * speed + reach));
        let Some(target) = near.or_else(|| self.choose(actor, self.strikable(actor, EVERYWHERE)))
        else {
            // Every enemy is overhead or hemmed in.
            if let Some(weapon) = &profile.ranged {
                return self.skirmish(actor, weapon, effects);
            }
            let to = approach(profile, from, self.at(nearest), reach + speed, 2 * speed);
            self.go(actor, to, nearest, "move", effects);
            return;
        };
        let goal = self.at(target);
        if let Some(weapon) = profile.ranged.as_ref().filter(|_| near.is_none())
            && is_within(from, goal, weapon.range + speed)
        {
            let to = approach(profile, from, goal, reach, speed);
            if is_within(to, goal, weapon.range) {
                return self.move_and_shoot(actor, to, weapon, target, effects);
            }
        }
        let to = approach(profile, from, goal, reach, 2 * speed);
        let arrives = is_within(to, goal, reach);
        let charges = arrives && distance_squared(from, to) >= CHARGE_FEET_MIN.pow(2);
        if self.go(actor, to, target, if charges { "charge" } else { "move" }, effects) && arrives {
            let flurry = if charges && profile.has_pounce { Flurry::Full } else { Flurry::Single };
            self.strike(actor, target, flurry, effects);
        }
    }

    /// A full ranged attack from within two increments, or else a move toward that.
    fn skirmish(&mut self, actor: Actor<'a>, weapon: &Weapon, effects: &mut Effects) {
        let Actor { id, profile, nearest, .. } = actor;
        let near = weapon.range.min(2 * weapon.increment);
        let target = self.choose(actor, self.within(id, near)).unwrap_or(nearest);
        let to = self.stand_off(actor, target, near, profile.speed);
        if is_within(to, self.at(target), weapon.range) {
            self.move_and_shoot(actor, to, weapon, target, effects);
        } else {
            let to = self.stand_off(actor, target, near, 2 * profile.speed);
            self.go(actor, to, target, "move", effects);
        }
    }

    #[inline]
    fn move_and_shoot(
        &mut self,
        actor: Actor<'a>,
        to: Point,
        weapon: &Weapon,
        target: usize,
        effects: &mut Effects,
    ) {
        let is_step = is_within(self.at(actor.id), to, STEP_FEET);
        if self.go(actor, to, target, "move", effects)
            && self.provoke(actor.id, actor.nearest, effects)
        {
            self.shoot(
                actor,
                weapon,
                target,
                if is_step { Flurry::Full } else { Flurry::Single },
                effects,
            );
        }
    }

    /// Moves, and takes the attacks of opportunity that this draws. False if they fell it.
    #[inline]
    pub(super) fn go(
        &mut self,
        actor: Actor,
        to: Point,
        toward: usize,
        gait: &str,
        effects: &mut Effects,
    ) -> bool {
        let Actor { id, nearest, .. } = actor;
        if is_within(self.at(id), to, STEP_FEET) {
            self.place(id, to, toward, "step", effects);
            return true;
        }
        if !self.provoke(id, nearest, effects) {
            return false;
        }
        self.place(id, to, toward, gait, effects);
        // To end this near, it had to leave a square that the other threatens.
        let depth = self.profile(toward).reach - STEP_FEET;
        !(depth > 0 && is_within(to, self.at(toward), depth)) || self.provoke(id, toward, effects)
    }

    #[inline]
    fn place(&mut self, id: usize, to: Point, toward: usize, gait: &str, effects: &mut Effects) {
        let unit = &self.ground.units[id];
        if unit.at == to {
            return;
        }
        let (mut action, charging) =
            (effects.act(self.tick, &unit.identity, MOVE), gait == "charge");
        if action.keeps_causes() {
            let is_aloft = i64::from(to[2]) > self.rules.floor && self.profile(id).fly_speed > 0;
            let gait = if gait == "move" && is_aloft { "fly" } else { gait };
            action.aim_at(Id::new(toward as u32)).note(gait, distance(unit.at, to));
            action.note("x", to[0].into()).note("y", to[1].into()).note("z", to[2].into());
        }
        action.emit(unit.effect(Change::Place { at: to, charging }));
        self.ground.units[id].is_charging = charging;
        self.ground.put(id, to);
    }
}
