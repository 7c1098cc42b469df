//! An encounter's odds, its scenario, and one of its fights as a page.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    body::Body,
    extract::State,
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use tickwright_battle::Battle;
use tickwright_core::{Games, Scenario, Simulation, Timeline, text::suggest};
use tickwright_render::export::{Format, Options, export};
use tokio::sync::{Semaphore, oneshot};

use super::{Failure, HTML, Server, Shared, odds::Odds, parameters, read_body, reply};
use crate::{
    encounter::{self, Encounter, Side, Tactics},
    model::Compendium,
    search::parse_json,
};

const DISTANCE_DEFAULT: u32 = 60;
const RUNS_DEFAULT: u64 = 2_000;
const RUNS_MAX: u64 = 100_000;
/// No more runs are begun after this long, so a large encounter gets fewer and a wider interval.
const ODDS_TIME: Duration = Duration::from_secs(3);
/// For waiting for a turn, and again for the work.
const TIME_MAX: Duration = Duration::from_secs(30);
const JOBS_MAX: usize = 2;

/// An encounter as a client describes it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    teams: [Team; 2],
    distance: Option<u32>,
    runs: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Team {
    name: String,
    monsters: Vec<Group>,
    tactics: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    name: String,
    count: Option<u32>,
}

impl Plan {
    fn read(json: &[u8]) -> Result<Self, String> {
        serde_path_to_error::deserialize(parse_json(json)?)
            .map_err(|cause| format!("{:.300}", cause.to_string()))
    }

    fn of_query(uri: &Uri) -> Result<Self, String> {
        let (_, json) =
            parameters(uri).find(|(name, _)| name == "encounter").ok_or("add `?encounter=JSON`")?;
        Self::read(json.as_bytes())
    }

    fn encounter(&self, compendium: &Compendium) -> Result<Encounter, String> {
        let [first, second] = self.teams.each_ref().map(|team| team.side(compendium));
        encounter::between(&[first?, second?], self.distance.unwrap_or(DISTANCE_DEFAULT))
    }
}

impl Team {
    fn side<'a>(&self, compendium: &'a Compendium) -> Result<Side<'a>, String> {
        let find = |Group { name, count }: &Group| {
            let monster = compendium.monster(name).ok_or_else(|| {
                let help =
                    suggest(name, compendium.monsters.iter().map(|monster| monster.name.as_str()));
                format!(
                    "there is no monster `{name:.80}`{}",
                    help.map_or(String::new(), |help| format!(": {help}"))
                )
            })?;
            Ok((monster, count.unwrap_or(1)))
        };
        let tactics = self.tactics.as_deref().map(str::parse::<Tactics>).transpose();
        Ok(Side {
            name: self.name.clone(),
            monsters: self.monsters.iter().map(find).collect::<Result<_, String>>()?,
            tactics: tactics.map_err(|cause| cause.to_string())?.unwrap_or_default(),
        })
    }
}

/// Runs fights on threads of their own, a few at a time, so that searches never wait for them.
pub(super) struct Arena {
    turns: Arc<Semaphore>,
    games: Games,
}

/// Tells a job when to give up.
pub(super) struct Watch {
    started: Instant,
    /// Closed once the client has gone.
    client: oneshot::Sender<()>,
}

impl Watch {
    pub(super) fn check(&self) -> Result<(), String> {
        match self.client.is_closed() || self.started.elapsed() > TIME_MAX {
            true => {
                Err("this fight is too long for the page: download its scenario instead".into())
            }
            false => Ok(()),
        }
    }
}

impl Arena {
    pub(super) fn new() -> Self {
        Self { turns: Arc::new(Semaphore::new(JOBS_MAX)), games: Games::new().with::<Battle>() }
    }

    fn load(&self, encounter: &Encounter) -> Result<Scenario, String> {
        self.games.parse(&encounter.scenario, &[], &[]).map_err(|error| {
            let first = error.problems().first();
            first.map_or_else(|| error.to_string(), |problem| problem.message.clone())
        })
    }
}

/// Does `job` with the plan's encounter, off the threads that serve.
async fn stage<T: Send + 'static>(
    shared: Arc<Shared>,
    plan: Plan,
    job: impl FnOnce(Encounter, Scenario, &Watch) -> Result<T, String> + Send + 'static,
) -> Result<T, Failure> {
    let turn = tokio::time::timeout(TIME_MAX, shared.arena.turns.clone().acquire_owned()).await;
    let busy = |_| Failure(StatusCode::SERVICE_UNAVAILABLE, "too many fights are waiting".into());
    let (turn, (client, _presence)) = (turn.map_err(busy)?, oneshot::channel());
    let done = tokio::task::spawn_blocking(move || {
        let (_turn, watch) = (turn, Watch { started: Instant::now(), client });
        let encounter = plan.encounter(&shared.searcher.compendium)?;
        let scenario = shared.arena.load(&encounter)?;
        job(encounter, scenario, &watch)
    });
    Ok(done
        .await
        .map_err(|cause| Failure(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))??)
}

pub(super) async fn odds(State(shared): Server, body: Body) -> Result<Response, Failure> {
    let plan = Plan::read(&read_body(body, shared.patience).await?)?;
    let runs = plan.runs.unwrap_or(RUNS_DEFAULT);
    if !(1..=RUNS_MAX).contains(&runs) {
        return Err(format!("`runs` must be from 1 to {RUNS_MAX}").into());
    }
    let json = stage(shared, plan, move |encounter, scenario, watch| {
        let mut odds = Odds::new(&scenario)?;
        while odds.runs() == 0 || odds.runs() < runs && watch.started.elapsed() < ODDS_TIME {
            odds.add_run(watch)?;
        }
        Ok(odds.to_json(&encounter.ignored).to_string())
    });
    Ok(reply(json.await?))
}

pub(super) async fn scenario(State(shared): Server, uri: Uri) -> Result<Response, Failure> {
    let text =
        stage(shared, Plan::of_query(&uri)?, |encounter, _, _| Ok(encounter.scenario)).await?;
    let headers = [
        (header::CONTENT_TYPE, "text/plain; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"encounter.ron\""),
    ];
    Ok((headers, text).into_response())
}

pub(super) async fn watch(State(shared): Server, uri: Uri) -> Result<Response, Failure> {
    let seed =
        parameters(&uri).find(|(name, _)| name == "seed").map_or(Ok(0), |(_, seed)| seed.parse());
    let seed = seed.map_err(|_| "`seed` must be a whole number from 0".to_owned())?;
    let page = stage(shared, Plan::of_query(&uri)?, move |_, scenario, watch| {
        let explain = |error: tickwright_core::Error| error.to_string();
        let mut timeline =
            Simulation::new(&scenario, seed).and_then(Timeline::live).map_err(explain)?;
        while timeline.forward().map_err(explain)? {
            watch.check()?;
        }
        Ok(export(&mut timeline, Format::Html, &Options::default()).map_err(explain)?.bytes)
    });
    // The page carries a policy of its own, which lets it load nothing.
    let headers =
        [(header::CONTENT_TYPE, HTML), (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")];
    Ok((headers, page.await?).into_response())
}
