//! Posts actions to game servers. Each server has its own connections and its own bounded queue, so
//! one that is slow or dead holds up nothing but its own posts.

use std::{
    error::Error,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    body::Bytes,
    http::{HeaderName, Request, StatusCode, header},
};
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::{TokioExecutor, TokioTimer},
};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustls::{
    ClientConfig, RootCertStore,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::json;
use tickwright_core::Problem;
use tokio::{runtime::Handle, sync::Semaphore};

use crate::{
    debug::Hub,
    interner::Interner,
    life::Action,
    options::Serve,
    spec::Spec,
    stats::{Counter, Stats},
    target::{Allowed, Target},
};

/// Names the box in each post. The server refuses any request that has it, or one box could post to
/// another's routes.
pub(crate) const BOX_HEADER: HeaderName = HeaderName::from_static("x-tickwright-box");
const ESCAPED_IN_HEADER: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

/// What a waiting post takes besides its body.
const POST_BYTES: usize = 2 << 10;
const SERVER_BYTES_MAX: usize = 64 << 20;
const TOTAL_BYTES_MAX: usize = 256 << 20;
/// A server with less than this waiting is not held to the total, which others may have used up.
const SERVER_BYTES_ASSURED: usize = 64 << 10;
/// A longer answer is not read to its end, which costs its connection.
const ANSWER_BYTES_MAX: usize = 64 << 10;

pub(crate) struct Outbound {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    allowed: Vec<Allowed>,
    servers: Interner<String, GameServer>,
    connections: usize,
    timeout: Duration,
    waiting_bytes: AtomicUsize,
    runtime: Handle,
    stats: Arc<Stats>,
    debug: Arc<Hub>,
}

pub(crate) struct GameServer {
    address: String,
    /// A box from the journal may name a host that is allowed no longer.
    is_allowed: bool,
    connections: Semaphore,
    waiting_bytes: AtomicUsize,
}

pub(crate) struct Post {
    pub(crate) spec: Arc<Spec>,
    pub(crate) server: Arc<GameServer>,
    pub(crate) action: Action,
}

impl Outbound {
    pub(crate) fn new(
        options: &Serve,
        stats: Arc<Stats>,
        debug: Arc<Hub>,
    ) -> Result<Self, Problem> {
        let mut tcp = HttpConnector::new();
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(options.post_timeout));
        tcp.enforce_http(false);
        let connector = HttpsConnectorBuilder::new()
            .with_tls_config(tls(options.ca_file.as_deref())?)
            .https_or_http()
            .enable_http1()
            .wrap_connector(tcp);
        let connections = options.connections.into();
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            // Under the 5 s after which many servers hang up, perhaps just as a post is sent.
            .pool_idle_timeout(Duration::from_secs(4))
            .pool_max_idle_per_host(connections)
            .build(connector);
        Ok(Self {
            client,
            allowed: options.allow_host.clone(),
            servers: Interner::default(),
            connections,
            timeout: options.post_timeout,
            waiting_bytes: 0.into(),
            runtime: Handle::current(),
            stats,
            debug,
        })
    }

    pub(crate) fn allows(&self, target: &Target) -> bool {
        self.allowed.iter().any(|allowed| allowed.admits(target))
    }

    pub(crate) fn server(&self, target: &Target) -> Arc<GameServer> {
        self.servers.share(target.server(), || GameServer {
            address: target.server(),
            is_allowed: self.allows(target),
            connections: Semaphore::new(self.connections),
            waiting_bytes: 0.into(),
        })
    }

    pub(crate) fn waiting_bytes(&self) -> usize {
        self.waiting_bytes.load(Relaxed)
    }

    /// Returns at once. A post is tried once: whether a repeat is harmless only the game knows.
    pub(crate) fn send(self: &Arc<Self>, post: Post) {
        self.stats.count(Counter::Request);
        let waiting = post.server.waiting_bytes.load(Relaxed);
        if !post.server.is_allowed {
            return self.report(&post, Counter::RequestError, "the host is not allowed");
        }
        if waiting >= SERVER_BYTES_MAX
            || (waiting >= SERVER_BYTES_ASSURED && self.waiting_bytes() >= TOTAL_BYTES_MAX)
        {
            return self.report(
                &post,
                Counter::RequestError,
                "dropped: too many posts are waiting",
            );
        }
        let bytes = POST_BYTES + post.action.body.as_str().len();
        post.server.waiting_bytes.fetch_add(bytes, Relaxed);
        self.waiting_bytes.fetch_add(bytes, Relaxed);
        let outbound = self.clone();
        self.runtime.spawn(async move {
            outbound.deliver(&post).await;
            post.server.waiting_bytes.fetch_sub(bytes, Relaxed);
            outbound.waiting_bytes.fetch_sub(bytes, Relaxed);
        });
    }

    async fn deliver(&self, post: &Post) {
        // Under one time-out for both, an overloaded server would get each post just as it expired.
        let waited = tokio::time::timeout(self.timeout, post.server.connections.acquire()).await;
        let Ok(Ok(_connection)) = waited else {
            return self.report(post, Counter::RequestError, "dropped: no connection came free");
        };
        let (counter, cause) = match tokio::time::timeout(self.timeout, self.exchange(post)).await {
            Ok(Ok(status)) if status.is_success() => return self.stats.count(Counter::Response),
            Ok(Ok(status)) => (Counter::BadResponse, format!("the game server answered {status}")),
            Ok(Err(error)) => {
                let causes = std::iter::successors(Some(&*error as &dyn Error), |&e| e.source());
                (Counter::RequestError, Vec::from_iter(causes.map(ToString::to_string)).join(": "))
            }
            Err(_) => (Counter::RequestError, format!("no answer within {:?}", self.timeout)),
        };
        self.report(post, counter, &cause);
    }

    /// The client follows no redirects, and knows no proxies.
    async fn exchange(&self, post: &Post) -> Result<StatusCode, Box<dyn Error + Send + Sync>> {
        let uuid = utf8_percent_encode(&post.spec.origin.uuid, ESCAPED_IN_HEADER).to_string();
        let mut request = Request::post(post.url())
            .header(header::CONTENT_TYPE, "application/json")
            .header(BOX_HEADER, uuid);
        if let Some(authorization) = &post.spec.target.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        let body = Full::from(post.action.body.as_str().to_owned());
        let (head, body) = self.client.request(request.body(body)?).await?.into_parts();
        let mut body = Limited::new(body, ANSWER_BYTES_MAX);
        while let Some(Ok(_)) = body.frame().await {}
        Ok(head.status)
    }

    fn report(&self, post: &Post, counter: Counter, cause: &str) {
        self.stats.count(counter);
        let details = || json!({ "url": post.url(), "request_error": cause });
        self.debug.publish(&post.spec.origin.uuid, details);
    }
}

impl Post {
    fn url(&self) -> String {
        self.server.address.clone() + &self.spec.target.locate(&self.action.path)
    }
}

/// Trusts the system's authorities, and those in `ca_file`.
fn tls(ca_file: Option<&Path>) -> Result<ClientConfig, Problem> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    if let Some(path) = ca_file {
        let fail = |cause: String| Problem::new(cause).in_file(path.display());
        let certificates = CertificateDer::pem_file_iter(path)
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .map_err(|cause| fail(format!("cannot read certificates: {cause}")))?;
        if roots.add_parsable_certificates(certificates).0 == 0 {
            return Err(fail("it holds no certificate in PEM".to_owned()));
        }
    }
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, but aws-lc is slow to build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let builder = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(|cause| Problem::new(format!("cannot set up TLS: {cause}")))?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}
