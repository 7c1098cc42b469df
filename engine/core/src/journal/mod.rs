//! A tick's changes with their causes, in the form that replays store. docs/replay-format.md
//! describes the bytes. Most of a cause repeats the one before it, which a flag bit says for free.

mod decode;
mod encode;
mod record;

pub(crate) use decode::{Event, first_note};
pub(crate) use encode::{Journal, put_note, put_roll};
pub use record::{Change, Deed, Roll, TickRecord};

// A cause: this bit, and any of the flags below it.
const CAUSE: u8 = 0x80;
const NEXT_SOURCE: u8 = 0x01;
const SAME_SKILL: u8 = 0x02;
const SAME_TARGET: u8 = 0x04;
const HAS_ROLLS: u8 = 0x08;

// A change: its form, whose field it is, and the field's number.
const SET: u8 = 0x40;
const WHOSE: u8 = 0x30;
const OF_SOURCE: u8 = 0x00;
const OF_TARGET: u8 = 0x10;
const OF_OTHER: u8 = 0x20;
const FIELD: u8 = 0x0f;
/// In place of a small field number: the number and an index follow.
const LONG_SLOT: u8 = FIELD;

const SPAWN: u8 = 0x30;
const REMOVE: u8 = 0x31;

/// Every face of every die up to this size has a one-byte code.
const SHORT_ROLL_SIDES_MAX: u32 = 22;
const LONG_ROLL: u8 = 0xff;
/// Among the rolls: a name and a number follow.
const NOTE: u8 = 0xfe;
