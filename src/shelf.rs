//! The scenarios that are built into the program, with the files that they name.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use clap::builder::{PathBufValueParser, TypedValueParser};
use etcetera::BaseStrategy;
use tickwright_core::{Problem, Result, text};
use xxhash_rust::xxh3::Xxh3;

use crate::{console::hex, files};

/// Each file of scenarios/, by its path in the repository.
const SCENARIOS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shelf.rs"));

static UNPACKED: OnceLock<PathBuf> = OnceLock::new();

/// Every file, with those that other crates bring.
fn all_files() -> Vec<(String, &'static [u8])> {
    let own = SCENARIOS.iter().map(|&(path, bytes)| (path.to_owned(), bytes));
    let warriors = tickwright_corewar::EXAMPLES
        .map(|(name, text)| (format!("engine/corewar/warriors/{name}"), text.as_bytes()));
    let all = own.chain(warriors);
    #[cfg(feature = "bots")]
    let all =
        all.chain([("services/bots/examples/boss.lua".into(), tickwright_bots::BOSS.as_bytes())]);
    all.collect()
}

/// The files under a folder of scenarios/, by their paths from that folder.
pub(crate) fn files_under(folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    SCENARIOS.iter().filter_map(move |&(path, bytes)| {
        Some((path.strip_prefix("scenarios/")?.strip_prefix(folder)?.strip_prefix('/')?, bytes))
    })
}

/// Each scenario's name, such as `battle/solar`, and its text.
pub(crate) fn scenarios() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENARIOS.iter().filter_map(|&(path, bytes)| {
        Some((path.strip_prefix("scenarios/")?.strip_suffix(".ron")?, str::from_utf8(bytes).ok()?))
    })
}

/// The text of a scenario that the code itself names.
pub(crate) fn scenario(name: &str) -> &'static str {
    scenarios().find(|(known, _)| *known == name).expect("it is in scenarios/").1
}

/// Reads an argument that is a file, or else the name of a built-in scenario.
pub(crate) fn file_or_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| resolve(path).map_err(|error| error.to_string()))
}

/// A path as the user gave it: the name, if [`file_or_name`] made it from one.
pub(crate) fn as_given(path: &Path) -> &Path {
    let name = || {
        let inside = path.strip_prefix(UNPACKED.get()?.join("scenarios")).ok()?;
        Some(Path::new(inside.to_str()?.strip_suffix(".ron")?))
    };
    name().unwrap_or(path)
}

fn resolve(path: PathBuf) -> Result<PathBuf> {
    let given = path.to_string_lossy().replace('\\', "/").to_lowercase();
    let names = || scenarios().map(|(name, _)| name);
    let game = |name: &str| name.split_once('/').map(|(game, _)| game.to_owned());
    if path.is_file() || path.extension().is_some() || names().all(|it| game(it) != game(&given)) {
        return Ok(path);
    }
    if names().any(|name| name == given) {
        return Ok(unpack()?.join(format!("scenarios/{given}.ron")));
    }
    if path.exists() {
        return Ok(path);
    }
    let advice = text::suggest(&given, names().filter(|name| game(name) == game(&given)));
    let message =
        format!("no file or built-in scenario has this name; {}", advice.unwrap_or_default());
    Err(Problem::new(message).into())
}

/// Puts the files in the user's cache, since players and pasted commands need real paths. Each
/// build has its own folder, and whatever was changed there is put back.
fn unpack() -> Result<PathBuf> {
    let (all, mut digest) = (all_files(), Xxh3::new());
    all.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]).for_each(|it| digest.update(it));
    let refusal = |cause: &dyn std::fmt::Display| {
        Problem::new(format!(
            "cannot unpack the built-in scenarios: {cause}; set XDG_CACHE_HOME to a folder of yours"
        ))
    };
    let cache = etcetera::choose_base_strategy().map_err(|cause| refusal(&cause))?.cache_dir();
    let folder = cache.join("tickwright").join(hex(digest.digest()));
    for (path, bytes) in all {
        restore(&folder.join(path), bytes).map_err(|cause| refusal(&cause))?;
    }
    Ok(UNPACKED.get_or_init(|| folder).clone())
}

fn restore(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|found| found == bytes) {
        return Ok(());
    }
    files::write_with_folders(path, bytes)
}
