//! Whom a team attacks.

use rand_pcg::{
    Pcg32,
    rand_core::{Rng, SeedableRng},
};
use tickwright::Simulation;

use crate::table::{Odds, POST, Played, Table, tap};

fn post(hp: u32) -> String {
    format!("hp: {hp}, armor: 15, speed: 0")
}

/// Creature 0 of A, with these fields, against posts of so many hp at such places.
fn range(tactics: &'static str, shooter: &str, posts: &[(u32, [i32; 3])]) -> Table {
    let mut table = Table::new().a(&format!("{POST}, {shooter}"), [0, 0, 0]);
    table.tactics = tactics;
    posts.iter().fold(table, |table, &(hp, at)| table.b(&post(hp), at))
}

/// More than a team can be without its tree, which must find what a sort does.
#[test]
fn a_crowd_falls_in_the_order_of_the_tactics() {
    let mut dice = Pcg32::seed_from_u64(9);
    let mut below = |limit: u32| dice.next_u32() % limit;
    let posts =
        Vec::from_iter((0..70).map(|_| {
            (1 + below(9), [below(41) as i32 - 20, below(41) as i32 - 20, below(3) as i32])
        }));
    let killer = r#"skills: [(name: "bolt", damage: "10", range: 100)]"#;
    for (tactics, weight) in [("Nearest", 0), ("Strongest", -1)] {
        let mut order = Vec::from_iter(
            posts
                .iter()
                .zip(1..)
                .map(|(&(hp, [x, y, z]), id)| (weight * i64::from(hp), x * x + y * y + z * z, id)),
        );
        order.sort_unstable();
        let scenario = range(tactics, killer, &posts).load(100);
        let mut played = Played(Simulation::new(&scenario, 0).unwrap());
        for (.., id) in order {
            assert!(played.field(id, "hp").is_some(), "{tactics}: {id} fell early");
            played.0.step().unwrap();
            assert_eq!(played.field(id, "hp"), None, "{tactics}: {id}");
        }
    }
}

#[test]
fn the_weakest_has_the_lowest_share_of_its_hp() {
    let skills = r#"skills: [
        (name: "opening", damage: "50", area: Burst(90), uses: 1),
        (name: "bolt", damage: "1", range: 90),
    ]"#;
    let posts = [(1000, [10, 0, 0]), (100, [50, 0, 0]), (500, [20, 0, 0])];
    let played = range("Weakest", skills, &posts).play(8);
    assert_eq!([1, 2, 3].map(|id| played.lost(id) - 50), [0, 7, 0]);
}

#[test]
fn random_targets_are_equally_likely() {
    // Few enemies are listed, and many are drawn from.
    for (count, out_of_range) in [(4, 0), (4, 40)] {
        let near = (0..count).map(|number| (1_000_000, [10 + 10 * number, 0, 0]));
        let posts = Vec::from_iter(near.chain((0..out_of_range).map(|_| (9, [500, 0, 0]))));
        let bolt = r#"skills: [(name: "bolt", damage: "1", range: 90)]"#;
        let played = range("Random", bolt, &posts).play(3000);
        (1..=4).for_each(|id| Odds::of(0.25, 1).assert_sum(3000, played.lost(id)));
    }
}

#[test]
fn spread_shares_out_a_full_attack() {
    let posts = [(1_000_000, [10, 0, 0]), (1_000_000, [20, 0, 0]), (1_000_000, [30, 0, 0])];
    let archer = format!("ranged: {}", tap(5, 7));
    let played = range("Spread", &archer, &posts).play(1000);
    for (id, attacks) in [(1, 3000), (2, 2000), (3, 2000)] {
        Odds::of(0.55, 1).assert_sum(attacks, played.lost(id));
    }
    assert_eq!(range("Nearest", &archer, &posts).play(100).lost(2), 0);
}

#[test]
fn a_full_attack_moves_on_when_its_target_falls() {
    let posts = [(1, [5, 0, 0]), (1, [0, 5, 0]), (1, [-5, 0, 0]), (1, [6, 0, 0])];
    let played = range("Nearest", &format!("melee: {}", tap(100, 20)), &posts).play(1);
    assert_eq!([1, 2, 3, 4].map(|id| played.field(id, "hp")), [None, None, None, Some(1)]);
}
