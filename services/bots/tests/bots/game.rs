//! A mock game server, which keeps what it is sent.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
    thread,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde_json::Value;

use crate::support::{eventually, in_package};

/// Self-signed, for these tests alone.
pub const CERTIFICATE: &str = "tests/bots/fixtures/localhost.crt";
const KEY: &str = "tests/bots/fixtures/localhost.key";

#[derive(Clone, Debug)]
pub struct Post {
    pub path: String,
    /// In lower case.
    pub head: String,
    pub body: Value,
    /// Which connection it came on.
    pub connection: usize,
}

pub struct Game {
    pub port: u16,
    posts: Arc<Mutex<Vec<Post>>>,
}

impl Game {
    pub fn start() -> Self {
        Self::answering("200 OK")
    }

    /// `status` may be followed by headers. If it is empty, no answer ever comes.
    pub fn answering(status: &str) -> Self {
        Self::serve(status, None)
    }

    pub fn over_tls() -> Self {
        let certificate = CertificateDer::from_pem_file(in_package(CERTIFICATE)).unwrap();
        let key = PrivateKeyDer::from_pem_file(in_package(KEY)).unwrap();
        #[expect(deprecated, reason = "ring is the only provider in this build")]
        let config =
            ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key);
        Self::serve("200 OK", Some(config.unwrap().into()))
    }

    fn serve(status: &str, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let game = Self { port: listener.local_addr().unwrap().port(), posts: Arc::default() };
        let answer = match status {
            "" => String::new(),
            status => format!("HTTP/1.1 {status}\r\nContent-Length: 2\r\n\r\nok"),
        };
        let posts = game.posts.clone();
        thread::spawn(move || {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let (posts, answer, tls) = (posts.clone(), answer.clone(), tls.clone());
                thread::spawn(move || match tls {
                    Some(config) => {
                        let stream =
                            StreamOwned::new(ServerConnection::new(config).unwrap(), stream);
                        converse(stream, number, &answer, &posts)
                    }
                    None => converse(stream, number, &answer, &posts),
                });
            }
        });
        game
    }

    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn await_posts(&self, count: usize) -> Vec<Post> {
        eventually("posts", || Some(self.posts()).filter(|posts| posts.len() >= count))
    }
}

fn converse(
    stream: impl Read + Write,
    connection: usize,
    answer: &str,
    posts: &Mutex<Vec<Post>>,
) -> Option<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            stream.read_line(&mut head).ok().filter(|&length| length > 0)?;
        }
        let path = head.strip_prefix("POST ")?.split(' ').next()?.to_owned();
        let head = head.to_lowercase();
        let length = head.split_once("content-length: ")?.1.lines().next()?.parse().ok()?;
        let mut body = vec![0; length];
        stream.read_exact(&mut body).ok()?;
        let body = serde_json::from_slice(&body).ok()?;
        posts.lock().unwrap().push(Post { path, head, body, connection });
        stream.get_mut().write_all(answer.as_bytes()).ok()?;
    }
}
