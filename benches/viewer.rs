//! The viewer's frames, its steps both ways, and its sleep. docs/viewer.md has the figures.

#[path = "common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
#[path = "../tests/viewer/pty.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod pty;

use std::time::Duration;

use common::{compare, timed};
use criterion::{Criterion, criterion_group, criterion_main};
use tickwright::{Level, Recorder, Replay, Scenario, Simulation, Timeline};
use tickwright_render::{Headless, Key, Viewer};

/// A frame of a 60 Hz screen.
const BUDGET: Duration = Duration::from_millis(16);
const COLUMNS: u16 = 200;
const ROWS: u16 = 56;

fn scenario(path: &str, overrides: &[&str]) -> Scenario {
    let path = format!("{}/scenarios/{path}", env!("CARGO_MANIFEST_DIR"));
    tickwright::built_in_games().load(path, overrides).unwrap()
}

fn live(scenario: &Scenario) -> Timeline {
    Timeline::live(Simulation::new(scenario, 1).unwrap()).unwrap()
}

fn recorded(scenario: &Scenario, level: Level) -> impl Fn() -> Timeline + use<> {
    let mut simulation = Simulation::new(scenario, 1).unwrap();
    let mut recorder = Recorder::start(&mut simulation, level, Vec::new()).unwrap();
    while simulation.step().unwrap() {
        recorder.record(&simulation).unwrap();
    }
    let (bytes, scenario) = (recorder.finish(&simulation).unwrap(), scenario.clone());
    move || {
        let replay = Replay::from_bytes(bytes.clone()).unwrap();
        Timeline::of_replay(replay, Some(scenario.clone())).unwrap()
    }
}

fn host_at(timeline: Timeline, tick: u64, step: u64) -> Headless<Viewer> {
    let mut viewer = Viewer::new(timeline);
    viewer.go_to(tick, step).unwrap();
    Headless::new(viewer, COLUMNS, ROWS)
}

/// From the state to the bytes for a terminal that shows nothing yet.
fn frames(criterion: &mut Criterion) {
    let scenes = [
        ("frame of 10,000 monsters, marching", "battle/army_10k.ron", 2, 0),
        ("frame of 10,000 monsters, in the thick", "battle/army_10k.ron", 30, 0),
        ("frame of a whole core", "corewar/melee.ron", 0, 4000),
    ];
    for (name, path, tick, step) in scenes {
        let mut host = host_at(live(&scenario(path, &[])), tick, step);
        let mut is_wider = false;
        // A new size makes the game draw again.
        let frame = || {
            is_wider = !is_wider;
            timed(|| host.resize(COLUMNS + u16::from(is_wider), ROWS).output())
        };
        compare(criterion, &format!("{name}, against 16 ms"), frame, || BUDGET);
    }
}

/// A whole run backward, starting with no tick in memory, against the same run forward.
fn steps(criterion: &mut Criterion) {
    let runs = [
        ("army", scenario("battle/army_10k.ron", &["max_ticks=300"])),
        ("Stratego", scenario("stratego/random.ron", &[])),
    ];
    for (name, scenario) in runs {
        for level in [Level::Full, Level::Inputs] {
            let open = recorded(&scenario, level);
            let back = || {
                let mut timeline = open();
                timeline.seek(u64::MAX).unwrap();
                timed(|| while timeline.back().unwrap() {})
            };
            let forward = || {
                let mut timeline = open();
                timed(|| while timeline.forward().unwrap() {})
            };
            let name = format!("{name} at level {}, back against forward", level.name());
            compare(criterion, &name, back, forward);
        }
    }

    // A cycle is only worked out when it is drawn, so here the drawing is timed too.
    const CYCLES: u64 = 200;
    let duel = scenario("corewar/melee.ron", &[]);
    let walk = |from: u64, key: Key| {
        let mut host = host_at(live(&duel), 0, from);
        timed(|| (0..CYCLES).for_each(|_| _ = host.press(key)))
    };
    let (back, forward) = (|| walk(4000 + CYCLES, Key::Left), || walk(4000, Key::Right));
    compare(criterion, "Core War's cycles, back against forward", back, forward);
}

fn sleep(_: &mut Criterion) {
    #[cfg(target_os = "linux")]
    {
        const WATCHED: Duration = Duration::from_secs(3);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tickwright"));
        command.args(["view", "scenarios/battle/army_10k.ron", "--seed", "1", "--tick", "30"]);
        command.current_dir(env!("CARGO_MANIFEST_DIR")).env("TERM", "xterm-256color");
        let mut pty = pty::Pty::start(command, COLUMNS, ROWS);
        pty.expect("quit");
        std::thread::sleep(Duration::from_secs(1));
        let before = pty.processor_time().unwrap();
        std::thread::sleep(WATCHED);
        let used = Duration::from_nanos(pty.processor_time().unwrap() - before);
        println!("CPU of a paused viewer: {used:?} in {WATCHED:?}\n");
    }
}

criterion_group!(benches, frames, steps, sleep);
criterion_main!(benches);
