//! Every limit, and the meter that keeps one line from running for long.

use crate::process::Stop;

/// The longest command line.
pub const MAX_LINE_BYTES: usize = 4096;
/// The largest file.
pub const MAX_FILE_BYTES: usize = 256 << 10;
/// Writable files and folders. Protected ones are not counted, so they never fill the disk.
pub(crate) const MAX_FILES: usize = 2000;
/// The size of all writable files together.
pub(crate) const MAX_DISK_BYTES: usize = 4 << 20;
pub(crate) const MAX_DEPTH: usize = 32;
pub(crate) const MAX_NAME_BYTES: usize = 255;
/// What one line may put on the screen, or one command into a pipe.
pub(crate) const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// The words of one command, once its wildcards are expanded.
pub(crate) const MAX_WORDS: usize = 10_000;
/// Brackets within brackets, in `find`.
pub(crate) const MAX_NESTING: usize = 32;
pub(crate) const MAX_REGEX_STATES: usize = 10_000;
pub(crate) const HISTORY_LINES: usize = 500;
/// The width that `ls` fills: an 80-column terminal, less a frame.
pub(crate) const COLUMNS: usize = 76;

/// Counts work in steps, not time, so that a line is cut short at the same place on any machine.
/// A step is about one byte against one state of a pattern.
pub(crate) struct Meter(u64);

impl Meter {
    /// The steps for looking at one file or folder.
    pub const VISIT: usize = 500;
    /// The steps for reading one byte, and whatever a command then does with it.
    pub const BYTE: usize = 8;

    pub fn full() -> Self {
        Self(100_000_000)
    }

    pub fn charge(&mut self, count: usize, steps_each: usize) -> Result<(), Stop> {
        let steps = (count as u64).saturating_mul(steps_each as u64);
        self.0 = self.0.checked_sub(steps).ok_or_else(|| {
            Stop::Refused("this line is too much work for this computer: ask for less".into())
        })?;
        Ok(())
    }
}
