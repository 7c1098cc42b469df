//! `compare`.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    time::Duration,
};

use parquet::file::reader::SerializedFileReader;
use serde_json::{Value, json};

use crate::{
    sandbox::assert_has,
    support::{ARMOR, assert_refused, sandbox},
};

#[test]
fn the_flips_are_the_seeds_on_which_two_sweeps_differ() {
    let sandbox = sandbox();
    let line = format!("compare shot.ron --set-b {ARMOR}=9 --seeds 0..500 --flips flips");
    let compared = sandbox.json(0, &line);
    let [a, b] = [("a", 11), ("b", 9)].map(|(which, armor)| {
        let line = format!("sweep shot.ron --set {ARMOR}={armor} --seeds 0..500 --out rows");
        let swept = sandbox.json(0, &line);
        assert!(["wins", "hash", "draws"].iter().all(|key| compared[which][key] == swept[key]));
        let winner = |line: &str| line.parse::<Value>().unwrap()["winner"].take();
        Vec::from_iter(sandbox.text("rows").lines().map(winner))
    });
    let flips = (0..500).filter(|&seed| a[seed] != b[seed]);
    let flips =
        Vec::from_iter(flips.map(|seed| json!({ "seed": seed, "a": "(draw)", "b": "Archers" })));
    assert_eq!(sandbox.text("flips"), String::from_iter(flips.iter().map(|it| format!("{it}\n"))));
    assert!(compared["matters"] == true && compared["moved"] == json!(["Archers", "(draw)"]));
    assert_eq!(compared["flips"], flips.len());
    assert_eq!(compared["first_flips"], json!(flips[..20]));
    assert_eq!(compared["differences"]["Archers"], flips.len() as f64 / 500.0);

    // Two faces of the die change sides. Unpaired runs would leave ±6 points.
    let [low, high] =
        [0, 1].map(|end| compared["difference_intervals"]["Archers"][end].as_f64().unwrap());
    assert!(low < 0.1 && 0.1 < high && high - low < 0.06, "{low} to {high}");
}

#[test]
fn it_stops_at_the_same_seed_on_any_threads_and_its_commands_work() {
    let sandbox = sandbox();
    sandbox
        .write("b.ron", sandbox.text("shot.ron").replace("Archers", "=Bows").replace("11", "14"));
    let compare = |threads| {
        let line =
            format!("compare shot.ron b.ron --precision 4% --flips f.csv --threads {threads}");
        (sandbox.run(0, &line).out, sandbox.text("f.csv"))
    };
    let (out, flips) = compare(1);
    assert_eq!(compare(5), (out.clone(), flips.clone()));
    assert_has(&out, "in B, Archers / =Bows wins less often, it is a draw more often");
    assert_has(&flips, ",Archers / =Bows,(draw)\n");
    let commands =
        Vec::from_iter(out.lines().skip_while(|line| !line.starts_with("To see")).skip(1));
    for (command, status) in commands.iter().zip([0, 0, 1]) {
        sandbox.paste(status, command);
    }
    assert_eq!(commands.len(), 3);
}

#[test]
fn a_change_that_does_nothing_is_said_to() {
    let out = sandbox().run(0, "compare shot.ron --set-b monsters.Archer.hp=9 --seeds 0..100").out;
    assert!(out.contains("No change in the odds shows") && out.contains("0 of 100 seeds flipped"));
}

#[test]
fn mistakes_are_named_before_any_work() {
    let sandbox = sandbox();
    for (flags, cause) in [
        ("--set max_ticks=2", "A and B are the same"),
        ("--set-b monsters.Targt.hp=2", "--set-b monsters.Targt.hp=2: "),
        ("--set-a monsters.Target.hp=x", "--set-a monsters.Target.hp=x: "),
        ("--set-b max_ticks=2 --set nothing=1", "--set nothing=1: "),
        ("hostile.ron --flips -", "write /dev/stdout"),
        ("hostile.ron --report solar.ron", "not a web page"),
        ("missing.ron", "missing.ron"),
        ("hostile.ron --flips hostile.ron", "would replace"),
        ("hostile.ron --report no/folder.html", "cannot write"),
    ] {
        assert_refused(&sandbox, &format!("compare shot.ron {flags} --seeds 0..9000000000"), cause);
    }
}

#[test]
fn an_interval_that_just_misses_zero_is_no_verdict() {
    let sandbox = sandbox();
    let line = |flags: &str| format!("compare shot.ron --set-b {ARMOR}=2 {flags}");
    let fifth = &sandbox.json(0, &line("--seeds 0..99"))["first_flips"][4]["seed"];
    // Five flips that go one way have a chance of 1 in 16.
    let line = line(&format!("--seeds 0..{}", fifth.as_u64().unwrap() + 1));
    let compared = sandbox.json(0, &line);
    assert!(compared["difference_intervals"]["Archers"][0].as_f64() > Some(0.0), "{compared}");
    assert!(compared["matters"] == false && compared["moved"] == json!([]));
    assert_has(&sandbox.run(0, &line).out, "No change in the odds shows: an interval misses 0");
}

#[test]
fn flips_can_be_parquet() {
    let sandbox = sandbox();
    let line = format!("compare shot.ron --set-b {ARMOR}=9 --seeds 0..60 --flips f.parquet");
    let flips = sandbox.json(0, &line)["first_flips"].take();
    let file = SerializedFileReader::new(std::fs::File::open(sandbox.path("f.parquet")).unwrap());
    let rows = Vec::from_iter(file.unwrap().into_iter().map(|row| row.unwrap().to_string()));
    let row =
        |flip: &Value| format!("{{seed: {}, a: {}, b: {}}}", flip["seed"], flip["a"], flip["b"]);
    assert!(!rows.is_empty());
    assert_eq!(rows, Vec::from_iter(flips.as_array().unwrap().iter().map(row)));
}

#[test]
fn one_seed_gives_a_mean_no_margin() {
    let sandbox = sandbox();
    let line = "compare shot.ron --set-b max_ticks=2 --seeds 0..1";
    assert!(sandbox.json(0, line)["ticks_difference_interval"].is_null());
    assert!(!sandbox.run(0, "sweep shot.ron --seeds 0..1").out.contains('±'));
}

#[test]
fn a_fine_precision_states_its_size_before_any_work() {
    let sandbox = sandbox();
    for (line, size) in [
        ("compare shot.ron --set-b max_ticks=2 --precision 0.001%", "up to 39000000000 seeds"),
        ("sweep shot.ron --precision 0.001%", "up to 10000000000 runs"),
        ("tune shot.ron --vary max_ticks=1 --tolerance 0.002%", "about 10000000000 runs"),
    ] {
        let mut child = sandbox.command(line).stderr(Stdio::piped()).spawn().unwrap();
        let (stderr, (sender, receiver)) = (child.stderr.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || sender.send(BufReader::new(stderr).lines().next()));
        let first = receiver.recv_timeout(Duration::from_secs(60));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_has(&first.unwrap().unwrap().unwrap(), size);
    }
    assert_refused(&sandbox, "compare shot.ron --set-b max_ticks=2 --precision 1e-9", "at least");
}
