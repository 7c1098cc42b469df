//! `export`. tests/browser drives the page itself.

use std::io::{Cursor, Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, repository};

pub struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn of_png(bytes: Vec<u8>) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
        let mut channels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut channels).unwrap().width as usize;
        Self { width, pixels: channels.as_chunks().0.to_vec() }
    }

    pub fn count(&self, colour: tickwright::frame::Colour) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour.channels()).count()
    }
}

/// What is on the screen after the last frame, and how long each frame is shown, in hundredths.
fn play(bytes: &[u8]) -> (Image, Vec<u16>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let (mut pixels, mut delays) = (vec![[0; 3]; width * height], Vec::new());
    for frame in decoder.into_iter().map(Result::unwrap) {
        for (y, row) in (usize::from(frame.top)..)
            .zip(frame.buffer.as_chunks::<4>().0.chunks(frame.width.into()))
        {
            for (pixel, &[red, green, blue, alpha]) in
                pixels[y * width + usize::from(frame.left)..].iter_mut().zip(row)
            {
                *pixel = if alpha == 0 { *pixel } else { [red, green, blue] };
            }
        }
        delays.push(frame.delay);
    }
    (Image { width, pixels }, delays)
}

pub fn data_of_page(bytes: Vec<u8>) -> Value {
    let page = String::from_utf8(bytes).unwrap();
    let base64 =
        page.split("application/octet-stream\">").nth(1).unwrap().split('<').next().unwrap();
    let (packed, mut text) = (BASE64_STANDARD.decode(base64).unwrap(), String::new());
    flate2::read::ZlibDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn ticks_in(page: &Value) -> Vec<u64> {
    page["moments"].as_array().unwrap().iter().map(|one| one["tick"].as_u64().unwrap()).collect()
}

/// With solar.replay, a battle of 20 ticks that the first team wins.
fn solar() -> Sandbox {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(0, "run solar.ron --seed 1 --record solar.replay")["ticks"], 20);
    sandbox
}

#[test]
fn a_picture_shows_its_tick_from_either_level() {
    let (sandbox, orcs) = (solar(), tickwright::frame::Colour::team(1));
    sandbox.run(0, "run solar.ron --seed 1 --level inputs --record small.replay");
    assert_has(&sandbox.run(0, "export solar.replay -o last.PNG").out, "last.PNG: tick 20, ");
    sandbox.run(0, "export solar.replay -o early.png --tick 3");
    sandbox.run(0, "export small.replay -o again.png --tick 3");
    assert!(sandbox.read("early.png") == sandbox.read("again.png"));
    let [early, last] = ["early.png", "last.PNG"].map(|name| Image::of_png(sandbox.read(name)));
    assert_eq!(early.width, 1200);
    assert!(early.count(orcs) > last.count(orcs) + 2000, "the orcs are dead by the end");
}

#[test]
fn an_animation_lasts_as_asked_and_ends_on_the_last_picture() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "nano.replay",
        std::fs::read(repository("replays/corewar/nano_steps.replay")).unwrap(),
    );
    let made =
        sandbox.json(0, "export nano.replay -o nano.gif --ticks 10..21 --seconds 2 --width 480");
    assert_eq!((&made["ticks_shown"], &made["thinned"]), (&json!(11), &json!(false)));
    let (end, delays) = play(&sandbox.read("nano.gif"));
    assert_eq!(delays, [vec![20; 10], vec![270]].concat());

    sandbox.run(0, "export nano.replay -o end.png --ticks 10..21 --width 480");
    let still = Image::of_png(sandbox.read("end.png"));
    assert_eq!((end.width, end.pixels.len()), (still.width, still.pixels.len()));
    let is_far = |(one, other): &(&[u8; 3], &[u8; 3])| {
        (0..3).any(|channel| one[channel].abs_diff(other[channel]) > 40)
    };
    let wrong = end.pixels.iter().zip(&still.pixels).filter(is_far).count();
    assert!(wrong < still.pixels.len() / 1000, "{wrong} pixels differ");
}

#[test]
fn a_tick_that_is_a_whole_round_is_animated_by_its_cycles() {
    let (sandbox, duel) = (Sandbox::new(), repository("scenarios/corewar/duel.ron"));
    let record =
        format!("run {duel:?} --seed 1 --set rounds=1 --set max_cycles=2000 --record round.replay");
    assert_eq!(sandbox.json(0, &record)["ticks"], 1);
    sandbox.run(0, "export round.replay -o round.gif --frames 6 --width 480");
    assert_eq!(play(&sandbox.read("round.gif")).1.len(), 6);
}

#[test]
fn a_long_run_is_thinned_and_says_so() {
    let sandbox = solar();
    let ran = sandbox.run(0, "export solar.replay -o few.gif --frames 5 --width 480");
    assert_has(&ran.err, "few.gif: thinned to 5 of 21 ticks");
    assert_eq!(play(&sandbox.read("few.gif")).1.len(), 5);

    let made = sandbox.json(0, "export solar.replay -o few.html --frames 5 --tick 7");
    let page = data_of_page(sandbox.read("few.html"));
    assert_eq!(ticks_in(&page), [0, 5, 7, 14, 20]);
    assert_eq!(made["omissions"], json!(["thinned to 5 of 21 ticks"]));
    assert_eq!(page["about"]["omissions"], made["omissions"]);

    assert_eq!(sandbox.run(0, "export solar.replay -o part.html --ticks 17..99").err, "");
    assert_eq!(ticks_in(&data_of_page(sandbox.read("part.html"))), [17, 18, 19, 20]);
}

/// Two games that differ only in what red may not know: where blue's ranks stand, and the seed.
#[test]
fn a_sides_export_is_the_same_whatever_is_hidden_from_it() {
    let scenario = std::fs::read_to_string(repository("scenarios/stratego/endgame.ron")).unwrap();
    let other = scenario.replace("bB  bF  bB", "bF  bB  bB").replace(".   b4", "b4  b9");
    let scenario = scenario.replace(".   b4", "b9  b4");
    let sandboxes = [(scenario, 1), (other, 2)].map(|(scenario, seed)| {
        let sandbox = Sandbox::new();
        sandbox.write("game.ron", scenario);
        sandbox.write("moves", "i7-i8\ne5-e4\ne3-e4\nb8-b7\n");
        sandbox.run(0, &format!("run game.ron --seed {seed} --inputs moves --record game.replay"));
        sandbox
    });
    let are_alike = |side: &str, file: &str| {
        let [one, other] = sandboxes.each_ref().map(|sandbox| {
            sandbox.run(
                0,
                &format!("export game.replay --side {side} -o {file} --width 480 --frames 5"),
            );
            sandbox.read(file)
        });
        one == other
    };
    for file in ["game.png", "game.gif", "game.html"] {
        assert!(are_alike("Red", file), "{file}");
        assert!(!are_alike("blue", file), "{file}");
    }
    let ran = sandboxes[0].run(2, "export game.replay --side rde -o game.png");
    assert_has(&ran.err, "did you mean `red`?");
}

#[test]
fn a_refused_export_leaves_every_file_as_it_was() {
    let sandbox = solar();
    let replay = sandbox.read("solar.replay");
    sandbox.write("replay.png", &replay);
    sandbox.write("old.png", "old");
    let mut damaged = replay.clone();
    damaged[replay.len() / 2] ^= 1;
    sandbox.write("damaged.replay", damaged);
    let files = || std::fs::read_dir(sandbox.path("")).unwrap().count();
    let count = files();
    for (line, cause) in [
        ("replay.png -o ./replay.png", "would replace a file that this command reads"),
        ("solar.replay -o old.png --tick 21", "there is no tick 21: the run has ticks 0 to 20"),
        ("solar.replay -o old.png --ticks 30..40", "there is no tick 30"),
        ("solar.replay -o old.png --ticks 3..5 --tick 5", "tick 5 is not among"),
        ("solar.replay -o old.png --side red", "no points of view"),
        ("solar.replay -o old.png --width 100000", "480 to 3840 pixels"),
        ("solar.replay -o old.png --seconds NaN", "a number of seconds"),
        ("solar.replay -o old.jpg", "must end in .png, .gif or .html"),
        ("solar.replay -o nowhere/new.png", "cannot write the file"),
        ("damaged.replay -o old.png", "damaged.replay"),
        ("solar.ron -o old.png", "solar.ron"),
    ] {
        assert_has(&sandbox.run(2, &format!("export {line}")).err, cause);
    }
    assert_eq!((sandbox.read("old.png"), sandbox.read("replay.png")), (b"old".into(), replay));
    assert_eq!(files(), count);
}

#[test]
fn a_run_of_no_ticks_is_exported() {
    let sandbox = Sandbox::new();
    sandbox.run(0, "run solar.ron --seed 1 --ticks 0 --record none.replay");
    for file in ["none.png", "none.gif", "none.html"] {
        assert_eq!(
            sandbox.json(0, &format!("export none.replay -o {file} --width 480"))["ticks_shown"],
            1
        );
    }
    assert_eq!(play(&sandbox.read("none.gif")).1.len(), 1);
}
