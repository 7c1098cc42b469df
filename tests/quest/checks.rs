//! Mistakes in tables and stories, and tables as spreadsheets save them.

use tickwright::{Problem, built_in_games, quest::Quest};

use crate::{
    sandbox::repository,
    support::{WORLD, load},
};

fn lines(problems: &[Problem]) -> String {
    let line = |problem: &Problem| {
        let line = problem.place.as_ref().map_or(0, |place| place.line);
        format!("{}:{line}: {}", problem.file.as_deref().unwrap_or_default(), problem.message)
    };
    problems.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_mistake_names_its_file_row_and_column() {
    let teleport = |row: &str| format!("colour,direction,map,x,y\n{row}");
    let cases = [
        (
            "maps/yard.csv",
            "0,0\n\n0\n0,0".to_owned(),
            "maps/yard.csv:3: row 3, column 2: this row has 1 cell, and the others 2",
        ),
        (
            "maps/yard.csv",
            "0,0\n0,9".to_owned(),
            "maps/yard.csv:2: row 2, column 2: unknown colour 9",
        ),
        (
            "maps/yard.csv",
            "0,0\nx,0".to_owned(),
            "maps/yard.csv:2: row 2, column 1: expected a number from -1 to 32767, found `x`",
        ),
        (
            "maps.csv",
            "name\nhall\ncellar".to_owned(),
            "maps.csv:3: row 3, column 1: maps/cellar.csv: the file does not come with the scenario",
        ),
        (
            "teleports.csv",
            teleport("mat,up,cellar,0,0"),
            "teleports.csv:2: row 2, column 3: there is no map `cellar`",
        ),
        (
            "teleports.csv",
            teleport("mat,up,yard,0,7"),
            "teleports.csv:2: row 2, column 5: 0,7 is outside `yard`, which is 6 by 2",
        ),
        (
            "teleports.csv",
            teleport("rug,up,yard,0,0"),
            "teleports.csv:2: row 2, column 1: unknown colour `rug`",
        ),
    ];
    for (file, text, expected) in cases {
        assert_eq!(lines(load("", &[(file, &text)]).unwrap_err().problems()), expected);
    }
}

#[test]
fn check_warns_of_what_cannot_be_reached_or_set() {
    let story = r##"characters: {"ann": (name: "Ann", look: ["#ffffff"], routine: [(at: "yard:0,0")])},
        hints: [(when: "met_anne", goal: "Go", script: [Set("met_ann")])]"##;
    let scenario =
        load(story, &[("teleports.csv", "colour,direction,map,x,y\nmat,up,hall,4,0")]).unwrap();
    let expected = [
        "teleports.csv:2: row 2, column 4: this teleport leads into a wall, at hall:4,0",
        "scenario.ron:3: nothing sets the flag `met_anne`",
        "maps.csv:3: row 3, column 1: the map `yard` is unreachable",
        "scenario.ron:2: the character `ann` is unreachable",
    ];
    assert_eq!(lines(scenario.warnings()), expected.join("\n"));
}

#[test]
fn the_quests_that_ship_have_no_warnings() {
    for name in ["sample", "overdue"] {
        let scenario =
            built_in_games().load(repository(&format!("scenarios/quest/{name}.ron")), &[]);
        assert_eq!(lines(scenario.unwrap().warnings()), "");
    }
}

#[test]
fn tables_read_the_same_as_a_spreadsheet_saves_them() {
    let atlas = |changed: &[(&str, &str)]| {
        load("", changed).unwrap().game::<Quest>().unwrap().atlas().clone()
    };
    for separator in [";", "\t"] {
        let saved = WORLD.map(|(name, text)| {
            let text = text.replace(',', separator).replace(&format!("Hello{separator}"), "Hello,");
            (
                name,
                format!(
                    "\u{feff}{}",
                    text.replace('\n', &format!("{separator}\r\n\r\n{separator}{separator}\r\n"))
                ),
            )
        });
        assert_eq!(atlas(&saved.each_ref().map(|(name, text)| (*name, text.as_str()))), atlas(&[]));
    }
}

#[test]
fn why_and_shrink_work_on_a_recorded_game() {
    let sandbox = crate::sandbox::Sandbox::new();
    sandbox.write("game.replay", std::fs::read(repository("replays/quest/sample.replay")).unwrap());
    let why = sandbox.json(0, "why game.replay --tick 5 --entity 0 --field y");
    assert_eq!((&why["before"], &why["after"]), (&7.into(), &3.into()));
    assert_eq!(why["causes"][0]["skill"], "teleport");
    sandbox.run(0, "shrink game.replay --until 'map == \"garden\"' -o small.ron --keep-seed");
    let inputs = String::from_utf8(sandbox.read("small.inputs")).unwrap();
    assert_eq!(inputs.split_whitespace().collect::<Vec<_>>(), ["down"; 4]);
}
