//! Core War's speed: the simulator as a library, the game in the engine, and the `pmars` command.
//!
//! If `PMARS` names a pMARS binary, it plays the same matches in the same run.

#[path = "common/mod.rs"]
#[allow(dead_code, reason = "whole commands are too slow for criterion's samples")]
mod common;

use std::{
    env, fs,
    hint::black_box,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use common::{report, timed};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use tickwright::{
    Scenario, Simulation, Tracking, built_in_games,
    corewar::{
        CoreWar, EXAMPLES,
        mars::{Mars, Placer, Seed},
    },
};

const ROUNDS: u64 = 20;
const TICKWRIGHT: &str = env!("CARGO_BIN_EXE_tickwright");

/// Each pair of the built-in warriors.
fn pairs() -> Vec<[&'static str; 2]> {
    let names = EXAMPLES.map(|(name, _)| name);
    let later =
        |first: usize| (first + 1..names.len()).map(move |second| [names[first], names[second]]);
    (0..names.len()).flat_map(later).collect()
}

fn scenario(pair: &[&str; 2]) -> Scenario {
    let text = format!("CoreWar(warriors: {pair:?}, rounds: {ROUNDS}, placement: StartAt(4000))");
    built_in_games()
        .parse(&text, &EXAMPLES.map(|(name, text)| (name, text.as_bytes())), &[])
        .unwrap()
}

fn round_robin(criterion: &mut Criterion) {
    let scenarios: Vec<Scenario> = pairs().iter().map(scenario).collect();
    let mut group = criterion.benchmark_group("corewar");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(ROUNDS * scenarios.len() as u64));

    group.bench_function("library", |bencher| {
        bencher.iter(|| {
            for game in scenarios.iter().filter_map(Scenario::game::<CoreWar>) {
                let settings = game.settings();
                let mut placer =
                    Placer::new(settings, 2, Seed::position(settings, 4000).unwrap()).unwrap();
                let mut mars = Mars::new(settings, game.assemblies()).unwrap();
                black_box(mars.fight(&mut placer, ROUNDS).unwrap());
            }
        });
    });
    for (name, tracking) in [("engine", Tracking::Off), ("engine with causes", Tracking::Causes)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for scenario in &scenarios {
                    let mut simulation = Simulation::new(scenario, 0).unwrap();
                    simulation.set_tracking(tracking);
                    simulation.run().unwrap();
                    black_box(simulation.hash());
                }
            });
        });
    }
}

/// The warriors in the file that `WARRIORS` names, or else the built-in ones.
fn warrior_files() -> Vec<PathBuf> {
    let Some(list) = env::var_os("WARRIORS").map(PathBuf::from) else {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/corewar/warriors");
        return EXAMPLES.map(|(name, _)| folder.join(name)).into();
    };
    fs::read_to_string(&list).unwrap().lines().map(|name| list.with_file_name(name)).collect()
}

fn printed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    output.stdout
}

/// The time of each of two commands, which must print the same.
fn race(mut commands: [Command; 2]) -> (Duration, Duration) {
    let mut outputs = Vec::new();
    let [ours, theirs] = commands.each_mut().map(|it| timed(|| outputs.push(printed(it))));
    assert_eq!(outputs[0], outputs[1], "{commands:?}");
    (ours, theirs)
}

fn against_pmars(_: &mut Criterion) {
    let Some(peer) = env::var_os("PMARS") else {
        return eprintln!("Set PMARS to a pMARS binary to time it too.");
    };
    let files = warrior_files();
    let pass = |_| {
        let (mut peers, mut ours) = (Duration::ZERO, Duration::ZERO);
        for (position, first) in files.iter().enumerate() {
            for second in &files[position + 1..] {
                let mut commands = [Command::new(&peer), Command::new(TICKWRIGHT)];
                commands[1].arg("pmars");
                for command in &mut commands {
                    command.args(["-b", "-k", "-F", "4000", "-r", "100"]).args([first, second]);
                }
                let times = race(commands);
                (peers, ours) = (peers + times.0, ours + times.1);
            }
        }
        (peers, ours)
    };
    let name = format!("every pair of {} warriors: pMARS over tickwright", files.len());
    report(&name, &Vec::from_iter((0..3).map(pass)));
}

fn hill(_: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for file in warrior_files() {
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    let on = |threads| {
        let mut command = Command::new(TICKWRIGHT);
        command.args(["corewar", "hill", "--json", "--rounds", "50", "--threads", threads]);
        command.arg(folder.path());
        command
    };
    report(
        "a hill: one thread over two",
        &Vec::from_iter((0..7).map(|_| race(["1", "2"].map(on)))),
    );
}

criterion_group!(benches, round_robin, against_pmars, hill);
criterion_main!(benches);
