//! How requests reach a shard.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Bound,
    sync::{Arc, Condvar, Mutex, PoisonError},
    time::Duration,
};

use tickwright_core::prelude::Entity;
use tickwright_script::{Fault, Json};
use tokio::sync::oneshot;

use crate::{
    clock::Micros,
    history::Segment,
    interner::lock,
    life::{Evaluation, Progress},
    spec::{Source, Spec},
};

const QUEUE_BYTES_MAX: usize = 32 << 20;
/// What a command takes besides its JSON.
const COMMAND_BYTES: usize = 128;
/// While updates keep coming they wait this long, instead of each waking the shard.
const UPDATE_WAIT: Duration = Duration::from_millis(5);

pub(crate) type Reply<T> = oneshot::Sender<Result<T, Refusal>>;

#[derive(Debug)]
pub(crate) enum Refusal {
    Unknown,
    Duplicate,
    Killed,
    Unfit(Fault),
    /// The server has as many boxes as it may.
    Full,
    /// The scripts hold all the memory that they may.
    OutOfMemory,
    /// Too much is waiting.
    Busy,
    /// Nothing was done, since it could not have been saved.
    JournalFailing,
    /// It was done, but could not be saved.
    NotSaved,
}

/// A box as a request finds it.
pub(crate) struct Report {
    pub(crate) spec: Arc<Spec>,
    pub(crate) source: Arc<Source>,
    pub(crate) progress: Progress,
    pub(crate) due: Micros,
    /// The tick at which its replay starts, if it has one.
    pub(crate) replay_from: Option<u64>,
    pub(crate) lost_globals: bool,
    /// Only if they were asked for.
    pub(crate) segments: Vec<Segment>,
}

pub(crate) enum Command {
    Create(Arc<Spec>, Arc<Source>, Reply<Report>),
    Update(Entity, Json),
    /// Without a reply, the action is posted.
    Evaluate(Entity, Option<Reply<Evaluation>>),
    Get {
        entity: Entity,
        with_history: bool,
        reply: Reply<Report>,
    },
    Delete(Entity, Reply<()>),
    /// Saves everything, and ends the shard.
    Close(Reply<()>),
}

#[derive(Clone, Copy)]
pub(crate) struct Listing {
    pub(crate) entity: Entity,
    pub(crate) is_killed: bool,
}

#[derive(Default)]
pub(crate) struct Inbox {
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    /// Here, so that an update can be accepted without waiting for the shard.
    boxes: HashMap<Arc<str>, Listing>,
    /// Their uuids again, for listing. To search these would cost an update a dozen cache misses.
    sorted: BTreeSet<Arc<str>>,
    queue: Vec<Command>,
    bytes: usize,
    /// The shard is asleep, and even an update must wake it.
    is_dozing: bool,
    is_urgent: bool,
}

impl Inbox {
    pub(crate) fn send(&self, command: Command) -> Result<(), Refusal> {
        self.push(&mut lock(&self.state), command)
    }

    /// Sends a command about the box `uuid`.
    pub(crate) fn send_to(
        &self,
        uuid: &str,
        command: impl FnOnce(Entity) -> Command,
    ) -> Result<(), Refusal> {
        let mut state = lock(&self.state);
        let listing = *state.boxes.get(uuid).ok_or(Refusal::Unknown)?;
        match command(listing.entity) {
            Command::Update(..) | Command::Evaluate(..) if listing.is_killed => {
                Err(Refusal::Killed)
            }
            command => self.push(&mut state, command),
        }
    }

    fn push(&self, state: &mut State, command: Command) -> Result<(), Refusal> {
        if state.bytes > QUEUE_BYTES_MAX && !matches!(command, Command::Close(_)) {
            return Err(Refusal::Busy);
        }
        state.bytes += COMMAND_BYTES
            + match &command {
                Command::Update(_, status) => status.as_str().len(),
                Command::Create(spec, source, _) => {
                    let given = [&spec.origin.constants, &spec.origin.init_status];
                    given.map(|json| json.as_str().len()).iter().sum::<usize>()
                        + source.program.source().len()
                }
                _ => 0,
            };
        if !state.is_urgent && (state.is_dozing || !matches!(command, Command::Update(..))) {
            state.is_urgent = true;
            self.wake.notify_one();
        }
        state.queue.push(command);
        Ok(())
    }

    /// Waits up to `patience` for commands. `is_busy` says that some came last time.
    pub(super) fn receive(&self, patience: Duration, is_busy: bool) -> Vec<Command> {
        let mut state = lock(&self.state);
        state.is_dozing = !is_busy && state.queue.is_empty() && patience > UPDATE_WAIT;
        let patience = if state.is_dozing { patience } else { patience.min(UPDATE_WAIT) };
        if !patience.is_zero() {
            let woken = self.wake.wait_timeout_while(state, patience, |state| !state.is_urgent);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        (state.bytes, state.is_dozing, state.is_urgent) = (0, false, false);
        std::mem::take(&mut state.queue)
    }

    pub(super) fn has(&self, uuid: &str) -> bool {
        lock(&self.state).boxes.contains_key(uuid)
    }

    pub(super) fn list(&self, uuid: &str, listing: Listing) {
        let (uuid, mut state) = (Arc::<str>::from(uuid), lock(&self.state));
        state.sorted.insert(uuid.clone());
        state.boxes.insert(uuid, listing);
    }

    pub(super) fn unlist(&self, uuid: &str) {
        let mut state = lock(&self.state);
        state.sorted.remove(uuid);
        state.boxes.remove(uuid);
    }

    /// The first `count` uuids that start with `prefix` and come after `after`.
    pub(crate) fn uuids(&self, prefix: &str, after: &str, count: usize) -> Vec<String> {
        let from = if after < prefix { Bound::Included(prefix) } else { Bound::Excluded(after) };
        let state = lock(&self.state);
        let uuids = state.sorted.range::<str, _>((from, Bound::Unbounded)).map(|uuid| &**uuid);
        uuids.take_while(|uuid| uuid.starts_with(prefix)).take(count).map(String::from).collect()
    }
}
