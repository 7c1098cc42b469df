//! Sessions, and the typed front end, which any game will do for.

use std::{fs, mem, path::Path, time::Duration};

use tempfile::TempDir;
use tickwright_core::{Replay, Seat};
use tickwright_render::{Headless, Key};

use super::{Sitting, create_numbered, report_json, typed::Typed};
use crate::built_in_games;

const ENDGAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/stratego/endgame.ron");

fn sitting(file: &Path, record: Option<&Path>) -> Sitting {
    let mut sitting = Sitting::open(&built_in_games(), file, &[], None).unwrap();
    sitting.record = record.map(Path::to_owned);
    sitting
}

/// Verifies a replay, and gives its ticks.
#[track_caller]
pub(crate) fn verified(path: &Path) -> u64 {
    let mut replay = Replay::open(path).unwrap();
    let scenario = built_in_games().reload(&replay.header().source, &[]).unwrap();
    let verification = replay.verify(&scenario).unwrap();
    assert!(verification.divergence.is_none(), "{} diverges", path.display());
    replay.ticks()
}

#[test]
fn a_killed_game_keeps_every_tick_and_goes_on_in_a_new_file() {
    let folder = TempDir::new().unwrap();
    let first = folder.path().join("game-1.replay");
    let mut session = sitting(ENDGAME.as_ref(), Some(&first)).begin_unseen().unwrap();
    session.step_with(&["i7-i8"]).unwrap();
    mem::forget(session);
    let bytes = fs::read(&first).unwrap();

    let mut untouched = sitting(&first, None).begin_unseen().unwrap();
    assert_eq!(untouched.close().unwrap(), Some(first.clone()));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let mut session = sitting(&first, None).begin_unseen().unwrap();
    session.step_with(&["e5-e4"]).unwrap();
    let second = session.close().unwrap().unwrap();
    assert_eq!((second.file_name().unwrap(), verified(&second)), ("game-2.replay".as_ref(), 2));
    assert_eq!(fs::read(&first).unwrap(), bytes);

    sitting(&second, Some(&second)).begin_unseen().unwrap().step_with(&["e3-e4"]).unwrap();
    assert_eq!(verified(&second), 3);
}

#[test]
fn another_file_is_never_recorded_over() {
    let folder = TempDir::new().unwrap();
    let taken = folder.path().join("a-1.replay");
    fs::write(&taken, "precious").unwrap();
    let refusal = sitting(ENDGAME.as_ref(), Some(&taken)).begin_unseen().err().unwrap();
    assert!(refusal.to_string().contains("the file exists"), "{refusal}");
    let (free, _) = create_numbered(&folder.path().join("a.ron"), "replay").unwrap();
    assert_eq!(free, folder.path().join("a-2.replay"));
    assert_eq!(fs::read_to_string(&taken).unwrap(), "precious");
}

#[test]
fn typed_inputs_are_refused_with_a_reason_or_played_and_answered() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("typed.replay");
    let session = sitting(ENDGAME.as_ref(), Some(&path)).begin_unseen().unwrap();
    let mut host = Headless::new(Typed::new(session, Seat(0)).unwrap(), 120, 30);
    for (line, reason) in [("what\n", "`what` is not an input"), ("a1-a2\n", "`a1-a2` is illegal")]
    {
        assert!(host.type_text(line).text().contains(reason), "{}", host.text());
    }
    assert!(host.type_text("i7-i8\n").text().contains("The others are playing"));
    let screen = host.wait(Duration::from_secs(5)).text();
    assert!(screen.contains("red: i7-i8") && screen.contains(" red> "), "{screen}");
    assert!(!screen.contains("blue: "), "another seat's input may be a secret:\n{screen}");
    assert!(host.press(Key::Escape).has_quit());
    drop(host);
    assert_eq!(verified(&path), 2);
}

#[test]
fn the_seed_is_reported_only_when_the_game_is_over() {
    let folder = TempDir::new().unwrap();
    let mut sitting = sitting(ENDGAME.as_ref(), Some(&folder.path().join("a.replay")));
    let mut session = sitting.begin_unseen().unwrap();
    session.step_with(&["i7-i8"]).unwrap();
    assert!(report_json(session.simulation(), None)["seed"].is_null());
    session.step_with(&["resign"]).unwrap();
    assert_eq!(report_json(session.simulation(), None)["seed"], sitting.seed);
}
