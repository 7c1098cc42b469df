//! `tickwright pmars` against pMARS's recorded answers.

use std::{fs, path::Path};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::{BINARY, Ran, feed, folder_of, quirks, root, run};

fn pmars(folder: impl AsRef<Path>, words: &str) -> Ran {
    run(folder, &format!("pmars {words}"))
}

fn check_rows(table: &Path, count: usize, check: impl Fn(&Path, &[&str]) + Sync) {
    let text = fs::read_to_string(table).unwrap();
    let rows: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(rows.len(), count);
    rows.par_iter()
        .for_each(|row| check(table.parent().unwrap(), &row.split('\t').collect::<Vec<_>>()));
}

fn check_corpus(table: &str, count: usize, check: impl Fn(&Path, &[&str]) + Sync) {
    let corpus = root().join("../shared/corewar/warriors");
    if corpus.is_dir() {
        check_rows(&corpus.join(table), count, check);
    } else {
        println!("skipped: {} is absent", corpus.display());
    }
}

#[test]
fn quirks_match() {
    check_rows(&quirks().join("cases.tsv"), 58, |folder, row| {
        let ran = pmars(folder, row[1]);
        let expected = fs::read_to_string(folder.join(format!("{}.expected", row[0]))).unwrap();
        assert_eq!((ran.status.to_string(), ran.out), (row[2].to_owned(), expected), "{}", row[0]);
    });
}

fn check_battle(folder: &Path, row: &[&str]) {
    assert_eq!(pmars(folder, row[0]).done().replace('\n', "|"), row[1], "{}", row[0]);
}

#[test]
fn battles_match() {
    check_corpus("battles.tsv", 300, check_battle);
}

#[test]
fn benchmark_battles_match() {
    check_corpus("bench8.tsv", 28, check_battle);
}

#[test]
fn listings_match() {
    let check = |folder: &Path, row: &[&str], status: &str, hash: &str| {
        let ran = pmars(folder, &format!("{} {}", row[1], row[0]));
        assert_eq!(ran.status.to_string(), status, "{row:?}");
        let lines =
            ran.out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        let kept = lines.filter(|line| {
            !(line.is_empty() || line.starts_with("Program ") || line == "END START")
        });
        let digest = Sha256::digest(kept.map(|line| line + "\n").collect::<String>());
        assert!(hash == "-" || hash == format!("{digest:x}"), "{row:?}");
    };
    check_corpus("listings.tsv", 1686, |folder, row| check(folder, row, row[2], row[3]));
    check_corpus("listings-versions.tsv", 3, |folder, row| check(folder, row, row[4], row[5]));
}

#[test]
fn switches_combine_and_toggle() {
    let duel = "-F 4000 -c 50 psp_persists.red idle.red";
    assert_eq!(pmars(quirks(), &format!("-bkr 5 {duel}")).done(), "0 4\n1 4\n");
    assert!(pmars(quirks(), &format!("-bk -k -r 5 {duel}")).done().ends_with("Results: 0 1 4\n"));
    assert_eq!(
        pmars(quirks(), "-bk -P -f -s 80 -l 5 -c 9 idle.red quit.red").done(),
        "142 0\n0 0\n"
    );
}

#[test]
fn parameters_and_warriors_come_from_files_and_standard_input() {
    let options = b"\xef\xbb\xbf;redcode-94\r\n-r 3 ;-r 9\r\n-= \"W + S\"\r\n-b $ -r 7\r\n";
    let folder =
        folder_of(&[("hill.opt", options), ("loop.opt", b"-@ loop.opt"), ("bad.opt", b"-b\n-z")]);
    let input =
        b"-@ hill.opt -c 9 2- $\n;redcode\n;name Caf\xe9\njmp 0\n;redcode\n;name Dud\ndat 0\n";
    let ran = feed(BINARY, &folder, "pmars -@ -", input);
    assert_eq!(
        ran.bytes,
        b"Caf\xe9 by Anonymous scores 9\nDud by Anonymous scores 0\nResults: 3 0 0\n"
    );
    pmars(&folder, "-@ loop.opt").refused(2, "nested over 16 deep");
    pmars(&folder, "-@ bad.opt").refused(2, "bad.opt:2: unknown option `-z`");
}

#[test]
fn a_query_becomes_the_exit_status() {
    let status =
        |query| pmars(quirks(), &format!("-b -c 9 -r 100 {query} quit.red idle.red")).status;
    let queries = ["-Q 1", "-Q 2", "-o -Q 1", "-o -Q 101", "-Q 3", "-Q 1000"];
    assert_eq!(queries.map(status), [0, 300 % 256, 300 % 256, 2, 255, 94]);
}

#[cfg(unix)]
#[test]
fn the_binary_answers_to_the_name_pmars() {
    let folder = folder_of(&[]);
    let link = folder.path().join("pmars");
    std::os::unix::fs::symlink(BINARY, &link).unwrap();
    assert_eq!(feed(&link, quirks(), "-bk idle.red quit.red", b"").done(), "1 0\n0 0\n");
}

/// Under the draft's two pointers the `MOV` would write through cell 1, and miss the `JMP`.
#[test]
fn an_indirect_write_follows_the_pointer_within_the_read_limit() {
    let source = b"mov 3, @5\n nop 0, 2\n jmp 0\n dat 0, 0\n dat 0, 0\n dat 0, 1";
    let folder = folder_of(&[("w.red", source), ("idle.red", b"jmp 0")]);
    assert_eq!(pmars(&folder, "-bk -f -c 9 -W 4 w.red idle.red").done(), "0 0\n1 0\n");
    assert_eq!(pmars(&folder, "-bk -f -c 9 w.red idle.red").done(), "0 1\n0 1\n");
}

#[test]
fn bad_command_lines_and_warriors_are_refused() {
    let folder = folder_of(&[
        ("ok.red", b"jmp 0"),
        ("recursive.red", b"a equ b\nb equ a\ndat a"),
        ("endless.red", b"for 2000000000\nfor 2000000000\nrof\nrof\ndat 0"),
        ("zero.red", b"jmp 0\ndat 1/0"),
        ("binary.red", b"\x7fELF\x02\x01\0\0\0\0\0\0\x03\0\x3e\0"),
        ("empty.red", b""),
    ]);
    for (words, status, cause) in [
        ("ok.red recursive.red", 3, "recursive.red"),
        ("endless.red", 3, "endless.red"),
        ("zero.red", 3, "zero.red:2:"),
        ("binary.red", 3, "binary"),
        ("empty.red", 3, "empty.red"),
        ("missing.red zero.red", 3, "division by zero"),
        ("-s 150 ok.red ok.red", 2, "do not fit"),
        ("-s 100000000 ok.red", 2, "16777216"),
        ("-c 4000000000 -p 2000000000 ok.red", 2, "process limit"),
        ("-r100 ok.red", 2, "-r 100"),
        ("-f -F 400 ok.red ok.red", 2, "exclude"),
        ("-= W/(S-1) ok.red", 2, "score formula"),
        ("-e ok.red", 2, "standard output is not a terminal"),
        ("--record ok.red ok.red", 2, "would replace"),
        ("--record x --round 2 ok.red", 2, "not played"),
        ("--json=no ok.red", 2, "takes no value"),
        ("37-", 2, "at most 36"),
        ("", 2, "no warrior"),
    ] {
        pmars(&folder, words).refused(status, cause);
    }
}

/// The warrior counts rounds in P-space, and dies in the third.
#[test]
fn a_recorded_round_has_the_p_space_of_the_rounds_before() {
    let folder = folder_of(&[]);
    let replay = folder.path().join("round.replay").display().to_string();
    for round in 1..=4 {
        let words = format!(
            "-bk -r 5 -F 4000 -c 50 --record {replay} --round {round} psp_persists.red idle.red"
        );
        assert_eq!(pmars(quirks(), &words).done(), "0 4\n1 4\n");
        run(&folder, "verify round.replay").done();
        let fields = |id| {
            run(&folder, &format!("inspect round.replay --entity {id} --json")).json()["entities"]
                [0]["fields"]
                .take()
        };
        assert_eq!(fields(0)["deaths"], u32::from(round == 3));
        assert_eq!(fields(1)["position"], [4000, 3398, 1376, 5987][round - 1]);
    }
}

#[test]
fn json_names_the_warriors_when_nothing_is_played() {
    let folder = folder_of(&[("a.red", b";name Idle\n;author Nobody\njmp 0")]);
    let warrior = serde_json::json!({
        "name": "Idle", "author": "Nobody", "score": 0, "survivals": [0, 0], "deaths": 0,
    });
    let expected = serde_json::json!({ "rounds": 0, "warriors": [warrior, warrior] });
    for flags in ["-r 0", "-A -r 5"] {
        assert_eq!(pmars(&folder, &format!("--json {flags} a.red a.red")).json(), expected);
    }
}
