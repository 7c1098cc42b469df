//! What a bot prints beside the protocol.

use std::{fs::File, io::Write, path::PathBuf};

use crate::{console, files::cannot_write};

const LOG_BYTES_MAX: usize = 1 << 20;
const TAIL_BYTES: usize = 1024;

/// Keeps the end of it for a reason, and the start of it in a log.
pub(super) struct Chatter {
    tail: Vec<u8>,
    /// A bot that prints nothing leaves no log.
    log_path: Option<PathBuf>,
    log: Option<File>,
    logged: usize,
}

impl Chatter {
    pub(super) fn new(log_path: Option<PathBuf>) -> Self {
        Self { tail: Vec::new(), log_path, log: None, logged: 0 }
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.tail.extend(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));

        let kept = &bytes[..bytes.len().min(LOG_BYTES_MAX - self.logged)];
        let Some(path) = self.log_path.as_ref().filter(|_| !kept.is_empty()) else { return };
        self.logged += kept.len();
        let written = match &mut self.log {
            Some(log) => log.write_all(kept),
            None => File::create(path).and_then(|log| self.log.insert(log).write_all(kept)),
        };
        if let Err(cause) = written {
            console::note(format!("warning: {}", cannot_write(path, &cause)));
            self.log_path = None;
        }
    }

    /// Where an interpreter or a failed assertion says what went wrong.
    pub(super) fn last_line(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.tail);
        text.lines().map(str::trim).rfind(|line| !line.is_empty()).map(str::to_owned)
    }
}
