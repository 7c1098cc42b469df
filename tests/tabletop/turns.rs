//! The order of play, movement and flight.

use crate::table::{Odds, POST, Table, tap};

const RUNS: u32 = 3000;

/// One of 1 hp, who kills with a skill that cannot miss.
fn duelist(initiative: i32) -> String {
    let skills = r#"[(name: "stab", damage: "5")]"#;
    format!("hp: 1, armor: 10, speed: 0, initiative: {initiative}, skills: {skills}")
}

#[test]
fn the_higher_initiative_acts_first_and_the_slain_do_not_strike_back() {
    // With +4, and the tie, A is second only if B rolls 5 more: 15 + 14 + ... + 1 of 400 pairs.
    for (bonus, chance) in [(0, 0.5), (4, 1.0 - 120.0 / 400.0), (19, 1.0)] {
        let table = Table::new().a(&duelist(bonus), [0, 0, 0]).b(&duelist(0), [5, 0, 0]);
        Odds::of(chance, 1).assert_sum(RUNS, table.wins_of_a(RUNS));
    }
}

#[test]
fn a_creature_is_flat_footed_until_its_first_turn() {
    let dealt = |initiative: i32| {
        let striker = format!("initiative: {initiative}, melee: {}", tap(5, 100));
        Table::posts(&striker, "flat_footed: 11", 5).total("damage.A", 2, 50)
    };
    Odds::of((0.75 + 0.55) / 2.0, 1).assert_sum(10_000, dealt(50));
    Odds::of(0.55, 1).assert_sum(10_000, dealt(-50));
}

/// It acts first, has four attacks at +5, and a speed of 30.
fn runner(more: &str) -> String {
    format!("hp: 1000, armor: 15, speed: 30, initiative: 50, melee: {}, {more}", tap(5, 4))
}

#[test]
fn a_step_leaves_a_full_attack_and_a_move_leaves_one() {
    let dealt = |more, feet| {
        Table::new().a(&runner(more), [0, 0, 0]).b(POST, [feet, 0, 0]).total("damage.A", 1, RUNS)
    };
    Odds::of(0.55, 1).assert_sum(4 * RUNS, dealt("", 10));
    Odds::of(0.55, 1).assert_sum(RUNS, dealt("", 14));
    // From 10 ft to twice its speed it charges, at +2.
    Odds::of(0.65, 1).assert_sum(RUNS, dealt("", 65));
    Odds::of(0.65, 1).assert_sum(4 * RUNS, dealt("pounce: true", 15));
    let far = Table::new().a(&runner(""), [0, 0, 0]).b(POST, [66, 0, 0]);
    assert_eq!((far.total("damage.A", 1, 50), far.play(1).field(0, "x")), (0, Some(60)));
}

#[test]
fn a_charge_costs_two_armor_until_the_next_turn() {
    let guard = format!("{POST}, melee: {}", tap(5, 100));
    let table = Table::new().a(&runner(""), [0, 0, 0]).b(&guard, [40, 0, 0]);
    Odds::of((0.65 + 0.55) / 2.0, 1).assert_sum(20_000, table.total("damage.B", 2, 100));
}

#[test]
fn closing_in_on_a_longer_reach_draws_one_attack() {
    // The guard's own turn comes first, with nobody in reach.
    let taken = |reach: u32, runs| {
        let guard = format!("{POST}, reach: {reach}, initiative: 100, melee: {}", tap(5, 4));
        Table::new().a(&runner(""), [0, 0, 0]).b(&guard, [40, 0, 0]).total("damage.B", 1, runs)
    };
    Odds::of(0.65, 1).assert_sum(RUNS, taken(10, RUNS));
    assert_eq!(taken(5, 50), 0);
}

#[test]
fn shooting_within_reach_draws_one_attack_a_round() {
    let archer = format!("{POST}, initiative: -50, ranged: {}", tap(0, 1));
    let guard = format!("{POST}, melee: {}", tap(5, 1));
    let table = Table::new().a(&archer, [0, 0, 0]).a(&archer, [0, 0, 0]).b(&guard, [5, 0, 0]);
    // Its own attack, and one of opportunity for the two archers.
    Odds::of(0.55, 1).assert_sum(2 * RUNS, table.play(RUNS).metric("damage.B"));
}

#[test]
fn only_so_many_can_strike_one_creature() {
    for (space, room) in [(5, 8), (10, 12)] {
        let striker = format!("{POST}, melee: {}", tap(5, 1));
        let crowd = (0..20).fold(Table::new(), |table, _| table.a(&striker, [0, 0, 0]));
        let table = crowd.b(&format!("{POST}, space: {space}"), [5, 0, 0]);
        Odds::of(0.55, 1).assert_sum(room * 500, table.play(500).metric("damage.A"));
    }
}

#[test]
fn a_flying_archer_is_beyond_a_walkers_blows_but_not_a_fliers_or_a_bow() {
    let archer = format!("{POST}, initiative: 50, fly: 60, ranged: {}", tap(5, 10));
    let against = |more: &str| {
        let foe = format!("hp: 1000000, armor: 15, speed: 30, melee: {}, {more}", tap(5, 20));
        Table::new().a(&archer, [0, 0, 0]).b(&foe, [20, 0, 0]).play(501)
    };
    let walker = against("");
    assert_eq!((walker.field(0, "z"), walker.metric("damage.B")), (Some(30), 0));
    // Its climb left it one shot in the first round.
    Odds::of(0.55, 1).assert_sum(5001, walker.metric("damage.A"));
    let bow = format!("ranged: {}", tap(0, 10));
    Odds::of(0.3, 1).assert_sum(5010, against(&bow).metric("damage.B"));
    // A charge, and then a full attack and one of opportunity in each round.
    Odds::of(0.55, 1).assert_sum(1 + 500 * 21, against("fly: 60").metric("damage.B"));
}
