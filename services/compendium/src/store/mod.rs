//! The data folder.

use std::path::Path;

use tickwright_core::{Problem, Result};

use crate::model::Compendium;

/// The files that are worked out from the records, and written whenever those are.
const DERIVED: &[Derived] = &[
    // One to a line.
];

/// A file of the data folder that is worked out from the records.
pub(crate) struct Derived {
    /// Its name in the folder.
    pub file: &'static str,
    pub build: fn(&Compendium) -> Vec<u8>,
}

/// An open data folder, or the sample.
pub(crate) struct Store {
    pub compendium: Compendium,
}

impl Store {
    /// Opens `folder`; without one, the built-in sample.
    pub(crate) fn open(folder: Option<&Path>) -> Result<Self> {
        match folder {
            Some(folder) => Err(Problem::new("no compendium").in_file(folder.display()).into()),
            None => Ok(Self { compendium: Compendium::default() }),
        }
    }

    /// The stored file if it was written with these very records, and otherwise built anew.
    pub(crate) fn derived(&self, derived: &Derived) -> Vec<u8> {
        (derived.build)(&self.compendium)
    }
}
