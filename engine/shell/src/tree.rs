//! The file tree, with the rules and error numbers of a Linux file system.

use std::{collections::BTreeMap, ops::Bound};

use crate::limits::{MAX_DEPTH, MAX_DISK_BYTES, MAX_FILE_BYTES, MAX_FILES, MAX_NAME_BYTES};

pub(crate) const NULL: &str = "/dev/null";

/// What the player may do with a file or folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Anything, though moving or removing it also takes a writable folder around it.
    Writable,
    /// Read and copy it. It cannot be changed, moved or removed, nor a folder added to.
    ReadOnly,
    /// Only see that it is there.
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Errno {
    #[error("No such file or directory")]
    Missing,
    #[error("Not a directory")]
    NotFolder,
    #[error("Is a directory")]
    IsFolder,
    #[error("File exists")]
    Exists,
    #[error("Directory not empty")]
    NotEmpty,
    #[error("Permission denied")]
    Denied,
    #[error("Operation not permitted")]
    NotPermitted,
    #[error("Invalid argument")]
    Invalid,
    #[error("Device or resource busy")]
    Busy,
    #[error("File name too long")]
    NameTooLong,
    #[error("File too large")]
    TooLarge,
    #[error("No space left on device")]
    NoSpace,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub access: Access,
    /// `None` for a folder.
    pub bytes: Option<Vec<u8>>,
}

impl Node {
    pub fn folder(access: Access) -> Self {
        Self { access, bytes: None }
    }

    pub fn file(bytes: Vec<u8>, access: Access) -> Self {
        Self { access, bytes: Some(bytes) }
    }

    pub fn is_folder(&self) -> bool {
        self.bytes.is_none()
    }

    pub fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, Vec::len)
    }
}

/// Nodes by absolute path. Every node's parent is a folder in the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tree {
    nodes: BTreeMap<String, Node>,
    writable_files: usize,
    writable_bytes: usize,
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.ends_with('/') { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

pub(crate) fn parent(path: &str) -> &str {
    &path[..path.rfind('/').unwrap_or(0).max(1)]
}

/// The last part of a path as typed, whatever slashes follow it.
pub(crate) fn last_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// Whether `path` is `folder` or inside it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder == "/" || path.strip_prefix(folder).is_some_and(|r| r.is_empty() || r.starts_with('/'))
}

pub(crate) fn depth(path: &str) -> usize {
    path.matches('/').count()
}

impl Tree {
    pub fn get(&self, path: &str) -> Option<&Node> {
        self.nodes.get(path)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.get(path).is_some_and(Node::is_folder)
    }

    fn has(&self, path: &str, access: Access) -> bool {
        self.get(path).is_some_and(|node| node.access == access)
    }

    pub fn all(&self) -> impl Iterator<Item = (&String, &Node)> {
        self.nodes.iter()
    }

    /// Everything inside `folder`, at any depth.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&String, &Node)> + use<'_> {
        let prefix = join(folder, "");
        self.nodes
            .range((Bound::Excluded(prefix.clone()), Bound::Unbounded))
            .take_while(move |(path, _)| path.starts_with(&prefix))
    }

    /// The names in `folder` in byte order, whatever its access.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let prefix = join(folder, "");
        let mut names = Vec::new();
        let mut from = Bound::Excluded(prefix.clone());
        while let Some((path, _)) = self.nodes.range((from, Bound::Unbounded)).next() {
            let Some(rest) = path.strip_prefix(&prefix) else { break };
            from = match rest.split_once('/') {
                // `0` follows `/`, so this leaps over all that is inside `inner`.
                Some((inner, _)) => Bound::Included(format!("{prefix}{inner}0")),
                None => {
                    names.push(rest.to_owned());
                    Bound::Excluded(path.clone())
                }
            };
        }
        names
    }

    pub fn list(&self, folder: &str) -> Result<Vec<String>, Errno> {
        self.enter(folder).map(|()| self.names(folder))
    }

    pub fn enter(&self, folder: &str) -> Result<(), Errno> {
        match self.get(folder) {
            None => Err(Errno::Missing),
            Some(node) if !node.is_folder() => Err(Errno::NotFolder),
            Some(node) if node.access == Access::Private => Err(Errno::Denied),
            Some(_) => Ok(()),
        }
    }

    /// The absolute form of `typed`, whose last part need not exist.
    pub fn locate(&self, from: &str, typed: &str) -> Result<String, Errno> {
        if typed.is_empty() {
            return Err(Errno::Missing);
        }
        let mut path = if typed.starts_with('/') { "/" } else { from }.to_owned();
        for name in typed.split('/').filter(|name| !name.is_empty()) {
            self.enter(&path)?;
            match name {
                "." => {}
                ".." => path.truncate(parent(&path).len()),
                _ if name.len() > MAX_NAME_BYTES => return Err(Errno::NameTooLong),
                _ => path = join(&path, name),
            }
        }
        Ok(path)
    }

    /// The absolute form of `typed`, which must exist.
    pub fn find(&self, from: &str, typed: &str) -> Result<String, Errno> {
        let path = self.locate(from, typed)?;
        match self.get(&path) {
            None => Err(Errno::Missing),
            Some(node) if typed.ends_with('/') && !node.is_folder() => Err(Errno::NotFolder),
            Some(_) => Ok(path),
        }
    }

    pub fn read(&self, path: &str) -> Result<&[u8], Errno> {
        match self.get(path).ok_or(Errno::Missing)? {
            Node { access: Access::Private, .. } => Err(Errno::Denied),
            Node { bytes, .. } => bytes.as_deref().ok_or(Errno::IsFolder),
        }
    }

    /// Adds a node without any check.
    pub fn put(&mut self, path: String, node: Node) {
        self.take(&path);
        if node.access == Access::Writable {
            self.writable_files += 1;
            self.writable_bytes += node.size();
        }
        self.nodes.insert(path, node);
    }

    fn take(&mut self, path: &str) -> Option<Node> {
        let node = self.nodes.remove(path)?;
        if node.access == Access::Writable {
            self.writable_files -= 1;
            self.writable_bytes -= node.size();
        }
        Some(node)
    }

    /// Removes a node and all inside it without any check.
    pub fn take_all(&mut self, path: &str) -> Vec<(String, Node)> {
        let inside = self.under(path).map(|(path, _)| path.clone());
        let paths: Vec<_> = inside.chain([path.to_owned()]).collect();
        paths.into_iter().filter_map(|path| self.take(&path).map(|node| (path, node))).collect()
    }

    pub fn create(&mut self, path: &str, node: Node) -> Result<(), Errno> {
        if self.get(path).is_some() {
            Err(Errno::Exists)
        } else if !self.has(parent(path), Access::Writable) {
            Err(Errno::Denied)
        } else if depth(path) > MAX_DEPTH {
            Err(Errno::NameTooLong)
        } else if self.writable_files >= MAX_FILES {
            Err(Errno::NoSpace)
        } else {
            self.put(path.to_owned(), node);
            Ok(())
        }
    }

    /// Opens `typed` for writing, creating it if need be, and gives its absolute path.
    pub fn open(&mut self, from: &str, typed: &str, empty_it: bool) -> Result<String, Errno> {
        let path = self.locate(from, typed)?;
        if typed.ends_with('/') || self.is_folder(&path) {
            return Err(Errno::IsFolder);
        }
        let empty = Node::file(Vec::new(), Access::Writable);
        match self.get(&path).map(|node| node.access) {
            None => self.create(&path, empty)?,
            Some(Access::Writable) if empty_it => self.put(path.clone(), empty),
            Some(Access::Writable) => {}
            Some(_) => return Err(Errno::Denied),
        }
        Ok(path)
    }

    /// Writes into an open file at `offset`, or else at its end. What does not fit is not written.
    pub fn write(&mut self, path: &str, offset: Option<usize>, new: &[u8]) -> Result<(), Errno> {
        let file = self.nodes.get_mut(path).and_then(|node| node.bytes.as_mut());
        let Some(bytes) = file.filter(|_| path != NULL && !new.is_empty()) else { return Ok(()) };
        let start = offset.unwrap_or(bytes.len());
        let end = start + new.len();
        let growth = end.saturating_sub(bytes.len());
        if end > MAX_FILE_BYTES {
            return Err(Errno::TooLarge);
        } else if growth > 0 && self.writable_bytes + growth > MAX_DISK_BYTES {
            return Err(Errno::NoSpace);
        }
        bytes.resize(bytes.len() + growth, 0);
        bytes[start..end].copy_from_slice(new);
        self.writable_bytes += growth;
        Ok(())
    }

    fn may_unlink(&self, path: &str) -> Result<(), Errno> {
        if !self.has(parent(path), Access::Writable) {
            Err(Errno::Denied)
        } else if !self.has(path, Access::Writable) {
            Err(Errno::NotPermitted)
        } else {
            Ok(())
        }
    }

    /// Removes a file or an empty folder.
    pub fn remove(&mut self, path: &str) -> Result<(), Errno> {
        self.may_unlink(path)?;
        if self.under(path).next().is_some() {
            return Err(Errno::NotEmpty);
        }
        self.take(path);
        Ok(())
    }

    /// Moves `from` to `to`, which is not inside it, replacing a file or an empty folder.
    pub fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        self.may_unlink(from)?;
        let deepest = self.under(from).map(|(path, _)| depth(path) - depth(from)).max();
        if !self.has(parent(to), Access::Writable) {
            return Err(Errno::Denied);
        } else if self.under(from).any(|(_, node)| node.access != Access::Writable) {
            // A protected file must stay at the path where the story put it.
            return Err(Errno::NotPermitted);
        } else if depth(to) + deepest.unwrap_or(0) > MAX_DEPTH {
            return Err(Errno::NameTooLong);
        } else if self.get(to).is_some() {
            self.remove(to)?;
        }
        for (path, node) in self.take_all(from) {
            self.put(format!("{to}{}", &path[from.len()..]), node);
        }
        Ok(())
    }
}
