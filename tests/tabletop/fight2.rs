//! Fight 2, and through it every tool on the tabletop rules.

use std::collections::BTreeSet;

use tickwright::{Scenario, Simulation, Tracking, built_in_games, conformance::Suite};

use crate::{
    sandbox::{Sandbox, assert_has, repository},
    table::{Table, tap},
};

fn fight_2(overrides: &[&str]) -> Scenario {
    built_in_games().load(repository("scenarios/battle/fight2.ron"), overrides).unwrap()
}

#[test]
fn it_conforms() {
    let suite = Suite::of(&built_in_games(), &fight_2(&["teams.1.units.1.count=40"]));
    suite.seeds(0..1).ticks(12).golden(repository("replays/battle/fight2.replay")).assert_passes();
}

#[test]
fn the_other_tactics_conform() {
    for [angels, army] in [["Random", "Nearest"], ["Strongest", "Random"]] {
        let [angels, army] =
            [format!("teams.0.tactics={angels}"), format!("teams.1.tactics={army}")];
        let scenario = fight_2(&["teams.1.units.1.count=25", &angels, &army]);
        Suite::of(&built_in_games(), &scenario).seeds(0..1).ticks(5).assert_passes();
    }
}

fn log(scenario: &Scenario, seed: u64) -> Vec<String> {
    let mut simulation = Simulation::new(scenario, seed).unwrap();
    simulation.set_tracking(Tracking::Causes);
    let (mut state, mut log) = (simulation.snapshot().unwrap(), Vec::new());
    while simulation.step().unwrap() {
        let record = simulation.last_tick();
        log.push(format!("Round {}", record.tick()));
        log.extend(scenario.narrate(&state, &record).unwrap());
        state.advance(&record).unwrap();
    }
    log
}

#[test]
fn flight_breath_healing_and_area_spells_are_in_use() {
    let log = log(&fight_2(&[]), 1);
    let has = |parts: &[&str]| log.iter().any(|line| parts.iter().all(|part| line.contains(part)));
    assert!(has(&["Wyrm #10 flies"]) && has(&["Solar #0 flies"]));
    assert!(has(&["catches Astral Deva", "with breath", "Reflex", "hp "]));
    assert!(has(&["Solar #0 heals Planetar", "mass heal"]));
    assert!(has(&["catches Orc Barbarian", "fire storm", "dies"]));
    assert!(has(&["damage reduction"]) && has(&["spell resistance", "resisted"]));
    let smitten = log.iter().filter(|line| line.contains("with holy smite"));
    let smitten = smitten.filter_map(|line| line.split(" catches ").nth(1)?.split(" with").next());
    assert!(BTreeSet::from_iter(smitten).len() > 50);
}

#[test]
fn the_log_of_a_small_one() {
    let few = ["0.units.1.count=0", "0.units.3.count=1", "1.units.1.count=3", "1.units.2.count=1"];
    let few = few.map(|it| format!("teams.{it}"));
    let scenario = fight_2(&few.each_ref().map(String::as_str));
    insta::assert_snapshot!(log(&scenario, 1).join("\n"));
}

#[test]
fn why_accounts_for_every_point() {
    let sandbox = Sandbox::new();
    let replay = repository("replays/battle/fight2.replay");
    let why = sandbox.json(0, &format!("why {replay:?} --tick 1 --entity 6 --field hp"));
    let causes = why["causes"].as_array().unwrap();
    let sum: i64 = causes.iter().map(|cause| cause["delta"].as_i64().unwrap()).sum();
    assert_eq!(sum, why["after"].as_i64().unwrap() - why["before"].as_i64().unwrap());
    let skills = BTreeSet::from_iter(causes.iter().map(|cause| cause["skill"].as_str().unwrap()));
    assert_eq!(skills, ["blast", "heal", "ranged"].into());
}

#[test]
fn it_can_be_audited_and_poked() {
    let sandbox = Sandbox::new();
    let small = "fight2.ron --set teams.1.units.1.count=10 --set max_ticks=3 --seed 1";
    sandbox.run(0, &format!("audit {small}"));
    sandbox.run(0, &format!("run {small} --record a.replay"));
    for poke in ["0.hp=-9000000000000000000", "10.x=2000000000", "3.condition=dying", "3.max_hp=0"]
    {
        sandbox.run(0, &format!("fork a.replay --tick 1 --poke {poke} --record b.replay"));
        sandbox.run(0, "verify b.replay");
    }
}

#[test]
fn a_battle_shrinks_to_what_matters() {
    let (sandbox, post) = (Sandbox::new(), "hp: 9, armor: 9, speed: 0");
    let archer = format!("{post}, fly: 60, ranged: {}", tap(5, 1));
    let table =
        Table::new().a(post, [0; 3]).a(&archer, [0; 3]).b(post, [50, 0, 0]).b(post, [60, 0, 0]);
    sandbox.write("large.ron", table.text(5));
    sandbox.run(0, "shrink large.ron --seed 1 --keep-seed --until 'any(z > 9)' -o small.ron");
    assert_has(&sandbox.run(0, "run small.ron --log").out, ", to (0, 0, 10)");
    assert_eq!(sandbox.json(0, "run small.ron --ticks 0")["metrics"]["survivors"], 2);
}

#[test]
fn why_tells_of_a_lists_items_and_of_misses_only_under_hp() {
    let sandbox = Sandbox::new();
    let fields =
        format!(r#"ranged: {}, skills: [(name: "s", damage: "9", recharge: "3")]"#, tap(-9, 9));
    let archer = format!("ranged: {}", tap(-9, 9));
    sandbox.write("a.ron", Table::posts(&fields, &archer, 5).text(2));
    sandbox.run(0, "run a.ron --seed 1 --record a.replay");
    let why = |rest: &str| sandbox.run(0, &format!("why a.replay --entity 0 {rest}"));
    assert_has(&why("--tick 1 --field ready").out, "`ready.0` at tick 1: 0 -> 4");
    assert_has(&why("--field ready").err, "Its items are `ready.0`");
    assert_has(&why("--tick 1 --field hp").out, " miss ");
    assert!(!why("--tick 1 --field initiative").out.contains(" miss "));
}

#[test]
fn a_walker_on_high_ground_does_not_fly() {
    let walker = format!("hp: 9, armor: 9, speed: 30, melee: {}", tap(0, 1));
    let post = "hp: 9, armor: 9, speed: 0";
    let table = Table::new().a(&walker, [0, 0, 50]).b(post, [200, 0, 50]).b(post, [900, 0, 0]);
    assert_has(&log(&table.load(1), 1).join("\n"), "M0 #0 moves 60 ft");
}
