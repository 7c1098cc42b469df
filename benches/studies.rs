//! What a sweep's outputs cost: in time against the bare engine, and in memory as the seeds grow.

mod common;

use std::path::Path;

use common::{compare, timed};
use criterion::{Criterion, criterion_group, criterion_main};
use peak_alloc::PeakAlloc;
use tickwright::{
    Scenario, Sweep, built_in_games,
    studies::{Options, Study},
};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const FIGHT: &str = "scenarios/battle/fury_v_riders.ron";
const OUTPUTS: [&str; 5] = ["none", "totals", "runs.jsonl", "runs.csv", "runs.parquet"];

/// `cargo test` only sees that the benchmark works.
fn scaled(seeds: u64) -> u64 {
    if cfg!(debug_assertions) { seeds / 1000 } else { seeds }
}

/// Returns the size of the file.
fn sweep(scenario: &Scenario, seeds: u64, output: &str) -> u64 {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(output);
    let options = Options {
        path: Path::new(FIGHT).to_owned(),
        seeds: Some(0..seeds),
        out: output.starts_with("runs").then(|| path.clone()),
        totals: (output == "totals").then(|| path.clone()),
        ..Options::default()
    };
    let mut study = Study::new(&built_in_games(), scenario, options).unwrap();
    study.run(|_| true).unwrap();
    assert_eq!(study.finish().unwrap().json()[0]["runs"], seeds);
    path.metadata().map_or(0, |file| file.len())
}

fn time(criterion: &mut Criterion) {
    let (scenario, seeds) = (built_in_games().load(FIGHT, &[]).unwrap(), scaled(50_000));
    for output in OUTPUTS {
        println!("Output {output}: {} bytes a run", sweep(&scenario, seeds, output) / seeds);
        compare(
            criterion,
            &format!("{seeds} seeds, output {output}, against the bare engine"),
            || timed(|| sweep(&scenario, seeds, output)),
            || timed(|| Sweep::new(&scenario, 0..seeds).run().unwrap()),
        );
    }
}

/// Fights of one tick: a row takes as much memory, and ten million take less time.
fn memory(_: &mut Criterion) {
    let scenario = built_in_games().load(FIGHT, &["max_ticks=1"]).unwrap();
    for output in OUTPUTS {
        let [few, many] = [100_000, 10_000_000].map(scaled).map(|seeds| {
            HEAP.reset_peak_usage();
            sweep(&scenario, seeds, output);
            let peak = HEAP.peak_usage_as_mb();
            println!("{seeds} seeds, output {output}: {peak:.1} MB of heap");
            peak
        });
        println!("RATIO memory of 100 times the seeds, output {output}: {:.2}\n", many / few);
    }
}

criterion_group!(benches, time, memory);
criterion_main!(benches);
