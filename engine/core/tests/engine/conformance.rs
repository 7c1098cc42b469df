//! The suite passes a sound game, and each of its checks can fail.

use tickwright_core::{
    Level,
    conformance::{Check, Suite},
};

use crate::colony::{colony, games, record};

fn failure(bug: &str, check: Check) -> String {
    Suite::of(&games(), &colony(&[&format!("bug={bug}")])).check(check).unwrap_err().message
}

#[test]
fn a_game_with_births_lists_text_and_inputs_passes() {
    Suite::of(&games(), &colony(&[])).seeds(0..4).assert_passes();
}

#[test]
fn twice_catches_a_value_from_outside() {
    assert!(failure("AmbientCounter", Check::Twice).contains("tick 1 differs at `size`"));
}

#[test]
fn restore_catches_state_that_no_snapshot_holds() {
    assert!(
        failure("StateInScratch", Check::Restore)
            .contains("after a restore at tick 1, tick 2 differs at `size`")
    );
}

#[test]
fn rejoin_and_caches_catch_a_cache_that_is_really_state() {
    assert!(failure("StateInScratch", Check::Rejoin).contains("after joining at tick"));
    assert!(
        failure("StateInScratch", Check::Caches).contains("with caches dropped, tick 2 differs")
    );
}

#[test]
fn scrub_alone_catches_what_a_world_keeps_from_later_ticks() {
    assert!(failure("LeftoverFromTheFuture", Check::Scrub).contains("after a jump from tick"));
    let suite = Suite::of(&games(), &colony(&["bug=LeftoverFromTheFuture"]));
    for check in [Check::Restore, Check::Rejoin, Check::Caches] {
        suite.check(check).unwrap();
    }
}

#[test]
fn scramble_catches_dependence_on_query_order() {
    assert!(failure("QueryOrder", Check::Scramble).contains("tick 1 differs"));
}

#[test]
fn threads_catches_dependence_on_splitting() {
    assert!(failure("ThreadCount", Check::Threads).contains("on 2 threads, tick 1 differs"));
}

#[test]
fn a_write_around_the_ledger_and_an_undeclared_component_fail_any_recording() {
    assert!(failure("WriteAroundLedger", Check::Twice).contains("without `Ledger::edit`"));
    assert!(failure("UndeclaredComponent", Check::Twice).contains("`Undeclared` is in the world"));
}

#[test]
fn unordered_systems_are_refused_by_name() {
    assert!(failure("AmbiguousSystems", Check::Twice).contains("grow"));
}

#[test]
fn golden_catches_a_replay_that_no_longer_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let check = |overrides| {
        let path = folder.path().join("golden.replay");
        std::fs::write(&path, record(&colony(overrides), 1, Level::Full).0).unwrap();
        Suite::of(&games(), &colony(&[])).golden(path).check(Check::Golden)
    };
    assert!(check(&[]).is_ok());
    assert!(check(&["bug=AmbientCounter"]).unwrap_err().message.contains("diverges at tick 1"));
}
