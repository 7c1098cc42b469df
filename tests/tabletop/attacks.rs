//! Attack rolls and damage. A post has armor 15.

use crate::table::{Odds, Table};

const ATTACKS: u32 = 20_000;

/// The damage of all the attacks with a weapon that has these fields.
fn damage(slot: &str, bonus: i32, weapon: &str, defender: &str, feet: i32) -> i64 {
    let attacker = format!(r#"{slot}: (name: "w", bonuses: {:?}, {weapon})"#, [bonus; 100]);
    Table::posts(&attacker, defender, feet).play(ATTACKS / 100).metric("damage.A")
}

#[track_caller]
fn check(bonus: i32, weapon: &str, defender: &str, odds: Odds) {
    odds.assert_sum(ATTACKS, damage("melee", bonus, weapon, defender, 5));
}

const ONE: &str = r#"damage: "1d1", multiplier: 1"#;

#[test]
fn a_roll_that_reaches_the_armor_hits() {
    check(5, ONE, "", Odds::of(11.0 / 20.0, 1));
}

#[test]
fn a_natural_1_misses_and_a_natural_20_hits() {
    check(100, ONE, "", Odds::of(0.95, 1));
    check(-100, ONE, "", Odds::of(0.05, 1));
}

#[test]
fn a_touch_attack_is_against_touch_armor() {
    check(5, &format!("{ONE}, touch: true"), "touch: 10", Odds::of(0.8, 1));
    check(5, ONE, "touch: 10", Odds::of(0.55, 1));
}

#[test]
fn a_confirmed_threat_multiplies_the_damage_but_not_the_extra_dice() {
    let weapon = r#"damage: "1d1+9", threat: 17, multiplier: 3, extra: [(damage: "7")]"#;
    let critical = 0.2 * 0.55;
    check(5, weapon, "", Odds::of(critical, 37).or(Odds::of(0.55 - critical, 17)));
    check(5, weapon, r#"immune: ["critical"]"#, Odds::of(0.55, 17));
}

#[test]
fn by_default_a_20_threatens_double_damage() {
    let critical = 0.05 * 0.95;
    check(100, r#"damage: "1d1""#, "", Odds::of(critical, 2).or(Odds::of(0.95 - critical, 1)));
}

#[test]
fn a_threat_that_misses_is_a_miss() {
    // It takes a 15 to hit, so every hit threatens and nothing else does.
    let odds = Odds::of(0.3 * 0.3, 2).or(Odds::of(0.3 * 0.7, 1));
    check(0, r#"damage: "1d1", threat: 2"#, "", odds);
}

fn d10(kinds: &str) -> String {
    format!(r#"damage: "1d10", multiplier: 1, kinds: [{kinds}]"#)
}

#[test]
fn damage_reduction_comes_off_each_hit_unless_it_is_overcome() {
    let defender = r#"reduction: [(amount: 5, unless: "good and silver or epic")]"#;
    for kinds in ["", r#""good""#] {
        check(100, &d10(kinds), defender, Odds::die(0.95, 10, |face| (face - 5).max(0)));
    }
    for kinds in [r#""Silver", "good""#, r#""epic""#, r#""fire""#] {
        check(100, &d10(kinds), defender, Odds::die(0.95, 10, |face| face));
    }
}

#[test]
fn of_several_reductions_the_best_counts() {
    let defender = r#"reduction: [(amount: 2), (amount: 5, unless: "magic")]"#;
    check(100, &d10(""), defender, Odds::die(0.95, 10, |face| (face - 5).max(0)));
    check(100, &d10(r#""magic""#), defender, Odds::die(0.95, 10, |face| (face - 2).max(0)));
}

#[test]
fn energy_is_resisted_cancelled_or_made_worse() {
    let (fire, resists) = (d10(r#""fire""#), r#"resist: {"fire": 3, "cold": 9}"#);
    check(100, &fire, resists, Odds::die(0.95, 10, |face| (face - 3).max(0)));
    check(100, &fire, r#"vulnerable: ["fire"]"#, Odds::die(0.95, 10, |face| face * 3 / 2));
    assert_eq!(damage("melee", 100, &fire, r#"immune: ["fire"]"#, 5), 0);
}

#[test]
fn extra_dice_meet_their_own_defenses() {
    let extra = r#"[(damage: "1d6", kinds: ["fire"]), (damage: "50", only: "undead")]"#;
    let defender = r#"reduction: [(amount: 10)], resist: {"fire": 2}"#;
    let odds = Odds::die(0.95, 6, |face| (face - 2).max(0));
    check(100, &format!("{ONE}, extra: {extra}"), defender, odds);
}

#[test]
fn a_favored_enemy_is_easier_to_hit_and_takes_more() {
    let hunter = format!(r#"favored: {{"elf": 4}}, melee: {}"#, crate::table::tap(5, 100));
    let dealt = |prey| Table::posts(&hunter, prey, 5).play(ATTACKS / 100).metric("damage.A");
    Odds::of(0.75, 5).assert_sum(ATTACKS, dealt(r#"traits: ["Elf"]"#));
    Odds::of(0.55, 1).assert_sum(ATTACKS, dealt(r#"traits: ["orc"]"#));
}

#[test]
fn each_range_increment_after_the_first_costs_two() {
    let bow = format!("{ONE}, increment: 60, increments: 5");
    for (feet, faces) in [(60, 16.0), (61, 14.0), (180, 12.0), (300, 8.0)] {
        Odds::of(faces / 20.0, 1).assert_sum(ATTACKS, damage("ranged", 10, &bow, "", feet));
    }
    assert_eq!(damage("ranged", 10, &bow, "", 301), 0);
}

#[test]
fn a_blow_lands_only_within_reach() {
    let dealt = |reach: &str, feet| {
        let striker = format!("melee: {}, {reach}", crate::table::tap(5, 100));
        Table::posts(&striker, "", feet).play(ATTACKS / 100).metric("damage.A")
    };
    Odds::of(0.55, 1).assert_sum(ATTACKS, dealt("reach: 15", 15));
    assert_eq!([dealt("reach: 15", 16), dealt("", 6)], [0, 0]);
}
