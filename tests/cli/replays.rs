//! `verify` and `inspect`.

use std::{fs, process::Stdio, thread, time::Duration};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, repository};

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run solar.ron --seed 1 --record full.replay");
    sandbox.run(0, "run solar.ron --seed 1 --record inputs.replay --level inputs");
    fs::remove_file(sandbox.path("solar.ron")).unwrap();
    sandbox
}

#[test]
fn every_golden_replay_verifies() {
    let games = fs::read_dir(repository("replays")).unwrap();
    let files: Vec<_> = games
        .flat_map(|game| fs::read_dir(game.unwrap().path()).unwrap())
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "replay"))
        .collect();
    let output = Sandbox::new().command("verify --json").args(&files).output().unwrap();
    let verdicts = String::from_utf8(output.stdout).unwrap();
    assert_eq!(verdicts.matches(r#""ok":true"#).count(), files.len(), "{verdicts}");
    assert_eq!(verdicts.matches(r#""complete":true"#).count(), files.len(), "{verdicts}");
}

#[test]
fn verify_names_the_tick_the_entity_the_field_and_both_values() {
    let sandbox = recorded();
    assert_has(&sandbox.run(0, "verify full.replay inputs.replay").out, "inputs.replay: ok");

    // The first tick that differs is the first in which the Solar is hurt.
    sandbox.run(
        0,
        &format!(
            "run {:?} --seed 1 --set monsters.Solar.regen=0 --record frail.replay",
            repository("scenarios/battle/solar.ron")
        ),
    );
    let hp = |file, tick| {
        sandbox.json(0, &format!("inspect {file} --tick {tick} --entity 0"))["entities"][0]["fields"]["hp"].clone()
    };
    let tick = (0..).find(|&tick| hp("frail.replay", tick) != 363).unwrap();
    let (recorded, now) = (hp("full.replay", tick), hp("frail.replay", tick));

    let verify = |file| format!("verify {file} --set monsters.Solar.regen=0");
    let expected = format!(
        "full.replay: diverges at tick {tick}: Solar #0, `hp` was {recorded}, and is now {now}\n"
    );
    assert!(sandbox.run(1, &verify("full.replay")).out.starts_with(&expected));
    let divergence = &sandbox.json(1, &verify("full.replay"))["divergence"];
    let found =
        ["tick", "entity", "name", "field", "recorded", "now"].map(|key| divergence[key].clone());
    assert_eq!(found, [json!(tick), json!(0), json!("Solar"), json!("hp"), recorded, now]);
    let divergence = &sandbox.json(1, &verify("inputs.replay"))["divergence"];
    assert_eq!((&divergence["tick"], &divergence["field"]), (&json!(tick), &json!(null)));
    sandbox.run(0, "verify frail.replay");
}

#[test]
fn inspect_gives_the_same_state_from_either_level() {
    let sandbox = recorded();
    insta::assert_snapshot!(sandbox.run(0, "inspect full.replay --tick 16").out);
    let [full, inputs] = ["full", "inputs"]
        .map(|level| sandbox.json(0, &format!("inspect {level}.replay --tick 5")));
    assert_eq!((&full["hash"], &full["entities"]), (&inputs["hash"], &inputs["entities"]));
    assert_has(
        &sandbox.run(2, "inspect full.replay --tick 99").err,
        "the replay holds ticks 0 to 2",
    );
    assert_has(
        &sandbox.run(2, "inspect full.replay --entity 3").err,
        "the entities then are 0, world",
    );
}

#[test]
fn damaged_and_newer_replays_are_refused_with_the_cause() {
    let sandbox = recorded();
    let whole = sandbox.read("full.replay");
    let changed = |place: usize, byte: u8| {
        [&whole[..place], &[whole[place] ^ byte], &whole[place + 1..]].concat()
    };
    let files = [
        (changed(whole.len() - 500, 1), "fails its checksum"),
        (changed(29, 0x7f), "fails the checksum of its head"),
        (changed(12, 3), "is in format 2, and this build reads up to format 1"),
        ([&whole[..10], &whole[11..]].concat(), "transfer as text"),
        (whole[..100].to_vec(), "cut short before its first tick"),
        (sandbox.read("healers.ron"), "not a tickwright replay"),
        (Vec::new(), "the file is empty"),
    ];
    for (bytes, cause) in files {
        sandbox.write("bad.replay", bytes);
        for command in ["verify", "inspect --tick 0"] {
            assert_has(&sandbox.run(2, &format!("{command} bad.replay")).err, cause);
        }
    }
    assert_has(&sandbox.run(2, "verify bad.replay full.replay").out, "full.replay: ok");
}

#[test]
fn a_killed_recording_verifies_up_to_its_last_whole_chunk() {
    let sandbox = Sandbox::new();
    for level in ["full", "inputs"] {
        let endless = "--set max_ticks=1000000000000 --set monsters.Solar.ranged=None --set monsters.Solar.melee=None --set monsters.Solar.regen=999";
        let mut command = sandbox
            .command(&format!("run solar.ron --seed 1 {endless} --level {level} --record {level}"));
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        while fs::metadata(sandbox.path(level)).map_or(0, |file| file.len()) < 100_000 {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();

        let verdict = sandbox.json(0, &format!("verify {level}"));
        assert_eq!((&verdict["ok"], &verdict["complete"]), (&json!(true), &json!(false)));
        let ticks = verdict["ticks"].as_u64().unwrap();
        assert!(ticks >= 256);
        assert_has(
            &sandbox.run(0, &format!("inspect {level}")).err,
            &format!("was cut short; it holds {ticks} whole ticks"),
        );
    }
}

#[test]
fn verify_sees_through_renumbered_monsters_and_refuses_another_seed() {
    let sandbox = recorded();
    sandbox.run(0, r#"verify full.replay --set 'teams.0.units.1=(monster: "Warlord", count: 0, at: (0, 0, 0))'"#);
    let swapped = sandbox.run(1, "verify full.replay --set teams.0.units.0.monster=Warlord").out;
    assert_has(&swapped, "tick 0: Solar #0, `monster` was Solar, and is now Warlord\n");
    assert_has(&swapped, "`monster` was Warlord (code 3), and is now Warlord (code 0)");
    assert_has(&sandbox.run(2, "verify full.replay --set seed=5").err, "keeps the seed");
}
