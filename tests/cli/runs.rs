//! `run`, `check` and `bench`.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, repository};

#[test]
fn a_run_prints_its_log_and_result() {
    let ran = Sandbox::new().run(0, "run warlords_v_furies.ron --seed 1 --log --ticks 1");
    insta::assert_snapshot!(ran.out);
    assert_eq!(ran.err, "");
}

#[test]
fn json_has_the_result_alone_on_standard_output() {
    insta::assert_snapshot!(Sandbox::new().json(0, "run solar.ron --seed 1 --log").to_string());
}

#[test]
fn without_a_seed_the_printed_command_repeats_the_run() {
    let sandbox = Sandbox::new();
    let first =
        sandbox.run(0, "run solar_v_furies.ron --log --set 'monsters.Double Axe Fury.hp=99'");
    let words = shlex::split(first.err.split_once("To repeat this run: ").unwrap().1).unwrap();
    let again = sandbox.run(0, &shlex::try_join(words[1..].iter().map(String::as_str)).unwrap());
    assert_eq!((again.out, again.err), (first.out, String::new()));
}

#[test]
fn the_flag_beats_the_scenarios_own_seed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(0, "run solar.ron --set seed=4")["seed"], 4);
    assert_eq!(sandbox.json(0, "run solar.ron --set seed=4 --seed 5")["seed"], 5);
}

#[test]
fn threads_and_recording_change_no_hash_and_no_byte() {
    let sandbox = Sandbox::new();
    let run = |flags: &str| {
        sandbox.json(
            0,
            &format!(
                "run army_10k.ron --seed 1 --ticks 12 --set teams.0.units.0.count=30000 {flags}"
            ),
        )
    };
    let bare = run("--threads 1");
    for flags in [
        "--threads 2",
        "--threads 1 --record 1",
        "--threads 8 --record 8",
        "--threads 2 --record small --level inputs",
    ] {
        assert_eq!(run(flags), bare, "{flags}");
    }
    assert!(sandbox.read("1") == sandbox.read("8"));
}

#[test]
fn a_mistake_is_shown_with_a_caret() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "typo.ron",
        String::from_utf8(sandbox.read("solar.ron"))
            .unwrap()
            .replace("monster: \"Solar", "monster: \"Soler"),
    );
    insta::assert_snapshot!(sandbox.run(2, "run typo.ron --set monsters.Warlord.hp=0").err);
    let error = &sandbox.json(2, "check typo.ron")["errors"][0];
    assert_eq!(
        (&error["line"], &error["column"], &error["help"]),
        (&json!(19), &json!(44), &json!("did you mean `Solar`?"))
    );
}

#[test]
fn check_goes_on_after_a_bad_file() {
    let sandbox = Sandbox::new();
    sandbox.write("binary.ron", b"\0\x01\x02");
    let ran = sandbox.run(2, "check missing.ron binary.ron . solar.ron");
    assert_eq!(ran.out, "missing.ron: not ok\nbinary.ron: not ok\n.: not ok\nsolar.ron: ok\n");
    assert_has(&ran.err, "binary.ron: this is a binary file");
}

#[test]
fn every_shipped_scenario_is_sound() {
    let games = std::fs::read_dir(repository("scenarios")).unwrap();
    let files = games
        .flat_map(|game| std::fs::read_dir(game.unwrap().path()).unwrap())
        .map(|file| file.unwrap().path());
    let scenarios: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "ron")).collect();
    assert!(scenarios.len() >= 7);
    assert!(Sandbox::new().command("check").args(scenarios).output().unwrap().status.success());
}

#[test]
fn names_cannot_command_the_terminal() {
    let sandbox = Sandbox::new();
    let text = String::from_utf8(sandbox.read("solar.ron"))
        .unwrap()
        .replace("Solar", "\x1b[2JSo\\nlar")
        .replace("Angels", "\u{9b}A\x07");
    sandbox.write("odd.ron", &text);
    sandbox.write("wrong.ron", text.replace("hp: 363", "hp: 0"));
    let commands = [
        (0, "run odd.ron --log --record odd.replay"),
        (0, "inspect odd.replay"),
        (0, "sweep odd.ron --seeds 0..2"),
        (2, "check wrong.ron"),
    ];
    for (status, line) in commands {
        let ran = sandbox.run(status, line);
        let printed = ran.out + &ran.err;
        assert!(
            printed.contains("\\u{") && !printed.contains(|c: char| c.is_control() && c != '\n'),
            "{line}: {printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_but_loses_no_recording_and_hides_no_failure() {
    let sandbox = Sandbox::new();
    let read_one_line = |line: &str| {
        let mut child =
            sandbox.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ended = child.wait_with_output().unwrap();
        (ended.status.code().unwrap(), ended.stderr.is_empty())
    };
    assert_eq!(read_one_line("run army_10k.ron --seed 1 --log"), (0, true));
    assert_eq!(
        read_one_line("run army_10k.ron --seed 1 --log --ticks 5 --record all.replay"),
        (0, true)
    );
    assert_eq!(sandbox.json(0, "verify all.replay")["ticks"], 5);
    assert_eq!(
        read_one_line(&format!("verify {}missing.replay", "all.replay ".repeat(4))),
        (2, false)
    );
}

#[test]
fn wrong_usage_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let scenario = sandbox.read("solar.ron");
    sandbox.write("kept.replay", "old");
    sandbox.write("imp.red", "mov 0, 1\n");
    sandbox.write("imps.ron", r#"CoreWar(warriors: ["imp.red", "imp.red"])"#);
    let refusals = [
        ("run imps.ron --record imp.red", "would replace a file that this command reads"),
        ("run solar.ron --record ./solar.ron", "would replace a file that this command reads"),
        (
            "sweep solar.ron --seeds 0..9 --out solar.ron",
            "would replace a file that this command reads",
        ),
        ("run solar.ron --record kept.replay --set monsters.Solr.hp=1", "did you mean `Solar`?"),
        ("run solar.ron --record kept.replay --inputs solar.ron", "Battle takes no inputs"),
        ("run solar.ron --record nowhere/a.replay", "nowhere/a.replay: cannot write"),
        ("run solar.ron --threads 0", "1..=1024"),
        ("sweep solar.ron --seeds 5..5", "the range is empty"),
        ("sweep solar.ron --seeds 100", "expected A..B"),
    ];
    for (line, cause) in refusals {
        assert_has(&sandbox.run(2, line).err, cause);
    }
    assert_eq!(
        (sandbox.read("solar.ron"), sandbox.read("kept.replay")),
        (scenario, b"old".to_vec())
    );
}

#[test]
fn bench_reports_each_stage() {
    let report = Sandbox::new().json(0, "bench solar.ron --seconds 0.02");
    let stages = report["stages"].as_object().unwrap();
    let names =
        ["build_edges", "decide_intents", "execute_skills", "merge_diffs", "filter_dead", "engine"];
    assert_eq!(stages.keys().collect::<Vec<_>>(), names);
    let entities = report["entity_ticks_per_second"].as_f64().unwrap()
        / report["ticks_per_second"].as_f64().unwrap();
    assert!((2.0..=15.001).contains(&entities), "{report}");
}

#[test]
fn bench_compares_with_a_saved_baseline() {
    let (sandbox, bench) = (Sandbox::new(), "bench solar.ron --seconds 0.02 --threads 1");
    let first = sandbox.json(0, &format!("{bench} --save-baseline before.json"));
    let second = sandbox.json(0, &format!("{bench} --baseline before.json"));
    let rate = |report: &serde_json::Value| report["ticks_per_second"].as_f64().unwrap();
    assert_eq!(second["baseline"]["ticks"], first["ticks"]);
    assert!(
        (second["speedup"].as_f64().unwrap() * rate(&first) / rate(&second) - 1.0).abs() < 1e-9
    );

    for (ticks_per_second, status) in [(1e-3, 0), (1e15, 1)] {
        let mut edited = first.clone();
        edited["ticks_per_second"] = json!(ticks_per_second);
        sandbox.write("edited.json", format!("\u{feff}{edited:#}").replace('\n', "\r\n"));
        let ran = sandbox.run(
            status,
            &format!(
                "{bench} --baseline edited.json --max-slowdown 10 --save-baseline edited.json"
            ),
        );
        assert_eq!(sandbox.text("edited.json").starts_with('\u{feff}'), status == 1);
        assert_has(&ran.out, "times the baseline's");
        assert!(!ran.err.contains("the baseline was"), "{ran:?}");
    }
    let changed =
        sandbox.run(0, &format!("{bench} --baseline before.json --set monsters.Solar.hp=9"));
    assert_has(&changed.err, "another scenario");
    for (line, cause) in [
        ("bench corewar/nano --baseline before.json", "before.json"),
        ("bench solar.ron --baseline solar.ron", "not a baseline: expected value at line 1"),
        ("bench solar.ron --seconds 0.02 --save-baseline solar.ron", "solar.ron"),
    ] {
        assert_has(&sandbox.run(2, line).err, cause);
    }
}
