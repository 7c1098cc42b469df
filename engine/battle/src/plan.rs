//! The working memory of a tick.

use tickwright_core::prelude::*;

use crate::{edges::Edges, intents::Intent, roster::Roster};

/// What the first two stages hand to the third. It is one resource because each that a system asks
/// for is a look-up, and in a skirmish those cost as much as the rules.
#[derive(Resource)]
pub(crate) struct Plan {
    pub(crate) roster: Roster,
    pub(crate) edges: Edges,
    /// In roster order.
    pub(crate) intents: Vec<Intent>,
    /// [`Tick::task_size`] for the roster.
    pub(crate) task_size: Option<usize>,
}
