//! Every kind of run opens, and gives the same states whichever way it is walked.

use tickwright::{Dice, Fork, Level, Replay, Timeline};
use tickwright_render::Key;

use crate::{fuse::fuse, *};

/// Steps and jumps at random, with room for only a few ticks, so that most are read again.
fn wander(timeline: Timeline, hashes: &[u64]) {
    let (mut timeline, dice) = (timeline.with_memory(4 << 10), &mut Dice::from_seed(1));
    let last = hashes.len() as u64 - 1;
    let mut wanted = 0_u64;
    for _ in 0..40 {
        let (kind, repeats) = (dice.roll(3), dice.roll(40));
        for _ in 0..if kind == 3 { 1 } else { repeats } {
            match kind {
                1 => assert_eq!(timeline.forward().unwrap(), wanted < last),
                2 => assert_eq!(timeline.back().unwrap(), wanted > 0),
                _ => {}
            }
            wanted = match kind {
                1 => wanted + 1,
                2 => wanted.saturating_sub(1),
                _ => u64::from(dice.roll(last as u32 + 5)) - 1,
            };
            if kind == 3 {
                timeline.seek(wanted).unwrap();
            }
            wanted = wanted.min(last);
            assert_eq!(timeline.state().hash(), hashes[wanted as usize], "tick {wanted}");
            assert_eq!(timeline.before().hash(), hashes[wanted.saturating_sub(1) as usize]);
            assert_eq!(
                timeline.record().map(|record| record.tick()),
                Some(wanted).filter(|&t| t > 0)
            );
            assert_eq!(timeline.state().outcome().is_some(), wanted == last);
        }
    }
}

#[test]
fn replays_of_both_levels_and_live_runs_agree_at_every_tick() {
    let scenarios = [
        scenario(SOLAR, &[]),
        scenario("corewar/nano_steps.ron", &[]),
        scenario("stratego/random.ron", &["max_ticks=400"]),
    ];
    for scenario in scenarios {
        let (full, hashes) = record(&scenario, Level::Full);
        wander(from_bytes(full.clone(), Some(&scenario)), &hashes);
        wander(from_bytes(full, None), &hashes);
        wander(from_bytes(record(&scenario, Level::Inputs).0, Some(&scenario)), &hashes);
        wander(live(&scenario), &hashes);
    }
}

#[test]
fn a_fork_opens_at_both_levels_and_says_where_it_left_its_parent() {
    let scenario = scenario(SOLAR, &[]);
    for (level, at) in [(Level::Full, 3), (Level::Inputs, 3), (Level::Inputs, 0)] {
        let mut parent = Replay::from_bytes(record(&scenario, Level::Full).0).unwrap();
        let state = parent.state_at(at).unwrap();
        let mut fork = Fork::new("solar.replay", &state);
        fork.seed = Some(77);
        fork.poke(&scenario, &state, "0.hp=200").unwrap();
        let (mut simulation, mut recorder) =
            parent.fork(&scenario, fork, level, Vec::new()).unwrap();
        let mut hashes = Vec::from_iter((0..at).map(|tick| parent.state_at(tick).unwrap().hash()));
        hashes.push(simulation.hash());
        while simulation.step().unwrap() {
            recorder.record(&simulation).unwrap();
            hashes.push(simulation.hash());
        }
        let bytes = recorder.finish(&simulation).unwrap();
        wander(from_bytes(bytes.clone(), Some(&scenario)), &hashes);

        let mut host = open(from_bytes(bytes, Some(&scenario)));
        assert_shows(&host, &format!("forked from solar.replay at tick {at}"));
        host.type_text(&format!("g{at}\n/0.hp\nw"));
        assert_shows(&host, "poke");
        assert_shows(&host, "seed 77");
    }
}

#[test]
fn a_run_that_panics_is_shown_up_to_its_panic() {
    let scenario = fuse("length: 20, explodes_at: 8");
    let recorded = [Level::Full, Level::Inputs].map(|level| record(&scenario, level).0);
    let recorded = recorded.map(|bytes| from_bytes(bytes, Some(&scenario)));
    for timeline in recorded.into_iter().chain([live(&scenario)]) {
        let mut host = open(timeline);
        assert_eq!(tick(settle(host.type_text(" "))), 7);
        assert_shows(&host, "panic in tick 8: bang");
        assert_shows(host.press(Key::Left), "inches 14");
        assert_shows(settle(host.press(Key::End)), "panic in tick 8: bang");
    }
}

#[test]
fn a_picture_that_panics_gives_way_to_the_plain_one() {
    let mut host = open(live(&fuse("length: 20, blinds_at: 3")));
    assert_eq!(tick(host.type_text("...")), 3);
    assert_shows(&host, "the game's picture panicked: flash");
    assert_shows(&host, "inches 17");
    assert_hides(host.type_text("."), "panicked");
}

#[test]
fn a_replay_that_was_cut_short_says_so_at_its_end() {
    let scenario = fuse("length: 20");
    let mut bytes = record(&scenario, Level::Full).0;
    bytes.truncate(bytes.len() - 3);
    let mut host = open(from_bytes(bytes, Some(&scenario)));
    assert_shows(settle(host.press(Key::End)), "the replay was cut short here");
}

#[test]
fn a_replay_that_this_build_plays_otherwise_is_shown_as_far_as_it_agrees() {
    let bytes = record(&scenario(SOLAR, &[]), Level::Inputs).0;
    let mut host = open(from_bytes(bytes, Some(&scenario(SOLAR, &["monsters.Solar.regen=0"]))));
    assert_eq!(tick(settle(host.press(Key::End))), 1);
    assert_shows(&host, "the replay diverges at tick 2");
}

#[test]
fn a_full_replay_opens_without_its_game() {
    let mut host = open(from_bytes(record(&scenario(SOLAR, &[]), Level::Full).0, None));
    assert_shows(host.type_text("../0.hp\nw"), "`hp` at tick 2: 363 -> 361");
    host.press(Key::Escape);
    assert_shows(host.type_text("btick == 3\n"), "a condition needs the replay's game");
}
