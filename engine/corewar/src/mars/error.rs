//! What the simulator refuses.

use thiserror::Error;

use crate::SettingsError;

/// Why the simulator refused a call. A refused call changes nothing.
///
/// Warriors are numbered from 0, in the order they were given.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
#[non_exhaustive]
pub enum MarsError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("`{name}` has {length} instructions, but the limit is {max_length}")]
    TooLong { name: String, length: usize, max_length: u32 },
    #[error(
        "`{name}` holds the number {number}, so it was not assembled for a core of {core_size}"
    )]
    WrongCoreSize { name: String, number: u32, core_size: u32 },
    #[error("the {what} is {value}, but must be below {bound}")]
    OutOfRange { what: &'static str, value: u64, bound: u64 },
    #[error("{given} {what} were given for {warriors} warriors")]
    WrongCount { what: &'static str, given: usize, warriors: usize },
    #[error("warriors {0} and {1} would overlap at these load positions")]
    Overlap(usize, usize),
    #[error(
        "the position is {position}, but must be at least the minimum distance, {min_distance}"
    )]
    PositionTooClose { position: u32, min_distance: u32 },
    #[error("warrior {0} has the turn, but no process")]
    TurnOfTheDead(usize),
    #[error("there is not enough memory for the {0}")]
    OutOfMemory(&'static str),
}

pub(super) fn ensure_below(what: &'static str, value: u64, bound: u64) -> Result<(), MarsError> {
    if value < bound { Ok(()) } else { Err(MarsError::OutOfRange { what, value, bound }) }
}

/// An empty vector with room for `capacity` items. Settings can ask for gigabytes, and a refusal
/// must be an error rather than an abort.
pub(super) fn reserved<T>(what: &'static str, capacity: u64) -> Result<Vec<T>, MarsError> {
    let mut items = Vec::new();
    match usize::try_from(capacity).map(|capacity| items.try_reserve_exact(capacity)) {
        Ok(Ok(())) => Ok(items),
        _ => Err(MarsError::OutOfMemory(what)),
    }
}

/// `length` copies of `item`, allocated as [`reserved`] does.
pub(super) fn filled<T: Clone>(
    what: &'static str,
    length: u64,
    item: T,
) -> Result<Vec<T>, MarsError> {
    let mut items = reserved(what, length)?;
    items.resize(length as usize, item);
    Ok(items)
}
