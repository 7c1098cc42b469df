//! Core War's speed: the simulator as a library, the game in the engine, and the `pmars` command.
//!
//! If `PMARS` names a pMARS binary, it plays the same matches in the same run.

use std::{env, ffi::OsString, hint::black_box, path::Path, process::Command};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use tickwright::{
    Scenario, Simulation, Tracking, built_in_games,
    corewar::{
        CoreWar, EXAMPLES,
        mars::{Mars, Placer, Seed},
    },
};

const ROUNDS: u64 = 20;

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

/// What a pMARS-like command prints for every pair.
fn play(program: &OsString, first_words: &[&str]) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/corewar/warriors");
    let play_pair = |pair: &[&str; 2]| {
        let flags = ["-b", "-k", "-F", "4000", "-r", &ROUNDS.to_string()];
        let files = pair.map(|name| folder.join(name));
        let output =
            Command::new(program).args(first_words).args(flags).args(files).output().unwrap();
        assert!(output.status.success(), "{program:?} failed on {pair:?}");
        output.stdout
    };
    pairs().iter().map(play_pair).collect()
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
    let ours = env!("CARGO_BIN_EXE_tickwright").into();
    group.bench_function("tickwright pmars", |bencher| bencher.iter(|| play(&ours, &["pmars"])));
    match env::var_os("PMARS") {
        Some(peer) => {
            assert_eq!(play(&peer, &[]), play(&ours, &["pmars"]), "the two give other results");
            group.bench_function("pMARS", |bencher| bencher.iter(|| play(&peer, &[])));
        }
        None => eprintln!("Set PMARS to a pMARS binary to time it too."),
    }
}

criterion_group!(benches, round_robin);
criterion_main!(benches);
