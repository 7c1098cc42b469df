//! Healing an ally: an optional skill, with one system for each of the first three stages.

use tickwright_core::prelude::*;

use crate::{
    edges,
    formula::Formula,
    intents::{self, Intent},
    merge::Effect,
    plan::Plan,
    reach::{Candidate, Rank, Search, Seeker},
    roster::{Roster, Unit},
    sites::Teams,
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
        .stage(Stage::BuildEdges, link.after(edges::build).after(edges::build_under_orders))
        .stage(Stage::DecideIntents, decide.after(intents::decide))
        .stage(Stage::ExecuteSkills, execute.after(super::execute));
}

#[derive(Resource, Default)]
pub(crate) struct Healers {
    /// Each healer, with the weakest wounded ally in its range.
    links: Vec<Seeker>,
    wounded: Vec<Candidate>,
    teams: Teams,
}

impl Healers {
    /// Keeps the healers in these rows of the roster from healing in this tick.
    pub(crate) fn call_off(&mut self, is_busy: impl Fn(u32) -> bool) {
        self.links.retain(|healer| !is_busy(healer.unit));
    }
}

fn heal_of<'a>(roster: &'a Roster, healer: &Seeker) -> (&'a Unit, &'a Heal) {
    let unit = &roster.units[healer.unit as usize];
    (unit, roster.species(unit).heal.as_ref().expect("only healers are linked"))
}

/// Each healer with its skill and its patient: after the first stage all who have one in range, and
/// after the second those who will heal.
pub(crate) fn pairs(world: &World) -> impl Iterator<Item = (&Unit, &Heal, &Unit)> {
    let roster = &world.resource::<Plan>().roster;
    let links = world.get_resource::<Healers>().into_iter().flat_map(|healers| &healers.links);
    links.filter(|healer| healer.found != Rank::NOBODY).map(|healer| {
        let (unit, heal) = heal_of(roster, healer);
        (unit, heal, roster.ranked(healer.found))
    })
}

fn link(plan: Res<Plan>, healers: ResMut<Healers>) {
    let (roster, Healers { links, wounded, teams }) = (&plan.roster, healers.into_inner());
    let range = |healer: &Seeker| heal_of(roster, healer).1.range;
    links.clear();
    teams.sort(&roster.units, roster.team_count, |unit| unit.team);
    for members in teams.each() {
        let first = links.len();
        wounded.clear();
        for unit in members.iter().map(|&row| &roster.units[row as usize]) {
            if roster.species(unit).heal.is_some() {
                links.push(Seeker { at: unit.at, unit: unit.row, found: Rank::NOBODY });
            }
            if unit.rank.hp_percent() < 100 {
                wounded.push(Candidate { at: unit.at, rank: unit.rank });
            }
        }
        links[first..].sort_unstable_by_key(range);
        for alike in links[first..].chunk_by_mut(|one, other| range(one) == range(other)) {
            let radius_squared = u64::from(range(&alike[0]).unsigned_abs()).pow(2);
            Search { radius_squared, task_size: usize::MAX }.among(alike, wounded);
        }
    }
}

pub(crate) fn decide(plan: ResMut<Plan>, mut healers: ResMut<Healers>) {
    let Plan { roster, intents, .. } = plan.into_inner();
    healers.links.retain(|healer| {
        i64::from(healer.found.hp_percent()) < heal_of(roster, healer).1.below.into()
    });
    healers.links.iter().for_each(|healer| intents[healer.unit as usize] = Intent::Other);
}

pub(crate) fn execute(
    tick: Res<Tick>,
    plan: Res<Plan>,
    healers: Res<Healers>,
    mut effects: ResMut<Diffs<Effect>>,
) {
    for healer in &healers.links {
        let ((unit, heal), patient) =
            (heal_of(&plan.roster, healer), plan.roster.ranked(healer.found));
        let mut action = effects.act(&tick, &unit.identity, HEAL);
        let amount = heal.amount.total(|sides| action.roll(sides));
        action.aim_at(patient.identity.id).emit(Effect::hp(patient, amount));
    }
}
