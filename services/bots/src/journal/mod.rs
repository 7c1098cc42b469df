//! The journal: what lets boxes outlive the process.
//!
//! Shards append to one file, which a thread of its own syncs. When the file has doubled, that thread
//! begins a new *generation*: each shard writes all its boxes into the new file, a few at a time
//! between its timers, and then the older files are removed.

mod folder;
mod format;
mod recovery;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::{
        Arc, Condvar, Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use folder::Folder;
pub(crate) use format::{Batch, Record};
pub(crate) use recovery::{Contents, Stored};
use tickwright_core::Problem;

use crate::{
    console::note,
    interner::lock,
    stats::{Counter, Stats},
};

const SYNC_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

/// Told whether what was appended with it has reached the disk.
pub(crate) type Waiter = Box<dyn FnOnce(bool) + Send>;

pub(crate) struct Journal {
    folder: Folder,
    state: Mutex<State>,
    wake: Condvar,
    /// Changed only under the lock.
    generation: AtomicU64,
    shards: usize,
    /// A smaller file is never rewritten.
    floor_bytes: u64,
    stats: Arc<Stats>,
}

struct State {
    file: Arc<File>,
    bytes: u64,
    is_dirty: bool,
    waiters: Vec<Waiter>,
    /// How many shards have yet to write their boxes into this generation; `None` once the older
    /// files are gone.
    rewriting: Option<usize>,
    rewritten_bytes: u64,
    /// After a failure, the generation that shards must have begun before they append again.
    sound_from: u64,
}

impl Journal {
    /// Reads what the folder holds, and begins a new generation.
    pub(crate) fn open(
        path: &Path,
        shards: usize,
        floor_bytes: u64,
        stats: Arc<Stats>,
    ) -> Result<(Arc<Self>, Contents), Problem> {
        let fail = |cause: io::Error| {
            Problem::new(format!("cannot use the data folder: {cause}")).in_file(path.display())
        };
        let (folder, mut contents) = (Folder::open(path).map_err(fail)?, Contents::default());
        let generations = folder.generations().map_err(fail)?;
        generations.iter().try_for_each(|&generation| contents.read_file(&folder, generation))?;
        let generation = generations.last().map_or(1, |last| last + 1);
        let state = Mutex::new(State::new(folder.create(generation).map_err(fail)?, shards, 0));
        let (wake, generation) = (Condvar::new(), generation.into());
        let journal =
            Arc::new(Self { folder, state, wake, generation, shards, floor_bytes, stats });
        let keeper = journal.clone();
        thread::Builder::new().name("journal".into()).spawn(move || keeper.keep()).map_err(fail)?;
        Ok((journal, contents))
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    pub(crate) fn bytes(&self) -> u64 {
        lock(&self.state).bytes
    }

    pub(crate) fn is_failing(&self) -> bool {
        lock(&self.state).sound_from > self.generation()
    }

    /// Hands a batch to the system, where it outlives this process. `generation` is the last that
    /// the shard has begun to write its boxes into.
    pub(crate) fn append(&self, generation: u64, batch: Batch, waiters: Vec<Waiter>) {
        let frame = batch.seal();
        let mut state = lock(&self.state);
        if generation >= state.sound_from {
            match (&*state.file).write_all(&frame) {
                Ok(()) => (state.bytes, state.is_dirty) = (state.bytes + frame.len() as u64, true),
                Err(cause) => self.fail(&mut state, &cause),
            }
        }
        if generation < state.sound_from {
            drop(state);
            waiters.into_iter().for_each(|waiter| waiter(false));
        } else if !waiters.is_empty() || self.has_outgrown(&state) {
            state.waiters.extend(waiters);
            self.wake.notify_one();
        }
    }

    /// A shard has appended all its boxes to `generation`.
    pub(crate) fn finish_rewrite(&self, generation: u64) {
        let mut state = lock(&self.state);
        if generation == self.generation() {
            state.rewriting = state.rewriting.map(|shards| shards - 1);
            state.rewritten_bytes = state.bytes;
            self.wake.notify_one();
        }
    }

    fn has_outgrown(&self, state: &State) -> bool {
        state.rewriting.is_none() && state.bytes > self.floor_bytes.max(2 * state.rewritten_bytes)
    }

    fn fail(&self, state: &mut State, cause: &io::Error) {
        self.stats.count(Counter::JournalErrors);
        state.sound_from = self.generation() + 1;
        note(format_args!(
            "error: cannot write {}: {cause}; boxes go on, but are not saved",
            self.folder.file(self.generation()).display()
        ));
    }

    /// The journal's own thread.
    fn keep(&self) -> ! {
        let mut retry_at = Instant::now();
        loop {
            let is_idle = |state: &mut State| {
                let has_work = state.rewriting == Some(0) || self.has_outgrown(state);
                state.waiters.is_empty() && (!has_work || state.sound_from > self.generation())
            };
            drop(self.wake.wait_timeout_while(lock(&self.state), SYNC_INTERVAL, is_idle));
            let kept = self.sync().and_then(|()| {
                let has_outgrown = self.has_outgrown(&lock(&self.state));
                let is_due =
                    if self.is_failing() { Instant::now() > retry_at } else { has_outgrown };
                if is_due {
                    retry_at = Instant::now() + RETRY_INTERVAL;
                    self.begin_generation()?;
                }
                Ok(())
            });
            if let Err(cause) = kept {
                self.fail(&mut lock(&self.state), &cause);
            }
        }
    }

    /// Puts all that was appended on the disk, and removes the files that it makes needless.
    fn sync(&self) -> io::Result<()> {
        let mut state = lock(&self.state);
        let (file, waiters) = (state.file.clone(), std::mem::take(&mut state.waiters));
        let is_dirty = std::mem::take(&mut state.is_dirty);
        let is_whole = state.rewriting == Some(0) && state.sound_from <= self.generation();
        drop(state);
        let synced = if is_dirty { file.sync_data() } else { Ok(()) };
        waiters.into_iter().for_each(|waiter| waiter(synced.is_ok()));
        synced?;
        if is_whole {
            self.folder.remove_before(self.generation())?;
            lock(&self.state).rewriting = None;
        }
        Ok(())
    }

    fn begin_generation(&self) -> io::Result<()> {
        let generation = self.generation();
        let file = self.folder.create(generation + 1)?;
        let mut state = lock(&self.state);
        let fresh = State::new(file, self.shards, state.sound_from);
        let old = std::mem::replace(&mut *state, fresh);
        self.generation.store(generation + 1, Ordering::Release);
        drop(state);
        let synced = old.file.sync_data();
        old.waiters.into_iter().for_each(|waiter| waiter(synced.is_ok()));
        // Or a full disk would gain a useless file at each retry.
        if old.bytes == 0 {
            fs::remove_file(self.folder.file(generation))?;
        }
        synced
    }
}

impl State {
    fn new(file: File, shards: usize, sound_from: u64) -> Self {
        Self {
            file: file.into(),
            bytes: 0,
            is_dirty: false,
            waiters: Vec::new(),
            rewriting: Some(shards),
            rewritten_bytes: 0,
            sound_from,
        }
    }
}
