//! A search, however it comes: as a body, a query string or a message on the WebSocket.

use std::time::Duration;

use axum::{
    body::{Body, Bytes},
    extract::{
        State,
        ws::{Message, WebSocket, WebSocketUpgrade, rejection::WebSocketUpgradeRejection},
    },
    http::Uri,
    response::Response,
};
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::{Failure, REQUEST_BYTES_MAX, Server, Shared, parameters, read_body, reply};
use crate::search::{Request, parse_json};

const LIST_FIELDS: [&str; 6] = ["levels", "components", "classes", "schools", "types", "subtypes"];

pub(super) async fn by_body(State(shared): Server, body: Body) -> Result<Response, Failure> {
    Ok(reply(answer(&shared, &parse_json(&read_body(body, shared.patience).await?)?)?))
}

/// A list is given with commas, or by repeating its name.
pub(super) async fn by_query(State(shared): Server, uri: Uri) -> Result<Response, Failure> {
    let mut fields = Map::new();
    for (name, text) in parameters(&uri) {
        if !LIST_FIELDS.contains(&&*name) {
            fields.insert(name.into(), text.into());
        } else if let Value::Array(list) = fields.entry(name).or_insert(json!([])) {
            list.extend(text.split(',').filter(|item| !item.is_empty()).map(Value::from));
        }
    }
    Ok(reply(answer(&shared, &fields.into())?))
}

pub(super) async fn socket(
    State(shared): Server,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Failure> {
    let upgrade = upgrade.map_err(|cause| Failure(cause.status(), cause.body_text()))?;
    let upgrade = upgrade.max_message_size(REQUEST_BYTES_MAX).max_frame_size(REQUEST_BYTES_MAX);
    Ok(upgrade.on_upgrade(async move |socket| converse(&shared, socket).await))
}

/// Each message gets one in return, in order. A bad request does not end the conversation.
async fn converse(shared: &Shared, mut socket: WebSocket) {
    while let Some(received) = listen(&mut socket, shared.patience).await {
        let request = match &received {
            Ok(Message::Text(text)) => parse_json(text.as_bytes()),
            Ok(Message::Binary(bytes)) => parse_json(bytes),
            Ok(_) => continue,
            Err(cause) => Err(format!("cannot read the message: {cause}")),
        };
        let refusal = |id: &Value, cause| json!({ "id": id, "error": cause }).to_string();
        let text = match request {
            Ok(json) => answer(shared, &json).unwrap_or_else(|cause| refusal(&json["id"], cause)),
            Err(cause) => refusal(&Value::Null, cause),
        };
        if socket.send(Message::text(text)).await.is_err() || received.is_err() {
            break;
        }
    }
}

/// A page may rest for hours, but a browser answers a ping: only a client that has gone stays silent.
async fn listen(
    socket: &mut WebSocket,
    patience: Duration,
) -> Option<Result<Message, axum::Error>> {
    if let Ok(received) = timeout(patience, socket.recv()).await {
        return received;
    }
    socket.send(Message::Ping(Bytes::new())).await.ok()?;
    timeout(patience, socket.recv()).await.ok()?
}

fn answer(shared: &Shared, json: &Value) -> Result<String, String> {
    Ok(shared.searcher.answer(&Request::new(json)?).to_json())
}
