//! Teams with a player, who may give each unit an order in place of the stock rule.

mod agents;
mod notation;
mod view;

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

pub use agents::Standing;
pub use notation::{Order, Orders};
use tickwright_core::{Error, Result, prelude::*};
pub(crate) use view::view;
pub use view::{MonsterView, UnitView, View, WeaponView};

use crate::{
    Battle,
    intents::{self, Intent},
    merge::Effect,
    monster::{Monster, Species},
    plan::Plan,
    reach::{Point, Rank, distance_squared},
    sites::{MELEE_RADIUS_SQUARED, RANGED_RADIUS_SQUARED},
    skills::{self, heal, movement::MOVE},
};

/// Starts a team's player for one run, given its seed.
pub type Starter = Arc<dyn Fn(u64) -> Result<Box<dyn Controller<Battle>>> + Send + Sync>;

/// Finds the player that a scenario names, such as `lua:kite.lua`, given the scenario's folder.
/// This crate runs no scripts; install a host that does with [`Battle::set_host`].
pub type Host = fn(spec: &str, folder: &Path) -> Result<Starter>;

pub(crate) static HOST: OnceLock<Host> = OnceLock::new();

/// A team's `player`.
pub(crate) struct Player {
    pub(crate) team: u32,
    spec: String,
    /// A replay has none, and needs none.
    pub(crate) starter: Result<Starter>,
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the player of team {}", self.team)
    }
}

impl Player {
    pub(crate) fn find(team: u32, spec: &str, loader: &mut Loader) -> Self {
        let refuse = |why| Err(Error::from(Problem::new(format!("`{spec}` cannot play: {why}"))));
        let starter = match (loader.folder(), HOST.get()) {
            _ if spec.eq_ignore_ascii_case(Battle::AGENT) => {
                refuse("its orders come from a Python environment or from inputs")
            }
            (Some(folder), Some(host)) => host(spec, folder).inspect_err(|error| {
                loader.report(&format!("teams.{team}.player"), Problem::new(error.to_string()));
            }),
            (None, _) => refuse("only a scenario file starts players, never a replay"),
            (_, None) => refuse("this program hosts no players"),
        };
        Self { team, spec: spec.to_owned(), starter }
    }
}

pub(crate) fn install(rules: &mut Rules) {
    rules
        .stage(Stage::BuildEdges, crate::edges::build_under_orders)
        .stage(Stage::DecideIntents, decide.after(intents::decide).after(heal::decide))
        .stage(Stage::ExecuteSkills, execute.after(skills::execute).after(heal::execute));
}

/// How a monster of this kind would attack an enemy, if it can.
fn attack(species: &Species, from: Point, to: Point) -> Option<fn(Rank) -> Intent> {
    match distance_squared(from, to) {
        ..MELEE_RADIUS_SQUARED if species.melee.is_some() => Some(Intent::Melee),
        ..RANGED_RADIUS_SQUARED if species.ranged.is_some() => Some(Intent::Ranged),
        _ => None,
    }
}

pub(crate) fn check(
    battle: &Battle,
    world: &World,
    team: u32,
    orders: &Orders,
) -> Result<(), String> {
    let ledger = world.resource::<Ledger>();
    let monster = |id: Id| {
        let entity = ledger.entity(id);
        let monster = entity.and_then(|entity| world.get::<Monster>(entity));
        monster.ok_or_else(|| format!("#{id} is not alive"))
    };
    let at = |monster: &Monster| [monster.x, monster.y, monster.z];
    for &(id, order) in orders.given()? {
        let unit = monster(id)?;
        let species = &battle.species[unit.monster as usize];
        match order {
            _ if unit.team != team => return Err(format!("#{id} is of another team")),
            Order::Attack(target) if monster(target)?.team == team => {
                return Err(format!("#{id} cannot attack its ally #{target}"));
            }
            Order::Attack(target) if attack(species, at(unit), at(monster(target)?)).is_none() => {
                return Err(format!("#{id} has no weapon that reaches #{target}"));
            }
            Order::Move([x, y])
                if distance_squared([x, y, 0], [0; 3]) > (species.speed as u64).pow(2) =>
            {
                return Err(format!("#{id} can move only {} ft", species.speed));
            }
            Order::Move([x, y]) if unit.x.checked_add(x).and(unit.y.checked_add(y)).is_none() => {
                return Err(format!("#{id} would leave the field"));
            }
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn each_order(inputs: &Inputs<Orders>) -> impl Iterator<Item = (Id, Order)> {
    inputs.iter().flat_map(|(_, orders)| orders.given().unwrap_or_default()).copied()
}

fn decide(inputs: Res<Inputs<Orders>>, plan: ResMut<Plan>, healers: Option<ResMut<heal::Healers>>) {
    let Plan { roster, edges, intents, .. } = plan.into_inner();
    for (id, order) in each_order(&inputs) {
        let unit = roster.unit(id);
        intents[unit.row as usize] = match order {
            Order::Attack(target) => {
                let target = roster.unit(target);
                let attack = attack(roster.species(unit), unit.at, target.at);
                attack.map_or(Intent::Other, |attack| attack(target.rank))
            }
            Order::Move(_) | Order::Wait => Intent::Other,
        };
    }
    if let Some(mut healers) = healers {
        healers.call_off(|row| edges.is_ordered(row));
    }
}

fn execute(
    tick: Res<Tick>,
    inputs: Res<Inputs<Orders>>,
    plan: Res<Plan>,
    mut effects: ResMut<Diffs<Effect>>,
) {
    for (id, order) in each_order(&inputs) {
        if let Order::Move(step) = order {
            let unit = plan.roster.unit(id);
            effects.act(&tick, &unit.identity, MOVE).emit(Effect::step(unit, step));
        }
    }
}
