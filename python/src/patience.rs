//! Long work, done without the GIL and with an ear for Ctrl-C.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tickwright::{Error, ErrorKind, Problem, Result, Simulation};

use crate::errors::Raising;

/// How long Ctrl-C may go unheard.
const SLICE: Duration = Duration::from_millis(50);
/// How long interrupted work is given to put its files in order.
const GRACE: Duration = Duration::from_secs(2);
/// The engine splits no tick of fewer entities over threads.
const ENTITIES_TO_SPLIT: u32 = 8192;

/// Calls `step` until it returns false.
pub(crate) fn repeat(
    py: Python,
    simulation: &mut Simulation,
    mut step: impl FnMut(&mut Simulation) -> Result<bool> + Send,
) -> Raising {
    let mut slice = |simulation: &mut Simulation| {
        let started = Instant::now();
        while step(simulation)? {
            if started.elapsed() > SLICE {
                return Ok(true);
            }
        }
        Ok(false)
    };
    while detached(py, simulation, &mut slice)? {
        py.check_signals()?;
    }
    Ok(())
}

/// Works on a simulation without the GIL, and on every core if it is large.
pub(crate) fn detached<T: Send>(
    py: Python,
    simulation: &mut Simulation,
    work: impl FnOnce(&mut Simulation) -> Result<T> + Send,
) -> Result<T> {
    if simulation.entity_count() < ENTITIES_TO_SPLIT {
        return py.detach(|| work(simulation));
    }
    let pool = shared_pool()?;
    py.detach(|| pool.install(|| work(simulation)))
}

/// Runs `work` in a pool of its own. Ctrl-C sets the flag that it is given. Work that is deep in
/// one long run cannot look at the flag, so after a moment it is left to end by itself.
pub(crate) fn abandonable<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Raising<T> {
    watched(py, threads, |_| Ok(()), work)
}

/// Like [`abandonable`], and calls `watch` now and then on this thread. What that raises stops the
/// work as Ctrl-C does.
pub(crate) fn watched<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    watch: impl Fn(Python) -> PyResult<()> + Send,
    work: impl FnOnce(&AtomicBool) -> Result<T> + Send + 'static,
) -> Raising<T> {
    let (pool, stop) = (pool(threads)?, Arc::new(AtomicBool::new(false)));
    let ((sender, receiver), flag) = (mpsc::channel(), stop.clone());
    std::thread::spawn(move || sender.send(pool.install(|| work(&flag))));
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SLICE) {
                Ok(result) => return Ok(result?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::new(ErrorKind::BrokenGame, "the engine panicked").into());
                }
            }
            if let Err(signal) = Python::attach(|py| py.check_signals().and_then(|()| watch(py))) {
                stop.store(true, Ordering::Relaxed);
                let _ = receiver.recv_timeout(GRACE);
                return Err(signal.into());
            }
        }
    })
}

/// rayon's own pool would hang in a forked process, which has none of its threads.
fn shared_pool() -> Result<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = slot.as_ref().filter(|(process, _)| *process == std::process::id()) {
        return Ok(pool.clone());
    }
    let fresh = Arc::new(pool(None)?);
    // Dropping the parent's pool would signal threads that are not here.
    std::mem::forget(slot.replace((std::process::id(), fresh.clone())));
    Ok(fresh)
}

fn pool(threads: Option<usize>) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    Ok(pool.map_err(|cause| Problem::new(format!("cannot start the threads: {cause}")))?)
}
