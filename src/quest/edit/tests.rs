use std::{fs, time::Duration};

use tempfile::TempDir;
use tickwright_core::{Dice, frame::Point};
use tickwright_quest::atlas::{Atlas, Meaning};
use tickwright_render::{Button, Event, Headless, Key, Mouse, MouseAction};

use super::{Editor, Folders};
use crate::built_in_games;

type Host = Headless<Editor>;

fn open(home: &TempDir) -> Host {
    let folders = Folders { config: home.path().join("config"), data: home.path().join("data") };
    Headless::new(
        Editor::open(&built_in_games(), &home.path().join("mine.ron"), folders).unwrap(),
        80,
        24,
    )
}

fn atlas(host: &Host) -> Atlas {
    host.app.document.atlas().clone()
}

fn count(host: &Host, colour: i16) -> usize {
    host.app.map().cells.iter().filter(|&&cell| cell == colour).count()
}

fn drag(host: &mut Host, from: (i32, i32), to: (i32, i32)) {
    let camera = host.screen().scene.as_ref().unwrap().camera;
    let moves = [
        (MouseAction::Press as fn(_) -> _, from),
        (MouseAction::Drag, to),
        (MouseAction::Release, to),
    ];
    for (action, (x, y)) in moves {
        let (x, y) = camera.middle_of(Point::new(x, y));
        host.send(Event::Mouse(Mouse { action: action(Button::Left), x, y }));
    }
}

#[track_caller]
fn assert_shows(host: &Host, part: &str) {
    assert!(host.text().contains(part), "{part:?} is not in:\n{}", host.text());
}

#[test]
fn two_rooms_are_made_linked_and_played() {
    let home = TempDir::new().unwrap();
    let mut host = open(&home);
    host.type_text("ncellar")
        .press(Key::Tab)
        .press(Key::Tab)
        .type_text("8")
        .press(Key::Tab)
        .type_text("6\nk");
    assert_shows(&host, "the map `cellar` is unreachable");
    host.press(Key::Escape).press(Key::Tab).type_text("t").click_square(Point::new(19, 6));
    host.press(Key::Tab).click_square(Point::new(0, 2));
    assert_shows(&host, "◂ right ▸");
    assert_shows(host.type_text("\nk"), "No mistakes and no warnings");

    host.press(Key::Right).type_text("p");
    assert_shows(&host, " Cellar");
    assert_shows(host.press(Key::Left).press(Key::Left).wait(Duration::from_secs(1)), " Room");
    assert_shows(host.press(Key::Right).wait(Duration::from_secs(1)), " Cellar");
    assert_shows(host.press(Key::Escape).click_text("Stop playing"), "cellar:1,2");
    assert!(host.type_text("q").has_quit());
    assert_eq!(atlas(&open(&home)), atlas(&host));
    assert!(!home.path().join("data").exists(), "a trial makes no save");
}

#[test]
fn each_tool_paints_its_cells_and_is_one_step_of_undo() {
    let home = TempDir::new().unwrap();
    let mut host = open(&home);
    let before = atlas(&host);
    host.click_text("grass");
    for (tool, cells) in [("b", 5), ("l", 5), ("o", 12), ("r", 15), ("f", 180)] {
        drag(host.type_text(tool), (2, 2), (6, 4));
        assert_eq!(count(&host, 2), cells, "{tool}");
        assert_eq!(atlas(host.type_text("u")), before, "{tool}");
        assert_eq!(count(host.type_text("U"), 2), cells, "{tool}");
        host.type_text("u");
    }
    host.type_text("e").press(Key::ShiftRight).press(Key::ShiftDown);
    assert_eq!(count(&host, -1), 3);
    assert_eq!(atlas(host.type_text("u")), before);
}

#[test]
fn resizing_moves_what_is_on_the_map_and_cuts_nothing_off() {
    let home = TempDir::new().unwrap();
    let mut host = open(&home);
    host.type_text("m").click_text("Width").type_text("5\n");
    assert_shows(&host, "the place `start` at 10,6 would be cut off");
    host.click_text("Width").type_text("23").click_text("Move right").type_text("3\n");
    let (atlas, map) = (atlas(&host), host.app.map());
    assert_eq!(
        (map.width, map.get(2, 0), map.get(3, 0), atlas.places[0].x),
        (23, Some(-1), Some(1), 13)
    );
}

#[test]
fn changes_are_saved_unasked_and_another_programs_are_not_lost() {
    let home = TempDir::new().unwrap();
    let mut host = open(&home);
    let colours = home.path().join("mine/colours.csv");
    let theirs = fs::read_to_string(&colours).unwrap().replace("hedge", "bush");
    fs::write(&colours, &theirs).unwrap();
    host.type_text("asign")
        .click_text("Meaning")
        .click_text("Says")
        .type_text("Keep out, \"please\"\n ");
    host.wait(Duration::from_secs(1));
    assert_eq!(fs::read_to_string(home.path().join("mine/colours.csv.1.bak")).unwrap(), theirs);
    let reopened = atlas(&open(&home));
    let sign = reopened.colour(reopened.maps[0].get(10, 6).unwrap()).unwrap();
    assert_eq!(
        (&*sign.name, sign.meaning, &*sign.says),
        ("sign", Meaning::Lamp, "Keep out, \"please\"")
    );
}

#[test]
fn no_sequence_of_keys_and_clicks_panics_or_saves_what_cannot_be_opened() {
    let home = TempDir::new().unwrap();
    let mut host = open(&home);
    let letters = "beflorittxxsacnmDTuUw[]+-   12?".chars().map(Key::Char);
    let others = [
        Key::Enter,
        Key::Enter,
        Key::Enter,
        Key::Escape,
        Key::Tab,
        Key::Delete,
        Key::ShiftUp,
        Key::End,
        Key::PageDown,
    ];
    let keys: Vec<Key> = letters.chain(others).collect();
    let mut dice = Dice::from_seed(7);
    for step in 0..1500 {
        let (column, row) = (dice.below(60) as u16, dice.below(15) as u16);
        match dice.below(10) {
            0 => host.click(column, row),
            1 => host.mouse(MouseAction::Drag(Button::Left), column, row),
            2 if step % 7 == 0 => host.resize(column, row).resize(60, 16),
            _ => host.press(keys[dice.below(keys.len() as u32) as usize]),
        };
    }
    host.send(Event::Close);
    assert_eq!(atlas(&open(&home)), atlas(&host));
}

#[test]
fn a_removed_maps_file_is_not_lost_to_a_new_map() {
    // The second map comes before or after the removal has been saved.
    for pause in [Duration::ZERO, Duration::from_secs(1)] {
        let home = TempDir::new().unwrap();
        let mut host = open(&home);
        host.type_text("n\nf ").wait(Duration::from_secs(1));
        let drawn = fs::read(home.path().join("mine/maps/room-2.csv")).unwrap();
        assert_shows(host.type_text("D").wait(pause).type_text("n"), "room-3");
        host.type_text("room-2\n").wait(Duration::from_secs(1));
        assert_eq!(fs::read(home.path().join("mine/maps/room-2.csv.1.bak")).unwrap(), drawn);
    }
}

#[test]
fn a_column_that_the_editor_drops_is_kept_in_a_copy() {
    let home = TempDir::new().unwrap();
    open(&home);
    let theirs = "name,map,x,y,widht\nstart,room,10,6,2\n";
    fs::write(home.path().join("mine/places.csv"), theirs).unwrap();
    let mut host = open(&home);
    host.press(Key::Left).type_text("s").wait(Duration::from_secs(1));
    assert_shows(&host, "places.csv.1.bak");
    host.press(Key::Left).type_text("s").wait(Duration::from_secs(1));
    assert_eq!(fs::read_to_string(home.path().join("mine/places.csv.1.bak")).unwrap(), theirs);
    assert!(!home.path().join("mine/places.csv.2.bak").exists());
}
