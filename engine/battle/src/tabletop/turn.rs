//! Stage 3: a round, the course of a turn, and the choice of a target.

use tickwright_core::prelude::*;

use super::{
    Tabletop,
    field::{Field, Ground, id_in},
    flight::Perch,
    geometry::{EVERYWHERE, is_within},
    profile::Profile,
    search::{Order, Search},
    state::{Change, Condition, Effect, Fighter, Score},
};
use crate::{Tactics, monster::Table, reach::Point, skills::regeneration::REGENERATE};

pub(super) const BLEED: Skill = Skill::new("bleed");
const RECOVER: Skill = Skill::new("recover");
const ROUND: Skill = Skill::new("round");
const AIM: Skill = Skill::new("aim");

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
}
