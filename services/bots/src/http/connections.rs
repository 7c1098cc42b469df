//! Accepts connections. `axum::serve` would keep a silent one for ever, and enough of those would
//! leave no file for a post or the journal.

use std::{sync::Arc, time::Duration};

use axum::response::IntoResponse;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::Semaphore};

use super::guard;
use crate::shared::Shared;

/// Later ones wait in the listener's queue.
const CONNECTIONS_MAX: usize = 10_000;
const HEAD_BYTES_MAX: usize = 64 << 10;
/// After a failure to accept, such as having no file left.
const PAUSE: Duration = Duration::from_millis(50);

/// Serves until the runtime ends. A connection has the idle timeout to send each request's head.
pub(crate) async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    let (routes, patience) = (super::routes(shared.clone()), shared.options.idle_timeout);
    let places = Arc::new(Semaphore::new(CONNECTIONS_MAX));
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(HEAD_BYTES_MAX);
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let (shared, routes) = (shared.clone(), TowerToHyperService::new(routes.clone()));
        // As a layer of the router, the guard would cost each request several allocations.
        let service = service_fn(move |request| {
            let admitted = guard::admit(&shared, &request).map(|()| routes.call(request));
            async move {
                match admitted {
                    Ok(answer) => answer.await,
                    Err(failure) => Ok(failure.into_response()),
                }
            }
        });
        let connection = protocol.serve_connection(TokioIo::new(stream), service).with_upgrades();
        tokio::spawn(async move {
            // A client that hangs up is no fault of the server's.
            let _ = connection.await;
            drop(place);
        });
    }
}
