//! `compendium search`, and the stored index.

use std::{fs, path::Path, process::Output};

use serde_json::Value;

use crate::{
    requests::library,
    support::{Server, names, printed, tickwright},
};

fn search(data: &Path, words: &[&str]) -> Output {
    tickwright().args(["compendium", "search", "--data"]).arg(data).args(words).output().unwrap()
}

fn is_rebuilt(output: &Output) -> bool {
    String::from_utf8_lossy(&output.stderr).contains("built in memory")
}

#[test]
fn options_and_a_request_ask_the_same() {
    let data = library();
    let request = r#"{"name": "cure l", "advanced": true, "classes": ["cleric"], "levels": [1, 5], "limit": 1}"#;
    let options = ["cure", "l", "--class", "cleric", "--level", "1,5", "--limit", "1", "--json"];
    for words in [&["--request", request, "--json"][..], &options] {
        let answer: Value = printed(search(data.path(), words)).parse().unwrap();
        assert_eq!(
            (answer["total"].as_u64(), names(&answer["results"])),
            (Some(2), vec!["cure light wounds"])
        );
    }
}

#[test]
fn a_request_on_standard_input_may_be_utf16() {
    let data = library();
    let path = data.path().join("request.json");
    let text = "\u{feff}{\"name\": \"Bear’s\"}\r\n";
    fs::write(&path, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    let mut command = tickwright();
    command.args(["compendium", "search", "--request", "-", "--data"]).arg(data.path());
    let table = printed(command.stdin(fs::File::open(path).unwrap()).output().unwrap());
    assert!(table.starts_with("Bear's Endurance"), "{table}");
}

#[test]
fn a_person_gets_a_table_and_hints() {
    let data = library();
    let table = printed(search(data.path(), &["magic"])).to_lowercase();
    assert_eq!(table, "magic missile  evocation  see text, sorcerer/wizard 1  (cast by imp)\n");
    let hints = String::from_utf8(search(data.path(), &["firebsll"]).stderr).unwrap();
    assert_eq!(hints, "0 of 0 spells\ndid you mean: Fireball; Delayed Blast Fireball\n");
}

#[test]
fn bad_input_is_refused_with_status_2() {
    let data = library();
    for (words, fault) in [
        (&["--request", "{name: 1}"][..], "line 1 column 2"),
        (&["--request", "{}", "--level", "1"], "cannot be used with"),
        (&["--cr", "high"], "a challenge rating"),
    ] {
        let output = search(data.path(), words);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(fault), "{output:?}");
    }
}

#[test]
fn the_stored_index_is_used_and_a_damaged_or_missing_one_changes_no_answer() {
    let data = library();
    let ask = || {
        let output = search(data.path(), &["--keywords", "burn"]);
        (is_rebuilt(&output), printed(output))
    };
    let path = data.path().join("search.index");
    let (mut stored, (was_rebuilt, answer)) = (fs::read(&path).unwrap(), ask());
    assert_eq!((was_rebuilt, answer.lines().count()), (false, 3));
    stored.iter_mut().step_by(50).for_each(|byte| *byte ^= 1);
    fs::write(&path, stored).unwrap();
    assert_eq!(ask(), (true, answer.clone()));
    fs::remove_file(&path).unwrap();
    assert_eq!(ask(), (true, answer));
}

/// The fixture is what `library` writes.
#[test]
fn a_folder_with_an_index_of_version_1_opens() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/format-1/compendium");
    let fresh = library();
    let words = ["--keywords", "burn", "--class", "wizard"];
    let answer = printed(search(&fixture, &words));
    assert_eq!((answer.lines().count(), &answer), (2, &printed(search(fresh.path(), &words))));

    let [old, new] = [&fixture, fresh.path()].map(|it| fs::read(it.join("search.index")).unwrap());
    assert!(
        old == new || is_rebuilt(&search(&fixture, &words)),
        "the index has changed, so its VERSION must rise"
    );
}

#[test]
fn the_manuals_examples_work() {
    let manual = include_str!("../../docs/compendium-search.md");
    let data = library();
    let commands = manual.lines().filter_map(|it| it.strip_prefix("tickwright compendium search "));
    let run = |line: &str| {
        let words = shlex::split(&line.replace("--data pathfinder", "")).unwrap();
        printed(search(data.path(), &Vec::from_iter(words.iter().map(String::as_str))))
    };
    assert_eq!(commands.map(run).count(), 3);

    let server = Server::start(None, &[]);
    let blocks = manual.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap());
    let answers = blocks.zip(["/search", "/encounter/odds"]).map(|(block, path)| {
        let mut request: Value = block.parse().unwrap();
        request.get_mut("runs").into_iter().for_each(|runs| *runs = 1.into());
        server.post(path, &request).status
    });
    assert_eq!(Vec::from_iter(answers), [200, 200]);
}
