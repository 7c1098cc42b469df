//! `cp` and `mv`.

use super::create::make_folder;
use crate::{
    limits::Meter,
    options::{Options, Syntax},
    process::{Done, Process, Stop, unsupported},
    quote::always,
    tree::{self, Errno},
};

const CP: Syntax = Syntax {
    letters: "rRnv",
    long: &[("recursive", 'r'), ("no-clobber", 'n'), ("verbose", 'v')],
    others: "abdfHilLpPsStTuxZ",
};
const MV: Syntax = Syntax {
    letters: "fnv",
    long: &[("force", 'f'), ("no-clobber", 'n'), ("verbose", 'v')],
    others: "biStTuZ",
};

/// One `cp` or `mv`, and what it has done so far.
struct Transfer<'a> {
    options: Options<'a>,
    moving: bool,
    sources: Vec<(String, String)>,
    created: Vec<String>,
}

pub(super) fn cp(process: &mut Process, words: &[String]) -> Done {
    let options = CP.parse(process, words)?;
    Transfer { options, moving: false, sources: Vec::new(), created: Vec::new() }.run(process)
}

pub(super) fn mv(process: &mut Process, words: &[String]) -> Done {
    let options = MV.parse(process, words)?;
    Transfer { options, moving: true, sources: Vec::new(), created: Vec::new() }.run(process)
}

/// GNU cp takes a folder that it meets twice for a hard link, and leaves a partial copy.
fn refuse_repeated_folders(process: &Process, sources: &[&str]) -> Done {
    let paths = sources.iter().filter_map(|typed| process.find(typed).ok());
    let mut folders: Vec<_> = paths
        .filter(|path| process.shell.tree.is_folder(path))
        .map(|path| tree::join(&path, ""))
        .collect();
    folders.sort();
    match folders.windows(2).any(|pair| pair[1].starts_with(&pair[0])) {
        true => Err(unsupported("copying one folder twice over")),
        false => Ok(()),
    }
}

impl Transfer<'_> {
    fn run(mut self, process: &mut Process) -> Done {
        let operands = self.options.operands.clone();
        match operands[..] {
            [] => Err(process.misuse("missing file operand")),
            [only] => {
                Err(process
                    .misuse(format!("missing destination file operand after {}", always(only))))
            }
            [ref sources @ .., target] if process.is_folder(target) => {
                if !self.moving && self.options.last_of("rR").is_some() {
                    refuse_repeated_folders(process, sources)?;
                }
                for &from in sources {
                    let name = match tree::last_name(from) {
                        "" | ".." => ".",
                        name => name,
                    };
                    self.one(process, from, &tree::join(target, name), true)?;
                }
                Ok(())
            }
            [from, to] => self.one(process, from, to, true),
            [.., target] => {
                let errno = process.find(target).err().unwrap_or(Errno::NotFolder);
                Err(process.fatal(format!("target {}: {errno}", always(target))))
            }
        }
    }

    fn one(&mut self, process: &mut Process, from: &str, to: &str, is_operand: bool) -> Done {
        let source = match self.check(process, from, to, is_operand) {
            Ok(Some(source)) => source,
            Ok(None) => return Ok(()),
            Err(message) => {
                process.fail(message);
                return Ok(());
            }
        };
        let done = if self.moving {
            self.rename(process, from, to, &source)?
        } else if process.shell.tree.is_folder(&source) {
            self.copy_folder(process, from, to, &source)?
        } else {
            self.copy_file(process, from, to)?
        };
        match done {
            Ok(()) if is_operand => self.created.extend(process.find(to)),
            Ok(()) => {}
            Err(message) => process.fail(message),
        }
        Ok(())
    }

    /// The source's absolute path, or `None` if it is to be passed over.
    fn check(
        &mut self,
        process: &mut Process,
        from: &str,
        to: &str,
        is_operand: bool,
    ) -> Result<Option<String>, String> {
        let (from_name, to_name) = (always(from), always(to));
        let keeps = self.options.last_of("fn") == Some('n');
        // The kernel finds the name taken before it minds a slash after a file.
        let is_there = |typed| process.locate(typed).is_ok_and(|path| process.shell.exists(&path));
        if keeps && self.moving && is_there(from) && is_there(to) {
            return Ok(None);
        }
        let source =
            process.find(from).map_err(|errno| format!("cannot stat {from_name}: {errno}"))?;
        let is_folder = process.shell.tree.is_folder(&source);
        if !self.moving && is_folder && self.options.last_of("rR").is_none() {
            return Err(format!("-r not specified; omitting directory {from_name}"));
        }
        if !self.moving && is_operand {
            let seen = (source.clone(), to.to_owned());
            if self.sources.contains(&seen) {
                process.warn(format!("warning: source file {from_name} specified more than once"));
                return Ok(None);
            }
            self.sources.push(seen);
        }
        let target = match process.find(to) {
            Ok(target) => target,
            Err(Errno::Missing) => return Ok(Some(source)),
            Err(errno) => return Err(format!("cannot stat {to_name}: {errno}")),
        };
        match (is_folder, process.shell.tree.is_folder(&target)) {
            _ if keeps && !is_folder => Ok(None),
            _ if source == target && !keeps => {
                Err(format!("{from_name} and {to_name} are the same file"))
            }
            (true, false) => {
                Err(format!("cannot overwrite non-directory {to_name} with directory {from_name}"))
            }
            (false, true) => {
                Err(format!("cannot overwrite directory {to_name} with non-directory"))
            }
            (false, false) if is_operand && self.created.contains(&target) => {
                Err(format!("will not overwrite just-created {to_name} with {from_name}"))
            }
            _ => Ok(Some(source)),
        }
    }

    fn announce(&self, process: &mut Process, from: &str, to: &str) {
        if self.options.has('v') {
            let verb = if self.moving { "renamed " } else { "" };
            process.print_line(format!("{verb}{} -> {}", always(from), always(to)));
        }
    }

    fn rename(
        &self,
        process: &mut Process,
        from: &str,
        to: &str,
        source: &str,
    ) -> Result<Result<(), String>, Stop> {
        let is_dots = |typed| matches!(tree::last_name(typed), "" | "." | "..");
        let renamed = match process.locate(to) {
            Err(errno) => Err(errno),
            Ok(_) if is_dots(from) || is_dots(to) => Err(Errno::Busy),
            Ok(_) if to.ends_with('/') && !process.shell.tree.is_folder(source) => {
                Err(Errno::NotFolder)
            }
            Ok(target) if tree::is_within(&target, source) => {
                let (from, to) = (always(from), always(to));
                return Ok(Err(format!("cannot move {from} to a subdirectory of itself, {to}")));
            }
            Ok(target) => {
                process.keep_current_folder(source)?;
                if target == process.shell.folder {
                    process.keep_current_folder(&target)?;
                }
                process
                    .line
                    .meter
                    .charge(process.shell.tree.under(source).count(), Meter::VISIT)?;
                process.shell.tree.rename(source, &target)
            }
        };
        Ok(match renamed {
            Ok(()) => {
                self.announce(process, from, to);
                Ok(())
            }
            Err(errno) => Err(format!("cannot move {} to {}: {errno}", always(from), always(to))),
        })
    }

    fn copy_folder(
        &mut self,
        process: &mut Process,
        from: &str,
        to: &str,
        source: &str,
    ) -> Result<Result<(), String>, Stop> {
        // GNU cp fails here too, but only after copying whatever it happens to meet first.
        if process.locate(to).is_ok_and(|target| tree::is_within(&target, source)) {
            return Err(unsupported("copying a folder into itself"));
        }
        match make_folder(process, to) {
            Ok(()) => self.announce(process, from, to),
            Err(Errno::Exists) => {}
            Err(errno) => {
                return Ok(Err(format!("cannot create directory {}: {errno}", always(to))));
            }
        }
        let names = match process.list(source)? {
            Ok(names) => names,
            Err(errno) => return Ok(Err(format!("cannot access {}: {errno}", always(from)))),
        };
        for name in names {
            self.one(process, &tree::join(from, &name), &tree::join(to, &name), false)?;
        }
        Ok(Ok(()))
    }

    fn copy_file(
        &self,
        process: &mut Process,
        from: &str,
        to: &str,
    ) -> Result<Result<(), String>, Stop> {
        self.announce(process, from, to);
        let bytes = process.read_file(from)?;
        let shell = &mut *process.shell;
        let copied =
            bytes.map_err(|errno| format!("cannot open {} for reading: {errno}", always(from)));
        Ok(copied.and_then(|bytes| {
            let target = shell.tree.open(&shell.folder, to, true).map_err(|errno| {
                let errno = if errno == Errno::IsFolder { Errno::NotFolder } else { errno };
                format!("cannot create regular file {}: {errno}", always(to))
            })?;
            let written = shell.tree.write(&target, None, &bytes);
            written.map_err(|errno| format!("error writing {}: {errno}", always(to)))
        }))
    }
}
