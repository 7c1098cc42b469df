//! Healing an ally: an optional skill, with one system for each of the first three stages.

use tickwright_core::prelude::*;

use crate::{
    edges,
    formula::Formula,
    intents::{self, Intent, Intents},
    merge::Effect,
    reach::{Candidate, Rank, Search, Seeker},
    roster::{Roster, Unit},
};

pub(crate) const HEAL: Skill = Skill::new("heal");
pub(crate) const RANGE_DEFAULT: i64 = 30;
pub(crate) const BELOW_DEFAULT: i64 = 50;

/// In place of its action, a unit heals the weakest of its team, itself included, who is nearer than
/// `range` feet and has less than `below` percent of its hp.
#[derive(Debug)]
pub(crate) struct Heal {
    pub(crate) name: String,
    pub(crate) amount: Formula,
    pub(crate) range: i32,
    pub(crate) below: i32,
}

pub(crate) fn install(rules: &mut Rules) {
    rules
        .scratch(Healers::default())
        .stage(Stage::BuildEdges, link.after(edges::build))
        .stage(Stage::DecideIntents, decide.after(intents::decide))
        .stage(Stage::ExecuteSkills, execute.after(super::execute));
}

#[derive(Resource, Default)]
struct Healers {
    /// Each healer, with the weakest wounded ally in its range.
    links: Vec<Seeker>,
    wounded: Vec<Candidate>,
}

fn heal_of<'a>(roster: &'a Roster, healer: &Seeker) -> (&'a Unit, &'a Heal) {
    let unit = &roster.units[healer.unit as usize];
    (unit, roster.species(unit).heal.as_ref().expect("only healers are linked"))
}

fn link(roster: Res<Roster>, healers: ResMut<Healers>) {
    let Healers { links, wounded } = healers.into_inner();
    let range = |healer: &Seeker| heal_of(&roster, healer).1.range;
    links.clear();
    for members in &roster.teams {
        let first = links.len();
        wounded.clear();
        for (&unit @ Unit { at, rank, .. }, position) in
            roster.units[members.clone()].iter().zip(members.clone())
        {
            links.extend(roster.species(&unit).heal.as_ref().map(|_| Seeker {
                at,
                unit: position as u32,
                found: Rank::NOBODY,
            }));
            wounded.extend((rank.hp_percent() < 100).then_some(Candidate { at, rank }));
        }
        links[first..].sort_unstable_by_key(range);
        for alike in links[first..].chunk_by_mut(|one, other| range(one) == range(other)) {
            let radius_squared = u64::from(range(&alike[0]).unsigned_abs()).pow(2);
            Search { radius_squared, task_size: usize::MAX }.among(alike, wounded);
        }
    }
}

fn decide(roster: Res<Roster>, mut healers: ResMut<Healers>, mut intents: ResMut<Intents>) {
    healers.links.retain(|healer| {
        i64::from(healer.found.hp_percent()) < heal_of(&roster, healer).1.below.into()
    });
    healers.links.iter().for_each(|healer| intents.0[healer.unit as usize] = Intent::Other);
}

fn execute(
    tick: Res<Tick>,
    roster: Res<Roster>,
    healers: Res<Healers>,
    mut effects: ResMut<Diffs<Effect>>,
) {
    for healer in &healers.links {
        let ((unit, heal), patient) = (heal_of(&roster, healer), Id::new(healer.found.id()));
        let mut action = effects.act(&tick, &unit.identity, HEAL);
        let amount = heal.amount.total(|sides| action.roll(sides));
        action.aim_at(patient).emit(Effect::hp(patient, amount));
    }
}
