//! A web site on the loopback interface, which notes what it is asked.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Instant,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::sandbox::repository;

/// Self-signed for 127.0.0.1, and for these tests alone.
pub const CERTIFICATE: &str = "tests/crawl/fixtures/loopback.crt";
const KEY: &str = "tests/crawl/fixtures/loopback.key";

trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

pub struct Site {
    scheme: &'static str,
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
        Self::serve(None, answer)
    }

    pub fn over_tls(answer: impl Fn(&str, usize) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let certificate = CertificateDer::from_pem_file(repository(CERTIFICATE)).unwrap();
        let key = PrivateKeyDer::from_pem_file(repository(KEY)).unwrap();
        #[expect(deprecated, reason = "ring is the only provider in this build")]
        let config =
            ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key);
        Self::serve(Some(config.unwrap().into()), answer)
    }

    fn serve(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&str, usize) -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let site = Self { scheme, address, requests: Arc::default(), is_closed: Arc::default() };
        let (requests, is_closed) = (site.requests.clone(), site.is_closed.clone());
        let serve = Arc::new(move |stream: TcpStream| {
            let mut stream: Box<dyn Stream> = match tls.clone() {
                Some(tls) => {
                    Box::new(StreamOwned::new(ServerConnection::new(tls).unwrap(), stream))
                }
                None => Box::new(stream),
            };
            let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            let Some(path) = head.split(' ').nth(1).map(str::to_owned) else { return };
            let mut requests = requests.lock().unwrap();
            let before = requests.iter().filter(|request| request.path == path).count();
            requests.push(Request { path: path.clone(), head, at: Instant::now() });
            drop(requests);
            // The crawler hangs up on what it does not want.
            let _ = stream.write_all(&answer(&path, before)).and_then(|()| stream.flush());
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
        format!("{}://{}{path}", self.scheme, self.address)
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
