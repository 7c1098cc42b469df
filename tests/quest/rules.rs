//! What docs/quest-authoring.md promises of a story.

use tickwright::{built_in_games, conformance::Suite, quest::Prompt};

use crate::{
    sandbox::repository,
    support::{Play, load},
};

#[test]
fn the_game_passes_the_conformance_suite() {
    let games = built_in_games();
    let sample = repository("scenarios/quest/sample.ron");
    Suite::new(&games, &sample)
        .ticks(60)
        .seeds(0..2)
        .golden(repository("replays/quest/sample.replay"))
        .assert_passes();
    let at_the_computer = games.load(sample, &[r#"intro=[Give("drive"), Start("latch"), Shell]"#]);
    Suite::of(&games, &at_the_computer.unwrap()).ticks(30).seeds(0..2).assert_passes();
}

#[test]
fn every_pixel_is_an_entity() {
    let count =
        |yard: &str| Play::of(&load("", &[("maps/yard.csv", yard)]).unwrap()).0.entity_count();
    assert_eq!(count("0,0,0\n0,0,-1\n0,0,0") - count("0,0\n0,0"), 5);
}

#[test]
fn edges_walls_and_gaps_block_and_a_teleport_is_taken_on_leaving() {
    let mut play = Play::new("");
    assert_eq!(play.walk("up, left, down, down, right, down"), "hall:1,1");
    assert_eq!(play.walk("up, right, right, up, down"), "hall:3,0");
    assert_eq!(play.walk("right"), "yard:1,1");
}

#[test]
fn a_teleport_with_a_condition_refuses_until_it_holds() {
    let teleports = "colour,direction,map,x,y,when,refusal\n2,right,yard,0,0,asked,Not yet.";
    let scenario = load(
        r#"start: "hall:3,0", hints: [(script: [Set("asked")])]"#,
        &[("teleports.csv", teleports)],
    );
    let mut play = Play::of(&scenario.unwrap());
    assert_eq!(play.go("right").line, "Not yet.");
    assert_eq!(play.walk("act, hint, right"), "yard:0,0");
}

#[test]
fn the_first_dialog_that_fits_is_played() {
    let mut play = Play::new(
        r#"items: {"key": "Key"}, secrets: {"s": "Secret"}, dialogs: [
            (colours: ["sign"], map: "yard", script: [Tell("elsewhere")]),
            (colours: ["sign"], once: true, script: [Give("key"), Find("s"), Find("s"), Tell("{secrets} found")]),
            (colours: ["sign"], when: "has key", script: [
                Ask("Pay?", [(text: "Hidden", when: "night"), (text: "Yes", script: [Take("key")])])])]"#,
    );
    assert_eq!(play.go("down, act").line, "1 found");
    assert_eq!(play.go("act, act").prompt, Prompt::Choice(vec!["Yes".to_owned()]));
    assert!(play.0.step_with(&["choose 2"]).is_err());
    assert_eq!(play.go("choose 1, act").line, "Hello, you.");
}

#[test]
fn a_character_is_reached_by_their_figure_but_not_through_a_wall() {
    let story = |start: &str| {
        format!(
            r##"start: "{start}", dialogs: [(with: "tall", script: [Say("Tall", "Hi.")])],
            characters: {{"tall": (name: "Tall", look: ["#ffffff", "#ffffff"], routine: [(at: "hall:2,2")])}}"##
        )
    };
    assert_eq!(Play::new(&story("hall:2,0")).go("act").line, "Hi.");
    assert_eq!(Play::new(&story("hall:2,0")).walk("down, down"), "hall:2,1");
    let walled = load(&story("hall:2,0"), &[("maps/hall.csv", "0,0,0,2\n1,1,1,1\n0,0,0,0")]);
    assert_eq!(Play::of(&walled.unwrap()).go("act").action, None);
}

#[test]
fn the_last_day_is_played_whole_and_sleeping_after_midnight_costs_no_day() {
    let mut play = Play::new(r#"hints: [(script: [Sleep("09:00"), Tell("Up.")])]"#);
    let view = play.go("wait 400, hint");
    assert_eq!((view.day, view.weekday, &*view.time), (2, "Saturday", "09:00"));
    let view = play.go(&format!("act, wait {}", 28 * 1200 + 15 * 50 - 1));
    assert_eq!((view.day, &*view.time, view.prompt), (30, "23:58", Prompt::Free));
    assert!(matches!(play.go("wait").prompt, Prompt::Over(ending) if !ending.is_win));
}

#[test]
fn a_lesson_is_due_once_on_its_weekday_and_skipping_it_has_its_consequence() {
    let mut play = Play::new(
        r#"hints: [(goal: "{lessons_attended} {lessons_passed} {lessons_skipped}", script: [Lesson])],
        courses: [(subject: "Maths", weekdays: [Friday, Sunday], hours: "09:00-18:00",
            lessons: [(text: ["One."], question: "1?", answers: ["a", "b"], correct: 2),
                      (question: "2?", answers: ["a", "b"], correct: 1)],
            skipped: [Go("yard:0,0"), Tell("Detention.")])]"#,
    );
    assert_eq!(play.go("hint").line, "One.");
    let view = play.go("choose 2");
    assert_eq!((&*view.line, &*view.time, view.lesson), ("Correct.", "17:00", None));
    assert!(play.go("act, hint").line.starts_with("There is no lesson now."));
    let view = play.go("act, wait 9999");
    assert_eq!(
        (view.weekday, &*view.time, &*view.line, &*view.place),
        ("Sunday", "18:00", "Detention.", "The yard")
    );
    assert_eq!(play.go("act, wait 5800, hint").line, "2?");
    assert_eq!(play.go("choose 2, act").goal, "2 1 1");
}

#[test]
fn a_door_opens_for_a_countdown_that_cannot_be_started_twice() {
    let mut play = Play::new(
        r#"start: "hall:2,1", doors: {"gate": (at: "hall:3,1", becomes: "floor", open_when: "running alarm")},
        countdowns: {"alarm": (label: "Run", seconds: 2, expired: [Tell("Too late.")])},
        hints: [(script: [Start("alarm")])]"#,
    );
    assert_eq!(play.walk("right"), "hall:2,1");
    assert_eq!(play.walk("hint, right"), "hall:3,1");
    assert_eq!(play.go("left, wait 10, hint").countdowns, [("Run".to_owned(), 1)]);
    assert_eq!(play.go("wait 10").line, "Too late.");
    assert_eq!(play.walk("right"), "hall:2,1");
}

#[test]
fn the_news_and_the_calendar_agree_on_the_days_left() {
    let mut play =
        Play::new(r#"news: [(day: 2, text: "Fog."), (text: "Knots.")], hints: [(script: [News])]"#);
    assert_eq!(play.go("hint").line, "Knots.");
    assert_eq!(play.go("skip, wait 1200, hint").line, "Fog.");
    assert_eq!(play.go("act").line, "Days left, counting today: 29");
}

#[test]
fn the_story_sees_what_is_done_at_the_computer() {
    let mut play = Play::new(
        r#"intro: [Shell, Code(prompt: "Word?", answers: ["Heron"], right: [End("out")])],
        computer: (files: [(path: "/plan", text: "heron\n")], drives: [(when: "ran ls", files: [(path: "/usb", access: Writable)])]),
        events: [(when: "'/usb' contains 'heron'", script: [Tell("Copied.")])],
        endings: {"out": (title: "Out", win: true)}"#,
    );
    assert_eq!(play.go("type cp /plan /usb/x").prompt, Prompt::Shell);
    assert_eq!(play.go("type ls, type cp /plan /usb/x").line, "Copied.");
    play.go("type exit, type  HERON ");
    assert_eq!(play.0.outcome().unwrap().winner, Some(0));
}

#[test]
fn a_script_without_end_is_stopped() {
    let mut play = Play::new(r#"intro: [Run("again")], scripts: {"again": [Run("again")]}"#);
    assert!(play.go("wait").line.contains("without end"));
    assert_eq!(play.walk("right"), "hall:1,0");
}

#[test]
fn a_file_that_the_story_writes_keeps_its_access() {
    for step in ["Write", "Append"] {
        let mut play = Play::new(&format!(
            r#"intro: [{step}("/shut", "b"), {step}("/open", "b"), {step}("/new", "b"), Shell],
            computer: (files: [(path: "/shut", text: "a", access: Private), (path: "/open", text: "a", access: Writable)])"#
        ));
        play.go("wait, type cat /shut; echo c >> /open; echo c >> /new; cat /open");
        let quest = play.0.scenario().game::<tickwright::quest::Quest>().unwrap();
        let screen = quest.terminal(play.0.world()).unwrap().screen;
        let old = if step == "Append" { "a" } else { "" };
        let expected =
            format!("cat: /shut: Permission denied\nbash: /new: Permission denied\n{old}bc\n");
        assert!(screen.ends_with(&expected), "{screen}");
    }
}
