//! Scenarios: RON files whose root names their game.

mod drawing;
mod expect;
mod games;
mod loader;
mod outline;
mod overrides;
mod reading;
mod tree;

use std::{collections::BTreeMap, fmt, sync::Arc};

pub(crate) use games::AnyGame;
pub use games::Games;
pub use loader::Loader;
use serde::{Deserialize, Serialize};
pub(crate) use tree::Tree;

use crate::{Game, Result, Snapshot, TickRecord, expect::Case};

/// The largest `max_ticks`.
const MAX_TICKS_MAX: u64 = 1_000_000_000_000;

/// All that a scenario was made from, so that a replay can make it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// The file's name, without its folder.
    pub name: String,
    /// Its text, as written.
    pub text: String,
    /// The `PATH=VALUE` overrides, in the order applied.
    pub overrides: Vec<String>,
    /// Each data file that it refers to, by the path it gives.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// A checked scenario of any game. Cloning it is cheap.
#[derive(Clone)]
pub struct Scenario(Arc<Loaded>);

struct Loaded {
    game: Box<dyn AnyGame>,
    source: Source,
    seed: Option<u64>,
    max_ticks: u64,
    sides: Vec<String>,
    warnings: Vec<crate::Problem>,
    /// The text with the overrides in it, if there are any.
    spliced: Option<String>,
    cases: Vec<Case>,
}

impl Scenario {
    /// The name of its game.
    pub fn game_name(&self) -> &'static str {
        self.0.game.name()
    }

    /// Its game's [`RULES_VERSION`](Game::RULES_VERSION).
    pub fn rules_version(&self) -> u32 {
        self.0.game.rules_version()
    }

    /// Its game, if that is a `G`.
    pub fn game<G: Game>(&self) -> Option<&G> {
        self.0.game.as_any().downcast_ref()
    }

    /// Its `seed`, if it has one.
    pub fn seed(&self) -> Option<u64> {
        self.0.seed
    }

    /// The tick that ends a run in a draw.
    pub fn max_ticks(&self) -> u64 {
        self.0.max_ticks
    }

    /// The names of those who can win.
    pub fn sides(&self) -> &[String] {
        &self.0.sides
    }

    /// Whether its game has players.
    pub fn takes_inputs(&self) -> bool {
        self.0.game.takes_inputs()
    }

    /// What its game [found doubtful](Loader::warn) in it.
    pub fn warnings(&self) -> &[crate::Problem] {
        &self.0.warnings
    }

    /// What it was made from.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// One tick as lines of a log, given the state before it.
    pub fn narrate(&self, before: &Snapshot, record: &TickRecord) -> Result<Vec<String>> {
        let deeds = record.deeds(before.schema())?;
        crate::panic::catch(|| self.0.game.narrate(before, &deeds)).map_err(|panic| {
            crate::Error::broken_game(format!(
                "the log of tick {} panics: {}",
                record.tick(),
                panic.message
            ))
        })
    }

    /// Like [`narrate`](Self::narrate), under a heading and after the tick's inputs.
    pub fn log(&self, before: &Snapshot, record: &TickRecord) -> Result<Vec<String>> {
        let inputs =
            record.inputs().iter().map(|(seat, input)| format!("seat {} plays {input}", seat.0));
        let lines = inputs.chain(self.narrate(before, record)?).map(|line| format!("  {line}"));
        Ok([format!("Tick {}", record.tick())].into_iter().chain(lines).collect())
    }

    /// Whether it states any tests. One with overrides, or out of a replay, never does.
    #[doc(hidden)]
    pub fn has_expect(&self) -> bool {
        !self.0.cases.is_empty()
    }

    pub(crate) fn cases(&self) -> &[Case] {
        &self.0.cases
    }

    /// Its text as the game read it.
    pub(crate) fn text(&self) -> &str {
        self.0.spliced.as_deref().unwrap_or(&self.0.source.text)
    }

    pub(crate) fn any_game(&self) -> &dyn AnyGame {
        &*self.0.game
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} scenario {:?}", self.game_name(), self.source().name)
    }
}
