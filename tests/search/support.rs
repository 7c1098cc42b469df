//! A data folder, a server on it, and the two ways of calling that.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Output, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

const PATIENCE: Duration = Duration::from_secs(120);

pub fn tickwright() -> Command {
    Command::new(env!("CARGO_BIN_EXE_tickwright"))
}

/// What a command that succeeded printed.
pub fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn spell(name: &str, level: &str, description: &str) -> Value {
    json!({
        "name": name, "Level": level, "School": "evocation [fire]", "components": ["V", "S"],
        "description": description, "url": "https://example.org/spell", "Range": "touch",
    })
}

/// A data folder with these records, in the formats of spells.json and monsters.json.
pub fn import(spells: &[Value], monsters: &[Value]) -> TempDir {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), tickwright());
    command.args(["compendium", "import", "--data"]).arg(folder.path());
    for (name, records) in [("spells.json", spells), ("monsters.json", monsters)] {
        if !records.is_empty() {
            fs::write(folder.path().join(name), json!(records).to_string()).unwrap();
            command.arg(folder.path().join(name));
        }
    }
    printed(command.output().unwrap());
    folder
}

/// The `name` of each item of a list.
pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

pub struct Server {
    process: Child,
    pub address: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        self.body.parse().unwrap_or_else(|_| panic!("{}\n{}", self.head, self.body))
    }
}

impl Server {
    /// On a data folder, or on the sample.
    pub fn start(data: Option<&Path>, options: &[&str]) -> Self {
        let mut command = tickwright();
        command.args(["compendium", "serve", "--json", "--listen", "127.0.0.1:0"]).args(options);
        command.args(data.into_iter().flat_map(|data| [Path::new("--data"), data]));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address =
            line.parse::<Value>().unwrap()["url"].as_str().unwrap().replace("http://", "");
        Self { process, address }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// `route` is a method and a path. Each of `headers` ends in CRLF.
    pub fn send(&self, route: &str, headers: &str, body: &str) -> Reply {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let (mut stream, mut reply, length) = (self.connect(), String::new(), body.len());
        let request =
            format!("{route} HTTP/1.0\r\n{host}{headers}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), "", "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        self.send(&format!("POST {path}"), "", &body.to_string())
    }

    pub fn socket(&self) -> Socket {
        Socket(tungstenite::client(format!("ws://{}/ws", self.address), self.connect()).unwrap().0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    pub fn ask(&mut self, request: impl ToString) -> Value {
        self.0.send(Message::text(request.to_string())).unwrap();
        self.0.read().unwrap().to_text().unwrap().parse().unwrap()
    }
}
