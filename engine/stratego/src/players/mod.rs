//! The built-in players. docs/stratego-players.md says how each thinks, and how well it plays.

mod belief;
mod grid;
mod heuristic;
mod random;
mod search;
mod setups;

use tickwright_core::{Problem, Result, text};

use crate::Player;

/// The names that [`built_in`] knows.
pub const NAMES: &[&str] = &["random", "heuristic", "search"];

/// The positions that `search` looks at for a move, unless it is told otherwise.
const NODES_DEFAULT: u32 = 3_000;
const NODES_MAX: u32 = 100_000_000;

/// Starts the built-in player that `spec` names: one of [`NAMES`], or `search:N` for a budget of
/// `N` nodes a move. The same seed gives the same play.
/// Scenarios are checked by calling this, so it must be cheap.
pub fn built_in(spec: &str, seed: u64) -> Result<Player> {
    match (spec, spec.strip_prefix("search:")) {
        ("random", _) => Ok(Box::new(random::Random::new(seed))),
        ("heuristic", _) => Ok(Box::new(heuristic::Heuristic::new(seed))),
        ("search", _) => Ok(Box::new(search::Search::new(seed, NODES_DEFAULT))),
        (_, Some(budget)) => match budget.parse() {
            Ok(nodes @ 1..=NODES_MAX) => Ok(Box::new(search::Search::new(seed, nodes))),
            _ => Err(Problem::new(format!(
                "`{spec}` has no valid budget: give from 1 to {NODES_MAX} nodes a move, \
                 as in `search:{NODES_DEFAULT}`"
            ))
            .into()),
        },
        _ => Err(Problem::new(format!("there is no player named `{spec}`"))
            .with_help(text::suggest(spec, NAMES.iter().copied()))
            .into()),
    }
}
