//! The tabletop rules against the graph rules, by the time of one creature's action.

use std::{cell::LazyCell, collections::BTreeSet, time::Duration};

use criterion::Criterion;
use tickwright::{Scenario, Simulation, Sweep, Tracking, built_in_games};

use crate::{
    ARMY_10K, FIGHT_1,
    common::{compare, timed},
    threads,
};

const FIGHT_2: &str = include_str!("../../scenarios/battle/fight2.ron");
const SKILLS: [&str; 5] = ["move", "melee", "ranged", "heal", "blast"];

/// The turns in which a creature moved, attacked or used a skill, however much of that it did.
fn count_actions(scenario: &Scenario, seed: u64) -> u32 {
    let mut simulation = Simulation::new(scenario, seed).unwrap();
    simulation.set_tracking(Tracking::Causes);
    let mut count = 0;
    while simulation.step().unwrap() {
        let record = simulation.last_tick();
        let deeds = record.deeds(simulation.schema()).unwrap();
        let acts = deeds.iter().filter(|deed| SKILLS.contains(&deed.skill));
        count += BTreeSet::from_iter(acts.map(|deed| deed.source)).len() as u32;
    }
    count
}

/// The time of a thousand actions, in a sweep.
fn timer(text: &'static str, overrides: [&'static str; 2], seeds: u64) -> impl FnMut() -> Duration {
    let one = threads(1);
    let counted = LazyCell::new(move || {
        let scenario = built_in_games().parse(text, &[], &overrides).unwrap();
        let actions: u32 = (0..seeds).map(|seed| count_actions(&scenario, seed)).sum();
        (scenario, actions)
    });
    move || {
        let (scenario, actions) = &*counted;
        one.install(|| timed(|| Sweep::new(scenario, 0..seeds).run().unwrap())) * 1000 / *actions
    }
}

pub fn actions(criterion: &mut Criterion) {
    let fights = [
        ("fight 1", FIGHT_1, "max_ticks=100", 1000),
        ("fight 2", FIGHT_2, "max_ticks=100", 50),
        ("10,000 monsters", ARMY_10K, "max_ticks=30", 1),
    ];
    for (name, text, limit, seeds) in fights {
        compare(
            criterion,
            &format!("1000 actions, {name}: tabletop over graph"),
            timer(text, ["rules=Tabletop", limit], seeds),
            timer(text, ["rules=Graph", limit], seeds),
        );
    }
}
