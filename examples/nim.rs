//! A game written outside the engine, which gets every command from one call:
//!
//! ```text
//! cargo run --example nim -- run examples/nim.ron --log
//! cargo run --example nim -- sweep examples/nim.ron --seeds 0..10000
//! ```
//!
//! Two players take turns to remove one to three stones, and whoever takes the last one wins.

use tickwright::{Result, prelude::*};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Nim {
    stones: u32,
}

#[derive(Resource, Default)]
struct Table {
    stones: u32,
    to_move: u32,
}
state!(Table { stones, to_move });

#[derive(Debug)]
struct Take(u32);

const TAKE: Skill = Skill::new("take");

fn take(tick: Res<Tick>, inputs: Res<Inputs<u32>>, mut diffs: ResMut<Diffs<Take>>) {
    for &(_, stones) in inputs.iter() {
        diffs.act(&tick, &Identity::WORLD, TAKE).emit(Take(stones));
    }
}

fn merge(mut diffs: ResMut<Diffs<Take>>, mut table: ResMut<Table>, mut ledger: ResMut<Ledger>) {
    diffs.merge(|Take(stones), cause| {
        ledger.edit(Id::WORLD, &mut *table, cause, |table| {
            table.stones -= stones;
            table.to_move = 1 - table.to_move;
        });
    });
}

fn judge(table: Res<Table>, mut ledger: ResMut<Ledger>) {
    if table.stones == 0 {
        ledger.finish(Outcome::win(1 - table.to_move, "took the last stone"));
    }
}

impl Game for Nim {
    const NAME: &str = "Nim";
    type Scenario = Self;
    /// How many stones to take.
    type Input = u32;
    /// How many are left.
    type View = u32;

    fn load(nim: Self, loader: &mut Loader) -> Option<Self> {
        if nim.stones == 0 {
            loader.report("stones", Problem::new("the game needs at least one stone"));
        }
        Some(nim)
    }

    fn rules(&self, rules: &mut Rules) {
        rules.resource::<Table>().labels("to_move", self.sides()).diffs::<Take>();
        rules
            .stage(Stage::ExecuteSkills, take)
            .stage(Stage::MergeDiffs, merge)
            .stage(Stage::FilterDead, judge);
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.resource::<Table>().stones = self.stones;
    }

    fn sides(&self) -> Vec<String> {
        vec!["First".to_owned(), "Second".to_owned()]
    }

    fn seats_to_move(&self, world: &World, seats: &mut Vec<Seat>) {
        seats.push(Seat(world.resource::<Table>().to_move));
    }

    fn view(&self, world: &World, _: Seat) -> Option<u32> {
        Some(world.resource::<Table>().stones)
    }

    fn check_input(&self, world: &World, _: Seat, stones: &u32) -> Result<(), String> {
        let most = world.resource::<Table>().stones.min(3);
        if (1..=most).contains(stones) { Ok(()) } else { Err(format!("take 1 to {most} stones")) }
    }

    fn controller(&self, _: Seat, seed: u64) -> Result<Option<Box<dyn Controller<Self>>>> {
        let mut dice = Dice::from_seed(seed);
        Ok(Some(Box::new(move |left: &u32| Some(dice.roll((*left).min(3))))))
    }
}

fn main() -> std::process::ExitCode {
    tickwright::main(Games::new().with::<Nim>())
}
