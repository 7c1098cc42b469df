//! Seeking in long replays against simulating them, and `find` against `sweep`.

mod common;

use std::{fs::File, path::Path, time::Duration};

use common::{compare, timed};
use criterion::{Criterion, criterion_group, criterion_main};
use peak_alloc::PeakAlloc;
use tickwright::{
    Condition, Dice, Goal, Level, Replay, Scenario, Simulation, Sweep, Trial, built_in_games,
};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TICKS: u64 = 100_000;

/// Runs that go on for as long as they are let.
fn endless(ticks: u64) -> [(&'static str, Scenario); 2] {
    let load = |path: &str, overrides: &[&str]| {
        let limit = format!("max_ticks={ticks}");
        built_in_games().load(path, &[overrides, &[&limit]].concat()).unwrap()
    };
    let trolls = ["Solar", "Double Axe Fury", "Worg Rider", "Warlord"]
        .map(|name| [format!("monsters.{name}.hp=1000"), format!("monsters.{name}.regen=500")]);
    let trolls = Vec::from_iter(trolls.iter().flatten().map(String::as_str));
    let slow = ["cycles_per_tick=1", "rounds=10000"];
    [
        ("a battle of 15", load("scenarios/battle/solar.ron", &trolls)),
        ("Core War, a cycle a tick", load("scenarios/corewar/duel.ron", &slow)),
    ]
}

fn record(scenario: &Scenario, path: &Path) -> Replay {
    Trial::new(scenario, 1).record(Level::Full, File::create(path).unwrap()).unwrap();
    let replay = Replay::open(path).unwrap();
    assert_eq!(replay.ticks(), scenario.max_ticks());
    replay
}

fn seeking(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.replay");
    for (name, scenario) in endless(TICKS) {
        let mut replay = record(&scenario, &path);
        let mut dice = Dice::from_seed(0);
        let ticks = Vec::from_iter((0..200).map(|_| u64::from(dice.below(TICKS as u32 + 1))));
        let mut least = |tick| (0..3).map(|_| timed(|| replay.state_at(tick).unwrap())).min();
        let slowest = ticks.into_iter().max_by_key(|&tick| least(tick)).unwrap();
        let simulate = || timed(|| Simulation::new(&scenario, 1).unwrap().run().unwrap());
        // A hundred seeks against one run: the aim is a ratio under 1.
        let hundred =
            |seek: &mut dyn FnMut()| (0..100).map(|_| timed(&mut *seek)).sum::<Duration>();
        let name = format!("{name}, {} MB", path.metadata().unwrap().len() / 1_000_000);
        compare(
            criterion,
            &format!("the slowest seek, in % of simulating: {name}"),
            || hundred(&mut || drop(replay.state_at(slowest).unwrap())),
            simulate,
        );
        compare(
            criterion,
            &format!("opening the file too, in %: {name}"),
            || hundred(&mut || drop(Replay::open(&path).unwrap().state_at(slowest).unwrap())),
            simulate,
        );
    }
}

fn memory(_: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("long.replay");
    for ticks in [TICKS / 10, TICKS, TICKS * 10] {
        let [(_, scenario), ..] = endless(ticks);
        drop(record(&scenario, &path));
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let mut replay = Replay::open(&path).unwrap();
        (0..=50).for_each(|part| drop(replay.state_at(ticks * part / 50).unwrap()));
        replay.verify(&scenario).unwrap();
        let (peak, size) = (HEAP.peak_usage() - before, path.metadata().unwrap().len());
        println!(
            "MEMORY to open, seek in and verify {ticks} ticks: {} kB, of a file of {} kB",
            peak / 1000,
            size / 1000
        );
    }
}

fn finding(criterion: &mut Criterion) {
    let scenario = built_in_games().load("scenarios/battle/solar.ron", &[]).unwrap();
    let sweep = Sweep::new(&scenario, 0..10_000);
    for condition in ["winner == 'Orcs'", "any(hp > max_hp)"] {
        let goal = Goal::Holds(Condition::new(condition, &scenario).unwrap());
        compare(
            criterion,
            &format!("find {condition}, against sweep"),
            || timed(|| assert!(sweep.find(&goal, |_| true).unwrap().found.is_none())),
            || timed(|| sweep.run().unwrap()),
        );
    }
}

criterion_group!(benches, seeking, memory, finding);
criterion_main!(benches);
