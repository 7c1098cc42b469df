//! Reads the journal.

use super::*;
use crate::{
    Id, Schema, Slot, SpawnKey,
    codec::{Cursor, Malformed},
    state::patch::known_slot,
};

pub(crate) enum Event<'a> {
    Cause { source: Id, skill: &'a str, target: Option<Id>, rolls: &'a [u8] },
    Change(Change<'a>),
}

pub(crate) struct Events<'a> {
    cursor: Cursor<'a>,
    schema: &'a Schema,
    skills: Vec<&'a str>,
    source: Id,
    skill: &'a str,
    target: Option<Id>,
}

impl<'a> Events<'a> {
    pub(super) fn new(bytes: &'a [u8], schema: &'a Schema) -> Self {
        Self {
            cursor: Cursor(bytes),
            schema,
            skills: Vec::new(),
            source: Id::default(),
            skill: "",
            target: None,
        }
    }

    fn cause(&mut self, flags: u8) -> Result<Event<'a>, Malformed> {
        let step = if flags & NEXT_SOURCE != 0 { 1 } else { self.cursor.signed()? };
        self.source = Id::new(self.source.number().wrapping_add(step as u32));
        if flags & SAME_SKILL == 0 {
            let number: usize = self.cursor.unsigned()?;
            if number == self.skills.len() {
                self.skills.push(self.cursor.text()?);
            }
            self.skill = self.skills.get(number).ok_or(Malformed("a skill has no name"))?;
        }
        if flags & SAME_TARGET == 0 {
            self.target =
                self.cursor.unsigned::<u64>()?.checked_sub(1).map(|number| Id::new(number as u32));
        }
        let rolls = if flags & HAS_ROLLS != 0 { self.cursor.bytes()? } else { &[] };
        Ok(Event::Cause { source: self.source, skill: self.skill, target: self.target, rolls })
    }

    fn change(&mut self, tag: u8) -> Result<Change<'a>, Malformed> {
        let id = match (tag, tag & WHOSE, self.target) {
            (SPAWN, ..) => {
                return Ok(Change::Spawn {
                    id: self.cursor.id()?,
                    key: SpawnKey::from_bits(self.cursor.fixed()?),
                });
            }
            (REMOVE, ..) => return Ok(Change::Remove { id: self.cursor.id()? }),
            (_, OF_SOURCE, _) => self.source,
            (_, OF_TARGET, Some(target)) => target,
            (_, OF_OTHER, _) => self.cursor.id()?,
            _ => return Err(Malformed("a change is of no known kind")),
        };
        let slot = match tag & FIELD {
            LONG_SLOT => Slot { field: self.cursor.unsigned()?, index: self.cursor.index()? },
            field => Slot { field: field.into(), index: None },
        };
        let slot = known_slot(self.schema, slot)?;
        Ok(match tag & SET {
            0 => Change::Add { id, slot, delta: self.cursor.signed()? },
            _ => Change::Set { id, slot, value: self.cursor.value()? },
        })
    }
}

impl<'a> Iterator for Events<'a> {
    type Item = Result<Event<'a>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        let tag = self.cursor.byte().ok()?;
        Some(if tag & CAUSE != 0 { self.cause(tag) } else { self.change(tag).map(Event::Change) })
    }
}

/// The number of the first note among a cause's rolls.
pub(crate) fn first_note(bytes: &[u8]) -> Result<Option<i64>, Malformed> {
    let mut deed = Deed::new(Id::WORLD, "", None);
    details(bytes, &mut deed)?;
    Ok(deed.notes.first().map(|&(_, number)| number))
}

/// Fills in a deed's rolls and notes.
pub(super) fn details<'a>(bytes: &'a [u8], deed: &mut Deed<'a>) -> Result<(), Malformed> {
    let mut cursor = Cursor(bytes);
    while let Ok(code) = cursor.byte() {
        match code {
            NOTE => deed.notes.push((cursor.text()?, cursor.signed()?)),
            LONG_ROLL => {
                deed.rolls.push(Roll { sides: cursor.unsigned()?, value: cursor.unsigned()? })
            }
            _ => {
                let mut roll = Roll { sides: 1, value: u32::from(code) + 1 };
                while roll.value > roll.sides {
                    roll = Roll { sides: roll.sides + 1, value: roll.value - roll.sides };
                }
                deed.rolls.push(roll);
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_and_every_face_of_small_and_large_dice_round_trip() {
        let small = (1..=100).flat_map(|sides| (1..=sides).map(move |value| Roll { sides, value }));
        let faces: Vec<Roll> = small.chain([Roll { sides: u32::MAX, value: u32::MAX }]).collect();
        let mut bytes = Vec::new();
        put_note(&mut bytes, "cycle", -7);
        faces.iter().for_each(|roll| put_roll(&mut bytes, roll.sides, roll.value));
        let mut deed = Deed::new(Id::WORLD, "", None);
        details(&bytes, &mut deed).unwrap();
        assert_eq!((deed.rolls, deed.notes), (faces, vec![("cycle", -7)]));
    }
}
