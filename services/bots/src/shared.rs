//! What the routes and the shards have in common.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tickwright_script::Limits;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    clock::{Clock, SECOND},
    debug::Hub,
    history::Room,
    interner::Interner,
    journal::Journal,
    options::{Serve, limits},
    outbound::Outbound,
    shard::Inbox,
    spec::Source,
    stats::{Gauge, Stats},
};

pub(crate) struct Shared {
    pub(crate) options: Serve,
    pub(crate) clock: Clock,
    pub(crate) stats: Arc<Stats>,
    pub(crate) debug: Arc<Hub>,
    pub(crate) outbound: Arc<Outbound>,
    pub(crate) journal: Option<Arc<Journal>>,
    pub(crate) inboxes: Vec<Arc<Inbox>>,
    pub(crate) sources: Interner<u128, Source>,
    pub(crate) boxes: AtomicUsize,
    pub(crate) history_bytes: AtomicUsize,
    pub(crate) script_bytes: Arc<AtomicUsize>,
}

impl Shared {
    pub(crate) fn shard_of(&self, uuid: &str) -> usize {
        (xxh3_64(uuid.as_bytes()) % self.inboxes.len() as u64) as usize
    }

    pub(crate) fn inbox(&self, uuid: &str) -> &Inbox {
        &self.inboxes[self.shard_of(uuid)]
    }

    pub(crate) fn limits(&self) -> Limits {
        limits(self.options.steps, self.options.box_memory)
    }

    pub(crate) fn room(&self) -> Room {
        let budget = usize::from(self.options.history) << 20;
        Room {
            share: budget / self.boxes.load(Relaxed).max(1),
            is_overdrawn: self.history_bytes.load(Relaxed) / 2 > budget,
        }
    }

    /// While the scripts together hold more than `--memory`, what each may keep.
    pub(crate) fn ration(&self) -> Option<usize> {
        let budget = (self.options.memory as usize).saturating_mul(1 << 20);
        (self.script_bytes.load(Relaxed) > budget).then(|| budget / self.boxes.load(Relaxed).max(1))
    }

    pub(crate) fn is_journal_failing(&self) -> bool {
        self.journal.as_deref().is_some_and(Journal::is_failing)
    }

    pub(crate) fn gauges(&self) -> [Gauge; 7] {
        let size = |count: &AtomicUsize| count.load(Relaxed) as u64;
        [
            ("boxes", "Boxes now", size(&self.boxes)),
            ("uptime_seconds", "Time since the start", (self.clock.uptime() / SECOND) as u64),
            ("history_bytes", "Inputs and checkpoints kept in memory", size(&self.history_bytes)),
            ("script_bytes", "What the scripts hold, garbage included", size(&self.script_bytes)),
            ("posts_waiting_bytes", "Posts not yet answered", self.outbound.waiting_bytes() as u64),
            (
                "journal_bytes",
                "The journal's file",
                self.journal.as_deref().map_or(0, Journal::bytes),
            ),
            ("journal_failing", "1 while nothing can be saved", self.is_journal_failing().into()),
        ]
    }
}
