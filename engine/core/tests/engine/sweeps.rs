//! Many seeds.

use tickwright_core::{Error, ErrorKind, RunResult, Simulation, Sweep};

use crate::colony::colony;

fn on_four_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(work)
}

#[test]
fn a_sweep_reports_what_single_runs_give_in_seed_order() {
    let (scenario, mut reported) = (colony(&["cells=1"]), Vec::new());
    let seeds = u64::MAX - 300..u64::MAX;
    let report = |block: &[RunResult]| {
        reported.extend_from_slice(block);
        Ok::<_, Error>(())
    };
    let tally =
        on_four_threads(|| Sweep::new(&scenario, seeds.clone()).run_reporting(report)).unwrap();
    let alone = seeds.map(|seed| {
        let mut simulation = Simulation::new(&scenario, seed).unwrap();
        simulation.run().unwrap();
        RunResult::of(&simulation)
    });
    assert_eq!(reported, alone.collect::<Vec<_>>());
    let wins =
        reported.iter().filter(|run| run.outcome.as_ref().unwrap().winner.is_some()).count() as u64;
    assert!(wins > 0 && wins < 300);
    assert_eq!((tally.runs, tally.wins, tally.draws), (300, vec![wins], 300 - wins));
}

#[test]
fn the_hashes_of_parts_add_up_to_the_whole() {
    let hash = |seeds| Sweep::new(&colony(&[]), seeds).run().unwrap().hash;
    assert_eq!(hash(0..7).wrapping_add(hash(7..20)), hash(0..20));
    assert_ne!(hash(0..20), hash(1..21));
}

#[test]
fn a_failing_report_stops_an_endless_sweep() {
    let report = |_: &[RunResult]| Err(Error::new(ErrorKind::BadInput, "disk full"));
    let ended = on_four_threads(|| Sweep::new(&colony(&[]), 0..u64::MAX).run_reporting(report));
    assert_eq!(ended.unwrap_err().to_string(), "disk full");
}
