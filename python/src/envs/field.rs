//! A battle as its agents see it, and their actions as orders. docs/python.md gives the layout.

use tickwright::{
    Simulation,
    battle::{Battle, Order, Standing, WeaponView},
};

use super::nearest::{Near, Neighbours};

pub(super) const OWN_FEATURES: usize = 11;
pub(super) const NEIGHBOUR_FEATURES: usize = 11;

const WAIT: usize = 0;
const AUTO: usize = 1;
const FIRST_MOVE: usize = 2;
/// Anticlockwise from east.
const HEADINGS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
const FIRST_ATTACK: usize = FIRST_MOVE + HEADINGS.len();

/// Distances are given in hundreds of feet, which is the reach of a bow.
const PER_FOOT: f32 = 0.01;

struct Kind {
    speed: i32,
    steps: [[i32; 2]; 8],
    reach_squared: u64,
    /// Most hp, armor, speed, melee and ranged damage, each over the battle's greatest.
    traits: [f32; 5],
    heals: bool,
}

pub(super) struct Field {
    kinds: Vec<Kind>,
    neighbours: usize,
    /// The living, in id order. A unit's place here is its row.
    pub(super) units: Vec<Standing>,
    nearest: Neighbours,
    time_spent: f32,
}

impl Field {
    /// `is_played` tells the teams whose units will be observed.
    pub(super) fn new(
        battle: &Battle,
        simulation: &Simulation,
        is_played: &[bool],
        neighbours: usize,
    ) -> Self {
        let mut max_hps = vec![0; battle.kinds().count()];
        Battle::units(simulation).for_each(|unit| max_hps[unit.kind as usize] = unit.max_hp);
        let damage = |weapon: &Option<WeaponView>| {
            weapon.as_ref().map_or(0.0, |WeaponView { bonuses, damage: [least, most], .. }| {
                (bonuses.len() as f32 * (least + most) as f32 / 2.0).max(0.0)
            })
        };
        let kinds = battle.kinds().zip(max_hps).map(|((_, kind), max_hp)| {
            let reach = kind.melee.iter().chain(&kind.ranged).map(|weapon| weapon.reach).max();
            let (melee, ranged) = (damage(&kind.melee), damage(&kind.ranged));
            Kind {
                speed: kind.speed,
                steps: steps(kind.speed),
                reach_squared: reach.unwrap_or(0).pow(2),
                traits: [max_hp as f32, kind.armor as f32, kind.speed as f32, melee, ranged],
                heals: kind.heals,
            }
        });
        let mut kinds = Vec::from_iter(kinds);
        for place in 0..5 {
            let greatest = kinds.iter().map(|kind| kind.traits[place].abs()).fold(1.0, f32::max);
            kinds.iter_mut().for_each(|kind| kind.traits[place] /= greatest);
        }
        let (units, nearest) =
            (Battle::units(simulation).collect(), Neighbours::new(is_played, neighbours));
        Self { kinds, neighbours, units, nearest, time_spent: 0.0 }
    }

    pub(super) fn observation_size(&self) -> usize {
        OWN_FEATURES + 2 * self.neighbours * NEIGHBOUR_FEATURES
    }

    pub(super) fn action_count(&self) -> usize {
        FIRST_ATTACK + 2 * self.neighbours
    }

    pub(super) fn refresh(&mut self, simulation: &Simulation) {
        self.units.clear();
        self.units.extend(Battle::units(simulation));
        self.nearest.find(&self.units);
        self.time_spent = simulation.tick() as f32 / simulation.scenario().max_ticks() as f32;
    }

    /// Fills in a living unit's observation and mask, which start as zeros.
    pub(super) fn observe(&self, row: usize, observation: &mut [f32], mask: &mut [i8]) {
        let (unit, neighbours) = (self.units[row], self.nearest.of(row));
        let (own, others) = observation.split_at_mut(OWN_FEATURES);
        let kind = &self.kinds[unit.kind as usize];
        own[0] = health(&unit);
        own[1..4].copy_from_slice(&unit.at.map(|feet| feet as f32 * PER_FOOT));
        own[4..9].copy_from_slice(&kind.traits);
        (own[9], own[10]) = (kind.heals.into(), self.time_spent);
        for (near, features) in neighbours.iter().zip(others.chunks_exact_mut(NEIGHBOUR_FEATURES)) {
            let Some(other) = near.row().map(|row| &self.units[row]) else { continue };
            let offset = |axis: usize| i64::from(other.at[axis]) - i64::from(unit.at[axis]);
            let [x, y, z] = [0, 1, 2].map(|axis| offset(axis) as f32 * PER_FOOT);
            let distance = (x * x + y * y + z * z).sqrt();
            features[..6].copy_from_slice(&[1.0, health(other), x, y, z, distance]);
            features[6..].copy_from_slice(&self.kinds[other.kind as usize].traits);
        }

        let (plain, aimed) = mask.split_at_mut(FIRST_ATTACK);
        plain[..FIRST_MOVE].fill(1);
        for (allowed, &step) in plain[FIRST_MOVE..].iter_mut().zip(&kind.steps) {
            *allowed = can_step(&unit, step).into();
        }
        let (attacks, approaches) = aimed.split_at_mut(self.neighbours);
        for ((attack, approach), &enemy) in attacks.iter_mut().zip(approaches).zip(neighbours) {
            (*attack, *approach) = (kind.reaches(enemy).into(), kind.can_approach(enemy).into());
        }
    }

    /// The mask of a unit that is out of the battle: one with no action would break sampling.
    pub(super) fn observe_dead(mask: &mut [i8]) {
        mask[WAIT] = 1;
    }

    /// The order for an action of an observed unit; `None` leaves it to the stock rule.
    pub(super) fn order(&self, row: usize, action: usize) -> Option<Order> {
        let unit = &self.units[row];
        let kind = &self.kinds[unit.kind as usize];
        let first_approach = FIRST_ATTACK + self.neighbours;
        let enemy = |place: usize, is_allowed: fn(&Kind, Near) -> bool| {
            let near = self.nearest.of(row)[place];
            near.row().filter(|_| is_allowed(kind, near)).map(|row| &self.units[row])
        };
        let allowed = match action {
            WAIT => None,
            AUTO => return None,
            FIRST_MOVE..FIRST_ATTACK => {
                let step = kind.steps[action - FIRST_MOVE];
                can_step(unit, step).then_some(Order::Move(step))
            }
            _ if action < first_approach => {
                enemy(action - FIRST_ATTACK, Kind::reaches).map(|enemy| Order::Attack(enemy.id))
            }
            _ => enemy(action - first_approach, Kind::can_approach)
                .map(|enemy| Order::approach(unit.at, enemy.at, kind.speed)),
        };
        Some(allowed.unwrap_or(Order::Wait))
    }

    /// For each id below `count`: hp, x, y, z and team, or zeros for the dead.
    pub(super) fn state(&self, count: usize) -> Vec<[f32; 5]> {
        let mut state = vec![[0.0; 5]; count];
        for unit in &self.units {
            let [x, y, z] = unit.at.map(|feet| feet as f32 * PER_FOOT);
            state[unit.id.number() as usize] = [health(unit), x, y, z, unit.team as f32];
        }
        state
    }
}

impl Kind {
    fn reaches(&self, enemy: Near) -> bool {
        enemy.distance_squared() < self.reach_squared
    }

    fn can_approach(&self, enemy: Near) -> bool {
        enemy != Near::NOBODY && self.speed > 0
    }
}

/// The longest move along each of the headings.
fn steps(speed: i32) -> [[i32; 2]; 8] {
    let diagonal = (i64::from(speed).pow(2) / 2).isqrt() as i32;
    HEADINGS.map(|way| way.map(|sign| sign * if way.contains(&0) { speed } else { diagonal }))
}

fn can_step(unit: &Standing, [x, y]: [i32; 2]) -> bool {
    (x != 0 || y != 0) && unit.at[0].checked_add(x).and(unit.at[1].checked_add(y)).is_some()
}

fn health(unit: &Standing) -> f32 {
    unit.hp as f32 / unit.max_hp as f32
}
