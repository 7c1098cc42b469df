//! Ratios that hold on a noisy machine: each piece of work is timed turn about with its baseline.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

/// How long `work` takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    std::hint::black_box(work());
    started.elapsed()
}

/// Gives criterion the times of `ours`, and prints the median of their ratios to `baseline`'s.
/// Each closure does the same amount of work on every call, and returns the time that counts.
pub fn compare(
    criterion: &mut Criterion,
    name: &str,
    mut ours: impl FnMut() -> Duration,
    mut baseline: impl FnMut() -> Duration,
) {
    let mut pairs = Vec::new();
    let mut group = criterion.benchmark_group("ratio");
    group.sample_size(15).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_secs(2));
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|iterations| {
            let first = pairs.len();
            pairs.extend((0..iterations).map(|_| (ours(), baseline())));
            pairs[first..].iter().map(|(ours, _)| *ours).sum()
        });
    });
    group.finish();
    report(name, &pairs);
}

/// Prints the median ratio of pairs of times, ours first.
pub fn report(name: &str, pairs: &[(Duration, Duration)]) {
    if pairs.is_empty() {
        return;
    }
    let quartiles = |of: fn(&(Duration, Duration)) -> f64| {
        let mut values: Vec<f64> = pairs.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| values[values.len() * quarter / 4])
    };
    let [low, ratio, high] = quartiles(|(ours, baseline)| ours.div_duration_f64(*baseline));
    let ours = Duration::from_secs_f64(quartiles(|(ours, _)| ours.as_secs_f64())[1]);
    let baseline = Duration::from_secs_f64(quartiles(|(_, baseline)| baseline.as_secs_f64())[1]);
    println!(
        "RATIO {name}: {ratio:.2} (quartiles {low:.2} to {high:.2}; {ours:.2?} against {baseline:.2?})\n"
    );
}
