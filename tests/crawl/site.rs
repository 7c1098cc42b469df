//! A web site on the loopback interface, which notes what it is asked.

use std::{
    io::{BufRead, BufReader, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Instant,
};

pub struct Site {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    is_closed: Arc<AtomicBool>,
}

#[derive(Clone)]
pub struct Request {
    pub path: String,
    pub head: String,
    pub at: Instant,
}

/// Each of `headers` ends in CRLF.
pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, length) = (body.as_ref(), body.as_ref().len());
    let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n");
    [head.as_bytes(), headers.as_bytes(), b"\r\n", body].concat()
}

pub fn html(body: impl AsRef<[u8]>) -> Vec<u8> {
    reply(200, "Content-Type: text/html\r\n", body)
}

pub fn status(status: u16) -> Vec<u8> {
    reply(status, "", "")
}

pub fn redirect(target: &str) -> Vec<u8> {
    reply(302, &format!("Location: {target}\r\n"), "")
}

impl Site {
    /// `answer` is given a path, and how often it has been asked for before.
    pub fn new(answer: impl Fn(&str, usize) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let site = Self { address, requests: Arc::default(), is_closed: Arc::default() };
        let (requests, is_closed) = (site.requests.clone(), site.is_closed.clone());
        let serve = Arc::new(move |mut stream: TcpStream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            let Some(path) = head.split(' ').nth(1).map(str::to_owned) else { return };
            let mut requests = requests.lock().unwrap();
            let before = requests.iter().filter(|request| request.path == path).count();
            requests.push(Request { path: path.clone(), head, at: Instant::now() });
            drop(requests);
            // The crawler hangs up on what it does not want.
            let _ = stream.write_all(&answer(&path, before));
        });
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !is_closed.load(Ordering::SeqCst)) {
                let serve = serve.clone();
                thread::spawn(move || serve(stream.unwrap()));
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The command that crawls it into the folder `data`, without pauses.
    pub fn crawl(&self, options: &str) -> String {
        format!("compendium crawl {} --data data --rate 100000 {options}", self.url("/"))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.requests().into_iter().map(|request| request.path).collect()
    }

    /// The remarks of a crawl, with paths for addresses.
    pub fn remarks(&self, report: &serde_json::Value) -> Vec<String> {
        let remarks = crate::pages::remarks(report);
        remarks.iter().map(|remark| remark.replace(&self.url(""), "")).collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}
