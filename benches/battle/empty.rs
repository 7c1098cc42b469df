//! Fight 1 without its rules: 15 entities, and a system in each stage that does nothing.

use tickwright::prelude::*;

#[derive(serde::Deserialize)]
pub struct Empty {}

#[derive(Component, Default)]
struct Statue {
    hp: i64,
}
state!(Statue { hp });

impl Game for Empty {
    const NAME: &str = "Empty";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(empty: Self, _: &mut Loader) -> Option<Self> {
        Some(empty)
    }

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Statue>();
        for stage in Stage::ALL {
            rules.stage(stage, || {});
        }
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.spawn_all((0..15).map(|number| (SpawnKey::new(&[number]), Statue::default())));
    }
}
