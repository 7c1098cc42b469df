//! The bytes of a journal file. docs/bots.md describes them; version 1 must open for ever.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    clock::Micros,
    history::History,
    life::{Input, Save},
    spec::Spec,
};

pub(super) const MAGIC: &[u8] = b"\x89TWBOXES\x1a\r\n\0";
pub(super) const VERSION: u32 = 1;
/// Starts each frame, so that reading can go on after a damaged one. It is not UTF-8, so no text
/// that a client sends can hold it.
const MARK: [u8; 4] = [0xff, 0xf5, 0xfe, 0xf7];
const FRAME_HEAD_BYTES: usize = 16;

/// The order of the variants and of their fields is part of the format.
#[derive(Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a record lives only while it is written or read")]
pub(crate) enum Record<'a> {
    Script {
        id: u128,
        text: Cow<'a, str>,
    },
    /// All of a box, in place of whatever came before. `shortcut` is its state within the history's
    /// current segment, which spares running that again from its start.
    Box {
        spec: Cow<'a, Spec>,
        history: Cow<'a, History>,
        shortcut: Option<Save>,
    },
    /// `tick` and `hash` are the box's after it.
    Input {
        uuid: &'a str,
        tick: u64,
        hash: [u8; 8],
        cost: Micros,
        input: Cow<'a, Input>,
    },
    Segment {
        uuid: &'a str,
        start: Cow<'a, Save>,
    },
    Delete {
        uuid: &'a str,
    },
}

/// Records that will be written as one frame.
#[derive(Default)]
pub(crate) struct Batch(Vec<u8>);

impl Batch {
    pub(crate) fn push(&mut self, record: &Record) {
        if self.0.is_empty() {
            self.0.resize(FRAME_HEAD_BYTES, 0);
        }
        postcard::to_io(record, &mut self.0).expect("a vector takes any bytes");
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The frame: the mark, the length of the records as a u32, their XXH3-64, and the records.
    pub(super) fn seal(mut self) -> Vec<u8> {
        if let Some((head, records)) = self.0.split_at_mut_checked(FRAME_HEAD_BYTES) {
            head[..4].copy_from_slice(&MARK);
            head[4..8].copy_from_slice(&(records.len() as u32).to_le_bytes());
            head[8..].copy_from_slice(&xxh3_64(records).to_le_bytes());
        }
        self.0
    }
}

/// Shows the records of each sound frame. Returns how many bytes were damaged; a last frame that
/// was cut short, as by a kill, is not damage.
pub(super) fn read_frames(mut rest: &[u8], mut visit: impl FnMut(Record)) -> usize {
    let mut damaged = 0;
    while !rest.is_empty() {
        let frame = split_frame(rest);
        match frame {
            Some((checksum, mut records, after)) if checksum == xxh3_64(records) => {
                while let Ok((record, more)) = postcard::take_from_bytes(records) {
                    visit(record);
                    records = more;
                }
                (damaged, rest) = (damaged + records.len(), after);
            }
            _ => match rest[1..].windows(MARK.len()).position(|window| window == MARK) {
                Some(gap) => (damaged, rest) = (damaged + gap + 1, &rest[gap + 1..]),
                None if frame.is_none() && rest.iter().zip(MARK).all(|(a, b)| *a == b) => break,
                None => return damaged + rest.len(),
            },
        }
    }
    damaged
}

/// A frame's checksum, its records, and what follows it.
fn split_frame(bytes: &[u8]) -> Option<(u64, &[u8], &[u8])> {
    let (length, rest) = bytes.strip_prefix(&MARK)?.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (records, after) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((u64::from_le_bytes(*checksum), records, after))
}
