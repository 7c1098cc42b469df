//! The generic commands on Core War, and `corewar` with `hill` and `score`.

use insta::assert_snapshot;

use crate::{folder_of, root, run};

const SWITCHER: &[u8] = include_bytes!("../../scenarios/corewar/switcher.red");
const SPRINKLER: &[u8] = include_bytes!("../../scenarios/corewar/sprinkler.red");

fn nano_hill() -> tempfile::TempDir {
    folder_of(&[
        ("a.red", SWITCHER),
        ("b.RED", SPRINKLER),
        ("broken.red", b"mvo 0, 1"),
        ("imp.red", b";name =Imp\x1b[2J\nmov 0, 1"),
        ("notes.txt", b"not a warrior"),
    ])
}

#[test]
fn logs_tell_rounds_and_steps() {
    assert_snapshot!(
        "rounds",
        run(root(), "run scenarios/corewar/duel.ron --seed 1 --set rounds=2 --log").done()
    );
    assert_snapshot!(
        "steps",
        run(root(), "run scenarios/corewar/nano_steps.ron --ticks 4 --log").done()
    );
}

#[test]
fn the_generic_commands_work() {
    run(root(), "check scenarios/corewar/duel.ron scenarios/corewar/melee.ron").done();
    let world =
        run(root(), "inspect replays/corewar/nano_steps.replay --tick 2 --entity world").done();
    assert!(world.contains("core.3: MOV.I $2, <-13\n"), "{world}");
    let sweep = |threads| {
        run(
            root(),
            &format!("sweep scenarios/corewar/nano.ron --seeds 0..50 --json --threads {threads}"),
        )
        .json()
    };
    assert_eq!(sweep(1), sweep(2));
    assert_eq!(sweep(1)["mean_ticks"], 10.0);
    let bench = run(root(), "bench scenarios/corewar/nano.ron --seconds 0.01 --json").json();
    assert!(bench["ticks"].as_u64() > Some(0));
}

#[test]
fn a_scenario_s_faults_point_at_their_files() {
    let folder = folder_of(&[
        ("ok.red", b"jmp 0"),
        ("bad.red", b"hit equ dat 1/0\njmp 0\nhit\nmvo 0, 1"),
        (
            "a.ron",
            br#"CoreWar(warriors: ["bad.red", "gone.red"], score: "W/", cycles_per_tick: 0)"#,
        ),
        ("b.ron", br#"CoreWar(warriors: ["ok.red"], preset: "nanno")"#),
        (
            "c.ron",
            br#"CoreWar(warriors: ["ok.red", "ok.red"], placement: Fixed([5, 5]), permute: true)"#,
        ),
        ("d.ron", br#"CoreWar(warriors: ["ok.red"], core_size: 20000000)"#),
    ]);
    let ran = run(&folder, "check a.ron b.ron c.ron d.ron");
    assert_eq!(ran.status, 2);
    assert_snapshot!("faults", ran.err);
}

#[test]
fn a_battle_prints_its_result_and_records_a_replay() {
    let folder = nano_hill();
    assert_snapshot!("battle", run(&folder, "corewar --seed 1 -c 2000").done());
    let words = "corewar --warriors . --preset nano --seed 1 --json";
    let plain = run(&folder, words).json();
    assert_eq!(plain, run(&folder, &format!("{words} --record b.replay")).json());
    assert_eq!(run(&folder, "inspect b.replay --json").json()["hash"], plain["hash"]);
    run(&folder, "verify b.replay").done();
    run(&folder, "corewar imp.red broken.red").refused(2, "broken.red:1:1");
    run(&folder, "corewar imp.red imp.red -s 150").refused(2, "do not fit");
}

#[test]
fn a_hill_goes_on_without_a_broken_warrior() {
    let folder = nano_hill();
    let ran = run(&folder, "corewar hill . --preset nano --csv hill.csv");
    assert!(ran.err.contains("broken.red is left out"), "{}", ran.err);
    assert_snapshot!("hill", ran.done());
    assert_snapshot!("hill_csv", std::fs::read_to_string(folder.path().join("hill.csv")).unwrap());
    run(&folder, "corewar --json hill . --preset nano").json();
    run(&folder, "corewar --preset nano hill .").refused(2, "go after");
    run(&folder, "corewar hill . --preset tiny").refused(2, "needs two warriors");
}

#[test]
fn a_hill_has_the_results_of_pmars_on_any_threads() {
    let folder = nano_hill();
    let hill = |threads| {
        run(&folder, &format!("corewar hill . --preset nano --json --threads {threads}")).json()
    };
    let alone = hill(1);
    assert_eq!(alone, hill(3));
    let flags = alone["pmars_flags"].as_str().unwrap();
    for (pair, files) in ["a.red b.RED", "a.red imp.red", "b.RED imp.red"].iter().enumerate() {
        let pair = &alone["pairs"][pair];
        let expected =
            format!("{} {ties}\n{} {ties}\n", pair["wins"], pair["losses"], ties = pair["ties"]);
        assert_eq!(run(&folder, &format!("pmars -bk {flags} {files}")).done(), expected);
    }
}

#[test]
fn the_multi_hill_has_all_in_one_core() {
    let folder = folder_of(&[
        ("a.red", b"jmp 0"),
        ("b.red", b"dat 0"),
        ("c.red", b";assert WARRIORS == 3\ndat 0"),
    ]);
    let hill = run(&folder, "corewar hill . --preset multi -r 20 --json").json();
    assert_eq!(
        [0, 1, 2].map(|rank| hill["warriors"][rank]["points"].as_i64().unwrap()),
        [20, 0, 0]
    );
}

#[test]
fn a_score_s_interval_holds_the_exact_score() {
    let folder = nano_hill();
    let score =
        |flags| run(&folder, &format!("corewar score b.RED --against . --preset nano {flags}"));
    assert_snapshot!("score", score("").done());
    let (sampled, exact) = (score("--json").json(), score("--json --exact").json());
    let [low, high] = [0, 1].map(|end| sampled["interval"][end].as_f64().unwrap());
    assert!((low..high).contains(&exact["score"].as_f64().unwrap()), "{sampled} {exact}");
    let imp = &exact["opponents"][2];
    let every_start = run(&folder, "pmars -bk -P -s 80 -p 80 -c 800 -l 5 b.RED imp.red").done();
    assert!(every_start.starts_with(&format!("{} {}\n", imp["wins"], imp["ties"])));
}

#[test]
fn no_output_replaces_a_file_that_was_read() {
    let folder = nano_hill();
    std::fs::write(folder.path().join("inner.opt"), "-b").unwrap();
    std::fs::write(folder.path().join("outer.opt"), "-@ inner.opt").unwrap();
    for (words, file) in [
        ("corewar hill . --preset nano --csv", "a.red"),
        ("corewar hill . --preset nano --csv", "broken.red"),
        ("corewar --warriors . --preset nano --record", "broken.red"),
        ("corewar imp.red --record", "imp.red"),
        ("pmars -@ outer.opt imp.red --record", "outer.opt"),
        ("pmars -@ outer.opt imp.red --record", "inner.opt"),
    ] {
        let contents = || std::fs::read(folder.path().join(file)).unwrap();
        let before = contents();
        run(&folder, &format!("{words} {file}")).refused(2, "would replace");
        assert_eq!(contents(), before);
    }
}

#[test]
fn a_folder_among_a_battle_s_files_stands_for_its_warriors() {
    let folder = nano_hill();
    let battle =
        |words| run(&folder, &format!("corewar {words} --preset nano --seed 1 --json")).json();
    assert_eq!(battle("."), battle("a.red b.RED imp.red"));
    assert_eq!(battle(". imp.red"), battle("imp.red --warriors ."));
}

#[test]
fn the_flags_that_repeat_a_match_give_its_points() {
    let folder = folder_of(&[("a.red", b"jmp 0"), ("b.red", b"dat 0")]);
    for (preset, points) in [("94", 15), ("multi", 5)] {
        for (command, first) in
            [("hill .", "/warriors/0/points"), ("score a.red --against .", "/opponents/1/points")]
        {
            let words = format!("corewar {command} --preset {preset} -r 5 -c 9 --json");
            let result = run(&folder, &words).json();
            assert_eq!(result.pointer(first).unwrap(), points);
            let flags = result["pmars_flags"].as_str().unwrap();
            let repeated = run(&folder, &format!("pmars --json {flags} a.red b.red")).json();
            assert_eq!(repeated["warriors"][0]["score"], points, "{words}");
        }
    }
}
