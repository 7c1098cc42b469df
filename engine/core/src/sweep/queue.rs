//! Hands out seeds in blocks, and takes the results back in seed order.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::{ControlFlow, Range},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
};

use super::RunResult;
use crate::Error;

/// How many finished blocks may wait for a slow one, which bounds the memory.
const BLOCKS_WAITING_MAX: usize = 256;

/// Runs in seed order. An error belongs to the seed after them.
#[derive(Default)]
pub(super) struct Block {
    pub(super) runs: Vec<RunResult>,
    pub(super) error: Option<Error>,
}

/// What the threads share. `take` gets each block in its turn, until it breaks.
pub(super) struct Queue<F>(Mutex<State<F>>, Condvar);

struct State<F> {
    unclaimed: Range<u64>,
    /// Finished blocks by first seed, until those before them have been taken.
    waiting: BTreeMap<u64, Block>,
    next_to_take: u64,
    take: F,
    is_closed: bool,
    /// The pool's threads that are at work here.
    workers: BTreeSet<Option<usize>>,
}

/// One thread's hold on the queue. Dropped in a panic, it releases the others.
pub(super) struct Worker<'q, F>(&'q Queue<F>);

impl<F> Queue<F> {
    pub(super) fn new(seeds: Range<u64>, take: F) -> Self {
        let (waiting, workers, is_closed) = Default::default();
        let next_to_take = seeds.start;
        let state = State { unclaimed: seeds, waiting, next_to_take, take, is_closed, workers };
        Self(Mutex::new(state), Condvar::new())
    }

    fn lock(&self) -> MutexGuard<'_, State<F>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` for a thread that has joined before. A game that uses rayon can make it steal a second
    /// share in the middle of a block, where it would come to wait for itself.
    pub(super) fn join(&self) -> Option<Worker<'_, F>> {
        let is_new = self.lock().workers.insert(rayon::current_thread_index());
        is_new.then(|| Worker(self))
    }
}

impl<F: FnMut(Block) -> ControlFlow<()>> Worker<'_, F> {
    /// At most `count` seeds, or `None` when the work is over.
    pub(super) fn claim(&self, count: u64) -> Option<Range<u64>> {
        let is_full =
            |state: &mut State<F>| !state.is_closed && state.waiting.len() > BLOCKS_WAITING_MAX;
        let Queue(_, room) = self.0;
        let mut state =
            room.wait_while(self.0.lock(), is_full).unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = state.unclaimed;
        if state.is_closed || start >= end {
            return None;
        }
        // Blocks shrink toward the end, so that the threads finish together.
        let share = (end - start).div_ceil(rayon::current_num_threads() as u64 * 2);
        state.unclaimed.start += count.min(share);
        Some(start..state.unclaimed.start)
    }

    /// Hands in the block that begins at `first_seed`. With `is_last`, no later seed is wanted.
    pub(super) fn finish(&self, first_seed: u64, block: Block, is_last: bool) {
        let state = &mut *self.0.lock();
        state.waiting.insert(first_seed, block);
        if is_last {
            state.unclaimed.end = state.unclaimed.start;
        }
        while !state.is_closed
            && let Some(block) = state.waiting.remove(&state.next_to_take)
        {
            state.next_to_take += block.runs.len() as u64;
            state.is_closed = (state.take)(block).is_break();
        }
        self.0.1.notify_all();
    }
}

impl<F> Drop for Worker<'_, F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().is_closed = true;
            self.0.1.notify_all();
        }
    }
}
