//! `quest import` and `quest export`, with the CSV folder format.

use std::fs;

use serde_json::{Value, json};
use tickwright::{built_in_games, quest::Prompt};

use crate::{
    sandbox::{Sandbox, assert_has, repository},
    support::Play,
};

const FOLDER: [(&str, &str); 13] = [
    (
        "0-colors.csv",
        "index,x,r,g,b\n0,0,51,51,51\n1,1,200,180,150\n2,1,200,180,150\n3,0,0,0,255\n4,0,9,9,9\n5,0,7,7,7\n",
    ),
    ("maps/den.csv", "a0,a1,a2\n3,1,4\n0,2,-1\n"),
    ("maps/salle-de-classe.csv", "a0,a1\n1,5\n"),
    ("0-teleportations.csv", "color,map,movX,movY,x,y\n2,salle-de-classe,0,1,0,0\n0,den,0,0,0,0\n"),
    ("maps/notes.txt", "not a map"),
    (
        "0-dialogs.csv",
        "group,colorIndex,map,narrator,text,random\n0,3,den,,\"A note$ signed \"{me}.\",0\n0,3,den,Ivy,\"Well, well\",0",
    ),
    ("0-important-characters.csv", "colorIndex,name\n5,TV\n1,Ground"),
    ("0-secrets.csv", "colorIndex,message,name,code\n4,\"Dust$ and a tag.\",Tag,007"),
    ("0-tv.csv", "day,text\n1,\"Rain$ then sun.\""),
    ("0-prisoners.csv", "text,\n\"Shh.\""),
    ("0-ivy-help.csv", "group,text\n0,\"First.\"\n1,\"Second.\""),
    ("0-credits.csv", "name,category\nClass 4B,Story"),
    (
        "lessons/french.csv",
        "cours,question,answer1,answer2,answer3,goodAnswer\n\"\",\"Yes?\",non,oui,si,2",
    ),
];

fn with_folder(change: impl Fn(&str) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in FOLDER {
        let path = sandbox.path("old").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, change(text)).unwrap();
    }
    sandbox
}

#[test]
fn a_folder_is_imported_with_its_quirks_and_plays() {
    let sandbox = with_folder(str::to_owned);
    let counts = json!({"file": "new/quest.ron", "maps": 2, "cells": 8, "walkable": 3, "colours": 6, "teleports": 2});
    assert_eq!(sandbox.json(0, "quest import old -o new --start den:1,0"), counts);
    let mut play = Play::of(&built_in_games().load(sandbox.path("new/quest.ron"), &[]).unwrap());
    assert_eq!(play.go("left, act").line, "A note, signed \"{me}.");
    let view = play.go("act");
    assert_eq!((&*view.speaker, &*view.line), ("Ivy", "Well, well"));
    assert_eq!(play.go("right, act, act").secrets, [Some("Tag".to_owned())]);
    assert_eq!(play.go("hint, act, hint").line, "Second.");
    assert_eq!(play.go("down, down, act").line, "Rain, then sun.");
    let answers = ["non", "oui", "si"].map(str::to_owned).into();
    assert_eq!(play.go("skip, wait 600, act").prompt, Prompt::Choice(answers));
    assert_eq!(play.go("choose 2").line, "Correct.");
}

#[test]
fn a_spreadsheets_copy_and_colours_without_an_index_import_the_same() {
    let clean = with_folder(str::to_owned);
    let saved = with_folder(|text| {
        format!(
            "\u{feff}{}",
            text.replace(',', ";").replace("Well;", "Well,").replace('\n', "\r\n;;\r\n")
        )
    });
    let colours = FOLDER[0].1.lines().map(|line| line.split_once(',').unwrap().1.to_owned() + "\n");
    saved.write("old/0-colors.csv", colours.collect::<String>());
    for sandbox in [&clean, &saved] {
        sandbox.run(0, "quest import old -o new");
    }
    for file in ["quest.ron", "world/colours.csv", "world/maps/den.csv", "world/teleports.csv"] {
        assert_eq!(
            saved.read(&format!("new/{file}")),
            clean.read(&format!("new/{file}")),
            "{file}"
        );
    }
}

#[test]
fn export_gives_the_folder_back_and_no_file_is_lost() {
    let sandbox = with_folder(str::to_owned);
    sandbox.run(0, "quest import old -o new");
    sandbox.run(0, "quest export new/quest.ron -o back");
    for (name, text) in &FOLDER[..4] {
        assert_eq!(sandbox.read(&format!("back/{name}")), text.as_bytes(), "{name}");
    }
    assert!(!sandbox.run(0, "quest export new/quest.ron -o back").err.contains("still holds"));
    sandbox.write("back/maps/attic.csv", "a0\n1\n");
    assert_has(
        &sandbox.run(0, "quest export new/quest.ron -o back").err,
        "still holds 1 map that this quest does not have: attic.csv",
    );
    assert_has(
        &sandbox.run(2, "quest export new/quest.ron -o new/world").err,
        "would replace a file of the quest",
    );
    sandbox.write("new/quest.ron", "a week of work");
    assert_has(&sandbox.run(0, "quest import old -o new").err, "quest.ron.1.bak");
    assert_eq!(sandbox.read("new/quest.ron.1.bak"), b"a week of work");
}

#[test]
fn a_bad_folder_is_refused_by_row_and_column_and_nothing_is_written() {
    let cases = [
        (
            "0-tv.csv",
            "day,text\n1,\"Rain\n2,\"Sun.\"",
            "row 2, column 2: this cell's opening quote",
        ),
        ("maps/den.csv", "a0,a1,a2\n3,1,4\n0,2", "row 3, column 3: this row has 2 cells"),
        ("maps/den.csv", "a0,a1,a2\n3,1,4\n0,77,0", "row 3, column 2: unknown colour 77"),
        (
            "0-teleportations.csv",
            "color,map,movX,movY,x,y\n2,attic,0,1,0,0",
            "row 2, column 2: there is no map `attic`",
        ),
        (
            "0-colors.csv",
            "index,x,r,g,b\n0,0,51,256,51",
            "row 2, column 4: expected a number from 0 to 255",
        ),
    ];
    for (name, text, message) in cases {
        let sandbox = with_folder(str::to_owned);
        sandbox.write(&format!("old/{name}"), text);
        let error = sandbox.run(2, "quest import old -o new").err;
        assert_has(&error, message);
        assert_has(&error, name);
        assert!(!sandbox.path("new").exists());
    }
}

#[test]
fn the_original_game_imports_with_its_counts_and_walks() {
    let data = repository("../shared/quest/data");
    let Ok(facts) = fs::read(data.join("facts.json")) else {
        return eprintln!("skipped: {} is not there", data.display());
    };
    let (facts, sandbox): (Value, _) = (serde_json::from_slice(&facts).unwrap(), Sandbox::new());
    let walks = facts["walks"].as_array().unwrap();
    assert_eq!(walks.len(), 2);
    for (number, walk) in walks.iter().enumerate() {
        let from = &walk["from"];
        // The first begins at the format's own start.
        let start = format!("--start {}:{},{}", from["map"], from["x"], from["y"]);
        let start = if number == 0 { "" } else { &start };
        let counts = sandbox.json(0, &format!("quest import '{}' -o new {start}", data.display()));
        let keys = [
            ("maps", "maps"),
            ("cells", "cells"),
            ("walkable", "walkable_cells"),
            ("colours", "colors"),
            ("teleports", "teleports"),
        ];
        for (ours, theirs) in keys {
            assert_eq!(counts[ours], facts["counts"][theirs], "{ours}");
        }
        let steps = walk["moves"].as_str().unwrap().chars().map(|letter| match letter {
            'U' => "up\n",
            'D' => "down\n",
            'L' => "left\n",
            _ => "right\n",
        });
        sandbox.write("walk", steps.collect::<String>());
        let metrics = &sandbox.json(0, "run new/quest.ron --inputs walk")["metrics"];
        for key in ["map", "x", "y"] {
            assert_eq!(metrics[key], walk["ends"][key], "{key}");
        }
    }
    sandbox.run(0, "quest export new/quest.ron -o back");
    let maps =
        facts["map_sizes"].as_object().unwrap().keys().map(|name| format!("maps/{name}.csv"));
    for name in maps.chain(["0-colors.csv".to_owned(), "0-teleportations.csv".to_owned()]) {
        let (ours, theirs) =
            (sandbox.read(&format!("back/{name}")), fs::read(data.join(&name)).unwrap());
        assert_eq!(ours.trim_ascii_end(), theirs.trim_ascii_end(), "{name}");
    }
}
