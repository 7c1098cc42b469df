//! Who takes to the air, how high, and for how long.

use crate::table::{POST, Table, tap};

const BREATH: &str = r#"name: "breath", damage: "40", kinds: ["fire"], area: Cone(40)"#;

fn drake(skill: &str, more: &str) -> String {
    let body =
        format!("hp: 1000, armor: 15, speed: 30, fly: 200, initiative: 50, melee: {}", tap(5, 20));
    format!("{body}, skills: [({skill})], {more}")
}

fn brute(more: &str) -> String {
    format!("hp: 100000, armor: 15, speed: 30, melee: {}, {more}", tap(5, 1))
}

/// The flier's height after ten rounds, and whether it has been hurt.
fn outcome(flier: &str, foe: &str) -> (i64, bool) {
    let played = Table::new().a(flier, [0, 0, 0]).b(foe, [60, 0, 0]).play(10);
    (played.field(0, "z").unwrap(), played.lost(0) > 0)
}

#[test]
fn a_flier_keeps_above_those_who_cannot_answer() {
    let breath = format!(r#"{BREATH}, recharge: "3""#);
    assert_eq!(outcome(&drake(&breath, ""), &brute("")), (30, false));
    assert_eq!(
        outcome(&drake(&breath.replace("Cone(40)", "Cone(15)"), ""), &brute("")),
        (15, false)
    );
    assert_eq!(outcome(&drake(&breath, "prefers: Melee"), &brute("")), (0, true));
    let bow = format!("ranged: {}", tap(5, 1));
    for answer in ["fly: 30", "reach: 30", &bow, r#"immune: ["fire"]"#, "regen: 13"] {
        assert_eq!(outcome(&drake(&breath, ""), &brute(answer)), (0, true), "{answer}");
    }
    // A tenth of its blows is 1.1 a round.
    let zap = |damage| drake(&format!(r#"name: "zap", damage: "{damage}", range: 90"#), "");
    assert_eq!([1, 2].map(|damage| outcome(&zap(damage), &brute("")).0), [0, 30]);
}

#[test]
fn a_flier_comes_down_rather_than_idle() {
    for limit in [r#"recharge: "600""#, "uses: 1"] {
        let flier = drake(&format!("{BREATH}, {limit}"), "prefers: Ranged");
        assert!(outcome(&flier, &brute("")).1, "{limit}");
    }
    // Its breath would catch its friend.
    let foe = format!("{POST}, melee: {}", tap(5, 1));
    let table = Table::new().a(&drake(BREATH, ""), [0, 0, 0]).a(POST, [60, 0, 0]);
    let played = table.b(&foe, [60, 0, 0]).play(10);
    assert!(played.lost(2) > 50, "{}", played.lost(2));
}

#[test]
fn altitude_is_above_the_enemy_and_within_range() {
    let archer = |more: &str| {
        let bow = tap(5, 20).replace(')', ", increment: 50, increments: 1)");
        format!("{POST}, fly: 60, ranged: {bow}, {more}")
    };
    let height = |flier: &str, foe: &str, [start, level]: [i32; 2]| {
        let played = Table::new().a(flier, [0, 0, start]).b(foe, [20, 0, level]).play(30);
        assert!(played.metric("damage.A") > 100);
        played.field(0, "z").unwrap()
    };
    assert_eq!(height(&archer(""), POST, [500, 500]), 530);
    assert_eq!(height(&archer(""), POST, [0, 100]), 130);
    assert_eq!(height(&archer(""), POST, [0, -100]), -70);
    assert_eq!(height(&archer("altitude: 200"), POST, [0, 0]), 50);
    assert_eq!(height(&drake(BREATH, "prefers: Ranged, altitude: 200"), POST, [0, 0]), 40);
    assert_eq!(height(&archer(""), &archer(""), [500, 500]), 530);
}
