//! The shell as a game sees it.

use std::borrow::Cow;

use crate::{
    limits::{HISTORY_LINES, MAX_DEPTH, MAX_FILE_BYTES, MAX_NAME_BYTES},
    tree::{self, Access, NULL, Node, Tree},
};

/// Why a mount or a saved state was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// What one line did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// Output and errors as a terminal shows them. The only control character is the line feed.
    pub screen: String,
    /// The exit status, as `$?` now gives it.
    pub status: u8,
    /// Wipe the screen before showing [`screen`](Self::screen).
    pub clear: bool,
    /// The player left the shell.
    pub exit: bool,
    /// The line was cut short by something unsupported, or by a limit. The screen says which.
    pub refused: bool,
    /// The names of the commands that succeeded, in order.
    pub commands: Vec<String>,
}

/// A computer: its files, and one user's session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shell {
    pub(crate) tree: Tree,
    pub(crate) home: String,
    pub(crate) folder: String,
    /// Empty until the first `cd`.
    pub(crate) previous_folder: String,
    pub(crate) status: u8,
    pub(crate) history: Vec<String>,
    /// How many lines came before the first that is still in the history.
    pub(crate) forgotten: u64,
}

/// Checks a path given by an author, and drops a final slash.
pub(crate) fn checked(path: &str) -> Result<&str, Error> {
    let fault = |fault: &str| Err(Error(format!("the path {path:?} {fault}")));
    if path == "/" {
        return Ok(path);
    }
    let trimmed = path.strip_suffix('/').unwrap_or(path);
    let Some(names) = trimmed.strip_prefix('/').map(|rest| rest.split('/')) else {
        return fault("must start with /");
    };
    if names.clone().any(|name| matches!(name, "" | "." | "..")) {
        fault("must not hold //, . or ..")
    } else if path.contains(char::is_control) {
        fault("must not hold control characters")
    } else if names.clone().any(|name| name.len() > MAX_NAME_BYTES) {
        fault(&format!("has a name of more than {MAX_NAME_BYTES} bytes"))
    } else if names.count() > MAX_DEPTH {
        fault(&format!("is more than {MAX_DEPTH} folders deep"))
    } else {
        Ok(trimmed)
    }
}

impl Shell {
    /// A computer with `/dev/null` and a writable `home`, which is the current folder. The last
    /// part of `home` is the user's name.
    pub fn new(home: &str) -> Result<Self, Error> {
        let home = checked(home)?;
        let mut shell = Self {
            tree: Tree::default(),
            home: home.to_owned(),
            folder: home.to_owned(),
            previous_folder: String::new(),
            status: 0,
            history: Vec::new(),
            forgotten: 0,
        };
        shell.tree.put("/".into(), Node::folder(Access::ReadOnly));
        shell.tree.put("/dev".into(), Node::folder(Access::ReadOnly));
        shell.tree.put(NULL.into(), Node::file(Vec::new(), Access::Writable));
        shell.mount_folder(home, Access::Writable)?;
        Ok(shell)
    }

    /// Puts a file at an absolute path, in place of whatever is in the way. Missing folders above it
    /// are made read-only. Whether it fails depends on the arguments and the home alone.
    pub fn mount_file(&mut self, path: &str, text: &str, access: Access) -> Result<(), Error> {
        let path = checked(path)?;
        if text.len() > MAX_FILE_BYTES {
            return Err(Error(format!("{path} is larger than {MAX_FILE_BYTES} bytes")));
        } else if tree::is_within(&self.home, path) {
            return Err(Error(format!("{path} must be a folder: the home is {}", self.home)));
        }
        self.mount(path, Node::file(text.into(), access))
    }

    /// As [`mount_file`](Self::mount_file), for a folder. One that is there keeps its contents.
    pub fn mount_folder(&mut self, path: &str, access: Access) -> Result<(), Error> {
        let path = checked(path)?;
        if access == Access::Private && tree::is_within(&self.home, path) {
            return Err(Error(format!("{path} cannot be private: the home is {}", self.home)));
        }
        self.mount(path, Node::folder(access))
    }

    fn mount(&mut self, path: &str, node: Node) -> Result<(), Error> {
        if tree::is_within(path, "/dev") {
            return Err(Error(format!("{path} cannot be mounted: /dev belongs to the shell")));
        }
        for (end, _) in path.match_indices('/').skip(1) {
            if !self.tree.is_folder(&path[..end]) {
                self.tree.put(path[..end].to_owned(), Node::folder(Access::ReadOnly));
            }
        }
        if !node.is_folder() {
            self.tree.take_all(path);
        }
        self.tree.put(path.to_owned(), node);
        self.leave_lost_folder();
        Ok(())
    }

    /// Removes a file, or a folder with all that is in it. `/` and `/dev` stay.
    pub fn unmount(&mut self, path: &str) {
        if let Ok(path) = checked(path)
            && path != "/"
            && !tree::is_within(path, "/dev")
        {
            self.tree.take_all(path);
            self.leave_lost_folder();
        }
    }

    fn leave_lost_folder(&mut self) {
        while self.folder != "/" && self.tree.find("/", &tree::join(&self.folder, ".")).is_err() {
            self.folder.truncate(tree::parent(&self.folder).len());
        }
    }

    /// Whether there is a file or folder at an absolute path.
    pub fn exists(&self, path: &str) -> bool {
        checked(path).is_ok_and(|path| self.tree.get(path).is_some())
    }

    /// What the player may do with the file or folder at an absolute path.
    pub fn access(&self, path: &str) -> Option<Access> {
        Some(self.tree.get(checked(path).ok()?)?.access)
    }

    /// The text of the file at an absolute path, whatever its access.
    pub fn read(&self, path: &str) -> Option<Cow<'_, str>> {
        self.tree.get(path)?.bytes.as_deref().map(String::from_utf8_lossy)
    }

    /// The path and text of each file inside a folder, at any depth.
    pub fn files_under<'a>(
        &'a self,
        folder: &str,
    ) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        self.tree.under(folder).filter_map(|(path, node)| {
            Some((path.as_str(), String::from_utf8_lossy(node.bytes.as_deref()?)))
        })
    }

    /// The prompt, such as `ada:~/notes$ `.
    pub fn prompt(&self) -> String {
        match self.folder.strip_prefix(&self.home) {
            Some(rest) if self.home != "/" && tree::is_within(&self.folder, &self.home) => {
                format!("{}:~{rest}$ ", self.user())
            }
            _ => format!("{}:{}$ ", self.user(), self.folder),
        }
    }

    /// The latest lines, oldest first.
    pub fn history(&self) -> &[String] {
        &self.history
    }

    pub(crate) fn user(&self) -> &str {
        Some(tree::last_name(&self.home)).filter(|name| !name.is_empty()).unwrap_or("user")
    }

    pub(crate) fn remember(&mut self, line: &str) {
        self.history.push(line.to_owned());
        if self.history.len() > HISTORY_LINES {
            self.history.remove(0);
            self.forgotten += 1;
        }
    }
}
