//! The computer's files, and what conditions ask about them.

use std::{collections::BTreeMap, fmt};

use tickwright_core::{Problem, text};
use tickwright_shell::{Access, Reply, Saved, Shell};

use super::{Computer, Drive, compile::Compiler, condition::absolute, source};

const DEFAULT_HOME: &str = "/home/user";

/// A file, or with no text a folder, that the story puts in the computer.
#[derive(Debug)]
pub(crate) struct Mount {
    path: String,
    text: Option<String>,
    access: Access,
}

impl Mount {
    pub(crate) fn apply(&self, shell: &mut Shell) -> Result<(), tickwright_shell::Error> {
        match &self.text {
            Some(text) => shell.mount_file(&self.path, text, self.access),
            None => shell.mount_folder(&self.path, self.access),
        }
    }
}

/// The paths that one list of files has used, each with whether it is a file.
#[derive(Default)]
struct Listed<'a>(BTreeMap<&'a str, bool>);

impl<'a> Listed<'a> {
    /// Refuses an entry that would take the place of an earlier one.
    fn add(&mut self, path: &'a str, is_file: bool) -> Result<(), Problem> {
        let path = path.trim_end_matches('/');
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], false));
        for (path, is_file) in folders.chain([(path, is_file)]) {
            let fault = match (self.0.insert(path, is_file), is_file) {
                (None, _) | (Some(false), false) => continue,
                (Some(true), true) => "is listed twice",
                _ => "cannot be both a file and a folder",
            };
            return Err(Problem::new(format!("{path} {fault}")));
        }
        Ok(())
    }
}

/// A question about the computer.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Probe {
    Exists(String),
    Contains(String, String),
    Folder(String),
    Output(String),
    Command(String),
    Ran(String),
}

impl Probe {
    /// The answer to a question about the files; `None` for one about the last line.
    pub(crate) fn of_files(&self, shell: &Shell, saved: &Saved) -> Option<bool> {
        match self {
            Self::Exists(path) => Some(shell.exists(path)),
            Self::Folder(path) => Some(saved.folder == *path),
            Self::Contains(path, wanted) => Some(
                shell.read(path).is_some_and(|text| text.contains(wanted))
                    || shell.files_under(path).any(|(_, text)| text.contains(wanted)),
            ),
            _ => None,
        }
    }

    /// The answer to a question about the last line; `None` for one about the files.
    pub(crate) fn of_line(&self, line: &str, reply: &Reply) -> Option<bool> {
        match self {
            Self::Output(wanted) => Some(reply.screen.contains(wanted)),
            Self::Command(wanted) => Some(line.contains(wanted)),
            Self::Ran(name) => Some(reply.commands.contains(name)),
            _ => None,
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exists(path) => write!(f, "exists '{path}'"),
            Self::Contains(path, text) => write!(f, "'{path}' contains '{text}'"),
            Self::Folder(path) => write!(f, "folder '{path}'"),
            Self::Output(text) => write!(f, "output contains '{text}'"),
            Self::Command(text) => write!(f, "command contains '{text}'"),
            Self::Ran(name) => write!(f, "ran {name}"),
        }
    }
}

fn problem(cause: tickwright_shell::Error) -> Problem {
    Problem::new(cause.to_string())
}

impl Compiler<'_, '_> {
    /// The computer, but for its probes, which later conditions may add to.
    pub(super) fn computer(&mut self) -> Option<Computer> {
        let written = &self.source.computer;
        let home = written.home.as_deref().unwrap_or(DEFAULT_HOME).to_owned();
        let mut shell = self.checked("computer.home", Shell::new(&home).map_err(problem))?;
        self.mounts("computer.files", &written.files, &mut shell);
        let mut start = Saved::default();
        shell.save(&mut start);
        // Mounting every drive now shows that none can fail later.
        let drives = written.drives.iter().enumerate().map(|(position, drive)| {
            let path = format!("computer.drives.{position}");
            Drive {
                mounted: self.names.counter(format!("drive:{position}")),
                when: self.condition(&format!("{path}.when"), Some(&drive.when)),
                files: self.mounts(&format!("{path}.files"), &drive.files, &mut shell),
            }
        });
        let drives = drives.collect();
        let greeting = self.text("computer.greeting", &written.greeting);
        Some(Computer { home, greeting, start, drives, probes: Vec::new() })
    }

    fn mounts(&mut self, path: &str, files: &[source::File], shell: &mut Shell) -> Vec<Mount> {
        let mut listed = Listed::default();
        let mounts = files.iter().enumerate().filter_map(|(position, file)| {
            let path = format!("{path}.{position}");
            let is_clear = file.text.is_none() || file.from.is_none();
            self.require(is_clear, &path, "a file has `text` or `from`, and not both");
            let text =
                match &file.from {
                    Some(from) => {
                        let field = format!("{path}.from");
                        let text = text::decode(&self.loader.read(&field, from)?);
                        Some(self.checked(
                            &field,
                            text.map_err(|cause| Problem::new(cause.to_string())),
                        )?)
                    }
                    None => file.text.clone(),
                };
            let access = match file.access {
                source::Access::ReadOnly => Access::ReadOnly,
                source::Access::Writable => Access::Writable,
                source::Access::Private => Access::Private,
            };
            let mount = Mount { path: file.path.clone(), text, access };
            self.checked(&format!("{path}.path"), mount.apply(shell).map_err(problem))?;
            self.checked(&format!("{path}.path"), listed.add(&file.path, mount.text.is_some()))?;
            Some(mount)
        });
        mounts.collect()
    }

    /// The path of a file that a step writes, if the computer can hold it.
    pub(super) fn writable(&self, path: &str, text: &str) -> Result<String, Problem> {
        let path = absolute(path)?;
        let mut shell = Shell::new(DEFAULT_HOME).map_err(problem)?;
        shell.mount_file(&path, text, Access::ReadOnly).map_err(problem)?;
        Ok(path)
    }
}
