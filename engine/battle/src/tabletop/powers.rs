//! Skills: their uses and recharge, and damage by breath or spell.

use tickwright_core::{Action, prelude::*};

use super::{
    attack::Flurry,
    geometry::{EVERYWHERE, approach, covers, is_within},
    manoeuvres::STEP_FEET,
    profile::{Blast, Power, Shape, Words, chances, mean, succeeds},
    search::{Order, Search},
    state::{Change, Effect},
    turn::{Actor, Effects, Round},
};
use crate::{formula::Formula, reach::Point};

pub(super) const BLAST: Skill = Skill::new("blast");

/// Harm to a friend weighs this many times as much as harm to an enemy.
const FRIEND_WEIGHT: i64 = 2;

/// A way to use a blast.
#[derive(Clone, Copy)]
struct Shot<'a> {
    blast: &'a Blast,
    from: Point,
    target: usize,
}

/// What a blast may do to a creature: three chances in 20, and the mean damage without and with a save.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    hits: i64,
    overcomes: i64,
    saves: i64,
    full: i64,
    saved: i64,
}

impl Prospect {
    /// The mean damage to one with these hp, in twentieths of an hp.
    #[inline]
    pub(super) fn worth(self, hp: i64) -> i64 {
        let [full, saved] = [self.full.min(hp.max(1)), self.saved.min(hp.max(1))];
        ((20 - self.saves) * full + self.saves * saved) * self.hits / 20 * self.overcomes / 20
    }
}

impl<'a> Round<'a> {
    fn has_uses(&self, id: usize, power: &Power) -> bool {
        let uses = &self.fighters[self.ground.units[id].row as usize].uses;
        power.counter.is_none_or(|counter| uses.get(usize::from(counter)) > Some(&0))
    }

    #[inline]
    pub(super) fn is_ready(&self, id: usize, power: &Power) -> bool {
        self.is_ready_in(id, power, 0)
    }

    pub(super) fn is_ready_in(&self, id: usize, power: &Power, rounds: i64) -> bool {
        let ready = &self.fighters[self.ground.units[id].row as usize].ready;
        let has_recharged = |(timer, _): (u8, Formula)| {
            let then = self.number.saturating_add(rounds);
            ready.get(usize::from(timer)).is_some_and(|&round| round <= then)
        };
        self.has_uses(id, power) && power.timer.is_none_or(has_recharged)
    }

    /// Uses the skill up and rolls its amount, which is the same for all whom it touches.
    pub(super) fn cast(
        &self,
        action: &mut Action<Effect>,
        id: usize,
        power: &Power,
        amount: Formula,
    ) -> i64 {
        let rolled = amount.total(|sides| action.roll(sides));
        action
            .note(&power.name, rolled)
            .note("dice", amount.count.into())
            .note("plus", amount.bonus.into());
        let mut ready = 0;
        if let Some((_, rounds)) = power.timer {
            ready = self.number.saturating_add(rounds.total(|sides| action.roll(sides)));
            action.note("ready in round", ready);
        }
        let unit = &self.ground.units[id];
        if let Some(counter) = power.counter {
            let uses = self.fighters[unit.row as usize].uses[usize::from(counter)];
            action.note("uses left", i64::from(uses) - 1);
        }
        let timer = power.timer.map(|(timer, _)| timer);
        action.emit(unit.effect(Change::Spend { counter: power.counter, timer, ready }));
        rolled
    }

    /// Uses the blast that promises most, if that is more than its weapons do. False if none does.
    pub(super) fn blast(&mut self, actor: Actor<'a>, effects: &mut Effects) -> bool {
        let (mut best, mut to_beat) = (None, None);
        for blast in &actor.profile.blasts {
            let Some(shot) = self.aim(actor, blast) else { continue };
            let to_beat = to_beat.get_or_insert_with(|| self.worth_of_weapons(actor));
            self.catch_victims(actor.id, shot);
            let worth = self.worth_of_catch(blast, self.ground.units[actor.id].team);
            if worth > *to_beat {
                (best, *to_beat) = (Some(shot), worth);
            }
        }
        let (Some(shot), Some(worth)) = (best, to_beat) else { return false };
        let has_move = shot.from == self.at(actor.id);
        let quarry = if has_move { self.quarry(actor, worth) } else { None };
        if self.go(actor, shot.from, shot.target, "move", effects) {
            self.catch_victims(actor.id, shot);
            self.ground.caught.sort_unstable();
            let mut action = effects.act(self.tick, &self.ground.units[actor.id].identity, BLAST);
            let rolled =
                self.cast(&mut action, actor.id, &shot.blast.power, shot.blast.harm.damage);
            for position in 0..self.ground.caught.len() {
                let victim = self.ground.caught[position] as usize;
                self.afflict(&mut action, actor.id, victim, shot.blast, rolled);
            }
        }
        let stands = |id: usize| self.ground.units[id].is_standing();
        if let Some(quarry) = quarry.filter(|&quarry| stands(quarry) && stands(actor.id)) {
            let Actor { id, profile, .. } = actor;
            let short = profile.reach + STEP_FEET;
            let to = approach(profile, self.at(id), self.at(quarry), short, profile.speed);
            self.go(actor, to, quarry, "move", effects);
        }
        true
    }

    /// Whom the actor should close in on, as a full attack would do more than a blast of this worth.
    fn quarry(&mut self, actor: Actor, worth: i64) -> Option<usize> {
        let Actor { id, profile, perch, .. } = actor;
        if profile.melee.is_empty() || profile.prefers_range || perch.is_some() {
            return None;
        }
        let search = Search { order: Order::Nearest, ..self.strikable(actor, EVERYWHERE) };
        self.choose(actor, search).filter(|&enemy| {
            let hp = self.ground.units[enemy].hp;
            self.worth_of_attacks(id, &profile.melee, Flurry::Full, enemy, hp) > worth
        })
    }

    /// Like [`choose`](Self::choose), of those whom the blast can hurt.
    #[inline]
    pub(super) fn choose_victim(
        &mut self,
        actor: Actor,
        blast: &Blast,
        search: Search,
    ) -> Option<usize> {
        let first = self.choose(actor, search)?;
        if blast.can_hurt(self.profile(first)) {
            return Some(first);
        }
        let rules = self.rules;
        self.search(actor.id, Search { hurt_by: Some((blast, &rules.profiles)), ..search })
    }

    /// At whom, and from where: here if one that it can hurt is in range, or else a move away.
    fn aim(&mut self, actor: Actor, blast: &'a Blast) -> Option<Shot<'a>> {
        let (Actor { id, profile, .. }, range) = (actor, blast.power.range);
        if !self.is_ready(id, &blast.power) {
            return None;
        }
        let near = self.choose_victim(actor, blast, self.within(id, range));
        let target = near
            .or_else(|| self.choose_victim(actor, blast, self.within(id, range + profile.speed)))?;
        // What spreads from its user catches more from close by.
        let spreads = matches!(blast.shape, Shape::Aura | Shape::Cone | Shape::Line);
        let short = if spreads && near.is_none() { range / 2 } else { range };
        let from = self.stand_off(actor, target, short, profile.speed);
        is_within(from, self.at(target), range).then_some(Shot { blast, from, target })
    }

    fn catch_victims(&mut self, id: usize, Shot { blast, from, target }: Shot) {
        let (aim, profiles, ground) = (self.at(target), &self.rules.profiles, &mut *self.ground);
        match blast.shape {
            Shape::Single => {
                ground.caught.clear();
                ground.caught.push(target as u32);
            }
            Shape::Burst(radius) => ground.catch(aim, radius),
            Shape::Aura | Shape::Cone | Shape::Line => ground.catch(from, blast.power.range),
        }
        let units = &ground.units;
        // The user counts where it will stand, which may not be where it is.
        ground.caught.retain(|&other| {
            other as usize != id && covers(blast.shape, from, aim, units[other as usize].at)
        });
        if matches!(blast.shape, Shape::Burst(radius) if is_within(from, aim, radius)) {
            ground.caught.push(id as u32);
        }
        ground.caught.retain(|&other| {
            profiles[units[other as usize].species as usize].traits.holds(blast.harm.only)
        });
    }

    /// The touch attack, spell resistance, the save and then the damage.
    fn afflict(
        &mut self,
        action: &mut Action<Effect>,
        id: usize,
        victim: usize,
        blast: &Blast,
        rolled: i64,
    ) {
        let (defender, nothing) =
            (self.profile(victim), self.ground.units[victim].effect(Change::Nothing));
        self.ground.count_attack(victim, None);
        action.aim_at(Id::new(victim as u32)).note(&blast.power.name, rolled);
        if let Some(bonus) = blast.touch {
            let armor = self.armor(victim, true);
            action.note("bonus", bonus).note("touch armor", armor);
            if !succeeds(action.roll(20), bonus, armor) {
                return action.emit(nothing);
            }
        }
        if let Some(level) = blast.caster_level.filter(|_| defender.spell_resistance > 0) {
            action.note("caster level", level).note("spell resistance", defender.spell_resistance);
            if i64::from(action.roll(20)) + level < defender.spell_resistance {
                return action.emit(nothing);
            }
        }
        let mut damage = rolled;
        if let Some(save) = blast.save {
            let bonus = defender.saves[save.kind as usize];
            action
                .note(["Fortitude", "Reflex", "Will"][save.kind as usize], bonus)
                .note("dc", save.dc);
            if succeeds(action.roll(20), bonus, save.dc) {
                damage = defender.after_save(save, rolled);
                action.note("saved", damage - rolled);
            }
        }
        let damage = self.soak(action, victim, defender, damage, blast.harm.kinds, Words::NONE);
        self.wound(action, id, victim, damage);
    }

    /// The mean damage to the enemies of `team` that are caught, less that to its friends.
    fn worth_of_catch(&self, blast: &Blast, team: u32) -> i64 {
        let (mut worth, mut last) = (0, None);
        for &victim in &self.ground.caught {
            let unit = &self.ground.units[victim as usize];
            let weight = if unit.team == team { -FRIEND_WEIGHT } else { unit.is_standing().into() };
            // A crowd is mostly of one kind, and a blast with a touch attack has one victim.
            let prospect = match last {
                _ if weight == 0 => continue,
                Some((species, prospect)) if species == unit.species => prospect,
                _ => self.prospect(blast, victim as usize),
            };
            last = Some((unit.species, prospect));
            worth += weight * prospect.worth(unit.hp);
        }
        worth
    }

    pub(super) fn prospect(&self, blast: &Blast, victim: usize) -> Prospect {
        let (defender, full) = (self.profile(victim), mean(blast.harm.damage));
        let taken = |rolled| defender.soak(rolled, blast.harm.kinds, Words::NONE).0;
        let overcomes = |level: i64| (21 + level - defender.spell_resistance).clamp(0, 20);
        let (saves, saved) = blast.save.map_or((0, 0), |save| {
            let saves = chances(defender.saves[save.kind as usize], save.dc);
            (saves, taken(defender.after_save(save, full)))
        });
        Prospect {
            hits: blast.touch.map_or(20, |bonus| chances(bonus, self.armor(victim, true))),
            overcomes: blast.caster_level.map_or(20, overcomes),
            saves,
            full: taken(full),
            saved,
        }
    }

    /// Like [`Prospect::worth`], for the attacks on the nearest enemy that the
    /// actor could make instead.
    fn worth_of_weapons(&self, Actor { id, profile, nearest, perch }: Actor) -> i64 {
        let (from, to) = (self.at(id), self.at(nearest));
        let is_near = |feet| is_within(from, to, feet);
        let can_strike = !profile.melee.is_empty()
            && perch.is_none()
            && (profile.fly_speed > 0 || i64::from(from[2].abs_diff(to[2])) <= profile.reach);
        let (weapons, flurry) = match &profile.ranged {
            _ if can_strike && is_near(profile.reach + STEP_FEET) => {
                (&profile.melee[..], Flurry::Full)
            }
            _ if can_strike
                && !profile.prefers_range
                && is_near(profile.reach + 2 * profile.speed) =>
            {
                (&profile.melee[..], if profile.has_pounce { Flurry::Full } else { Flurry::Single })
            }
            Some(weapon) if is_near(weapon.range) => (
                profile.ranged.as_slice(),
                if profile.prefers_range || perch.is_some() {
                    Flurry::Full
                } else {
                    Flurry::Single
                },
            ),
            _ => return 0,
        };
        self.worth_of_attacks(id, weapons, flurry, nearest, self.ground.units[nearest].hp)
    }
}
