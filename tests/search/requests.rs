//! What each part of a request means, and what is offered besides the exact answer.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    oracle::{Chance, letters},
    support::{Server, import, names, spell},
};

pub fn library() -> TempDir {
    let spells = [
        spell("bear s endurance", "cleric/oracle 2, ranger 1", "The target grows hardy."),
        spell("cure light wounds", "cleric 1/oracle 1, ranger 2", "It heals a wound."),
        spell(
            "cure light wounds mass",
            "cleric 5",
            "Healing washes over the wounded, and burns the undead.",
        ),
        spell("delayed blast fireball", "sorcerer/wizard 7", "A bead waits, and then burns."),
        spell("ear-piercing scream", "bard 1, magus", "A shriek."),
        spell("fireball", "sorcerer/wizard 3", "A burst that burns."),
        spell("magic missile", "see text, sorcerer/wizard 1", "It never misses."),
    ];
    let imp = json!({ "name": "imp", "spells": ["fireball", "magic missile"], "url": "https://example.org/imp" });
    import(&spells, &[imp, json!({ "name": "efreeti", "spells": ["fireball"] })])
}

#[test]
fn each_field_filters_as_documented() {
    let data = library();
    let server = Server::start(Some(data.path()), &[]);
    let mut socket = server.socket();
    let cases: [(Value, &[&str]); 13] = [
        (json!({ "name": "  BEAR’S,  e" }), &["bear s endurance"]),
        (json!({ "name": "Cure Light Wounds, M" }), &["cure light wounds mass"]),
        (json!({ "name": "ear piercing" }), &[]),
        (json!({ "classes": ["ranger"], "levels": [2] }), &["cure light wounds"]),
        (json!({ "classes": [" Oracle "], "levels": ["1", 5] }), &["cure light wounds"]),
        (json!({ "classes": ["magus", "see text", ""] }), &[]),
        (json!({ "classes": [""], "levels": [1] }), &[]),
        (json!({ "levels": [10, -1] }), &[]),
        (json!({ "components": ["M", "v"] }), &[]),
        (
            json!({ "misc": "burned healer, healing", "limit": 3 }),
            &["cure light wounds mass", "cure light wounds", "delayed blast fireball"],
        ),
        (
            json!({ "misc": "the of ox", "name": "f", "advanced": false, "levels": null }),
            &["fireball"],
        ),
        (json!({ "misc": "zebra" }), &[]),
        (json!({ "offset": 6, "limit": u64::MAX }), &["magic missile"]),
    ];
    for (request, expected) in cases {
        assert_eq!(names(&socket.ask(&request)["results"]), expected, "{request}");
    }
}

#[test]
fn a_result_has_its_fields_its_monsters_and_the_words_to_highlight() {
    let data = library();
    let server = Server::start(Some(data.path()), &[]);
    let answer = server.socket().ask(json!({ "id": "q1", "name": "fire", "misc": "healed burn" }));
    let result = &answer["results"][0];
    assert_eq!((&answer["id"], &result["details"]["Range"]), (&json!("q1"), &json!("touch")));
    assert_eq!(result["description"], "A burst that burns.");
    assert_eq!(
        Vec::from_iter(names(&result["monsters"]).iter().map(|it| it.to_lowercase())),
        ["efreeti", "imp"]
    );
    assert_eq!(result["monsters"][1]["url"], "https://example.org/imp");
    assert_eq!(result["monsters"][1]["spells"], json!(["fireball", "magic missile"]));
    assert_eq!(answer["highlight"], json!(["healing", "heals", "burns"]));
}

#[test]
fn other_names_are_offered_apart_from_the_exact_answer() {
    let data = library();
    let server = Server::start(Some(data.path()), &[]);
    let mut socket = server.socket();
    let cases: [(&str, usize, &[&str], &[&str]); 9] = [
        ("fireball", 1, &["delayed blast fireball"], &[]),
        ("ball", 0, &["delayed blast fireball", "fireball"], &[]),
        ("mass cure", 0, &["cure light wounds mass"], &[]),
        ("ear piercing", 0, &["ear-piercing scream"], &[]),
        ("fierbal", 0, &[], &["fireball", "delayed blast fireball"]),
        ("magicmisile", 0, &[], &["magic missile"]),
        ("mass cure ligth", 0, &[], &["cure light wounds mass"]),
        ("xyzzy", 0, &[], &[]),
        ("--", 0, &[], &[]),
    ];
    for (name, total, containing, near) in cases {
        let answer = socket.ask(json!({ "name": name }));
        assert_eq!(answer["total"], total, "{name}");
        assert_eq!(
            (&*names(&answer["containing"]), &*names(&answer["near"])),
            (containing, near),
            "{name}"
        );
    }
    let filtered = socket.ask(json!({ "name": "fireball", "levels": [7] }));
    assert_eq!(
        (names(&filtered["containing"]), &filtered["filtered_out"]),
        (vec!["delayed blast fireball"], &json!(1))
    );
    assert_eq!(socket.ask(json!({ "name": "fierbal", "levels": [1] }))["near"], json!([]));
}

#[test]
fn near_names_are_those_that_a_scan_of_every_name_finds() {
    fn distance(a: &[u8], b: &[u8]) -> usize {
        let mut rows = vec![Vec::from_iter(0..=b.len())];
        for i in 1..=a.len() {
            let mut row = vec![i];
            for j in 1..=b.len() {
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let changed = rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let swapped = if is_swap { rows[i - 2][j - 2] + 1 } else { changed };
                row.push(changed.min(swapped).min(rows[i - 1][j] + 1).min(row[j - 1] + 1));
            }
            rows.push(row);
        }
        rows.pop().unwrap().into_iter().min().unwrap()
    }
    let mut chance = Chance::new(3);
    let all = BTreeSet::from_iter((0..200).map(|at| letters(&mut chance, "abcde", 4 + at % 7)));
    let data = import(&Vec::from_iter(all.iter().map(|name| spell(name, "bard 1", "Noise."))), &[]);
    let server = Server::start(Some(data.path()), &[]);
    let (mut socket, mut offered) = (server.socket(), 0);
    for at in 0..200 {
        let typed = letters(&mut chance, "abcde", 4 + at % 5);
        let mut near = Vec::from_iter(
            all.iter().map(|name| (distance(typed.as_bytes(), name.as_bytes()), name)),
        );
        near.sort_unstable();
        let slips_max = if near[0].0 == 0 { continue } else { 1 + usize::from(typed.len() > 6) };
        near.retain(|(slips, name)| *slips <= slips_max && !name.contains(&typed));
        let expected = Vec::from_iter(near.iter().take(8).map(|(slips, _)| *slips));
        let answer = socket.ask(json!({ "name": typed }));
        let found = names(&answer["near"]);
        let slips = found.iter().map(|name| distance(typed.as_bytes(), name.as_bytes()));
        assert_eq!(Vec::from_iter(slips), expected, "{typed}");
        assert_eq!(BTreeSet::from_iter(&found).len(), found.len());
        offered += expected.len();
    }
    assert!(offered > 100);
}

#[test]
fn monsters_are_found_by_name_rating_and_type() {
    let server = Server::start(None, &[]);
    let mut socket = server.socket();
    let mut ask = |mut request: Value| {
        (request["kind"], request["limit"]) = (json!("monsters"), json!(1000));
        socket.ask(request)["results"].as_array().unwrap().clone()
    };
    let all = ask(json!({}));
    let rating = |monster: &Value| {
        let cr = monster["cr"].as_str().unwrap();
        cr.strip_prefix("1/")
            .map_or_else(|| cr.parse().unwrap(), |below| 1.0 / below.parse::<f64>().unwrap())
    };
    let those = |fits: &dyn Fn(&Value) -> bool| {
        let fitting = Vec::from_iter(all.iter().filter(|monster| fits(monster)).cloned());
        assert!(!fitting.is_empty() && fitting.len() < all.len());
        fitting
    };
    assert_eq!(ask(json!({ "cr_max": "1/2" })), those(&|it| rating(it) <= 0.5));
    assert_eq!(
        ask(json!({ "cr_min": 1, "cr_max": "9" })),
        those(&|it| (1.0..=9.0).contains(&rating(it)))
    );
    assert_eq!(
        ask(json!({ "types": ["Undead", "dragon"] })),
        those(&|it| it["stats"]["type"] == "undead" || it["stats"]["type"] == "dragon")
    );
    assert_eq!(
        ask(json!({ "subtypes": ["fire"] })),
        those(&|it| it["stats"]["subtypes"].as_array().unwrap().contains(&json!("fire")))
    );
    for monster in &all {
        let name = monster["name"].as_str().unwrap();
        assert_eq!(ask(json!({ "name": name }))[0], *monster);
        assert!(ask(json!({ "name": name.rsplit(' ').next() })).contains(monster));
    }
}

#[test]
fn a_bad_request_is_told_its_fault_and_the_socket_stays_open() {
    let server = Server::start(None, &[]);
    let mut socket = server.socket();
    let (long, deep) = (json!({ "misc": "fire ".repeat(3000) }).to_string(), "[".repeat(5000));
    for (request, fault) in [
        ("{\"name\": ", "not JSON"),
        (&deep, "not JSON"),
        ("[1]", "a request is an object"),
        (r#"{"clases": ["bard"]}"#, "classes"),
        (r#"{"types": ["dragon"]}"#, r#""kind": "monsters""#),
        (r#"{"levels": ["first"]}"#, "`levels` must be a list of whole numbers"),
        (r#"{"limit": -1}"#, "`limit` must be a whole number from 0"),
        (r#"{"name": 3}"#, "`name` must be a string"),
        (r#"{"kind": "monsters", "cr_min": "1/0"}"#, "`cr_min` must be a challenge rating"),
        (&long, "over the limit of 10000 bytes"),
    ] {
        let answer = socket.ask(request);
        assert!(answer["error"].as_str().unwrap().contains(fault), "{answer}");
    }
    assert_eq!(socket.ask(json!({ "id": 4, "kind": "traps" }))["id"], 4);
    assert!(socket.ask("{}")["total"].as_u64().unwrap() > 0);
}
