//! Who fights from the air and how high, and which skills are worth waiting for.

use super::{
    attack::Flurry,
    geometry::{self, EVERYWHERE, FEET_MAX, is_within},
    profile::{Blast, Words, mean},
    search::{Order, Search},
    turn::{Actor, Round},
};
use crate::reach::Point;

/// One with a melee weapon waits no more rounds than this for a skill.
const WAIT_MAX: i64 = 8;
/// Safety is worth a fight that takes up to this many times as long.
const PATIENCE: i64 = 10;

/// That a creature fights from the air in this turn.
#[derive(Clone, Copy)]
pub(super) struct Perch {
    /// Of what it attacks with. It keeps within that of its target's height.
    range: i64,
}

/// A blast to wait for, and the nearest enemy that it can hurt.
#[derive(Clone, Copy)]
pub(super) struct Awaited<'a> {
    pub(super) blast: &'a Blast,
    pub(super) target: usize,
}

impl<'a> Round<'a> {
    /// For a creature with an altitude. `None` if it has no reason to keep that.
    pub(super) fn perch(&mut self, actor: Actor<'a>) -> Option<Perch> {
        let (profile, ceiling) = (actor.profile, self.profile(actor.nearest).ceiling);
        // There is no use in rising over the harmless, or over those who can answer.
        let escapes = |range: i64| (1..profile.altitude.min(range)).contains(&ceiling);
        if !profile.prefers_range && !escapes(EVERYWHERE) {
            return None;
        }
        let range = match &profile.ranged {
            Some(weapon) => weapon.range,
            None => self.awaited(actor)?.blast.power.range,
        };
        (profile.prefers_range || escapes(range) && self.pays_to_fly(actor))
            .then_some(Perch { range })
    }

    /// Whether a shot or a blast outpaces its victim's healing, and by enough beside a full attack.
    fn pays_to_fly(&mut self, actor: Actor<'a>) -> bool {
        let Actor { id, profile, nearest, .. } = actor;
        let pays = |round: &Self, target: usize, worth: i64, kinds: Words| {
            let defender = round.profile(target);
            let regeneration = defender.regeneration.iter().filter(|rule| !rule.yields_to(kinds));
            let mended = defender.fast_healing + regeneration.map(|rule| rule.amount).sum::<i64>();
            let gain = worth - 20 * mended;
            let blows = round.worth_of_attacks(id, &profile.melee, Flurry::Full, target, i64::MAX);
            gain > 0 && gain * PATIENCE >= blows
        };
        let shot_pays = profile.ranged.as_ref().is_some_and(|weapon| {
            let weapons = profile.ranged.as_slice();
            let worth = self.worth_of_attacks(id, weapons, Flurry::Full, nearest, i64::MAX);
            pays(self, nearest, worth, weapon.kinds)
        });
        shot_pays
            || profile.blasts.iter().any(|blast| {
                self.wait_for(actor, blast).is_some_and(|Awaited { target, .. }| {
                    let rounds = blast.power.timer.map_or(1, |(_, rounds)| mean(rounds));
                    let worth = self.prospect(blast, target).worth(i64::MAX) / rounds;
                    pays(self, target, worth, blast.harm.kinds)
                })
            })
    }

    /// The blast of the longest range that is worth waiting for.
    pub(super) fn awaited(&mut self, actor: Actor<'a>) -> Option<Awaited<'a>> {
        let blasts = actor.profile.blasts.iter().filter_map(|blast| self.wait_for(actor, blast));
        blasts.max_by_key(|awaited| awaited.blast.power.range)
    }

    fn wait_for(&mut self, actor: Actor, blast: &'a Blast) -> Option<Awaited<'a>> {
        let (Actor { id, profile, .. }, power) = (actor, &blast.power);
        let is_of_use = match profile.melee.is_empty() {
            true => self.is_ready_in(id, power, i64::MAX),
            false => power.range > profile.reach && self.is_ready_in(id, power, WAIT_MAX),
        };
        if !is_of_use {
            return None;
        }
        let search = Search { order: Order::Nearest, ..self.within(id, EVERYWHERE) };
        Some(Awaited { blast, target: self.choose_victim(actor, blast, search)? })
    }

    /// Whether the actor could have used the blast in this turn. If it has not, friends are in the way.
    pub(super) fn is_at_hand(&self, id: usize, Awaited { blast, target }: Awaited) -> bool {
        self.is_ready(id, &blast.power)
            && is_within(self.at(id), self.at(target), blast.power.range)
    }

    /// Where the actor gets to with `feet` of movement, to be `short` of its target and on its perch.
    #[inline]
    pub(super) fn stand_off(&self, actor: Actor, target: usize, short: i64, feet: i64) -> Point {
        let goal = self.at(target);
        let height = actor.perch.map(|Perch { range }| {
            let level = i64::from(goal[2]);
            // Two fliers that each kept above the other would climb for ever.
            let base = if self.profile(target).fly_speed > 0 { self.rules.floor } else { level };
            (base + actor.profile.altitude).clamp(level - range, level + range).min(FEET_MAX.into())
        });
        geometry::stand_off(actor.profile, self.at(actor.id), goal, short, feet, height)
    }
}
