//! `test`, `expect`, and the call that does the same inside `cargo test`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// With `fights/NAME.ron`, the healers' battle with this `expect` on its line 2.
fn with_expect(expect: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_fight(&sandbox, "duel", expect);
    sandbox
}

fn write_fight(sandbox: &Sandbox, name: &str, expect: &str) {
    let healers = sandbox.text("healers.ron");
    let body = healers.split_once("Battle(\n").unwrap().1;
    sandbox.write(&format!("fights/{name}.ron"), format!("Battle(\n    expect: {expect},\n{body}"));
}

#[test]
fn the_one_line_call_runs_scenarios_with_their_snapshots() {
    tickwright::test_scenarios!(tickwright::built_in_games(), "scenarios/stratego");
}

#[test]
#[should_panic(expected = "there are no tests here")]
fn the_one_line_call_fails_on_an_empty_folder() {
    tickwright::test_scenarios!(tickwright::built_in_games(), "docs");
}

#[test]
fn each_kind_of_claim_passes_when_true_and_fails_at_its_tick() {
    // Seed 1 ends at the tick that `run` gives, and the furies charge in tick 1.
    let sandbox = Sandbox::new();
    let last = sandbox.json(0, "run healers.ron --seed 1")["ticks"].as_u64().unwrap();
    for (key, right, wrong, tick) in [
        ("winner", "\"Company\"", "\"Furies\"", last),
        ("draw", "false", "true", last),
        ("end", "[\"over\", \"tick > 2\"]", "[\"over\", \"tick < 2\"]", last),
        ("at", "{0: \"#3.x == 60\"}", "{1: \"#3.x == 60\"}", 1),
        ("at", "{2: \"true\"}", "{9999: \"true\"}", last),
        ("always", "\"winner != 'Furies'\"", "\"tick < 3\"", 3),
        ("never", "\"any(hp > max_hp)\"", "\"tick == 0\"", 0),
        ("eventually", "\"tick == 2\"", "\"any(hp > max_hp)\"", last),
    ] {
        write_fight(&sandbox, "duel", &format!("(seed: 1, {key}: {right})"));
        assert_eq!(sandbox.json(0, "test fights")["ok"], true, "{key}");
        write_fight(&sandbox, "duel", &format!("(seed: 1, {key}: {wrong})"));
        let report = sandbox.json(1, "test fights");
        let [failure] = &report["failures"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!(
            json!([report["ok"], failure["line"], failure["tick"]]),
            json!([false, 2, tick]),
            "{key}"
        );
        let replay = failure["replay"].as_str().unwrap();
        assert_eq!(sandbox.json(0, &format!("verify {replay}"))["ticks"], tick);
    }
}

#[test]
fn of_many_seeds_the_lowest_failure_is_shown_with_commands_that_work() {
    let sandbox =
        with_expect(r#"(seeds: "0..400", always: "all(hp > 3 where team == 'Company')")"#);
    let lowest = sandbox.json(
        0,
        "find healers.ron --seeds 0..400 --until 'any(hp <= 3 where team == \"Company\")'",
    );
    let report = sandbox.json(1, "test fights --threads 1");
    assert_eq!(report, sandbox.json(1, "test fights --threads 7"));
    let failure = &report["failures"][0];
    assert_eq!((&failure["seed"], &failure["tick"]), (&lowest["seed"], &lowest["tick"]));
    let commands = failure["commands"].as_array().unwrap();
    assert_has(commands[0].as_str().unwrap(), " view tickwright-failures/duel.seed-");
    assert_has(&sandbox.paste(0, commands[1].as_str().unwrap()).out, "`hp` at tick");
    assert_has(&sandbox.paste(0, commands[2].as_str().unwrap()).out, "entities: 5 -> 2");
}

#[test]
fn a_claim_that_could_not_have_failed_does_not_pass() {
    for (status, expect, words) in [
        (1, r#"(stop_at: 3, always: "winner == 'Furies'")"#, "needs the outcome"),
        (1, r#"(stop_at: 3, never: "winner == 'Company'")"#, "needs the outcome"),
        (
            1,
            r#"(stop_at: 3, seeds: "0..9", win_rate: {"Furies": (0.0, 0.1)})"#,
            "needs the outcome",
        ),
        (1, r##"(never: "#99.hp < 5")"##, "the entities are 0 to 4"),
        (2, r#"(never: "any(name == 'knight')")"#, "did you mean `Knight`?"),
    ] {
        let ran = with_expect(expect).run(status, "test fights");
        assert_has(&(ran.out + &ran.err), words);
    }
    let sandbox = Sandbox::with_checkout();
    let inputs = "scenarios/stratego/endgame.inputs";
    sandbox.write(inputs, sandbox.text(inputs) + "a2-a3\n");
    assert_has(
        &sandbox.run(1, "test scenarios/stratego/endgame.ron").out,
        "1 of its inputs unused",
    );
}

#[test]
fn a_win_rate_is_that_of_the_sweep() {
    let sandbox = Sandbox::new();
    let set = "monsters.Cleric.heal=None";
    let wins =
        sandbox.json(0, &format!("sweep healers.ron --seeds 0..500 --set {set}"))["wins"]["Furies"]
            .clone();
    let rate = wins.as_f64().unwrap() / 500.0;
    for (status, low, high) in [(0, rate, rate), (1, rate + 0.001, 1.0), (1, 0.0, rate - 0.001)] {
        let case = format!(
            r#"(set: "{set}", seeds: "0..500", win_rate: {{"Furies": ({low:?}, {high:?})}})"#
        );
        write_fight(&sandbox, "duel", &case);
        let out = sandbox.run(status, "test fights").out;
        assert_eq!(out.contains(&format!("({wins} of 500 seeds)")), status == 1, "{out}");
    }
}

#[test]
fn a_snapshot_is_written_by_update_alone_and_a_mismatch_shows_a_diff() {
    let sandbox =
        with_expect(r#"[(name: "Opening!", stop_at: 3, snapshot: Log), (snapshot: State)]"#);
    let file = "fights/snapshots/duel@opening.snap";
    assert_has(&sandbox.run(1, "test fights").out, "there is no snapshot");
    assert!(!sandbox.path(file).exists());
    assert_eq!(
        sandbox.json(0, "test fights --update")["updated"],
        json!([file, "fights/snapshots/duel@case_2.snap"])
    );
    let text = sandbox.text(file);
    sandbox.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    sandbox.run(0, "test fights");
    sandbox.write(file, text.replace("Tick 2", "Tick two"));
    let out = sandbox.run(1, "test fights").out;
    assert_has(&out, "  -Tick two\n  +Tick 2\n");
    assert_has(&out, "1 passed, 1 failed");
}

#[test]
fn junit_and_annotations_keep_names_as_text() {
    let sandbox =
        with_expect(r#"[(name: "<b>&\u{1b}100%\n::x", never: "tick == 2"), (name: "fine")]"#);
    sandbox.write("fights/a,b.ron", "Battle(");
    let ran = sandbox.run(2, "test fights --junit report.xml --github");
    let annotations =
        Vec::from_iter(ran.out.lines().filter(|line| line.trim_start().starts_with("::")));
    assert_eq!(annotations.len(), 2, "{}", ran.out);
    assert_has(annotations[0], "::error file=fights/a%2Cb.ron,line=1,col=7,");
    assert_has(annotations[1], "::error file=fights/duel.ron,line=2,");

    let xml = sandbox.text("report.xml");
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            quick_xml::events::Event::Start(element) | quick_xml::events::Event::Empty(element) => {
                elements.push(element.name().as_ref().to_owned())
            }
            quick_xml::events::Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(
        elements.join(" "),
        "testsuites testsuite testcase error testsuite testcase failure testcase"
    );
    assert_has(&xml, r#"<testsuites name="tickwright" tests="3" failures="1" errors="1""#);
    assert!(!xml.contains('\u{1b}') && !ran.out.contains('\u{1b}'));
}

#[test]
fn mistakes_in_an_expect_get_a_caret_from_check_and_test() {
    for (expect, marked, words) in [
        ("(winer: \"Furies\")", "winer", "did you mean `winner`?"),
        ("(winner: \"Furie\")", "\"Furie\"", "did you mean `Furies`?"),
        (r#"(always: "winner == \"Furies\" || any(hpp > 0)")"#, "hpp", "did you mean `hp`?"),
        (r##"(never: r#"any(name == "Knight" && hpp > 0)"#)"##, "hpp", "did you mean `hp`?"),
        ("(seeds: \"9..3\")", "\"9..3\"", "expected a seed"),
        ("(win_rate: {\"Furies\": (0.1, 0.2)})", "(0.1", "needs `seeds`"),
        ("(seeds: \"0..9\", win_rate: {\"Furies\": (40, 60)})", "(40", "from 0 to 1"),
        ("(stop_at: 2, at: {3: \"over\"})", "\"over\"", "after `stop_at`"),
        ("[(name: \"a b\"), (name: \"A-B\")]", "(name: \"A-B\"", "also called"),
        ("(inputs: [\"up\"])", "(inputs", "takes no inputs"),
        ("7", "7", "expected names and values"),
    ] {
        let sandbox = with_expect(expect);
        let error = &sandbox.json(2, "check fights/duel.ron")["errors"][0];
        let column = "    expect: ".len() + expect.find(marked).unwrap() + 1;
        assert_eq!(json!([error["line"], error["column"]]), json!([2, column]), "{expect}");
        assert_has(&sandbox.run(2, "test fights").err, words);
    }
}

#[test]
fn it_finds_scenarios_and_replays_of_every_game_and_fails_on_none() {
    let sandbox = Sandbox::with_checkout();
    let paths = "scenarios/battle/healers.ron scenarios/corewar/nano.ron scenarios/stratego/endgame.ron replays/corewar";
    let out = sandbox.run(0, &format!("test {paths}")).out;
    assert_has(&out, "healers.ron (smoke run, 10 ticks)");
    assert_has(&out, "6 passed, 0 failed");
    assert_has(&sandbox.run(2, "test engine").err, "there are no tests here");
    assert_has(&sandbox.run(2, "test replays/corewar nowhere").err, "nowhere");

    let whole = sandbox.read("replays/battle/solar.replay");
    sandbox.write("bad/cut.REPLAY", &whole[..whole.len() - 3]);
    sandbox.write("bad/.hidden/no.ron", "nonsense");
    let reports = sandbox.json_lines(1, "test bad");
    assert_eq!(
        Value::from_iter(reports.iter().map(|one| one["failures"][0]["message"].clone())),
        json!(["the replay is cut short"])
    );
}

#[test]
fn a_failure_in_stratego_or_core_war_leaves_a_replay_that_verifies() {
    let sandbox = Sandbox::with_checkout();
    for (file, old, new) in [
        ("scenarios/stratego/endgame.ron", "winner: \"red\"", "winner: \"blue\""),
        ("scenarios/stratego/endgame.ron", "\"endgame.inputs\"", "[\"a1-a2\"]"),
        ("scenarios/corewar/nano.ron", "round == 10", "round == 11"),
    ] {
        sandbox.write(file, sandbox.text(file).replace(old, new));
        let report = sandbox.json(1, &format!("test {file} --failures out"));
        sandbox.run(0, &format!("verify {}", report["failures"][0]["replay"]));
    }
}
