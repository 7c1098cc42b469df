//! `--shard` and `merge`.

use std::fs;

use crate::{
    sandbox::Sandbox,
    support::{ARMOR, assert_refused, assert_same_files, partials, sandbox},
};

#[test]
fn shards_of_any_name_merge_to_the_whole() {
    let sandbox = sandbox();
    let sweep = "sweep hostile.ron --seeds 5..45";
    let whole = sandbox.run(0, &format!("{sweep} --out whole.csv --report whole.html --json")).out;
    let names = ["1.jsonl", "2.csv", "3.parquet", "4", "5.json", "6.out", "7.txt"];
    for (number, name) in names.iter().enumerate() {
        // Shards may be counted from 0 as well.
        sandbox.run(0, &format!("{sweep} --shard {number}/7 --out {name}"));
    }
    fs::rename(sandbox.path("3.parquet"), sandbox.path("3.csv")).unwrap();
    let files = "7.txt 2.csv 4 1.jsonl 3.csv 6.out 5.json";
    assert_eq!(sandbox.run(0, &format!("merge {files} --json")).out, whole);
    let merged = sandbox.run(0, &format!("merge {files} --out merged.csv --report merged.html"));
    assert_eq!(merged.out, sandbox.run(0, sweep).out);
    assert_same_files(&sandbox, "whole.csv", "merged.csv");
    assert_same_files(&sandbox, "whole.html", "merged.html");
    assert!(partials(&sandbox).is_empty());
}

#[test]
fn a_grid_merges_from_rows_and_totals_and_from_plain_ranges() {
    let sandbox = sandbox();
    let sweep = format!("sweep shot.ron --vary {ARMOR}=4,12 --vary max_ticks=1,200");
    let whole = sandbox.json_lines(0, &format!("{sweep} --seeds 0..50 --report whole.html"));
    sandbox.run(0, &format!("{sweep} --seeds 0..17 --totals a"));
    sandbox.run(0, &format!("{sweep} --seeds 17..50 --out b"));
    assert_eq!(sandbox.json_lines(0, "merge b a"), whole);
    sandbox.run(0, "report a b -o merged.html");
    assert_same_files(&sandbox, "whole.html", "merged.html");
    assert_refused(&sandbox, "merge a b --out rows", "a: the file has totals");
}

#[test]
fn gaps_overlaps_strangers_and_damage_are_refused() {
    let sandbox = sandbox();
    let shard = |arguments: &str| sandbox.run(0, &format!("sweep {arguments} --seeds 0..30"));
    for number in 1..=3 {
        shard(&format!("shot.ron --shard {number}/3 --out {number}"));
    }
    shard("shot.ron --shard 1/2 --out half");
    shard("shot.ron --shard 2/3 --set max_ticks=2 --out set");
    shard("shot.ron --shard 2/3 --vary max_ticks=1,2 --out grid");
    shard("shot.ron --shard 2/3 --totals totals");
    shard("shot.ron --shard 2/3 --out cut.parquet");
    shard("hostile.ron --shard 2/3 --out other");
    sandbox.write("shot.ron", sandbox.text("shot.ron").replace("armor: 11", "armor: 12"));
    shard("shot.ron --shard 2/3 --out edited");
    let second = sandbox.text("2");
    for (name, from, to) in [
        ("rules", r#""rules_version":"#, r#""rules_version":9"#),
        ("newer", r#""format":1"#, r#""format":2"#),
        ("forged", r#""ticks":1"#, r#""ticks":2"#),
        ("garbled", r#""seed":13,"#, "?"),
        ("short", second.lines().nth(3).unwrap(), ""),
    ] {
        sandbox.write(name, second.replacen(from, to, 1));
    }
    sandbox.write("cut", &second[..700]);
    sandbox.write("cut.parquet", &sandbox.read("cut.parquet")[..700]);
    sandbox.write("totals", sandbox.text("totals").replace(r#""runs":10"#, r#""runs":11"#));
    sandbox.write("empty", "");

    for (files, cause) in [
        ("1 3", "a gap: no file has seeds 10..20 of 0..30"),
        ("1 2", "seeds 20..30"),
        ("3 2", "seeds 0..10"),
        ("1 2 3 2", "an overlap: seeds 10..20 are also in 2"),
        ("half 2 3", "an overlap: seeds 10..15"),
        ("1 set 3", "it has --set max_ticks=2"),
        ("1 grid 3", "of another grid"),
        ("1 other 3", "of another scenario: hostile.ron, not shot.ron"),
        ("1 edited 3", "shot.ron, its data or a player has changed"),
        ("1 rules 3", "of another rules version"),
        ("1 newer 3", "the file has format 2"),
        ("1 forged 3", "forged: the rows have been changed"),
        ("1 garbled 3", "garbled: line 4"),
        ("1 short 3", "the row of seed 13 is missing"),
        ("1 cut 3", "cut: this is not a whole file"),
        ("1 cut.parquet 3", "cut.parquet: cannot read"),
        ("1 totals 3", "totals: the file is damaged"),
        ("empty", "empty: this is not a whole file"),
        ("shot.ron", "shot.ron: this is not a whole file"),
        ("missing", "missing: cannot read"),
    ] {
        assert_refused(&sandbox, &format!("merge {files} --out merged"), cause);
        assert!(!sandbox.path("merged").exists());
    }
}

#[test]
fn files_that_were_saved_again_read_the_same() {
    let sandbox = sandbox();
    for name in ["rows.csv", "rows.jsonl"] {
        let swept = sandbox.json(0, &format!("sweep shot.ron --seeds 0..9 --out {name}"));
        sandbox
            .write("windows", format!("\u{feff}{}\r\n", sandbox.text(name).replace('\n', "\r\n")));
        assert_eq!(sandbox.json(0, "merge windows"), swept);
    }
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_path(sandbox.path("rows.csv"));
    let mut out = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
    rows.as_mut()
        .unwrap()
        .records()
        .for_each(|row| out.write_record(row.unwrap().iter().rev()).unwrap());
    sandbox.write("semicolons", [&out.into_inner().unwrap()[..], b"  \n;;;\n"].concat());
    sandbox.write("semicolons", sandbox.text("semicolons").replacen(";seed;", "; Seed;", 1));
    assert_eq!(sandbox.json(0, "merge semicolons"), sandbox.json(0, "merge rows.csv"));
}

#[test]
fn rows_in_a_spreadsheets_or_powershells_encoding_read_the_same() {
    let sandbox = sandbox();
    for name in ["rows.csv", "rows.jsonl"] {
        let line = format!("sweep shot.ron --seeds 0..9 --set teams.0.name=Élan --out {name}");
        let (swept, text) = (sandbox.json(0, &line), sandbox.text(name));
        let wide = format!("\u{feff}{text}");
        for saved in [
            Vec::from_iter(text.chars().map(|c| u8::try_from(c).unwrap())),
            Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)),
            text.replace('\n', "\r").into_bytes(),
        ] {
            sandbox.write("saved", saved);
            assert_eq!(sandbox.json(0, "merge saved"), swept, "{name}");
        }
    }
}

#[test]
fn damage_anywhere_in_parquet_is_no_panic() {
    let sandbox = sandbox();
    sandbox.run(0, "sweep shot.ron --seeds 0..40 --out whole.parquet");
    let whole = sandbox.read("whole.parquet");
    for position in 4..44 {
        let mut bytes = whole.clone();
        bytes[position] = 0;
        sandbox.write("damaged", bytes);
        let output = sandbox.command("merge damaged").output().unwrap();
        let err = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 2)) && !err.contains("panic"), "{err}");
    }
}

/// Each is a shard of `sweep shot.ron --seeds 0..20 --vary monsters.Target.armor=6,16`.
#[test]
fn files_of_format_1_still_merge() {
    let sandbox = Sandbox::new();
    let names = ["v1-1.jsonl", "v1-2.csv", "v1-3.parquet", "v1-4.totals"];
    let kept = crate::sandbox::repository("tests/released/format-1/shards");
    names.iter().for_each(|name| sandbox.write(name, fs::read(kept.join(name)).unwrap()));
    let merged = sandbox.run(0, &format!("merge {} --report page.html", names.join(" ")));
    insta::assert_snapshot!(merged.out);
}

#[test]
fn a_row_must_say_the_point_and_the_game_that_it_is_of() {
    let sandbox = sandbox();
    for (name, from, to, cause) in [
        ("r.csv", "Battle,4,a", "Battle,5,a", "line 2: the row has been changed or moved"),
        ("r.csv", "Battle,4,a", "Battle,,a", "armor` is none, not 4"),
        ("r.csv", "Battle,12,a", "Battle,12,b", "`vary.name` is b, not a"),
        ("r.csv", "Battle,4", "Quest,4", "its game is `Quest`"),
        ("r.jsonl", r#"armor":12"#, r#"armor":4"#, "armor` is 4, not 12"),
        ("r.jsonl", r#","name":"a""#, "", "`vary.name` is none"),
        ("r.jsonl", r#""vary":{"#, r#""vary":{"x":1,"#, "a path that the sweep does not"),
    ] {
        let vary = format!("--vary {ARMOR}=4,12 --vary name=a");
        sandbox.run(0, &format!("sweep shot.ron --seeds 0..3 {vary} --out {name}"));
        sandbox.write(name, sandbox.text(name).replacen(from, to, 1));
        assert_refused(&sandbox, &format!("merge {name}"), cause);
    }
}

#[test]
fn a_report_replaces_no_rows_and_an_unsaved_shard_is_warned_of() {
    let sandbox = sandbox();
    for name in ["a.csv", "b"] {
        let saved =
            sandbox.run(0, &format!("sweep shot.ron --seeds 0..4 --shard 1/1 --out {name}"));
        assert!(!saved.err.contains("warning"));
    }
    for line in ["report a.csv -o a.csv", "report -o a.csv b", "merge a.csv --report b"] {
        assert_refused(&sandbox, line, "would replace");
    }
    for _ in 0..2 {
        sandbox.run(0, "report b -o page");
    }
    assert!(
        sandbox.run(0, "sweep shot.ron --seeds 0..4 --shard 1/2").err.contains("nothing to merge")
    );
}
