//! The part of a data folder that scenarios read: a small file for each monster, and a list of them.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use tickwright_battle::bestiary::{FOLDER, INDEX, files};
use tickwright_core::Result;

use super::{entry, fighter};
use crate::{console::masked, model::Compendium, store::cannot};

/// Every monster's file, in a folder under a temporary name. Dropped, it is deleted.
pub(crate) struct Fighters {
    draft: TempDir,
    path: PathBuf,
}

impl Fighters {
    pub(crate) fn write(data: &Path, compendium: &Compendium) -> Result<Self> {
        let path = data.join(FOLDER);
        let write = || {
            let draft = tempfile::Builder::new().suffix(".partial").tempdir_in(data)?;
            fs::create_dir(draft.path().join(FOLDER))?;
            for (file, text) in contents(compendium) {
                fs::write(draft.path().join(file), text)?;
            }
            Ok(draft)
        };
        let draft = write().map_err(|cause| cannot("write", &path, &cause))?;
        Ok(Self { draft, path })
    }

    /// Takes the place of the folder that was there.
    pub(crate) fn publish(self) -> Result<()> {
        let swap = || {
            match fs::rename(&self.path, self.draft.path().join("old")) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                _ => {}
            }
            fs::rename(self.draft.path().join(FOLDER), &self.path)
        };
        swap().map_err(|cause| cannot("write", &self.path, &cause))
    }
}

fn contents(compendium: &Compendium) -> Vec<(String, String)> {
    let monsters = &compendium.monsters;
    let entries = Vec::from_iter(
        monsters
            .iter()
            .map(|monster| fighter::entry(monster).map(|entry| entry::written(&entry, 2) + "\n")),
    );
    let mut index = String::new();
    for (monster, entry) in monsters.iter().zip(&entries) {
        let why = entry.as_ref().err().map_or(String::new(), |why| format!("\t{why}"));
        index.extend(monster.all_names().map(|name| format!("{}{why}\n", masked(name))));
    }
    // As in `Compendium::monster`: own names first, then aliases, then the words in any order.
    let able = || monsters.iter().enumerate().filter(|(number, _)| entries[*number].is_ok());
    let own = able().map(|(number, monster)| (files(&monster.name), number));
    let aliases = able()
        .flat_map(|(number, monster)| monster.aliases.iter().map(move |it| (files(it), number)));
    let names = Vec::from_iter(own.chain(aliases));
    let mut owners = BTreeMap::new();
    for spelling in [0, 1] {
        for (files, number) in &names {
            owners.entry(&files[spelling]).or_insert(*number);
        }
    }
    // The second file is tried when the first is missing, so most names need only that.
    for ([in_order, sorted], _) in names.iter().filter(|([first, second], _)| first != second) {
        if owners.get(in_order) == owners.get(sorted) {
            owners.remove(in_order);
        }
    }
    let texts = owners
        .into_iter()
        .filter_map(|(file, number)| Some((file.clone(), entries[number].clone().ok()?)));
    texts.chain([(INDEX.to_owned(), index)]).collect()
}
