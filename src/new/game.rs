//! The crate that `new` writes for a game of the user's own.

use std::path::Path;

use tickwright_core::{Problem, Result};

use super::{Scaffold, quoted};
use crate::console;

/// It is also the example `starter`, so that it is always compiled and tested.
const MAIN: &str = include_str!("starters/game.rs");
const SCENARIO: &str = include_str!("starters/game.ron");
/// The game's name in both.
const PLACEHOLDER: &str = "Starter";
/// Crates that a package of the same name could not be built with, and names that Cargo refuses.
const TAKEN: [&str; 10] = [
    "tickwright",
    "tickwright-core",
    "serde",
    "std",
    "core",
    "test",
    "build",
    "deps",
    "examples",
    "incremental",
];

pub(super) fn scaffold(given: &str, folder: &Path, engine: Option<&str>) -> Result<Scaffold> {
    let words = Vec::from_iter(given.split(['-', '_', ' ']).filter(|word| !word.is_empty()));
    let is_name = words.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric()))
        && words.first().is_some_and(|word| word.as_bytes()[0].is_ascii_alphabetic());
    if !is_name {
        let problem = Problem::new(format!("`{given}` cannot be the name of a game"));
        let help = "use ASCII letters and digits, and begin with a letter".to_owned();
        return Err(problem.with_help(help).into());
    }
    let game = String::from_iter(words.iter().map(|word| word[..1].to_uppercase() + &word[1..]));
    let mut package = words.join("-").to_lowercase();
    if TAKEN.contains(&package.as_str()) {
        package += "-game";
    }
    let files = [
        ("Cargo.toml", manifest(&package, &dependency(engine)?)),
        (".gitignore", "/target\n/tickwright-failures\n".to_owned()),
        ("src/main.rs", MAIN.replace(&format!("{PLACEHOLDER:?}"), &format!("{game:?}"))),
        ("scenarios/first.ron", SCENARIO.replace(PLACEHOLDER, &game)),
    ];
    Ok(Scaffold {
        game,
        files: files.map(|(name, text)| (folder.join(name), text.into_bytes())).into(),
        next: format!("cd {} && cargo run -- run scenarios/first.ron --log", quoted(folder)),
    })
}

/// The keys of the dependency that say where tickwright is.
fn dependency(engine: Option<&str>) -> Result<String> {
    // JSON's strings are also TOML's.
    let key = |name: &str, value: &str| format!("{name} = {}", serde_json::Value::from(value));
    let source = |folder: &str| {
        let folder =
            std::path::absolute(folder).ok().filter(|it| it.join("Cargo.toml").is_file())?;
        Some(key("path", folder.to_str()?))
    };
    Ok(match engine {
        Some(url) if url.contains("://") => key("git", url),
        Some(folder) => source(folder)
            .ok_or_else(|| Problem::new("--engine: it holds no Cargo.toml").in_file(folder))?,
        None => {
            let built_from = env!("CARGO_MANIFEST_DIR");
            if is_under(built_from, "git/checkouts") {
                console::note(
                    "warning: the crate depends on a folder in Cargo's cache; to share it, name your git URL with --engine",
                );
            }
            (source(built_from).filter(|_| !is_under(built_from, "registry/src")))
                .unwrap_or_else(|| key("version", env!("CARGO_PKG_VERSION")))
        }
    })
}

fn is_under(folder: &str, part: &str) -> bool {
    Path::new(folder).ancestors().any(|above| above.ends_with(part))
}

fn manifest(package: &str, engine: &str) -> String {
    format!(
        r#"[package]
name = "{package}"
version = "0.1.0"
edition = "2024"

[dependencies]
serde = {{ version = "1", features = ["derive"] }}
tickwright = {{ {engine}, default-features = false }}

# A wrapped number would be a silent divergence between a debug and a release build.
[profile.release]
overflow-checks = true

[workspace]
"#
    )
}
