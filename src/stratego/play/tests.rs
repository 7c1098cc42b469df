//! A person at the desk, with a screen and no terminal.

use std::{
    fs, mem,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::TempDir;
use tickwright_core::{Dice, Replay, Result};
use tickwright_render::{App, Button, Event, Headless, Key, Mouse, MouseAction, Screen};
use tickwright_stratego::{Army, Colour, Input, Picture, Rank, Setup, Square, View};

use super::{Bout, Desk, Opponent, bout::view_of, seat, setups};
use crate::{
    built_in_games,
    play::{Choices, Sitting, tests::verified},
};

const ROWS: &str = "2222332222/3334444555/5666677788/9MSBBBBBBF";

fn scenario(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/stratego").join(name)
}

fn sitting(file: &Path, record: &Path, choices: Choices) -> Result<Sitting> {
    let seed = (!Replay::recognises(file)).then_some(1);
    let mut sitting = Sitting::open(&built_in_games(), file, &[], seed)?;
    (sitting.record, sitting.choices) = (Some(record.to_owned()), choices);
    Ok(sitting)
}

fn sit(file: &Path, record: &Path, choices: Choices) -> Result<Headless<Bout>> {
    let bout = seat(&mut sitting(file, record, choices)?, None, Sitting::begin_unseen)?;
    Ok(Headless::new(bout, 80, 24))
}

fn against(player: &str) -> Choices {
    Choices { against: Some(player.to_owned()), ..Choices::default() }
}

/// Waits until the opponent has answered.
fn settle(host: &mut Headless<Bout>) -> &mut Headless<Bout> {
    while host.app.wake_in().is_some() && !host.has_quit() {
        thread::sleep(Duration::from_millis(1));
        host.wait(Duration::from_secs(1));
    }
    host
}

fn click(host: &mut Headless<Bout>, square: Square) {
    host.click_square(Picture::point(host.app.desk.view.colour(), square));
}

#[track_caller]
fn assert_shows(host: &Headless<Bout>, part: &str) {
    assert!(host.text().contains(part), "no {part:?} in\n{}", host.text());
}

#[test]
fn a_whole_game_is_played_with_clicks_from_either_side() {
    for side in ["red", "Blue"] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("game.replay");
        let choices = Choices { side: Some(side.to_owned()), ..against("heuristic") };
        let mut host = sit(&scenario("classic.ron"), &path, choices).unwrap();
        assert_shows(&host, &format!("You are {}", side.to_lowercase()));
        settle(host.click_text("shuffle").click_text("p play"));
        let mut dice = Dice::from_seed(2);
        while let moves @ [_, ..] = host.app.desk.view.legal_moves() {
            let (step, turns) =
                (moves[dice.below(moves.len() as u32) as usize], host.app.desk.view.turns());
            [step.from, step.to].into_iter().for_each(|square| click(&mut host, square));
            assert_eq!(host.app.desk.view.turns(), turns + 1, "{}", host.text());
            settle(&mut host);
        }
        assert_shows(&host, "You lose");
        assert!(verified(&path) > 10);
        let refusal = sit(&path, &path, Choices::default()).err().unwrap();
        assert!(refusal.to_string().contains("this game is over"), "{refusal}");
    }
}

#[test]
fn legal_moves_are_shown_and_refusals_explained() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.replay");
    let mut host = sit(&scenario("endgame.ron"), &path, against("random")).unwrap();
    for (typed, reason) in [
        ("a2-a3", "bombs and flags"),
        ("e4-e6", "only a scout"),
        ("e4-f5", "Refused e4-f5"),
        ("e3-e4", "own"),
        ("b8", "Refused b8"),
        ("e44", "type a square"),
    ] {
        host.type_text(typed).press(Key::Enter);
        assert_shows(&host, reason);
    }
    host.app.desk.replay = "game.replay".into();
    insta::assert_snapshot!(host.type_text("e4\n").text());

    host.press(Key::Tab).press(Key::Up).press(Key::Left).press(Key::Enter);
    assert_shows(&host, "its major attacks a marshal, and loses");
    assert_eq!(verified(&path), 1);
}

#[test]
fn a_setup_is_arranged_by_dragging_and_can_be_saved_and_loaded() {
    let folder = TempDir::new().unwrap();
    let choices = Choices { setup: Some(ROWS.into()), ..against("random") };
    let mut host = sit(&scenario("classic.ron"), &folder.path().join("a.replay"), choices).unwrap();
    let mut drag = |from: &str, to: &str| {
        let steps = [(MouseAction::Press as fn(Button) -> _, from), (MouseAction::Release, to)];
        for (action, square) in steps {
            let camera = host.screen().scene.as_ref().unwrap().camera;
            let (x, y) = camera.middle_of(Picture::point(Colour::Red, square.parse().unwrap()));
            host.send(Event::Mouse(Mouse { action: action(Button::Left), x, y }));
        }
    };
    drag("j1", "a4");
    drag("b4", "b5");
    assert_shows(&host, "a setup stays on your four rows");
    let arranged: Setup = "F222332222/3334444555/5666677788/9MSBBBBBB2".parse().unwrap();
    assert_eq!(host.app.unplayed_setup(), Some(arranged));
    assert_ne!(host.type_text("ws").app.unplayed_setup(), Some(arranged));
    host.type_text(&format!("l{}\n", folder.path().join("setup-1.txt").display()));
    assert_eq!(host.app.unplayed_setup(), Some(arranged));
    assert_shows(host.type_text("lnowhere\n"), "Refused the setup");
}

#[test]
fn setups_are_read_as_people_save_them() {
    let folder = TempDir::new().unwrap();
    let read = |text: String| {
        fs::write(folder.path().join("s.txt"), text).unwrap();
        setups::load(&folder.path().join("s.txt"), Army::Classic).map_err(|error| error.to_string())
    };
    let lines = ROWS.replace('/', "\r\n\r\n").to_lowercase();
    let cells = |separator: &str| ROWS.replace("", separator).replace('/', "\n");
    for text in [format!("\u{feff}# mine\r\n{lines}"), cells(","), cells(";"), cells("\t")] {
        assert_eq!(read(text), Ok(ROWS.parse().unwrap()));
    }
    for (text, cause) in [
        (ROWS.replace('/', "\n").replace('7', "x"), "s.txt:3"),
        (ROWS.replace('F', "B"), "flag"),
        (format!("{ROWS}\n2222222222"), "this is a fifth"),
        (String::new(), "4 rows, not 0"),
    ] {
        let refusal = read(text).unwrap_err();
        assert!(refusal.contains(cause), "no {cause:?} in {refusal}");
    }
}

/// Every screen of a short game against a Blue with this setup, who plays a7-a6 and then a6-a5.
fn screens_against(blue: &str, last_move: &str) -> Vec<Screen> {
    let folder = TempDir::new().unwrap();
    let sitting =
        sitting(&scenario("classic.ron"), &folder.path().join("a.replay"), Choices::default());
    let session = sitting.unwrap().begin_unseen().unwrap();
    let view = view_of(session.simulation(), Colour::Red);
    let desk =
        Desk::new(view, Vec::new(), ["you", "them"].map(str::to_owned), "a.replay".as_ref(), 1);
    let mut script = [format!("setup {blue}"), "a7-a6".into(), "a6-a5".into()].into_iter();
    let player =
        move |_: &View| Some(script.next().map_or(Input::Resign, |line| line.parse().unwrap()));
    let mut host =
        Headless::new(Bout::new(session, desk, Opponent::new(Box::new(player))), 120, 40);
    let mut screens = Vec::new();
    for typed in [&format!("l{ROWS}\n"), "p", "j4-j5\n", "?", " i4-i5\n", last_move] {
        screens.push(settle(host.type_text(typed)).screen().clone());
        for square in Square::all().filter(|_| typed != "?").skip(39).step_by(3) {
            click(&mut host, square);
            screens.push(host.screen().clone());
            host.send(Event::Mouse(Mouse::at(MouseAction::Press(Button::Right), 0, 0)));
        }
    }
    assert_shows(&host, "You win");
    screens
}

#[test]
fn no_screen_depends_on_a_hidden_rank() {
    let [first, second] = [
        "222233222M/3334444555/5666677788/92SBBBBBBF",
        "8BBBBBBFS8/9M22222222/3333344445/5556666777",
    ];
    assert!(screens_against(first, "b4-b5\n") == screens_against(second, "b4-b5\n"));
    // The same comparison does see a rank that a fight reveals.
    assert!(screens_against(first, "a4-a5\n") != screens_against(second, "a4-a5\n"));
}

#[test]
fn a_killed_game_is_resumed_with_the_same_side_opponent_and_moves() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.replay");
    let choices =
        Choices { side: Some("blue".into()), setup: Some(ROWS.into()), ..against("random") };
    let mut host = sit(&scenario("classic.ron"), &path, choices).unwrap();
    for typed in ["p", "a7-a6\n", "j7-j6\n"] {
        settle(host.type_text(typed));
    }
    let before = host.screen().clone();
    mem::forget(host);
    let mut host = sit(&path, &path, Choices::default()).unwrap();
    host.app.desk.cursor = "j6".parse().unwrap();
    assert!(*host.resize(80, 24).screen() == before, "{}", host.text());
    assert_shows(host.type_text("ry"), "You lose");
    assert_eq!(verified(&path), 7);
}

#[test]
fn a_built_in_player_takes_over_from_an_outside_bot() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.replay");
    let mut first = sitting(&scenario("endgame.ron"), &path, Choices::default()).unwrap();
    first.set(r#"blue.player="plugin:gone.so""#).unwrap();
    let mut session = first.begin_unseen().unwrap();
    session.step_with(&["i7-i8"]).unwrap();
    drop(session);
    let refusal = sit(&path, &path, against("ucc:sh")).err().unwrap();
    assert!(refusal.to_string().contains("cannot take over"), "{refusal}");
    let mut host = sit(&path, &path, Choices::default()).unwrap();
    assert_shows(settle(&mut host), "Your move");
    assert_shows(&host, "search takes over from plugin:gone.so");
    drop(host);
    assert_eq!(verified(&path), 2);
}

#[test]
fn any_size_of_screen_and_any_key_is_survived() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.replay");
    let mut host = sit(&scenario("classic.ron"), &path, against("random")).unwrap();
    let keys =
        [Key::Enter, Key::Tab, Key::BackTab, Key::Escape, Key::Up, Key::Left, Key::Backspace];
    let keys: Vec<Key> =
        keys.into_iter().chain("?a4-5lmsprn\u{1b}日".chars().map(Key::Char)).collect();
    let mut dice = Dice::from_seed(3);
    for _ in 0..200 {
        let [columns, rows, x, y] = [90, 36, 90, 36].map(|most| dice.below(most) as u16);
        host.resize(columns, rows).click(x, y).press(keys[dice.below(keys.len() as u32) as usize]);
        assert!(!host.wait(Duration::from_secs(1)).text().contains('\u{1b}'));
    }
    assert_shows(host.resize(19, 12), "Too small");
}

#[test]
fn a_loss_to_the_two_square_rule_says_so() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("boxed.ron");
    let mut rows = vec![". . . . . . . . . ."; 10];
    (rows[0], rows[7]) = (". . . . . . . . b4 bF", "rB . . . . . . . . .");
    (rows[8], rows[9]) = (". rB . . . . . . . .", "r9 rF . . . . . . . .");
    fs::write(&file, format!("Stratego(two_squares: 1, position: {rows:?})")).unwrap();
    let mut host = sit(&file, &folder.path().join("a.replay"), against("random")).unwrap();
    assert_shows(settle(host.type_text("a1-a2\n")), "You lose: the rules against repetition");
}

#[test]
fn sides_cannot_be_changed_once_a_game_has_begun() {
    let side = |name: &str| Choices { side: Some(name.to_owned()), ..against("random") };
    for (own, other) in [("red", "blue"), ("blue", "red")] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("game.replay");
        settle(sit(&scenario("classic.ron"), &path, side(own)).unwrap().type_text("p"));
        let bytes = fs::read(&path).unwrap();
        let refusal = sit(&path, &path, side(other)).err().unwrap();
        assert!(refusal.to_string().contains(&format!("began this game as {own}")), "{refusal}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
        assert_shows(&sit(&path, &path, side(own)).unwrap(), &format!("You are {own}"));
    }
}

#[test]
fn every_captured_piece_is_shown_beside_a_narrow_board() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.replay");
    let mut host = sit(&scenario("endgame.ron"), &path, against("random")).unwrap();
    let view = host.app.desk.view.clone();
    let lost = Colour::ALL.map(|colour| Rank::ALL.map(|rank| view.captured(colour)[rank.index()]));
    let lost = lost.concat();
    let pieces: usize = lost.iter().map(|&count| usize::from(count)).sum();
    let groups = lost.iter().filter(|&&count| count > 1).count();
    assert!(groups > 10);
    for columns in 70..=90 {
        let text = host.resize(columns, 40).text();
        // The long form has a cross for each piece and one in its title; the brief, as in `7×2`.
        let crosses = if text.contains("Armies") { pieces + 1 } else { groups };
        assert_eq!(text.matches('×').count(), crosses, "{text}");
        assert!(!text.lines().any(|line| line.contains('×') && line.contains('…')), "{text}");
    }
}
