//! A box's inputs, which are its replay and its way back after a crash. They are bounded by starting
//! again, now and then, from a checkpoint.

use serde::{Deserialize, Serialize};
use tickwright_core::prelude::*;

use crate::{
    clock::{Micros, SECOND},
    life::{Input, Life, Save},
};

/// The most inputs that a box with plain globals keeps, in bytes.
const SHARE_MAX: usize = 1 << 20;
const SHARE_MIN: usize = 1 << 10;
/// The most that is run again for a box that has no checkpoint: in bytes, and in processor time.
pub(crate) const RERUN_BYTES_MAX: usize = 4 << 20;
const RERUN_TIME_MAX: Micros = 5 * SECOND;
pub(crate) const CHECKPOINT_BYTES_MAX: usize = 16 << 20;

/// Inputs, and the state that they follow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Segment {
    /// `None` for the box's creation.
    pub(crate) start: Option<Box<Save>>,
    /// Each an [`Input`] in postcard.
    inputs: Vec<u8>,
    ticks: u64,
}

impl Segment {
    /// Whether running it again gives the state that it ended in.
    pub(crate) fn can_rerun(&self) -> bool {
        self.start.as_ref().is_none_or(|save| save.globals.is_some() || save.progress.is_killed)
    }

    pub(crate) fn first_tick(&self) -> u64 {
        self.start.as_ref().map_or(0, |save| save.progress.tick)
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = Input> {
        let mut rest = &self.inputs[..];
        std::iter::from_fn(move || {
            let input;
            (input, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(input)
        })
    }

    fn start_bytes(&self) -> usize {
        self.start.as_ref().map_or(0, |save| {
            let Save { progress, globals } = &**save;
            let statuses = [&progress.current_status, &progress.previous_status];
            globals.as_ref().map_or(0, |globals| globals.as_str().len())
                + statuses.map(|status| status.as_str().len()).iter().sum::<usize>()
        })
    }
}

/// The order of the fields, here and in [`Segment`], is part of the journal's format.
#[derive(Clone, Debug, Default, Component, Serialize, Deserialize)]
pub(crate) struct History {
    /// Kept so that a replay is never short for having just begun a segment.
    older: Option<Segment>,
    pub(crate) current: Segment,
    /// The processor time that the current segment took.
    spent: Micros,
    /// After a failure to make a checkpoint, the size at which to try again.
    #[serde(skip)]
    retry_at: usize,
}

/// How much the boxes of a shard may keep.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// An even share of the whole.
    pub(crate) share: usize,
    /// Whether boxes without checkpoints have taken all that can be spared for them.
    pub(crate) is_overdrawn: bool,
}

impl History {
    pub(crate) fn push(&mut self, input: &Input, cost: Micros) {
        let inputs = &mut self.current.inputs;
        // Doubling would waste a third of what is most of the server's memory.
        if inputs.capacity() - inputs.len() < 64 {
            inputs.reserve_exact(inputs.len() / 4 + 64);
        }
        postcard::to_io(input, inputs).expect("a vector takes any bytes");
        self.current.ticks += 1;
        self.spent = self.spent.saturating_add(cost);
    }

    /// The tick that its last input led to.
    pub(crate) fn tick(&self) -> u64 {
        self.current.first_tick() + self.current.ticks
    }

    pub(crate) fn bytes(&self) -> usize {
        let segments = self.older.iter().chain([&self.current]);
        segments.map(|segment| segment.inputs.len() + segment.start_bytes()).sum()
    }

    /// The state to begin a new segment from, if it is time to.
    pub(crate) fn next_start(&mut self, life: &Life, room: Room) -> Option<Save> {
        let size = self.current.inputs.len();
        // A checkpoint waits for as many bytes as it takes, which bounds its share of the work.
        let due_at = (room.share.clamp(SHARE_MIN, SHARE_MAX) / 2).max(self.current.start_bytes());
        let is_at_cap = size >= RERUN_BYTES_MAX || self.spent >= RERUN_TIME_MAX;
        if life.progress.is_killed || (size < due_at.max(self.retry_at) && !is_at_cap) {
            return None;
        }
        let save = life.save(CHECKPOINT_BYTES_MAX);
        if save.globals.is_some() || is_at_cap || room.is_overdrawn || !self.current.can_rerun() {
            return Some(save);
        }
        self.retry_at = size * 2;
        None
    }

    pub(crate) fn begin_segment(&mut self, start: Save) {
        let current = Segment { start: Some(Box::new(start)), ..Segment::default() };
        let mut older = std::mem::replace(self, Self { current, ..Self::default() }).current;
        older.inputs.shrink_to_fit();
        self.older = Some(older).filter(|older| older.can_rerun() && self.current.can_rerun());
    }

    /// A history that knows nothing before `start`.
    pub(crate) fn starting_at(start: Save) -> Self {
        let mut history = Self::default();
        history.begin_segment(start);
        Self { older: None, ..history }
    }

    /// All that can be replayed, oldest first.
    pub(crate) fn replayable(&self) -> impl Iterator<Item = &Segment> {
        self.older.iter().chain([&self.current]).filter(|segment| segment.can_rerun())
    }
}
