//! Skills that heal.

use super::{
    geometry::{EVERYWHERE, approach, distance_squared, is_within},
    search::{Order, Search},
    state::Condition,
    turn::{Actor, Effects, Round},
};
use crate::skills::heal::HEAL;

impl<'a> Round<'a> {
    /// Uses the first healing skill that somebody needs. False if there is none.
    pub(super) fn heal(&mut self, actor: Actor<'a>, effects: &mut Effects) -> bool {
        let Actor { id, profile, .. } = actor;
        let (from, team) = (self.at(id), self.ground.units[id].team);
        let mut last_search = None;
        for heal in &profile.heals {
            if !self.is_ready(id, &heal.power) {
                continue;
            }
            let range = heal.power.range;
            // Healers have many skills of one range.
            let patient = match last_search {
                Some((feet, patient)) if feet == range => patient,
                _ => {
                    let rise = if profile.fly_speed > 0 { EVERYWHERE } else { range };
                    let near = self.within(id, range + profile.speed);
                    self.ground.find_ally(team, &Search { order: Order::Neediest, rise, ..near })
                }
            };
            last_search = Some((range, patient));
            let is_needy = |&patient: &usize| self.ground.units[patient].hp_percent < heal.below;
            let Some(patient) = patient.filter(is_needy) else { continue };
            let to = approach(profile, from, self.at(patient), range, profile.speed);
            if !is_within(to, self.at(patient), range) {
                continue;
            }
            if !self.go(actor, to, patient, "move", effects) {
                return true;
            }
            self.catch_patients(id, patient, range, heal.targets);
            let mut action = effects.act(self.tick, &self.ground.units[id].identity, HEAL);
            let amount = self.cast(&mut action, id, &heal.power, heal.amount);
            for position in 0..self.ground.caught.len() {
                let patient = self.ground.caught[position] as usize;
                let unit = &self.ground.units[patient];
                let hp = (unit.hp + amount).min(unit.max_hp.into());
                action.aim_at(unit.identity.id).note(&heal.power.name, amount).note("hp left", hp);
                action.emit(self.ground.set_hp(
                    patient,
                    self.profile(patient),
                    hp,
                    Condition::Stable,
                ));
            }
            return true;
        }
        false
    }

    /// The patient, and then the worst off of the other wounded allies in range.
    fn catch_patients(&mut self, id: usize, patient: usize, range: i64, count: usize) {
        let ground = &mut *self.ground;
        ground.caught.clear();
        if count == 1 {
            return ground.caught.push(patient as u32);
        }
        ground.catch(ground.units[id].at, range);
        let (units, healer) = (&ground.units, &ground.units[id]);
        ground.caught.retain(|&other| {
            units[other as usize].team == healer.team && units[other as usize].need() < 100
        });
        ground.caught.sort_unstable_by_key(|&other| {
            let unit = &units[other as usize];
            (
                other as usize != patient,
                unit.hp_percent,
                distance_squared(healer.at, unit.at),
                other,
            )
        });
        ground.caught.truncate(count);
    }
}
