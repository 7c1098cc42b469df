//! The data folder, and the sample that stands in for one.

use std::{fs, process::Stdio};

use serde_json::json;

use crate::{
    import,
    pages::{Read, assert_fits, block, remarks, sandbox, spell, stored_names},
    sandbox::{assert_has, repository},
};

const RECORDS: &str = "data/compendium.jsonl";

fn fixture() -> String {
    fs::read_to_string(repository("tests/released/format-1/crawled.jsonl")).unwrap()
}

#[test]
fn crawls_and_imports_add_up_in_any_order_and_any_number_of_times() {
    let casts = ["<b>Spell-Like Abilities</b> (CL 3rd)", "1/day—<i>mire</i>, <i>fog</i>"];
    let records = json!([import::spell("fog"), {"name": "hag bog", "spells": ["bless"]},
        {"name": "imp", "spells": ["mire"]}]);
    let [one, other] = [[0, 1, 2, 0, 2], [2, 1, 0, 1, 1]].map(|order| {
        let sandbox = sandbox();
        sandbox.write("a.html", block("Bog Hag", &casts));
        sandbox.write("b.html", spell("Mire", "Mud.") + &spell("Fog", "Mist."));
        sandbox.write("c.json", records.to_string());
        let reports = order.map(|step| {
            let source = ["crawl a.html", "crawl b.html", "import c.json"][step];
            sandbox.json(0, &format!("compendium {source} --data data"))
        });
        assert_fits(&reports[4], &json!({"spells": 2, "monsters": 2, "stat_blocks": 1}));
        sandbox
    });
    assert_eq!(one.text(RECORDS), other.text(RECORDS));
    assert_fits(
        &one.json(0, "compendium monster hag bog --data data"),
        &json!({"name": "Bog Hag", "hp": 13, "spells": ["mire", "fog"]}),
    );
}

#[test]
fn a_later_crawl_corrects_a_record_and_says_so_but_half_a_page_does_not() {
    let read = Read::sound(block("Newt", &[]));
    let newer = block("Newt", &["<b>hp</b> 20 (2d8+11)"]);
    let crawl = |page: &str| {
        read.sandbox.write("p.html", page);
        remarks(&read.sandbox.json(0, "compendium crawl p.html --data data")).join("\n")
    };
    assert_eq!(crawl(&newer), "replaced: p.html: Newt: it differs from the one that was stored");
    assert_has(
        &crawl(&newer[..newer.find("<b>Speed").unwrap()]),
        "the stored one has, which is kept",
    );
    assert_eq!(read.monster("Newt")["hp"], 20);
}

#[test]
fn a_crawl_that_finds_nothing_fails_and_changes_nothing() {
    let sandbox = Read::sound(block("Newt", &[])).sandbox;
    let old = sandbox.read(RECORDS);
    sandbox.write("p.html", "<p>Closed for the winter.");
    assert_has(&sandbox.run(2, "compendium crawl p.html --data data").err, "nothing was changed");
    assert_eq!(sandbox.read(RECORDS), old);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_records() {
    let sandbox = Read::sound(block("Newt", &[])).sandbox;
    let old = sandbox.read(RECORDS);
    sandbox.write("p.html", spell("Sermon", &"On and on. ".repeat(2000)));
    let line = "trap '' XFSZ; ulimit -f 16; exec \"$0\" compendium crawl p.html --data data";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_tickwright")]).current_dir(sandbox.path(""));
    assert_has(&String::from_utf8_lossy(&shell.output().unwrap().stderr), "cannot write it");
    assert_eq!(sandbox.read(RECORDS), old);
    let mut files = fs::read_dir(sandbox.path("data")).unwrap();
    assert!(!files.any(|file| file.unwrap().path().to_string_lossy().ends_with(".partial")));
}

#[test]
fn commands_at_the_same_time_lose_nothing() {
    let (sandbox, names) = (sandbox(), ["a", "b", "c", "d"]);
    let imports = names.map(|name| {
        sandbox.write(name, import::spell(name).to_string());
        let mut command = sandbox.command(&format!("compendium import {name} --data data"));
        command.stdout(Stdio::null()).spawn().unwrap()
    });
    imports.into_iter().for_each(|mut import| assert!(import.wait().unwrap().success()));
    assert_eq!(stored_names(&sandbox, "spell"), names);
}

#[test]
fn format_1_opens_and_is_written_back_with_nothing_lost() {
    let sandbox = sandbox();
    sandbox.write(RECORDS, fixture());
    assert_fits(
        &sandbox.json(0, "compendium monster 'kiln drake' --data data"),
        &json!({"cr": "9", "speeds": {"fly": 120}, "breaths": [{"damage_kind": "fire"}]}),
    );
    sandbox.write("s.json", import::spell("zephyr").to_string());
    sandbox.run(0, "compendium import s.json --data data");
    let written = sandbox.text(RECORDS);
    let written = Vec::from_iter(written.lines().skip(1).filter(|line| !line.contains("zephyr")));
    assert_eq!(written.len(), fixture().lines().count() - 1);
    for (new, old) in written.iter().zip(fixture().lines().skip(1)) {
        assert_fits(&new.parse().unwrap(), &old.parse().unwrap());
    }
}

#[test]
fn a_damaged_or_newer_folder_is_refused_and_not_written_over() {
    let (sandbox, whole) = (sandbox(), fixture());
    assert_has(&sandbox.run(2, "compendium monster x --data data").err, "no compendium in this");
    sandbox.write("p.html", block("Newt", &[]));
    for (text, cause) in [
        (whole.replace("\"version\":1", "\"version\":2"), "it has format 2"),
        (whole.trim_end().rsplit_once('\n').unwrap().0.into(), "it is cut short"),
        (whole.replacen("\"title\":", "\"title\"", 1), "compendium.jsonl:2:"),
        ("my notes".into(), "it is not a compendium"),
    ] {
        sandbox.write(RECORDS, &text);
        for line in ["monster x", "crawl p.html"] {
            assert_has(&sandbox.run(2, &format!("compendium {line} --data data")).err, cause);
        }
        assert_eq!(sandbox.text(RECORDS), text);
    }
}

#[test]
fn the_sample_reads_without_a_remark_and_serves_where_no_folder_is_named() {
    let (sandbox, sample) = (sandbox(), repository("services/compendium/sample"));
    let report = sandbox.json(0, &format!("compendium crawl '{}' --data data", sample.display()));
    assert_fits(&report, &json!({"remarks": [], "stat_blocks": 12, "spells": 24}));
    assert_eq!(
        sandbox.json(0, "compendium monster 'dawn herald'"),
        sandbox.json(0, "compendium monster 'dawn herald' --data data")
    );
    assert_has(&sandbox.run(2, "compendium monster 'ash wolv'").err, "did you mean `Ash Wolf`?");
}
