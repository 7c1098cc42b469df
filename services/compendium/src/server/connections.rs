//! Accepts connections, and drops the silent ones, which `axum::serve` would keep for ever.

use std::{io, sync::Arc, time::Duration};

use axum::Router;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::sync::Semaphore;

/// Later ones wait in the listener's queue.
const CONNECTIONS_MAX: usize = 10_000;

/// Returns only if it cannot begin. A connection has `patience` to send each request's head.
pub(super) async fn accept(
    listener: std::net::TcpListener,
    routes: Router,
    patience: Duration,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut listener = tokio::net::TcpListener::from_std(listener)?;
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    let places = Arc::new(Semaphore::new(CONNECTIONS_MAX));
    loop {
        let place = places.clone().acquire_owned().await;
        // This waits out failures such as having no file left.
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        // An answer must not wait for the last one to be acknowledged.
        let _ = stream.set_nodelay(true);
        let routes = TowerToHyperService::new(routes.clone());
        let connection = http.serve_connection(TokioIo::new(stream), routes).with_upgrades();
        tokio::spawn(async move { drop((connection.await, place)) });
    }
}
