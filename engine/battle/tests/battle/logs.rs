//! Whole battles as their logs, so that a change of rules is reviewed as a diff.

use tickwright_core::{Simulation, Tracking};

use crate::shipped;

fn log(name: &str, seed: u64) -> String {
    let scenario = shipped(name, &[]);
    let mut simulation = Simulation::new(&scenario, seed).unwrap();
    simulation.set_tracking(Tracking::Causes);
    let (mut state, mut log) = (simulation.snapshot().unwrap(), String::new());
    while simulation.step().unwrap() {
        let record = simulation.last_tick();
        log += &format!(
            "Tick {}\n  {}\n",
            record.tick(),
            scenario.narrate(&state, &record).unwrap().join("\n  ")
        );
        state.advance(&record).unwrap();
    }
    log + &simulation.outcome().unwrap().describe(scenario.sides())
}

#[test]
fn fight_1() {
    insta::assert_snapshot!(log("solar", 1));
}

#[test]
fn hand_to_hand() {
    insta::assert_snapshot!(log("warlords_v_furies", 1));
}

#[test]
fn healers() {
    insta::assert_snapshot!(log("healers", 1));
}
