//! What verify.mjs calls. Bytes go both ways through one buffer in the module's memory.

#![expect(unsafe_code, reason = "exports need unmangled names")]

use std::sync::Mutex;

use tickwright_core::{Games, Replay, Result};

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Verifies the replay in the buffer, under the override in its first `override_length` bytes.
/// Leaves a line there, which starts with `ok` if all was well, and returns its length.
#[unsafe(no_mangle)]
pub extern "C" fn verify(override_length: usize) -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    let replay = buffer.split_off(override_length);
    let verdict = verdict(replay, &String::from_utf8_lossy(&buffer));
    *buffer = verdict.unwrap_or_else(|error| format!("refused: {error}")).into_bytes();
    buffer.len()
}

fn verdict(bytes: Vec<u8>, assignment: &str) -> Result<String> {
    let games = Games::new()
        .with::<tickwright_battle::Battle>()
        .with::<tickwright_corewar::CoreWar>()
        .with::<tickwright_quest::Quest>()
        .with::<tickwright_stratego::Stratego>();
    let mut replay = Replay::from_bytes(bytes)?;
    let overrides = Vec::from_iter(Some(assignment).filter(|text| !text.is_empty()));
    let scenario = games.reload(&replay.header().source, &overrides)?;
    Ok(match replay.verify(&scenario)?.divergence {
        Some(divergence) => divergence.to_string(),
        None => format!("ok, {} ticks with {}-bit words", replay.ticks(), usize::BITS),
    })
}
