//! The token stream: reads on through EQUs, joins `name&counter`, and bounds the work.

use std::fmt::Write;
use std::ops::Range;

use super::leftovers::Leftovers;
use super::lexer::{Kind, Token};
use super::problem::{Severity, SiteKind};
use super::report::{Place, Report, Via};
use super::symbols::{Meaning, Symbol, Symbols};

/// Tokens that expansion may read, on top of reading the file itself once in each pass.
const EXPANSION_TOKENS_MAX: usize = 2_000_000;

/// How deep EQUs may nest, and likewise FOR blocks.
pub(crate) const NESTING_MAX: usize = 100;

/// Assembly cannot go on. The reason has been reported.
pub(crate) struct Halt;

/// A position in the file, in a stored statement or in the text of an EQU.
#[derive(Clone)]
struct Frame {
    unread: Range<usize>,
    via: Via,
    equ: Option<Symbol>,
}

/// Whether numbers side by side make one. They do when a line is first read, and only then.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    Join,
    KeepApart,
}

/// A position to return to, for the next pass of a FOR.
pub(crate) struct Bookmark(Vec<Frame>);

pub(crate) struct Stream<'a> {
    /// The file, and after it the EQU texts and statements stored so far.
    pub tokens: Vec<Token>,
    pub symbols: Symbols,
    pub report: Report<'a>,
    pub leftovers: Leftovers,
    /// The number of instructions before the one being read: `CURLINE`.
    pub address: u32,
    /// The outermost FOR that is running, which takes the blame for endless expansion.
    pub outer_loop: Option<Place>,
    /// A finished frame stays until the next read, so that `x EQU x` is seen to be inside `x`.
    frames: Vec<Frame>,
    budget: usize,
}

impl<'a> Stream<'a> {
    pub fn new(tokens: Vec<Token>, symbols: Symbols, report: Report<'a>) -> Self {
        let budget = EXPANSION_TOKENS_MAX + 2 * tokens.len();
        let file = 0..tokens.len();
        let frames = Vec::new();
        let mut stream = Self {
            tokens,
            symbols,
            report,
            leftovers: Leftovers::new(),
            address: 0,
            outer_loop: None,
            frames,
            budget,
        };
        stream.start_at(file);
        stream
    }

    /// Reads these tokens from now on, and nothing after them.
    pub fn start_at(&mut self, unread: Range<usize>) {
        self.frames.clear();
        self.frames.push(Frame { unread, via: Via::DIRECT, equ: None });
    }

    pub fn peek(&self) -> Option<&Token> {
        let frame = self.frames.iter().rev().find(|frame| !frame.unread.is_empty())?;
        Some(&self.tokens[frame.unread.start])
    }

    /// What is left of the text that the last token came from.
    fn rest_of_frame(&self) -> &[Token] {
        self.frames.last().map_or(&[], |frame| &self.tokens[frame.unread.clone()])
    }

    /// Where the last token of this line was written, if any is still to be read.
    pub fn last_place_in_line(&self) -> Option<Place> {
        let line = self.rest_of_frame().iter().take_while(|token| token.kind != Kind::LineEnd);
        line.last().map(|token| token.place)
    }

    /// The next token, just as it was written.
    pub fn next_raw(&mut self) -> Result<Option<Token>, Halt> {
        while let Some(frame) = self.frames.last_mut() {
            let Some(index) = frame.unread.next() else {
                self.frames.pop();
                continue;
            };
            let mut token = self.tokens[index];
            if frame.via != Via::DIRECT {
                token.place.via = frame.via;
            }
            self.spend(1, token.place)?;
            return Ok(Some(token));
        }
        Ok(None)
    }

    /// The next token of this line, just as it was written. Reads the line's end as `None`.
    pub fn next_raw_in_line(&mut self) -> Result<Option<Token>, Halt> {
        Ok(self.next_raw()?.filter(|token| token.kind != Kind::LineEnd))
    }

    pub fn skip_line(&mut self) -> Result<(), Halt> {
        while self.next_raw_in_line()?.is_some() {}
        Ok(())
    }

    /// Reads `c` if it touches the last token.
    pub fn skip_attached(&mut self, c: char) -> Result<(), Halt> {
        if self
            .rest_of_frame()
            .first()
            .is_some_and(|next| next.kind == Kind::Char(c) && !next.spaced)
        {
            self.next_raw()?;
        }
        Ok(())
    }

    fn spend(&mut self, cost: usize, place: Place) -> Result<(), Halt> {
        if let Some(left) = self.budget.checked_sub(cost) {
            self.budget = left;
            return Ok(());
        }
        let (place, what) = match self.outer_loop {
            Some(place) => (place, "FOR block"),
            None => (self.report.call_site(place), "EQU"),
        };
        let message = format!(
            "this {what} expands without end: gave up after {EXPANSION_TOKENS_MAX} words and symbols"
        );
        self.report.fatal(place, &message);
        Err(Halt)
    }

    /// The next token of this line, with any `&counter` appended to a word.
    pub fn next_joined(&mut self) -> Result<Option<Token>, Halt> {
        let Some(mut token) = self.next_raw_in_line()? else { return Ok(None) };
        while let Kind::Word(stem) = token.kind
            && let [ampersand, suffix, ..] = *self.rest_of_frame()
            && let (Kind::Char('&'), Kind::Word(counter)) = (ampersand.kind, suffix.kind)
            && !ampersand.spaced
            && !suffix.spaced
            && !matches!(self.symbols[stem].meaning, Meaning::Keyword(_))
        {
            self.next_raw()?;
            self.next_raw()?;
            token.place.end = suffix.place.end;
            let counter = &self.symbols[counter];
            let Meaning::Counter { pass } = counter.meaning else {
                self.report.add(Severity::Error, token.place, || {
                    format!("`&` appends a FOR counter, but `{}` is not one here", counter.name)
                });
                token.kind = Kind::Broken;
                break;
            };
            let mut name = self.symbols[stem].name.clone();
            write!(name, "{pass:02}").expect("writing to a string cannot fail");
            self.spend(name.len(), token.place)?;
            token.kind = Kind::Word(self.symbols.intern(&name));
        }
        if let Kind::Word(name) = token.kind {
            self.leftovers.note_word(&self.symbols[name].name);
        }
        Ok(Some(token))
    }

    /// Goes on reading in `text`, the text of the EQU `name`. Says whether that was possible.
    pub fn call(&mut self, name: Symbol, text: Range<usize>, site: Place) -> Result<bool, Halt> {
        if self.frames.iter().any(|frame| frame.equ == Some(name)) {
            self.report.add(Severity::Error, site, || {
                format!("the EQU `{}` is defined in terms of itself", self.symbols[name].name)
            });
            self.spend(NESTING_MAX, site)?;
            return Ok(false);
        }
        if self.frames.len() > NESTING_MAX {
            let call = self.report.call_site(site);
            self.report.fatal(call, &format!("EQUs nest more than {NESTING_MAX} deep here"));
            return Err(Halt);
        }
        let via = self.report.enter(SiteKind::Equ, site);
        self.frames.push(Frame { unread: text, via, equ: Some(name) });
        Ok(true)
    }

    /// Appends the rest of the line to `line`, with EQUs, counters and constants replaced.
    pub fn expand_line(&mut self, line: &mut Vec<Token>, numbers: Numbers) -> Result<(), Halt> {
        // pMARS drops the blanks after a written number, so the digits that follow extend it.
        let mut number_is_open = false;
        while let Some(mut token) = self.next_joined()? {
            let opens_number =
                matches!(token.kind, Kind::Number { .. }) && !self.rest_of_frame().is_empty();
            if let Kind::Word(name) = token.kind {
                match self.symbols[name].meaning {
                    Meaning::Equ { start, end } => {
                        if self.call(name, start..end, token.place)? {
                            continue;
                        }
                        token.kind = Kind::Broken;
                    }
                    Meaning::Counter { pass } => token.kind = Kind::number(pass, 2),
                    Meaning::Constant(value) => token.kind = Kind::number(value, 1),
                    Meaning::CurrentLine => token.kind = Kind::number(self.address, 1),
                    Meaning::Unknown | Meaning::Keyword(_) | Meaning::Label { .. } => {}
                }
            }
            if number_is_open
                && let Some(last) = line.last_mut()
                && let Some(joined) = last.kind.join(token.kind)
            {
                last.kind = joined;
                last.place = last.place.through(token.place);
            } else {
                line.push(token);
            }
            number_is_open = opens_number && numbers == Numbers::Join;
        }
        Ok(())
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.frames.clone())
    }

    /// Starts a pass of the FOR at `site`, whose block begins at `bookmark`.
    pub fn begin_pass(&mut self, bookmark: &Bookmark, site: Place, pass: u32) -> Result<(), Halt> {
        self.spend(bookmark.0.len(), site)?;
        self.frames.clone_from(&bookmark.0);
        if let Some(frame) = self.frames.last_mut() {
            frame.via = self.report.enter(SiteKind::For { pass }, site);
        }
        Ok(())
    }

    /// Stops attributing tokens to the FOR whose block begins at `bookmark`.
    pub fn end_loop(&mut self, bookmark: &Bookmark) {
        if let Some((frame, before)) = self.frames.iter_mut().zip(&bookmark.0).next_back()
            && frame.equ == before.equ
        {
            frame.via = before.via;
        }
    }
}
