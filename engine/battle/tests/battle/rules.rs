//! The edges of the rules, on battles with no luck in them: a `1d1` always rolls 1.

use std::ops::ControlFlow;

use tickwright_core::{Change, Id, Level, Outcome, Recorder, Replay, Simulation, Sweep};

use crate::{games, shipped};

/// Two monsters that always hit, for 10 in melee and for 3 at range, and cannot move.
const DUEL: &str = r#"Battle(
    max_ticks: 50,
    monsters: {
        "A": (hp: 100, armor: 0, speed: 0,
            melee: (name: "club", bonuses: [0], damage: "1d1+9"), ranged: (name: "sling", bonuses: [0], damage: "3d1")),
        "B": (hp: 100, armor: 0, speed: 0,
            melee: (name: "club", bonuses: [0], damage: "1d1+9"), ranged: (name: "sling", bonuses: [0], damage: "3d1")),
    },
    teams: [
        (name: "First", units: [(monster: "A", count: 1, at: (0, 0, 0))]),
        (name: "Second", units: [(monster: "B", count: 1, at: (0, 0, 0))]),
    ],
)"#;

fn duel(overrides: &[&str], ticks: u64) -> Simulation {
    let mut simulation = Simulation::new(&games().parse(DUEL, &[], overrides).unwrap(), 1).unwrap();
    while simulation.tick() < ticks && simulation.step().unwrap() {}
    simulation
}

fn hps(simulation: &Simulation) -> Vec<i64> {
    simulation
        .snapshot()
        .unwrap()
        .entities()
        .filter_map(|entity| entity.get("hp")?.as_int())
        .collect()
}

fn ending(overrides: &[&str]) -> (u64, Outcome) {
    let simulation = duel(overrides, u64::MAX);
    (simulation.tick(), simulation.outcome().unwrap().clone())
}

#[test]
fn ten_feet_is_not_melee_and_a_hundred_is_not_ranged_in_any_direction() {
    for (at, hp) in [
        ("(9, 4, 1)", 90),
        ("(6, 8, 0)", 97),
        ("(0, 0, 10)", 97),
        ("(99, 14, 1)", 97),
        ("(0, 60, 80)", 100),
    ] {
        assert_eq!(hps(&duel(&[&format!("teams.1.units.0.at={at}")], 1)), [hp, hp], "{at}");
    }
}

#[test]
fn a_monster_with_no_melee_weapon_shoots_at_point_blank() {
    assert_eq!(hps(&duel(&["monsters.A.melee=None"], 1)), [90, 97]);
}

#[test]
fn the_target_has_the_lowest_share_of_hp_and_then_the_lowest_id() {
    let rich_and_poor = r#"teams.1.units=[(monster: "B", count: 1, at: (0, 0, 0)), (monster: "A", count: 1, at: (0, 0, 0))]"#;
    // 2000 is struck first for its id, and again at 99% although 100 is the fewer hp.
    assert_eq!(hps(&duel(&[rich_and_poor, "monsters.B.hp=2000"], 2)), [60, 1980, 100]);
}

#[test]
fn the_cap_comes_last_so_regeneration_offsets_damage_and_can_save() {
    assert_eq!(hps(&duel(&["monsters.A.regen=15"], 1)), [100, 90]);
    assert_eq!(hps(&duel(&["monsters.A.regen=6", "monsters.A.hp=5"], 1)), [1, 90]);
}

#[test]
fn a_hit_does_at_least_one_damage() {
    assert_eq!(hps(&duel(&["monsters.A.melee.damage=1d1-50"], 1)), [90, 99]);
}

#[test]
fn only_a_twenty_hits_an_armor_out_of_reach() {
    let overrides =
        ["max_ticks=20000", "monsters.B.armor=99", "monsters.B.hp=1000000", "monsters.A.regen=10"];
    let hits = (1_000_000 - hps(&duel(&overrides, u64::MAX))[1]) / 10;
    assert!((880..=1120).contains(&hits), "{hits}");
}

#[test]
fn the_dying_still_strike_so_both_can_fall() {
    assert_eq!(ending(&[]), (10, Outcome::draw("nobody left standing")));
}

#[test]
fn a_win_in_the_last_tick_is_a_win() {
    assert_eq!(
        ending(&["monsters.B.hp=101", "max_ticks=10"]),
        (10, Outcome::win(1, "last team standing"))
    );
    assert_eq!(
        ending(&["monsters.B.hp=101", "max_ticks=9"]),
        (9, Outcome::draw("max_ticks reached"))
    );
}

#[test]
fn a_battle_that_nobody_can_win_is_a_draw() {
    assert_eq!(
        ending(&["teams.1.units.0.at.2=500", "max_ticks=None"]),
        (1000, Outcome::draw("max_ticks reached"))
    );
}

#[test]
fn a_team_without_enemies_wins_at_once() {
    assert_eq!(ending(&["teams.0.units.0.count=0"]), (1, Outcome::win(1, "last team standing")));
}

#[test]
fn an_unused_monster_and_an_idle_healer_change_no_hash() {
    let healer = r#"monsters.A.heal=(name: "salve", amount: "1d4", below: 1)"#;
    assert_eq!(
        duel(&["monsters.0=(hp: 1, armor: 1, speed: 1)", healer], 5).hash(),
        duel(&[], 5).hash()
    );
}

#[test]
fn more_units_leave_the_others_their_dice() {
    let solar_hp = |overrides: &[&str]| {
        let mut simulation = Simulation::new(&shipped("solar", overrides), 3).unwrap();
        (0..12).map(|_| simulation.step().map(|_| hps(&simulation)[0]).unwrap()).collect::<Vec<_>>()
    };
    let (plain, bystanders) = (
        ["monsters.Solar.regen=0"],
        r#"teams.0.units.1=(monster: "Warlord", count: 3, at: (0, 0, 900))"#,
    );
    assert!(solar_hp(&plain)[11] < 363);
    assert_eq!(solar_hp(&[plain[0], bystanders]), solar_hp(&plain));
}

#[test]
fn healing_improves_the_odds() {
    let wins =
        |overrides| Sweep::new(&shipped("healers", overrides), 0..1000).run().unwrap().wins[0];
    assert!(wins(&[]) > wins(&["monsters.Cleric.heal=None"]) + 100);
}

#[test]
fn the_causes_of_each_change_in_hp_add_up_to_it() {
    let mut simulation = Simulation::new(&shipped("solar_v_furies", &[]), 1).unwrap();
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new()).unwrap();
    let (start, mut solar_hps) = (simulation.snapshot().unwrap(), vec![363]);
    while simulation.tick() < 10 && simulation.step().unwrap() {
        recorder.record(&simulation).unwrap();
        solar_hps.push(hps(&simulation)[0]);
    }
    let (mut added_up, mut skills) = (vec![363], Vec::new());
    let mut replay = Replay::from_bytes(recorder.finish(&simulation).unwrap()).unwrap();
    let visited = replay.for_each_tick(1..=10, |record| {
        let mut hp = added_up[added_up.len() - 1];
        for deed in record.deeds(start.schema())? {
            if let [Change::Add { id, slot, delta }] = deed.changes[..]
                && (id, Some(slot)) == (Id::new(0), start.schema().slot("hp"))
            {
                hp += delta;
                skills.push(deed.skill.to_owned());
            }
        }
        added_up.push(hp);
        Ok(ControlFlow::<()>::Continue(()))
    });
    skills.sort();
    skills.dedup();
    assert_eq!((visited.unwrap(), added_up), (None, solar_hps));
    assert_eq!(skills, ["cap", "ranged", "regenerate"]);
}
