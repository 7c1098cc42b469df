//! Foxes and hares: the game that docs/tutorial.md builds.

use std::collections::BTreeMap;

use tickwright::prelude::*;

#[derive(Clone, Resource, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Meadow {
    size: u16,
    hares: u16,
    foxes: u16,
}

const HARE: u32 = 0;
const FOX: u32 = 1;

#[derive(Clone, Copy, Component, Default)]
struct Animal {
    side: u32,
    x: u32,
    y: u32,
    energy: i32,
}
state!(Animal { side, x, y, energy });

/// The hares of each square, by id.
#[derive(Default, Resource)]
struct Squares(BTreeMap<(u32, u32), Vec<Id>>);

fn look(animals: Query<(&Identity, &Animal)>, mut squares: ResMut<Squares>) {
    squares.0.clear();
    for (who, hare) in animals.iter().filter(|(_, animal)| animal.side == HARE) {
        squares.0.entry((hare.x, hare.y)).or_default().push(who.id);
    }
    squares.0.values_mut().for_each(|hares| hares.sort());
}

#[derive(Debug)]
enum Deed {
    Roam { who: Id, x: u32, y: u32, energy: i32 },
    Eat { fox: Id, hare: Id },
}

fn act(
    (tick, meadow, squares): (Res<Tick>, Res<Meadow>, Res<Squares>),
    animals: Query<(&Identity, &Animal)>,
    mut diffs: ResMut<Diffs<Deed>>,
) {
    for (who, animal) in &animals {
        let hares = squares.0.get(&(animal.x, animal.y)).map_or(&[][..], Vec::as_slice);
        if let (FOX, [hare, ..]) = (animal.side, hares) {
            let mut action = diffs.act(&tick, who, Skill::new("eat"));
            action.aim_at(*hare).emit(Deed::Eat { fox: who.id, hare: *hare });
            continue;
        }
        let mut action = diffs.act(&tick, who, Skill::new("roam"));
        let size = u32::from(meadow.size);
        let [x, y] = [animal.x, animal.y].map(|at| (at + size + action.roll(3) - 2) % size);
        // Only a hare that is alone finds grass.
        let energy = if hares == [who.id] { 1 } else { -1 };
        action.emit(Deed::Roam { who: who.id, x, y, energy });
    }
}

fn merge(mut diffs: ResMut<Diffs<Deed>>, mut ledger: ResMut<Ledger>, mut all: Query<&mut Animal>) {
    diffs.merge_in_id_order(|deed, cause| match *deed {
        Deed::Roam { who, x, y, energy } => {
            ledger.edit_in(&mut all, who, cause, |it| {
                if it.energy > 0 {
                    *it = Animal { x, y, energy: it.energy + energy, ..*it };
                }
            });
        }
        // Of two foxes the elder gets the hare, and the other finds nothing left.
        Deed::Eat { fox, hare } => {
            let meal = ledger.edit_in(&mut all, hare, cause, |it| std::mem::take(&mut it.energy));
            ledger.edit_in(&mut all, fox, cause, |it| it.energy += meal.unwrap_or(0) / 2);
        }
    });
}

fn live_on(tick: Res<Tick>, mut ledger: ResMut<Ledger>, mut all: Query<(&Identity, &mut Animal)>) {
    let mut alive = [0, 0];
    for (who, mut animal) in all.iter_mut().sort_by_key::<&Identity, _>(|who| who.id) {
        if animal.energy <= 0 {
            ledger.remove(who.id, Cause::new(who.id, Skill::new("die")));
            continue;
        }
        alive[animal.side as usize] += 1;
        if animal.energy >= 16 {
            let cause = Cause::new(who.id, Skill::new("breed"));
            ledger.edit(who.id, &mut *animal, cause, |parent| parent.energy /= 2);
            ledger.spawn(who.key.child(tick.number()), *animal, cause);
        }
    }
    match alive {
        [0, _] => ledger.finish(Outcome::win(FOX, "no hare is left")),
        [_, 0] => ledger.finish(Outcome::win(HARE, "no fox is left")),
        _ => {}
    }
}

impl Game for Meadow {
    const NAME: &str = "Meadow";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(meadow: Self, loader: &mut Loader) -> Option<Self> {
        if meadow.size == 0 {
            loader.report("size", Problem::new("a meadow has at least one square"));
        }
        Some(meadow)
    }

    fn sides(&self) -> Vec<String> {
        vec!["Hare".to_owned(), "Fox".to_owned()]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Animal>().labels("side", self.sides()).name_by("side");
        rules.scratch(self.clone()).scratch(Squares::default()).diffs::<Deed>();
        rules.stage(Stage::BuildEdges, look).stage(Stage::ExecuteSkills, act);
        rules.stage(Stage::MergeDiffs, merge).stage(Stage::FilterDead, live_on);
    }

    fn spawn(&self, setup: &mut Setup) {
        for (side, count) in [(HARE, self.hares), (FOX, self.foxes)] {
            for number in 0..count {
                let key = SpawnKey::new(&[side.into(), number.into()]);
                let mut dice = setup.dice(key, Skill::new("place"));
                let [x, y] = [(); 2].map(|()| dice.below(self.size.into()));
                setup.spawn(key, Animal { side, x, y, energy: 10 });
            }
        }
    }
}

fn main() -> std::process::ExitCode {
    tickwright::main(Games::new().with::<Meadow>())
}
