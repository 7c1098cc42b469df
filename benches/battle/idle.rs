//! A game in which ten counters tick, among any number of entities that do nothing.

use tickwright::prelude::*;

#[derive(serde::Deserialize)]
pub struct Idle {
    idle: u64,
}

#[derive(Component, Default)]
struct Stone {
    weight: u32,
}
state!(Stone { weight });

#[derive(Component, Default)]
struct Counter {
    count: i64,
}
state!(Counter { count });

const COUNT: Skill = Skill::new("count");

fn execute(
    tick: Res<Tick>,
    counters: Query<(Entity, &Identity), With<Counter>>,
    mut diffs: ResMut<Diffs<(Entity, u32)>>,
) {
    for (entity, identity) in &counters {
        let mut action = diffs.act(&tick, identity, COUNT);
        let pips = action.roll(6);
        action.emit((entity, pips));
    }
}

fn merge(
    mut diffs: ResMut<Diffs<(Entity, u32)>>,
    mut ledger: ResMut<Ledger>,
    mut counters: Query<(&Identity, &mut Counter)>,
) {
    diffs.merge(|&(entity, pips), cause| {
        let (identity, mut counter) = counters.get_mut(entity).expect("counters are never removed");
        ledger.edit(identity.id, &mut *counter, cause, |counter| counter.count += i64::from(pips));
    });
}

impl Game for Idle {
    const NAME: &str = "Idle";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(scenario: Self, _: &mut Loader) -> Option<Self> {
        Some(scenario)
    }

    fn rules(&self, rules: &mut Rules) {
        rules.component::<Stone>().component::<Counter>().diffs::<(Entity, u32)>();
        rules.stage(Stage::ExecuteSkills, execute).stage(Stage::MergeDiffs, merge);
    }

    fn spawn(&self, setup: &mut Setup) {
        setup.spawn_all(
            (0..self.idle)
                .map(|index| (SpawnKey::new(&[0, index]), Stone { weight: index as u32 })),
        );
        setup.spawn_all((0..10).map(|index| (SpawnKey::new(&[1, index]), Counter::default())));
    }

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }
}
