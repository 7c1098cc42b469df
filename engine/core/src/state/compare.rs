//! Where two states differ.

use std::cmp::Ordering;

use super::{Cell, EntityView, Shown, Slot, Snapshot, Value};
use crate::Id;

/// One field that differs between two states.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity.
    pub entity: Id,
    /// The entity's name.
    pub name: String,
    /// The field's path. Four are not a game's own: `alive`, when only one state has the entity;
    /// `spawn_key`; and on `world`, `next_id` and `outcome`.
    pub field: String,
    /// The value in the first state.
    pub left: Shown,
    /// The value in the second.
    pub right: Shown,
}

impl Difference {
    pub(crate) fn of_world(field: &str, left: Shown, right: Shown) -> Self {
        Self {
            entity: Id::WORLD,
            name: Id::WORLD.to_string(),
            field: field.to_owned(),
            left,
            right,
        }
    }
}

/// Walks two sequences that are sorted by key, pairing the items with equal keys.
fn align<K: Ord, V>(
    left: impl Iterator<Item = (K, V)>,
    right: impl Iterator<Item = (K, V)>,
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some((left, _)), Some((right, _))) => left.cmp(right),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        match order {
            Ordering::Less => left.next().map(|(key, value)| (key, Some(value), None)),
            Ordering::Greater => right.next().map(|(key, value)| (key, None, Some(value))),
            Ordering::Equal => left
                .next()
                .map(|(key, value)| (key, Some(value), right.next().map(|(_, value)| value))),
        }
    })
}

/// The slots whose values differ between two rows of one schema.
pub(crate) fn changed_cells<'a>(
    before: &'a [Cell],
    after: &'a [Cell],
) -> impl Iterator<Item = (Slot, Option<&'a Value<'static>>, Option<&'a Value<'static>>)> {
    let pairs = |cells: &'a [Cell]| cells.iter().map(|(slot, value)| (*slot, value));
    align(pairs(before), pairs(after)).filter(|(_, before, after)| before != after)
}

impl Snapshot {
    /// Every field that differs, by entity id. Fields are matched by name, so the two may come from
    /// different versions of a game.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Difference> {
        let rows = |snapshot: &'a Self| snapshot.rows.iter().map(|(id, row)| (*id, row));
        let same_schema = self.schema.fields() == other.schema.fields();
        let next_ids = (self.next_id != other.next_id).then(|| {
            Difference::of_world(
                "next_id",
                Shown::Int(self.next_id.into()),
                Shown::Int(other.next_id.into()),
            )
        });
        align(rows(self), rows(other))
            .filter(move |(_, left, right)| !(same_schema && left == right))
            .flat_map(|(id, _, _)| self.differences_in(other, id))
            .chain(next_ids)
    }

    fn differences_in(&self, other: &Self, id: Id) -> Vec<Difference> {
        let (ours, theirs) = (self.entity(id), other.entity(id));
        let name = ours.or(theirs).map(|entity| entity.name()).unwrap_or_default();
        let difference = |field: String, left, right| Difference {
            entity: id,
            name: name.clone(),
            field,
            left,
            right,
        };
        let (Some(left), Some(right)) = (ours, theirs) else {
            return vec![difference(
                "alive".into(),
                Shown::Flag(ours.is_some()),
                Shown::Flag(theirs.is_some()),
            )];
        };
        let stored =
            |entity: EntityView, path: &str| entity.get(path).cloned().unwrap_or(Value::None);
        let shown = |snapshot: &Self, path: &str, value: &Value| {
            snapshot.schema.slot(path).map_or(Shown::None, |slot| snapshot.schema.show(slot, value))
        };
        let paths_only_right = right.fields().filter(|(path, _)| left.get(path).is_none());
        let values: Vec<_> = (left.fields().chain(paths_only_right))
            .map(|(path, _)| (stored(left, &path), stored(right, &path), path))
            .collect();
        // Two scenarios may number their labels differently. A label that alone has changed is a
        // renaming, and worth telling only beside a real difference.
        let has_changed = values.iter().any(|(left, right, _)| left != right);
        let mut found = Vec::new();
        for (left, right, path) in values.into_iter().filter(|_| has_changed) {
            let (left_shown, right_shown) =
                (shown(self, &path, &left), shown(other, &path, &right));
            // Equal codes also look different when only one side has its game to show them.
            let are_labels =
                matches!((&left_shown, &right_shown), (Shown::Text(_), Shown::Text(_)));
            if left_shown != right_shown && (left != right || are_labels) {
                found.push(difference(path, left_shown, right_shown));
            } else if left != right {
                let coded = |value: Value| {
                    Shown::Text(format!("{left_shown} (code {})", value.as_int().unwrap_or(0)))
                };
                found.push(difference(path, coded(left), coded(right)));
            }
        }
        let [left_key, right_key] = [self, other].map(|snapshot| snapshot.rows[&id].key.bits());
        if left_key != right_key {
            let hex = |key| Shown::Text(format!("{key:016x}"));
            found.push(difference("spawn_key".into(), hex(left_key), hex(right_key)));
        }
        found
    }
}
