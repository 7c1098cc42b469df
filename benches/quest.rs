//! A quest's tick must not cost by the size of its world, and a save of 30 days must load at once.

mod common;

use std::{io, path::Path, time::Duration};

use common::{compare, timed};
use criterion::{Criterion, criterion_group, criterion_main};
use tickwright::{
    Level, Recorder, Replay, Scenario, Simulation, built_in_games,
    quest::{Input, Prompt, Quest},
};

const WALK: [&str; 4] = ["right", "down", "left", "up"];

/// A square field on which two characters stroll, a door swings and an event comes each day.
fn field(side: usize) -> Scenario {
    let story = r##"Quest(title: "Field", world: ".", calendar: (days: 0), max_ticks: 1000000000,
        characters: {
            "ann": (name: "Ann", look: ["#ff0000"], routine: [(when: "night", at: "field:30,30"), (at: "field:20,10", wander: 3)]),
            "bob": (name: "Bob", look: ["#00ff00"], routine: [(at: "field:10,20", wander: 3)]),
        },
        doors: {"gate": (at: "field:40,40-43,40", becomes: "1", open_when: "not night")},
        events: [(when: "hour >= 8", repeat: Daily, script: [Add("mornings", 1)])])"##;
    let matrix = format!("{}\n", vec!["0"; side].join(",")).repeat(side);
    let files: [(&str, &[u8]); 5] = [
        ("colours.csv", b"index,rgb,meaning\n0,#40a040,floor\n1,#a08040,floor"),
        ("maps.csv", b"name\nfield"),
        ("maps/field.csv", matrix.as_bytes()),
        ("teleports.csv", b"colour,direction,map,x,y"),
        ("places.csv", b"name,map,x,y\nstart,field,5,5"),
    ];
    built_in_games().parse(story, &files, &[]).unwrap()
}

/// Each call records a further day of walking, with whatever keyframes fall in it.
fn recorded_days(side: usize) -> impl FnMut() -> Duration {
    let mut simulation = Simulation::new(&field(side), 1).unwrap();
    assert!(simulation.entity_count() as usize > side * side);
    let mut recorder = Recorder::start(&mut simulation, Level::Full, io::sink()).unwrap();
    move || {
        timed(|| {
            for step in WALK.iter().cycle().take(1200) {
                assert!(simulation.step_with(&[step]).unwrap());
                recorder.record(&simulation).unwrap();
            }
        })
    }
}

fn world_size(criterion: &mut Criterion) {
    compare(
        criterion,
        "quest/1000000_pixels_against_10000",
        recorded_days(1000),
        recorded_days(100),
    );
}

/// The campaign for a month of game time: a step in every tick, and an answer to whatever asks.
fn month_of_play() -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/quest/overdue.ron");
    // Without the prologue and the deadline, the clock runs from the first tick to the last.
    let overrides = ["intro=[]", "calendar.running=true", "calendar.days=0"];
    let scenario = built_in_games().load(path, &overrides).unwrap();
    let quest: &Quest = scenario.game().unwrap();
    let mut simulation = Simulation::new(&scenario, 1).unwrap();
    let mut recorder = Recorder::start(&mut simulation, Level::Full, Vec::new()).unwrap();
    for step in WALK.iter().cycle() {
        let view = quest.show(simulation.world());
        let input = match view.prompt {
            _ if view.day > 30 => break,
            Prompt::Choice(_) => Input::Choose(1).to_string(),
            Prompt::Code | Prompt::Shell => "type exit".to_owned(),
            _ => (*step).to_owned(),
        };
        assert!(simulation.step_with(&[&input]).unwrap());
        recorder.record(&simulation).unwrap();
    }
    recorder.finish(&simulation).unwrap()
}

/// From the file to a game that can go on, compiling the quest inside it too.
fn loading(criterion: &mut Criterion) {
    let (file, games) = (tempfile::NamedTempFile::new().unwrap(), built_in_games());
    std::fs::write(&file, month_of_play()).unwrap();
    let open = || {
        let replay = Replay::open(&file).unwrap();
        let scenario = games.reload(&replay.header().source, &[]).unwrap();
        (replay, scenario)
    };
    let load = || {
        let (mut replay, scenario) = open();
        let (simulation, _) = replay.resume(&scenario, Vec::new()).unwrap();
        assert_eq!(simulation.tick(), replay.ticks());
    };
    let play_again = || {
        let (mut replay, scenario) = open();
        replay.rerecord(&scenario, Level::Full, Vec::new()).unwrap()
    };
    compare(
        criterion,
        "quest/loading_30_days_against_replaying",
        || timed(load),
        || timed(play_again),
    );
}

criterion_group!(benches, world_size, loading);
criterion_main!(benches);
