//! Battles against a plain loop, and the engine against itself. docs/performance.md has the figures.

mod baseline;
#[path = "../common/mod.rs"]
mod common;
mod empty;
#[allow(unused, reason = "the baseline needs only a part")]
#[path = "../../engine/battle/src/formula.rs"]
mod formula;
mod idle;
#[allow(unused, reason = "the baseline needs only a part")]
#[path = "../../engine/battle/src/reach.rs"]
mod reach;
#[allow(unused, reason = "the baseline needs only a part")]
#[path = "../../engine/battle/src/scenario/mod.rs"]
mod scenario;
#[allow(unused, reason = "the baseline needs only a part")]
#[path = "../../engine/battle/src/sites.rs"]
mod sites;
mod tabletop;

use std::{cell::LazyCell, time::Duration};

use baseline::Baseline;
use common::{compare, timed};
use criterion::{Criterion, criterion_group, criterion_main};
use rayon::ThreadPool;
use tickwright::{Games, Level, Recorder, Scenario, Simulation, Sweep, built_in_games};

const FIGHT_1: &str = include_str!("../../scenarios/battle/solar.ron");
const ARMY_10K: &str = include_str!("../../scenarios/battle/army_10k.ron");
const NEAR_EVEN: [&str; 3] = [
    include_str!("../../scenarios/battle/solar_v_furies.ron"),
    include_str!("../../scenarios/battle/fury_v_riders.ron"),
    include_str!("../../scenarios/battle/warlords_v_furies.ron"),
];

fn load(text: &str) -> Scenario {
    built_in_games().parse(text, &[], &[]).unwrap()
}

fn threads(count: usize) -> ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap()
}

/// A faster baseline that plays another game would prove nothing.
fn baseline_gives_the_same_odds(_: &mut Criterion) {
    const RUNS: u64 = 20_000;
    // Fifty a side take the baseline through its other path, the spatial search.
    let skirmish = ARMY_10K.replace("count: 4000", "count: 40").replace("count: 1000", "count: 10");
    for (text, runs) in
        NEAR_EVEN.into_iter().chain([FIGHT_1]).map(|text| (text, RUNS)).chain([(&*skirmish, 1000)])
    {
        let ours = Sweep::new(&load(text), 0..runs).run().unwrap();
        let mut baseline = Baseline::new(text);
        let results: Vec<_> = (0..runs).map(|_| baseline.fight(1000)).collect();
        let (n, margin) = (runs as f64, 4.0 * (2.0 / runs as f64).sqrt());
        for (winner, count) in
            [(Some(0), ours.wins[0]), (Some(1), ours.wins[1]), (None, ours.draws)]
        {
            let (rate, theirs) = (
                count as f64 / n,
                results.iter().filter(|(won, _)| *won == winner).count() as f64 / n,
            );
            let pooled = rate.midpoint(theirs);
            assert!(
                (rate - theirs).abs() <= margin * (pooled * (1.0 - pooled)).sqrt(),
                "{rate} against {theirs}"
            );
        }
        let (mean, theirs) = (
            ours.ticks as f64 / n,
            results.iter().map(|(_, ticks)| *ticks as f64).sum::<f64>() / n,
        );
        let deviation = (ours.ticks_squared as f64 / n - mean * mean).sqrt();
        assert!((mean - theirs).abs() <= margin * deviation, "{mean} ticks against {theirs}");
    }
}

fn fight_1(criterion: &mut Criterion) {
    let (scenario, mut baseline) = (load(FIGHT_1), Baseline::new(FIGHT_1));
    let (one, two) = (threads(1), threads(2));
    let sweep = |pool: &ThreadPool, seeds| {
        timed(|| pool.install(|| Sweep::new(&scenario, 0..seeds).run().unwrap()))
    };
    // Cores of a virtual machine differ in speed from moment to moment, so both use one thread.
    let mut plain =
        || one.install(|| timed(|| (0..10_000).map(|_| baseline.fight(1000).1).sum::<u64>()));
    compare(
        criterion,
        "fight 1, 10,000 seeds: engine over baseline",
        || sweep(&one, 10_000),
        &mut plain,
    );
    let empty =
        Games::new().with::<empty::Empty>().parse("Empty(max_ticks: 21)", &[], &[]).unwrap();
    compare(
        criterion,
        "fight 1, 10,000 seeds: an empty schedule over baseline",
        || timed(|| one.install(|| Sweep::new(&empty, 0..10_000).run().unwrap())),
        &mut plain,
    );
    compare(
        criterion,
        "fight 1, 20,000 seeds: one thread over two",
        || sweep(&one, 20_000),
        || sweep(&two, 20_000),
    );
}

fn run(scenario: &Scenario, level: Option<Level>) -> Duration {
    // Deleting the file is no part of recording it.
    let file = tempfile::tempfile().unwrap();
    timed(|| {
        let mut simulation = Simulation::new(scenario, 1).unwrap();
        let Some(level) = level else { return simulation.run().unwrap() };
        let mut recorder = Recorder::start(&mut simulation, level, &file).unwrap();
        while simulation.step().unwrap() {
            recorder.record(&simulation).unwrap();
        }
        recorder.finish(&simulation).unwrap();
    })
}

fn army(criterion: &mut Criterion) {
    let (scenario, mut baseline, one) = (load(ARMY_10K), Baseline::new(ARMY_10K), threads(1));
    let ours = |level| one.install(|| run(&scenario, level));
    let plain = || one.install(|| timed(|| baseline.fight(scenario.max_ticks())));
    compare(criterion, "10,000 monsters: engine over baseline", || ours(None), plain);
    compare(
        criterion,
        "10,000 monsters: full recording over bare",
        || ours(Some(Level::Full)),
        || ours(None),
    );
    compare(
        criterion,
        "10,000 monsters: inputs recording over bare",
        || ours(Some(Level::Inputs)),
        || ours(None),
    );
}

/// Two teams on one square lattice, `spacing` feet apart and mingled, so that everybody fights.
fn lattice(units: u32, spacing: u32) -> Scenario {
    let (count, per_row) = (units / 2, (units / 2).isqrt());
    let team = |name: &str, monster: &str, offset: u32| {
        let formation =
            format!("step: ({spacing}, 0, 0), per_row: {per_row}, row_step: (0, {spacing}, 0)");
        format!(
            r#"(name: "{name}", units: [(monster: "{monster}", count: {count}, at: ({offset}, {offset}, 0), {formation})])"#
        )
    };
    let teams = format!(
        "teams=[{}, {}]",
        team("Angels", "Movanic Deva", 0),
        team("Orcs", "Orc Barbarian", spacing / 2)
    );
    built_in_games().parse(ARMY_10K, &[], &[&teams]).unwrap()
}

/// The mean time of one of a battle's first ten ticks.
fn tick_timer(one: &ThreadPool, units: u32, spacing: u32) -> impl FnMut() -> Duration {
    let mut simulation =
        LazyCell::new(move || Simulation::new(&lattice(units, spacing), 1).unwrap());
    move || {
        let simulation = &mut *simulation;
        simulation.restart(1);
        one.install(|| timed(|| (0..10).for_each(|_| assert!(simulation.step().unwrap())))) / 10
    }
}

fn scaling(criterion: &mut Criterion) {
    let one = threads(1);
    for (layout, spacing) in [("spread out", 20), ("crowded", 0), ("packed", 1)] {
        for units in [1000, 10_000, 100_000] {
            let name = format!("a tick, {layout}: {} monsters over {units}", units * 10);
            compare(
                criterion,
                &name,
                tick_timer(&one, units * 10, spacing),
                tick_timer(&one, units, spacing),
            );
        }
    }
}

/// The time of 100,000 recorded ticks, in one recording that goes on from call to call.
fn idle_timer(idle: u32) -> impl FnMut() -> Duration {
    let mut recording = LazyCell::new(move || {
        let text = format!("Idle(idle: {idle}, max_ticks: 1_000_000_000)");
        let mut simulation =
            Simulation::new(&Games::new().with::<idle::Idle>().parse(&text, &[], &[]).unwrap(), 1)
                .unwrap();
        (Recorder::start(&mut simulation, Level::Full, std::io::sink()).unwrap(), simulation)
    });
    move || {
        let (recorder, simulation) = &mut *recording;
        timed(|| {
            (0..100_000)
                .for_each(|_| simulation.step().and_then(|_| recorder.record(simulation)).unwrap())
        })
    }
}

fn idle_entities(criterion: &mut Criterion) {
    compare(
        criterion,
        "recorded ticks: a million idle entities over none",
        idle_timer(1_000_000),
        idle_timer(0),
    );
}

criterion_group!(
    benches,
    tabletop::actions,
    baseline_gives_the_same_odds,
    fight_1,
    army,
    scaling,
    idle_entities
);
criterion_main!(benches);
