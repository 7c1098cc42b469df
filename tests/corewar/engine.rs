//! The game in the engine.

use std::collections::BTreeMap;

use tickwright::{
    Change, Id, Scenario, Shown, Simulation, Tracking, Value, built_in_games,
    conformance::Suite,
    corewar::{
        CoreWar, Round,
        mars::{Mars, Placer, Seed},
    },
};

use crate::{quirks, root};

fn load(name: &str, overrides: &[&str]) -> Scenario {
    built_in_games().load(root().join(format!("scenarios/corewar/{name}.ron")), overrides).unwrap()
}

fn suite(name: &str, overrides: &[&str]) -> Suite {
    Suite::of(&built_in_games(), &load(name, overrides))
}

#[test]
fn whole_rounds_conform() {
    suite("nano", &[]).golden(root().join("replays/corewar/nano.replay")).assert_passes();
    suite("nano", &["rounds_per_tick=3", "permute=true"]).assert_passes();
}

#[test]
fn slices_conform() {
    suite("nano_steps", &[])
        .golden(root().join("replays/corewar/nano_steps.replay"))
        .assert_passes();
    suite("nano", &["cycles_per_tick=7", "only_round=4"]).assert_passes();
    let melee = suite("melee", &[]).seeds(0..1).ticks(4);
    melee.golden(root().join("replays/corewar/melee.replay")).assert_passes();
}

/// Every field of the world and of the warriors, at the end.
fn ending(scenario: &Scenario, seed: u64, tracking: Tracking) -> (Vec<(String, Shown)>, u64) {
    let mut simulation = Simulation::new(scenario, seed).unwrap();
    simulation.set_tracking(tracking);
    simulation.run().unwrap();
    assert_ne!(simulation.outcome().unwrap().reason, "max_ticks reached");
    assert_eq!(simulation.entity_count() as usize, scenario.sides().len());
    let state = simulation.snapshot().unwrap();
    (state.entities().flat_map(|entity| entity.fields()).collect(), simulation.hash())
}

#[test]
fn the_length_of_a_tick_changes_no_result() {
    let sharers =
        ["psp_pin", "pin_writer", "quit"].map(|name| quirks().join(name).with_extension("red"));
    let sharers = format!("warriors={sharers:?}");
    let cases: [(&str, &[&str]); 4] = [
        ("nano", &[]),
        ("duel", &["rounds=3", "max_cycles=3000"]),
        ("duel", &[&sharers, "preset=94", "rounds=3", "max_cycles=50"]),
        ("duel", &["rounds=2", "max_cycles=700", "read_limit=4000", "write_limit=500"]),
    ];
    for (seed, (name, overrides)) in (0..).zip(cases) {
        let whole = ending(&load(name, overrides), seed, Tracking::Off);
        for length in [
            "cycles_per_tick=1",
            "cycles_per_tick=7",
            "cycles_per_tick=600",
            "rounds_per_tick=1",
            "rounds_per_tick=4",
        ] {
            let scenario = load(name, &[overrides, &[length]].concat());
            let plain = ending(&scenario, seed, Tracking::Off);
            assert!(plain.0 == whole.0, "{name} {overrides:?} {length}");
            assert!(plain == ending(&scenario, seed, Tracking::Causes), "{name} {length} recorded");
        }
    }
}

#[test]
fn the_game_ends_with_the_core_and_results_of_the_library() {
    let scenario = load("duel", &["rounds=4", "placement=StartAt(4000)"]);
    let game: &CoreWar = scenario.game().unwrap();
    let mut mars = Mars::new(game.settings(), game.assemblies()).unwrap();
    let seed = Seed::position(game.settings(), 4000).unwrap();
    let mut placer = Placer::new(game.settings(), 2, seed).unwrap();
    let wins = mars.fight(&mut placer, 4).unwrap().survivals(0)[0];

    let (fields, _) = ending(&scenario, 0, Tracking::Off);
    let field = |name: &str| &fields.iter().find(|(path, _)| path == name).unwrap().1;
    assert_eq!(*field("survivals.0"), Shown::Int(wins as i64));
    let core = fields
        .iter()
        .filter(|(path, _)| path.starts_with("core."))
        .map(|(_, cell)| cell.to_string());
    assert!(core.eq((0..8000).map(|address| mars.cell(address).signed(8000).to_string())));
}

/// Each write of a match as (warrior, [process, pc, cycle], address), and how many had an entity as
/// their source.
fn writes(scenario: &Scenario) -> (Vec<(u32, Vec<i64>, u32)>, usize) {
    let mut simulation = Simulation::new(scenario, 3).unwrap();
    simulation.set_tracking(Tracking::Causes);
    let (mut writes, mut by_entities) = (Vec::new(), 0);
    loop {
        let processes = CoreWar::processes(simulation.world());
        let processes: BTreeMap<_, _> = processes.map(|(id, process)| (id, *process)).collect();
        if !simulation.step().unwrap() {
            return (writes, by_entities);
        }
        let record = simulation.last_tick();
        for deed in
            record.deeds(simulation.schema()).unwrap().iter().filter(|deed| deed.skill == "write")
        {
            let [Change::Set { slot, .. }] = deed.changes[..] else { panic!("{deed:?}") };
            let (names, notes): (Vec<_>, Vec<_>) = deed.notes.iter().copied().unzip();
            assert_eq!(names, ["process", "pc", "cycle"]);
            let process = processes.get(&deed.source);
            assert!(process.is_none_or(|process| i64::from(process.number) == notes[0]));
            by_entities += usize::from(process.is_some());
            let warrior = process.map_or(deed.source, |process| process.owner);
            writes.push((warrior.number(), notes, slot.index.unwrap()));
        }
    }
}

#[test]
fn a_write_names_its_process_however_the_round_is_sliced() {
    let (stepped, by_entities) = writes(&load("nano_steps", &["rounds=1"]));
    assert_eq!(by_entities, stepped.len());
    // In cycle 2 Switcher's SUB at 1 changes cell 3, and Sprinkler's MOV at 34 bombs 37 + 9.
    assert_eq!(stepped[..2], [(0, vec![0, 1, 2], 3), (1, vec![0, 34, 2], 46)]);
    let (whole, by_entities) = writes(&load("nano_steps", &["rounds=1", "cycles_per_tick=None"]));
    assert_eq!(whole, stepped);
    assert!(by_entities < whole.len());
}

#[test]
fn a_state_that_no_match_can_reach_ends_the_run() {
    let mut larger = Simulation::new(&load("nano_steps", &["max_cycles=800"]), 0).unwrap();
    larger.step().unwrap();
    let state = larger.snapshot().unwrap();
    assert_eq!(state.entity(Id::WORLD).unwrap().get("steps_left"), Some(&Value::Int(1598)));
    let mut simulation = Simulation::new(&load("nano_steps", &[]), 0).unwrap();
    simulation.restore(&state).unwrap();
    simulation.run().unwrap();
    assert_eq!(simulation.outcome().unwrap().reason, "no match can reach this state");
    assert_eq!(simulation.world().resource::<Round>().cycle, 1);
}
