//! The hash, snapshots and the schedule.

use std::sync::mpsc::channel;

use tickwright_core::{Scenario, Snapshot, Tracking, prelude::*};

use crate::colony::colony;

/// Counts the even ticks. Its second version has an alarm, which is never set.
#[derive(serde::Deserialize)]
struct Clock {
    has_alarm: bool,
}

#[derive(Resource, Default)]
struct Hands {
    even_ticks: u32,
}
state!(Hands { even_ticks });

#[derive(Resource, Default)]
struct Alarm {
    rings_at: Option<u32>,
}
state!(Alarm { rings_at });

impl Game for Clock {
    const NAME: &str = "Clock";
    type Scenario = Self;
    type Input = NoInput;
    type View = ();

    fn load(clock: Self, _: &mut Loader) -> Option<Self> {
        Some(clock)
    }

    fn rules(&self, rules: &mut Rules) {
        if self.has_alarm {
            rules.resource::<Alarm>();
        }
        let count = |mut hands: ResMut<Hands>, mut ledger: ResMut<Ledger>| {
            ledger.edit(
                Id::WORLD,
                &mut *hands,
                Cause::new(Id::WORLD, Skill::new("count")),
                |hands| hands.even_ticks += 1,
            );
        };
        rules.resource::<Hands>().stage(
            Stage::MergeDiffs,
            count.run_if(|tick: Res<Tick>| tick.number().is_multiple_of(2)),
        );
    }

    fn spawn(&self, _: &mut Setup) {}

    fn sides(&self) -> Vec<String> {
        Vec::new()
    }
}

fn clock(has_alarm: bool) -> Scenario {
    Games::new()
        .with::<Clock>()
        .parse(&format!("Clock(has_alarm: {has_alarm}, max_ticks: 7)"), &[], &[])
        .unwrap()
}

fn finished(scenario: &Scenario) -> Simulation {
    let mut simulation = Simulation::new(scenario, 1).unwrap();
    simulation.run().unwrap();
    simulation
}

#[test]
fn run_conditions_are_obeyed() {
    assert_eq!(finished(&clock(false)).world().resource::<Hands>().even_ticks, 3);
}

#[test]
fn an_unused_field_changes_no_hash_and_older_snapshots_still_restore() {
    let (old, mut new) = (finished(&clock(false)), Simulation::new(&clock(true), 2).unwrap());
    assert_eq!(old.hash(), finished(&clock(true)).hash());
    new.restore(&Snapshot::from_bytes(&old.snapshot().unwrap().to_bytes()).unwrap()).unwrap();
    assert_eq!(
        (new.hash(), new.tick(), new.seed(), new.outcome()),
        (old.hash(), 7, 1, old.outcome())
    );
}

#[test]
fn tracking_can_start_in_mid_run() {
    let (mut tracked, mut bare) =
        (Simulation::new(&colony(&[]), 1).unwrap(), Simulation::new(&colony(&[]), 1).unwrap());
    for tracking in [Tracking::Off, Tracking::Hashes, Tracking::Off, Tracking::Causes]
        .into_iter()
        .cycle()
        .take(20)
    {
        tracked.set_tracking(tracking);
        assert!(tracked.step().unwrap() && bare.step().unwrap());
        assert_eq!(tracked.hash(), bare.hash());
    }
}

#[test]
fn an_observer_sees_the_five_stages_in_order_and_changes_nothing() {
    let (sender, seen) = channel();
    let mut simulation =
        Simulation::observed(&colony(&[]), 1, move |stage, _| sender.send(stage).unwrap()).unwrap();
    simulation.run().unwrap();
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), Stage::ALL.repeat(30));
    assert_eq!(simulation.hash(), finished(&colony(&[])).hash());
}

#[test]
fn dice_are_fair() {
    let (mut dice, mut counts) = (Dice::from_seed(0), [0i32; 20]);
    (0..200_000).for_each(|_| counts[dice.roll(20) as usize - 1] += 1);
    let chi_squared = counts.iter().map(|count| (count - 10_000).pow(2)).sum::<i32>() / 10_000;
    assert!(chi_squared < 44, "{counts:?}");
}
