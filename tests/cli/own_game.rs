//! examples/nim.rs, a game from outside, under the generic commands.

use serde_json::json;
use tickwright::frame::Colour;

use crate::{
    exports::{Image, data_of_page},
    sandbox::{Sandbox, assert_has, repository},
};

fn nim() -> Sandbox {
    let sandbox = Sandbox::for_example("nim");
    sandbox.write("nim.ron", std::fs::read(repository("examples/nim.ron")).unwrap());
    sandbox
}

#[test]
fn it_gets_every_command() {
    let sandbox = nim();
    let run = sandbox.json(0, "run nim.ron --seed 1 --record nim.replay");
    assert_eq!(sandbox.json(0, "verify nim.replay")["ticks"], run["ticks"]);
    assert_eq!(
        sandbox.json(0, "inspect nim.replay --tick 0 --entity world")["entities"][0]["fields"],
        json!({ "stones": 7, "to_move": "First" })
    );
    assert_eq!(
        sandbox.json(1, "verify nim.replay --set stones=8")["divergence"]["entity"],
        "world"
    );
    assert_eq!(
        sandbox.json(0, "sweep nim.ron --seeds 0..50 --set stones=1")["wins"],
        json!({ "First": 50, "Second": 0 })
    );
    assert_has(&sandbox.run(2, "check nim.ron --set stones=0").err, "at least one stone");
    assert_has(&sandbox.run(0, "bench nim.ron --seconds 0.01").out, "merge_diffs");
}

#[test]
fn its_full_replay_opens_in_a_program_without_the_game() {
    let (nim, tickwright) = (nim(), Sandbox::new());
    nim.run(0, "run nim.ron --seed 1 --record nim.replay");
    tickwright.write("nim.replay", nim.read("nim.replay"));
    assert_eq!(
        tickwright.json(0, "inspect nim.replay --tick 2"),
        nim.json(0, "inspect nim.replay --tick 2")
    );
    assert_has(&tickwright.run(2, "verify nim.replay").err, "unknown game `Nim`");
}

#[test]
fn an_inputs_file_is_played_to_its_last_line() {
    let sandbox = nim();
    sandbox.write("moves", "\u{feff}3\r\n\r\n 1 \r\n");
    insta::assert_snapshot!(sandbox.run(0, "run nim.ron --seed 1 --inputs moves --log").out);
    sandbox.write("moves", "3\n3\n1\n2\n");
    assert_has(&sandbox.run(0, "run nim.ron --seed 1 --inputs moves").err, "1 input unused");
}

#[test]
fn a_wrong_input_is_shown_on_its_line_and_the_replay_is_kept() {
    let sandbox = nim();
    for (status, input, cause) in
        [(1, "4", "`4` is illegal: take 1 to 3 stones"), (2, "four", "`four` is not an input")]
    {
        sandbox.write("moves", format!("1\n\n{input}\n"));
        let ran = sandbox.run(status, "run nim.ron --seed 1 --inputs moves --record nim.replay");
        assert_has(&ran.err, cause);
        assert_has(&ran.err, "moves:3:1");
        assert_eq!(sandbox.json(0, "verify nim.replay")["ticks"], 1);
    }
}

#[test]
fn it_is_exported_without_drawing_anything_and_without_its_game() {
    let (nim, tickwright) = (nim(), Sandbox::new());
    let ticks = nim.json(0, "run nim.ron --seed 1 --record nim.replay")["ticks"].as_u64().unwrap();
    tickwright.write("nim.replay", nim.read("nim.replay"));
    assert_eq!(nim.run(0, "export nim.replay -o nim.png").err, "");
    assert_has(&tickwright.run(0, "export nim.replay -o nim.png").err, "unknown game `Nim`");
    for sandbox in [nim, tickwright] {
        assert!(Image::of_png(sandbox.read("nim.png")).count(Colour::TEXT) > 100);
        assert_eq!(
            sandbox.json(0, "export nim.replay -o nim.gif --width 480")["ticks_shown"],
            ticks + 1
        );
        sandbox.run(0, "export nim.replay -o nim.html");
        assert_has(&data_of_page(sandbox.read("nim.html"))["shared"].to_string(), "stones");
    }
}
