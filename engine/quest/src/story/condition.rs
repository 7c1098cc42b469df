//! The language of `when`: `has key and not (night or coins < 3)`.

use std::cmp::Ordering;

use tickwright_core::Problem;

use super::{BUILT_IN, Probe, STORY, Slot, names::Names};
use crate::{
    calendar::{Hours, NIGHT, WEEKDAYS},
    geometry::Area,
};

const NESTING_MAX: usize = 32;

/// The words that are neither numbers nor weekdays.
const KEYWORDS: [&str; 23] = [
    "and",
    "or",
    "not",
    "has",
    "found",
    "open",
    "running",
    "time",
    "night",
    "in",
    "at",
    "on",
    "here",
    "lesson_due",
    "in_shell",
    "exists",
    "contains",
    "output",
    "command",
    "ran",
    "folder",
    "weekday",
    "hero",
];

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// Holds for these results of comparing the two.
    Compare(Number, fn(Ordering) -> bool, Number),
    Raised(Slot),
    Time(Hours),
    Weekday(usize),
    In(u16),
    At(Area),
    On(i16),
    Here(usize),
    /// Of one course, or of any.
    LessonDue(Option<usize>),
    InShell,
}

impl Default for Condition {
    fn default() -> Self {
        Self::ALWAYS
    }
}

impl Condition {
    pub(crate) const ALWAYS: Self = Self::All(Vec::new());

    pub(super) fn parse(text: &str, names: &mut Names) -> Result<Self, Problem> {
        let mut parser = Parser { tokens: &tokens(text)?, names };
        let condition = parser.any(0)?;
        match parser.tokens.first() {
            None => Ok(condition),
            Some(extra) => Err(Problem::new(format!("unexpected `{}` in a condition", extra.text))
                .with_help("join conditions with `and` or `or`".to_owned())),
        }
    }

    pub(super) fn asks_for_lessons(&self) -> bool {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::asks_for_lessons),
            Self::Not(inner) => inner.asks_for_lessons(),
            other => matches!(other, Self::LessonDue(_)),
        }
    }

    pub(super) fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Fixed(i64),
    Counter(Slot),
    Day,
    DaysLeft,
    Hour,
    Minute,
}

impl Number {
    fn built_in(word: &str) -> Option<Self> {
        Some(match word {
            "day" => Self::Day,
            "days_left" => Self::DaysLeft,
            "hour" => Self::Hour,
            "minute" => Self::Minute,
            _ => Self::Counter(
                BUILT_IN.iter().position(|name| *name == word).filter(|s| *s != STORY)?,
            ),
        })
    }

    pub(super) fn parse(word: &str, names: &mut Names) -> Result<Self, Problem> {
        let item = || names.items.find(word).map(Self::Counter);
        if let Some(known) =
            word.parse().ok().map(Self::Fixed).or(Self::built_in(word)).or_else(item)
        {
            return Ok(known);
        }
        let flag = names.flag(word)?;
        names.flags_read.push(flag);
        Ok(Self::Counter(flag))
    }
}

fn weekday(word: &str) -> Option<usize> {
    WEEKDAYS.iter().position(|name| name.eq_ignore_ascii_case(word))
}

pub(super) fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || weekday(word).is_some() || Number::built_in(word).is_some()
}

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    quoted: bool,
}

fn tokens(text: &str) -> Result<Vec<Token<'_>>, Problem> {
    let is_operator = |c: char| "<>=!".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let quoted = matches!(first, '\'' | '"');
        let (text, after) = match first {
            _ if quoted => (rest[1..].split_once(first))
                .ok_or_else(|| Problem::new("a quote in this condition is never closed"))?,
            '(' | ')' => rest.split_at(1),
            _ => {
                let ends = |c: char| {
                    c.is_whitespace() || "()".contains(c) || is_operator(c) != is_operator(first)
                };
                rest.split_at(rest.find(ends).unwrap_or(rest.len()))
            }
        };
        tokens.push(Token { text, quoted });
        rest = after.trim_start();
    }
    Ok(tokens)
}

struct Parser<'a, 'n> {
    tokens: &'a [Token<'a>],
    names: &'a mut Names<'n>,
}

impl<'a> Parser<'a, '_> {
    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|next| !next.quoted && next.text == word);
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn next(&mut self, wanted: &str) -> Result<Token<'a>, Problem> {
        let (next, rest) = (self.tokens.split_first())
            .ok_or_else(|| Problem::new(format!("the condition ends where {wanted} should be")))?;
        self.tokens = rest;
        Ok(*next)
    }

    fn any(&mut self, depth: usize) -> Result<Condition, Problem> {
        self.joined("or", Condition::Any, |parser| {
            parser.joined("and", Condition::All, |parser| parser.single(depth))
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Condition>) -> Condition,
        mut part: impl FnMut(&mut Self) -> Result<Condition, Problem>,
    ) -> Result<Condition, Problem> {
        let mut parts = vec![part(self)?];
        while self.eat(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.swap_remove(0) } else { join(parts) })
    }

    fn single(&mut self, depth: usize) -> Result<Condition, Problem> {
        if depth > NESTING_MAX {
            return Err(Problem::new(format!("a condition nests at most {NESTING_MAX} deep")));
        }
        if self.eat("not") {
            return Ok(self.single(depth + 1)?.not());
        }
        if self.eat("(") {
            let inner = self.any(depth + 1)?;
            let unclosed = || Problem::new("a bracket in this condition is never closed");
            return self.eat(")").then_some(inner).ok_or_else(unclosed);
        }
        let first = self.next("a test")?;
        if self.eat("contains") {
            let text = self.next("some text")?.text.to_owned();
            let probe = match first.text {
                "output" => Probe::Output(text),
                "command" => Probe::Command(text),
                path => Probe::Contains(absolute(path)?, text),
            };
            return Ok(Condition::Raised(self.names.probe(probe)));
        }
        match first.text {
            "night" => Ok(Condition::Time(NIGHT)),
            "lesson_due" => Ok(Condition::LessonDue(None)),
            "in_shell" => Ok(Condition::InShell),
            "has" | "found" | "open" | "running" | "time" | "in" | "at" | "on" | "here"
            | "exists" | "ran" | "folder" => {
                let argument = self.next(&format!("a word after `{}`", first.text))?;
                self.test(first.text, argument.text)
            }
            word => weekday(word)
                .map_or_else(|| self.comparison(word), |day| Ok(Condition::Weekday(day))),
        }
    }

    fn test(&mut self, keyword: &str, word: &str) -> Result<Condition, Problem> {
        let names = &mut *self.names;
        Ok(match keyword {
            "has" => Condition::Raised(names.items.get(word)?),
            "found" => Condition::Raised(names.secrets.get(word)?),
            "open" => Condition::Raised(names.doors.get(word)?),
            "running" => Condition::Raised(names.countdowns.get(word)?),
            "time" => Condition::Time(Hours::parse(word).map_err(Problem::new)?),
            "in" => Condition::In(names.map(word)?),
            "at" => Condition::At(names.area(word)?),
            "on" => Condition::On(names.colour(word)?),
            "here" => Condition::Here(names.characters.get(word)?),
            "exists" => Condition::Raised(names.probe(Probe::Exists(absolute(word)?))),
            "folder" => Condition::Raised(names.probe(Probe::Folder(absolute(word)?))),
            _ => Condition::Raised(names.probe(Probe::Ran(word.to_owned()))),
        })
    }

    fn comparison(&mut self, word: &str) -> Result<Condition, Problem> {
        type Test = fn(Ordering) -> bool;
        const OPERATORS: [(&str, Test); 7] = [
            ("==", Ordering::is_eq),
            ("=", Ordering::is_eq),
            ("!=", Ordering::is_ne),
            ("<", Ordering::is_lt),
            ("<=", Ordering::is_le),
            (">", Ordering::is_gt),
            (">=", Ordering::is_ge),
        ];
        let left = Number::parse(word, self.names)?;
        Ok(match OPERATORS.iter().find(|(operator, _)| self.eat(operator)) {
            Some(&(_, test)) => {
                let right = self.next("a number")?.text;
                Condition::Compare(left, test, Number::parse(right, self.names)?)
            }
            None => Condition::Compare(left, Ordering::is_ne, Number::Fixed(0)),
        })
    }
}

/// A path of the computer, without a final `/`.
pub(super) fn absolute(path: &str) -> Result<String, Problem> {
    let inner = path
        .strip_prefix('/')
        .ok_or_else(|| Problem::new(format!("the path `{path}` must start with `/`")))?;
    Ok(format!("/{}", inner.trim_end_matches('/')))
}
