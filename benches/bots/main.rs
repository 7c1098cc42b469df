//! The bot server's load generator: `cargo bench -p tickwright-bots [-- SCALE]`.
//!
//! It prints every figure of docs/bots.md in about 90 seconds. The server is a process of its own,
//! with its journal on; the generator and the game server share its machine, over loopback.
//! SCALE, such as 0.1, multiplies the boxes and the paced rates.

mod process;
mod wire;

use std::{
    env,
    path::Path,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{Router, http::StatusCode, routing::put, serve::ListenerExt};
use process::Process;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    net::TcpListener,
    runtime::{Builder, Runtime},
    task::JoinSet,
    time::{Instant, sleep_until},
};
use wire::Connection;

const CONNECTIONS: u64 = 64;
const ROUND: Duration = Duration::from_secs(3);
const ROUNDS: usize = 3;
const STEADY: Duration = Duration::from_secs(20);

/// Keeps some state, and posts at every call if its constants say so.
const SCRIPT: &str = r#"
calls, lowest = 0, 100
function box(uuid, constants, current_status, previous_status)
    calls = calls + 1
    lowest = math.min(lowest, current_status.hp)
    if constants.posts then
        return "act", { uuid = uuid, calls = calls, hurt = previous_status.hp - current_status.hp }
    end
end
"#;

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1));
    if arguments.iter().any(|argument| argument == "--empty-handler") {
        return Runtime::new().unwrap().block_on(empty_handler());
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if arguments.iter().any(|argument| argument == "--bench") {
        let scale = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(1.0);
        let scaled = |count: f64| ((count * scale) as u64).max(CONNECTIONS);
        Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let posts = Arc::new(AtomicU64::new(0));
            let port = wire::game_server(posts.clone()).await;
            capacity(port, scaled(100_000.0)).await;
            timers(port, scaled(10_000.0), &posts).await;
        });
    }
}

/// The baseline: the same route, runtime and sockets, and no work.
async fn empty_handler() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("{}", json!({ "url": format!("http://{}", listener.local_addr().unwrap()) }));
    let routes = Router::new().route("/boxes/{uuid}/status", put(async || StatusCode::NO_CONTENT));
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
    axum::serve(listener, routes.into_make_service()).await.unwrap();
}

fn bot_server(data: &Path) -> Process {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright-bots"));
    Process::start(command.args(["serve", "--json", "--listen", "127.0.0.1:0", "--data"]).arg(data))
}

fn uuid(number: u64) -> String {
    format!("{:08x}-0000-4000-8000-{number:012x}", number.wrapping_mul(0x9e37_79b9) as u32)
}

/// Runs `client` on each connection, with its number, and adds up what they give.
async fn on_each_connection<F>(server: &Process, client: impl Fn(Connection, u64) -> F) -> u64
where
    F: Future<Output = u64> + Send + 'static,
{
    let mut clients = JoinSet::new();
    for number in 0..CONNECTIONS {
        clients.spawn(client(Connection::open(&server.address).await, number));
    }
    clients.join_all().await.into_iter().sum()
}

async fn create(server: &Process, port: u16, boxes: u64, interval: f64, posts: bool) {
    on_each_connection(server, |mut connection, first| async move {
        for number in (first..boxes).step_by(CONNECTIONS as usize) {
            let request = json!({
                "uuid": uuid(number), "lua_script": SCRIPT, "timer_interval": interval,
                "host": "127.0.0.1", "port": port, "base_path": "/game",
                "constants": { "posts": posts }, "init_status": { "hp": 100 },
            });
            connection.call("POST /boxes", &request.to_string()).await;
        }
        0
    })
    .await;
}

/// Sends updates to all the boxes in turn, flat out or at `rate` a second. Gives the rate reached.
async fn update(server: &Process, boxes: u64, time: Duration, rate: Option<u64>) -> f64 {
    let start = Instant::now();
    let sent = on_each_connection(server, |mut connection, first| async move {
        let mut sent = 0;
        while start.elapsed() < time {
            let number = first + sent * CONNECTIONS;
            if let Some(rate) = rate {
                sleep_until(start + Duration::from_micros(number * 1_000_000 / rate)).await;
            }
            let status =
                format!(r#"{{"hp":{},"x":{number},"y":-20.5,"target":"knight"}}"#, number % 100);
            connection.call(format!("PUT /boxes/{}/status", uuid(number % boxes)), &status).await;
            sent += 1;
        }
        sent
    });
    sent.await as f64 / start.elapsed().as_secs_f64()
}

/// Many boxes, each firing every 10 seconds: memory, the rate of updates, and recovery.
async fn capacity(port: u16, boxes: u64) {
    let data = TempDir::new().unwrap();
    let (server, start) = (bot_server(data.path()), Instant::now());
    create(&server, port, boxes, 10.0, false).await;
    println!("{boxes} boxes, each firing every 10 s");
    println!(
        "  created, each on the disk   {:.0} a second",
        boxes as f64 / start.elapsed().as_secs_f64()
    );
    println!("  memory once created         {:.0} MB", server.peak_megabytes());

    let empty = Process::start(Command::new(env::current_exe().unwrap()).arg("--empty-handler"));
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (process, rounds) in [&server, &empty].into_iter().zip(&mut rounds) {
            let (cpu, start) = (process.cpu_seconds(), Instant::now());
            let rate = update(process, boxes, ROUND, None).await;
            let busy = (process.cpu_seconds() - cpu) / start.elapsed().as_secs_f64();
            rounds.push((rate, busy / rate * 1e6));
        }
    }
    let [ours, baseline] = rounds.map(|mut rounds| {
        rounds.sort_by(|one, other| one.0.total_cmp(&other.0));
        rounds[ROUNDS / 2]
    });
    for (name, (rate, cost)) in [("status updates    ", ours), ("empty axum handler", baseline)] {
        println!("  {name}          {rate:.0} a second, at {cost:.1} µs of the server's CPU each");
    }
    println!("  ratio                       {:.2}", ours.0 / baseline.0);
    println!("  peak memory after all that  {:.0} MB", server.peak_megabytes());

    drop(server);
    let start = Instant::now();
    let back = bot_server(data.path());
    println!("  back after kill -9          in {:.1} s", start.elapsed().as_secs_f64());
    println!("  peak memory in coming back  {:.0} MB", back.peak_megabytes());
    assert_eq!(back.stats().await["server"]["boxes"], boxes);
}

/// Boxes that post every second, under as many updates a second: how late their timers are.
async fn timers(port: u16, boxes: u64, posts: &AtomicU64) {
    let data = TempDir::new().unwrap();
    let server = bot_server(data.path());
    create(&server, port, boxes, 1.0, true).await;
    update(&server, boxes, ROUND, Some(boxes)).await;

    let (before, posted, cpu) = (server.stats().await, posts.load(Relaxed), server.cpu_seconds());
    let start = Instant::now();
    let rate = update(&server, boxes, STEADY, Some(boxes)).await;
    let (after, seconds) = (server.stats().await, start.elapsed().as_secs_f64());
    let growth = |pointer: &str| {
        let read = |stats: &Value| stats.pointer(pointer).and_then(Value::as_f64).unwrap();
        read(&after) - read(&before)
    };
    // A firing that was left out counts as late.
    let due = growth("/server/timers_fired") + growth("/server/timers_skipped");
    println!("{boxes} boxes, each posting every second, for {seconds:.0} s");
    println!("  status updates              {rate:.0} a second");
    println!(
        "  posts received              {:.0} a second",
        (posts.load(Relaxed) - posted) as f64 / seconds
    );
    println!("  posts failed                {}", growth("/api/box_request_error"));
    for bound in [5, 50] {
        let share = 100.0 * growth(&format!("/server/timers_within_ms/{bound}")) / due;
        println!("  timers within {bound:>2} ms         {share:.2}%");
    }
    println!("  the server's CPU            {:.2} cores", (server.cpu_seconds() - cpu) / seconds);
}
