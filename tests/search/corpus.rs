//! The real spells, where ../shared holds them.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tickwright_compendium::search::keywords;

use crate::{
    oracle,
    support::{Server, import, names},
};

fn read(name: &str) -> Option<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/battle/data").join(name);
    fs::read_to_string(&path).inspect_err(|_| eprintln!("skipped: no {}", path.display())).ok()
}

fn records(name: &str) -> Option<Vec<Value>> {
    Some(serde_json::from_str(&read(name)?).unwrap())
}

#[test]
fn known_and_random_searches_of_the_real_spells_are_exact() {
    let Some(spells) = records("spells.json") else { return };
    let data = import(&spells, &records("monsters.json").unwrap());
    let server = Server::start(Some(data.path()), &[]);
    let (mut socket, queries) = (server.socket(), records("queries.json").unwrap());
    assert_eq!(queries.len(), 14);
    for query in queries {
        let mut request = query["request"].clone();
        let limited = socket.ask(&request);
        let limit = std::mem::replace(&mut request["limit"], json!(spells.len())).as_u64().unwrap();
        let whole = socket.ask(&request);
        let mut found = names(&whole["results"]);
        assert_eq!(limited["total"], query["total"], "{request}");
        assert_eq!(names(&limited["results"]), found[..found.len().min(limit as usize)]);
        found.sort_unstable();
        assert_eq!(json!(found), query["names"], "{request}");
    }
    oracle::compare(&server, &spells, 400);
}

#[test]
fn the_stored_keywords_are_rebuilt() {
    let Some(spells) = records("spells.json") else { return };
    let is_rebuilt = |spell: &&Value| {
        json!(keywords(spell["description"].as_str().unwrap())) == spell["keywords"]
    };
    assert_eq!(spells.iter().filter(is_rebuilt).count(), 1935);
}

#[test]
fn every_stop_word_is_dropped() {
    let Some(words) = read("stopwords.txt") else { return };
    assert_eq!((words.split_whitespace().count(), keywords(&words)), (153, Vec::new()));
}
