//! Finds the parts of a checkpoint's JSON.

use std::collections::BTreeMap;

use serde_json::Value as Tree;

use super::join;

/// Where a table or a function keeps a value.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Name(&'a str),
    /// From 1.
    Item(usize),
    /// Its place in `$entries`, and the key.
    Entry(usize, &'a Tree),
}

impl Key<'_> {
    pub(super) fn path_in(self, path: &str) -> String {
        match self {
            Self::Name(name) => join(path, name),
            Self::Item(at) => format!("{path}/{at}"),
            Self::Entry(at, _) => format!("{path}/${at}"),
        }
    }

    /// The same for a list's item and for an entry with that number.
    pub(super) fn text(self) -> String {
        match self {
            Self::Name(name) => Tree::from(name).to_string(),
            Self::Item(at) => at.to_string(),
            Self::Entry(_, key) => key.to_string(),
        }
    }
}

pub(super) fn marked<'a>(tree: &'a Tree, mark: &str) -> Option<&'a str> {
    tree.get(mark)?.as_str()
}

pub(super) fn is_table(tree: &Tree) -> bool {
    let others = ["$function", "$same", "$library", "$number", "$bytes"];
    tree.is_array() || (tree.is_object() && others.iter().all(|mark| tree.get(mark).is_none()))
}

/// What a table holds or a function uses, in the order in which it was saved.
pub(super) fn members(tree: &Tree) -> impl Iterator<Item = (Key<'_>, &Tree)> {
    let items = tree.as_array().into_iter().flatten().zip(1..);
    let named = tree.as_object().into_iter().flatten().filter(|(name, _)| !name.starts_with('$'));
    let entries = tree["$entries"].as_array().into_iter().flatten().enumerate();
    (items.map(|(item, at)| (Key::Item(at), item)))
        .chain(named.map(|(name, tree)| (Key::Name(name), tree)))
        .chain(entries.map(|(at, entry)| (Key::Entry(at, &entry[0]), &entry[1])))
}

/// The first mention of each table, by path, and of each function, by name.
#[derive(Default)]
pub(super) struct Outline<'a> {
    tables: BTreeMap<String, &'a Tree>,
    functions: BTreeMap<&'a str, &'a Tree>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(root: &'a Tree) -> Self {
        let mut outline = Self::default();
        outline.visit(root, String::new());
        outline
    }

    fn visit(&mut self, tree: &'a Tree, path: String) {
        members(tree).for_each(|(key, member)| self.visit(member, key.path_in(&path)));
        if let Some(metatable) = tree.get("$metatable") {
            self.visit(metatable, format!("{path}/$metatable"));
        }
        if is_table(tree) {
            self.tables.insert(path, tree);
        } else if let Some(name) = marked(tree, "$function")
            && members(tree).next().is_some()
        {
            self.functions.insert(name, tree);
        }
    }

    /// The table that `$same` stands for; anything else as it is.
    pub(super) fn resolve(&self, tree: &'a Tree) -> &'a Tree {
        marked(tree, "$same").and_then(|path| self.tables.get(path).copied()).unwrap_or(tree)
    }

    pub(super) fn local(&self, function: &str, name: &str) -> Option<&'a Tree> {
        self.functions.get(function)?.get(name)
    }
}
