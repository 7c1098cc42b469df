//! Writes the journal. This is the inner loop of a recording.

use super::*;
use crate::{Cause, Id, Slot, SpawnKey, Value, codec::Put};

#[inline(always)]
pub(crate) fn put_roll(bytes: &mut Vec<u8>, sides: u32, value: u32) {
    let below = sides.wrapping_sub(1);
    if below < SHORT_ROLL_SIDES_MAX {
        bytes.push((sides * below / 2).wrapping_add(value).wrapping_sub(1) as u8);
    } else {
        put_long_roll(bytes, sides, value);
    }
}

#[cold]
fn put_long_roll(bytes: &mut Vec<u8>, sides: u32, value: u32) {
    bytes.push(LONG_ROLL);
    bytes.put_unsigned(sides.into());
    bytes.put_unsigned(value.into());
}

pub(crate) fn put_note(bytes: &mut Vec<u8>, name: &str, number: i64) {
    bytes.push(NOTE);
    bytes.put_bytes(name.as_bytes());
    bytes.put_signed(number);
}

/// Comparing addresses is only a shortcut: the bytes depend on the names alone.
#[inline(always)]
fn is_same(skill: &str, other: &str) -> bool {
    std::ptr::eq(skill, other) || skill == other
}

/// One tick's events.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) bytes: Vec<u8>,
    /// The skills named so far in this tick.
    skills: Vec<&'static str>,
    source: Id,
    skill: Option<&'static str>,
    target: Option<Id>,
}

impl Journal {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.skills.clear();
        (self.source, self.skill, self.target) = (Id::default(), None, None);
    }

    /// Opens a cause; the changes that follow are its own.
    #[inline(always)]
    pub(crate) fn cause(&mut self, cause: &Cause) {
        let step = cause.source.number().wrapping_sub(self.source.number()).cast_signed();
        let same_skill = self.skill.is_some_and(|last| is_same(last, cause.skill));
        let same_target = cause.target == self.target;
        let flag = |condition: bool, bit: u8| if condition { bit } else { 0 };
        self.bytes.push(
            CAUSE
                | flag(step == 1, NEXT_SOURCE)
                | flag(same_skill, SAME_SKILL)
                | flag(same_target, SAME_TARGET)
                | flag(!cause.rolls.is_empty(), HAS_ROLLS),
        );
        if step != 1 {
            self.bytes.put_signed(step.into());
        }
        if !same_skill {
            self.put_skill(cause.skill);
        }
        if !same_target {
            self.bytes.put_unsigned(cause.target.map_or(0, |id| u64::from(id.number()) + 1));
        }
        if !cause.rolls.is_empty() {
            self.bytes.put_bytes(cause.rolls);
        }
        (self.source, self.target) = (cause.source, cause.target);
    }

    fn put_skill(&mut self, skill: &'static str) {
        let known = self.skills.iter().position(|known| is_same(known, skill));
        self.bytes.put_unsigned(known.unwrap_or(self.skills.len()) as u64);
        if known.is_none() {
            self.bytes.put_bytes(skill.as_bytes());
            self.skills.push(skill);
        }
        self.skill = Some(skill);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, id: Id, slot: Slot, delta: i64) {
        self.put_address(0, id, slot);
        self.bytes.put_signed(delta);
    }

    pub(crate) fn set(&mut self, id: Id, slot: Slot, value: Option<&Value>) {
        self.put_address(SET, id, slot);
        self.bytes.put_value(value);
    }

    pub(crate) fn spawn(&mut self, id: Id, key: SpawnKey) {
        self.bytes.push(SPAWN);
        self.bytes.put_id(id);
        self.bytes.put_fixed(key.bits());
    }

    pub(crate) fn remove(&mut self, id: Id) {
        self.bytes.push(REMOVE);
        self.bytes.put_id(id);
    }

    #[inline(always)]
    fn put_address(&mut self, form: u8, id: Id, slot: Slot) {
        let whose = match id {
            _ if id == self.source => OF_SOURCE,
            _ if Some(id) == self.target => OF_TARGET,
            _ => OF_OTHER,
        };
        let is_short = slot.field < LONG_SLOT.into() && slot.index.is_none();
        self.bytes.push(form | whose | if is_short { slot.field as u8 } else { LONG_SLOT });
        if whose == OF_OTHER {
            self.bytes.put_id(id);
        }
        if !is_short {
            self.bytes.put_unsigned(slot.field.into());
            self.bytes.put_index(slot.index);
        }
    }
}
