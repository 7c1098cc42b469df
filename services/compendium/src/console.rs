//! Standard output for results, standard error for messages.

use std::{
    fmt::Display,
    io::{self, Write},
};

use tickwright_core::text;

/// Prints one line of a result. A closed pipe is no fault.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", masked(line));
}

/// Prints a message.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", masked(line));
}

/// Crawled pages write parts of these lines, and must not steer the terminal. A line may be JSON,
/// which an escape would break.
pub(crate) fn masked(line: impl Display) -> String {
    line.to_string().replace(text::is_command, "\u{fffd}")
}
