//! The pages of the Pathfinder Reference Document, from a server on the loopback interface.

use std::{collections::BTreeSet, fs, path::PathBuf, process::Command};

use serde_json::{Value, json};

use crate::{
    pages::{assert_fits, links, sandbox, stored},
    sandbox::{Sandbox, repository},
    site::{Site, html, status},
};

fn corpus(file: &str) -> Option<PathBuf> {
    let path = repository("../shared/battle/data").join(file);
    if !path.exists() {
        eprintln!("skipped: {} is not there", path.display());
    }
    path.exists().then_some(path)
}

/// Crawls an archive's pages, from a front page that lists them, and gives the report.
fn crawl(archive: &str) -> Option<(Sandbox, Value)> {
    let (archive, sandbox) = (corpus(archive)?, sandbox());
    let root = sandbox.path("");
    assert!(
        Command::new("tar").arg("xzf").arg(archive).current_dir(&root).status().unwrap().success()
    );
    let files = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap);
    let paths = BTreeSet::from_iter(
        files
            .filter(|file| file.file_type().is_file())
            .map(|file| file.path().strip_prefix(&root).unwrap().to_str().unwrap().to_owned()),
    );
    let site = Site::new(move |path, _| match &path[1..] {
        "" => html(links(&Vec::from_iter(paths.iter().map(String::as_str)))),
        path if paths.contains(path) => html(fs::read(root.join(path)).unwrap()),
        _ => status(404),
    });
    let report = sandbox.json(0, &site.crawl(""));
    Some((sandbox, report))
}

#[test]
fn the_bestiary() {
    let Some((sandbox, report)) = crawl("prd-bestiary.tar.gz") else { return };
    let monsters = stored(&sandbox, "monster");
    assert_eq!(monsters.len(), 1496);

    let remarks = report["remarks"].as_array().unwrap();
    let mut rest = BTreeSet::new();
    for remark in remarks {
        if ["hp", "AC", "Speed", "Melee", "Ranged"].iter().any(|field| remark["field"] == *field) {
            eprintln!("not read in full: {remark}");
            rest.insert(remark["name"].as_str().unwrap());
        }
    }
    assert!(rest.len() <= 6, "{rest:?}");
    let count =
        |has: &dyn Fn(&Value) -> bool| monsters.iter().filter(|it| has(&it["stats"])).count();
    let given = |key| count(&|stats| !stats[key].is_null() && stats[key] != json!([]));
    // How many of the blocks print each line, counted in their text.
    let printed = [
        ("armor", 1496),
        ("melee", 1487),
        ("ranged", 269),
        ("damage_reduction", 618),
        ("spell_resistance", 418),
    ];
    printed.into_iter().for_each(|(key, blocks)| assert_eq!(given(key), blocks, "{key}"));
    assert_eq!(count(&|stats| stats["speeds"]["land"].is_null()), 99);
    assert_eq!(count(&|stats| stats["speeds"]["fly"].is_number()), 528);

    let lines = monsters.iter().flat_map(|it| [&it["stats"]["melee"], &it["stats"]["ranged"]]);
    for attack in lines.filter_map(Value::as_array).flatten() {
        let name = attack["name"].as_str().unwrap();
        assert!(!name.starts_with("or") || name.starts_with("orc "), "{name}");
    }

    let table = fs::read_to_string(corpus("statblocks.tsv").unwrap()).unwrap();
    assert_eq!(table.lines().count(), 151);
    let cell = |value: &Value| value.to_string().replace(['"', '[', ']'], "").replace("null", "");
    for row in table.lines().skip(1) {
        let row = Vec::from_iter(row.split('\t'));
        let monster = monsters.iter().find(|monster| monster["name"] == row[0]).expect(row[0]);
        assert!(cell(&monster["url"]).contains(row[1]), "{row:?}");
        let (stats, first) = (&monster["stats"], &monster["stats"]["melee"][0]);
        let speed = json!(stats["speeds"]["land"].as_u64().unwrap_or(0));
        let read = [
            &stats["cr"],
            &stats["hp"],
            &stats["armor"],
            &speed,
            &first["bonuses"],
            &first["damage"],
            &first["count"],
        ];
        assert_eq!(read.map(cell), row[2..9], "{}", row[0]);
    }

    let [spells, lists] = ["spells.json", "monsters.json"].map(|file| corpus(file).unwrap());
    let import =
        format!("compendium import '{}' '{}' --data data", spells.display(), lists.display());
    let report = sandbox.json(0, &import);
    assert_fits(&report, &json!({"read": {"monsters": 1362}, "spells": 1937, "stat_blocks": 1496}));
    // The other 80 are families and kinds of dragon.
    assert_eq!(report["monsters"], 1496 + 80);
    let solar = sandbox.json(0, "compendium monster angel solar --data data");
    assert_fits(&solar, &json!({"name": "Solar", "hp": 363, "regeneration": {"amount": 15}}));
    let unlinked = report["unlinked"].as_array().unwrap();
    let casts = solar["spells"].as_array().unwrap();
    assert!(casts.len() > 70 && casts.iter().all(|spell| !unlinked.contains(spell)));
}

#[test]
fn the_spells() {
    let Some((sandbox, report)) = crawl("prd-spells.tar.gz") else { return };
    let read = |key| report["read"][key].as_u64().unwrap();
    assert_eq!(read("spells") - read("spells_without_school"), 1510);
    let spells = stored(&sandbox, "spell");
    assert_eq!(spells.len() as u64, read("spells") - 2);
    for twice in ["detect magic", "spider climb communal"] {
        assert_eq!(spells.iter().filter(|spell| spell["name"] == twice).count(), 1);
    }
    assert!(spells.iter().all(|spell| spell["level"] != "" && spell["description"] != ""));
}
