//! Taking the terminal over, and giving it back however the program ends.

use std::{
    io::{self, Write},
    panic,
    sync::{
        Arc, Mutex, Once, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver},
    },
};

use crossterm::{
    cursor::{Hide, Show},
    event::{DisableMouseCapture, EnableMouseCapture},
    execute,
    style::{Attribute, SetAttribute},
    terminal::{self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen},
};

use super::{Message, input};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// What panics said while the terminal was taken. It would be lost with the alternate screen.
static UNTOLD: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// While it lives, the terminal is raw, on its alternate screen, and reports the mouse.
pub(super) struct Session {
    /// The input thread ends when this does.
    alive: Option<Arc<()>>,
}

impl Session {
    pub(super) fn start() -> io::Result<(Self, Receiver<Message>)> {
        static HOOK: Once = Once::new();
        HOOK.call_once(hold_back_panics);
        let (sender, receiver) = mpsc::channel();
        let alive = Arc::new(());
        let wanted = Arc::downgrade(&alive);
        let session = Self { alive: Some(alive) };
        #[cfg(unix)]
        super::signals::send_to(Some(sender.clone()))?;
        take()?;
        input::listen(sender, move || wanted.strong_count() > 0);
        Ok((session, receiver))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.alive = None;
        give_back();
        #[cfg(unix)]
        {
            let _ = super::signals::send_to(None);
            super::signals::wake_input();
        }
        for message in UNTOLD.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            let _ = writeln!(io::stderr(), "{message}");
        }
    }
}

pub(super) fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableMouseCapture, Hide)
}

/// Errors are ignored: a terminal that has hung up needs nothing back.
pub(super) fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = terminal::disable_raw_mode();
        let plain = SetAttribute(Attribute::Reset);
        let _ = execute!(
            io::stdout(),
            plain,
            DisableMouseCapture,
            EnableLineWrap,
            LeaveAlternateScreen,
            Show
        );
    }
}

/// A panic may be caught, so it does not end the session: unwinding does, and then it is told.
fn hold_back_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if cfg!(panic = "abort") {
            give_back();
        }
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return usual(panic);
        }
        let backtrace = std::backtrace::Backtrace::capture();
        let mut message = panic.to_string();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            message += &format!("\n{backtrace}");
        }
        let mut untold = UNTOLD.lock().unwrap_or_else(PoisonError::into_inner);
        if !untold.contains(&message) {
            untold.push(message);
        }
    }));
}
