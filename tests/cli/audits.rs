//! `audit` passes the built-in games, and locates each planted bug.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn finding(bug: &str, hp: u32) -> Value {
    let sandbox = Sandbox::for_example("faulty");
    // A prime count, so that a clock cannot come round to the same targets in a few seconds.
    let gang = format!("(kind: \"orc\", count: 61, hp: {hp})");
    sandbox.write("brawl.ron", format!("Brawl(bug: {bug}, max_ticks: 12, gangs: [{gang}])"));
    let audit = sandbox.json(1, "audit brawl.ron");
    assert_eq!(audit["ok"], false);
    audit["finding"].clone()
}

#[track_caller]
fn assert_located(bug: &str, probe: &str, tick: u64, stage: &str, system: &str) -> Value {
    let found = finding(bug, 1_000_000_000);
    let place = json!([found["probe"], found["tick"], found["stages"], found["systems"]]);
    assert_eq!(place, json!([probe, tick, [stage], [format!("faulty::{system}")]]), "{found}");
    found
}

#[track_caller]
fn assert_is_blow(found: &Value) {
    assert!(found["field"] == "hp" || found["field"] == "last_struck_by", "{found}");
}

#[test]
fn hash_map_order() {
    assert_is_blow(&assert_located("HashOrder", "twice", 3, "decide_intents", "pick_targets"));
}

#[test]
fn state_kept_outside_the_snapshot() {
    assert_is_blow(&assert_located("HiddenState", "restore", 2, "decide_intents", "pick_targets"));
}

#[test]
fn query_order() {
    assert_is_blow(&assert_located("QueryOrder", "scramble", 1, "build_edges", "form_ring"));
    let found = assert_located("OrderOfMerge", "scramble", 1, "merge_diffs", "wound");
    assert_eq!(json!([found["entity"], found["field"]]), json!([0, "last_struck_by"]));
}

#[test]
fn a_shortcut_that_is_taken_only_when_nothing_watches() {
    let found = finding("Shortcut", 1000);
    assert_eq!(json!([found["probe"], found["tick"], found["stages"]]), json!(["scramble", 1, []]));
    assert_has(found["message"].as_str().unwrap(), "nothing watches");
}

#[test]
fn a_clock() {
    // Which run and tick first see another second is up to the clock.
    let found = finding("Clock", 1000);
    assert!(found["probe"] == "twice" || found["probe"] == "new_process", "{found}");
    assert_eq!(found["stage"], "decide_intents", "{found}");
    assert_is_blow(&found);
}

#[test]
fn what_only_a_new_process_changes() {
    assert_eq!(finding("SharedCache", 1_000_000)["probe"], "new_process");
    let found = finding("ProcessId", 1_000_000_000);
    let place = json!([found["probe"], found["tick"], found["stage"], found["field"]]);
    assert_eq!(place, json!(["new_process", 1, "execute_skills", "hp"]));
}

#[test]
fn the_number_of_threads() {
    assert_is_blow(&assert_located("ThreadCount", "threads", 1, "execute_skills", "strike"));
}

#[test]
fn a_write_in_the_wrong_stage_or_around_the_ledger() {
    for (bug, tick, stage, system, entity, field) in [
        ("WrongStage", 5, "decide_intents", "pick_targets", 2, "hp"),
        ("EarlyRemoval", 2, "decide_intents", "pick_targets", 1, "alive"),
        ("AroundLedger", 6, "merge_diffs", "wound", 3, "hp"),
    ] {
        let found = assert_located(bug, "rules", tick, stage, system);
        assert_eq!(json!([found["entity"], found["field"]]), json!([entity, field]));
    }
}

#[test]
fn a_panic() {
    let found = assert_located("Panic", "rules", 4, "execute_skills", "strike");
    assert_has(found["message"].as_str().unwrap(), "the floor gives way");
    assert_has(found["message"].as_str().unwrap(), "faulty.rs:");
    assert_eq!(finding("PanicInSpawn", 9)["tick"], 0);
}

#[test]
fn the_same_game_without_a_bug_passes() {
    let sandbox = Sandbox::for_example("faulty");
    sandbox.write("brawl.ron", r#"Brawl(gangs: [(kind: "orc", count: 9, hp: 30)])"#);
    assert_has(&sandbox.run(0, "audit brawl.ron").out, "brawl.ron: ok");
    sandbox.write("vault.ron", "Vault()");
    assert_has(&sandbox.run(1, "audit vault.ron").err, "nobody plays seat 0");
}

#[test]
fn the_built_in_games_pass() {
    let sandbox = Sandbox::with_checkout();
    for file in [
        "scenarios/battle/healers.ron",
        "scenarios/corewar/nano_steps.ron",
        "scenarios/stratego/barrage.ron --ticks 60",
        "replays/stratego/endgame.replay",
    ] {
        let audit = sandbox.json(0, &format!("audit {file}"));
        assert!(audit["finding"].is_null() && audit["ticks"].as_u64().unwrap() > 3, "{audit}");
    }
}
