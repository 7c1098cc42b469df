//! Gives expanded tokens a value: resolves their names, and reports what is wrong with them.

use super::expression::{Expression, Item, Registers};
use super::lexer::{Kind, Token};
use super::problem::Severity;
use super::report::Place;
use super::stream::Stream;
use super::suggest::{did_you_mean, nearest};
use super::symbols::{Meaning, Symbol, Symbols};

/// What an expression is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Operand,
    /// ORG, END and PIN, in which labels count from the first instruction.
    Directive,
    Count,
    /// One that cannot be evaluated is only a warning.
    Assert,
}

#[derive(Default)]
pub(crate) struct Evaluator {
    pub registers: Registers,
    items: Vec<Item>,
    places: Vec<Place>,
}

impl Evaluator {
    /// The value, or `None` once the reason is reported. `after` is what precedes the tokens.
    pub fn value(
        &mut self,
        stream: &mut Stream,
        tokens: &[Token],
        after: Place,
        purpose: Purpose,
    ) -> Option<i64> {
        self.resolve(stream, tokens, purpose)?;
        let place = |index: usize| *self.places.get(index).or(self.places.last()).unwrap_or(&after);
        match Expression::parse(&self.items).and_then(|parsed| parsed.evaluate(&mut self.registers))
        {
            Ok(value) => {
                if let Some(index) = value.overflow {
                    stream.report.warn(place(index), "this overflows 64 bits and wraps around");
                }
                Some(value.number)
            }
            Err(fault) => {
                complain(stream, purpose, place(fault.index), |_| fault.message);
                None
            }
        }
    }

    fn resolve(&mut self, stream: &mut Stream, tokens: &[Token], purpose: Purpose) -> Option<()> {
        self.items.clear();
        self.places.clear();
        let base = if purpose == Purpose::Directive { 0 } else { stream.address };
        let mut resolved = Some(());
        for token in tokens {
            let item = match token.kind {
                Kind::Number { value, .. } => Some(Item::Number(value)),
                Kind::Char(c) => Some(Item::Char(c)),
                Kind::Word(name) => match stream.symbols[name].meaning {
                    Meaning::Label { address } => {
                        // A label is replaced as text, so `5 back` subtracts as `5 -2` does.
                        if address < base {
                            self.items.push(Item::Char('-'));
                            self.places.push(token.place);
                        }
                        Some(Item::Number(address.abs_diff(base).into()))
                    }
                    _ => Item::register(&stream.symbols[name].name).or_else(|| {
                        complain(stream, purpose, token.place, |symbols| {
                            explain_no_value(symbols, name, purpose)
                        });
                        None
                    }),
                },
                Kind::Broken | Kind::Assert | Kind::Debugger(_) | Kind::LineEnd => None,
            };
            match item {
                Some(item) => self.items.push(item),
                None => resolved = None,
            }
            self.places.push(token.place);
        }
        resolved
    }
}

fn complain(
    stream: &mut Stream,
    purpose: Purpose,
    place: Place,
    message: impl FnOnce(&Symbols) -> String,
) {
    let (severity, prefix) = match purpose {
        Purpose::Assert => (Severity::Warning, "this `;assert` is not checked: "),
        _ => (Severity::Error, ""),
    };
    stream.report.add(severity, place, || format!("{prefix}{}", message(&stream.symbols)));
}

fn explain_no_value(symbols: &Symbols, name: Symbol, purpose: Purpose) -> String {
    let entry = &symbols[name];
    let word = &entry.name;
    if let Meaning::Keyword(_) = entry.meaning {
        return format!("`{word}` is a reserved word and has no value");
    }
    if entry.was_counter {
        return format!(
            "`{word}` is the counter of a FOR, as the last label before it, and has no value here"
        );
    }
    let guess = did_you_mean(nearest(word, symbols.value_names()));
    match purpose {
        Purpose::Count | Purpose::Assert => {
            format!("`{word}` is not defined above this line{guess}")
        }
        Purpose::Operand | Purpose::Directive => format!("`{word}` is not defined{guess}"),
    }
}
