//! `--vary` and `--precision`.

use serde_json::json;

use crate::{
    sandbox::assert_has,
    support::{ARMOR, assert_refused, assert_same_files, sandbox},
};

#[test]
fn each_point_is_the_sweep_that_set_gives() {
    let sandbox = sandbox();
    let vary = format!("--vary {ARMOR}=5..16:10,18 --vary 'teams.0.units.0.at=(0,0,0),(9,0,0)'");
    let points = sandbox.json_lines(0, &format!("sweep shot.ron --seeds 3..43 {vary}"));
    let armors = Vec::from_iter(points.iter().map(|point| &point["vary"][ARMOR]));
    assert_eq!(json!(armors), json!([5, 5, 15, 15, 18, 18]));
    let table = sandbox.run(0, &format!("sweep shot.ron --seeds 3..43 {vary}")).out;
    for mut point in points {
        let whole = point.as_object_mut().unwrap().remove("grid_hash").unwrap();
        assert_has(&table, &format!("Hash: {}", whole.as_str().unwrap()));
        let vary = point.as_object_mut().unwrap().remove("vary").unwrap();
        let at = vary["teams.0.units.0.at"].as_str().unwrap();
        let sets = format!("--set {ARMOR}={} --set 'teams.0.units.0.at={at}'", vary[ARMOR]);
        assert_eq!(point, sandbox.json(0, &format!("sweep shot.ron --seeds 3..43 {sets}")));
    }
}

#[test]
fn the_stop_and_every_byte_are_the_same_for_any_threads() {
    let sandbox = sandbox();
    let sweep = |threads: u8| {
        let files = format!("--out {threads}.parquet --report {threads}.html --threads {threads}");
        sandbox
            .json_lines(0, &format!("sweep shot.ron --vary {ARMOR}=11,20 --precision 4% {files}"))
    };
    let points = sweep(1);
    for threads in [2, 7] {
        assert_eq!(sweep(threads), points);
        assert_same_files(&sandbox, "1.parquet", &format!("{threads}.parquet"));
        assert_same_files(&sandbox, "1.html", &format!("{threads}.html"));
    }
    assert!(points[0]["runs"] == 600 && points[1]["runs"].as_u64() < Some(250), "{points:?}");
    for point in points {
        let [low, high] =
            [0, 1].map(|end| point["win_intervals"]["Archers"][end].as_f64().unwrap());
        assert!(high - low <= 0.08 && point["precise"] == true);
        let (runs, armor) = (&point["runs"], &point["vary"][ARMOR]);
        let plain =
            sandbox.json(0, &format!("sweep shot.ron --seeds 0..{runs} --set {ARMOR}={armor}"));
        assert_eq!(point["hash"], plain["hash"]);
    }
}

#[test]
fn too_few_seeds_for_the_precision_are_owned_up_to() {
    let ran = sandbox().run(0, "sweep shot.ron --seeds 0..150 --precision 1% --json");
    assert_has(&ran.out, r#""precise":false"#);
    assert_has(&ran.err, "the seeds ran out");
}

#[test]
fn mistakes_are_named_before_any_work() {
    let sandbox = sandbox();
    for (flags, cause) in [
        ("--vary monsters.Targt.hp=1,2", "Target"),
        ("--vary monsters.Target.hq=1,2", "hp"),
        ("--vary monsters.Target.hp=1,2,-3", "monsters.Target.hp=-3"),
        ("--vary monsters.Target.hp", "expected PATH=VALUES"),
        ("--vary monsters.Target.hp=1..=3 --vary monsters.Target.hp=4", "given twice"),
        ("--vary monsters.Target.hp=1,2 --vary Monsters.target.HP=4", "given twice"),
        ("--vary teams.0.name=a,b --vary teams.00.name=c", "given twice"),
        ("--vary teams.0.units.0.at.0=1,2 --vary 'teams.0.units.0.at=(0,0,0)'", "a part of"),
        ("--vary 'teams.0.units.0.at=(0,0,0)' --vary teams.0.units.0.AT.0=1,2", "a part of"),
        ("--vary monsters.Target.hp=9..2", "is empty"),
        ("--vary monsters.Target.hp=1..9:0", "step"),
        ("--vary monsters.Target.hp=1,,2", "a value is missing"),
        ("--vary monsters.Target.hp=0.5..2", "whole numbers"),
        ("--vary a=0..1000000 --vary b=0..1000000", "1000000 × 1000000 = 1000000000000 points"),
        ("--vary monsters.Target.hp=1..=3 --out no/folder.csv", "3 points × 9000000000 seeds"),
        ("--precision 5", "write 5%"),
        ("--precision 0", "above 0%"),
        ("--precision 1% --shard 1/2", "a shard cannot stop"),
        ("--shard 3/2", "I from 1 to N"),
        ("--report no/folder.html", "no/folder.html: cannot write"),
        ("--out -", "write /dev/stdout"),
        ("--totals -", "write /dev/stdout"),
        ("--report rows.csv", "a name for data"),
        ("--out shot.ron", "would replace"),
        ("--out same --report ./same", "two outputs"),
    ] {
        assert_refused(&sandbox, &format!("sweep shot.ron --seeds 0..9000000000 {flags}"), cause);
    }
}
