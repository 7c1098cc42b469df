//! Signals. They are handed to the host while there is one, and otherwise do what they usually do.

use std::{
    io, process,
    sync::{Mutex, PoisonError, mpsc::Sender},
    thread,
    time::Duration,
};

use signal_hook::{
    consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH},
    iterator::Signals,
    low_level::{emulate_default_handler, raise},
};

use super::{Message, session};

/// How long a busy app gets to notice a fatal signal and save.
pub(crate) const GRACE: Duration = Duration::from_secs(3);

struct Listener {
    is_started: bool,
    host: Option<Sender<Message>>,
}

/// A handler cannot be taken back, so one thread listens for the rest of the process.
static LISTENER: Mutex<Listener> = Mutex::new(Listener { is_started: false, host: None });

pub(super) fn send_to(host: Option<Sender<Message>>) -> io::Result<()> {
    let mut listener = LISTENER.lock().unwrap_or_else(PoisonError::into_inner);
    listener.host = host;
    if !listener.is_started {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
        thread::spawn(move || signals.forever().for_each(hand_on));
        listener.is_started = true;
    }
    Ok(())
}

fn hand_on(signal: i32) {
    let message = match signal {
        SIGTSTP => Message::Suspend,
        SIGCONT => Message::Repaint,
        _ => Message::Fatal(signal),
    };
    let is_fatal = matches!(message, Message::Fatal(_));
    let host = LISTENER.lock().unwrap_or_else(PoisonError::into_inner).host.clone();
    if host.is_none_or(|host| host.send(message).is_err()) {
        let _ = emulate_default_handler(signal);
    } else if is_fatal {
        thread::sleep(GRACE);
        session::give_back();
        die(signal);
    }
}

/// Ends the process as the signal would have.
pub(crate) fn die(signal: i32) -> ! {
    let _ = emulate_default_handler(signal);
    process::exit(128 + signal)
}

/// Gives the terminal back and stops, until the shell continues the process.
pub(super) fn suspend() -> io::Result<()> {
    session::give_back();
    emulate_default_handler(SIGTSTP)?;
    session::take()
}

/// The input thread wakes for a change of size, which does nothing else.
pub(super) fn wake_input() {
    let _ = raise(SIGWINCH);
}
