//! `ls`.

use crate::{
    limits::{COLUMNS, Meter},
    options::{Options, Syntax},
    process::{Done, Process},
    quote,
    tree::{self, Access, NULL, Node},
};

const SYNTAX: Syntax = Syntax {
    letters: "aAdFhlpRr1",
    long: &[
        ("all", 'a'),
        ("almost-all", 'A'),
        ("directory", 'd'),
        ("classify", 'F'),
        ("human-readable", 'h'),
        ("recursive", 'R'),
        ("reverse", 'r'),
    ],
    others: "bBcCDfgGHiIkLmnNoqQsStTuUvwxXZ",
};

const BLOCK: usize = 4096;
/// There is no clock, so every file has this date.
const DATE: &str = "Jan  1  2000";

struct Entry {
    name: String,
    path: String,
}

struct Listing<'a> {
    options: &'a Options<'a>,
    /// A screen gets columns and quotes. A pipe or a file gets one plain name a line.
    on_screen: bool,
    titled: bool,
    started: bool,
}

pub(super) fn ls(process: &mut Process, words: &[String]) -> Done {
    process.failure = 2;
    let options = SYNTAX.parse(process, words)?;
    let mut entries = Vec::new();
    for name in options.operands_or(".") {
        match process.find(name) {
            Ok(path) => entries.push(Entry { name: name.into(), path }),
            Err(errno) => process.fail(format!("cannot access {}: {errno}", quote::always(name))),
        }
    }
    let mut listing = Listing {
        options: &options,
        on_screen: process.prints_to_screen(),
        titled: options.operands.len() > 1 || options.has('R'),
        started: false,
    };
    listing.order(&mut entries);
    let (folders, files): (Vec<_>, Vec<_>) = entries
        .iter()
        .partition(|entry| !options.has('d') && process.shell.tree.is_folder(&entry.path));
    if !files.is_empty() {
        // Even an operand that is missing makes room for quotes.
        let has_quotes = options.operands.iter().any(|name| listing.needs_quotes(name));
        listing.print(process, &files, &entries, has_quotes)?;
        if !folders.is_empty() {
            process.print("\n");
        }
    }
    folders.into_iter().try_for_each(|folder| listing.folder(process, folder, 2))
}

impl Listing<'_> {
    fn order(&self, entries: &mut [Entry]) {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        if self.options.has('r') {
            entries.reverse();
        }
    }

    /// Lists a folder. `failure` is the status if it cannot be opened.
    fn folder(&mut self, process: &mut Process, folder: &Entry, failure: u8) -> Done {
        let mut names = match process.list(&folder.path)? {
            Ok(names) => names,
            Err(errno) => {
                process.failure = failure.max(process.status);
                process.fail(format!(
                    "cannot open directory {}: {errno}",
                    quote::always(&folder.name)
                ));
                return Ok(());
            }
        };
        if self.titled {
            let title = if self.on_screen {
                quote::before_colon(&folder.name)
            } else {
                folder.name.clone()
            };
            process.print(format!("{}{title}:\n", if self.started { "\n" } else { "" }));
            self.started = true;
        }
        let hidden = self.options.last_of("aA");
        names.retain(|name| hidden.is_some() || !name.starts_with('.'));
        let mut entries: Vec<_> = names
            .into_iter()
            .map(|name| Entry { path: tree::join(&folder.path, &name), name })
            .collect();
        if hidden == Some('a') {
            entries.push(Entry { name: ".".into(), path: folder.path.clone() });
            entries.push(Entry { name: "..".into(), path: tree::parent(&folder.path).into() });
        }
        self.order(&mut entries);
        if self.options.has('l') {
            let nodes = entries.iter().filter_map(|entry| process.shell.tree.get(&entry.path));
            let bytes: u64 = nodes.map(|node| size(node).next_multiple_of(BLOCK) as u64).sum();
            let total =
                if self.options.has('h') { human(bytes) } else { (bytes / 1024).to_string() };
            process.print_line(format!("total {total}"));
        }
        let has_quotes = entries.iter().any(|entry| self.needs_quotes(&entry.name));
        self.print(process, &entries.iter().collect::<Vec<_>>(), &entries, has_quotes)?;
        for Entry { name, path } in entries.into_iter().filter(|_| self.options.has('R')) {
            if process.shell.tree.is_folder(&path) && name != "." && name != ".." {
                let name = tree::join(folder.name.trim_end_matches('/'), &name);
                self.folder(process, &Entry { name, path }, 1)?;
            }
        }
        Ok(())
    }

    fn needs_quotes(&self, name: &str) -> bool {
        self.on_screen && quote::if_needed(name) != name
    }

    /// Prints `entries`, lined up as if with all of `among`.
    fn print(
        &self,
        process: &mut Process,
        entries: &[&Entry],
        among: &[Entry],
        has_quotes: bool,
    ) -> Done {
        let long = self.options.has('l');
        let in_columns = self.on_screen && !long && !self.options.has('1');
        let indent = if (long || in_columns) && has_quotes { " " } else { "" };
        let marks_folders = self.options.last_of("Fp").is_some();
        let label = |entry: &&Entry| {
            let mark =
                if marks_folders && process.shell.tree.is_folder(&entry.path) { "/" } else { "" };
            match self.needs_quotes(&entry.name) {
                true => format!("{}{mark}", quote::always(&entry.name)),
                false => format!("{indent}{}{mark}", entry.name),
            }
        };
        let labels: Vec<_> = entries.iter().map(label).collect();
        if long {
            let mut widths = [0; 4];
            for entry in among {
                let cells = self.details(process, entry);
                process.line.meter.charge(cells[1].parse().unwrap_or(1), Meter::VISIT)?;
                widths = std::array::from_fn(|cell| widths[cell].max(cells[cell].chars().count()));
            }
            let [_, a, b, c] = widths;
            for (entry, label) in entries.iter().zip(labels) {
                let [mode, links, owner, size] = self.details(process, entry);
                process.print_line(format!(
                    "{mode} {links:>a$} {owner:b$} {owner:b$} {size:>c$} {DATE} {label}"
                ));
            }
        } else if in_columns {
            process.print(columns(&labels));
        } else {
            labels.into_iter().for_each(|label| process.print_line(label));
        }
        Ok(())
    }

    /// Mode, links, owner and size. What the player may not change belongs to root.
    fn details(&self, process: &Process, entry: &Entry) -> [String; 4] {
        let tree = &process.shell.tree;
        let Some(node) = tree.get(&entry.path).filter(|_| entry.path != NULL) else {
            return ["crw-rw-rw-", "1", "root", "1, 3"].map(String::from);
        };
        let mode = match (node.is_folder(), node.access) {
            (true, Access::Private) => "drwx------",
            (true, _) => "drwxr-xr-x",
            (false, Access::Private) => "-rw-------",
            (false, _) => "-rw-r--r--",
        };
        let inner = tree
            .names(&entry.path)
            .into_iter()
            .filter(|name| tree.is_folder(&tree::join(&entry.path, name)));
        let links = if node.is_folder() { 2 + inner.count() } else { 1 };
        let owner = if node.access == Access::Writable { process.shell.user() } else { "root" };
        let size = size(node) as u64;
        let size = if self.options.has('h') { human(size) } else { size.to_string() };
        [mode.into(), links.to_string(), owner.into(), size]
    }
}

fn size(node: &Node) -> usize {
    if node.is_folder() { BLOCK } else { node.size() }
}

/// A size such as `4.0K`, rounded up.
fn human(bytes: u64) -> String {
    if bytes < 1024 {
        return bytes.to_string();
    }
    let (unit, letter) = if bytes.div_ceil(1024) < 1024 { (1 << 10, 'K') } else { (1 << 20, 'M') };
    match (bytes * 10).div_ceil(unit) {
        tenths @ ..100 => format!("{}.{}{letter}", tenths / 10, tenths % 10),
        _ => format!("{}{letter}", bytes.div_ceil(unit)),
    }
}

/// Lays labels out downwards, in as many columns as fit.
fn columns(labels: &[String]) -> String {
    const NARROWEST: usize = 3;
    let widths = |count: usize| -> Vec<usize> {
        let widest = |column: &[String]| column.iter().map(|label| label.chars().count()).max();
        let mut widths: Vec<_> =
            labels.chunks(labels.len().div_ceil(count)).filter_map(widest).collect();
        widths.resize(count, 0);
        widths.iter_mut().take(count - 1).for_each(|width| *width += 2);
        widths.into_iter().map(|width| width.max(NARROWEST)).collect()
    };
    let most = labels.len().min(COLUMNS.div_ceil(NARROWEST));
    // GNU ls measures a layout only once one of its columns has had to widen.
    let fitting = (2..=most).rev().map(widths).find(|widths| {
        widths.iter().sum::<usize>() < COLUMNS || widths.iter().all(|&width| width == NARROWEST)
    });
    let widths = fitting.unwrap_or(vec![0]);
    let rows = labels.len().div_ceil(widths.len());
    let row = |row: usize| {
        let cells = labels.iter().skip(row).step_by(rows).zip(&widths);
        let line: String = cells.map(|(label, &width)| format!("{label:width$}")).collect();
        format!("{}\n", line.trim_end_matches(' '))
    };
    (0..rows).map(row).collect()
}
