//! `compendium import`.

use serde_json::{Value, json};

use crate::{
    pages::{assert_fits, block, remarks, sandbox, stored, stored_names},
    sandbox::assert_has,
};

pub fn spell(name: &str) -> Value {
    json!({
        "name": name, "components": ["V", "M_DF"], "description": "A fée appears.",
        "keywords": ["appear"], "url": "https://example.org/spell", "School": "conjuration",
        "Level": "bard 1", "Range": "touch",
    })
}

#[test]
fn spells_and_monsters_are_told_apart_and_linked() {
    let sandbox = sandbox();
    let spells = [spell("heron s  feast"), spell("mend lesser"), spell("Mass Fox's Wit")];
    sandbox.write("a.json", json!(spells).to_string());
    let casts = ["heron s feast", "lesser mend", "fox s wit mass", "mend lesser", "unheard of"];
    let monster = json!({"name": "hag bog", "url": "http://example.org/hag", "spells": casts});
    sandbox.write("b.json", json!([monster]).to_string());
    let report = sandbox.json(0, "compendium import b.json a.json --data data");
    assert_fits(&report, &json!({"spells": 3, "monsters": 1, "stat_blocks": 0}));
    assert_fits(
        &stored(&sandbox, "spell")[2],
        &json!({
            "name": "mend lesser", "title": "Mend, Lesser", "school": "conjuration",
            "level": "bard 1", "components": ["V", "M_DF"], "details": [["Range", "touch"]],
        }),
    );
    assert_fits(
        &sandbox.json(0, "compendium monster 'Bog Hag' --data data"),
        &json!({
            "name": "hag bog", "hp": null, "melee": [], "url": "http://example.org/hag",
            "spells": ["heron s  feast", "mend lesser", "fox s wit mass", "unheard of"],
        }),
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = format!("{:#}", json!([spell("a a"), spell("b")]));
    let saved: [Vec<u8>; 6] = [
        clean.clone().into(),
        format!("\u{feff}\r\n{}\r\n", clean.replace('\n', "\r\n")).into(),
        clean.chars().map(|character| u8::try_from(character).unwrap()).collect(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        clean.replace("School", "school").replace("\"name", "\"Name").into(),
        format!("{}\n\n{}\n", spell("a\u{a0}a\t"), spell("b")).into(),
    ];
    let stored = saved.map(|bytes| {
        let sandbox = sandbox();
        sandbox.write("s.json", bytes);
        sandbox.run(0, "compendium import s.json --data data");
        sandbox.text("data/compendium.jsonl")
    });
    assert_has(&stored[0], "A fée appears.");
    stored.iter().for_each(|each| assert_eq!(*each, stored[0]));
}

#[test]
fn bad_records_and_fields_are_reported() {
    let (sandbox, mut odd) = (sandbox(), spell("odd"));
    (odd["url"], odd["Level"]) = (json!("javascript:go()"), json!(3));
    odd["components"] = json!(["V", "Q"]);
    let records = json!([7, {"School": "x"}, {"name": "what"}, odd, spell("a"), spell("A")]);
    sandbox.write("s.json", records.to_string());
    assert_eq!(
        remarks(&sandbox.json(0, "compendium import s.json --data data")),
        [
            "skipped: s.json: record 1: it is not an object",
            "skipped: s.json: record 2: it has no name",
            "skipped: s.json: record 3: `what` has neither a spell's `School` nor a monster's `spells`",
            "unread: s.json: odd: url: `javascript:go()` is not http or https",
            "unread: s.json: odd: level: `3` is not text",
            "unread: s.json: odd: components: cannot read `Q`",
            "duplicate: s.json: A: the same as the one in s.json",
        ]
    );
    assert_eq!(stored_names(&sandbox, "spell"), ["a", "odd"]);
    assert_eq!(stored(&sandbox, "spell")[1]["url"], Value::Null);
}

#[test]
fn one_bad_file_fails_the_whole_import_and_changes_nothing() {
    let sandbox = sandbox();
    sandbox.write("old.json", spell("old").to_string());
    sandbox.write("new.json", spell("new").to_string());
    sandbox.run(0, "compendium import old.json --data data");
    let old = sandbox.read("data/compendium.jsonl");
    let deep = "[".repeat(100_000);
    for (text, cause) in [
        ("[\n{\"name\": \"é\" é}]", "bad.json:2:14"),
        ("[{\"name\": \"cut", "it is not JSON"),
        (&deep, "recursion limit"),
        ("", "no spell and no monster"),
        ("[1, 2]", "record 1: it is not an object"),
        ("\0\0", "it is not text"),
    ] {
        sandbox.write("bad.json", text);
        assert_has(&sandbox.run(2, "compendium import new.json bad.json --data data").err, cause);
    }
    assert_has(&sandbox.run(2, "compendium import new.json no.json --data data").err, "no.json");
    assert_eq!(sandbox.read("data/compendium.jsonl"), old);
}

#[test]
fn another_spelling_joins_its_stat_block_and_a_family_names_its_members() {
    let sandbox = sandbox();
    let blocks = |names: &[&str]| String::from_iter(names.iter().map(|name| block(name, &[])));
    let forms = blocks(&["Werenewt (Human Form)", "Werenewt (Hybrid Form)"]);
    sandbox.write("saved/b/were.html", format!("<h1>Lycanthrope, Werenewt</h1>{forms}"));
    sandbox.write("saved/b/odd.html", blocks(&["K'tharr", "Miller's Bane", "Bat"]));
    sandbox.write("saved/b/golem.html", blocks(&["Peat Golem", "Reed Golem"]));
    sandbox.run(0, "compendium crawl saved --data data --saved-from https://example.org/mirror");
    let cases = [
        ("lycanthrope werenewt", "were", "Werenewt (Human Form)"),
        ("ktharr", "odd", "K'tharr"),
        ("miller bane", "odd", "Miller's Bane"),
        ("golen peat", "golem", "Peat Golem"),
        ("rat", "odd", "rat"),
        ("meat golem", "elsewhere", "meat golem"),
        ("golem", "golem", "golem"),
    ];
    let records = cases.map(|(name, page, _)| {
        json!({"name": name, "spells": [], "url": format!("https://example.com/b/{page}.html#x")})
    });
    sandbox.write("m.json", json!(records).to_string());
    assert_eq!(sandbox.json(0, "compendium import m.json --data data")["monsters"], 10);
    for (name, _, wanted) in cases {
        let found = sandbox.json(0, &format!("compendium monster {name} --data data"));
        assert_eq!(found["name"], wanted);
    }
    assert_has(
        &sandbox.run(0, "compendium monster golem --data data").out,
        "no crawled stat block has this name.\nIts page has: Peat Golem; Reed Golem\n",
    );
}
