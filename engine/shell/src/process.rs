//! What a running command can reach: the shell, its three streams and its exit status.

use std::{fmt::Display, mem::replace};

use crate::{
    Reply, Shell,
    limits::{MAX_OUTPUT_BYTES, Meter},
    tree::{self, Errno, NULL},
};

/// Why a command went no further.
#[derive(Debug)]
pub(crate) enum Stop {
    /// It has said why, if there is anything to say, and set its status. The line goes on.
    Exit,
    /// Bash would refuse the line too.
    Syntax(String),
    /// Real tools would go on, and this shell cannot. Shown whatever the redirections; ends the line.
    Refused(String),
}

pub(crate) type Done = Result<(), Stop>;

pub(crate) fn unsupported(what: impl Display) -> Stop {
    Stop::Refused(format!("{what} is not supported here"))
}

pub(crate) enum Source {
    Keyboard,
    Pipe(Vec<u8>),
    File(String),
    Spent,
}

pub(crate) enum Sink {
    Screen,
    Pipe,
    /// Without an offset, writes go to the end.
    File {
        path: String,
        offset: Option<usize>,
    },
}

/// What the commands of one line share.
pub(crate) struct Line {
    pub screen: Vec<u8>,
    pub reply: Reply,
    pub meter: Meter,
}

pub(crate) struct Process<'a> {
    pub shell: &'a mut Shell,
    pub line: &'a mut Line,
    /// What its messages start with.
    pub name: String,
    pub status: u8,
    /// The status that [`fail`](Self::fail) sets.
    pub failure: u8,
    pub input: Source,
    /// Output and errors are positions in here: after `2>&1` they share one offset.
    pub sinks: Vec<Sink>,
    pub output: usize,
    pub errors: usize,
    pub piped: Vec<u8>,
    pub write_error: Option<Errno>,
    pub overflowed: bool,
}

impl Process<'_> {
    fn write(&mut self, sink: usize, bytes: &[u8]) {
        let buffer = match &mut self.sinks[sink] {
            Sink::Screen => &mut self.line.screen,
            Sink::Pipe => &mut self.piped,
            Sink::File { .. } if self.write_error.is_some() => return,
            Sink::File { path, offset } => {
                self.write_error = self.shell.tree.write(path, *offset, bytes).err();
                *offset = offset.map(|offset| offset + bytes.len());
                return;
            }
        };
        let room = MAX_OUTPUT_BYTES.saturating_sub(buffer.len());
        self.overflowed |= bytes.len() > room;
        buffer.extend(&bytes[..bytes.len().min(room)]);
    }

    pub fn print(&mut self, bytes: impl AsRef<[u8]>) {
        self.write(self.output, bytes.as_ref());
    }

    pub fn print_line(&mut self, bytes: impl AsRef<[u8]>) {
        self.print(bytes);
        self.print("\n");
    }

    pub fn print_error(&mut self, text: impl Display) {
        self.write(self.errors, format!("{text}\n").as_bytes());
    }

    pub fn warn(&mut self, message: impl Display) {
        self.print_error(format!("{}: {message}", self.name));
    }

    /// Reports a fault. The command may go on to its next argument.
    pub fn fail(&mut self, message: impl Display) {
        self.warn(message);
        self.status = self.failure;
    }

    pub fn fatal(&mut self, message: impl Display) -> Stop {
        self.fail(message);
        Stop::Exit
    }

    /// Reports a wrong use of the command.
    pub fn misuse(&mut self, message: impl Display) -> Stop {
        self.fail(message);
        self.point_to_help()
    }

    pub fn point_to_help(&mut self) -> Stop {
        if self.name == "grep" {
            self.print_error("Usage: grep [OPTION]... PATTERNS [FILE]...");
        }
        self.print_error(format!("Try '{} --help' for more information.", self.name));
        self.status = self.failure;
        Stop::Exit
    }

    pub fn prints_to_screen(&self) -> bool {
        matches!(self.sinks[self.output], Sink::Screen)
    }

    /// The absolute path of the file that an operand reads, where `-` is the input.
    pub fn file_of(&self, operand: &str) -> Option<String> {
        match (operand, &self.input) {
            ("-", Source::File(path)) => Some(path.clone()),
            ("-", _) => None,
            _ => self.find(operand).ok(),
        }
    }

    /// Whether an operand is the very file that the output goes to.
    pub fn prints_to(&self, operand: &str) -> bool {
        matches!(&self.sinks[self.output], Sink::File { path, .. }
            if path != NULL && self.file_of(operand).as_ref() == Some(path))
    }

    pub fn find(&self, typed: &str) -> Result<String, Errno> {
        self.shell.tree.find(&self.shell.folder, typed)
    }

    pub fn locate(&self, typed: &str) -> Result<String, Errno> {
        self.shell.tree.locate(&self.shell.folder, typed)
    }

    pub fn is_folder(&self, typed: &str) -> bool {
        self.find(typed).is_ok_and(|path| self.shell.tree.is_folder(&path))
    }

    /// The names in a folder, given by its absolute path.
    pub fn list(&mut self, folder: &str) -> Result<Result<Vec<String>, Errno>, Stop> {
        let names = self.shell.tree.list(folder);
        self.line.meter.charge(1 + names.as_ref().map_or(0, Vec::len), Meter::VISIT)?;
        Ok(names)
    }

    /// The contents of a file, or of the input for `-`.
    pub fn read(&mut self, operand: &str) -> Result<Result<Vec<u8>, Errno>, Stop> {
        if operand != "-" {
            return self.read_file(operand);
        }
        match replace(&mut self.input, Source::Spent) {
            Source::Keyboard => Err(Stop::Refused(
                "reading the keyboard is not supported here: use a file, < FILE or a pipe".into(),
            )),
            Source::Spent => Err(unsupported("reading the input twice")),
            Source::File(path) => self.read_file(&path),
            Source::Pipe(bytes) => {
                self.line.meter.charge(bytes.len(), Meter::BYTE).map(|()| Ok(bytes))
            }
        }
    }

    pub fn read_file(&mut self, typed: &str) -> Result<Result<Vec<u8>, Errno>, Stop> {
        let bytes = self.find(typed).and_then(|path| self.shell.tree.read(&path));
        self.line.meter.charge(bytes.map_or(0, <[u8]>::len), Meter::BYTE)?;
        Ok(bytes.map(<[u8]>::to_vec))
    }

    /// A real shell would be left in a folder that has no path, where little works.
    pub fn keep_current_folder(&self, doomed: &str) -> Done {
        if tree::is_within(&self.shell.folder, doomed) {
            return Err(unsupported("moving or removing a folder while you are in it"));
        }
        Ok(())
    }
}

/// Lines without their line feeds. The last need not have one.
pub(crate) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}
