//! What takes a snapshot back by one tick.

use super::{Row, Slot, Snapshot, Value};
use crate::{Change, Id, Result, TickRecord, journal::Event};

/// All that a tick overwrites, as it was before.
pub(crate) struct Undo {
    values: Vec<(Id, Slot, Option<Value<'static>>)>,
    /// `None` for an entity that the tick spawns.
    rows: Vec<(Id, Option<Row>)>,
    tick: u64,
    seed: u64,
    next_id: u32,
}

impl Undo {
    pub(crate) fn of(before: &Snapshot, record: &TickRecord) -> Result<Self> {
        let (mut values, mut rows) = (Vec::<(Id, Slot, _)>::new(), Vec::new());
        let mut latest: Option<(Id, Option<&Row>)> = None;
        for event in record.events(&before.schema) {
            let Event::Change(change) = event? else { continue };
            match change {
                Change::Add { id, slot, .. } | Change::Set { id, slot, .. } => {
                    if values.last().is_some_and(|last| (last.0, last.1) == (id, slot)) {
                        continue;
                    }
                    latest = latest.filter(|latest| latest.0 == id);
                    if let (_, Some(row)) = latest.get_or_insert_with(|| (id, before.rows.get(&id)))
                    {
                        let found = row.cells.binary_search_by_key(&slot, |(slot, _)| *slot);
                        values.push((id, slot, found.ok().map(|at| row.cells[at].1.clone())));
                    }
                }
                Change::Spawn { id, .. } | Change::Remove { id } => {
                    rows.push((id, before.rows.get(&id).cloned()));
                }
            }
        }
        values.shrink_to_fit();
        Ok(Self { values, rows, tick: before.tick, seed: before.seed, next_id: before.next_id })
    }

    /// Takes the state after the tick back to the one before it.
    pub(crate) fn apply(&self, state: &mut Snapshot) {
        // Backward, a list that grew shrinks from its end.
        for run in self.values.chunk_by(|a, b| a.0 == b.0).rev() {
            if let Some(row) = state.rows.get_mut(&run[0].0) {
                run.iter().rev().for_each(|(_, slot, value)| row.set(*slot, value.clone()));
            }
        }
        for (id, row) in &self.rows {
            match row {
                Some(row) => state.rows.insert(*id, row.clone()),
                None => state.rows.remove(id),
            };
        }
        (state.tick, state.seed, state.next_id) = (self.tick, self.seed, self.next_id);
        state.outcome = None;
    }

    /// About how many bytes it takes.
    pub(crate) fn weight(&self) -> usize {
        let text = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
        let texts: usize = self.values.iter().filter_map(|entry| entry.2.as_ref()).map(text).sum();
        let rows = self.rows.iter().filter_map(|(_, row)| row.as_ref());
        let rows: usize = rows.map(|row| size_of_val(&row.cells[..])).sum();
        size_of_val(&self.values[..]) + size_of_val(&self.rows[..]) + texts + rows
    }
}
