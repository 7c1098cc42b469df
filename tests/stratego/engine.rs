//! The game against the engine's promises.

use std::fs;

use tickwright::{Simulation, built_in_games, conformance::Suite};

use crate::support::in_repository;

#[test]
fn the_game_passes_the_conformance_suite() {
    let games = built_in_games();
    let suite =
        |name: &str| Suite::new(&games, in_repository(&format!("scenarios/stratego/{name}.ron")));
    let goldens: Vec<_> = fs::read_dir(in_repository("replays/stratego")).unwrap().collect();
    assert!(!goldens.is_empty());
    let with_goldens =
        |suite: Suite, golden: std::io::Result<fs::DirEntry>| suite.golden(golden.unwrap().path());
    goldens.into_iter().fold(suite("random").ticks(40).seeds(0..1), with_goldens).assert_passes();

    let random = ["red.player=\"random\"", "blue.player=\"random\""];
    for name in ["barrage", "endgame"] {
        let scenario =
            games.load(in_repository(&format!("scenarios/stratego/{name}.ron")), &random);
        Suite::of(&games, &scenario.unwrap()).assert_passes();
    }
}

#[test]
fn every_scenario_runs() {
    for file in fs::read_dir(in_repository("scenarios/stratego")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "ron") {
            let scenario = built_in_games().load(&path, &["max_moves=3"]).unwrap();
            let mut simulation = Simulation::new(&scenario, 0).unwrap();
            simulation.run().unwrap();
            assert!(simulation.outcome().is_some(), "{}", path.display());
        }
    }
}

#[test]
fn a_scenario_that_is_not_from_a_file_starts_no_program() {
    let text = r#"Stratego(red: (player: "ucc:true"), blue: (player: "random"))"#;
    let scenario = built_in_games().parse(text, &[], &[]).unwrap();
    let error = Simulation::new(&scenario, 0).unwrap().step().unwrap_err();
    assert!(error.to_string().contains("only a scenario file starts outside players"), "{error}");
}
