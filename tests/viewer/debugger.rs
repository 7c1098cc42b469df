//! A game's finer steps and its own keys, as Core War has them.

use std::time::Duration;

use tickwright_render::Key;

use crate::*;

const DUEL: &str = "corewar/duel.ron";

/// Without the timeline and the lines under it, which tell how far a live run has got.
fn picture(host: &Host) -> Vec<String> {
    host.text().lines().take(29).map(str::to_owned).collect()
}

#[test]
fn single_cycles_go_both_ways_and_across_the_end_of_a_tick() {
    let scenario = scenario("corewar/nano.ron", &[]);
    for timeline in [live(&scenario), replayed(&scenario)] {
        let mut host = open(timeline);
        host.type_text(">,,,");
        assert_eq!(tick(&host), 0);
        let mut pictures = Vec::new();
        for _ in 0..6 {
            pictures.push(picture(&host));
            assert_ne!(Some(&picture(host.press(Key::Right))), pictures.last());
        }
        assert_shows(&host, "+ cycle 3 of");
        assert_eq!(tick(&host), 1);
        for earlier in pictures.iter().rev() {
            assert_eq!(&picture(host.press(Key::Left)), earlier);
        }
    }
}

#[test]
fn it_plays_in_cycles() {
    let mut host = open(live(&scenario(DUEL, &["rounds=1"])));
    host.app.set_speed(10.0);
    host.type_text(" ").wait(Duration::from_millis(1050));
    assert_shows(&host, "+ cycle 11 of");
}

#[test]
fn playing_stops_at_a_break_on_an_address_where_the_debugger_would() {
    let scenario = scenario("corewar/nano.ron", &[]);
    let [mut played, mut run] = [(); 2].map(|()| open(live(&scenario)));
    for host in [&mut played, &mut run] {
        host.type_text(":write 20..30\n");
    }
    for _ in 0..3 {
        assert_shows(settle(played.type_text(" ")), "Break: ");
        assert_eq!(picture(&played), picture(settle(run.type_text("c"))));
    }
    assert_shows(played.type_text(":nonsense\n"), "no label `nonsense`");
}

#[test]
fn a_condition_on_whole_ticks_works_beside_the_debugger() {
    let mut host = open(live(&scenario("corewar/nano.ron", &[])));
    assert_eq!(tick(settle(host.type_text("btick == 4\nc"))), 4);
    assert_shows(host.type_text("?"), "one instruction on, back");
}

#[test]
fn a_long_jump_can_be_stopped_or_waited_for() {
    let overrides = ["rounds=20", "max_cycles=20000", "cycles_per_tick=2"];
    let mut host = open(live(&scenario(DUEL, &overrides)));
    assert_shows(host.type_text(":round 20\n"), " » ");
    let reached = tick(host.press(Key::Escape));
    assert_eq!(tick(settle(&mut host)), reached);
    assert_hides(&host, "Round 20");

    assert_shows(settle(host.press(Key::Home).type_text(":cycle 101\n")), "+ cycle 1 of 2");
    assert_eq!(tick(&host), 50);
    // A program that gives a command gets the viewer back once it has arrived.
    host.app.command("cycle 300").unwrap();
    assert_eq!(tick(&host), 150);
}

#[test]
fn u_says_how_the_debuggers_breaks_are_removed() {
    let mut host = open(live(&scenario("corewar/nano.ron", &[])));
    assert_shows(host.type_text("u"), "there is no break to remove");
    assert_hides(host.type_text(":break 3\nbtick == 4\nu"), "`:clear`");
    assert_shows(host.type_text("u"), "`:clear` removes");
}
