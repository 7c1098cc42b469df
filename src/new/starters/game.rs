//! Snails race to a line. Put your own rules in their place; `cargo run -- help` lists the commands.

use tickwright::prelude::*;

/// What a scenario file holds.
#[derive(Clone, Resource, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Race {
    snails: Vec<String>,
    length: u16,
}

/// State is integers, flags and text. Whatever has `x` and `y` is drawn on a map.
#[derive(Component, Default)]
struct Snail {
    side: u32,
    x: u32,
    y: u32,
}
state!(Snail { side, x, y });

/// A change that a skill asks for.
#[derive(Debug)]
struct Crawl {
    snail: Id,
    inches: u32,
}

const CRAWL: Skill = Skill::new("crawl");

/// Skills read the state and roll dice, but change nothing.
fn crawl(tick: Res<Tick>, snails: Query<&Identity, With<Snail>>, mut diffs: ResMut<Diffs<Crawl>>) {
    for snail in &snails {
        let mut action = diffs.act(&tick, snail, CRAWL);
        let inches = action.roll(6);
        action.emit(Crawl { snail: snail.id, inches });
    }
}

/// Every change goes through the ledger with its cause, which is how `why` knows.
fn merge(mut diffs: ResMut<Diffs<Crawl>>, mut ledger: ResMut<Ledger>, mut all: Query<&mut Snail>) {
    diffs.merge_in_id_order(|crawl, cause| {
        ledger.edit_in(&mut all, crawl.snail, cause, |snail| snail.x += crawl.inches);
    });
}

fn judge(race: Res<Race>, snails: Query<&Snail>, mut ledger: ResMut<Ledger>) {
    // A query's order must never show in a result, so the side settles a tie.
    if let Some((x, side)) = snails.iter().map(|snail| (snail.x, snail.side)).max()
        && x >= race.length.into()
    {
        ledger.finish(Outcome::win(side, "first over the line"));
    }
}

impl Game for Race {
    const NAME: &str = "Starter";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(race: Self, loader: &mut Loader) -> Option<Self> {
        if race.snails.is_empty() {
            loader.report("snails", Problem::new("a race needs a snail"));
        }
        Some(race)
    }

    fn sides(&self) -> Vec<String> {
        self.snails.clone()
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Snail>().labels("side", self.sides()).name_by("side");
        rules.scratch(self.clone()).diffs::<Crawl>();
        rules.stage(Stage::ExecuteSkills, crawl);
        rules.stage(Stage::MergeDiffs, merge);
        rules.stage(Stage::FilterDead, judge);
    }

    fn spawn(&self, setup: &mut Setup) {
        for side in 0..self.snails.len() as u32 {
            // Dice follow the key, so one more snail does not change the others' rolls.
            setup.spawn(SpawnKey::new(&[side.into()]), Snail { side, x: 0, y: 4 * side });
        }
    }
}

fn main() -> std::process::ExitCode {
    tickwright::main(Games::new().with::<Race>())
}
