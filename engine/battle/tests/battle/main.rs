//! Battles, through the engine's public API.

mod allocation;
mod logs;
mod mistakes;
mod odds;
mod oracle;
mod rules;

use std::path::{Path, PathBuf};

use tickwright_battle::Battle;
use tickwright_core::{Games, Scenario, conformance::Suite};

fn games() -> Games {
    Games::new().with::<Battle>()
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn shipped(name: &str, overrides: &[&str]) -> Scenario {
    games().load(repository(&format!("scenarios/battle/{name}.ron")), overrides).unwrap()
}

#[test]
fn fight_1_conforms() {
    let suite = Suite::of(&games(), &shipped("solar", &[]));
    suite.golden(repository("replays/battle/solar.replay")).assert_passes();
}

#[test]
fn healers_conform() {
    let suite = Suite::of(&games(), &shipped("healers", &[]));
    suite.golden(repository("replays/battle/healers.replay")).assert_passes();
}

#[test]
fn armies_conform() {
    let smaller = [
        "teams.0.units.0.count=150",
        "teams.0.units.1.count=30",
        "teams.1.units.0.count=200",
        "teams.1.units.1.count=50",
    ];
    let suite = Suite::of(&games(), &shipped("army_10k", &smaller)).ticks(25).seeds(0..1);
    suite.golden(repository("replays/battle/army_10k.replay")).assert_passes();
}
