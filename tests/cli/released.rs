//! What users stored with a release opens in every later one. The other formats in tests/released
//! are opened by the tests of the bot server, the compendium and studies.

use std::{fs, path::PathBuf};

use sha2::{Digest, Sha256};
use tickwright::{Level, Replay, Simulation, Snapshot, built_in_games};

use crate::sandbox::{Sandbox, assert_has, repository};

fn kept(path: &str) -> PathBuf {
    repository("tests/released/format-1").join(path)
}

#[test]
fn no_released_file_is_changed_or_lost() {
    let root = repository("tests/released");
    let files = walkdir::WalkDir::new(&root).min_depth(2).into_iter().map(Result::unwrap);
    let mut found = Vec::from_iter(files.filter(|it| it.file_type().is_file()).map(|file| {
        let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        format!("{:x}  {name}", Sha256::digest(fs::read(file.path()).unwrap()))
    }));
    let listed = fs::read_to_string(root.join("SHA256SUMS")).unwrap();
    let mut listed = Vec::from_iter(listed.lines());
    found.sort();
    listed.sort();
    assert_eq!(found, listed);
}

#[test]
fn replays_of_every_game_verify_and_show_their_states_at_both_levels() {
    let (sandbox, mut seen) = (Sandbox::new(), Vec::new());
    for file in fs::read_dir(kept("replays")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut replay = Replay::open(&file).unwrap();
        let (game, level) = (replay.header().game.clone(), replay.header().level);
        sandbox.write("old.replay", fs::read(&file).unwrap());
        let verdict = sandbox.json(0, "verify old.replay");
        assert!(verdict["complete"] == true && replay.ticks() > 1, "{file:?}");
        sandbox.run(0, "export old.replay -o old.png --tick 1");
        let state = sandbox.json(0, "inspect old.replay --tick 1");
        assert!(!state["entities"].as_array().unwrap().is_empty(), "{file:?}");
        if level == Level::Full {
            // Each is checked against the hash that was recorded with it.
            (0..=replay.ticks()).for_each(|tick| drop(replay.state_at(tick).unwrap()));
        }
        seen.push((game, level));
    }
    for game in built_in_games().names() {
        for level in [Level::Full, Level::Inputs] {
            assert!(seen.contains(&(game.to_string(), level)), "none of {game} at {level:?}");
        }
    }
}

#[test]
fn a_saved_quest_goes_on() {
    let mut save = Replay::open(kept("saves/slot-1.replay")).unwrap();
    let scenario = built_in_games().reload(&save.header().source, &[]).unwrap();
    let (mut simulation, mut recorder) = save.resume(&scenario, Vec::new()).unwrap();
    assert_eq!(simulation.hash(), save.state_at(save.ticks()).unwrap().hash());
    assert!(simulation.step_with(&["left"]).unwrap());
    recorder.record(&simulation).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("longer.replay", recorder.finish(&simulation).unwrap());
    assert_eq!(sandbox.json(0, "verify longer.replay")["ticks"], save.ticks() + 1);
}

#[test]
fn a_snapshot_runs_on_to_the_end_of_its_replay() {
    let mut replay = Replay::open(kept("replays/battle-full.replay")).unwrap();
    let scenario = built_in_games().reload(&replay.header().source, &[]).unwrap();
    let mut simulation = Simulation::new(&scenario, 0).unwrap();
    let snapshot = Snapshot::from_bytes(&fs::read(kept("battle.snapshot")).unwrap()).unwrap();
    simulation.restore(&snapshot).unwrap();
    assert_eq!(simulation.tick(), 5);
    simulation.run().unwrap();
    assert_eq!(simulation.hash(), replay.state_at(replay.ticks()).unwrap().hash());
}

#[test]
fn a_baseline_is_compared_with() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", fs::read(kept("baseline.json")).unwrap());
    let ran = sandbox.run(0, "bench solar.ron --seconds 0.02 --baseline old.json");
    assert_has(&ran.out, "times the baseline's");
}
