//! `stratego check` and `stratego convert`.

use std::{fs, path::PathBuf};

use insta::assert_snapshot;
use serde_json::{Value, json};
use tickwright::{Dice, Replay, built_in_games};
use tickwright_stratego::records::Record;

use crate::support::{Folder, in_repository};

const FIELD: &str = "MBAAAAAAAAAAAAAAEAAAAAAACAAAAADAALAAAKADAA__AA__AAAA__AA__AAAAAPAWAXAPAAAAAOAAAAAAAQAAAAAAYNAAAAAAAA";
const SETUPS: &str = "a RED SETUP\nFB8sB479B8\nBB31555583\n6724898974\n967B669999\n\
                      b BLUE SETUP\n967B669999\n6724898974\nBB31555583\nFB8sB479B8\n";

fn xml(moves: &str, result: &str) -> String {
    let moves = (1..).zip(moves.split_whitespace()).map(|(id, step)| {
        let (source, target) = step.split_once('-').unwrap();
        format!("<move id=\"{id}\" source=\"{source}\" target=\"{target}\"/>\n")
    });
    let moves: String = moves.collect();
    format!(
        "<stratego>\n<game type=\"barrage\">\n<field content=\"{FIELD}\"/>\n{moves}{result}</game>\n</stratego>"
    )
}

/// The keys that scripts rely on.
fn summary(line: &Value) -> Value {
    json!([line["moves"], line["result"], line["illegal"]["move"], line["illegal"]["rule"]])
}

fn corpus() -> Option<(PathBuf, Vec<Vec<String>>)> {
    let folder = in_repository("../shared/stratego/records");
    let Ok(table) = fs::read_to_string(folder.join("expected.tsv")) else {
        println!("skipped: there is no {}", folder.display());
        return None;
    };
    let rows = table.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect());
    Some((folder, rows.collect()))
}

fn through_a_replay(record: &Record) -> Record {
    let mut replay = Replay::from_bytes(record.to_replay(Vec::new()).unwrap()).unwrap();
    let scenario = built_in_games().reload(&replay.header().source, &[]).unwrap();
    Record::from_replay(&mut replay, &scenario).unwrap()
}

#[test]
fn every_real_record_gets_its_expected_verdict() {
    let Some((folder, mut rows)) = corpus() else { return };
    rows.sort_by(|a, b| a[1..3].cmp(&b[1..3]));
    for rows in rows.chunk_by(|a, b| a[1..3] == b[1..3]) {
        let files: Vec<String> =
            rows.iter().map(|row| format!("'{}'", folder.join(&row[0]).display())).collect();
        let flags = format!("--two-squares {} --chasing {} --json", rows[0][1], rows[0][2]);
        let ran = Folder::new().run(&format!("stratego check {} {flags}", files.join(" ")));
        assert_eq!((ran.json().len(), &*ran.err), (rows.len(), ""));
        for (row, line) in rows.iter().zip(ran.json()) {
            let number = |column: usize| row[column].parse::<u32>().ok();
            let rule = Some(&row[6]).filter(|rule| *rule != "-");
            assert_eq!(summary(&line), json!([number(3), row[4], number(5), rule]), "{row:?}");
        }
    }
}

#[test]
fn real_records_come_back_from_a_replay_byte_for_byte() {
    let Some((folder, rows)) = corpus() else { return };
    let mut files: Vec<&str> =
        rows.iter().map(|row| &*row[0]).filter(|file| !file.starts_with("chase")).collect();
    files.dedup();
    for file in files {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        let record = Record::read(&text).unwrap();
        let back = through_a_replay(&record);
        assert_eq!(
            (back.claimed(), back.check().moves),
            (record.claimed(), record.check().moves),
            "{file}"
        );
        // The scripted logs hold what a replay does not: an explicit `1`, garbage, a time limit.
        if !file.contains("script") {
            let written = if file.ends_with("xml") { back.to_gravon() } else { back.to_ucc() };
            assert!(written.unwrap() == text, "{file}");
        }
    }
}

#[test]
fn a_played_game_survives_both_formats() {
    let folder = Folder::new();
    folder.copy("scenarios/stratego/random.ron");
    let played =
        folder.succeed("run random.ron --seed 1 --record a.replay --level inputs --json").json();
    for (from, to) in
        [("a.replay", "b.xml"), ("b.xml", "c.log"), ("c.log", "d.replay"), ("d.replay", "e.xml")]
    {
        folder.succeed(&format!("stratego convert {from} -o {to} --rules isf"));
    }
    assert_eq!(folder.read("b.xml"), folder.read("e.xml"));
    folder.succeed("verify d.replay");
    for line in folder.succeed("stratego check a.replay b.xml c.log d.replay --json").json() {
        assert_eq!(line["moves"], played[0]["metrics"]["turns"]);
        assert!(
            line["result"].as_str().unwrap().starts_with(played[0]["winner"].as_str().unwrap())
        );
    }
}

#[test]
fn endings_off_the_board_survive_conversion() {
    let end = |turns: &str, reason: &str, summary: &str| {
        format!(
            "{SETUPS}1 RED: 0 3 DOWN OK\n{turns}Game ends on BLUE's turn - REASON: {reason}\n{summary} 148 148\n"
        )
    };
    let logs = [
        (
            end("1 BLU: SURRENDER OK\n", "This player has surrendered!", "b BLUE SURRENDER 1"),
            "red:resignation",
        ),
        (end("1 BLU: \n", "Response timeout", "b BLUE ILLEGAL 1"), "red:timeout"),
        (end("1 BLU: \n", "Forfeit, crash", "b BLUE ILLEGAL 1"), "red:crash"),
        (
            end(
                "1 BLU: 9 6 UP OK\n",
                "Game declared a draw after 2 turns",
                "b BLUE DRAW_DEFAULT 2",
            ),
            "draw:move-limit",
        ),
        (
            end(
                "1 BLU: 3 6 UP ILLEGAL\n",
                "Selected piece is not mobile (FLAG or BOMB)",
                "b BLUE ILLEGAL 1",
            ),
            "red:illegal-move",
        ),
        (
            "a RED SETUP\nINVALID!\nb BLUE SETUP\nINVALID!\nneither BOTH BAD_SETUP 0 0 0\n"
                .to_owned(),
            "draw:bad-setup",
        ),
    ];
    for (log, verdict) in logs {
        let pasted = log.to_lowercase().replace(' ', "\u{a0} ");
        let back = through_a_replay(&Record::read(&pasted).unwrap());
        assert_eq!(
            (back.claimed().unwrap().to_string(), back.to_ucc().unwrap()),
            (verdict.to_owned(), log)
        );
    }
    for (winner, verdict) in [(1, "red:resignation"), (2, "blue:resignation")] {
        let record =
            Record::read(&xml("A4-A5", &format!("<result type=\"3\" winner=\"{winner}\"/>")))
                .unwrap();
        assert_eq!(through_a_replay(&record).claimed().unwrap().to_string(), verdict);
    }
}

#[test]
fn records_read_alike_however_they_were_saved() {
    let (folder, moves) = (Folder::new(), "A4-A: K7-K5");
    let clean = xml(moves, "");
    let gsn = format!(
        "\u{feff}#X38FA11 Stratego-Notation v2\ntype 1\n{FIELD}\nA4-A:\nK7-K5\nEND\nx vs y result 1 winner 0\n"
    );
    let files = [
        clean.clone(),
        format!("\u{feff}\n{}\n\n", clean.replace('\n', "\r\n")),
        clean.to_uppercase().replace('"', "'"),
        clean.to_lowercase().replace('\n', ""),
        xml("A4-A10 J7-J5", ""),
        gsn,
    ];
    for file in files {
        let ran = folder.write("game", &file).run("stratego check game --json");
        assert_eq!(summary(&ran.json()[0]), json!([1, "red:flag", 2, "out-of-turn"]), "{file}");
        assert_eq!((ran.status, &ran.json()[0]["ok"]), (1, &json!(false)));
    }
}

#[test]
fn faults_in_records_are_named() {
    let folder = Folder::new();
    let shuttle = xml("A4-A5 K7-K6 A5-A4 K6-K5 A4-A5 K5-K6 A5-A4", "");
    let cases = [
        (shuttle.clone(), "check game"),
        (shuttle.clone(), "check game --two-squares 3"),
        (shuttle.clone(), "convert game -o out.replay --rules isf"),
        (shuttle.clone(), "convert game -o out.log"),
        (shuttle.clone(), "convert game -o out"),
        (shuttle.replace("barrage", "ultimate lightning"), "check game"),
        (shuttle.replace("\"MB", "\"BB"), "check game"),
        (shuttle.replace("\"K7\"", "\"7K\""), "check game"),
        (shuttle.replace("</stratego>", ""), "check game"),
        (xml("A4-A5", "<result type=\"1\" winner=\"1\"/>"), "check game"),
        (format!("{SETUPS}1 RED: 0 3 LEFT ILLEGAL"), "check game"),
        (format!("{SETUPS}1 RED: 0 3 DOWN 3 KILLS 9 s"), "check game"),
        (format!("{SETUPS}1 BLU: 0 6 UP OK"), "check game"),
        ("hello".to_owned(), "check game"),
    ];
    let told = cases.map(|(file, command)| {
        let ran = folder.write("game", file).run(&format!("stratego {command}"));
        format!("$ {command}\n{}{}exit {}\n", ran.messages(), ran.out, ran.status)
    });
    assert_snapshot!("faults", told.join("\n"));
    assert_eq!(folder.read("out.log"), None);
}

#[test]
fn no_damage_to_a_record_panics() {
    let dice = &mut Dice::from_seed(0);
    let log = format!(
        "{SETUPS}1 RED: 0 3 DOWN 3 BOTHDIE 9 9\n1 BLU: 9 6 UP OK\nb BLUE SURRENDER 1 146 146"
    );
    let mut readable = 0;
    for text in
        [xml("A4-A5 K7-K6", "<player id=\"1\">é</player><result type=\"3\" winner=\"1\"/>"), log]
    {
        for _ in 0..3000 {
            let mut symbols: Vec<char> = text.chars().collect();
            let mut place = || dice.below(text.chars().count() as u32) as usize;
            let (to, from, cut) = (place(), place(), place());
            symbols[to] = symbols[from];
            symbols.truncate(if cut % 4 == 0 { cut } else { usize::MAX });
            if let Ok(record) = Record::read(&String::from_iter(symbols)) {
                readable += 1;
                assert!(record.check().moves <= 2);
                let _ = (record.to_gravon(), record.to_ucc());
            }
        }
    }
    assert!(readable > 100);
}

#[test]
fn a_negative_length_is_no_move_the_other_way() {
    let moves = |step: &str| {
        Record::read(&format!("{SETUPS}1 RED: 0 3 {step} OK\n")).unwrap().check().moves
    };
    assert_eq!((moves("DOWN 1"), moves("UP -1")), (1, 0));
}

#[test]
fn convert_says_when_the_format_loses_a_rule_that_matters() {
    let shuttle = "A4-A5 F7-F6 A5-A4 F6-F7 ".repeat(4);
    let folder = Folder::new();
    let ran = folder
        .write("game.xml", xml(&shuttle, ""))
        .succeed("stratego convert game.xml -o copy.xml --two-squares off");
    assert!(ran.messages().contains("read it with `--two-squares off --chasing off`"));
}
