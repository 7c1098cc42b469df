//! The files of `--out`, as other programs read them.

use std::fs::File;

use parquet::{file::reader::SerializedFileReader, record::Field};
use serde_json::{Value, json};

use crate::{
    sandbox::Sandbox,
    support::{HOSTILE, assert_same_files, sandbox},
};

/// `metrics.hp` is the key `hp` of `metrics`.
fn cell<'a>(row: &'a Value, column: &str) -> &'a Value {
    column.split_once('.').map_or(&row[column], |(group, name)| &row[group][name])
}

#[test]
fn the_three_formats_hold_the_same_and_names_stay_text() {
    let sandbox = sandbox();
    for file in ["r.jsonl", "r.CSV", "r.parquet"] {
        sandbox
            .run(0, &format!("sweep hostile.ron --seeds 0..20 --vary max_ticks=2,99 --out {file}"));
    }
    let lines = sandbox.text("r.jsonl");
    let rows = Vec::from_iter(lines.lines().map(|line| line.parse::<Value>().unwrap()));
    assert_eq!(rows.len(), 40);
    assert!(HOSTILE.iter().all(|name| rows.iter().any(|row| row["winner"] == *name)));

    let mut csv = csv::Reader::from_path(sandbox.path("r.CSV")).unwrap();
    let heading = csv.headers().unwrap().clone();
    let records = Vec::from_iter(csv.records().map(Result::unwrap));
    assert_eq!((records.len(), heading.len()), (40, 14));
    for (record, row) in records.iter().zip(&rows) {
        for (column, field) in heading.iter().zip(record) {
            assert!(!field.starts_with(['=', '+', '-', '@']), "a formula: {field}");
            let expected = match cell(row, column) {
                Value::Null if column == "other" => "{}".to_owned(),
                Value::Null if column == "sweep" => ".".to_owned(),
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                value => value.to_string(),
            };
            assert_eq!(field.strip_prefix('\'').unwrap_or(field), expected);
        }
    }

    let parquet = SerializedFileReader::new(File::open(sandbox.path("r.parquet")).unwrap());
    let records = Vec::from_iter(parquet.unwrap().into_iter().map(Result::unwrap));
    assert_eq!((records.len(), records[0].len()), (40, 13));
    for (record, row) in records.iter().zip(&rows) {
        for (column, field) in record.get_column_iter() {
            let value = match field {
                Field::Long(number) => json!(number),
                Field::ULong(number) => json!(number),
                Field::Str(text) => json!(text),
                Field::Null => Value::Null,
                field => panic!("{column} is {field}"),
            };
            assert_eq!(&value, cell(row, column));
        }
    }
}

/// Rows pass through each format and come back the same, and so do the totals and the report.
fn assert_round_trip(sandbox: &Sandbox, status: i32, arguments: &str) {
    let swept =
        sandbox.json_lines(status, &format!("sweep {arguments} --out a.csv --report a.html"));
    for step in ["a.csv --out b.parquet", "b.parquet --out c", "c --out d.csv --report d.html"] {
        assert_eq!(sandbox.json_lines(status, &format!("merge {step}")), swept, "{arguments}");
    }
    assert_same_files(sandbox, "a.csv", "d.csv");
    assert_same_files(sandbox, "a.html", "d.html");
}

#[test]
fn every_game_has_rows_and_a_report() {
    let sandbox = Sandbox::with_checkout();
    for arguments in [
        "battle/healers.ron --seeds 18446744073709551612..18446744073709551615",
        "battle/solar.ron --seeds 0..2 --vary teams.0.name=Host,Choir",
        "corewar/nano.ron --seeds 0..3 --vary rounds=1,2",
        "stratego/random.ron --seeds 0..3 --set max_ticks=40",
        "quest/sample.ron --seeds 0..3 --vary max_ticks=20,40",
    ] {
        assert_round_trip(&sandbox, 0, &format!("scenarios/{arguments}"));
    }
}

#[test]
fn so_has_a_game_from_outside_that_panics() {
    let sandbox = Sandbox::for_example("faulty");
    let gangs = r#"[(kind: "hexer", count: 1, hp: 900), (kind: "warden", count: 1, hp: 900)]"#;
    sandbox.write("brawl.ron", format!("Brawl(max_ticks: 5, gangs: {gangs})"));
    assert_round_trip(&sandbox, 1, "brawl.ron --seeds 0..3 --vary bug=Absent,Panic");
    let page = sandbox.text("a.html");
    assert!(page.contains("a panic left 3 runs") && page.contains("faulty run brawl.ron"));
    let compared =
        sandbox.json(1, "compare brawl.ron --set-b bug=Panic --seeds 0..3 --report c.html");
    assert_eq!(compared["first_flips"][0], json!({ "seed": 0, "a": "(draw)", "b": "(panic)" }));
}

#[test]
fn the_first_rows_show_a_reader_the_quoting_and_every_type() {
    let sandbox = sandbox();
    let sweep =
        "sweep shot.ron --seeds 0..2 --vary teams.0.name=1,2.5 --vary teams.1.name=7,true,x";
    let swept = sandbox.json_lines(0, &format!("{sweep} --out r.csv"));
    let text = sandbox.text("r.csv");
    let lines = Vec::from_iter(text.lines());
    assert!(lines[0].ends_with(r#",other,"sweep""#), "{text}");
    assert!(lines[1].starts_with("Battle,1.0,'7,0,") && lines[1].ends_with(",{},."), "{text}");
    assert!(lines[3].starts_with("Battle,1.0,'true,0,"), "{text}");
    assert_eq!(sandbox.json_lines(0, "merge r.csv --out r.jsonl"), swept);
    assert!(sandbox.text("r.jsonl").lines().next().unwrap().ends_with(r#","sweep":null}"#));
}

#[test]
fn a_long_manifest_is_cut_into_cells_that_a_spreadsheet_holds() {
    let sandbox = sandbox();
    let names = Vec::from_iter((0..40).map(|number| format!("{}{number}", "-é".repeat(400))));
    let vary = format!("--vary teams.0.name={}", names.join(","));
    assert_round_trip(&sandbox, 0, &format!("shot.ron --seeds 0..1 {vary}"));
    let mut csv = csv::Reader::from_path(sandbox.path("a.csv")).unwrap();
    assert!(csv.headers().unwrap().iter().any(|name| name == "sweep.3"));
    let last = csv.records().last().unwrap().unwrap();
    assert!(last.iter().all(|cell| cell.len() <= 32_767 && !cell.starts_with('-')));
}

#[test]
fn a_last_row_of_several_lines_is_found() {
    assert_round_trip(&sandbox(), 0, "shot.ron --seeds 0..1 --vary 'name=\"a\nb\"'");
}
