//! A sorted dictionary of values, each with the records that have it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{near::starting_with, set::Postings};

#[derive(Deserialize, Serialize)]
pub(super) struct Terms {
    pub(super) values: Vec<String>,
    pub(super) postings: Vec<Postings>,
}

impl Terms {
    /// Of each record's values, the records in name order.
    pub(super) fn new<V: IntoIterator<Item: AsRef<str>>>(
        records: impl ExactSizeIterator<Item = V>,
    ) -> Self {
        let (count, mut members) = (records.len(), BTreeMap::<String, Vec<u32>>::new());
        for (record, values) in (0..).zip(records) {
            for value in values {
                match members.get_mut(value.as_ref()) {
                    Some(members) => members.push(record),
                    None => drop(members.insert(value.as_ref().to_owned(), vec![record])),
                }
            }
        }
        let packed =
            members.into_iter().map(|(value, members)| (value, Postings::new(members, count)));
        let (values, postings) = packed.unzip();
        Self { values, postings }
    }

    pub(super) fn position(&self, value: &str) -> Option<usize> {
        self.values.binary_search_by(|known| known.as_str().cmp(value)).ok()
    }

    pub(super) fn get(&self, value: &str) -> Option<&Postings> {
        self.position(value).map(|at| &self.postings[at])
    }

    pub(super) fn starting_with(&self, prefix: &str) -> &[Postings] {
        &self.postings[starting_with(&self.values, prefix)]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Postings)> {
        self.values.iter().map(String::as_str).zip(&self.postings)
    }
}
