//! States to simulate on from, in bounded memory.

use std::collections::BTreeMap;

use crate::{Result, Simulation, Snapshot};

/// Past this, every other checkpoint is dropped, and they come half as often.
const BYTES_MAX: usize = 128 << 20;
/// However large they are, this many are kept.
const COUNT_MIN: usize = 4;
/// A checkpoint waits for ticks of so many times its own size, so it adds little to their cost.
const TICK_BYTES_PER_BYTE: usize = 4;
const SPACING_MIN: usize = 256 << 10;
/// What a tick counts for besides its changes: it may have worked hard to make few.
const TICK_BYTES_MIN: usize = 1 << 10;

pub(super) struct Checkpoints {
    states: BTreeMap<u64, Vec<u8>>,
    bytes: usize,
    /// The furthest tick that was passed.
    reached: u64,
    /// In bytes of ticks.
    until_next: usize,
    sparseness: usize,
}

impl Checkpoints {
    pub(super) fn new(start: &Snapshot) -> Self {
        let mut checkpoints = Self {
            states: BTreeMap::new(),
            bytes: 0,
            reached: start.tick,
            until_next: 0,
            sparseness: 1,
        };
        checkpoints.keep(start);
        checkpoints
    }

    pub(super) fn reached(&self) -> u64 {
        self.reached
    }

    /// The tick of the last checkpoint that is not after `tick`.
    pub(super) fn before(&self, tick: u64) -> u64 {
        let nearest = self.states.range(..=tick).next_back().or(self.states.first_key_value());
        nearest.map_or(0, |(tick, _)| *tick)
    }

    pub(super) fn load(&self, tick: u64) -> Result<Snapshot> {
        Snapshot::from_bytes(&self.states[&tick])
    }

    /// Call after each tick that is simulated.
    pub(super) fn pass(&mut self, simulation: &Simulation) -> Result<()> {
        if simulation.tick() > self.reached {
            self.reached = simulation.tick();
            let weight = simulation.last_tick().journal.len() + TICK_BYTES_MIN;
            self.until_next = self.until_next.saturating_sub(weight);
            if self.until_next == 0 {
                self.keep(&simulation.snapshot()?);
            }
        }
        Ok(())
    }

    fn keep(&mut self, state: &Snapshot) {
        let mut bytes = state.to_bytes();
        bytes.shrink_to_fit();
        let spacing = bytes.len().saturating_mul(TICK_BYTES_PER_BYTE).max(SPACING_MIN);
        self.bytes += bytes.len();
        self.states.insert(state.tick, bytes);
        if self.bytes > BYTES_MAX && self.states.len() > COUNT_MIN {
            self.states = std::mem::take(&mut self.states).into_iter().step_by(2).collect();
            self.bytes = self.states.values().map(Vec::len).sum();
            self.sparseness = self.sparseness.saturating_mul(2);
        }
        self.until_next = spacing.saturating_mul(self.sparseness);
    }
}
