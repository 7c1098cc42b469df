//! What a page's moments have in common.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

/// A table of JSON values, each stored once and referred to by its position.
#[derive(Default)]
pub(super) struct Shared {
    positions: HashMap<String, u32>,
    text: String,
    /// What some moment has left out.
    pub omissions: BTreeSet<String>,
}

impl Shared {
    pub fn put(&mut self, value: &impl Serialize) -> u32 {
        let next = self.positions.len() as u32;
        *self.positions.entry(to_json(value)).or_insert_with_key(|json| {
            self.text.push_str(if next == 0 { "" } else { "," });
            self.text.push_str(json);
            next
        })
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The values, with commas between them.
    pub fn finish(self) -> String {
        self.text
    }

    /// Keeps one in so many, by id, so that the same ones are kept from tick to tick.
    pub fn sampling(&mut self, count: usize, most: usize, what: &str) -> u32 {
        if count > most {
            self.omissions
                .insert(format!("only a sample of the {what} is kept, as there are over {most}"));
        }
        // An odd stride does not fall in step with two sides, or with rows of an even length.
        count.div_ceil(most) as u32 | 1
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is always JSON")
}
