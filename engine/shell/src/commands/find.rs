//! `find`.

use crate::{
    limits::{MAX_NESTING, Meter},
    manual,
    options::number,
    process::{Done, Process, Stop, unsupported},
    quote,
    tree::{self, NULL},
    wildcard::Wildcard,
};

enum Test {
    Name(Wildcard),
    Path(Wildcard),
    IsFolder(bool),
    Empty,
    Print,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

struct Parser<'a, 'b> {
    process: &'a mut Process<'b>,
    words: &'a [String],
    next: usize,
    /// The last word that was a test's name.
    last_test: &'a str,
    least_depth: usize,
    most_depth: usize,
    prints: bool,
}

impl<'a> Parser<'a, '_> {
    fn peek(&self) -> Option<&'a str> {
        self.words.get(self.next).map(String::as_str)
    }

    fn take_any(&mut self, wanted: &[&str]) -> bool {
        let found = self.peek().is_some_and(|word| wanted.contains(&word));
        self.next += usize::from(found);
        found
    }

    fn alternatives(&mut self, nesting: usize) -> Result<Test, Stop> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = vec![self.test(nesting)?];
            while !matches!(self.peek(), None | Some(")" | "-o" | "-or")) {
                self.take_any(&["-a", "-and"]);
                all.push(self.test(nesting)?);
            }
            alternatives.push(Test::All(all));
            if !self.take_any(&["-o", "-or"]) {
                return Ok(Test::Any(alternatives));
            }
        }
    }

    fn value(&mut self) -> Result<&'a str, Stop> {
        let value = self.peek();
        self.next += 1;
        value.ok_or_else(|| self.process.fatal(format!("missing argument to `{}'", self.last_test)))
    }

    fn test(&mut self, nesting: usize) -> Result<Test, Stop> {
        let word = self.peek().ok_or_else(|| unsupported("an operator with no test after it"))?;
        self.next += 1;
        let previous = std::mem::replace(&mut self.last_test, word);
        Ok(match word {
            _ if nesting > MAX_NESTING => return Err(unsupported("nesting so deep")),
            "!" | "-not" => Test::Not(Box::new(self.test(nesting + 1)?)),
            "(" => {
                let inside = self.alternatives(nesting + 1)?;
                self.take_any(&[")"])
                    .then_some(inside)
                    .ok_or_else(|| unsupported("a ( without a )"))?
            }
            "-name" | "-iname" => Test::Name(Wildcard::new(self.value()?, word == "-iname")?),
            "-path" | "-ipath" => Test::Path(Wildcard::new(self.value()?, word == "-ipath")?),
            "-type" => match self.value()? {
                kind @ ("d" | "f") => Test::IsFolder(kind == "d"),
                kind => return Err(unsupported(format!("-type {kind}"))),
            },
            "-empty" => Test::Empty,
            "-print" => {
                self.prints = true;
                Test::Print
            }
            "-maxdepth" | "-mindepth" => {
                let value = self.value()?;
                let depth =
                    number(value).ok_or_else(|| unsupported(format!("the depth {value}")))?;
                *if word == "-maxdepth" { &mut self.most_depth } else { &mut self.least_depth } =
                    depth;
                Test::All(Vec::new())
            }
            "--help" => return Err(manual::show_own(self.process)),
            _ if starts_tests(word) || matches!(word, ")" | ",") => {
                return Err(unsupported(format!("{word} in this place")));
            }
            _ => {
                self.process.fail(format!("paths must precede expression: `{word}'"));
                if self.process.find(word).is_ok() {
                    self.process
                        .warn(format!("possible unquoted pattern after predicate `{previous}'?"));
                }
                return Err(Stop::Exit);
            }
        })
    }
}

fn starts_tests(word: &str) -> bool {
    matches!(word, "!" | "(") || (word.starts_with('-') && word != "-")
}

impl Test {
    /// `shown` is the path as it is printed, and `path` the absolute one.
    fn holds(&self, process: &mut Process, shown: &str, path: &str) -> Result<bool, Stop> {
        process.line.meter.charge(1, Meter::BYTE)?;
        let tree = &process.shell.tree;
        Ok(match self {
            Self::Name(wildcard) => {
                let name = Some(tree::last_name(shown)).filter(|name| !name.is_empty());
                wildcard.matches(name.unwrap_or("/"), &mut process.line.meter)?
            }
            Self::Path(wildcard) => wildcard.matches(shown, &mut process.line.meter)?,
            Self::IsFolder(wanted) => path != NULL && tree.is_folder(path) == *wanted,
            Self::Empty if tree.is_folder(path) => {
                process.list(path)?.is_ok_and(|names| names.is_empty())
            }
            Self::Empty => path != NULL && tree.get(path).is_some_and(|node| node.size() == 0),
            Self::Print => {
                process.print_line(shown);
                true
            }
            Self::Not(test) => !test.holds(process, shown, path)?,
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                for test in tests {
                    if test.holds(process, shown, path)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
        })
    }
}

pub(super) fn find(process: &mut Process, words: &[String]) -> Done {
    let (starts, words) =
        words.split_at(words.iter().take_while(|word| !starts_tests(word)).count());
    let mut parser = Parser {
        process,
        words,
        next: 0,
        last_test: "",
        least_depth: 0,
        most_depth: usize::MAX,
        prints: false,
    };
    let mut test = if words.is_empty() { Test::All(Vec::new()) } else { parser.alternatives(0)? };
    if parser.peek().is_some() {
        return Err(unsupported("a ) without a ("));
    }
    let Parser { least_depth, most_depth, prints, .. } = parser;
    if !prints {
        test = Test::All(vec![test, Test::Print]);
    }

    let here = [".".to_owned()];
    for start in if starts.is_empty() { &here } else { starts } {
        let mut pending = Vec::new();
        match process.find(start) {
            Ok(path) => pending.push((start.clone(), path, 0)),
            Err(errno) => process.fail(format!("{}: {errno}", quote::prose(start))),
        }
        while let Some((shown, path, depth)) = pending.pop() {
            if depth >= least_depth {
                test.holds(process, &shown, &path)?;
            }
            if depth < most_depth && process.shell.tree.is_folder(&path) {
                match process.list(&path)? {
                    Ok(names) => pending.extend(names.iter().rev().map(|name| {
                        (tree::join(&shown, name), tree::join(&path, name), depth + 1)
                    })),
                    Err(errno) => process.fail(format!("{}: {errno}", quote::prose(&shown))),
                }
            }
        }
    }
    Ok(())
}
