//! `bots demo`: a tiny game server, whose three heroes fight a boss that is a box. It talks to the
//! bot server over HTTP alone, as any game would.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Router,
    body::Bytes,
    extract::{Path, State},
    http::{Request, StatusCode, header},
    routing::post,
};
use clap::{Args, Parser};
use http_body_util::{BodyExt, Full};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::TokioExecutor,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwright_core::{Dice, Problem, Result};
use tokio::net::TcpListener;

use crate::{
    console::{note, say},
    interner::lock,
    options::{Serve, read_seconds},
    server,
};

/// The script of the demo's boss.
pub const BOSS: &str = include_str!("../examples/boss.lua");

/// Start a bot server and a tiny game, and watch a boss bot fight
#[derive(Args)]
#[command(after_help = "Example: tickwright bots demo --fights 3")]
pub(crate) struct Demo {
    /// Where the bot server listens
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:5555")]
    listen: String,

    /// How many fights to hold
    #[arg(long, value_name = "N", default_value_t = 1)]
    fights: u32,

    /// How long a turn takes
    #[arg(long, value_name = "SECONDS", default_value = "0.7", value_parser = read_seconds)]
    turn: Duration,
}

#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    serve: Serve,
}

/// The game's whole state, which is also the boss's status.
#[derive(Serialize)]
struct Fight {
    hp: u32,
    heroes: [Hero; 3],
    #[serde(skip)]
    json: bool,
}

#[derive(Serialize)]
struct Hero {
    name: &'static str,
    hp: u32,
}

/// What the boss posts.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attack {
    target: String,
    damage: u32,
    taunt: String,
}

impl Fight {
    fn new(json: bool) -> Self {
        let heroes = [("knight", 90), ("archer", 60), ("mage", 50)];
        Self { hp: 300, heroes: heroes.map(|(name, hp)| Hero { name, hp }), json }
    }

    fn ending(&self) -> Option<&'static str> {
        match self.hp {
            0 => Some("The heroes win."),
            _ => self.heroes.iter().all(|hero| hero.hp == 0).then_some("The dragon wins."),
        }
    }

    fn tell(&self, event: &str) {
        let heroes = self.heroes.each_ref().map(|hero| format!("{} {:>2}", hero.name, hero.hp));
        match self.json {
            true => say(json!({ "event": event, "status": self })),
            false => say(format_args!("dragon {:>3} | {} | {event}", self.hp, heroes.join(", "))),
        }
    }

    fn heroes_strike(&mut self, dice: &mut Dice) {
        let damage = self.heroes.iter().filter(|hero| hero.hp > 0).map(|_| 4 + dice.roll(10)).sum();
        self.hp = self.hp.saturating_sub(damage);
        self.tell(&format!("The heroes strike for {damage}."));
    }
}

async fn boss_acts(
    State(fight): State<Arc<Mutex<Fight>>>,
    Path(action): Path<String>,
    body: Bytes,
) -> StatusCode {
    let Ok(Attack { target, damage, taunt }) = serde_json::from_slice(&body) else {
        return StatusCode::BAD_REQUEST;
    };
    let mut fight = lock(&fight);
    let event = match action.as_str() {
        _ if fight.ending().is_some() => return StatusCode::NO_CONTENT,
        "bite" => format!("The dragon bites the {target} for {damage}."),
        "breath" => format!("The dragon breathes fire on all for {damage}."),
        "roar" => format!("The dragon roars: {taunt}"),
        _ => return StatusCode::NOT_FOUND,
    };
    for hero in fight.heroes.iter_mut().filter(|hero| action == "breath" || hero.name == target) {
        hero.hp = hero.hp.saturating_sub(damage);
    }
    fight.tell(&event);
    StatusCode::NO_CONTENT
}

struct BotServer {
    client: Client<HttpConnector, Full<Bytes>>,
    url: String,
    token: String,
}

impl BotServer {
    async fn call(&self, method: &str, path: &str, body: Value) -> Result<(), Problem> {
        let fail =
            |cause: &dyn ToString| Problem::new(format!("{method} {path}: {}", cause.to_string()));
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = request.header(header::AUTHORIZATION, format!("Bearer {}", self.token));
        let request = request.body(body.to_string().into()).map_err(|cause| fail(&cause))?;
        let response = self.client.request(request).await.map_err(|cause| fail(&cause))?;
        let status = response.status();
        let answer = response.collect().await.map_err(|cause| fail(&cause))?.to_bytes();
        if status.is_success() {
            Ok(())
        } else {
            Err(fail(&String::from_utf8_lossy(&answer).trim()))
        }
    }
}

impl Demo {
    pub(crate) fn execute(self, json: bool) -> Result<()> {
        let runtime = server::runtime()?;
        let played = runtime.block_on(self.play(json));
        runtime.shutdown_background();
        played
    }

    async fn play(self, json: bool) -> Result<()> {
        let options = Defaults::parse_from(["serve", &format!("--listen={}", self.listen)]).serve;
        let (shared, address) = options.start().await?;
        let client = Client::builder(TokioExecutor::new()).build_http();
        let token = shared.options.token.clone().unwrap_or_default();
        let bots = BotServer { client, url: format!("http://{address}"), token };
        note(format_args!("watch the boss on the admin page: {}", bots.url));

        let cannot_listen = |cause| Problem::new(format!("the game cannot listen: {cause}"));
        let listener = TcpListener::bind("127.0.0.1:0").await.map_err(cannot_listen)?;
        let port = listener.local_addr().map_err(cannot_listen)?.port();
        let fight = Arc::new(Mutex::new(Fight::new(json)));
        let game =
            Router::new().route("/dragon/{action}", post(boss_acts)).with_state(fight.clone());
        tokio::spawn(axum::serve(listener, game).into_future());

        let turn = self.turn;
        let mut dice = Dice::from_seed(shared.clock.now().cast_unsigned());
        for _ in 0..self.fights {
            *lock(&fight) = Fight::new(json);
            let boss = json!({
                "uuid": "dragon",
                "lua_script": BOSS,
                "timer_interval": turn.as_secs_f64(),
                "host": "127.0.0.1",
                "port": port,
                "base_path": "/dragon",
                "constants": { "rage_below": 100, "recovery": turn.as_secs_f64() },
                "init_status": Fight::new(json),
            });
            bots.call("POST", "/boxes", boss).await?;
            while lock(&fight).ending().is_none() {
                lock(&fight).heroes_strike(&mut dice);
                tokio::time::sleep(turn / 2).await;
                let status = json!(*lock(&fight));
                bots.call("PUT", "/boxes/dragon/status", status).await?;
                tokio::time::sleep(turn / 2).await;
            }
            bots.call("DELETE", "/boxes/dragon", Value::Null).await?;
            let fight = lock(&fight);
            fight.tell(fight.ending().unwrap_or_default());
        }
        server::close(&shared).await
    }
}
