//! Where each value of a RON file is. The `ron` crate reads values but keeps no positions, and its
//! `Value` loses enum names, so carets and `--set` work on this outline of the text instead.

use std::{borrow::Cow, collections::BTreeSet, ops::Range};

use crate::Problem;

pub(super) const NESTING_MAX: usize = 32;
const VALUES_MAX: usize = 4_000_000;

/// A value, with the key before it if it has one.
#[derive(Debug)]
pub(super) struct Node {
    pub(super) key: Option<Range<usize>>,
    pub(super) span: Range<usize>,
    /// Where the opening bracket of a struct, tuple, list or map is.
    pub(super) open: Option<usize>,
    pub(super) items: Vec<Node>,
}

/// How far a path led.
pub(super) struct Followed<'n, 'p> {
    pub(super) node: &'n Node,
    /// The part of the path that was not found; empty if all was.
    pub(super) rest: &'p str,
}

impl Node {
    pub(super) fn bracket(&self, text: &str) -> Option<u8> {
        self.open.map(|open| text.as_bytes()[open])
    }

    /// The key, without quotes or escapes.
    pub(super) fn key_text<'t>(&self, text: &'t str) -> Option<Cow<'t, str>> {
        let written = &text[self.key.clone()?];
        let unescaped = || ron::from_str::<String>(written).map_or(written.into(), Cow::Owned);
        Some(match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if !inner.contains('\\') => inner.into(),
            _ if written.contains('"') => unescaped(),
            _ => written.into(),
        })
    }

    /// What to underline: a small value whole, and of a large one its key or its opening.
    pub(super) fn headline(&self) -> Range<usize> {
        match self.open {
            Some(open) if self.span.len() > 60 => {
                self.key.clone().unwrap_or(self.span.start..open + 1)
            }
            _ => self.span.clone(),
        }
    }

    /// Looks through `Some(..)` and other wrappers around a single struct, list or map.
    pub(super) fn unwrapped(&self) -> &Self {
        let is_named = self.open.is_some_and(|open| open > self.span.start);
        match &self.items[..] {
            [only] if is_named && only.key.is_none() && only.open.is_some() => only.unwrapped(),
            _ => self,
        }
    }

    /// Follows a dotted path. Keys may hold dots, so the longest that fits is taken; letter case
    /// counts only between keys that differ in nothing else.
    pub(super) fn follow<'p>(&self, text: &str, path: &'p str) -> Followed<'_, 'p> {
        let items = &self.unwrapped().items;
        let step = if items.first().is_some_and(|item| item.key.is_some()) {
            let matches = items.iter().filter_map(|item| {
                let key = item.key_text(text)?;
                let (head, rest) = path.split_at_checked(key.len())?;
                let fits =
                    head.eq_ignore_ascii_case(&key) && (rest.is_empty() || rest.starts_with('.'));
                fits.then(|| ((key.len(), head == key), item))
            });
            matches.max_by_key(|(rank, _)| *rank).map(|((length, _), item)| (item, length))
        } else {
            let head = path.split('.').next().unwrap_or(path);
            head.parse()
                .ok()
                .and_then(|index: usize| items.get(index))
                .map(|item| (item, head.len()))
        };
        match step {
            Some((item, length)) if length == path.len() => Followed { node: item, rest: "" },
            Some((item, length)) => item.follow(text, &path[length + 1..]),
            None => Followed { node: self, rest: path },
        }
    }

    /// The values around an offset, outermost first.
    pub(super) fn around(&self, offset: usize) -> Vec<&Self> {
        let start = |item: &Self| item.key.as_ref().map_or(item.span.start, |key| key.start);
        let holds = |item: &&Self| (start(item)..=item.span.end).contains(&offset);
        std::iter::successors(Some(self), |node| node.items.iter().find(holds)).collect()
    }
}

/// Outlines a file that holds exactly one value.
pub(super) fn parse(text: &str) -> Result<Node, Problem> {
    let mut parser = Parser { text, at: 0, values: 0 };
    parser.skip_blanks()?;
    while parser.rest().starts_with("#!") {
        parser.at += parser.rest().find(']').map_or(parser.rest().len(), |end| end + 1);
        parser.skip_blanks()?;
    }
    if parser.rest().is_empty() {
        return Err(parser.fault(parser.at, "there is nothing here but blanks and comments"));
    }
    let root = parser.value(0)?;
    parser.skip_blanks()?;
    if !parser.rest().is_empty() {
        return Err(parser.fault(parser.at, "unexpected text after the end of the value"));
    }
    Ok(root)
}

pub(super) fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    values: usize,
}

impl<'t> Parser<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn fault(&self, at: usize, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.text, at..self.text.ceil_char_boundary(at + 1))
    }

    fn eat(&mut self, token: char) -> bool {
        let found = self.rest().starts_with(token);
        self.at += usize::from(found);
        found
    }

    fn skip_blanks(&mut self) -> Result<(), Problem> {
        loop {
            self.at = self.text.len() - self.rest().trim_start().len();
            if self.rest().starts_with("//") {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            } else if self.rest().starts_with("/*") {
                self.skip_block_comment()?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<(), Problem> {
        let (start, mut depth) = (self.at, 0usize);
        loop {
            match self.text.as_bytes().get(self.at..self.at + 2) {
                Some(b"/*") => (depth, self.at) = (depth + 1, self.at + 2),
                Some(b"*/") => (depth, self.at) = (depth - 1, self.at + 2),
                Some(_) => self.at += 1,
                None => return Err(self.fault(start, "this comment is never closed")),
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Node, Problem> {
        let start = self.at;
        self.values += 1;
        if self.values > VALUES_MAX {
            return Err(
                self.fault(start, format!("the file is over the limit of {VALUES_MAX} values"))
            );
        }
        let ends_word = |c: char| c.is_whitespace() || "()[]{},:\"'/".contains(c);
        self.at += self.rest().find(ends_word).unwrap_or(self.rest().len());
        let (word, word_end) = (&self.text[start..self.at], self.at);
        if word.starts_with(['“', '”', '‘', '’', '„']) {
            return Err(self
                .fault(start, "this is a typographic quote")
                .with_help("write a plain `\"`".to_owned()));
        }
        match self.rest().chars().next() {
            Some(quote @ ('"' | '\'')) => self.quoted(word, quote)?,
            Some('[' | '{') if word.is_empty() => return self.group(start, depth),
            _ => {
                self.skip_blanks()?;
                if self.rest().starts_with('(') && !word.starts_with(|c: char| c.is_ascii_digit()) {
                    return self.group(start, depth);
                }
                if word.is_empty() {
                    return Err(self.fault(self.at, "expected a value"));
                }
                self.at = word_end;
            }
        }
        Ok(Node { key: None, span: start..self.at, open: None, items: Vec::new() })
    }

    /// Skips a string or a character; `prefix` is what stood before the quote, as in `r#"`.
    fn quoted(&mut self, prefix: &str, quote: char) -> Result<(), Problem> {
        let body = &self.rest()[1..];
        let length = match prefix.trim_start_matches('b').strip_prefix('r') {
            Some(hashes) => {
                body.find(&format!("{quote}{hashes}")).map(|end| end + 1 + hashes.len())
            }
            None => {
                let mut escaped = false;
                let closes = |c| {
                    let is_end = c == quote && !escaped;
                    escaped = c == '\\' && !escaped;
                    is_end
                };
                // A string may span lines, but one that does and is followed by more text than a
                // separator has lost its quote, and this is the line to blame.
                let is_runaway = |end: usize| {
                    let after = body[end..].trim_start();
                    body[..end].contains('\n')
                        && !after.is_empty()
                        && !after.starts_with([',', ':', ')', ']', '}', '/'])
                };
                body.find(closes).map(|end| end + 1).filter(|&end| !is_runaway(end))
            }
        };
        self.at += 1 + length.ok_or_else(|| self.fault(self.at, "this quote is never closed"))?;
        Ok(())
    }

    fn group(&mut self, start: usize, depth: usize) -> Result<Node, Problem> {
        let open = self.at;
        if depth >= NESTING_MAX {
            return Err(self
                .fault(open, format!("values are nested deeper than the limit of {NESTING_MAX}")));
        }
        let opener = char::from(self.text.as_bytes()[open]);
        let closer = closer(opener);
        self.at += 1;
        let mut items: Vec<Node> = Vec::new();
        let mut separated = true;
        loop {
            self.skip_blanks()?;
            if self.eat(closer) {
                break;
            }
            if self.rest().is_empty() {
                return Err(self.fault(open, format!("this `{opener}` is never closed")));
            }
            if self.rest().starts_with([')', ']', '}']) {
                let line = self.text[..open].matches('\n').count() + 1;
                return Err(self.fault(
                    self.at,
                    format!("expected `{closer}`, to close the `{opener}` of line {line}"),
                ));
            }
            if let Some(last) = items.last().filter(|_| !separated) {
                let is_bare_word = last.key.is_none() && last.open.is_none() && opener != '[';
                let expected = if is_bare_word {
                    "`:` or `,`".to_owned()
                } else {
                    format!("`,` or `{closer}`")
                };
                return Err(self.fault(last.span.end, format!("expected {expected} here")));
            }
            items.push(self.item(depth + 1)?);
            separated = self.eat(',');
        }
        self.refuse_twins(&items, opener)?;
        items.shrink_to_fit();
        Ok(Node { key: None, span: start..self.at, open: Some(open), items })
    }

    fn item(&mut self, depth: usize) -> Result<Node, Problem> {
        let mut node = self.value(depth)?;
        self.skip_blanks()?;
        if self.eat(':') {
            self.skip_blanks()?;
            node = Node { key: Some(node.span), ..self.value(depth)? };
            self.skip_blanks()?;
        }
        Ok(node)
    }

    /// serde lets the later of two equal map keys win, silently.
    fn refuse_twins(&self, items: &[Node], opener: char) -> Result<(), Problem> {
        let mut seen = BTreeSet::new();
        for (item, key) in items.iter().filter_map(|item| Some((item, item.key_text(self.text)?))) {
            if !seen.insert(if opener == '(' {
                key.to_ascii_lowercase().into()
            } else {
                key.clone()
            }) {
                let span = item.key.clone().unwrap_or_default();
                return Err(Problem::new(format!("`{key}` is given twice")).at(self.text, span));
            }
        }
        Ok(())
    }
}
