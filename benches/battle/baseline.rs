//! The graph rules as the fastest plain loop that we can write: arrays in id order, one sequential
//! generator, 32-bit arithmetic with no overflow checks, and no ECS, diffs, hashes or recording.
//! For armies it borrows the engine's own spatial search, the best that we have.

use std::{cell::Cell, ops::Range};

use rand_pcg::{Pcg32, rand_core::Rng};

use crate::{
    formula::Formula,
    reach::Rank,
    scenario::{BattleFile, Formation, WeaponEntry},
    sites::{Arms, Links, Site, Sites},
};

/// Up to this many units, trying all pairs is faster than the search.
const ALL_PAIRS_UNITS: usize = 40;

struct Weapon {
    bonuses: Vec<i32>,
    damage: Formula,
}

struct Kind {
    hp: i32,
    armor: i32,
    regen: i32,
    speed: i32,
    melee: Option<Weapon>,
    ranged: Option<Weapon>,
    arms: Arms,
}

#[derive(Clone, Copy)]
struct Unit {
    at: [i32; 3],
    /// Where it will be when the tick ends.
    next: [i32; 2],
    hp: i32,
    /// Its place in the array stands in for its id, since the order is kept.
    rank: Rank,
    melee: Rank,
    ranged: Rank,
    kind: u32,
    team: u32,
}

pub struct Baseline {
    kinds: Vec<Kind>,
    start: Vec<Unit>,
    start_teams: Vec<Range<usize>>,
    units: Vec<Unit>,
    teams: Vec<Range<usize>>,
    sites: Sites,
    generator: Pcg32,
}

impl Baseline {
    pub fn new(scenario: &str) -> Self {
        let body = &scenario[scenario.find("Battle(").expect("a battle") + "Battle".len()..];
        // These two fields are the engine's, and `expect` comes last.
        let lines = body.lines().take_while(|line| !line.contains("expect:") && *line != ")");
        let body = Vec::from_iter(lines.filter(|line| !line.contains("max_ticks")).chain([")"]));
        let options = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        let file: BattleFile = options.from_str(&body.join("\n")).expect("a valid scenario");
        let weapon = |entry: &WeaponEntry| Weapon {
            bonuses: entry.bonuses.iter().map(|&bonus| bonus as i32).collect(),
            damage: Formula::parse(&entry.damage).expect("valid dice"),
        };
        let kinds = file.monsters.values().map(|entry| Kind {
            hp: entry.hp as i32,
            armor: entry.armor as i32,
            regen: entry.regen as i32,
            speed: entry.speed as i32,
            melee: entry.melee.as_ref().map(weapon),
            ranged: entry.ranged.as_ref().map(weapon),
            arms: Arms::of(entry.melee.is_some(), entry.ranged.is_some()),
        });
        let kinds: Vec<Kind> = kinds.collect();
        let (mut start, mut start_teams) = (Vec::new(), Vec::new());
        for team in &file.teams {
            let first = start.len();
            for group in &team.units {
                let kind = file
                    .monsters
                    .keys()
                    .position(|name| *name == group.monster)
                    .expect("a known monster");
                let narrow = |point: [i64; 3]| point.map(|feet| feet as i32);
                let formation = Formation {
                    count: group.count as u32,
                    at: narrow(group.at),
                    step: narrow(group.step),
                    per_row: group.per_row.map_or(u32::MAX, |units| units as u32),
                    row_step: narrow(group.row_step.unwrap_or_default()),
                };
                for at in (0..formation.count).map(|index| narrow(formation.place(index))) {
                    let (rank, hp, nobody) =
                        (Rank::new(100, start.len() as u32), kinds[kind].hp, Rank::NOBODY);
                    start.push(Unit {
                        at,
                        next: [at[0], at[1]],
                        hp,
                        rank,
                        melee: nobody,
                        ranged: nobody,
                        kind: kind as u32,
                        team: start_teams.len() as u32,
                    });
                }
            }
            start_teams.push(first..start.len());
        }
        let (units, teams, sites) = Default::default();
        Self { kinds, start, start_teams, units, teams, sites, generator: Pcg32::new(1, 1) }
    }

    /// Plays one battle, and returns the winning team and the number of ticks.
    pub fn fight(&mut self, max_ticks: u64) -> (Option<usize>, u64) {
        self.units.clone_from(&self.start);
        self.teams.clone_from(&self.start_teams);
        for tick in 1..=max_ticks {
            if self.units.len() <= ALL_PAIRS_UNITS {
                self.link_all_pairs();
            } else {
                self.link_by_search();
            }
            self.act();
            self.merge();
            let mut standing = self.teams.iter().enumerate().filter(|(_, team)| !team.is_empty());
            if let (winner, None) = (standing.next(), standing.next()) {
                return (winner.map(|(team, _)| team), tick);
            }
        }
        (None, max_ticks)
    }

    fn link_all_pairs(&mut self) {
        for team in &self.teams[..self.teams.len() - 1] {
            let (own, later) = self.units[team.start..].split_at_mut(team.len());
            for unit in own {
                for enemy in &mut *later {
                    let sides = [0, 1, 2].map(|axis| unit.at[axis].wrapping_sub(enemy.at[axis]));
                    let distance = sides
                        .iter()
                        .fold(0i32, |sum, &side| sum.wrapping_add(side.wrapping_mul(side)));
                    unit.melee = unit.melee.weakest(enemy.rank, distance < 100);
                    unit.ranged = unit.ranged.weakest(enemy.rank, distance < 10_000);
                    enemy.melee = enemy.melee.weakest(unit.rank, distance < 100);
                    enemy.ranged = enemy.ranged.weakest(unit.rank, distance < 10_000);
                }
            }
        }
    }

    fn link_by_search(&mut self) {
        let units = Cell::from_mut(&mut self.units[..]).as_slice_of_cells();
        let alone = |unit: Unit| Site {
            at: unit.at,
            team: unit.team,
            weakest: unit.rank,
            arms: self.kinds[unit.kind as usize].arms,
        };
        let links =
            self.sites.link(units.iter().map(Cell::get).map(alone), self.teams.len(), usize::MAX);
        for (unit, Links { melee, ranged, .. }) in units.iter().zip(links) {
            unit.update(|unit| Unit { melee, ranged, ..unit });
        }
    }

    fn act(&mut self) {
        let (units, kinds, mut generator) =
            (&mut self.units[..], &self.kinds[..], self.generator.clone());
        let mut roll = |sides: u32| {
            (((u64::from(generator.next_u32()) * u64::from(sides)) >> 32) as i32).wrapping_add(1)
        };
        for team in &self.teams {
            let mut weakest = None;
            for index in team.clone() {
                let unit = units[index];
                let kind = &kinds[unit.kind as usize];
                let (weapon, target) = match (&kind.melee, &kind.ranged) {
                    (Some(weapon), _) if unit.melee != Rank::NOBODY => {
                        (weapon, unit.melee.id() as usize)
                    }
                    (_, Some(weapon)) if unit.ranged != Rank::NOBODY => {
                        (weapon, unit.ranged.id() as usize)
                    }
                    _ => {
                        let enemies = units[..team.start].iter().chain(&units[team.end..]);
                        let target = *weakest.get_or_insert_with(|| {
                            enemies.fold(Rank::NOBODY, |rank, enemy| rank.min(enemy.rank))
                        });
                        units[index].next =
                            approach(unit.at, units[target.id() as usize].at, kind.speed);
                        continue;
                    }
                };
                let armor = kinds[units[target].kind as usize].armor;
                let hits = weapon.bonuses.iter().fold(0u32, |hits, &bonus| {
                    let d20 = roll(20);
                    hits.wrapping_add(u32::from((d20 == 20) | (d20.wrapping_add(bonus) >= armor)))
                });
                for _ in 0..hits {
                    let Formula { count, sides, bonus } = weapon.damage;
                    let damage = (0..count).fold(bonus, |sum, _| sum.wrapping_add(roll(sides)));
                    units[target].hp = units[target].hp.wrapping_sub(damage.max(1));
                }
            }
        }
        self.generator = generator;
    }

    /// Regenerates, moves, buries the dead, and ranks the rest for the next tick.
    fn merge(&mut self) {
        let mut kept = 0usize;
        for team in &mut self.teams {
            let first = kept;
            for index in team.clone() {
                let unit = self.units[index];
                let kind = &self.kinds[unit.kind as usize];
                let hp = unit.hp.wrapping_add(kind.regen).min(kind.hp);
                if hp > 0 {
                    let percent = if hp == kind.hp {
                        100
                    } else {
                        (hp as u32).wrapping_mul(100) / kind.hp as u32
                    };
                    let (at, rank) =
                        ([unit.next[0], unit.next[1], unit.at[2]], Rank::new(percent, kept as u32));
                    self.units[kept] =
                        Unit { at, hp, rank, melee: Rank::NOBODY, ranged: Rank::NOBODY, ..unit };
                    kept = kept.wrapping_add(1);
                }
            }
            *team = first..kept;
        }
        self.units.truncate(kept);
    }
}

fn approach(from: [i32; 3], to: [i32; 3], speed: i32) -> [i32; 2] {
    let [dx, dy] = [0, 1].map(|axis| to[axis].wrapping_sub(from[axis]));
    let squared = dx.wrapping_mul(dx).wrapping_add(dy.wrapping_mul(dy));
    let root = f64::from(squared).sqrt() as i32;
    let distance = root.wrapping_add(i32::from(root.wrapping_mul(root) < squared));
    let feet = speed.min(distance.wrapping_sub(5));
    if feet <= 0 {
        return [from[0], from[1]];
    }
    [
        from[0].wrapping_add(dx.wrapping_mul(feet) / distance),
        from[1].wrapping_add(dy.wrapping_mul(feet) / distance),
    ]
}
