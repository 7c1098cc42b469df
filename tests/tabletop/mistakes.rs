//! What a wrong tabletop scenario is told.

use tickwright::built_in_games;

use crate::table::Table;

#[test]
fn each_mistake_gets_its_place_and_cause() {
    let monsters = [
        "initative: 2",
        "reach: 0",
        "fly: -10",
        "saves: (reflx: 2)",
        "saves: (will: 5000)",
        r#"reduction: [(amount: -5)]"#,
        r#"reduction: [(amount: 5, unless: "good and")]"#,
        r#"immune: ["acid, cold"]"#,
        r#"resist: {"fire": -1}"#,
        r#"melee: (name: "w", bonuses: [1], damage: "1d6", threat: 21)"#,
        r#"ranged: (name: "w", bonuses: [1], damage: "1d6", increment: 0)"#,
        r#"secondary: [(name: "w", bonuses: [1], damage: "1d")]"#,
        r#"skills: [(name: "s")]"#,
        r#"skills: [(name: "s", damage: "1d6", heal: "1d6")]"#,
        r#"skills: [(name: "s", damage: "0")]"#,
        r#"skills: [(name: "s", heal: "1d6", area: Cone(30))]"#,
        r#"skills: [(name: "s", damage: "1d6", area: Cube(30))]"#,
        r#"skills: [(name: "s", damage: "1d6", area: Cone(0))]"#,
        r#"skills: [(name: "s", damage: "1d6", area: Line(30), range: 60)]"#,
        r#"skills: [(name: "s", damage: "1d6", recharge: "soon")]"#,
        r#"skills: [(name: "s", damage: "1d6", pool: "slots")]"#,
    ];
    let plain = Table::posts("", "", 5).text(9);
    let others = [
        ("Tabletop", "Tabeltop"),
        ("Nearest", "Closest"),
        ("count: 1", "count: 100000"),
        ("(5, 0, 0)", "(2000000, 0, 0)"),
        (r#"name: "B""#, r#"name: "B", player: "lua:orders.lua""#),
    ];
    let texts = (monsters.map(|fields| (fields, Table::posts(fields, "", 5).text(9))).into_iter())
        .chain(others.map(|(right, wrong)| (wrong, plain.replacen(right, wrong, 1))));
    let mut report = String::new();
    for (wrong, text) in texts {
        report += &format!("{wrong}\n");
        for problem in built_in_games().parse(&text, &[], &[]).unwrap_err().problems() {
            let place = problem.place.as_ref().unwrap();
            let (message, under) = (&problem.message, &place.excerpt[place.underline.clone()]);
            report += &format!("    {message}\n    under {under}\n");
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn the_graph_rules_say_what_they_do_not_play() {
    let mut table = Table::posts(r#"fly: 60, skills: [(name: "breath", damage: "6d6")]"#, "", 5);
    table.tactics = "Spread";
    let scenario = built_in_games().parse(&table.text(9), &[], &["rules=Graph"]).unwrap();
    assert_eq!(
        Vec::from_iter(scenario.warnings().iter().map(|warning| &warning.message)),
        [
            "the graph rules ignore this of M0: breath; flight",
            "the graph rules ignore tactics: everybody attacks the weakest"
        ]
    );
}

#[test]
fn the_largest_numbers_overflow_nothing() {
    let (dice, most) = ("1000d1000000+2147483647", i32::MAX);
    let weapon = format!(
        r#"(name: "w", bonuses: [{most}, -{most}], damage: "{dice}", threat: 2, multiplier: 10, increment: 100000)"#
    );
    let giant = format!(
        r#"hp: {most}, armor: -{most}, flat_footed: {most}, speed: {most}, fly: 100000, altitude: 100000,
        regen: {most}, regeneration: (amount: 1000000), vulnerable: ["weapon"], melee: {weapon}, ranged: {weapon},
        skills: [(name: "s", damage: "{dice}", area: Line(100000), recharge: "{dice}"), (name: "h", heal: "{dice}")]"#
    );
    for prefers in ["Melee", "Ranged"] {
        let giant = format!("{giant}, prefers: {prefers}");
        let table = Table::new().a(&giant, [1_000_000; 3]).b(&giant, [-1_000_000; 3]);
        assert!(table.play(60).metric("damage.A") + table.play(60).metric("damage.B") > 0);
    }
}
