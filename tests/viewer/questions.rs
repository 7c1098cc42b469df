//! Breakpoints, the inspector, `why` and the stages.

use tickwright::{Id, Level, Replay, frame::Pick};
use tickwright_render::Key;

use crate::{fuse::fuse, *};

#[test]
fn a_break_stops_where_its_condition_becomes_true_from_either_side() {
    let mut host = open(live(&fuse("length: 100")));
    settle(host.type_text("binches < 60 && inches > 40 || inches == 10\n "));
    assert_eq!(tick(&host), 41);
    assert_shows(&host, "`inches` is 59");
    for (key, wanted) in [("c", 90), ("c", 100), ("C", 90), ("r", 41), ("C", 0), ("uc", 100)] {
        assert_eq!(tick(settle(host.type_text(key))), wanted, "{key}");
    }
}

#[test]
fn a_run_to_a_break_stays_if_it_is_there_and_says_so_if_there_is_none() {
    for (condition, wanted, told) in [
        ("inches > 5", 0, "true already"),
        ("inches == 5", 4, "Break: inches == 5"),
        ("inches > 50", 9, "No break was met; draw (burnt out)"),
    ] {
        let mut host = open(live(&fuse("length: 9")));
        host.app.break_on(condition).unwrap();
        host.app.run_to_break();
        host.app.catch_up();
        assert_eq!(tick(&host), wanted, "{condition}");
        assert_shows(settle(&mut host), told);
    }
}

#[test]
fn a_wrong_condition_gets_a_caret_and_the_nearest_name_and_can_be_mended() {
    let mut host = open(live(&scenario(SOLAR, &[])));
    host.type_text("bany(max_hq < hp)\n");
    assert_shows(&host, "did you mean `max_hp`?");
    assert_shows(&host, " Break when any(max_hq < hp)\n                ^^^^^^\n");
    host.press(Key::Backspace).type_text("p\n");
    assert_shows(&host, "× any(max_hp < hp)");
    assert_hides(host.click_text("× any"), "Breaks");
    assert_shows(host.type_text("b").press(Key::Up), "Break when any(max_hp < hp)");
}

#[test]
fn a_watch_stops_at_each_change_of_a_field() {
    let scenario = scenario("battle/healers.ron", &[]);
    let mut replay = Replay::from_bytes(record(&scenario, Level::Full).0).unwrap();
    let mut changes = Vec::new();
    let note = |why: &tickwright::Explanation| {
        changes.extend((why.tick > 0 && why.field == "hp").then_some(why.tick));
        Ok::<(), tickwright::Error>(())
    };
    replay.history(Id::new(3), "hp", note).unwrap();
    assert!(changes.len() > 2);
    let mut host = open(live(&scenario));
    host.type_text("/3.hp\nx");
    for change in changes {
        assert_eq!(tick(settle(host.type_text("c"))), change);
    }
}

#[test]
fn why_answers_as_the_replay_does_from_every_source() {
    let scenario = scenario(SOLAR, &[]);
    let [full, inputs] = [Level::Full, Level::Inputs].map(|level| record(&scenario, level).0);
    let mut replay = Replay::from_bytes(full.clone()).unwrap().shown_by(&games());
    let sources = [from_bytes(full, Some(&scenario)), from_bytes(inputs, Some(&scenario))];
    for mut timeline in sources.into_iter().chain([live(&scenario)]) {
        timeline.seek(u64::MAX).unwrap();
        for (id, path) in [(0, "hp"), (0, "x"), (0, "team"), (1, "hp"), (5, "x"), (14, "y")] {
            let (id, mut changes) = (Id::new(id), Vec::new());
            let note = |why: &tickwright::Explanation| {
                changes.extend((why.field == path).then_some(why.tick));
                Ok::<(), tickwright::Error>(())
            };
            replay.history(id, path, note).unwrap();
            for latest in 0..=timeline.last_tick() {
                let change = *changes.iter().rfind(|&&tick| tick <= latest).unwrap();
                let wanted = replay.why(change, id, Some(path)).unwrap();
                assert_eq!(timeline.why(&Pick::field(id, path), latest).unwrap(), wanted);
            }
        }
    }
}

#[test]
fn why_is_one_key_from_the_inspector_and_leads_back_in_time() {
    let mut host = open(replayed(&scenario(SOLAR, &[])));
    assert_shows(host.type_text("w"), "select something first");
    host.type_text("..").click_text("Solar #0").click_text("hp  ");
    assert_shows(&host, "361  was 363");
    assert_shows(host.type_text("w"), "Solar #0, `hp` at tick 2: 363 -> 361");
    assert_shows(&host, "intent: ranged on Solar #0");
    assert_shows(host.press(Key::Left), "`hp` at tick 1");
    assert_eq!(tick(host.press(Key::Enter)), 1);
}

#[test]
fn entities_are_found_by_name_number_or_field() {
    let mut host = open(replayed(&scenario(SOLAR, &[])));
    assert_shows(host.type_text("/worg\n"), "Log of Worg Rider #5");
    assert_shows(host.type_text("/worg\n"), "Log of Worg Rider #6");
    assert_shows(host.type_text("E"), "Log of Worg Rider #5");
    for (text, answer) in [
        ("Warlrod", "did you mean `Warlord`?"),
        ("99", "there is no entity 99 at tick 0"),
        ("#0.max_hq", "did you mean `max_hp`?"),
    ] {
        assert_shows(host.type_text(&format!("/{text}\n")), answer);
        host.press(Key::Escape);
    }
}

#[test]
fn the_stages_of_a_tick_are_stepped_through_both_ways() {
    let mut host = open(live(&scenario(SOLAR, &[])));
    host.resize(150, 32).type_text("./1\n");
    let mut screens = Vec::new();
    let stages = [
        "the weakest enemy nearer than",
        "with its composite longbow",
        "ranged on Double Axe Fury #1: hp -",
        "hp 142 → ",
        "nothing, for Double Axe Fury #1",
    ];
    for (position, wanted) in stages.into_iter().enumerate() {
        assert_shows(host.press(Key::Tab), wanted);
        assert_eq!(host.text().contains("was 142"), position >= 3, "only the merge writes");
        screens.push(host.text());
    }
    assert_eq!(tick(host.press(Key::Tab)), 3);
    // The timeline has grown meanwhile, so only what is above it must be the same.
    let picture = |screen: &str| Vec::from_iter(screen.lines().take(29).map(str::to_owned));
    for screen in screens.iter().rev() {
        assert_eq!(picture(&host.press(Key::BackTab).text()), picture(screen));
    }
    assert_shows(host.click_text("4 merge"), "hp 142 → ");
}

#[test]
fn a_side_is_shown_none_of_its_opponents_secrets() {
    let mut host = open(replayed(&scenario("stratego/random.ron", &["max_ticks=10"])));
    assert_shows(host.type_text("....E").press(Key::Up).press(Key::Up), "Esc close");
    host.press(Key::Tab).type_text("v");
    assert_shows(&host, "red's view");
    let (frame, text) = (host.screen().scene.clone().unwrap().frame, host.text());
    assert_hides(&host, "Esc close");
    for key in "ew/bx".chars().map(Key::Char).chain([Key::Tab, Key::Enter, Key::Down]) {
        assert_shows(host.press(key), "what this side cannot see");
        assert_eq!(host.press(Key::Escape).text(), text);
    }
    for token in &frame.tokens {
        assert_eq!(host.click_square(token.at).text(), text);
    }
}

#[test]
fn a_side_that_was_asked_for_has_no_seed_and_is_not_left_by_a_slip() {
    let mut host = open(replayed(&scenario("stratego/random.ron", &["max_ticks=10"])));
    assert_shows(&host, "seed 1");
    host.app.look_from("red").unwrap();
    for keys in ["v", ".v"] {
        assert_shows(host.type_text(keys), "press v again");
        assert_shows(&host, "red's view");
        assert_hides(&host, "seed");
    }
    assert_shows(host.type_text("v"), "blue's view");
    assert_shows(host.type_text("v"), "seed 1");
}
