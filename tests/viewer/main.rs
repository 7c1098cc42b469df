//! The viewer, driven as a person drives it: without a terminal, and then in a real one.

mod controls;
mod debugger;
mod fuse;
mod questions;
mod screens;
mod sources;
#[cfg(unix)]
mod terminal;

use std::{path::Path, time::Duration};

use tickwright::{Games, Level, Recorder, Scenario, Simulation, Timeline};
use tickwright_render::{Headless, Viewer};

type Host = Headless<Viewer>;

const SOLAR: &str = "battle/solar.ron";

fn games() -> Games {
    tickwright::built_in_games().with::<fuse::Fuse>()
}

fn scenario(path: &str, overrides: &[&str]) -> Scenario {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios").join(path);
    games().load(path, overrides).unwrap()
}

fn live(scenario: &Scenario) -> Timeline {
    Timeline::live(Simulation::new(scenario, 1).unwrap()).unwrap()
}

/// A replay of seed 1, up to its end or its panic, and the hash of each tick.
fn record(scenario: &Scenario, level: Level) -> (Vec<u8>, Vec<u64>) {
    let mut simulation = Simulation::new(scenario, 1).unwrap();
    let mut recorder = Recorder::start(&mut simulation, level, Vec::new()).unwrap();
    let mut hashes = vec![simulation.hash()];
    while simulation.step().unwrap_or(false) {
        recorder.record(&simulation).unwrap();
        hashes.push(simulation.hash());
    }
    (recorder.finish(&simulation).unwrap(), hashes)
}

fn from_bytes(bytes: Vec<u8>, scenario: Option<&Scenario>) -> Timeline {
    let replay = tickwright::Replay::from_bytes(bytes).unwrap().shown_by(&games());
    Timeline::of_replay(replay, scenario.cloned()).unwrap()
}

fn replayed(scenario: &Scenario) -> Timeline {
    from_bytes(record(scenario, Level::Full).0, Some(scenario))
}

/// A viewer that has found its marks and gone to sleep.
fn open(timeline: Timeline) -> Host {
    let mut host = Headless::new(Viewer::new(timeline), 110, 32);
    settle(&mut host);
    host
}

/// Lets a viewer that is not playing finish what it is at.
fn settle(host: &mut Host) -> &mut Host {
    host.wait(Duration::from_secs(3600))
}

fn tick(host: &Host) -> u64 {
    host.app.timeline().tick()
}

#[track_caller]
fn assert_shows(host: &Host, text: &str) {
    assert!(host.text().contains(text), "{text:?} is not in:\n{}", host.text());
}

#[track_caller]
fn assert_hides(host: &Host, text: &str) {
    assert!(!host.text().contains(text), "{text:?} is in:\n{}", host.text());
}
