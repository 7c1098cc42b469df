//! Replays: self-contained, checksummed files that are written as a run goes.
//! docs/replay-format.md describes the bytes.

mod chunk;
mod continuing;
mod diff;
mod index;
mod reader;
mod recorder;
mod verify;
mod why;

pub use reader::Replay;
pub use recorder::Recorder;
use serde::{Deserialize, Serialize};
pub(crate) use verify::{DIFFERENCES_MAX, describe};
pub use verify::{Divergence, Verdict};

use crate::{FieldInfo, Fork, Outcome, Panic, Source};

/// Where the format version starts in a file.
pub(crate) const VERSION_OFFSET: usize = chunk::MAGIC.len();

/// How much a replay holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Level {
    /// The inputs and a hash a tick. Everything else is simulated again.
    Inputs,
    /// Also keyframes, and each tick's changes with their causes. It opens even without its game.
    #[default]
    Full,
}

impl Level {
    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Inputs => "inputs",
            Self::Full => "full",
        }
    }
}

/// What a replay says about itself. The order of the fields is part of the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The game's name.
    pub game: String,
    /// The game's [`RULES_VERSION`](crate::Game::RULES_VERSION) when it was recorded.
    pub rules_version: u32,
    /// How much it holds.
    pub level: Level,
    /// The run's seed.
    pub seed: u64,
    /// The names of those who can win.
    pub sides: Vec<String>,
    /// The schema of its state.
    pub fields: Vec<FieldInfo>,
    /// The scenario, with its data files.
    pub source: Source,
    /// The state hash of tick 0.
    pub start_hash: u64,
    /// Where it left its parent, and that its own, oldest first. Stored after the rest, if any.
    #[serde(skip)]
    pub forks: Vec<Fork>,
}

impl Header {
    /// The seed that the tick after `tick` uses.
    fn seed_after(&self, tick: u64) -> u64 {
        let reached = self.forks.iter().filter(|fork| fork.tick <= tick);
        reached.filter_map(|fork| fork.seed).next_back().unwrap_or(self.seed)
    }
}

/// The last chunk: the mark of a recording that was finished.
#[derive(Serialize, Deserialize)]
struct Ending {
    /// `None` if the run was stopped before its end.
    outcome: Option<Outcome>,
    /// What stopped the next tick. Stored after the rest, if there is one.
    #[serde(skip)]
    panic: Option<Panic>,
}
