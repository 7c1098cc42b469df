//! Wakes the sleeping window: when an app wants time to pass, and for a signal.

use std::{
    sync::{
        atomic::{AtomicI32, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::winit::{EventLoopProxy, WinitUserEvent};

/// The signal that asked the process to end, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

pub(super) struct Alarm(Sender<Option<Instant>>);

impl Alarm {
    pub fn new(window: EventLoopProxy<WinitUserEvent>) -> Self {
        #[cfg(unix)]
        listen_for_signals(window.clone());
        let (sender, settings) = mpsc::channel::<Option<Instant>>();
        thread::spawn(move || {
            let mut due = None::<Instant>;
            loop {
                let left = due.map_or(Duration::MAX, |due| due - Instant::now());
                due = match settings.recv_timeout(left) {
                    Ok(due) => due,
                    Err(RecvTimeoutError::Timeout) => {
                        let _ = window.send_event(WinitUserEvent::WakeUp);
                        None
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            }
        });
        Self(sender)
    }

    /// Replaces the last setting. `None` never rings.
    pub fn set(&self, due: Option<Instant>) {
        let _ = self.0.send(due);
    }
}

pub(super) fn signal() -> Option<i32> {
    Some(SIGNAL.load(Ordering::Relaxed)).filter(|&signal| signal != 0)
}

#[cfg(unix)]
fn listen_for_signals(window: EventLoopProxy<WinitUserEvent>) {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM},
        iterator::Signals,
    };

    use crate::terminal::signals::{GRACE, die};

    let Ok(mut signals) = Signals::new([SIGHUP, SIGINT, SIGTERM]) else { return };
    thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        SIGNAL.store(signal, Ordering::Relaxed);
        if window.send_event(WinitUserEvent::WakeUp).is_ok() {
            thread::sleep(GRACE);
        }
        die(signal);
    });
}
