//! What a panic in a game leaves behind.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

fn brawl(bug: &str) -> Sandbox {
    let sandbox = Sandbox::for_example("faulty");
    let gangs = r#"[(kind: "hexer", count: 1, hp: 900), (kind: "warden", count: 1, hp: 900)]"#;
    sandbox.write("brawl.ron", format!("Brawl(bug: {bug}, max_ticks: 30, gangs: {gangs})"));
    sandbox
}

fn command_after<'a>(text: &'a str, label: &str) -> &'a str {
    text.lines().find_map(|line| line.split_once(label)).expect(text).1
}

#[test]
fn a_run_leaves_a_replay_and_the_command_that_repeats_it() {
    let sandbox = brawl("Absent");
    let ran = sandbox.run(1, "run brawl.ron --seed 9 --set bug=Panic");
    assert_has(&ran.err, "panic in tick 4: the floor gives way");
    assert_eq!(sandbox.paste(1, command_after(&ran.err, "To reproduce it: ")).err, ran.err);

    let replay = "tickwright-failures/brawl.seed-9.replay";
    let state = sandbox.json(0, &format!("inspect {replay}"));
    assert_eq!(
        json!([state["tick"], state["complete"], state["panic"]["tick"]]),
        json!([3, true, 4])
    );
    assert_eq!(sandbox.json(1, &format!("verify {replay}"))["panic"]["tick"], 4);
    assert_has(
        &sandbox.run(0, &format!("verify {replay} --set bug=Absent")).out,
        "does not come again",
    );
    sandbox.paste(0, command_after(&ran.err, "To cut it down: "));

    let result = sandbox.json(1, "run brawl.ron --seed 9 --set bug=Panic --record mine.replay");
    assert_eq!(json!([result["ticks"], result["reason"]]), json!([3, "panic"]));
    assert_eq!(sandbox.read("mine.replay"), sandbox.read(replay));
}

#[test]
fn a_sweep_reports_each_seed_and_goes_on() {
    let sandbox = brawl("Rare");
    let sweep = |threads| {
        sandbox.json(1, &format!("sweep brawl.ron --seeds 0..600 --out runs --threads {threads}"))
    };
    let tally = sweep(1);
    assert_eq!(tally, sweep(5));
    let panics = tally["panics"].as_u64().unwrap();
    assert!((1..20).contains(&panics) && tally["draws"] == 600 - panics, "{tally}");

    // A run after a panic, in the same thread's world, is the run that it would be alone.
    let seed = tally["first_panics"][0]["seed"].as_u64().unwrap();
    let rows = sandbox.text("runs");
    for (status, seed) in [(1, seed), (0, seed + 1)] {
        let alone = sandbox.run(status, &format!("run brawl.ron --seed {seed} --json")).out;
        assert_eq!(alone.trim(), rows.lines().nth(seed as usize).unwrap());
    }
    assert_eq!(sandbox.json(0, "find brawl.ron --seeds 0..600")["seed"], seed);
    let ran = sandbox.run(1, "sweep brawl.ron --seeds 0..600");
    assert_has(&ran.err, &format!("seed {seed}: panic in tick"));
    sandbox.paste(1, command_after(&ran.err, "To reproduce the first: "));
}

#[test]
fn one_while_spawning_is_reported_too() {
    let sandbox = brawl("PanicInSpawn");
    let many = "brawl.ron --set gangs.0.count=50";
    assert_has(
        &sandbox.run(1, &format!("run {many} --seed 1 --record none.replay")).err,
        "no room",
    );
    assert_eq!(sandbox.json(1, &format!("sweep {many} --seeds 0..30"))["panics"], 30);
    sandbox.run(0, &format!("shrink {many}"));
    assert_has(&sandbox.text("brawl.min.ron"), "count: 6,");
    assert_has(&sandbox.run(1, "test brawl.min.ron").out, "no room");
}

#[test]
fn one_on_the_way_to_a_tick_comes_again_from_its_replay() {
    let sandbox = Sandbox::for_example("faulty");
    for part in ["seats", "view", "check", "player"] {
        sandbox.write("vault.ron", format!("Vault(weak_part: \"{part}\")"));
        let (ran, words) = (sandbox.run(1, "run vault.ron --seed 1"), format!("the {part} gives"));
        assert_has(&ran.err, &words);
        let verify = "verify tickwright-failures/vault.seed-1.replay";
        match part {
            "player" => assert_has(&sandbox.run(0, verify).out, "only `run` can tell"),
            _ => assert_has(&sandbox.run(1, verify).out, &words),
        }
        sandbox.paste(0, command_after(&ran.err, "To cut it down: "));
        assert_has(&sandbox.run(1, "test vault.seed-1.min.ron").out, &words);
    }
}

#[test]
fn one_in_the_metrics_or_in_loading_ends_no_other_work() {
    let sandbox = brawl("PanicInMetrics");
    let ran = sandbox.run(1, "run brawl.ron --seed 1");
    assert_has(
        &sandbox.run(1, "verify tickwright-failures/brawl.seed-1.replay").out,
        "tally is lost",
    );
    sandbox.paste(0, command_after(&ran.err, "To cut it down: "));
    assert_eq!(sandbox.json(1, "sweep brawl.ron --seeds 0..4 --out runs")["panics"], 4);
    assert_eq!(sandbox.json(1, "find brawl.ron --seeds 0..4 --until 'gangs > 9'")["panics"], 4);
    assert_eq!(sandbox.json(0, "find brawl.ron --seeds 2..4")["seed"], 2);

    sandbox.write("torn.ron", "Brawl(bug: PanicInLoad, gangs: [])");
    sandbox.write("fine.ron", "Brawl(gangs: [])");
    let reports = sandbox.json_lines(1, "test brawl.ron torn.ron fine.ron");
    assert_eq!(Vec::from_iter(reports.iter().map(|one| one["ok"] == true)), [false, false, true]);
}
