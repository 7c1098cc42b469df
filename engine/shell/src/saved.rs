//! The shell's state as text, laid out so that a line changes as little of it as it can.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};

use crate::{
    Access, Error, Shell,
    limits::HISTORY_LINES,
    shell::checked,
    tree::{self, Node, Tree},
};

/// All of a [`Shell`]'s state. A file or a line of history keeps its slot for as long as it lasts,
/// a free slot is empty, and the lists never shrink.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Saved {
    /// The current folder.
    pub folder: String,
    /// Where `cd -` leads.
    pub previous_folder: String,
    /// `$?`.
    pub status: u8,
    /// A ring of lines, each after its number and a space.
    pub history: Vec<String>,
    /// One slot a file or folder: `d` (folder), `f` (text) or `b` (base64); `w`, `r` or `p` for its
    /// access; a space and its path; then, for a file, a line feed and its contents.
    pub files: Vec<String>,
}

fn encode(path: &str, node: &Node) -> String {
    let access = match node.access {
        Access::Writable => 'w',
        Access::ReadOnly => 'r',
        Access::Private => 'p',
    };
    match node.bytes.as_deref().map(|bytes| (bytes, str::from_utf8(bytes))) {
        None => format!("d{access} {path}"),
        Some((_, Ok(text))) => format!("f{access} {path}\n{text}"),
        Some((bytes, Err(_))) => format!("b{access} {path}\n{}", STANDARD.encode(bytes)),
    }
}

/// A slot's two letters, path and contents.
fn split(slot: &str) -> Option<(&str, &str, &str)> {
    let (letters, rest) = slot.split_once(' ')?;
    let (path, contents) = rest.split_once('\n').unwrap_or((rest, ""));
    Some((letters, path, contents))
}

fn decode(slot: &str) -> Option<(&str, Node)> {
    let (letters, path, contents) = split(slot)?;
    let (kind, access) = letters.split_at_checked(1)?;
    let access = match access {
        "w" => Access::Writable,
        "r" => Access::ReadOnly,
        "p" => Access::Private,
        _ => return None,
    };
    let node = match kind {
        "d" => Node::folder(access),
        "f" => Node::file(contents.into(), access),
        "b" => Node::file(STANDARD.decode(contents).ok()?, access),
        _ => return None,
    };
    Some((checked(path).ok()?, node))
}

impl Shell {
    /// The shell that was saved. A [`Saved`] that was never saved into gives a new one.
    pub fn load(home: &str, saved: &Saved) -> Result<Self, Error> {
        let mut shell = Self::new(home)?;
        if *saved == Saved::default() {
            return Ok(shell);
        }
        let damaged = |what: String| Error(format!("the shell's saved state is damaged: {what}"));
        let used = |(_, slot): &(usize, &String)| !slot.is_empty();

        shell.tree = Tree::default();
        for (index, slot) in saved.files.iter().enumerate().filter(used) {
            let (path, node) = decode(slot).ok_or_else(|| damaged(format!("file {index}")))?;
            shell.tree.put(path.to_owned(), node);
        }
        let folders = shell.tree.all().map(|(path, _)| tree::parent(path));
        if let Some(lost) = folders.chain([&*saved.folder]).find(|f| !shell.tree.is_folder(f)) {
            return Err(damaged(format!("there is no folder {lost:?}")));
        }

        let mut history = BTreeMap::new();
        for (index, slot) in saved.history.iter().enumerate().filter(used) {
            let (number, line) = slot
                .split_once(' ')
                .and_then(|(number, line)| Some((number.parse::<u32>().ok()?, line)))
                .ok_or_else(|| damaged(format!("history {index}")))?;
            history.insert(number, line);
        }
        shell.forgotten = history.keys().next().map_or(0, |first| first.saturating_sub(1).into());
        history.into_values().for_each(|line| shell.remember(line));

        shell.folder.clone_from(&saved.folder);
        shell.previous_folder.clone_from(&saved.previous_folder);
        shell.status = saved.status;
        Ok(shell)
    }

    /// Brings `saved` up to date. The slots of what has not changed stay as they are.
    pub fn save(&self, saved: &mut Saved) {
        saved.folder.clone_from(&self.folder);
        saved.previous_folder.clone_from(&self.previous_folder);
        saved.status = self.status;

        saved.history.iter_mut().for_each(String::clear);
        for (before, line) in (self.forgotten..).zip(&self.history) {
            let slot = (before % HISTORY_LINES as u64) as usize;
            saved.history.resize(saved.history.len().max(slot + 1), String::new());
            saved.history[slot] = format!("{} {line}", before + 1);
        }

        let mut unplaced: BTreeMap<&str, &Node> =
            self.tree.all().map(|(path, node)| (path.as_str(), node)).collect();
        for slot in &mut saved.files {
            let kept = split(slot).and_then(|(_, path, _)| unplaced.remove_entry(path));
            *slot = kept.map(|(path, node)| encode(path, node)).unwrap_or_default();
        }
        let mut new = unplaced.into_iter().map(|(path, node)| encode(path, node));
        for (slot, text) in saved.files.iter_mut().filter(|slot| slot.is_empty()).zip(&mut new) {
            *slot = text;
        }
        saved.files.extend(new);
    }
}
