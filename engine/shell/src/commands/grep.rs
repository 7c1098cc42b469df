//! `grep`.

use crate::{
    options::{Options, Syntax, number},
    process::{Done, Process, Stop, lines, unsupported},
    regex::{self, Dialect, Fault, Regex},
    tree::{self, Errno},
};

const SYNTAX: Syntax = Syntax {
    letters: "EFGivwxnclLoqshHrRe:m:A:B:C:",
    long: &[
        ("extended-regexp", 'E'),
        ("fixed-strings", 'F'),
        ("ignore-case", 'i'),
        ("invert-match", 'v'),
        ("word-regexp", 'w'),
        ("line-regexp", 'x'),
        ("line-number", 'n'),
        ("count", 'c'),
        ("files-with-matches", 'l'),
        ("files-without-match", 'L'),
        ("only-matching", 'o'),
        ("quiet", 'q'),
        ("no-messages", 's'),
        ("no-filename", 'h'),
        ("with-filename", 'H'),
        ("recursive", 'r'),
        ("regexp", 'e'),
        ("max-count", 'm'),
        ("after-context", 'A'),
        ("before-context", 'B'),
        ("context", 'C'),
    ],
    others: "abdDfIPTuUVXyzZ0123456789",
};

struct Search<'a> {
    options: &'a Options<'a>,
    regex: Regex,
    most: usize,
    /// How many lines to show before and after a match, if any context was asked for.
    context: Option<(usize, usize)>,
    /// Whether any line so far, in any file, was selected.
    found: bool,
}

fn compile(process: &mut Process, options: &Options, patterns: &[&str]) -> Result<Regex, Stop> {
    let dialect = match (options.has('E'), options.has('F'), options.has('G')) {
        (false, false, _) => Dialect::Basic,
        (true, false, false) => Dialect::Extended,
        (false, true, false) => Dialect::Fixed,
        _ => return Err(process.fatal("conflicting matchers specified")),
    };
    let mut alternatives = Vec::new();
    for pattern in patterns {
        alternatives.push(regex::translate(pattern, dialect).map_err(|fault| match fault {
            Fault::Invalid(message) => process.fatal(message),
            Fault::Unsupported(what) => unsupported(format!("in a pattern, {what}")),
        })?);
    }
    let (before, after) = match (options.has('x'), options.has('w')) {
        (true, _) => ("^", "$"),
        (false, true) => (r"\b{start-half}", r"\b{end-half}"),
        (false, false) => ("", ""),
    };
    let whole = format!("{before}(?:{}){after}", alternatives.join("|"));
    Regex::new(&whole, options.has('i'), &mut process.line.meter)
}

pub(super) fn grep(process: &mut Process, words: &[String]) -> Done {
    process.failure = 2;
    let mut options = SYNTAX.parse(process, words)?;
    let count = |letter| {
        let parse = |value| number(value).ok_or_else(|| unsupported(format!("the count {value}")));
        options.values(letter).try_fold(None, |_, value| parse(value).map(Some))
    };
    let (most, around) = (count('m')?.unwrap_or(usize::MAX), count('C')?);
    let (before, after) = (count('B')?.or(around), count('A')?.or(around));
    let context = before.or(after).map(|_| (before.unwrap_or(0), after.unwrap_or(0)));
    if most == 0 || (context.is_some() && options.has('o')) {
        return Err(unsupported(if most == 0 { "-m 0" } else { "-o with lines of context" }));
    }
    let mut patterns: Vec<_> = options.values('e').collect();
    if patterns.is_empty() {
        if options.operands.is_empty() {
            return Err(process.point_to_help());
        }
        patterns.push(options.operands.remove(0));
    }
    let regex = compile(process, &options, &patterns)?;
    let selects_nothing = options.has('v') && patterns.iter().all(|pattern| pattern.is_empty());
    if selects_nothing && options.last_of("xw").is_none() && options.last_of("lL") != Some('L') {
        process.status = 1;
        return Ok(());
    }

    let mut search = Search { options: &options, regex, most, context, found: false };
    if options.operands.is_empty() && options.last_of("rR").is_some() {
        for name in process.list(&process.shell.folder.clone())?.unwrap_or_default() {
            search.path(process, &name, true)?;
        }
    } else {
        for operand in options.operands_or("-") {
            search.path(process, operand, false)?;
        }
    }
    if process.status == 0 && !search.found {
        process.status = 1;
    }
    Ok(())
}

impl Search<'_> {
    fn complain(&self, process: &mut Process, message: String) {
        process.status = 2;
        if !self.options.has('s') {
            process.warn(message);
        }
    }

    /// Searches an operand, or something found in a folder.
    fn path(&mut self, process: &mut Process, typed: &str, in_folder: bool) -> Done {
        let options = self.options;
        let is_input = typed == "-" && !in_folder;
        let name = if is_input { "(standard input)" } else { typed };
        let prints_lines = options.last_of("qlLc").is_none();
        if prints_lines && self.most > 1 && process.prints_to(typed) {
            self.complain(process, format!("{name}: input file is also the output"));
            return Ok(());
        }
        let bytes = match if is_input { process.read(typed)? } else { process.read_file(typed)? } {
            Ok(bytes) => bytes,
            Err(Errno::IsFolder) if options.last_of("rR").is_some() => {
                let folder = process.find(typed).unwrap_or_default();
                for entry in process.list(&folder)?.unwrap_or_default() {
                    self.path(process, &tree::join(typed, &entry), true)?;
                }
                return Ok(());
            }
            Err(errno) => {
                self.complain(process, format!("{name}: {errno}"));
                if errno != Errno::IsFolder {
                    return Ok(());
                }
                Vec::new()
            }
        };
        let by_default = in_folder || options.operands.len() > 1;
        let titled = options.last_of("hH").map_or(by_default, |letter| letter == 'H');
        self.file(process, name, titled, bytes)
    }

    fn file(
        &mut self,
        process: &mut Process,
        name: &str,
        titled: bool,
        mut bytes: Vec<u8>,
    ) -> Done {
        let options = self.options;
        let is_binary = bytes.contains(&0);
        bytes.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b'\n');
        let lines: Vec<_> = lines(&bytes).collect();
        let mut selected = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            if selected.len() < self.most
                && self.regex.is_match(line, &mut process.line.meter)? != options.has('v')
            {
                selected.push(index);
            }
        }

        let title = titled.then_some(name);
        if options.has('q') {
            if !selected.is_empty() {
                process.status = 0;
                return Err(Stop::Exit);
            }
        } else if let Some(letter) = options.last_of("lL") {
            if selected.is_empty() == (letter == 'L') {
                process.print_line(name);
            }
        } else if options.has('c') {
            process.print_line(format!("{}{}", prefix(title, None, ':'), selected.len()));
        } else if is_binary && !selected.is_empty() {
            process.warn(format!("{name}: binary file matches"));
        } else {
            self.print(process, title, &lines, &selected)?;
        }
        self.found |= !selected.is_empty();
        Ok(())
    }

    fn print(
        &mut self,
        process: &mut Process,
        title: Option<&str>,
        lines: &[&[u8]],
        selected: &[usize],
    ) -> Done {
        let (before, after) = self.context.unwrap_or_default();
        let mut printed_to = None;
        for &chosen in selected {
            let start = chosen.saturating_sub(before).max(printed_to.unwrap_or(0));
            let end = lines.len().min(chosen + after + 1);
            if self.context.is_some() && printed_to.map_or(self.found, |to| to < start) {
                process.print_line("--");
            }
            for (index, line) in lines.iter().enumerate().take(end).skip(start) {
                let mark = if selected.binary_search(&index).is_ok() { ':' } else { '-' };
                let prefix = prefix(title, self.options.has('n').then_some(index + 1), mark);
                for part in self.parts(process, line)? {
                    process.print(&prefix);
                    process.print_line(part);
                }
            }
            printed_to = Some(end);
        }
        Ok(())
    }

    /// What to print of a line: all of it, or with `-o` each match.
    fn parts<'a>(&mut self, process: &mut Process, line: &'a [u8]) -> Result<Vec<&'a [u8]>, Stop> {
        if !self.options.has('o') {
            return Ok(vec![line]);
        }
        let mut parts = Vec::new();
        let mut from = 0;
        while from < line.len()
            && let Some(found) = self.regex.find(line, from, &mut process.line.meter)?
        {
            from = found.end.max(found.start + 1);
            parts.extend(Some(&line[found]).filter(|part| !part.is_empty()));
        }
        Ok(parts)
    }
}

fn prefix(title: Option<&str>, number: Option<usize>, mark: char) -> String {
    let title = title.map(|title| format!("{title}{mark}"));
    title.into_iter().chain(number.map(|number| format!("{number}{mark}"))).collect()
}
