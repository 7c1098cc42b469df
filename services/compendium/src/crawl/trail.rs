//! Which page led to which, to tell a long index from a calendar that has no end.

use std::collections::{HashMap, HashSet};

use super::journal::Entry;
use crate::read::Page;

/// Links are followed through this many pages in a row that lead to nothing new.
pub(super) const BARREN_PAGES_MAX: usize = 20;

struct Step {
    /// The step on which its address was first seen.
    from: Option<usize>,
    /// Whether it held a new name, or any page that was found through it did.
    is_fruitful: bool,
}

pub(super) struct Trail {
    /// Every address that is or was in the queue, with the step on which it was first seen.
    known: HashMap<String, Option<usize>>,
    steps: Vec<Step>,
    /// Of all spells and monsters so far.
    names: HashSet<String>,
}

impl Trail {
    pub(super) fn new(start: String) -> Self {
        Self { known: HashMap::from([(start, None)]), steps: Vec::new(), names: HashSet::new() }
    }

    pub(super) fn knows(&self, address: &str) -> bool {
        self.known.contains_key(address)
    }

    pub(super) fn addresses(&self) -> usize {
        self.known.len()
    }

    /// Whether this page ends too long a run of pages that have led to no new name.
    pub(super) fn is_barren(&self, entry: &Entry) -> bool {
        let earlier = std::iter::successors(self.origin(entry), |&step| self.steps[step].from);
        let mut barren = earlier.take_while(|&step| !self.steps[step].is_fruitful);
        !self.has_new_name(entry) && barren.nth(BARREN_PAGES_MAX - 2).is_some()
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        let own = Some(self.steps.len());
        self.steps.push(Step { from: self.origin(entry), is_fruitful: false });
        let mut next = own.filter(|_| self.has_new_name(entry));
        while let Some(step) = next.map(|at| &mut self.steps[at]).filter(|it| !it.is_fruitful) {
            (step.is_fruitful, next) = (true, step.from);
        }
        self.names.extend(entry.page.iter().flat_map(Page::names).cloned());
        self.known.extend(entry.found.iter().map(|address| (address.clone(), own)));
    }

    fn origin(&self, entry: &Entry) -> Option<usize> {
        *self.known.get(entry.chain.first()?)?
    }

    fn has_new_name(&self, entry: &Entry) -> bool {
        entry.page.iter().flat_map(Page::names).any(|name| !self.names.contains(name))
    }
}
