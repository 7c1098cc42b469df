//! A test game. Cells grow, split, sicken and die; a gardener feeds them; a diary lists the births.
//! A scenario can plant a bug in it.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::Deserialize;
use tickwright_core::{Level, Recorder, Replay, Result, Scenario, prelude::*};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Resource)]
pub enum Bug {
    #[default]
    Absent,
    AmbientCounter,
    StateInScratch,
    LeftoverFromTheFuture,
    QueryOrder,
    ThreadCount,
    WriteAroundLedger,
    UndeclaredComponent,
    AmbiguousSystems,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Colony {
    cells: u64,
    #[serde(default)]
    bug: Bug,
    /// A data file, whose text becomes the diary's title.
    title_file: Option<String>,
    #[serde(skip)]
    title: String,
}

#[derive(Component, Default)]
pub struct Cell {
    size: i32,
    parent: Option<Id>,
}
state!(Cell { size, parent });

#[derive(Component, Default)]
struct Sick {
    symptom: String,
    is_grave: bool,
}
state!(Sick { symptom, is_grave });

#[derive(Resource, Default)]
struct Diary {
    title: String,
    births: List<u32>,
}
state!(Diary { title, births });

#[derive(Component)]
struct Undeclared;

#[derive(Resource, Default)]
struct Memory(i32, u64);

#[derive(Debug)]
struct Growth(Identity, i32);

const GROW: Skill = Skill::new("grow");

pub fn games() -> Games {
    Games::new().with::<Colony>()
}

pub fn colony(overrides: &[&str]) -> Scenario {
    games().parse("Colony(cells: 6, max_ticks: 30)", &[], overrides).unwrap()
}

/// A finished recording, and the hash of each tick.
pub fn record(scenario: &Scenario, seed: u64, level: Level) -> (Vec<u8>, Vec<u64>) {
    let mut simulation = Simulation::new(scenario, seed).unwrap();
    let mut recorder = Recorder::start(&mut simulation, level, Vec::new()).unwrap();
    let mut hashes = vec![simulation.hash()];
    while simulation.step().unwrap() {
        recorder.record(&simulation).unwrap();
        hashes.push(simulation.hash());
    }
    (recorder.finish(&simulation).unwrap(), hashes)
}

pub fn replay(scenario: &Scenario, seed: u64, level: Level) -> Replay {
    Replay::from_bytes(record(scenario, seed, level).0).unwrap()
}

fn grow(
    (tick, bug, food): (Res<Tick>, Res<Bug>, Res<Inputs<i32>>),
    cells: Query<&Identity>,
    mut memory: ResMut<Memory>,
    mut diffs: ResMut<Diffs<Growth>>,
) {
    static AMBIENT: AtomicU32 = AtomicU32::new(0);
    memory.0 = if tick.is_fresh() { 0 } else { memory.0 + 1 };
    memory.1 = memory.1.max(tick.number());
    let cells: Vec<&Identity> = cells.iter().collect();
    let food: i32 = food.iter().map(|(_, food)| food).sum();
    diffs.for_each(&tick, cells.len(), |index, diffs| {
        let slip = match *bug {
            Bug::AmbientCounter => (AMBIENT.fetch_add(1, Ordering::Relaxed) % 101) as i32,
            Bug::StateInScratch => memory.0,
            Bug::LeftoverFromTheFuture => i32::from(memory.1 > tick.number()),
            Bug::QueryOrder => index as i32,
            Bug::ThreadCount => i32::from(tick.task_size(cells.len()).is_some()),
            _ => 0,
        };
        let mut action = diffs.act(&tick, cells[index], GROW);
        let growth = action.roll(100) as i32 % 9 - 4 + food + slip;
        action.note("food", food.into()).emit(Growth(*cells[index], growth));
    });
}

fn merge(
    (tick, bug): (Res<Tick>, Res<Bug>),
    mut diffs: ResMut<Diffs<Growth>>,
    mut ledger: ResMut<Ledger>,
    mut diary: ResMut<Diary>,
    mut cells: Query<&mut Cell>,
) {
    let is_crowded = cells.iter().len() > 20;
    diffs.merge_in_id_order(|&Growth(Identity { id, key, .. }, growth), cause| {
        let mut cell = cells.get_mut(ledger.entity(id).unwrap()).unwrap();
        ledger.edit(id, &mut *cell, cause, |cell| cell.size += growth);
        match *bug {
            Bug::WriteAroundLedger => cell.size += 1,
            Bug::UndeclaredComponent => {
                ledger.reshape(id, cause, |cell| _ = cell.insert(Undeclared))
            }
            _ => {}
        }
        if growth < -2 {
            let sick = Sick { symptom: format!("wilt {growth}"), is_grave: growth < -3 };
            ledger.reshape(id, cause, |cell| _ = cell.insert(sick));
        } else if growth > 2 {
            ledger.reshape(id, cause, |cell| _ = cell.remove::<Sick>());
        }
        if cell.size >= 10 && !is_crowded {
            ledger.edit(id, &mut *cell, cause, |cell| cell.size -= 5);
            let child =
                ledger.spawn(key.child(tick.number()), Cell { size: 5, parent: Some(id) }, cause);
            ledger.edit(Id::WORLD, &mut *diary, cause, |diary| {
                if diary.births.len() == 5 {
                    diary.births.truncate(2);
                    diary.births.set(0, id.number());
                }
                diary.births.push(child.number());
            });
        }
    });
}

fn filter(cells: Query<(&Identity, &Cell)>, mut ledger: ResMut<Ledger>) {
    for (identity, _) in cells.iter().filter(|(_, cell)| cell.size <= 0) {
        ledger.remove(identity.id, Cause::new(identity.id, Skill::new("starve")));
    }
    if cells.iter().all(|(_, cell)| cell.size <= 0) {
        ledger.finish(Outcome::win(0, "all starved"));
    }
}

impl Game for Colony {
    const NAME: &str = "Colony";
    type Scenario = Self;
    /// Food, whenever the sizes add up to an even number.
    type Input = i32;
    /// How many cells there are.
    type View = usize;

    fn load(mut colony: Self, loader: &mut Loader) -> Option<Self> {
        if let Some(file) = &colony.title_file {
            colony.title = String::from_utf8_lossy(&loader.read("title_file", file)?).into_owned();
        }
        Some(colony)
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Cell>().component::<Sick>().resource::<Diary>().diffs::<Growth>();
        rules.scratch(self.bug).scratch(Memory::default());
        rules
            .stage(Stage::ExecuteSkills, grow)
            .stage(Stage::MergeDiffs, merge)
            .stage(Stage::FilterDead, filter);
        if self.bug == Bug::AmbiguousSystems {
            rules.stage(Stage::ExecuteSkills, |mut memory: ResMut<Memory>| memory.0 = 0);
        }
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.resource::<Diary>().title.clone_from(&self.title);
        for key in (0..self.cells).map(|index| SpawnKey::new(&[index])) {
            let size = setup.dice(key, GROW).roll(9) as i32;
            setup.spawn(key, Cell { size, parent: None });
        }
    }

    fn sides(&self) -> Vec<String> {
        vec!["Blight".to_owned()]
    }

    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {
        let total: i32 = world
            .iter_entities()
            .filter_map(|entity| entity.get::<Cell>())
            .map(|cell| cell.size)
            .sum();
        seats.extend((total % 2 == 0).then_some(Seat(0)));
    }

    fn view(&self, world: &World, _: Seat) -> Option<usize> {
        Some(world.resource::<Ledger>().entities().count())
    }

    fn check_input(&self, _: &World, _: Seat, food: &i32) -> Result<(), String> {
        if food.abs() <= 9 { Ok(()) } else { Err("that is too much".to_owned()) }
    }

    fn controller(&self, _: Seat, seed: u64) -> Result<Option<Box<dyn Controller<Self>>>> {
        let mut dice = Dice::from_seed(seed);
        Ok(Some(Box::new(move |_: &usize| Some(dice.below(3) as i32))))
    }
}
