//! `fork` and `diff`.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// A replay, a tick, and a poke with the field and the value that it gives.
const FORKS: [(&str, u64, &str, &str, &str); 3] = [
    ("replays/battle/solar.replay", 3, "0.hp=1", "hp", "1"),
    (
        "replays/corewar/nano_steps.replay",
        4,
        "world.core.70=JMP.B $-1, $2",
        "core.70",
        "\"JMP.B $-1, $2\"",
    ),
    ("replays/stratego/barrage.replay", 10, "0.revealed=true", "revealed", "true"),
];

#[test]
fn a_fork_that_changes_nothing_is_its_parent() {
    let sandbox = Sandbox::with_checkout();
    for (parent, tick, ..) in FORKS {
        for level in ["full", "inputs"] {
            sandbox.run(
                0,
                &format!("fork {parent} --tick {tick} --record same.replay --level {level}"),
            );
            let diff = sandbox.json(0, &format!("diff {parent} same.replay"));
            assert_eq!(
                json!([diff["same"], diff["tick"], diff["differences"]]),
                json!([true, null, []])
            );
        }
    }
}

#[test]
fn a_poked_fork_verifies_names_its_parent_and_differs_there() {
    let sandbox = Sandbox::with_checkout();
    for (parent, tick, poke, field, value) in FORKS {
        let run = sandbox
            .json(0, &format!("fork {parent} --tick {tick} --poke '{poke}' --record child.replay"));
        assert_eq!(sandbox.json(0, "verify child.replay")["ticks"], run["ticks"]);
        let fork = &sandbox.json(0, "inspect child.replay")["forks"][0];
        assert!(parent.ends_with(fork["parent"].as_str().unwrap()) && fork["tick"] == tick);
        assert_eq!(
            fork["parent_hash"],
            sandbox.json(0, &format!("inspect {parent} --tick {tick}"))["hash"]
        );

        let diff = sandbox.json(1, &format!("diff {parent} child.replay"));
        let [difference] = &diff["differences"].as_array().unwrap()[..] else { panic!("{diff}") };
        assert_eq!(
            json!([diff["tick"], difference["field"], difference["b"].to_string()]),
            json!([tick, field, value])
        );
        assert_eq!(
            diff["causes"][0]["b"]["causes"].as_array().unwrap().last().unwrap()["skill"],
            "poke"
        );

        // A fork of a fork keeps the first poke.
        sandbox.run(
            0,
            &format!("fork child.replay --tick {} --seed 99 --record grandchild.replay", tick + 1),
        );
        sandbox.run(0, "verify grandchild.replay");
        assert_eq!(
            sandbox.json(1, &format!("diff {parent} grandchild.replay"))["differences"],
            diff["differences"]
        );
    }
}

#[test]
fn a_new_seed_changes_only_what_follows() {
    let sandbox = Sandbox::with_checkout();
    for (parent, tick, ..) in [FORKS[0], FORKS[2]] {
        sandbox.run(0, &format!("fork {parent} --tick {tick} --seed 77 --record child.replay"));
        sandbox.run(0, "verify child.replay");
        assert!(
            sandbox.json(1, &format!("diff {parent} child.replay"))["tick"].as_u64().unwrap()
                > tick
        );
    }
    let fork = sandbox
        .json(0, "fork replays/battle/solar.replay --tick 0 --seed 77 --record child.replay");
    assert_eq!(fork, sandbox.json(0, "run scenarios/battle/solar.ron --seed 77"));
}

#[test]
fn other_inputs_take_over_at_the_tick() {
    let sandbox = Sandbox::with_checkout();
    let parent = "replays/stratego/endgame.replay";
    sandbox.write("moves", "j1-j2\n");
    assert_eq!(
        sandbox.json(0, &format!("fork {parent} --tick 2 --inputs moves --record child.replay"))["ticks"],
        3
    );
    let diff = sandbox.run(1, &format!("diff {parent} child.replay")).out;
    assert_has(&diff, "They first differ at tick 3");
    assert_has(&diff, "b: scout #");
}

#[test]
fn mistakes_are_refused_and_nothing_is_replaced() {
    let sandbox = Sandbox::with_checkout();
    let parent = "replays/battle/solar.replay";
    sandbox.write("kept.replay", "precious");
    for (flags, words) in [
        ("--tick 21", "ticks 0 to 20"),
        ("--tick 1 --poke 0.hpp=1", "did you mean `hp`?"),
        ("--tick 1 --poke 99.hp=1", "there is no entity 99"),
        ("--tick 1 --poke 0.hp=lots", "a whole number"),
        ("--tick 1 --poke 0.team=99", "cannot hold"),
        ("--tick 1 --poke hp", "ID.FIELD=VALUE"),
        ("--tick 5 --set monsters.Solar.regen=0", "diverges at tick 2"),
    ] {
        assert_has(
            &sandbox.run(2, &format!("fork {parent} {flags} --record kept.replay")).err,
            words,
        );
    }
    assert_eq!(sandbox.text("kept.replay"), "precious");
    assert_has(
        &sandbox.run(2, &format!("fork {parent} --tick 1 --record {parent}")).err,
        "would replace",
    );
    let games = sandbox.run(2, &format!("diff {parent} replays/corewar/nano.replay")).err;
    assert_has(&games, "one replay is of Battle and the other of CoreWar");
}

#[test]
fn a_replay_that_stops_sooner_differs_in_its_length() {
    let sandbox = Sandbox::new();
    for ticks in [5, 7] {
        sandbox.run(0, &format!("run solar.ron --seed 1 --ticks {ticks} --record {ticks}.replay"));
    }
    let diff = sandbox.json(1, "diff 5.replay 7.replay");
    assert_eq!(json!([diff["tick"], diff["differences"][0]["field"]]), json!([6, "ticks"]));
}
