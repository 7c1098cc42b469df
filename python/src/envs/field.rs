//! A battle as its agents see it, and their actions as orders. docs/python.md gives the layout.

use tickwright::{
    Simulation,
    battle::{Battle, Order, Standing, WeaponView},
};

use super::nearest::{Near, Tree};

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
    /// Along each axis, for a diagonal move.
    diagonal: i32,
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
    /// By team.
    trees: Vec<Tree>,
    /// For each row that has been observed, its nearest enemies.
    enemies: Vec<Near>,
    allies: Vec<Near>,
    time_spent: f32,
}

impl Field {
    pub(super) fn new(battle: &Battle, simulation: &Simulation, neighbours: usize) -> Self {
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
                diagonal: (i64::from(kind.speed).pow(2) / 2).isqrt() as i32,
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
        let trees = simulation.scenario().sides().iter().map(|_| Tree::default()).collect();
        let (units, enemies, allies) = (vec![], vec![], vec![Near::NOBODY; neighbours]);
        let mut field = Self { kinds, neighbours, units, trees, enemies, allies, time_spent: 0.0 };
        field.refresh(simulation);
        field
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
        self.trees.iter_mut().for_each(Tree::clear);
        for (row, unit) in (0..).zip(&self.units) {
            self.trees[unit.team as usize].add(row, unit.at);
        }
        self.trees.iter_mut().for_each(Tree::arrange);
        self.enemies.clear();
        self.enemies.resize(self.units.len() * self.neighbours, Near::NOBODY);
        self.time_spent = simulation.tick() as f32 / simulation.scenario().max_ticks() as f32;
    }

    /// Fills in a living unit's observation and mask, which start as zeros.
    pub(super) fn observe(&mut self, row: usize, observation: &mut [f32], mask: &mut [i8]) {
        let (unit, count) = (self.units[row], self.neighbours);
        let enemies = &mut self.enemies[row * count..][..count];
        self.allies.fill(Near::NOBODY);
        for (team, tree) in (0..).zip(&self.trees) {
            let best = if team == unit.team { &mut self.allies[..] } else { &mut *enemies };
            tree.search(unit.at, row as u32, best);
        }

        let (own, others) = observation.split_at_mut(OWN_FEATURES);
        let kind = &self.kinds[unit.kind as usize];
        own[0] = health(&unit);
        own[1..4].copy_from_slice(&unit.at.map(|feet| feet as f32 * PER_FOOT));
        own[4..9].copy_from_slice(&kind.traits);
        (own[9], own[10]) = (kind.heals.into(), self.time_spent);
        let neighbours = enemies.iter().chain(&self.allies);
        for (near, features) in neighbours.zip(others.chunks_exact_mut(NEIGHBOUR_FEATURES)) {
            let Some(other) = near.row().map(|row| &self.units[row]) else { continue };
            let offset = |axis: usize| i64::from(other.at[axis]) - i64::from(unit.at[axis]);
            let [x, y, z] = [0, 1, 2].map(|axis| offset(axis) as f32 * PER_FOOT);
            let distance = (x * x + y * y + z * z).sqrt();
            features[..6].copy_from_slice(&[1.0, health(other), x, y, z, distance]);
            features[6..].copy_from_slice(&self.kinds[other.kind as usize].traits);
        }
        for (action, allowed) in mask.iter_mut().enumerate() {
            *allowed = self.allows(row, action).into();
        }
    }

    /// The mask of a unit that is out of the battle: one with no action would break sampling.
    pub(super) fn observe_dead(mask: &mut [i8]) {
        mask[WAIT] = 1;
    }

    #[inline]
    fn allows(&self, row: usize, action: usize) -> bool {
        let unit = &self.units[row];
        let kind = &self.kinds[unit.kind as usize];
        match action {
            WAIT | AUTO => true,
            FIRST_MOVE..FIRST_ATTACK => {
                let [x, y] = kind.step(action);
                [x, y] != [0, 0]
                    && unit.at[0].checked_add(x).and(unit.at[1].checked_add(y)).is_some()
            }
            _ => match self.enemy(row, action) {
                (enemy, true) => enemy.distance_squared() < kind.reach_squared,
                (enemy, false) => enemy != Near::NOBODY && kind.speed > 0,
            },
        }
    }

    /// The enemy that an action is aimed at, and whether it is an attack.
    #[inline]
    fn enemy(&self, row: usize, action: usize) -> (Near, bool) {
        let place = action - FIRST_ATTACK;
        let is_attack = place < self.neighbours;
        let place = if is_attack { place } else { place - self.neighbours };
        (self.enemies[row * self.neighbours + place], is_attack)
    }

    /// The order for an action of an observed unit; `None` leaves it to the stock rule.
    pub(super) fn order(&self, row: usize, action: usize) -> Option<Order> {
        let unit = &self.units[row];
        let kind = &self.kinds[unit.kind as usize];
        Some(match action {
            AUTO => return None,
            _ if action == WAIT || !self.allows(row, action) => Order::Wait,
            FIRST_MOVE..FIRST_ATTACK => Order::Move(kind.step(action)),
            _ => {
                let (enemy, is_attack) = self.enemy(row, action);
                let enemy = &self.units[enemy.row().expect("an allowed action has its enemy")];
                match is_attack {
                    true => Order::Attack(enemy.id),
                    false => Order::approach(unit.at, enemy.at, kind.speed),
                }
            }
        })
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
    #[inline]
    fn step(&self, action: usize) -> [i32; 2] {
        let heading = HEADINGS[action - FIRST_MOVE];
        let feet = if heading[0] == 0 || heading[1] == 0 { self.speed } else { self.diagonal };
        heading.map(|sign| sign * feet)
    }
}

fn health(unit: &Standing) -> f32 {
    unit.hp as f32 / unit.max_hp as f32
}
