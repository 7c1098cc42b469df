//! A field with many values, addressed as `name.index`.

use std::ops::Deref;

use super::{Field, FieldInfo, Scalar, Slot, Value};

/// A growable array in the state. It reads like a slice, and notes its own writes, so that a
/// recorded edit costs by the items changed, not by the list's length.
///
/// Tools see the field `name` as the length, and `name.17` as an item.
#[derive(Clone, Debug, Default)]
pub struct List<T> {
    items: Vec<T>,
    /// What the edit in progress has overwritten, oldest first; used only while `watched`.
    overwritten: Vec<(u32, T)>,
    watched: bool,
}

impl<T: Scalar> List<T> {
    /// Replaces one item.
    ///
    /// # Panics
    /// If `index` is past the end.
    #[inline]
    pub fn set(&mut self, index: usize, item: T) {
        let before = std::mem::replace(&mut self.items[index], item);
        if self.watched {
            self.overwritten.push((index as u32, before));
        }
    }

    /// Adds an item at the end.
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Drops the items from `length` on.
    pub fn truncate(&mut self, length: usize) {
        if self.watched && length < self.items.len() {
            self.overwritten.extend((length as u32..).zip(self.items.drain(length..)));
        }
        self.items.truncate(length);
    }

    /// Replaces all the items. Inside an edit use this, never `=`, which would lose the notes.
    pub fn assign(&mut self, items: impl IntoIterator<Item = T>) {
        self.truncate(0);
        self.items.extend(items);
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: Vec::from_iter(items), overwritten: Vec::new(), watched: false }
    }
}

fn length_value(length: usize) -> Value<'static> {
    Value::Int(length as i64)
}

impl<T: Scalar> Field for List<T> {
    type Mark = usize;

    fn describe(&self, name: &str) -> FieldInfo {
        FieldInfo::new(name, T::KIND, true)
    }

    #[inline]
    fn visit(&self, field: u16, visitor: &mut impl FnMut(Slot, Value)) {
        visitor(Slot { field, index: None }, length_value(self.len()));
        for (index, item) in self.iter().enumerate() {
            visitor(Slot { field, index: Some(index as u32) }, item.to_value());
        }
    }

    fn read(&self, index: Option<u32>) -> Option<Value<'_>> {
        match index {
            Some(index) => self.items.get(index as usize).map(T::to_value),
            None => Some(length_value(self.len())),
        }
    }

    fn mark(&mut self) -> usize {
        self.watched = true;
        self.len()
    }

    fn report(
        &mut self,
        field: u16,
        old_length: usize,
        report: &mut impl FnMut(Slot, Option<Value>, Option<Value>),
    ) {
        assert!(self.watched, "a `List` was replaced inside an edit; use `List::assign`");
        self.watched = false;
        if old_length != self.len() {
            let (before, after) = (length_value(old_length), length_value(self.len()));
            report(Slot { field, index: None }, Some(before), Some(after));
        }
        if self.overwritten.len() > 1 {
            // The sort is stable, so each index keeps its oldest value.
            self.overwritten.sort_by_key(|(index, _)| *index);
            self.overwritten.dedup_by_key(|(index, _)| *index);
        }
        for (index, before) in self.overwritten.drain(..) {
            let after = self.items.get(index as usize);
            if (index as usize) < old_length && after != Some(&before) {
                report(
                    Slot { field, index: Some(index) },
                    Some(before.to_value()),
                    after.map(T::to_value),
                );
            }
        }
        for (index, item) in self.iter().enumerate().skip(old_length) {
            report(Slot { field, index: Some(index as u32) }, None, Some(item.to_value()));
        }
    }

    /// The length comes first, but only items that follow make room: a stored length is not trusted.
    fn load(&mut self, index: Option<u32>, value: &Value) -> bool {
        let Some(index) = index else {
            self.items.clear();
            return true;
        };
        let item = T::from_value(value).filter(|_| index as usize == self.len());
        item.map(|item| self.items.push(item)).is_some()
    }
}
