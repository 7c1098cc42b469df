//! Fast healing, regeneration and dying.

use crate::table::{Odds, POST, Table};

const ROUNDS: u32 = 5000;

/// What a post has lost to a blow of 10 before each of its turns, 11 in 20 of which hit.
fn lost(kinds: &str, defender: &str) -> i64 {
    let weapon =
        format!(r#"name: "w", bonuses: [5], damage: "1d1+9", multiplier: 1, kinds: [{kinds}]"#);
    Table::posts(&format!("initiative: 50, melee: ({weapon})"), defender, 5).play(ROUNDS).lost(1)
}

#[test]
fn fast_healing_works_in_every_turn() {
    let odds = Odds::of(0.55, 10 - 2).or(Odds::of(0.45, -2));
    odds.assert_sum(ROUNDS, lost(r#""fire""#, "regen: 2"));
}

#[test]
fn regeneration_fails_in_the_turn_after_the_damage_that_stops_it() {
    let troll = r#"regeneration: (amount: 2, unless: "acid or fire")"#;
    Odds::of(0.55, 10 - 2).or(Odds::of(0.45, -2)).assert_sum(ROUNDS, lost("", troll));
    Odds::of(0.55, 10).or(Odds::of(0.45, -2)).assert_sum(ROUNDS, lost(r#""fire""#, troll));
}

/// Creature 1 has 5 hp and takes one blow. A post far away keeps the battle going.
fn felled(damage: u32, kinds: &str, victim: &str) -> Table {
    let blow = format!(r#"(name: "blow", damage: "{damage}", kinds: [{kinds}], uses: 1)"#);
    Table::new()
        .a(&format!("{POST}, initiative: 50, skills: [{blow}]"), [0, 0, 0])
        .b(&format!("hp: 5, armor: 10, speed: 0, {victim}"), [5, 0, 0])
        .b(POST, [500, 0, 0])
}

#[test]
fn regeneration_bars_death_unless_it_is_stopped() {
    let troll = r#"constitution: 10, regeneration: (amount: 20, unless: "fire")"#;
    let after = |rounds| felled(100, "", troll).play(rounds);
    assert_eq!((after(4).field(1, "hp"), after(4).metric("down.B")), (Some(-15), 1));
    assert_eq!((after(5).field(1, "hp"), after(5).metric("down.B")), (Some(5), 0));
    assert_eq!(felled(100, r#""fire""#, troll).play(1).field(1, "hp"), None);
}

#[test]
fn the_dying_lose_a_point_each_round_until_they_are_stable_or_dead() {
    // At -5 to -9 hp it takes a 15 to a 19 to be stable, and at -10 it is dead.
    let death = 0.7 * 0.75 * 0.8 * 0.85 * 0.9;
    Odds::of(death, 1)
        .assert_sum(2500, felled(10, "", "constitution: 10").total("deaths.B", 5, 2500));
}

#[test]
fn with_no_constitution_a_creature_is_destroyed_at_0() {
    assert_eq!([4, 5].map(|damage| felled(damage, "", "").play(1).field(1, "hp")), [Some(1), None]);
}

#[test]
fn ferocity_keeps_a_creature_up_while_it_bleeds_to_death() {
    let orc = felled(10, "", "constitution: 10, ferocity: true");
    assert_eq!((orc.play(4).field(1, "hp"), orc.play(4).metric("survivors.B")), (Some(-9), 2));
    assert_eq!(orc.play(5).field(1, "hp"), None);
}

#[test]
fn what_a_weapon_only_overcomes_stops_no_regeneration() {
    let angel =
        r#"reduction: [(amount: 5, unless: "evil")], regeneration: (amount: 2, unless: "evil")"#;
    let odds = Odds::of(0.55, 10 - 2).or(Odds::of(0.45, -2));
    odds.assert_sum(ROUNDS, lost(r#"], overcomes: ["evil""#, angel));
}
