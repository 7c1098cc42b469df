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

#[test]
fn a_quote_that_is_never_closed_swallows_no_rows() {
    let read = |rows: &str| {
        load("", &[("teleports.csv", &format!("colour,direction,map,x,y,when,refusal\n{rows}"))])
    };
    for later in ["", "\n", "\nmat,up,yard,0,0\n", "\nmat,up,yard,0,0,,\"Shut, too\"\n", "\"\"\n"] {
        let error = read(&format!("mat,right,yard,1,1,,\"Locked{later}")).unwrap_err();
        assert_eq!(
            lines(error.problems()),
            "teleports.csv:2: row 2, column 7: this cell's opening quote is never closed"
        );
    }
    let sound = read("mat,right,yard,1,1,\"\",\"Two\n\"\"lines\"\"\"\nmat,up,yard,0,0,,A 5\" nail")
        .unwrap();
    let teleports = &sound.game::<Quest>().unwrap().atlas().teleports;
    assert_eq!([&teleports[0].refusal, &teleports[1].refusal], ["Two\n\"lines\"", "A 5\" nail"]);
}

#[test]
fn a_column_that_nothing_reads_is_warned_of() {
    let table = "colour,direction,map,x,y,wen,X,spare\nmat,right,yard,1,1,night,2,";
    let scenario = load("", &[("teleports.csv", table)]).unwrap();
    let expected = [
        "teleports.csv:1: row 1, column 6: this column is ignored: the heading `wen` is unknown",
        "teleports.csv:1: row 1, column 7: this column is ignored: an earlier one has the heading `X`",
    ];
    assert_eq!(lines(scenario.warnings()), expected.join("\n"));
    assert_eq!(scenario.warnings()[0].help.as_deref(), Some("did you mean `when`?"));
}

#[test]
fn only_a_name_for_each_column_is_a_maps_heading() {
    let read = |first: &str| load("", &[("maps/yard.csv", &format!("{first}\n0,0\n0,0"))]);
    assert_eq!(read("a0,a1").unwrap().game::<Quest>().unwrap().atlas().maps[1].height, 2);
    for first in ["yard", "a,b,c", "wall,wall"] {
        assert!(lines(read(first).unwrap_err().problems()).starts_with("maps/yard.csv:1: row 1"));
    }
}

#[test]
fn no_file_of_the_computer_takes_the_place_of_another() {
    let read = |first: &str, second: &str| {
        load(&format!("computer: (files: [(path: {first}), (path: {second})])"), &[])
    };
    let (file, inner, folder) = (r#""/a", text: "x""#, r#""/a/b/c", text: "y""#, r#""/a/""#);
    for (first, second) in [(file, inner), (inner, file), (file, folder), (folder, file)] {
        let error = read(first, second).unwrap_err();
        assert_eq!(error.problems()[0].message, "/a cannot be both a file and a folder");
    }
    assert_eq!(read(file, file).unwrap_err().problems()[0].message, "/a is listed twice");
    read(inner, folder).unwrap();
}

#[test]
fn check_warns_of_a_dialog_whose_target_is_out_of_reach() {
    let warnings = |dialog: &str, hall: &str| {
        let story = format!("dialogs: [({dialog}, script: [Tell(\"Hi\")])]");
        lines(load(&story, &[("maps/hall.csv", hall)]).unwrap().warnings())
    };
    let (near, far) = ("0,2\n3,1", "0,2,1\n1,1,3");
    assert_eq!(warnings(r#"colours: ["sign"], map: "hall""#, near), "");
    for (dialog, hall, why) in [
        (r#"colours: ["sign"]"#, far, "the hero cannot get next to any cell of its colours"),
        (r#"colours: ["sign"], map: "yard""#, near, "its map has none of its colours"),
        (r#"at: "hall:0,1", map: "yard""#, near, "its place is not on its map"),
    ] {
        assert_eq!(
            warnings(dialog, hall),
            format!("scenario.ron:2: this dialog is never played: {why}")
        );
    }
}

#[test]
fn check_warns_of_a_character_who_never_leaves_the_only_way() {
    let warnings = |routine: &str| {
        let story = format!(
            r##"characters: {{"bo": (name: "Bo", look: ["#ffffff"], routine: [{routine}])}}"##
        );
        load(&story, &[]).unwrap().warnings().to_vec()
    };
    for cell in ["hall:3,0", "hall:2,0"] {
        let found = warnings(&format!("(at: \"{cell}\")"));
        assert_eq!(lines(&found), "maps.csv:3: row 3, column 1: the map `yard` is unreachable");
        assert!(found[0].help.as_ref().unwrap().ends_with(&format!("`bo` at {cell}")));
    }
    for routine in [
        r#"(at: "hall:1,0")"#,
        r#"(at: "hall:3,0", wander: 2)"#,
        r#"(when: "night", at: "hall:3,0")"#,
        r#"(when: "night", at: "nowhere"), (at: "hall:3,0")"#,
    ] {
        assert_eq!(lines(&warnings(routine)), "", "{routine}");
    }
}
