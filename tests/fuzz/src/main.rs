//! libFuzzer's way in. `PARSER` names the parser, and `CORPUS` a folder to put its seeds in.

#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};

use tickwright_fuzz::{PARSERS, Parser};

static CHOSEN: LazyLock<&Parser> = LazyLock::new(|| {
    let name = env::var("PARSER").expect("PARSER names a parser");
    PARSERS.iter().find(|parser| parser.name == name).expect("PARSER is in PARSERS")
});

fn sow() {
    let Some(corpus) = env::var_os("CORPUS") else { return };
    for (number, seed) in (CHOSEN.seeds)().into_iter().enumerate() {
        fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("CORPUS exists");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (CHOSEN.feed)(input);
});
