//! Stage 3: a round, and what a creature does with its turn.

use tickwright_core::prelude::*;

use super::{
    Tabletop,
    attack::Flurry,
    field::{Field, Ground, id_in},
    flight::Perch,
    geometry::{EVERYWHERE, approach, distance, distance_squared, is_within},
    index::{Order, Search},
    profile::{Profile, Weapon},
    state::{Change, Condition, Effect, Fighter, Score},
};
use crate::{
    Tactics,
    monster::Table,
    reach::Point,
    skills::{movement::MOVE, regeneration::REGENERATE},
};

pub(super) const BLEED: Skill = Skill::new("bleed");
const RECOVER: Skill = Skill::new("recover");
const ROUND: Skill = Skill::new("round");
const AIM: Skill = Skill::new("aim");

/// The step that a full attack allows.
pub(super) const STEP_FEET: i64 = 5;
const CHARGE_FEET_MIN: i64 = 10;
const STABILIZE_DC: i64 = 10;
/// How often random tactics draw from a large battle's ids, before they list their choices.
const DRAWS_MAX: usize = 32;

pub(super) type Effects = Diffs<Effect>;

pub(super) fn play_round(
    tick: &Tick,
    score: &Score,
    (_, fighters): Table<Fighter>,
    field: &mut Field,
    effects: &mut Effects,
) {
    if score.round == 0 {
        field.roll_initiative(tick, effects);
    }
    let mut round = Round {
        tick,
        number: score.round.saturating_add(1),
        rules: &field.rules,
        fighters,
        ground: &mut field.ground,
        draws: 0,
    };
    for &key in &field.order {
        if round.ground.standing.iter().filter(|&&count| count > 0).count() < 2 {
            break;
        }
        round.take_turn(id_in(key), effects);
    }
    let mut action = effects.act(tick, &Identity::WORLD, ROUND);
    action.emit(Effect { row: 0, change: Change::Round });
    for (dealt, team) in field.ground.dealt.iter_mut().zip(0..).filter(|(dealt, _)| **dealt > 0) {
        action
            .emit(Effect { row: 0, change: Change::Dealt { team, damage: std::mem::take(dealt) } });
    }
}

/// A round in progress. Creatures are named by their ids.
pub(super) struct Round<'a> {
    pub(super) tick: &'a Tick,
    pub(super) number: i64,
    pub(super) rules: &'a Tabletop,
    /// By row, as the round found them.
    pub(super) fighters: &'a [Fighter],
    pub(super) ground: &'a mut Ground,
    /// How many targets have been drawn at random in this turn.
    draws: u64,
}

/// The creature whose turn it is.
#[derive(Clone, Copy)]
pub(super) struct Actor<'a> {
    pub(super) id: usize,
    pub(super) profile: &'a Profile,
    /// Its nearest enemy as the turn began.
    pub(super) nearest: usize,
    pub(super) perch: Option<Perch>,
}

impl<'a> Round<'a> {
    #[inline]
    pub(super) fn profile(&self, id: usize) -> &'a Profile {
        &self.rules.profiles[self.ground.units[id].species as usize]
    }

    #[inline]
    pub(super) fn at(&self, id: usize) -> Point {
        self.ground.units[id].at
    }

    #[inline]
    pub(super) fn tactics(&self, id: usize) -> Tactics {
        self.rules.tactics[self.ground.units[id].team as usize]
    }

    #[inline]
    fn take_turn(&mut self, id: usize, effects: &mut Effects) {
        if self.ground.units[id].condition == Condition::Dead {
            return;
        }
        let profile = self.profile(id);
        self.begin_turn(id, profile, effects);
        let unit = &self.ground.units[id];
        if !unit.is_standing() {
            return;
        }
        let search = Search { order: Order::Nearest, ..self.within(id, EVERYWHERE) };
        let Some(nearest) = self.ground.find_enemy(unit.team, &search) else { return };
        let mut actor = Actor { id, profile, nearest, perch: None };
        if profile.altitude > 0 {
            actor.perch = self.perch(actor);
        }
        let has_skills = !(profile.heals.is_empty() && profile.blasts.is_empty());
        if !(has_skills && (self.heal(actor, effects) || self.blast(actor, effects))) {
            self.fight(actor, effects);
        }
    }

    /// What happens to a creature before it acts: it recovers from a charge, mends or bleeds.
    #[inline]
    fn begin_turn(&mut self, id: usize, profile: &Profile, effects: &mut Effects) {
        let unit = &mut self.ground.units[id];
        let identity = unit.identity;
        (unit.is_flat_footed, self.draws) = (false, 0);
        if std::mem::take(&mut unit.is_charging) {
            effects.act(self.tick, &identity, RECOVER).emit(unit.effect(Change::Recover));
        }
        if unit.hp >= unit.max_hp.into() && !unit.is_suppressed {
            return;
        }
        let was_suppressed = std::mem::take(&mut unit.is_suppressed);
        let regeneration = profile.regeneration.as_ref().filter(|_| !was_suppressed);
        let mended = profile.fast_healing + regeneration.map_or(0, |rule| rule.amount);
        if mended > 0 || was_suppressed {
            let hp = (unit.hp + mended).min(unit.max_hp.into());
            let if_down = if mended > 0 { Condition::Stable } else { unit.condition };
            let mut action = effects.act(self.tick, &identity, REGENERATE);
            if was_suppressed {
                action.note("suppressed", 1);
            }
            action.note("hp left", hp).emit(self.ground.set_hp(id, profile, hp, if_down));
        } else if unit.hp <= 0 && unit.condition != Condition::Stable {
            let mut action = effects.act(self.tick, &identity, BLEED);
            let is_stable = !unit.is_standing() && {
                let (d20, bonus) =
                    (action.roll(20), (profile.constitution - 10).div_euclid(2) + unit.hp);
                action.note("bonus", bonus).note("dc", STABILIZE_DC);
                d20 == 20 || i64::from(d20) + bonus >= STABILIZE_DC
            };
            let (hp, if_down) = if is_stable {
                (unit.hp, Condition::Stable)
            } else {
                (unit.hp - 1, Condition::Dying)
            };
            action.note("hp left", hp).emit(self.ground.set_hp(id, profile, hp, if_down));
        }
    }

    /// A search by the creature's tactics, for any enemy within `feet`.
    #[inline]
    pub(super) fn within(&self, id: usize, feet: i64) -> Search<'a> {
        let order = match self.tactics(id) {
            Tactics::Nearest => Order::Nearest,
            Tactics::Weakest => Order::Weakest,
            Tactics::Strongest => Order::Strongest,
            Tactics::Spread => Order::LeastAttacked,
            Tactics::Random => Order::Shuffled(0),
        };
        Search {
            from: self.at(id),
            feet,
            rise: EVERYWHERE,
            needs_room: false,
            hurt_by: None,
            order,
        }
    }

    /// Like [`within`](Self::within), for an enemy that it could come to blows with.
    #[inline]
    pub(super) fn strikable(&self, actor: Actor, feet: i64) -> Search<'a> {
        let rise = if actor.profile.fly_speed > 0 { EVERYWHERE } else { actor.profile.reach };
        Search { rise, needs_room: true, ..self.within(actor.id, feet) }
    }

    /// Runs a search from where the actor began its turn. The nearest enemy mostly settles it.
    #[inline(always)]
    pub(super) fn choose(&mut self, actor: Actor, search: Search) -> Option<usize> {
        let nearest = &self.ground.units[actor.nearest];
        if !is_within(search.from, nearest.at, search.feet) {
            None
        } else if search.order == Order::Nearest && search.rank(nearest).is_some() {
            Some(actor.nearest)
        } else {
            self.search(actor.id, search)
        }
    }

    pub(super) fn search(&mut self, id: usize, mut search: Search) -> Option<usize> {
        let (units, team) = (&self.ground.units, self.ground.units[id].team);
        if let Order::Shuffled(salt) = &mut search.order {
            self.draws += 1;
            let mut dice = self.tick.dice(units[id].identity.key.child(self.draws), AIM);
            *salt = dice.below(u32::MAX);
            // Either way each is as likely as the others, and a draw is quick where choices abound.
            let draws = (0..DRAWS_MAX).map(|_| dice.below(units.len() as u32) as usize);
            let fits =
                |&other: &usize| units[other].team != team && search.rank(&units[other]).is_some();
            if let Some(drawn) = draws.take_while(|_| units.len() > DRAWS_MAX).find(fits) {
                return Some(drawn);
            }
        }
        self.ground.find_enemy(team, &search)
    }

    #[inline]
    fn fight(&mut self, actor: Actor<'a>, effects: &mut Effects) {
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
