//! Standard output for results, standard error for messages.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// Prints a result. A server must outlive whoever was reading its output.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{}", masked(line));
}

/// Prints a message.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", masked(line));
}

/// Scripts and game servers write parts of these lines, and must not steer the terminal.
fn masked(line: impl Display) -> String {
    line.to_string().replace(char::is_control, "\u{fffd}")
}
