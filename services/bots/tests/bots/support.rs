//! A server process, and clients for it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tungstenite::WebSocket;

use crate::game::Game;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// An interval at which no timer fires during a test.
pub const NEVER: f64 = 3600.0;

/// Posts how often it has been called.
pub const COUNTER: &str =
    "n = 0 function box(uuid) n += 1 return 'count', {uuid = uuid, n = n} end";

pub fn in_package(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright-bots"));
    command.env_remove("TICKWRIGHT_BOTS_TOKEN");
    command
}

pub fn run(arguments: &[&str]) -> (i32, String) {
    let Output { status, stdout, stderr } = program().args(arguments).output().unwrap();
    (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match attempt() {
            Some(found) => return found,
            None if Instant::now() > deadline => panic!("waited in vain for {what}"),
            None => thread::sleep(Duration::from_millis(10)),
        }
    }
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        if self.body.is_empty() { Value::Null } else { self.text().parse().unwrap() }
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, cause: &str) {
        let error = self.expect(status)["error"].as_str().unwrap().to_owned();
        assert!(error.contains(cause), "{error}");
    }
}

/// `line` is a method and a path. `None` if the server went away.
pub fn request(address: &str, line: &str, headers: &[&str], body: &[u8]) -> Option<Reply> {
    let mut stream = TcpStream::connect(address).ok()?;
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut head = format!("{line} HTTP/1.1\r\nConnection: close\r\n");
    for usual in [format!("Host: {address}"), format!("Content-Length: {}", body.len())] {
        let is_given = |header: &&str| {
            header[..5] == usual[..5] || header.starts_with("Transfer") && usual.starts_with('C')
        };
        if !headers.iter().any(is_given) {
            head += &format!("{usual}\r\n");
        }
    }
    head.extend(headers.iter().flat_map(|header| [header, "\r\n"]));
    stream.write_all(&[head.as_bytes(), b"\r\n", body].concat()).ok()?;
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).ok()?;
    let split = answer.windows(4).position(|window| window == b"\r\n\r\n")?;
    let head = String::from_utf8_lossy(&answer[..split]).into_owned();
    Some(Reply { status: head[9..12].parse().unwrap(), head, body: answer[split + 4..].to_vec() })
}

pub struct Server {
    pub process: Child,
    pub address: String,
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        let mut command = program();
        command.args(["serve", "--json", "--listen", "127.0.0.1:0"]).args(options);
        Self::spawn(command)
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // This way its messages show only when a test fails.
        let said = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(|| said.for_each(|line| eprintln!("{line}")));
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let started: Value = line.parse().expect("the server did not start");
        Self { process, address: started["url"].as_str().unwrap().replace("http://", "") }
    }

    pub fn send(&self, line: &str, body: impl ToString) -> Reply {
        request(&self.address, line, &[], body.to_string().as_bytes()).unwrap()
    }

    pub fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {path}"), "").expect(200)
    }

    #[track_caller]
    pub fn create(&self, request: Value) -> Value {
        self.send("POST /boxes", request).expect(201)
    }

    #[track_caller]
    pub fn update(&self, uuid: &str, status: impl ToString) {
        self.send(&format!("PUT /boxes/{uuid}/status"), status).expect(204);
    }

    #[track_caller]
    pub fn evaluate(&self, uuid: &str) -> Value {
        self.send(&format!("POST /boxes/{uuid}/evaluate"), "").expect(200)
    }

    /// Has the box post its action.
    pub fn trigger(&self, uuid: &str) {
        self.send(&format!("POST /boxes/{uuid}/evaluate?async=true"), "").expect(202);
    }

    pub fn stat(&self, key: &str) -> u64 {
        let stats = self.get("/stats");
        stats.as_object().unwrap().values().find_map(|group| group[key].as_u64()).unwrap()
    }

    #[track_caller]
    pub fn await_stat(&self, key: &str, least: u64) {
        eventually(key, || (self.stat(key) >= least).then_some(()));
    }

    pub fn listen(&self, path: &str) -> Socket {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Socket(tungstenite::client(format!("ws://{}{path}", self.address), stream).unwrap().0)
    }
}

/// On Unix this is `kill -9`.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub struct Socket(WebSocket<TcpStream>);

impl Socket {
    pub fn next(&mut self) -> Value {
        self.0.read().unwrap().to_text().unwrap().parse().unwrap()
    }

    pub fn next_with(&mut self, key: &str) -> Value {
        std::iter::repeat_with(|| self.next()).find(|event| event.get(key).is_some()).unwrap()
    }
}

/// A request for a box that posts to `game`.
pub fn boxed(game: &Game, uuid: &str, interval: f64, script: &str) -> Value {
    json!({
        "uuid": uuid,
        "timer_interval": interval,
        "host": "127.0.0.1",
        "port": game.port,
        "base_path": "/game",
        "lua_script": script,
    })
}

pub fn with(mut request: Value, changes: Value) -> Value {
    request.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    request
}
