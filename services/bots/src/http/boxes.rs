//! The routes under `/boxes`.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use axum::{
    body::Body,
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tickwright_core::prelude::Entity;
use tickwright_script::Json;
use tokio::sync::{Semaphore, oneshot};

use super::{Failure, Server, read_body, reply};
use crate::{
    clock::{self, Micros},
    json::tree,
    replay,
    shard::{Command, Refusal, Reply, Report},
    shared::Shared,
    spec::{Source, Spec},
    stats::Counter,
};

const LISTED_MAX: usize = 1000;

/// Compiling and recording take a thread each; more at once would take the timers' cores.
static COMPILING: Semaphore = Semaphore::const_new(2);
static RECORDING: Semaphore = Semaphore::const_new(1);

type Uuid = Result<Path<String>, PathRejection>;
type Answered<T = Response> = Result<T, Failure>;

pub(super) async fn create(State(shared): Server, body: Body) -> Answered {
    let body = read_body(body).await?;
    let (spec, text) =
        Spec::read(&body, shared.clock.now(), shared.options.steps).map_err(Failure::bad)?;
    if !shared.outbound.allows(&spec.target) {
        let (host, port) = (&spec.target.host, spec.target.port);
        let cause = format!("host: boxes may not post to {host} port {port}; see --allow-host");
        return Err(Failure::new(StatusCode::FORBIDDEN, cause));
    }
    let source = match shared.sources.get(&spec.script) {
        Some(source) if source.program.source() == text => source,
        Some(_) => return Err(Failure::bad("lua_script: another script has the same digest")),
        None => {
            let turn = COMPILING.acquire().await;
            let source = off_thread(turn, move || Source::compile(&text)).await??;
            shared.sources.share(spec.script, || source)
        }
    };
    let (spec, (sender, answer)) = (Arc::new(spec), oneshot::channel());
    let uuid = &spec.origin.uuid;
    let sent = shared.inbox(uuid).send(Command::Create(spec.clone(), source, sender));
    let report = receive(sent, answer).await.map_err(|refusal| Failure::of_box(uuid, refusal))?;
    Ok(reply(StatusCode::CREATED, &summary(&shared, &report)))
}

pub(super) async fn update(State(shared): Server, uuid: Uuid, body: Body) -> Answered<StatusCode> {
    let Path(uuid) = uuid?;
    let status = Json::parse(&read_body(body).await?)
        .map_err(|cause| Failure::bad(format!("the status is not usable JSON: {cause}")))?;
    (shared.inbox(&uuid).send_to(&uuid, |entity| Command::Update(entity, status)))
        .map_err(|refusal| Failure::of_box(&uuid, refusal))?;
    shared.stats.count(Counter::UpdateStatus);
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn get(State(shared): Server, uuid: Uuid) -> Answered {
    let report = report(&shared, &uuid?, false).await?;
    let Report { spec, source, progress, .. } = &report;
    let mut body = summary(&shared, &report);
    body["constants"] = tree(&spec.origin.constants);
    body["init_status"] = tree(&spec.origin.init_status);
    body["current_status"] = tree(&progress.current_status);
    body["previous_status"] = tree(&progress.previous_status);
    body["lua_script"] = source.program.source().into();
    Ok(reply(StatusCode::OK, &body))
}

pub(super) async fn delete(State(shared): Server, uuid: Uuid) -> Answered<StatusCode> {
    ask(&shared, &uuid?, Command::Delete).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    #[serde(default)]
    prefix: String,
    #[serde(default)]
    after: String,
    limit: Option<usize>,
}

pub(super) async fn list(
    State(shared): Server,
    page: Result<Query<Page>, QueryRejection>,
) -> Answered {
    let Query(Page { prefix, after, limit }) = page?;
    let limit = limit.unwrap_or(100).clamp(1, LISTED_MAX);
    let each = shared.inboxes.iter().flat_map(|inbox| inbox.uuids(&prefix, &after, limit + 1));
    let mut uuids = Vec::from_iter(each);
    uuids.sort_unstable();
    let next = (uuids.len() > limit).then(|| &uuids[limit - 1]);
    let (mut answers, mut boxes) = (Vec::new(), Vec::new());
    for uuid in uuids.iter().take(limit) {
        let (reply, answer) = oneshot::channel();
        let command = |entity| Command::Get { entity, with_history: false, reply };
        answers.push((uuid, receive(shared.inbox(uuid).send_to(uuid, command), answer)));
    }
    for (uuid, answer) in answers {
        match answer.await {
            Ok(report) => boxes.push(summary(&shared, &report)),
            Err(Refusal::Unknown) => {}
            Err(refusal) => return Err(Failure::of_box(uuid, refusal)),
        }
    }
    let total = shared.boxes.load(Relaxed);
    Ok(reply(StatusCode::OK, &json!({ "total": total, "boxes": boxes, "next": next })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manner {
    #[serde(default, rename = "async")]
    is_async: bool,
}

pub(super) async fn evaluate(
    State(shared): Server,
    uuid: Uuid,
    manner: Result<Query<Manner>, QueryRejection>,
    body: Body,
) -> Answered {
    let Path(uuid) = uuid?;
    // A status or an option in the body would otherwise be ignored in silence.
    if !matches!(read_body(body).await?.trim_ascii(), b"" | b"{}") {
        return Err(Failure::bad("this route takes no body; its one option is `?async=true`"));
    }
    if manner?.is_async {
        (shared.inbox(&uuid).send_to(&uuid, |entity| Command::Evaluate(entity, None)))
            .map_err(|refusal| Failure::of_box(&uuid, refusal))?;
        return Ok(reply(StatusCode::ACCEPTED, &json!({ "uuid": uuid })));
    }
    let evaluation = ask(&shared, &uuid, |entity, to| Command::Evaluate(entity, Some(to))).await?;
    let mut body = evaluation.answer.to_json();
    body["printed"] = evaluation.printed.into();
    let has_failed = evaluation.answer.error().is_some();
    Ok(reply(if has_failed { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK }, &body))
}

pub(super) async fn replay(State(shared): Server, uuid: Uuid) -> Answered {
    let turn = RECORDING.acquire().await;
    let report = report(&shared, &uuid?, true).await?;
    let memory_mib = shared.options.box_memory;
    let recorded = off_thread(turn, move || replay::record(&report, memory_mib)).await?;
    let bytes = recorded.map_err(|cause| Failure::new(StatusCode::CONFLICT, cause.to_string()))?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"box.replay\""),
    ];
    Ok((headers, bytes).into_response())
}

async fn report(shared: &Shared, uuid: &str, with_history: bool) -> Answered<Report> {
    ask(shared, uuid, |entity, reply| Command::Get { entity, with_history, reply }).await
}

async fn ask<T>(
    shared: &Shared,
    uuid: &str,
    command: impl FnOnce(Entity, Reply<T>) -> Command,
) -> Answered<T> {
    let (reply, answer) = oneshot::channel();
    let sent = shared.inbox(uuid).send_to(uuid, |entity| command(entity, reply));
    receive(sent, answer).await.map_err(|refusal| Failure::of_box(uuid, refusal))
}

async fn receive<T>(
    sent: Result<(), Refusal>,
    answer: oneshot::Receiver<Result<T, Refusal>>,
) -> Result<T, Refusal> {
    sent?;
    answer.await.unwrap_or(Err(Refusal::Busy))
}

/// `turn` is held until the work ends, even if the client has gone.
async fn off_thread<T: Send + 'static>(
    turn: impl Send + 'static,
    work: impl FnOnce() -> T + Send + 'static,
) -> Answered<T> {
    let done = tokio::task::spawn_blocking(move || (work(), turn).0).await;
    done.map_err(|cause| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))
}

/// All of a box but its script, its JSON and its authorisation.
fn summary(shared: &Shared, report: &Report) -> Value {
    let Report { spec, progress, due, .. } = report;
    let Spec { origin, target, .. } = &**spec;
    let state = match spec.start {
        _ if progress.is_killed => "killed",
        Some(start) if start > shared.clock.now() => "waiting",
        _ => "running",
    };
    json!({
        "uuid": origin.uuid,
        "state": state,
        "created": clock::show(origin.created),
        "start": spec.start.map(clock::show),
        "stop": spec.stop.map(clock::show),
        "timer_interval": clock::seconds(origin.interval),
        "next_evaluation": (*due < spec.stop.unwrap_or(Micros::MAX)).then(|| clock::show(*due)),
        "host": target.host,
        "port": target.port,
        "base_path": target.base_path,
        "https": target.https,
        "seed": origin.seed,
        "tick": progress.tick,
        "calls": progress.calls,
        "errors": progress.errors,
        "last_error": progress.last_error,
        "hash": format!("{:016x}", progress.hash),
        "replay_from_tick": report.replay_from,
        "lost_globals": report.lost_globals,
    })
}
