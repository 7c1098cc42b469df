//! One recorded tick, as tools read it.

use std::borrow::Cow;

use super::decode::{self, Event, Events};
use crate::{
    Id, Result, Schema, Seat, Slot, SpawnKey, Value,
    codec::{Cursor, Malformed, Put},
};

/// What one tick took in and did, from a [`Replay`](crate::Replay) or a live
/// [`Simulation`](crate::Simulation).
#[derive(Clone, Debug)]
pub struct TickRecord<'a> {
    pub(crate) tick: u64,
    pub(crate) hash: u64,
    pub(crate) inputs: Cow<'a, [(Seat, String)]>,
    pub(crate) journal: &'a [u8],
}

impl<'a> TickRecord<'a> {
    /// The tick's number, from 1.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The state hash after it.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The inputs that it took, in the game's notation.
    pub fn inputs(&self) -> &[(Seat, String)] {
        &self.inputs
    }

    pub(crate) fn input_texts(&self) -> Vec<&str> {
        self.inputs.iter().map(|(_, input)| input.as_str()).collect()
    }

    /// Every cause with the changes it made, in the order they were merged. Empty unless causes
    /// were kept.
    pub fn deeds<'s>(&'s self, schema: &'s Schema) -> Result<Vec<Deed<'s>>> {
        let mut deeds: Vec<Deed> = Vec::new();
        for event in self.events(schema) {
            match event? {
                Event::Cause { source, skill, target, rolls } => {
                    let mut deed = Deed::new(source, skill, target);
                    decode::details(rolls, &mut deed)?;
                    deeds.push(deed);
                }
                Event::Change(change) => {
                    deeds
                        .last_mut()
                        .ok_or(Malformed("a change has no cause"))?
                        .changes
                        .push(change);
                }
            }
        }
        Ok(deeds)
    }

    pub(crate) fn events<'s>(&'s self, schema: &'s Schema) -> Events<'s> {
        Events::new(self.journal, schema)
    }

    pub(crate) fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.put_fixed(self.hash);
        bytes.put_unsigned(self.inputs.len() as u64);
        for (seat, input) in self.inputs() {
            bytes.put_unsigned(seat.0.into());
            bytes.put_bytes(input.as_bytes());
        }
        bytes.put_bytes(self.journal);
    }

    pub(crate) fn decode(tick: u64, cursor: &mut Cursor<'a>) -> Result<Self, Malformed> {
        let hash = cursor.fixed()?;
        let inputs = (0..cursor.unsigned::<u32>()?)
            .map(|_| Ok((Seat(cursor.unsigned()?), cursor.text()?.to_owned())))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(Self { tick, hash, inputs: inputs.into(), journal: cursor.bytes()? })
    }
}

/// A recorded [`Cause`](crate::Cause), and what came of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deed<'a> {
    /// Who did it.
    pub source: Id,
    /// The name of the skill.
    pub skill: &'a str,
    /// Whom it was aimed at.
    pub target: Option<Id>,
    /// The dice, in the order rolled.
    pub rolls: Vec<Roll>,
    /// What the skill [noted](crate::Action::note) about itself.
    pub notes: Vec<(&'a str, i64)>,
    /// What it changed; nothing, for a miss.
    pub changes: Vec<Change<'a>>,
}

impl<'a> Deed<'a> {
    pub(super) fn new(source: Id, skill: &'a str, target: Option<Id>) -> Self {
        Self { source, skill, target, rolls: Vec::new(), notes: Vec::new(), changes: Vec::new() }
    }
}

/// One die that was rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    /// How many faces it had.
    pub sides: u32,
    /// The face that came up, from 1.
    pub value: u32,
}

/// One change to the state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change<'a> {
    /// A number went up or down.
    Add {
        /// The entity.
        id: Id,
        /// The field.
        slot: Slot,
        /// After minus before.
        delta: i64,
    },
    /// Any other value was replaced, or a field came or went.
    Set {
        /// The entity.
        id: Id,
        /// The field.
        slot: Slot,
        /// The new value; `None` if the field is gone.
        value: Option<Value<'a>>,
    },
    /// An entity came to be. Its fields follow, as `Set`s.
    Spawn {
        /// The entity.
        id: Id,
        /// The key of its dice.
        key: SpawnKey,
    },
    /// An entity was removed.
    Remove {
        /// The entity.
        id: Id,
    },
}
