use std::{fs, path::Path, time::Duration};

use tempfile::TempDir;
use tickwright_core::{Replay, Scenario};
use tickwright_render::{Event, Headless, Key};

use super::{Folders, Origin, Player};
use crate::built_in_games;

type Host = Headless<Player>;

fn sample(overrides: &[&str]) -> Scenario {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/quest/sample.ron");
    built_in_games().load(path, overrides).unwrap()
}

fn player(home: &TempDir, scenario: &Scenario) -> Player {
    player_from(home, scenario, Origin::Story(Path::new("sample.ron")))
}

fn player_from(home: &TempDir, scenario: &Scenario, origin: Origin) -> Player {
    let folders = Folders { config: home.path().join("config"), data: home.path().join("data") };
    Player::new(&built_in_games(), scenario, 1, folders, origin).unwrap()
}

fn title(home: &TempDir, overrides: &[&str]) -> Host {
    Headless::new(player(home, &sample(overrides)), 80, 24)
}

/// In the first free slot.
fn new_game(home: &TempDir, overrides: &[&str]) -> Host {
    let mut host = title(home, overrides);
    host.click_text("New game").press(Key::Enter);
    host
}

#[track_caller]
fn assert_shows(host: &Host, part: &str) {
    assert!(host.text().contains(part), "{part:?} is not in:\n{}", host.text());
}

fn hero(host: &Host) -> (i32, i32) {
    let at = host.screen().scene.as_ref().unwrap().frame.focus.unwrap();
    (at.x, at.y)
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[test]
fn time_runs_at_ten_ticks_a_second_and_stops_for_words_and_menus() {
    let home = TempDir::new().unwrap();
    let mut host = new_game(&home, &[]);
    assert_shows(host.wait(seconds(9)), "Monday 09:00");
    assert_shows(host.press(Key::Right), "The lighthouse is dark");
    assert_shows(host.type_text("  ").wait(seconds(5)), "Monday 10:00");
    assert_shows(host.press(Key::Escape).wait(seconds(9)), "Monday 10:00");
    host.press(Key::Escape).resize(40, 10).wait(seconds(9));
    assert_shows(&host, "too small: 40 by 10");
    assert_shows(host.resize(80, 24), "Monday 10:00");
}

#[test]
fn a_held_key_neither_hurries_the_clock_nor_walks_on_after_its_release() {
    let home = TempDir::new().unwrap();
    let mut host =
        new_game(&home, &["intro=[]", "start=\"garden:2,6\"", "characters.odile.routine=[]"]);
    for _ in 0..20 {
        host.press(Key::Right).wait(Duration::from_millis(25));
    }
    assert!((8..=9).contains(&hero(host.wait(seconds(1))).0), "{:?}", hero(&host));
    let from = hero(&host).0;
    host.press(Key::Left).press(Key::Left).press(Key::Left).wait(seconds(1));
    assert_eq!(hero(&host).0, from - 3, "keys that come at once are all played");
}

#[test]
fn the_computer_completes_recalls_and_keeps_its_files_in_a_save() {
    let home = TempDir::new().unwrap();
    let overrides = ["intro=[Shell]"];
    let mut host = new_game(&home, &overrides);
    host.type_text("cat ti").press(Key::Tab).type_text("| sort -r > copy\ncat copy\n");
    assert_shows(&host, "$ cat tides.txt | sort -r > copy");
    assert_shows(&host, "low 12:25\n high 06:10");
    host.type_text("cat ").press(Key::Tab);
    assert_shows(&host, "copy  tides.txt");
    host.press(Key::Ctrl('u')).type_text("clear\ndraft").press(Key::Up).press(Key::Up);
    assert_shows(&host, "$ cat copy");
    assert_shows(host.press(Key::Down).press(Key::Down), "$ draft");
    // What is typed under a line is kept, and runs.
    host.press(Key::Ctrl('u')).press(Key::Ctrl('g')).type_text("echo a b");
    assert_shows(&host, "she is in the garden");
    assert_shows(host.press(Key::Enter), "$ echo a b\n a b\n");

    // No closing event: this is a kill.
    let mut host = title(&home, &overrides);
    assert_shows(host.click_text("Continue").type_text("wc -l copy\n"), "2 copy");
    assert_shows(host.press(Key::Ctrl('d')), "Journal");
}

#[test]
fn a_save_is_a_complete_replay_and_damage_to_it_harms_no_other_slot() {
    let home = TempDir::new().unwrap();
    let mut first = new_game(&home, &["intro=[]"]);
    first.press(Key::Left).wait(seconds(20)).send(Event::Close);
    new_game(&home, &["intro=[]"]).wait(seconds(16));
    let slots = first.app.slots.clone();
    let mut replay = Replay::open(&slots[0]).unwrap();
    assert!(replay.is_complete());
    assert!(replay.verify(&sample(&["intro=[]"])).unwrap().divergence.is_none());

    let mut bytes = fs::read(&slots[1]).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&slots[1], &bytes).unwrap();
    // The quest has changed too, and the save goes on in its own.
    let mut host = title(&home, &[]);
    assert_shows(host.click_text("Load a game"), "Slot 2  damaged");
    assert_shows(host.click_text("Slot 2"), "Something is wrong");
    host.press(Key::Escape).click_text("Slot 1");
    assert_eq!(hero(&host), hero(&first));
    assert_shows(&host, "as it was when it began");
    host.send(Event::Close);
    assert_eq!(fs::read(&slots[1]).unwrap(), bytes);
}

#[test]
fn a_slot_in_use_is_replaced_only_on_purpose_and_an_ending_leaves_it_playable() {
    let home = TempDir::new().unwrap();
    let overrides = ["intro=[]", "calendar.days=1", "calendar.time=\"20:00\""];
    let mut host = new_game(&home, &overrides);
    assert_shows(host.wait(seconds(30)), "The ferry turns back");
    let slot = host.app.slots[0].clone();
    assert!(Replay::open(slot.with_extension("ending.replay")).unwrap().outcome().is_some());
    let saved = fs::read(&slot).unwrap();
    host.click_text("Go to the title")
        .click_text("New game")
        .click_text("Slot 1")
        .press(Key::Enter);
    assert_eq!(fs::read(&slot).unwrap(), saved);
    assert_shows(host.press(Key::Escape).click_text("Continue"), "Monday 23:0");
}

#[test]
fn keys_are_kept_and_no_two_actions_share_one() {
    let home = TempDir::new().unwrap();
    let mut host = title(&home, &[]);
    host.click_text("Keys").click_text("left").press(Key::Char('H'));
    assert_shows(&host, "h is the key of `hint` already");
    assert_shows(host.press(Key::Enter), "Enter has a fixed use");
    host.press(Key::Char(','));

    let mut host = new_game(&home, &["intro=[]"]);
    assert_eq!(hero(host.press(Key::Left).type_text(",").wait(seconds(1))), (4, 4));

    let file = host.app.folders.keys();
    fs::write(&file, "\u{feff}Action;Key\r\n\r\nup;W\r\ndown;w\r\n").unwrap();
    let refusal = super::Keys::read(&file).unwrap_err().to_string();
    assert!(refusal.contains("row 4, column 2: w is the key of `up` already"), "{refusal}");
    assert_shows(&title(&home, &[]), "The default keys are in use.");
    fs::write(&file, "action,key\nup,Down\ndown,Up\n").unwrap();
    assert_eq!(hero(new_game(&home, &["intro=[]"]).press(Key::Down).wait(seconds(1))), (5, 3));
}

#[test]
fn a_map_larger_than_the_screen_scrolls_to_keep_the_hero_in_view() {
    let row = format!("{}\n", ["0"; 200].join(","));
    let files: [(&str, &[u8]); 5] = [
        ("colours.csv", b"index,rgb,meaning\n0,#404040,floor"),
        ("maps.csv", b"name\nplain"),
        ("maps/plain.csv", &row.repeat(100).into_bytes()),
        ("teleports.csv", b"colour,direction,map,x,y"),
        ("places.csv", b"name,map,x,y\nstart,plain,0,0"),
    ];
    let scenario =
        built_in_games().parse(r#"Quest(title: "Wide", world: ".")"#, &files, &[]).unwrap();
    let home = TempDir::new().unwrap();
    let mut host = Headless::new(player(&home, &scenario).skip_title(None, None).unwrap(), 80, 24);
    for key in [Key::Right, Key::Down].repeat(45) {
        assert_shows(host.press(key).wait(Duration::from_millis(100)), "@");
    }
    assert_eq!(hero(&host), (45, 45));
    assert_eq!(host.screen().scene.as_ref().unwrap().camera.square_size(), (2.0, 1.0));
    assert_eq!(
        host.text().matches(['.', '@']).count(),
        40 * 21,
        "the map fills its part of the screen"
    );
}

#[test]
fn every_page_draws_at_any_size() {
    let home = TempDir::new().unwrap();
    let long =
        format!("intro=[Ask(\"{}\", [(text: \"Yes\", script: [Shell])])]", "word ".repeat(400));
    let mut host = title(&home, &[&long]);
    let resize = |host: &mut Host| {
        for (columns, rows) in [(0, 0), (1, 1), (60, 16), (200, 60), (80, 24)] {
            host.resize(columns, rows);
        }
    };
    for page in ["Keys", "Screen check", "Help", "Credits", "New game"] {
        resize(host.click_text(page));
        host.press(Key::Escape);
    }
    resize(host.click_text("New game").press(Key::Enter));
    assert!(!host.text().contains("1. Yes"));
    assert_shows(host.press(Key::Enter), "1. Yes");
    resize(host.press(Key::Enter).type_text("help\n").press(Key::PageUp));
    resize(host.press(Key::Escape).click_text("Journal"));
    assert_shows(&host, "Secrets: 0 of 1");
}

#[test]
fn the_campaign_is_built_in_whole() {
    let built_in = super::super::campaign(&built_in_games()).unwrap();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios/quest/overdue.ron");
    assert_eq!(built_in.source().files, built_in_games().load(path, &[]).unwrap().source().files);
}

#[test]
fn slots_belong_to_a_quests_file_whatever_its_title() {
    let home = TempDir::new().unwrap();
    let [mine, twin, sent] =
        ["a/quest.ron", "b/quest.ron", "b/sent.replay"].map(|it| home.path().join(it));
    for story in [&mine, &twin] {
        fs::create_dir(story.parent().unwrap()).unwrap();
        fs::write(story, "").unwrap();
    }
    let open = |overrides: &[&str], origin: Origin| {
        Headless::new(player_from(&home, &sample(overrides), origin), 80, 24)
    };
    let mut host = open(&[], Origin::Story(&mine));
    host.click_text("New game").press(Key::Enter);
    let slots = &host.app.slots;
    fs::copy(&slots[0], &sent).unwrap();
    for origin in [Origin::Story(&twin), Origin::Campaign, Origin::Save(&sent)] {
        assert!(!open(&[], origin).text().contains("Continue"));
    }
    let by_another_way = home.path().join("b/../a/quest.ron");
    assert_shows(&open(&["title=\"Edited\""], Origin::Story(&by_another_way)), "Continue");
    assert_eq!(&open(&[], Origin::Save(&slots[0])).app.slots, slots);

    let campaign = super::super::campaign(&built_in_games()).unwrap();
    let slots = |origin| host.app.folders.slots(origin, campaign.source());
    assert_eq!(slots(Origin::Save(&sent)), slots(Origin::Campaign));
}

#[test]
fn a_long_choice_scrolls_to_its_one_marker_and_answers_what_is_marked() {
    let home = TempDir::new().unwrap();
    let option =
        |n| format!("(text: \"{}end{n}\", script: [Tell(\"took {n}\")])", "word ".repeat(15));
    let options: Vec<String> = (1..=9).map(option).collect();
    let mut host = new_game(&home, &[&format!("intro=[Ask(\"Which?\", [{}])]", options.join(","))]);
    host.resize(60, 16);
    for number in (1..=9).chain([1]) {
        assert_shows(&host, &format!("▸ {number}. word"));
        assert_shows(&host, &format!("end{number}"));
        assert_eq!(host.text().matches('▸').count(), 1);
        host.press(Key::Down);
    }
    assert_shows(&host, "Which?");
    assert_shows(host.press(Key::Enter), "took 2");
}

#[test]
fn nothing_behind_an_ending_offers_to_play_on() {
    for ending in ["calendar.days=1", "max_ticks=40"] {
        let home = TempDir::new().unwrap();
        let mut host = new_game(&home, &["intro=[]", "calendar.time=\"23:00\"", ending]);
        let offers = |host: &Host| ["Goal:", "Journal"].map(|part| host.text().contains(part));
        assert_eq!(offers(&host), [true; 2]);
        assert_shows(host.wait(seconds(9)), "You have lost");
        assert_eq!(offers(&host), [false; 2]);
    }
}
