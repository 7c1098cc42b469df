//! HTTP/1.1 by hand, so that the load generator leaves most of the two cores to the server.
//! Connections are kept alive, and each has one request under way at a time.

use std::{
    io::Write,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    fn new(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        Self { stream, buffer: Vec::with_capacity(4096) }
    }

    pub async fn open(address: &str) -> Self {
        Self::new(TcpStream::connect(address).await.unwrap())
    }

    /// Gives the answer's body. Any status but a success ends the benchmark.
    pub async fn call(&mut self, line: impl std::fmt::Display, body: &str) -> &[u8] {
        self.buffer.clear();
        let head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length:";
        write!(self.buffer, "{line} HTTP/1.1\r\n{head} {}\r\n\r\n{body}", body.len()).unwrap();
        self.stream.write_all(&self.buffer).await.unwrap();
        let body_at = self.receive().await.expect("the server hung up");
        assert!(self.buffer[9] == b'2', "{}", String::from_utf8_lossy(&self.buffer));
        &self.buffer[body_at..]
    }

    /// Reads one message, and gives where its body starts.
    async fn receive(&mut self) -> Option<usize> {
        self.buffer.clear();
        loop {
            self.stream.read_buf(&mut self.buffer).await.ok().filter(|&count| count > 0)?;
            let Some(end) = self.buffer.windows(4).position(|it| it == b"\r\n\r\n") else {
                continue;
            };
            let head = std::str::from_utf8(&self.buffer[..end]).ok()?;
            let length =
                head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            if self.buffer.len() >= end + 4 + length.unwrap_or(0usize) {
                return Some(end + 4);
            }
        }
    }
}

/// Starts a game server that counts posts. Gives its port.
pub async fn game_server(posts: Arc<AtomicU64>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut connection, posts) = (Connection::new(stream), posts.clone());
            tokio::spawn(async move {
                while connection.receive().await.is_some() {
                    posts.fetch_add(1, Relaxed);
                    let _ = connection.stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await;
                }
            });
        }
    });
    port
}
