//! Keeps ticks at ten a second however fast keys come, since every step is a tick.

use std::{collections::VecDeque, time::Duration};

use tickwright_quest::TICKS_PER_SECOND;
use tickwright_render::Key;

pub(super) const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND as u64);
/// The same key after a longer gap, while the last still waits, is a held key repeating.
const BURST_GAP_MAX: Duration = Duration::from_millis(15);
/// After a stall, as when the machine slept, no more game time than this is made up.
const STALL_MAX: Duration = Duration::from_millis(500);
const WAITING_MAX: usize = 4096;

/// A key may take the next tick early, so that it is answered at once.
#[derive(Default)]
pub(super) struct Pacing {
    real: Duration,
    played: Duration,
    last_key: Duration,
    waiting: VecDeque<Key>,
}

impl Pacing {
    pub(super) fn pass(&mut self, elapsed: Duration) {
        self.real = (self.real + elapsed).min(self.played + STALL_MAX);
    }

    /// A held key is not stored up, or the hero would walk on after its release.
    pub(super) fn offer(&mut self, key: Key) {
        let gap = self.real - std::mem::replace(&mut self.last_key, self.real);
        let repeats = gap > BURST_GAP_MAX && self.waiting.back() == Some(&key);
        if !repeats && self.waiting.len() < WAITING_MAX {
            self.waiting.push_back(key);
        }
    }

    /// While time stands still, keys need not wait for it.
    pub(super) fn next_key(&mut self, is_time_running: bool) -> Option<Key> {
        self.waiting.pop_front_if(|_| !is_time_running || self.played <= self.real)
    }

    pub(super) fn forget_keys(&mut self) {
        self.waiting.clear();
    }

    pub(super) fn count_tick(&mut self) {
        self.played += TICK;
    }

    /// How long until a waiting key may be played, or else until a tick passes without one.
    pub(super) fn due_in(&self) -> Duration {
        let idle = if self.waiting.is_empty() { TICK } else { Duration::ZERO };
        (self.played + idle).saturating_sub(self.real)
    }
}
