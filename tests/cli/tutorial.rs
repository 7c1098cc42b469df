//! The games that docs/tutorial.md shows, and the crate that `new` writes.

use crate::{
    exports::Image,
    sandbox::{Sandbox, assert_has, repository},
};

fn text(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

#[test]
fn the_tutorial_shows_the_whole_example_in_under_150_lines() {
    let (page, game) = (text("docs/tutorial.md"), text("examples/meadow.rs"));
    let blocks = page.split("```rust\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    assert_eq!(Vec::from_iter(blocks).join("\n"), game.split_once("\n\n").unwrap().1);
    assert_has(&page, &text("examples/meadow.ron"));
    assert!(game.lines().count() < 150);
}

#[test]
fn the_tutorial_game_gets_every_command() {
    let sandbox = Sandbox::for_example("meadow");
    sandbox.write("scenarios/first.ron", text("examples/meadow.ron"));
    assert!(sandbox.follow_guide("docs/tutorial.md") >= 7);
    let picture = Image::of_png(sandbox.read("meadow.png"));
    assert!((0..2).all(|side| picture.count(tickwright::frame::Colour::team(side)) > 100));
}

#[test]
fn a_new_crate_is_the_starter_under_its_own_name() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(0, "new snail-race games/snails")["game"], "SnailRace");
    let as_starter = |file| sandbox.text(file).replace("SnailRace", "Starter");
    assert_eq!(as_starter("games/snails/src/main.rs"), text("src/new/starters/game.rs"));
    assert_has(&sandbox.text("games/snails/src/main.rs"), "NAME: &str = \"SnailRace\"");
    assert_has(&sandbox.text("games/snails/Cargo.toml"), "name = \"snail-race\"");

    let starter = Sandbox::for_example("starter");
    starter.write("first.ron", as_starter("games/snails/scenarios/first.ron"));
    starter.run(0, "test first.ron");
    starter.run(0, "audit first.ron");
    assert_eq!(starter.run(0, "scenarios").out, "");
    let help = starter.run(0, "--help").out;
    assert!(help.contains("  sweep ") && !help.contains("  stratego "), "{help}");
    assert!(starter.run(0, "--version").out.starts_with("starter "));
    assert_has(&starter.run(0, "completions bash").out, "_starter()");
}

#[test]
fn rollback_ends_where_a_run_with_no_delay_does() {
    let printed = Sandbox::for_example("rollback").run(0, "").out;
    assert_eq!(printed.matches("back from tick").count(), 3);
    let hash = |label| printed.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    assert_eq!(hash("with rollback: "), hash("with no delay: "));
}
