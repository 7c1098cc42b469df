//! Accepts connections. `axum::serve` would keep a silent one for ever, and enough of those would
//! leave no file for a post or the journal.

use std::{sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore};

/// Later ones wait in the listener's queue.
const CONNECTIONS_MAX: usize = 10_000;
const HEAD_BYTES_MAX: usize = 64 << 10;
/// After a failure to accept, such as having no file left.
const PAUSE: Duration = Duration::from_millis(50);

/// Serves until the runtime ends. A connection has `patience` to send each request's head.
pub(crate) async fn serve(listener: TcpListener, routes: Router, patience: Duration) {
    let places = Arc::new(Semaphore::new(CONNECTIONS_MAX));
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(HEAD_BYTES_MAX);
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(routes.clone());
        let connection = protocol.serve_connection(TokioIo::new(stream), service).with_upgrades();
        tokio::spawn(async move {
            // A client that hangs up is no fault of the server's.
            let _ = connection.await;
            drop(place);
        });
    }
}
