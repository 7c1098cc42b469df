//! The five stages, and what their systems know about the tick in progress.

use bevy_ecs::prelude::*;

use crate::{Dice, Skill, SpawnKey, dice::TickKey, ledger::Tracking};

/// The stages of a tick, in order. The first three read the state as it stood when the tick began;
/// only the last two write it, and only through the [`Ledger`](crate::Ledger).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Work out who can act on whom.
    BuildEdges,
    /// Choose one intent for each actor.
    DecideIntents,
    /// Roll dice, and turn intents into [`Diffs`](crate::Diffs).
    ExecuteSkills,
    /// Apply the diffs to the state.
    MergeDiffs,
    /// Remove entities, and end the run when it is decided.
    FilterDead,
}

impl Stage {
    /// Every stage, in the order they run.
    pub const ALL: [Self; 5] = [
        Self::BuildEdges,
        Self::DecideIntents,
        Self::ExecuteSkills,
        Self::MergeDiffs,
        Self::FilterDead,
    ];

    /// The stage's name in reports and JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::BuildEdges => "build_edges",
            Self::DecideIntents => "decide_intents",
            Self::ExecuteSkills => "execute_skills",
            Self::MergeDiffs => "merge_diffs",
            Self::FilterDead => "filter_dead",
        }
    }
}

/// Below this many items a thread costs more to wake than it saves.
pub(crate) const ITEMS_PER_TASK: usize = 8192;

/// The resource that describes the tick in progress.
#[derive(Resource, Debug)]
pub struct Tick {
    pub(crate) number: u64,
    pub(crate) key: TickKey,
    pub(crate) fresh: bool,
    pub(crate) tracking: Tracking,
    /// `None` keeps the tick on one thread.
    pub(crate) items_per_task: Option<usize>,
}

impl Tick {
    /// The tick being run, from 1. Its result is "the state at tick `number`".
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether this is the first tick since the world was spawned or restored. A scratch resource
    /// that is kept from tick to tick as a cache must be rebuilt from the state now.
    /// Between ticks, as in [`Game::view`](crate::Game::view), it speaks of the tick to come.
    #[inline]
    pub fn is_fresh(&self) -> bool {
        self.fresh
    }

    /// Whether anyone will look at this tick's causes. If not, a game may emit fewer and larger
    /// diffs, as long as the merged state is the same.
    #[inline]
    pub fn keeps_causes(&self) -> bool {
        self.tracking == Tracking::Causes
    }

    /// The stream keyed by (seed, tick, `key`, `purpose`); the same arguments give the same stream.
    /// Its rolls are not recorded: in a skill, use [`Action::roll`](crate::Action::roll).
    #[inline]
    pub fn dice(&self, key: SpawnKey, purpose: Skill) -> Dice {
        self.key.dice(key, purpose)
    }

    /// How many items each rayon task should take of a job of `items`, or `None` if the job is to
    /// stay on this thread: it is small, there is one thread, or a sweep is using the others.
    #[inline]
    pub fn task_size(&self, items: usize) -> Option<usize> {
        let least = self.items_per_task.filter(|&least| items > least)?;
        let threads = rayon::current_num_threads();
        (threads > 1).then(|| items.div_ceil(threads * 4).max(least.div_ceil(2)))
    }
}
