//! Moving in time and over the scene.

use std::time::Duration;

use tickwright::{Dice, Level};
use tickwright_render::{App, Button, Key, MouseAction};

use crate::{fuse::fuse, *};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn it_plays_both_ways_at_its_speed_and_sleeps_when_paused() {
    let mut host = open(replayed(&fuse("length: 500")));
    assert_eq!(host.app.wake_in(), None);
    // The first tick comes at once, and then four a second.
    host.type_text(" ").wait(SECOND * 21 / 10);
    assert_eq!(tick(&host), 9);
    host.type_text(" ");
    assert_eq!(host.app.wake_in(), None);
    host.type_text("+++ ").wait(SECOND * 101 / 100);
    assert_shows(&host, "20 ticks/s");
    assert_eq!(tick(&host), 30);
    host.type_text("-r").wait(SECOND * 105 / 100);
    assert_eq!(tick(&host), 19);
    settle(&mut host);
    assert_eq!((tick(&host), host.app.wake_in()), (0, None));
    settle(host.type_text(" "));
    assert_shows(&host, "draw (burnt out)");
    host.type_text(" ");
    assert_eq!(tick(&host), 0, "from the end, it starts again");
}

#[test]
fn keys_step_and_jump() {
    let scenario = fuse("length: 500");
    for timeline in [replayed(&scenario), live(&scenario)] {
        let mut host = open(timeline);
        let moves = [
            (Key::Left, 0),
            (Key::Right, 1),
            (Key::PageDown, 11),
            (Key::Char(','), 10),
            (Key::End, 500),
            (Key::Right, 500),
            (Key::PageUp, 490),
            (Key::Home, 0),
        ];
        for (key, wanted) in moves {
            assert_eq!(tick(settle(host.press(key))), wanted, "{key:?}");
        }
        for (typed, wanted) in [("120", 120), ("+10", 130), ("-200", 0), ("1_000", 500)] {
            assert_eq!(tick(settle(host.type_text(&format!("g{typed}\n")))), wanted, "{typed}");
        }
        assert_shows(&host, "There is no tick 1000");
        assert_shows(host.type_text("gsoon\n"), "expected a whole number");
    }
}

#[test]
fn marks_are_reached_by_key_and_by_click_even_in_a_live_run() {
    let scenario = scenario("battle/healers.ron", &[]);
    let mut host = open(replayed(&scenario));
    let marks: Vec<u64> = host.app.timeline().marks().iter().map(|mark| mark.0).collect();
    assert!(marks.len() >= 2 && marks[0] > 1, "{marks:?}");
    host.click_text("×");
    assert_eq!(tick(&host), marks[0]);
    assert_shows(&host, " dies");

    let mut host = open(live(&scenario));
    for &mark in &marks {
        assert_eq!(tick(settle(host.type_text("]"))), mark);
    }
    assert_eq!(tick(host.type_text("[")), marks[marks.len() - 2]);
}

#[test]
fn the_mouse_scrubs_zooms_pans_and_selects() {
    let mut host = open(replayed(&scenario(SOLAR, &[])));
    let (track, last) = (29, host.app.timeline().last_tick());
    host.mouse(MouseAction::Press(Button::Left), 3, track);
    assert_eq!(tick(settle(host.mouse(MouseAction::Drag(Button::Left), 109, 5))), last);
    assert_eq!(tick(settle(host.mouse(MouseAction::Drag(Button::Left), 0, track))), 0);
    host.mouse(MouseAction::Release(Button::Left), 0, track);

    let camera = |host: &Host| host.screen().scene.as_ref().unwrap().camera;
    let fitted = camera(&host);
    let zoomed = camera(host.mouse(MouseAction::ScrollUp, 36, 10));
    assert!(zoomed.scale > fitted.scale);
    host.mouse(MouseAction::Press(Button::Left), 30, 10);
    host.mouse(MouseAction::Drag(Button::Left), 20, 10);
    host.mouse(MouseAction::Release(Button::Left), 20, 10);
    assert!(camera(&host).centre.0 > zoomed.centre.0);
    assert_eq!(camera(host.click_text("0 fit")), fitted);

    let closest = camera(host.type_text("zzzzzz"));
    assert!(
        closest.region().contains(tickwright::frame::Point::new(110, 0)),
        "it aims at the band"
    );
    host.type_text("0");

    assert_shows(host.click_square(tickwright::frame::Point::new(150, 0)), "Log of Warlord #14");
    assert_hides(host.mouse(MouseAction::Press(Button::Right), 1, 1), "Log of");
}

#[test]
fn buttons_and_the_help_press_their_keys() {
    let mut host = open(replayed(&fuse("length: 50")));
    assert_eq!(tick(host.click_text("→ step")), 1);
    assert_eq!(tick(host.click_text("? help").click_text("End")), 50);
    assert_eq!(tick(host.click_text("? help").click_text("PgUp")), 40);
    assert_hides(&host, "Breakpoints");
    assert!(!host.type_text("?q").has_quit(), "q closes the help first");
    assert!(host.click_text("q quit").has_quit());
}

/// Whatever is pressed, on whatever screen, it never panics, and shows the run's own states.
#[test]
fn no_input_breaks_it_or_changes_the_run() {
    let keys =
        "  rr,.<>[]g+-cCbxu/eEwzZ0hjklvt?:sSnNdDoOWRABfm1\n\n".chars().map(Key::Char).chain([
            Key::Enter,
            Key::Escape,
            Key::Escape,
            Key::Tab,
            Key::Tab,
            Key::BackTab,
            Key::Left,
            Key::Right,
            Key::Up,
            Key::Down,
            Key::End,
            Key::Home,
            Key::PageDown,
        ]);
    let keys: Vec<Key> = keys.filter(|&key| key != Key::Char('\n')).collect();
    let left = Button::Left;
    let actions = [
        MouseAction::Press(left),
        MouseAction::Drag(left),
        MouseAction::Release(left),
        MouseAction::ScrollUp,
        MouseAction::ScrollDown,
    ];
    let sizes = [(0, 0), (1, 1), (2, 40), (90, 2), (9, 7), (30, 12), (60, 20), (80, 24), (100, 36)];
    let scenarios = [
        scenario(SOLAR, &[]),
        scenario("corewar/nano.ron", &["rounds=3"]),
        scenario("stratego/endgame.ron", &["max_ticks=60"]),
        fuse("length: 30"),
    ];
    let dice = &mut Dice::from_seed(6);
    let mut choose = |count: usize| dice.roll(count as u32) as usize - 1;
    for scenario in scenarios {
        let hashes = record(&scenario, Level::Inputs).1;
        let mut host = open(live(&scenario));
        for _ in 0..800 {
            let area = host.screen().area();
            let [column, row] =
                [area.width, area.height].map(|most| choose(usize::from(most) + 2) as u16);
            match choose(20) {
                0 => {
                    let (columns, rows) = sizes[choose(sizes.len())];
                    host.resize(columns, rows)
                }
                1..=2 => host.wait(SECOND / 10),
                3..=8 => host.mouse(actions[choose(actions.len())], column, row),
                _ => host.press(keys[choose(keys.len())]),
            };
            assert_hides(&host, "panicked");
            let state = host.app.timeline().state();
            assert_eq!(state.hash(), hashes[state.tick() as usize], "{scenario:?}");
        }
    }
}

#[test]
fn a_click_selects_the_monster_that_is_drawn_there_even_if_others_share_its_square() {
    let overrides = ["teams.0.units.0.step=(0, 0, 0)", "teams.0.units.1.at=(0, 0, 0)"];
    let mut host = open(live(&scenario("battle/healers.ron", &overrides)));
    assert_shows(host.click_text("●C"), "Log of Cleric #2");
    let screen = host.text();
    assert_shows(host.click_text("●K"), "Log of Knight #");
    let scene = |screen: &str| {
        Vec::from_iter(screen.lines().take(20).map(|line| String::from_iter(line.chars().take(70))))
    };
    assert_eq!(scene(&host.text()), scene(&screen), "selecting moves nobody");
}
