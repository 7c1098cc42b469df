//! The two WebSockets.

use std::time::Duration;

use axum::{
    extract::{
        Query, State, WebSocketUpgrade,
        rejection::QueryRejection,
        ws::{Message, Utf8Bytes, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    http::StatusCode,
    response::Response,
};
use serde::Deserialize;
use tokio::{
    sync::Semaphore,
    time::{self, MissedTickBehavior},
};

use super::{Failure, Server};

static SOCKETS: Semaphore = Semaphore::const_new(128);
/// A client that takes nothing for this long is dropped.
const SEND_TIME_MAX: Duration = Duration::from_secs(30);
/// Clients have nothing to say.
const MESSAGE_BYTES_MAX: usize = 4096;

type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Filter {
    #[serde(alias = "box")]
    uuid: Option<String>,
    #[serde(rename = "token")]
    _token: Option<String>,
}

pub(super) async fn debug(
    State(shared): Server,
    filter: Result<Query<Filter>, QueryRejection>,
    upgrade: Upgrade,
) -> Result<Response, Failure> {
    // Before the handshake ends, so that a client misses nothing that it does afterwards.
    let mut events = shared.debug.subscribe(filter?.0.uuid);
    accept(upgrade, async move |mut socket| while pass_on(&mut socket, events.next()).await {})
}

pub(super) async fn stats(State(shared): Server, upgrade: Upgrade) -> Result<Response, Failure> {
    accept(upgrade, async move |mut socket| {
        let mut seconds = time::interval(Duration::from_secs(1));
        seconds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let next = async {
                seconds.tick().await;
                Some(shared.stats.to_json(&shared.gauges()).to_string().into())
            };
            if !pass_on(&mut socket, next).await {
                break;
            }
        }
    })
}

fn accept<F: Future<Output = ()> + Send + 'static>(
    upgrade: Upgrade,
    serve: impl FnOnce(WebSocket) -> F + Send + 'static,
) -> Result<Response, Failure> {
    let upgrade = upgrade?.max_message_size(MESSAGE_BYTES_MAX).max_frame_size(MESSAGE_BYTES_MAX);
    let place = SOCKETS.try_acquire().map_err(|_| {
        Failure::new(StatusCode::SERVICE_UNAVAILABLE, "too many WebSockets are open")
    })?;
    Ok(upgrade.read_buffer_size(MESSAGE_BYTES_MAX).on_upgrade(move |socket| async move {
        serve(socket).await;
        drop(place);
    }))
}

/// Sends the next message, or hears the client out if that comes first. False once it has gone.
async fn pass_on(socket: &mut WebSocket, next: impl Future<Output = Option<Utf8Bytes>>) -> bool {
    tokio::select! {
        Some(text) = next => {
            matches!(time::timeout(SEND_TIME_MAX, socket.send(Message::Text(text))).await, Ok(Ok(())))
        }
        heard = socket.recv() => matches!(heard, Some(Ok(_))),
    }
}
