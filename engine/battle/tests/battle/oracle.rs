//! The rules of docs/battle.md, written the slow and obvious way, with all pairs and wide numbers.
//! The engine must match them at every tick.

use proptest::{prelude::*, test_runner::RngSeed};
use tickwright_core::{Dice, Simulation, Skill, SpawnKey, Tick};

use crate::games;

/// (count, sides, modifier)
type Formula = (u32, u32, i64);

#[derive(Clone, Debug)]
struct Kind {
    hp: i64,
    armor: i64,
    regen: i64,
    speed: i64,
    melee: Option<(Vec<i64>, Formula)>,
    ranged: Option<(Vec<i64>, Formula)>,
    /// (amount, range, below)
    heal: Option<(Formula, i64, i64)>,
}

#[derive(Clone, Debug)]
struct Group {
    kind: usize,
    count: i64,
    at: [i64; 3],
    step: [i64; 3],
    per_row: i64,
    row_step: [i64; 3],
}

#[derive(Clone)]
struct Unit<'a> {
    id: u32,
    key: SpawnKey,
    team: usize,
    kind: &'a Kind,
    hp: i64,
    at: [i64; 3],
}

fn to_ron(kinds: &[Kind], teams: &[Vec<Group>], max_ticks: u64) -> String {
    let dice = |(count, sides, modifier): Formula| format!(r#""{count}d{sides}{modifier:+}""#);
    let point = |[x, y, z]: [i64; 3]| format!("({x}, {y}, {z})");
    let mut text = format!("Battle(max_ticks: {max_ticks}, monsters: {{");
    for (number, Kind { hp, armor, regen, speed, melee, ranged, heal }) in kinds.iter().enumerate()
    {
        text +=
            &format!(r#""M{number}": (hp: {hp}, armor: {armor}, regen: {regen}, speed: {speed}"#);
        for (field, weapon) in [("melee", melee), ("ranged", ranged)] {
            text.extend(weapon.iter().map(|(bonuses, damage)| {
                format!(
                    r#", {field}: (name: "w", bonuses: {bonuses:?}, damage: {})"#,
                    dice(*damage)
                )
            }));
        }
        text.extend(heal.map(|(amount, range, below)| {
            format!(
                r#", heal: (name: "h", amount: {}, range: {range}, below: {below})"#,
                dice(amount)
            )
        }));
        text += "),\n";
    }
    text += "}, teams: [";
    for (number, groups) in teams.iter().enumerate() {
        text += &format!(r#"(name: "T{number}", units: ["#);
        for &Group { kind, count, at, step, per_row, row_step } in groups {
            let [at, step, row_step] = [at, step, row_step].map(point);
            text += &format!(
                r#"(monster: "M{kind}", count: {count}, at: {at}, step: {step}, per_row: {per_row}, row_step: {row_step}),"#
            );
        }
        text += "]),\n";
    }
    text + "])"
}

fn spawn<'a>(kinds: &'a [Kind], teams: &[Vec<Group>]) -> Vec<Unit<'a>> {
    let mut units = Vec::new();
    for (team, groups) in teams.iter().enumerate() {
        for (number, group) in groups.iter().enumerate() {
            for index in 0..group.count {
                let (column, row, kind) =
                    (index % group.per_row, index / group.per_row, &kinds[group.kind]);
                let at = [0, 1, 2].map(|axis| {
                    group.at[axis] + column * group.step[axis] + row * group.row_step[axis]
                });
                let key = SpawnKey::new(&[team as u64, number as u64, index as u64]);
                units.push(Unit { id: units.len() as u32, key, team, kind, hp: kind.hp, at });
            }
        }
    }
    units
}

fn throw(dice: &mut Dice, (count, sides, modifier): Formula) -> i64 {
    ((0..count).map(|_| i64::from(dice.roll(sides))).sum::<i64>() + modifier).max(1)
}

fn play_tick<'a>(units: &[Unit<'a>], tick: &Tick) -> Vec<Unit<'a>> {
    let percents: Vec<i64> = units.iter().map(|unit| 100 * unit.hp / unit.kind.hp).collect();
    let mut next = units.to_vec();
    for (own, unit) in units.iter().enumerate() {
        next[own].hp += unit.kind.regen;
        let is_within = |other: usize, feet: i64| {
            (0..3)
                .map(|axis| i128::from(unit.at[axis] - units[other].at[axis]).pow(2))
                .sum::<i128>()
                < i128::from(feet).pow(2)
        };
        let weakest = |is_linked: &dyn Fn(usize) -> bool| {
            (0..units.len())
                .filter(|&other| is_linked(other))
                .min_by_key(|&other| (percents[other], other))
        };
        let enemy_within =
            |feet| weakest(&|other| units[other].team != unit.team && is_within(other, feet));
        let heal = unit.kind.heal.and_then(|(amount, range, below)| {
            Some((
                amount,
                weakest(&|other| {
                    units[other].team == unit.team
                        && percents[other] < below
                        && is_within(other, range)
                })?,
            ))
        });
        let attack = [("melee", &unit.kind.melee, 10), ("ranged", &unit.kind.ranged, 100)]
            .into_iter()
            .find_map(|(skill, weapon, feet)| Some((skill, weapon.as_ref()?, enemy_within(feet)?)));
        if let Some((amount, ally)) = heal {
            next[ally].hp += throw(&mut tick.dice(unit.key, Skill::new("heal")), amount);
        } else if let Some((skill, (bonuses, damage), enemy)) = attack {
            let mut dice = tick.dice(unit.key, Skill::new(skill));
            let d20s: Vec<i64> = bonuses.iter().map(|_| dice.roll(20).into()).collect();
            for (d20, bonus) in d20s.into_iter().zip(bonuses) {
                if d20 == 20 || d20 + bonus >= units[enemy].kind.armor {
                    next[enemy].hp -= throw(&mut dice, *damage);
                }
            }
        } else if let Some(enemy) = weakest(&|other| units[other].team != unit.team) {
            let [dx, dy] = [0, 1].map(|axis| i128::from(units[enemy].at[axis] - unit.at[axis]));
            let h = ((dx * dx + dy * dy).isqrt()..).find(|h| h * h >= dx * dx + dy * dy).unwrap();
            let t = i128::from(unit.kind.speed).min(h - 5);
            if t > 0 {
                next[own].at = [
                    unit.at[0] + (dx * t / h) as i64,
                    unit.at[1] + (dy * t / h) as i64,
                    unit.at[2],
                ];
            }
        }
    }
    next.iter_mut().for_each(|unit| unit.hp = unit.hp.min(unit.kind.hp));
    next.retain(|unit| unit.hp > 0);
    next
}

/// Returns how many units died.
fn assert_matches(kinds: &[Kind], teams: &[Vec<Group>], seed: u64, max_ticks: u64) -> usize {
    let mut units = spawn(kinds, teams);
    let spawned = units.len();
    let mut simulation =
        Simulation::new(&games().parse(&to_ron(kinds, teams, max_ticks), &[], &[]).unwrap(), seed)
            .unwrap();
    while simulation.step().unwrap() {
        units = play_tick(&units, simulation.world().resource());
        let state = simulation.snapshot().unwrap();
        assert_eq!(simulation.entity_count() as usize, units.len(), "tick {}", state.tick());
        for (entity, Unit { id, hp, at: [x, y, z], .. }) in state.entities().zip(&units) {
            let fields =
                ["hp", "x", "y", "z"].map(|field| entity.get(field).unwrap().as_int().unwrap());
            assert_eq!(
                (entity.id().number(), fields),
                (*id, [*hp, *x, *y, *z]),
                "tick {}",
                state.tick()
            );
        }
        let last_team = units
            .first()
            .map(|unit| unit.team as u32)
            .filter(|&team| units.iter().all(|unit| unit.team as u32 == team));
        let is_over = last_team.is_some() || units.is_empty() || state.tick() == max_ticks;
        assert_eq!(
            simulation.outcome().map(|outcome| outcome.winner),
            is_over.then_some(last_team)
        );
    }
    spawned - units.len()
}

fn kinds() -> impl Strategy<Value = Vec<Kind>> {
    let formula = || (1..4u32, 1..30u32, -6..12i64);
    let weapon =
        || prop::option::weighted(0.7, (prop::collection::vec(-3..15i64, 1..4), formula()));
    let heal = prop::option::weighted(0.2, (formula(), 1..80i64, 1..=100i64));
    let kind = (1..300i64, 5..30i64, 0..3i64, 0..60i64, weapon(), weapon(), heal);
    let kind = kind.prop_map(|(hp, armor, regen, speed, melee, ranged, heal)| Kind {
        hp,
        armor,
        regen,
        speed,
        melee,
        ranged,
        heal,
    });
    prop::collection::vec(kind, 3)
}

fn teams(count_max: i64) -> impl Strategy<Value = Vec<Vec<Group>>> {
    // Multiples of ten stand exactly on the edges of reach.
    let point = |feet: i64| {
        let side = move || {
            prop_oneof![Just(0), -feet..=feet, (-feet / 10..=feet / 10).prop_map(|tens| tens * 10)]
        };
        [side(), side(), side()]
    };
    let group = (0..3usize, 1..count_max, point(150), point(12), 1..12i64, point(12));
    let group = group.prop_map(|(kind, count, at, step, per_row, row_step)| Group {
        kind,
        count,
        at,
        step,
        per_row,
        row_step,
    });
    prop::collection::vec(prop::collection::vec(group, 1..3), 1..7)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn skirmishes_match(kinds in kinds(), teams in teams(5), seed: u64) {
        assert_matches(&kinds, &teams, seed, 40);
    }

    #[test]
    fn battles_of_hundreds_match(kinds in kinds(), teams in teams(70), seed: u64) {
        assert_matches(&kinds, &teams, seed, 12);
    }
}

fn soldiers() -> [Kind; 3] {
    let weapon = Some((vec![8, 3], (1, 8, 2)));
    let swordsman = Kind {
        hp: 400,
        armor: 15,
        regen: 1,
        speed: 30,
        melee: weapon.clone(),
        ranged: None,
        heal: None,
    };
    let archer = Kind { hp: 90, ranged: weapon, ..swordsman.clone() };
    [swordsman.clone(), archer, Kind { heal: Some(((2, 8, 0), 25, 90)), ..swordsman }]
}

/// One square of each kind for each team, `spacing` feet between neighbours.
fn squares(corners: &[[i64; 3]], side: i64, spacing: i64) -> Vec<Vec<Group>> {
    let group = |at, kind| Group {
        kind,
        count: side * side,
        at,
        step: [spacing, 0, 0],
        per_row: side,
        row_step: [0, spacing, 0],
    };
    corners.iter().map(|&at| (0..3).map(|kind| group(at, kind)).collect()).collect()
}

#[test]
fn thousands_match_mingled_facing_and_crowded() {
    let layouts = [
        squares(&[[0, 0, 0], [7, 7, 3]], 19, 15),
        squares(&[[0, 0, 0], [160, 0, 0], [0, 160, 40]], 16, 5),
        squares(&[[0, 0, 0], [99, 0, 0], [0, 100, 0]], 16, 0),
    ];
    for teams in layouts {
        assert!(assert_matches(&soldiers(), &teams, 1, 7) > 0);
    }
}

#[test]
fn a_thousand_teams_of_one_match() {
    let alone = |index: i64| Group {
        kind: index as usize % 3,
        count: 1,
        at: [index % 30 * 9, index / 30 * 9, 0],
        step: [0; 3],
        per_row: 1,
        row_step: [0; 3],
    };
    let teams: Vec<_> = (0..1000).map(|index| vec![alone(index)]).collect();
    assert!(assert_matches(&soldiers(), &teams, 1, 8) > 0);
}

#[test]
fn the_largest_numbers_match() {
    let (least, most) = (i64::from(i32::MIN), i64::from(i32::MAX));
    let weapon = |bonus, modifier| Some((vec![bonus; 100], (20, 1_000_000, modifier)));
    let giant = Kind {
        hp: most,
        armor: most,
        regen: most,
        speed: most,
        melee: weapon(most, most),
        ranged: weapon(least, -most),
        heal: None,
    };
    let kinds = [
        // Two that can reach each other in one step would swap places for ever.
        Kind { speed: 0, ..giant.clone() },
        Kind { armor: least, ranged: None, ..giant.clone() },
        Kind { heal: Some(((1, 1, most), most, 100)), ..giant },
    ];
    for side in [1, 4] {
        let teams = squares(
            &[[least, least, 0], [most, most, 0], [least, most, least], [most, least, most]],
            side,
            0,
        );
        assert!(assert_matches(&kinds, &teams, 1, 12) > 0);
    }
}
