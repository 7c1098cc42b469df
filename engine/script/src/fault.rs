//! What can go wrong with a script.

use std::fmt;

use tickwright_core::Problem;

/// The most of a script's own error text that is kept.
const MESSAGE_BYTES_MAX: usize = 2000;

/// Why a script was refused or stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kind of trouble.
    pub kind: FaultKind,
    /// The cause, after `FILE:LINE: ` where those are known.
    pub message: String,
    /// The line of the script, from 1.
    pub line: Option<u32>,
}

/// The kinds of [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The source does not compile.
    Syntax,
    /// The script raised an error.
    Runtime,
    /// The call used up its steps.
    Steps,
    /// The script outgrew its memory.
    Memory,
    /// The call used up its processor time, in steps that were each slow.
    Time,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        let mut message = message.into();
        message.truncate(message.floor_char_boundary(MESSAGE_BYTES_MAX));
        Self { kind, message, line: None }
    }

    /// Puts `FILE:LINE: ` before the message, unless Luau has.
    pub(crate) fn at(mut self, file: &str, line: Option<u32>) -> Self {
        let named = self.message.strip_prefix(file).and_then(|rest| {
            let (line, _) = rest.strip_prefix(':')?.split_once(':')?;
            line.parse().ok()
        });
        self.message = match (named, line) {
            (Some(_), _) => self.message,
            (None, Some(line)) => format!("{file}:{line}: {}", self.message),
            (None, None) => format!("{file}: {}", self.message),
        };
        Self { line: named.or(line), ..self }
    }

    /// The fault with a caret under its line. `name` and `source` are those of its program.
    pub fn to_problem(&self, name: &str, source: &str) -> Problem {
        let place = self.line.map_or(format!("{name}: "), |line| format!("{name}:{line}: "));
        let problem = Problem::new(self.message.strip_prefix(&place).unwrap_or(&self.message));
        let number = self.line.map_or(0, |line| line as usize);
        match number.checked_sub(1).and_then(|index| source.split('\n').nth(index)) {
            Some(text) => {
                let text = text.trim_end();
                problem.on_line(number, text, text.len() - text.trim_start().len()..text.len())
            }
            None => problem,
        }
    }

    /// Whether the script is dead. Such a fault depends on the machine and need not come again in a
    /// re-run, so a host that replays must record it. Every other fault repeats exactly.
    pub fn is_fatal(&self) -> bool {
        matches!(self.kind, FaultKind::Memory | FaultKind::Time)
    }
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::SyntaxError { message, .. } => Self::new(FaultKind::Syntax, message),
            mlua::Error::RuntimeError(message) => Self::new(FaultKind::Runtime, message),
            mlua::Error::MemoryError(_) | mlua::Error::StackError => {
                Self::new(FaultKind::Memory, "the script ran out of memory")
            }
            other => Self::new(FaultKind::Runtime, other.to_string()),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
