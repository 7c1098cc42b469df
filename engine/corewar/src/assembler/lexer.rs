//! Splits the text into tokens, and acts on `;redcode`, `;name` and `;author`.

use super::breakpoints::Directive;
use super::report::{Place, Report};
use super::source::{Source, is_blank};
use super::symbols::{Symbol, Symbols};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word(Symbol),
    /// The digit count matters because numbers side by side join. Too large a value saturates.
    Number {
        value: u64,
        digits: u8,
    },
    Char(char),
    /// Opens an `;assert` line.
    Assert,
    Debugger(Directive),
    LineEnd,
    /// Stands in for text whose error has been reported, so that no other follows from it.
    Broken,
}

impl Kind {
    pub fn number(value: u32, digits_min: u8) -> Self {
        let digits = value.checked_ilog10().unwrap_or(0) as u8 + 1;
        Self::Number { value: value.into(), digits: digits.max(digits_min) }
    }

    /// The number that the digits of both make together, if both are numbers.
    pub fn join(self, next: Self) -> Option<Self> {
        let (Self::Number { value: high, digits }, Self::Number { value: low, digits: shift }) =
            (self, next)
        else {
            return None;
        };
        let value = high.saturating_mul(10u64.saturating_pow(shift.into())).saturating_add(low);
        Some(Self::Number { value, digits: digits.saturating_add(shift) })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// A blank comes before it.
    pub spaced: bool,
    pub place: Place,
}

/// A name or an author, decoded and as it was in the file.
pub(crate) struct Credit {
    pub text: String,
    pub bytes: Vec<u8>,
}

impl Credit {
    fn new(text: &str, latin1: bool, default: &str) -> Self {
        let text = Some(text.trim_start_matches(is_blank)).filter(|text| !text.is_empty());
        let text = text.unwrap_or(default);
        let bytes = if latin1 { text.chars().map(|c| c as u8).collect() } else { text.into() };
        Self { text: text.into(), bytes }
    }
}

pub(crate) struct Credits {
    pub name: Credit,
    pub author: Credit,
}

const NO_NAME: &str = "Unknown";
const NO_AUTHOR: &str = "Anonymous";

/// The tokens between the `;redcode` markers. Every line that has any ends in [`Kind::LineEnd`].
pub(crate) fn read(
    source: &Source,
    symbols: &mut Symbols,
    report: &mut Report,
) -> (Vec<Token>, Credits) {
    let mut credits = Credits {
        name: Credit::new("", false, NO_NAME),
        author: Credit::new("", false, NO_AUTHOR),
    };
    let mut tokens = Vec::new();
    let mut hidden = Vec::new();
    let mut seen_marker = false;
    // The characters of the statement so far, with their offsets: `\` can split even a word.
    let mut code: Vec<(u32, char)> = Vec::new();

    for line in &source.lines {
        let whole = &source.text[line.range.clone()];
        let (text, tail) = whole.split_at(whole.find(['\r', '\0']).unwrap_or(whole.len()));
        let text_end = line.range.start + text.len();
        if tail.contains(|c: char| c.is_ascii_alphanumeric()) {
            hidden.push(Place::new(text_end, line.range.end));
        }
        let (mut before, comment) = text.split_at(text.find(';').unwrap_or(text.len()));
        let mut offset = line.range.start;

        if !comment.is_empty() && code.is_empty() && before.chars().all(is_blank) {
            let (word, rest) = first_word(&comment[1..]);
            let is = |directive: &str| word.eq_ignore_ascii_case(directive);
            if is("redcode") && comment[1..].starts_with(word) {
                if std::mem::replace(&mut seen_marker, true) {
                    break;
                }
                tokens.clear();
                hidden.clear();
            } else if is("name") {
                credits.name = Credit::new(rest, line.latin1, NO_NAME);
            } else if is("author") {
                credits.author = Credit::new(rest, line.latin1, NO_AUTHOR);
            } else if let Some(directive) = Directive::read(word, first_word(rest).0) {
                let place = Place::new(text_end - comment.len(), text_end);
                let kinds = [Kind::Debugger(directive), Kind::LineEnd];
                tokens.extend(kinds.map(|kind| Token { kind, spaced: true, place }));
            }
            if !is("assert") {
                continue;
            }
            offset = text_end - rest.len();
            let place = Place::new(text_end - comment.len(), offset);
            tokens.push(Token { kind: Kind::Assert, spaced: true, place });
            before = rest.split(';').next().unwrap_or_default();
        }

        code.extend(before.char_indices().map(|(index, c)| ((offset + index) as u32, c)));
        if comment.is_empty() && before.ends_with('\\') {
            code.pop();
        } else {
            end_line(&mut code, &mut tokens, symbols);
        }
    }
    end_line(&mut code, &mut tokens, symbols);
    for place in hidden {
        report.warn(place, "the rest of this line is ignored: it follows a stray CR or NUL");
    }
    (tokens, credits)
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The word after any blanks, which may be empty, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_blank);
    text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()))
}

fn end_line(code: &mut Vec<(u32, char)>, tokens: &mut Vec<Token>, symbols: &mut Symbols) {
    let mut rest = code.as_slice();
    let mut spaced = true;
    let mut word = String::new();
    while let Some(&(start, first)) = rest.first() {
        let run = |fits: fn(char) -> bool| rest.iter().take_while(|&&(_, c)| fits(c)).count();
        let (length, kind) = if is_blank(first) {
            spaced = true;
            rest = &rest[1..];
            continue;
        } else if first.is_ascii_digit() {
            let length = run(|c| c.is_ascii_digit());
            let value = rest[..length].iter().fold(0u64, |value, &(_, digit)| {
                value.saturating_mul(10).saturating_add(u64::from(digit) - u64::from('0'))
            });
            (length, Kind::Number { value, digits: length.try_into().unwrap_or(u8::MAX) })
        } else if is_word(first) {
            word.clear();
            word.extend(rest[..run(is_word)].iter().map(|&(_, c)| c));
            (word.len(), Kind::Word(symbols.intern(&word)))
        } else {
            (1, Kind::Char(first))
        };
        let (last_offset, last) = rest[length - 1];
        let place = Place::new(start as usize, last_offset as usize + last.len_utf8());
        tokens.push(Token { kind, spaced, place });
        spaced = false;
        rest = &rest[length..];
    }
    code.clear();
    if let Some(&last) = tokens.last().filter(|last| last.kind != Kind::LineEnd) {
        tokens.push(Token { kind: Kind::LineEnd, spaced: true, place: last.place });
    }
}
