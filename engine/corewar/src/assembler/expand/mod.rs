//! The first pass: defines labels and EQUs, runs FOR blocks and asserts, and stores statements.

mod loops;
mod mistakes;

use std::ops::Range;

use super::breakpoints::Marker;
use super::evaluate::{Evaluator, Purpose};
use super::lexer::{Kind, Token};
use super::problem::Severity;
use super::report::Place;
use super::stream::{Halt, Numbers, Stream};
use super::suggest::{did_you_mean, nearest_keyword};
use super::symbols::{Keyword, Meaning, Symbol};
use crate::Settings;

const LABELS_PER_LINE_MAX: usize = 7;

/// How far past the length limit a warrior is still read, to find its length and other errors.
const EXCESS_INSTRUCTIONS_MAX: u32 = 10_000;

/// An instruction, ORG, PIN or END, whose operands may still hold names defined further down.
pub(crate) struct Statement {
    pub keyword: Keyword,
    pub place: Place,
    pub address: u32,
    pub is_breakpoint: bool,
    /// A range of the stream's tokens.
    pub operands: Range<usize>,
}

struct Expander<'a, 'source> {
    stream: &'a mut Stream<'source>,
    evaluator: &'a mut Evaluator,
    length_max: u32,
    statements: Vec<Statement>,
    loops: Vec<loops::Loop>,
    /// Names that wait for what they will name.
    labels: Vec<(Symbol, Place)>,
    /// The names that an EQU line without a label would add to.
    open_equ: Vec<Symbol>,
    line: Vec<Token>,
    marker: Marker,
    seen_assert: bool,
    seen_end: bool,
}

pub(crate) fn run(
    stream: &mut Stream,
    evaluator: &mut Evaluator,
    settings: &Settings,
) -> Result<Vec<Statement>, Halt> {
    let mut expander = Expander {
        stream,
        evaluator,
        length_max: settings.max_length,
        statements: Vec::new(),
        loops: Vec::new(),
        labels: Vec::new(),
        open_equ: Vec::new(),
        line: Vec::new(),
        marker: Marker::default(),
        seen_assert: false,
        seen_end: false,
    };
    while !expander.seen_end && expander.stream.peek().is_some() {
        expander.read_line()?;
    }
    Ok(expander.finish())
}

impl Expander<'_, '_> {
    fn read_line(&mut self) -> Result<(), Halt> {
        let earlier_labels = self.labels.len();
        while let Some(token) = self.stream.next_joined()? {
            let name = match token.kind {
                Kind::Word(name) => name,
                Kind::Debugger(directive) => {
                    self.marker.obey(directive);
                    continue;
                }
                Kind::Assert => return self.assert(token.place),
                _ => return self.reject_line(token, earlier_labels),
            };
            match self.stream.symbols[name].meaning {
                Meaning::Keyword(keyword) => return self.statement(keyword, token.place),
                Meaning::Unknown => self.add_label(name, token.place)?,
                Meaning::Equ { start, end } if self.can_start_line(start..end) => {
                    if !self.stream.call(name, start..end, token.place)? {
                        return self.stream.skip_line();
                    }
                }
                _ => return self.redefinition(name, token.place, earlier_labels),
            }
        }
        Ok(())
    }

    fn statement(&mut self, keyword: Keyword, place: Place) -> Result<(), Halt> {
        if keyword != Keyword::Equ {
            self.open_equ.clear();
        }
        match keyword {
            Keyword::Equ => self.define_equ(place),
            Keyword::For => self.open_loop(place),
            Keyword::Rof => self.close_loop(place),
            _ => self.store(keyword, place),
        }
    }

    fn add_label(&mut self, name: Symbol, place: Place) -> Result<(), Halt> {
        if self.labels.len() == LABELS_PER_LINE_MAX {
            let message = format!(
                "more than {LABELS_PER_LINE_MAX} labels in a row; if this is prose, put `;` before it"
            );
            self.stream.report.error(place, message);
            self.labels.clear();
            return self.stream.skip_line();
        }
        self.labels.push((name, place));
        self.stream.skip_attached(':')
    }

    fn bind_labels(&mut self, meaning: Meaning) {
        for (name, place) in self.labels.drain(..) {
            self.stream.symbols.define(name, meaning, place.start);
        }
    }

    /// Whether an EQU among a line's labels is a call, rather than an attempt to define it again.
    fn can_start_line(&self, text: Range<usize>) -> bool {
        let is_keyword = |token: &Token, wanted: fn(Keyword) -> bool| {
            matches!(token.kind, Kind::Word(name)
                if matches!(self.stream.symbols[name].meaning, Meaning::Keyword(word) if wanted(word)))
        };
        let Some(first) = self.stream.tokens[text].first() else { return true };
        let before_equ =
            self.stream.peek().is_some_and(|next| is_keyword(next, |word| word == Keyword::Equ));
        matches!(first.kind, Kind::Word(_) | Kind::LineEnd)
            && !(before_equ && is_keyword(first, |_| true))
    }

    fn define_equ(&mut self, place: Place) -> Result<(), Halt> {
        let mut start = self.stream.tokens.len();
        if !self.labels.is_empty() {
            self.open_equ = self.labels.iter().map(|&(name, _)| name).collect();
            self.bind_labels(Meaning::Unknown);
        } else if let Some(&name) = self.open_equ.first()
            && let Meaning::Equ { start: first_line, .. } = self.stream.symbols[name].meaning
        {
            start = first_line;
            self.stream.tokens.push(Token { kind: Kind::LineEnd, spaced: true, place });
        } else {
            self.stream.report.warn(place, "this EQU has no label and continues no other EQU");
            return self.stream.skip_line();
        }
        let mut is_first = true;
        let mut can_continue = false;
        while let Some(mut token) = self.stream.next_raw()? {
            if token.kind == Kind::LineEnd {
                // An EQU defined by another's last line does not run on into the caller's text.
                can_continue = token.place.via == place.via;
                break;
            }
            token.spaced |= std::mem::take(&mut is_first);
            self.stream.tokens.push(token);
        }
        let end = self.stream.tokens.len();
        for &name in &self.open_equ {
            self.stream.symbols[name].meaning = Meaning::Equ { start, end };
        }
        if !can_continue {
            self.open_equ.clear();
        }
        Ok(())
    }

    fn store(&mut self, keyword: Keyword, place: Place) -> Result<(), Halt> {
        let address = self.stream.address;
        self.bind_labels(Meaning::Label { address });
        self.line.clear();
        // What touches the opcode is not expanded yet, which keeps `MOV.I` safe in `i FOR`.
        while self.stream.peek().is_some_and(|next| !next.spaced) {
            self.line.extend(self.stream.next_raw()?);
        }
        self.add_leftover_digits(place);
        self.stream.expand_line(&mut self.line, Numbers::Join)?;
        let start = self.stream.tokens.len();
        self.stream.tokens.extend_from_slice(&self.line);
        let operands = start..self.stream.tokens.len();
        let is_instruction = matches!(keyword, Keyword::Opcode(_));
        let is_breakpoint = is_instruction && self.marker.mark_instruction();
        self.statements.push(Statement { keyword, place, address, is_breakpoint, operands });

        self.seen_end = keyword == Keyword::End;
        if is_instruction {
            self.stream.address += 1;
            if address.saturating_sub(self.length_max) >= EXCESS_INSTRUCTIONS_MAX {
                let culprit = self.stream.outer_loop.unwrap_or(self.stream.report.call_site(place));
                let message = format!(
                    "the warrior grows past {address} instructions here, and the limit is {}",
                    self.length_max
                );
                self.stream.report.fatal(culprit, &message);
                return Err(Halt);
            }
        }
        Ok(())
    }

    /// Call with `line` holding what touches the opcode. See [`super::leftovers`].
    fn add_leftover_digits(&mut self, opcode: Place) {
        let Some(last) = self.line.last_mut() else { return };
        let Stream { report, leftovers, .. } = &mut *self.stream;
        let whole = opcode.through(last.place);
        let (text, rest) = report.source.text.split_at(whole.end as usize);
        let text = &text[whole.start as usize..];
        if !rest.starts_with(['\n', ';']) {
            return leftovers.note_word(text);
        }
        if let Some(digits) = leftovers.note_unended(text)
            && let Ok(value) = digits.parse()
            && let Some(joined) = last.kind.join(Kind::number(value, digits.len() as u8))
        {
            last.kind = joined;
            let message = format!(
                "this is read as `{text}{digits}`, as in pMARS; put a blank after the opcode"
            );
            report.warn(whole, message);
        }
    }

    /// The value of the rest of the line, from the names defined so far.
    fn value_now(&mut self, after: Place, purpose: Purpose) -> Result<Option<i64>, Halt> {
        self.line.clear();
        self.stream.expand_line(&mut self.line, Numbers::Join)?;
        Ok(self.evaluator.value(self.stream, &self.line, after, purpose))
    }

    fn assert(&mut self, place: Place) -> Result<(), Halt> {
        self.seen_assert = true;
        let whole = Place { end: self.stream.last_place_in_line().unwrap_or(place).end, ..place };
        let registers = self.evaluator.registers;
        let fails = self.value_now(place, Purpose::Assert)? == Some(0);
        // pMARS passes over an assert while it looks for more lines of an EQU.
        if !self.open_equ.is_empty() && self.labels.is_empty() {
            self.evaluator.registers = registers;
            if fails {
                let message = "this assertion fails, but one directly after an EQU is not enforced";
                self.stream.report.warn(whole, message);
            }
        } else if fails {
            let message = "this assertion fails: the warrior is not meant for these settings";
            self.stream.report.error(whole, message);
        }
        Ok(())
    }

    fn finish(mut self) -> Vec<Statement> {
        self.abandon_loops();
        let Stream { symbols, report, .. } = self.stream;
        for &(name, place) in &self.labels {
            let word = &symbols[name].name;
            let guess = did_you_mean(nearest_keyword(word));
            report.warn(place, format!("the label `{word}` has no instruction after it{guess}"));
        }
        if !self.seen_assert {
            let message = "there is no `;assert`, so the warrior may not suit these settings";
            report.about_file(Severity::Warning, message);
        }
        self.statements
    }
}
