//! `find` and `shrink`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const GAMES: [(&str, &str); 3] = [
    ("scenarios/battle/fury_v_riders.ron", "draw"),
    ("scenarios/corewar/nano.ron", "winner == 'Sprinkler'"),
    ("scenarios/stratego/barrage.ron", "winner == 'blue'"),
];

#[test]
fn find_gives_the_lowest_seed_of_a_sweep_on_any_threads() {
    let sandbox = Sandbox::with_checkout();
    for (file, condition) in GAMES {
        sandbox.run(0, &format!("sweep {file} --seeds 5..205 --out runs"));
        let runs = sandbox.text("runs");
        let mut runs = runs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let winner = json!(condition.split('\'').nth(1));
        let lowest = runs.find(|run| run["winner"] == winner).expect(file);
        for threads in [1, 2, 8] {
            let line = format!(
                "find {file} --seeds 5..1000000 --until \"{condition}\" --threads {threads}"
            );
            let found = sandbox.json(0, &format!("{line} --record found.replay"));
            assert_eq!((&found["seed"], &found["tick"]), (&lowest["seed"], &lowest["ticks"]));
            assert_eq!(sandbox.json(0, "inspect found.replay")["hash"], lowest["hash"]);
        }
    }
}

#[test]
fn find_stops_at_the_tick_and_says_when_there_is_none() {
    let sandbox = Sandbox::new();
    let found = sandbox.json(0, "find solar.ron --seeds 1..9 --until '#0.hp < 363'");
    assert_eq!(
        json!([found["seed"], found["tick"], found["evidence"]]),
        json!([1, 2, ["`#0.hp` is 361"]])
    );
    let none = sandbox.json(1, "find solar.ron --seeds 0..50 --until 'any(hp > max_hp)'");
    assert_eq!(json!([none["found"], none["searched"]]), json!([false, 50]));
    let wrong = sandbox.run(2, "find solar.ron --seeds 0..50 --until 'any(hp > maxhp)'").err;
    assert_has(&wrong, "any(hp > maxhp)\n  |          ^^^^^");
    assert_has(&wrong, "did you mean `max_hp`?");
}

#[test]
fn a_rare_panic_among_200_monsters_shrinks_to_two() {
    let sandbox = Sandbox::for_example("faulty");
    let gang = |(kind, count)| format!("(kind: \"{kind}\", count: {count}, hp: 100),");
    let gangs = [("orc", 80), ("hexer", 20), ("warden", 30), ("goblin", 70)].map(gang).concat();
    sandbox.write("brawl.ron", format!("Brawl(bug: Rare, max_ticks: 10, gangs: [{gangs}])"));
    let shrunk = sandbox.json(0, "shrink brawl.ron --seconds 600");
    assert_eq!(shrunk["entities"], json!({ "before": 200, "after": 2 }));
    let text = sandbox.text("brawl.min.ron");
    assert!(text.contains("hexer") && text.contains("warden") && !text.contains("orc"), "{text}");
    assert_has(&sandbox.run(1, "run brawl.min.ron").err, "cannot hold the hex");
    assert_has(&sandbox.run(1, "verify brawl.min.replay").out, "cannot hold the hex");
}

#[test]
fn a_condition_in_a_battle_of_200_shrinks_to_two() {
    let sandbox = Sandbox::new();
    let armies = "--set teams.0.units.0.count=100 --set teams.1.units.0.count=100";
    let until = "any(team == 'Fury' && hp * 2 < max_hp)";
    let line =
        format!("shrink fury_v_riders.ron {armies} --until \"{until}\" -o small.ron --seconds 100");
    let shrunk = sandbox.json(0, &line);
    assert_eq!(
        shrunk["entities"],
        json!({ "before": 200, "after": 2 }),
        "{}",
        sandbox.text("small.ron")
    );
    assert_has(&sandbox.run(1, "test small.ron").out, "is true at tick");
}

#[test]
fn a_thousand_inputs_shrink_to_the_three_that_matter() {
    let sandbox = Sandbox::for_example("faulty");
    sandbox.write("vault.ron", "Vault(max_ticks: 5000)");
    let key = |line: usize| match line {
        137 => 7,
        612 => 3,
        999 => 5,
        _ => [0, 1, 2, 4, 6, 8, 9][line * line % 7],
    };
    sandbox.write("keys", (0..1000).map(|line| format!("{}\n", key(line))).collect::<String>());
    sandbox.run(1, "run vault.ron --seed 1 --inputs keys --record crash.replay --level inputs");
    assert_eq!(
        sandbox.json(0, "shrink crash.replay")["inputs"],
        json!({ "before": 1000, "after": 3 })
    );
    assert_eq!(sandbox.text("crash.min.inputs"), "7\n3\n5\n");
    assert_has(&sandbox.run(1, "test crash.min.ron").out, "the lock breaks");

    sandbox.run(0, "shrink crash.replay --until 'tumblers == 2' -o two.ron");
    assert_eq!(sandbox.text("two.inputs"), "7\n3\n");
}

#[test]
fn a_game_of_stratego_shrinks_to_the_moves_before_a_capture() {
    let sandbox = Sandbox::with_checkout();
    let line =
        "shrink replays/stratego/barrage.replay --until 'turns > 0 && count() < 15' --keep rules";
    let inputs = &sandbox.json(0, line)["inputs"];
    assert!(inputs["after"].as_u64().unwrap() < inputs["before"].as_u64().unwrap(), "{inputs}");
    assert_has(&sandbox.text("barrage.min.ron"), "rules: \"barrage\"");
    sandbox.run(1, "test barrage.min.ron");
    sandbox.run(0, "verify barrage.min.replay");
}

#[test]
fn a_core_war_melee_shrinks_to_fewer_warriors_and_brings_their_files() {
    let sandbox = Sandbox::with_checkout();
    let until = "any(name == 'Duckweed' && processes > 20)";
    sandbox
        .run(0, &format!("shrink replays/corewar/melee.replay --until \"{until}\" -o small.ron"));
    let text = sandbox.text("small.ron");
    assert!(text.matches(".red").count() <= 2 && text.contains("small.data/"), "{text}");
    assert_has(&sandbox.run(1, "test small.ron").out, "Duckweed #");
}

#[test]
fn shrink_refuses_what_it_cannot_do_and_replaces_no_input() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("solar.ron");
    assert_has(&sandbox.run(1, "shrink solar.ron --seed 1 --until draw").err, "nothing to shrink");
    assert_has(&sandbox.run(2, "shrink solar.ron --until over -o solar.ron").err, "would replace");
    assert_has(&sandbox.run(2, "shrink solar.ron --until over --keep monster").err, "`monsters`");
    assert_eq!(sandbox.read("solar.ron"), before);
}

#[test]
fn shrink_replaces_only_its_own_companions_and_keeps_data_files_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("w.red", ";name Outer\njmp 0\n");
    sandbox.write("in/w.red", ";name Inner\njmp 0\n");
    sandbox.write("in/war.ron", r#"CoreWar(preset: "nano", warriors: ["../w.red", "w.red"])"#);
    let line =
        "shrink in/war.ron --until \"over && any(name == 'Outer') && any(name == 'Inner')\" -o";
    sandbox.write("mine.replay", "precious");
    assert_has(&sandbox.run(2, &format!("{line} mine.ron")).err, "no earlier shrink wrote it");
    assert_eq!(sandbox.text("mine.replay"), "precious");
    for _ in 0..2 {
        assert!(!sandbox.run(0, &format!("{line} small.ron")).err.contains("warning"));
        assert_has(&sandbox.run(1, "test small.ron").out, "is true at tick 1");
    }
}
