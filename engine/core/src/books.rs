//! What the ledger keeps while a run is tracked: the running hash and the journal.

use crate::{Cause, Id, Kind, Schema, Slot, Value, journal::Journal};

/// How much a simulation notes while it runs. The state is the same in every mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tracking {
    /// Nothing: the fastest. A hash is computed in full when it is asked for.
    #[default]
    Off,
    /// The inputs and a running hash.
    Hashes,
    /// Those, and every change with its cause.
    Causes,
}

#[derive(Default)]
pub(crate) struct Books {
    pub(crate) tracking: Tracking,
    /// The sum of every entity's terms, but for `streak`.
    entity_hash: u64,
    streak: Option<Streak>,
    pub(crate) journal: Journal,
    /// How many edits this tick made: a measure of work that needs no clock.
    pub(crate) edits: u64,
}

/// Changes in a row to one number, as when a crowd strikes one target. The hash needs only the ends.
#[derive(Clone, Copy)]
struct Streak {
    id: Id,
    slot: Slot,
    first: i64,
    last: i64,
}

impl Streak {
    #[inline(always)]
    fn change_of_hash(self, schema: &Schema) -> u64 {
        let address = schema.address(self.id, self.slot);
        address.term(&Value::Int(self.last)).wrapping_sub(address.term(&Value::Int(self.first)))
    }
}

impl Books {
    /// Starts from a hash that was computed in full.
    pub(crate) fn restart(&mut self, entity_hash: u64) {
        (self.entity_hash, self.streak) = (entity_hash, None);
        self.journal.clear();
    }

    pub(crate) fn entity_hash(&self, schema: &Schema) -> u64 {
        self.entity_hash.wrapping_add(self.streak.map_or(0, |streak| streak.change_of_hash(schema)))
    }

    #[inline(always)]
    pub(crate) fn add_term(&mut self, term: u64) {
        self.entity_hash = self.entity_hash.wrapping_add(term);
    }

    #[inline(always)]
    pub(crate) fn open(&mut self, cause: &Cause) {
        self.edits = self.edits.wrapping_add(1);
        if self.tracking == Tracking::Causes {
            self.journal.cause(cause);
        }
    }

    /// Moves the hash, and notes the change in the journal.
    #[inline(always)]
    pub(crate) fn enter(
        &mut self,
        schema: &Schema,
        id: Id,
        slot: Slot,
        before: Option<&Value>,
        after: Option<&Value>,
    ) {
        if let (Some(&Value::Int(before)), Some(&Value::Int(after))) = (before, after) {
            self.move_number(schema, Streak { id, slot, first: before, last: after });
            if self.tracking == Tracking::Causes && schema.kind(slot) == Kind::Number {
                return self.journal.add(id, slot, after.wrapping_sub(before));
            }
        } else {
            let address = schema.address(id, slot);
            let term = |value: Option<&Value>| value.map_or(0, |value| address.term(value));
            self.add_term(term(after).wrapping_sub(term(before)));
        }
        if self.tracking == Tracking::Causes {
            self.journal.set(id, slot, after);
        }
    }

    #[inline(always)]
    fn move_number(&mut self, schema: &Schema, next: Streak) {
        match &mut self.streak {
            Some(streak)
                if (streak.id, streak.slot, streak.last) == (next.id, next.slot, next.first) =>
            {
                streak.last = next.last
            }
            streak => {
                if let Some(ended) = streak.replace(next) {
                    self.add_term(ended.change_of_hash(schema));
                }
            }
        }
    }
}
