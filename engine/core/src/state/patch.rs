//! A state stored as its differences from a base: from nothing for tick 0 and for snapshots, and
//! from tick 0 for keyframes. Both sides are streamed, so a million entities are never copied.

use std::mem;

use super::{Cell, Row, Schema, Slot, Snapshot, Value, changed_cells};
use crate::{
    Id, SpawnKey,
    codec::{Cursor, Malformed, Put},
};

const REMOVED: u8 = 0;
const CHANGED: u8 = 1;
const ADDED: u8 = 2;

/// Encodes rows, which must be pushed in id order.
pub(crate) struct Writer<'a> {
    bytes: Vec<u8>,
    /// The base's rows after `base_id`.
    base: Cursor<'a>,
    base_id: Option<Id>,
    base_row: Row,
}

impl<'a> Writer<'a> {
    /// `base` is a patch that this type wrote against nothing.
    pub(crate) fn new(next_id: u32, base: Option<&'a [u8]>) -> Self {
        let mut bytes = Vec::new();
        bytes.put_fixed(next_id.into());
        let base = Cursor(base.map_or(&[], |base| &base[bytes.len()..]));
        let mut writer = Self { bytes, base, base_id: None, base_row: Row::default() };
        writer.next_base_row();
        writer
    }

    pub(crate) fn push(&mut self, id: Id, row: &Row) {
        self.remove_base_rows(Some(id));
        if self.base_id != Some(id) {
            self.put_head(id, ADDED);
            self.bytes.put_fixed(row.key.bits());
            row.cells
                .iter()
                .for_each(|(slot, value)| put_cell(&mut self.bytes, *slot, Some(value)));
            return self.bytes.push(0);
        }
        if self.base_row.cells != row.cells {
            self.put_head(id, CHANGED);
            changed_cells(&self.base_row.cells, &row.cells)
                .for_each(|(slot, _, after)| put_cell(&mut self.bytes, slot, after));
            self.bytes.push(0);
        }
        self.next_base_row();
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.remove_base_rows(None);
        self.bytes
    }

    fn remove_base_rows(&mut self, before: Option<Id>) {
        while let Some(id) = self.base_id.filter(|&id| before.is_none_or(|before| id < before)) {
            self.put_head(id, REMOVED);
            self.next_base_row();
        }
    }

    fn put_head(&mut self, id: Id, tag: u8) {
        self.bytes.put_id(id);
        self.bytes.push(tag);
    }

    fn next_base_row(&mut self) {
        let mut read = || {
            if self.base.is_empty() {
                return Ok(None);
            }
            let id = self.base.id()?;
            self.base.take(1 + size_of::<SpawnKey>())?;
            self.base_row.cells.clear();
            while let Some((slot, value)) = next_cell(&mut self.base)? {
                self.base_row.cells.extend(value.map(|value| (slot, value.into_owned())));
            }
            Ok::<_, Malformed>(Some(id))
        };
        self.base_id = read().expect("the base was written by this type");
    }
}

fn put_cell(bytes: &mut Vec<u8>, slot: Slot, value: Option<&Value>) {
    bytes.put_unsigned(u64::from(slot.field) + 1);
    bytes.put_index(slot.index);
    bytes.put_value(value);
}

fn next_cell<'a>(cursor: &mut Cursor<'a>) -> Result<Option<(Slot, Option<Value<'a>>)>, Malformed> {
    let Some(field) = cursor.unsigned::<u16>()?.checked_sub(1) else { return Ok(None) };
    Ok(Some((Slot { field, index: cursor.index()? }, cursor.value()?)))
}

/// Refuses a stored slot that the schema lacks, so that later code can index by it.
#[inline]
pub(crate) fn known_slot(schema: &Schema, slot: Slot) -> Result<Slot, Malformed> {
    let known = usize::from(slot.field) < schema.fields().len();
    known.then_some(slot).ok_or(Malformed("a field is not in the schema"))
}

/// Turns a patch's base into the state that it describes.
pub(crate) fn apply(snapshot: &mut Snapshot, patch: &[u8]) -> Result<(), Malformed> {
    let mut cursor = Cursor(patch);
    snapshot.next_id = cursor.fixed()?.try_into().map_err(|_| Malformed("too many ids"))?;
    let (mut cells_before, mut spare, mut added) = (0, Vec::new(), Vec::new());
    while !cursor.is_empty() {
        let id = cursor.id()?;
        let row = match cursor.byte()? {
            REMOVED => {
                snapshot.rows.remove(&id);
                continue;
            }
            CHANGED => snapshot.rows.get_mut(&id),
            ADDED if id.number() < snapshot.next_id || id == Id::WORLD => {
                // Neighbours are mostly alike, which makes this a tight guess.
                let row = Row {
                    key: SpawnKey::from_bits(cursor.fixed()?),
                    cells: Vec::with_capacity(cells_before),
                };
                Some(&mut added.push_mut((id, row)).1)
            }
            _ => None,
        };
        let row = row.ok_or(Malformed("an entity's record makes no sense"))?;
        merge_cells(row, &mut cursor, &snapshot.schema, &mut spare)?;
        cells_before = row.cells.len().min(64);
    }
    // A tree is built from a sorted list much faster than row by row.
    snapshot.rows.append(&mut added.into_iter().collect());
    Ok(())
}

/// Both are in slot order, so one pass does it. `spare` is working memory, and is left empty.
fn merge_cells(
    row: &mut Row,
    cursor: &mut Cursor,
    schema: &Schema,
    spare: &mut Vec<Cell>,
) -> Result<(), Malformed> {
    spare.append(&mut row.cells);
    let (mut old, mut next_place) = (spare.drain(..).peekable(), 0);
    // Passing a cell through `next_cell`'s result makes the processor wait for its own stores.
    while let Some(field) = cursor.unsigned::<u16>()?.checked_sub(1) {
        let slot = Slot { field, index: cursor.index()? };
        known_slot(schema, slot)?;
        let place = slot.place();
        if place < mem::replace(&mut next_place, place + 1) {
            return Err(Malformed("an entity's fields are out of order"));
        }
        while let Some(kept) = old.next_if(|(kept, _)| kept.place() < place) {
            row.cells.push(kept);
        }
        old.next_if(|(replaced, _)| *replaced == slot);
        match cursor.value()? {
            Some(Value::Int(number)) => row.cells.push((slot, Value::Int(number))),
            other => row.cells.extend(other.map(|value| (slot, value.into_owned()))),
        }
    }
    row.cells.extend(old);
    Ok(())
}
