//! What the terminal shows, without colour.

use insta::assert_snapshot;
use tickwright_render::Key;

use crate::{fuse::fuse, *};

#[test]
fn battle() {
    let mut host = open(replayed(&scenario(SOLAR, &["teams.0.units.0.at=(0, 0, 30)"])));
    assert_snapshot!("battle", host.type_text("..").text());
    assert_snapshot!("battle_why", host.type_text("/0.hp\nw").text());
    host.press(Key::Escape).press(Key::Escape).resize(80, 24);
    assert_snapshot!("battle_intents_80x24", host.press(Key::Tab).press(Key::Tab).text());
    assert_snapshot!("help_80x24", host.type_text("?").text());
    host.press(Key::Escape).press(Key::Escape);
    assert_snapshot!("battle_30x8", host.resize(30, 8).text());
}

#[test]
fn army() {
    let mut host = open(live(&scenario("battle/army_10k.ron", &[])));
    assert_snapshot!(settle(host.type_text("g3\n")).text());
}

#[test]
fn core_war() {
    let mut host = open(live(&scenario("corewar/nano.ron", &[])));
    assert_snapshot!("core_war_nano", host.press(Key::PageDown).text());
    let mut host = open(live(&scenario("corewar/duel.ron", &["rounds=1"])));
    assert_snapshot!("core_war_80x24", host.resize(80, 24).press(Key::PageDown).text());
}

#[test]
fn stratego() {
    let mut host = open(replayed(&scenario("stratego/random.ron", &["max_ticks=300"])));
    assert_snapshot!("stratego_referee", host.type_text("]]]").text());
    assert_snapshot!("stratego_edges", host.press(Key::Tab).text());
    assert_snapshot!("stratego_red_80x24", host.resize(80, 24).type_text("v").text());
}

#[test]
fn a_game_with_no_picture() {
    assert_snapshot!(open(replayed(&fuse("length: 9"))).resize(80, 14).type_text("..e").text());
}
