//! Saves, spell resistance, areas, recharge, limited uses and healing.

use crate::table::{Odds, POST, Table, assert_near, tap};

const ROUNDS: u32 = 5000;

fn caster(skill: &str) -> String {
    format!(r#"skills: [(name: "s", {skill})]"#)
}

fn dealt(skill: &str, defender: &str) -> i64 {
    Table::posts(&caster(skill), defender, 5).play(ROUNDS).metric("damage.A")
}

#[test]
fn a_save_halves_or_negates() {
    let saves = "saves: (fortitude: 100, reflex: 4, will: -100)";
    let against = |save: &str, more: &str| {
        dealt(&format!(r#"damage: "11", save: (dc: 15, {save})"#), &format!("{saves}, {more}"))
    };
    let half = |saved: f64| Odds::of(saved, 5).or(Odds::of(1.0 - saved, 11));
    half(0.5).assert_sum(ROUNDS, against("kind: Reflex", ""));
    Odds::of(0.5, 11).assert_sum(ROUNDS, against("kind: Reflex, negates: true", ""));
    Odds::of(0.5, 11).assert_sum(ROUNDS, against("kind: Reflex", "evasion: true"));
    // A natural 1 fails, and a natural 20 saves.
    half(0.95).assert_sum(ROUNDS, against("kind: Fortitude", "evasion: true"));
    half(0.05).assert_sum(ROUNDS, against("kind: Will", ""));
}

#[test]
fn a_spell_must_overcome_spell_resistance_and_a_breath_need_not() {
    let spell = r#"damage: "1", caster_level: 10"#;
    Odds::of(0.6, 1).assert_sum(ROUNDS, dealt(spell, "spell_resistance: 19"));
    // The check has no natural 1 or 20.
    assert_eq!(dealt(spell, "spell_resistance: 11"), i64::from(ROUNDS));
    assert_eq!(dealt(spell, "spell_resistance: 31"), 0);
    assert_eq!(dealt(r#"damage: "1""#, "spell_resistance: 31"), i64::from(ROUNDS));
}

#[test]
fn a_ray_must_hit_and_resistance_comes_after_the_save() {
    let ray = r#"damage: "1d20", kinds: ["cold"], touch: 2, save: (kind: Reflex, dc: 11)"#;
    let odds =
        Odds::die(0.65 * 0.5, 20, |face| (face - 4).max(0))
            .or(Odds::die(0.65 * 0.5, 20, |face| (face / 2 - 4).max(0)));
    odds.assert_sum(ROUNDS, dealt(ray, r#"touch: 10, resist: {"cold": 4}"#));
}

/// Which of these posts a skill catches, when it is aimed at one at (20, 0, 0).
fn caught(area: &str, places: &[[i32; 3]]) -> Vec<bool> {
    let user = format!("{POST}, {}", caster(&format!(r#"damage: "1", {area}"#)));
    let mut table = Table::new().a(&user, [0, 0, 0]).b(POST, [20, 0, 0]);
    table.tactics = "Strongest";
    let lesser = POST.replace("2000000000", "1000");
    let played = places.iter().fold(table, |table, &at| table.b(&lesser, at)).play(1);
    (2..).take(places.len()).map(|id| played.lost(id) > 0).collect()
}

#[test]
fn an_area_catches_those_inside_its_edge() {
    let areas: [(_, &[_], &[_]); 4] = [
        (
            "area: Cone(30)",
            &[[30, 0, 0], [15, 15, 0], [15, 0, 15]],
            &[[31, 0, 0], [15, 16, 0], [-5, 0, 0]],
        ),
        ("area: Line(60)", &[[60, 0, 0], [40, 2, 0]], &[[61, 0, 0], [40, 3, 0], [-5, 0, 0]]),
        ("area: Burst(10), range: 20", &[[30, 0, 0], [26, 8, 0]], &[[31, 0, 0], [20, 0, 11]]),
        ("area: Burst(25)", &[[-25, 0, 0]], &[[26, 0, 0]]),
    ];
    for (area, inside, outside) in areas {
        let expected = [vec![true; inside.len()], vec![false; outside.len()]].concat();
        assert_eq!(caught(area, &[inside, outside].concat()), expected, "{area}");
    }
}

#[test]
fn each_victim_of_an_area_saves_for_itself() {
    let cone = r#"damage: "2", area: Cone(30), save: (kind: Reflex, dc: 16)"#;
    let table = Table::posts(&caster(cone), "", 10).b(POST, [15, 0, 0]).b(POST, [20, 0, 0]);
    let played = table.play(ROUNDS);
    for id in 1..=3 {
        Odds::of(0.25, 1).or(Odds::of(0.75, 2)).assert_sum(ROUNDS, played.lost(id));
    }
    assert_ne!(played.lost(1), played.lost(2));
}

#[test]
fn an_area_hurts_friends_so_it_is_used_only_when_that_pays() {
    let lost = |only: &str, enemies| {
        let user =
            format!("{POST}, {}", caster(&format!(r#"damage: "1", area: Cone(30), {only}"#)));
        let table = Table::new().a(&user, [0, 0, 0]).a(POST, [10, 0, 0]);
        let enemy = format!(r#"{POST}, traits: ["evil"]"#);
        let played = (0..enemies).fold(table, |table, _| table.b(&enemy, [20, 0, 0])).play(1);
        [played.lost(1), played.lost(2)]
    };
    assert_eq!([lost("", 2), lost("", 3), lost(r#"only: "evil""#, 1)], [[0, 0], [1, 1], [0, 1]]);
}

#[test]
fn a_breath_returns_after_its_dice_in_rounds() {
    // A wait has mean 2.5 and variance 1.25, so the count has variance rounds × 1.25 / 2.5³.
    let uses = dealt(r#"damage: "1", area: Cone(15), recharge: "1d4""#, "");
    let rounds = f64::from(ROUNDS);
    assert_near(uses, rounds / 2.5, 4.0 * (rounds * 1.25 / 2.5_f64.powi(3)).sqrt());
    assert_eq!(dealt(r#"damage: "1", recharge: "5""#, ""), i64::from(ROUNDS / 5));
}

#[test]
fn uses_run_out_and_a_pool_shares_them() {
    Odds::die(1.0, 6, |face| face).assert_sum(1000, dealt(r#"damage: "1d6", uses: 1000"#, ""));
    let skills = r#"skills: [
        (name: "small", damage: "1", pool: "slots", uses: 3),
        (name: "large", damage: "100", pool: "slots"),
        (name: "own", damage: "10", uses: 2),
    ]"#;
    assert_eq!(Table::posts(skills, "", 5).play(20).metric("damage.A"), 3 * 100 + 2 * 10);
}

/// A healer (0) and its friends (1, 2, 3) of 100,000 hp, who at once lose 90%, 80% and 70% of that.
fn ward(skill: &str, first_friend: &str) -> Table {
    let healer = format!(r#"{POST}, immune: ["fire"], {}"#, caster(&format!("range: 30, {skill}")));
    let friend = |resists: u32, more: &str| {
        format!(r#"hp: 100000, armor: 10, speed: 0, resist: {{"fire": {resists}}}, {more}"#)
    };
    let blast = caster(r#"damage: "90000", kinds: ["fire"], area: Burst(50), uses: 1"#);
    Table::new()
        .a(&healer, [0, 0, 0])
        .a(&friend(0, first_friend), [5, 0, 0])
        .a(&friend(10_000, ""), [5, 0, 0])
        .a(&friend(20_000, ""), [5, 0, 0])
        .b(&format!("{POST}, initiative: 50, {blast}"), [40, 0, 0])
}

fn healed(table: &Table, rounds: u32) -> [i64; 3] {
    let played = table.play(rounds);
    [(1, 90_000), (2, 80_000), (3, 70_000)].map(|(id, wound)| wound - played.lost(id))
}

#[test]
fn healing_goes_to_the_worst_off_while_it_lasts() {
    let [first, second, third] = healed(&ward(r#"heal: "1d8+3", uses: 1000"#, ""), 1100);
    Odds::die(1.0, 8, |face| face + 3).assert_sum(1000, first);
    assert_eq!([second, third], [0, 0]);
    assert_eq!(healed(&ward(r#"heal: "7", targets: 2"#, ""), 1), [7, 7, 0]);
    assert_eq!(healed(&ward(r#"heal: "7", targets: 9"#, r#"immune: ["healing"]"#), 1), [0, 7, 7]);
}

#[test]
fn healing_stops_at_the_maximum_and_waits_for_need() {
    assert_eq!(healed(&ward(r#"heal: "500000", below: 30"#, ""), 9), [90_000, 80_000, 0]);
}

#[test]
fn a_caster_closes_in_if_its_blows_do_more() {
    let after = |damage: u32, rounds| {
        let skill = caster(&format!(r#"damage: "{damage}", range: 300"#));
        let giant = format!("hp: 9, armor: 9, speed: 30, melee: {}, {skill}", tap(5, 20));
        let played = Table::new().a(&giant, [0, 0, 0]).b(POST, [200, 0, 0]).play(rounds);
        (played.field(0, "x").unwrap(), played.lost(1))
    };
    // Its full attack does 11, and a charge less than 1.
    assert_eq!(after(2, 2), (60, 4));
    assert_eq!(after(2, 8).0, 195);
    assert_eq!(after(12, 8), (0, 96));
}

#[test]
fn a_skill_passes_over_those_whom_it_cannot_hurt() {
    let shields = [
        (r#"only: "evil""#, ""),
        (r#"kinds: ["fire"]"#, r#"immune: ["fire"]"#),
        (r#"kinds: ["fire"]"#, r#"resist: {"fire": 7}"#),
        ("caster_level: 5", "spell_resistance: 26"),
    ];
    // With many the team is a tree, and species share bits. From afar the caster must walk up.
    for ((skill, shield), (count, feet)) in
        shields.into_iter().flat_map(|it| [(it, (1, 40)), (it, (40, 150))])
    {
        let skill = caster(&format!(r#"damage: "7", range: 50, {skill}"#));
        let table = Table::new().a(&format!("hp: 9, armor: 9, speed: 30, {skill}"), [0, 0, 0]);
        let table = table.b(&format!(r#"{POST}, traits: ["evil"]"#), [feet, 0, 0]);
        let shield = format!("{POST}, {shield}");
        let played = (0..count).fold(table, |table, y| table.b(&shield, [20, y, 0])).play(5);
        assert_eq!(played.lost(1), if feet == 40 { 35 } else { 21 }, "{skill} {count}");
    }
}
