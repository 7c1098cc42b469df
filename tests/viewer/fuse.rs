//! A user's game with no picture of its own, which can be told to panic.

use tickwright::{
    frame::{self, Frame, Look, Moment},
    prelude::*,
};

#[derive(Clone, Resource, serde::Deserialize)]
pub struct Fuse {
    length: i64,
    /// The tick in which its rules panic.
    explodes_at: Option<u64>,
    /// The tick whose picture panics.
    blinds_at: Option<u64>,
}

#[derive(Resource, Default)]
struct Cord {
    inches: i64,
}
state!(Cord { inches });

fn burn(tick: Res<Tick>, fuse: Res<Fuse>, mut cord: ResMut<Cord>, mut ledger: ResMut<Ledger>) {
    assert!(Some(tick.number()) != fuse.explodes_at, "bang");
    let cause = Cause::new(Id::WORLD, Skill::new("burn"));
    ledger.edit(Id::WORLD, &mut *cord, cause, |cord| cord.inches -= 1);
    if cord.inches == 0 {
        ledger.finish(Outcome::draw("burnt out"));
    }
}

impl Game for Fuse {
    const NAME: &str = "Fuse";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(fuse: Self, _: &mut Loader) -> Option<Self> {
        Some(fuse)
    }

    fn rules(&self, rules: &mut Rules) {
        rules.resource::<Cord>().scratch(self.clone()).stage(Stage::MergeDiffs, burn);
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.resource::<Cord>().inches = self.length;
    }

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }

    fn draw(&self, moment: &Moment, look: &Look) -> Frame {
        assert!(Some(moment.state.tick()) != self.blinds_at, "flash");
        frame::plainly(moment, look)
    }
}

pub fn fuse(fields: &str) -> tickwright::Scenario {
    crate::games().parse(&format!("Fuse({fields})"), &[], &[]).unwrap()
}
