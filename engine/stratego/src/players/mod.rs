//! The built-in players.

mod random;

use tickwright_core::{Problem, Result, text};

use crate::Player;

/// The names that [`built_in`] knows.
pub const NAMES: &[&str] = &["random"];

/// Starts the built-in player that `spec` names. The same seed gives the same play.
/// Scenarios are checked by calling this, so it must be cheap.
pub fn built_in(spec: &str, seed: u64) -> Result<Player> {
    match spec {
        "random" => Ok(Box::new(random::Random::new(seed))),
        _ => Err(Problem::new(format!("there is no player named `{spec}`"))
            .with_help(text::suggest(spec, NAMES.iter().copied()))
            .into()),
    }
}
