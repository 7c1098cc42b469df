//! Events for the clients of `/debug`. Nothing ever waits for one: a slow client misses events.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use axum::extract::ws::Utf8Bytes;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::{
    clock::{self, Clock},
    interner::lock,
    stats::{Counter, Stats},
};

/// What may wait for one client.
const EVENTS_MAX: usize = 4096;
const BYTES_MAX: usize = 4 << 20;

pub(crate) struct Hub {
    clients: Mutex<Vec<Client>>,
    /// Spares the lock when nobody listens.
    count: AtomicUsize,
    hostname: String,
    clock: Clock,
    stats: Arc<Stats>,
}

struct Client {
    /// The one box that it follows, if not all.
    uuid: Option<String>,
    events: mpsc::Sender<Utf8Bytes>,
    backlog: Arc<Backlog>,
}

#[derive(Default)]
struct Backlog {
    bytes: AtomicUsize,
    dropped: AtomicU64,
}

pub(crate) struct Subscription {
    hub: Arc<Hub>,
    events: mpsc::Receiver<Utf8Bytes>,
    backlog: Arc<Backlog>,
}

impl Hub {
    pub(crate) fn new(clock: Clock, stats: Arc<Stats>) -> Self {
        Self { clients: Mutex::default(), count: 0.into(), hostname: hostname(), clock, stats }
    }

    pub(crate) fn subscribe(self: &Arc<Self>, uuid: Option<String>) -> Subscription {
        let ((sender, events), backlog) = (mpsc::channel(EVENTS_MAX), Arc::<Backlog>::default());
        lock(&self.clients).push(Client { uuid, events: sender, backlog: backlog.clone() });
        self.count.fetch_add(1, Relaxed);
        Subscription { hub: self.clone(), events, backlog }
    }

    /// `details` gives an object, and is called only if somebody will get it.
    pub(crate) fn publish(&self, uuid: &str, details: impl Fn() -> Value) {
        if self.count.load(Relaxed) == 0 {
            return;
        }
        let mut text = None;
        let follows = |client: &&Client| client.uuid.as_deref().is_none_or(|only| only == uuid);
        for client in lock(&self.clients).iter().filter(follows) {
            let place = client.events.try_reserve().ok();
            match place.filter(|_| client.backlog.bytes.load(Relaxed) < BYTES_MAX) {
                Some(place) => {
                    let text = text.get_or_insert_with(|| self.stamp(Some(uuid), details()));
                    client.backlog.bytes.fetch_add(text.len(), Relaxed);
                    place.send(text.clone());
                }
                None => {
                    client.backlog.dropped.fetch_add(1, Relaxed);
                    self.stats.count(Counter::DebugDropped);
                }
            }
        }
    }

    fn stamp(&self, uuid: Option<&str>, mut details: Value) -> Utf8Bytes {
        let mut event =
            json!({"datetime": clock::show(self.clock.now()), "hostname": self.hostname});
        if let (Some(event), Some(details)) = (event.as_object_mut(), details.as_object_mut()) {
            event.extend(uuid.map(|uuid| ("uuid".to_owned(), uuid.into())));
            event.append(details);
        }
        event.to_string().into()
    }
}

impl Subscription {
    /// The next event. A client that has caught up is first told how many it missed.
    pub(crate) async fn next(&mut self) -> Option<Utf8Bytes> {
        if self.events.is_empty()
            && let dropped @ 1.. = self.backlog.dropped.swap(0, Relaxed)
        {
            return Some(self.hub.stamp(None, json!({ "dropped": dropped })));
        }
        let event = self.events.recv().await?;
        self.backlog.bytes.fetch_sub(event.len(), Relaxed);
        Some(event)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        lock(&self.hub.clients).retain(|client| !Arc::ptr_eq(&client.backlog, &self.backlog));
        self.hub.count.fetch_sub(1, Relaxed);
    }
}

#[cfg(unix)]
fn hostname() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
fn hostname() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
