//! `bots serve`: how the parts are started and stopped.

use std::{
    env, io,
    net::{SocketAddr, ToSocketAddrs},
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::Duration,
};

use serde_json::json;
use tickwright_core::{Problem, Result};
use tokio::{
    net::{TcpListener, TcpSocket},
    runtime::Runtime,
    sync::oneshot,
};

use crate::{
    clock::{Clock, SECOND},
    console::{note, say},
    debug::Hub,
    http,
    interner::Interner,
    journal::{Contents, Journal},
    options::Serve,
    outbound::Outbound,
    shard::{Command, Shard},
    shared::Shared,
    spec::Source,
    stats::Stats,
};

const TOKEN_VARIABLE: &str = "TICKWRIGHT_BOTS_TOKEN";
/// Luau's compiler and its C functions recurse, within limits of their own.
const STACK_BYTES: usize = 16 << 20;

pub(crate) fn runtime() -> Result<Runtime, Problem> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let built = builder.enable_all().thread_stack_size(STACK_BYTES).build();
    built.map_err(|cause| Problem::new(format!("cannot start threads: {cause}")))
}

impl Serve {
    pub(crate) fn execute(self, json: bool) -> Result<()> {
        let runtime = runtime()?;
        let served = runtime.block_on(async {
            let (server, address) = self.start().await?;
            let (url, boxes) = (format!("http://{address}"), server.boxes.load(Relaxed));
            match json {
                true => say(json!({ "url": url, "boxes": boxes })),
                false => note(format_args!("listening on {url} with {boxes} boxes")),
            }
            until_told_to_stop().await;
            close(&server).await
        });
        runtime.shutdown_background();
        served
    }

    /// Brings back the boxes of the journal, and then serves in the background.
    pub(crate) async fn start(mut self) -> Result<(Arc<Shared>, SocketAddr)> {
        self.token =
            self.token.or_else(|| env::var(TOKEN_VARIABLE).ok()).filter(|it| !it.is_empty());
        let listener = self.bind()?;
        let address = listener.local_addr().map_err(|cause| self.cannot_listen(cause))?;
        allow_many_connections();

        let (clock, stats) = (Clock::start(), Arc::<Stats>::default());
        let debug = Arc::new(Hub::new(clock, stats.clone()));
        let outbound = Outbound::new(&self, stats.clone(), debug.clone())?.into();
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (shards, floor) =
            (self.threads.map_or(cores, usize::from), u64::from(self.journal_floor) << 20);
        let opened =
            self.data.as_deref().map(|path| Journal::open(path, shards, floor, stats.clone()));
        let (journal, contents) = opened.transpose()?.unzip();
        let shared = Arc::new(Shared {
            options: self,
            clock,
            stats,
            debug,
            outbound,
            journal,
            inboxes: (0..shards).map(|_| Arc::default()).collect(),
            sources: Interner::default(),
            boxes: 0.into(),
            history_bytes: 0.into(),
            script_bytes: Arc::default(),
        });
        start_shards(&shared, contents.unwrap_or_default()).await?;
        tokio::spawn(http::serve(listener, shared.clone()));
        Ok((shared, address))
    }

    fn bind(&self) -> Result<TcpListener, Problem> {
        let addresses = self.listen.to_socket_addrs().map_err(|cause| self.cannot_listen(cause))?;
        let addresses = Vec::from_iter(addresses);
        if self.token.is_none() && !addresses.iter().all(|address| address.ip().is_loopback()) {
            let help = format!("set {TOKEN_VARIABLE} or give --token");
            return Err(self
                .cannot_listen("other machines could run scripts here")
                .with_help(help));
        }
        let mut listener = Err(io::Error::other("the name has no address"));
        for address in addresses {
            listener = listener.or_else(|_| listen(address));
        }
        listener.map_err(|cause| self.cannot_listen(cause))
    }

    fn cannot_listen(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::new(format!("cannot listen on {}: {cause}", self.listen))
    }
}

/// With a longer queue than tokio's own, which a pool that opens all at once would overflow.
fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // So that a restart need not wait for the old connections to time out.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

async fn start_shards(shared: &Arc<Shared>, contents: Contents) -> Result<(), Problem> {
    let mut shares = Vec::from_iter(shared.inboxes.iter().map(|_| Vec::new()));
    for (uuid, stored) in contents.boxes {
        let id = stored.spec.script;
        let source = match (shared.sources.get(&id), contents.scripts.get(&id)) {
            (Some(source), _) => source,
            (None, Some(text)) => {
                let unfit = |fault| Problem::new(format!("cannot bring back box {uuid}: {fault}"));
                let source = Source::compile(text).map_err(unfit)?;
                shared.sources.share(id, || source)
            }
            (None, None) => {
                note(format_args!("warning: box {uuid} is lost: its script was in a damaged part"));
                continue;
            }
        };
        shares[shared.shard_of(&uuid)].push((stored, source));
    }
    let mut starting = Vec::new();
    for (boxes, inbox) in shares.into_iter().zip(&shared.inboxes) {
        let ((ready, is_ready), shared, inbox) =
            (oneshot::channel(), shared.clone(), inbox.clone());
        let work = move || {
            let mut shard = Shard::new(shared, inbox);
            shard.recover(boxes);
            let _ = ready.send(());
            shard.run();
        };
        let spawned =
            thread::Builder::new().name("shard".into()).stack_size(STACK_BYTES).spawn(work);
        spawned.map_err(|cause| Problem::new(format!("cannot start threads: {cause}")))?;
        starting.push(is_ready);
    }
    for is_ready in starting {
        is_ready.await.map_err(|_| Problem::new("the boxes could not be brought back"))?;
    }
    Ok(())
}

/// Saves all that has been accepted, and lets the posts that are under way finish.
pub(crate) async fn close(shared: &Shared) -> Result<()> {
    for inbox in &shared.inboxes {
        let (reply, saved) = oneshot::channel();
        if inbox.send(Command::Close(reply)).is_err() || !matches!(saved.await, Ok(Ok(()))) {
            return Err(Problem::new("the latest changes could not be saved").into());
        }
    }
    let deadline = shared.clock.now() + SECOND;
    while shared.outbound.waiting_bytes() > 0 && shared.clock.now() < deadline {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    Ok(())
}

async fn until_told_to_stop() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            return tokio::select! { _ = terminate.recv() => {}, _ = tokio::signal::ctrl_c() => {} };
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// The usual soft limit of 1,024 files is less than a few game servers' connections.
fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
