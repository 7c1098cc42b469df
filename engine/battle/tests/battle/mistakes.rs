//! What a wrong scenario is told.

use crate::{games, repository};

fn fight_1() -> String {
    std::fs::read_to_string(repository("scenarios/battle/solar.ron")).unwrap()
}

/// Each problem, with the text that its caret is under.
fn refusal(text: &str) -> String {
    let error = games().parse(text, &[], &[]).unwrap_err();
    let lines = error.problems().iter().map(|problem| {
        let underlined =
            problem.place.as_ref().map(|place| &place.excerpt[place.underline.clone()]);
        format!("{problem}\n    under {underlined:?}\n")
    });
    lines.collect()
}

#[test]
fn each_mistake_gets_its_place_and_cause() {
    let mistakes = [
        ("Battle(", "Batle("),
        ("Battle(", "("),
        ("max_ticks:", "max_tick:"),
        ("armor: 44", "armour: 44"),
        ("armor: 44, ", ""),
        ("hp: 13", "hp: 0"),
        ("hp: 13", "hp: 13.5"),
        ("hp: 13", "hp: \"13\""),
        ("hp: 13", "hp: 99999999999"),
        ("hp: 13", "hp: 99999999999999999999999"),
        ("hp: 13,", "hp: 13"),
        ("hp: 13", "hp 13"),
        ("hp: 13", "hp: 13, HP: 14"),
        ("speed: 20", "speed: -20"),
        ("\"Warlord\": (", "\"Solar\": ("),
        ("\"3d6+18\"", "\"3x6+18\""),
        ("\"1d6\"", "\"1d0\""),
        ("\"shortbow\"", "shortbow"),
        ("\"shortbow\"", "\"shortbow"),
        ("\"shortbow\"", "“shortbow”"),
        ("[6]", "[]"),
        ("[6]", "6"),
        ("[6]", "[6)"),
        ("monster: \"Worg Rider\"", "monster: \"Warg Rider\""),
        ("monster: \"Worg Rider\"", "monster: \"Kobold\""),
        ("count: 9", "count: 10000001"),
        ("count: 9", "count: 9999999"),
        ("count: 9", "count: 9, per_row: 3"),
        ("(150, 0, 0)", "(150, 0)"),
        ("(150, 0, 0)", "(150, 0, 0, 0)"),
        ("(150, 0, 0)", "[150, 0, 0]"),
        ("(0, 10, 0)", "(0, 2000000000, 0)"),
        ("\"Orcs\"", "\"Angels\""),
        ("    ],\n)", "    ],\n"),
    ];
    let report = mistakes.map(|(right, wrong)| {
        format!("{wrong:?} for {right:?}\n    {}", refusal(&fight_1().replacen(right, wrong, 1)))
    });
    let whole_files = [
        "",
        "Battle(monsters: {}, teams: [])",
        r#"Battle(monsters: {}, teams: [(name: "A", units: [])])"#,
    ];
    insta::assert_snapshot!(
        report.concat()
            + &whole_files.map(|text| format!("{text:?}\n    {}", refusal(text))).concat()
    );
}

#[test]
fn all_mistakes_are_reported_at_once_up_to_a_limit() {
    assert_eq!(
        games().parse(&fight_1().replace("1d8", "1d"), &[], &[]).unwrap_err().problems().len(),
        4
    );
    let groups = r#"(monster: "Nobody", count: 1, at: (0, 0, 0)),"#.repeat(20_000);
    let error = games()
        .parse(&fight_1().replacen("units: [", &format!("units: [{groups}"), 1), &[], &[])
        .unwrap_err();
    assert_eq!(error.problems().len(), 51);
}

#[test]
fn letter_case_does_not_matter_in_names_and_dice() {
    let hash = |text: &str| {
        tickwright_core::Sweep::new(&games().parse(text, &[], &[]).unwrap(), 0..5)
            .run()
            .unwrap()
            .hash
    };
    assert_eq!(hash(&fight_1().to_uppercase()), hash(&fight_1()));
    assert_eq!(
        hash(&fight_1().replace("monster: \"Solar\"", "monster: \"solar\"")),
        hash(&fight_1())
    );
}
