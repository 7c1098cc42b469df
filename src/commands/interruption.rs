//! Ctrl-C, put off until a command has saved its work or cleared it away.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag, low_level,
};
use tickwright_core::{Problem, Result};

/// When it is dropped, the program dies of any signal that came: a shell's loop ends only then.
/// A second signal ends it at once.
pub(super) struct Interruption {
    signal: Arc<AtomicUsize>,
    is_fatal: Arc<AtomicBool>,
}

impl Interruption {
    pub(super) fn put_off() -> Self {
        let (signal, is_fatal) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        for number in [SIGINT, SIGTERM] {
            // Without a handler the signal is a kill, which loses no finished file either.
            let _ = flag::register_conditional_default(number, is_fatal.clone())
                .and_then(|_| flag::register(number, is_fatal.clone()))
                .and_then(|_| flag::register_usize(number, signal.clone(), number as usize));
        }
        Self { signal, is_fatal }
    }

    pub(super) fn has_come(&self) -> bool {
        self.signal.load(Ordering::Relaxed) != 0
    }

    /// An error to unwind with.
    pub(super) fn check(&self) -> Result<()> {
        if self.has_come() { Err(Problem::new("interrupted").into()) } else { Ok(()) }
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        self.is_fatal.store(true, Ordering::Relaxed);
        if self.has_come() {
            let _ = low_level::emulate_default_handler(self.signal.load(Ordering::Relaxed) as i32);
        }
    }
}
