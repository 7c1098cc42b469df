//! Explains lines that go wrong before their opcode. A misspelt opcode looks like a label.

use super::Expander;
use crate::assembler::expression::describe;
use crate::assembler::lexer::{Kind, Token};
use crate::assembler::problem::Severity;
use crate::assembler::report::Place;
use crate::assembler::stream::{Halt, Stream};
use crate::assembler::suggest::{did_you_mean, nearest_keyword};
use crate::assembler::symbols::{Meaning, Symbol};

impl Expander<'_, '_> {
    /// The label on this line that is most likely a misspelt opcode, and what was meant.
    fn misspelt_opcode(&self, earlier_labels: usize) -> Option<(Symbol, Place, &'static str)> {
        self.labels.iter().skip(earlier_labels).take(2).rev().find_map(|&(name, place)| {
            Some((name, place, nearest_keyword(&self.stream.symbols[name].name)?))
        })
    }

    pub(super) fn redefinition(
        &mut self,
        name: Symbol,
        place: Place,
        earlier_labels: usize,
    ) -> Result<(), Halt> {
        let misspelt = self.misspelt_opcode(earlier_labels);
        let Stream { symbols, report, .. } = &mut *self.stream;
        let entry = &symbols[name];
        let line = report.line_number(entry.defined_at);
        let severity = match entry.meaning {
            Meaning::Label { .. } | Meaning::Counter { .. } => Severity::Warning,
            _ => Severity::Error,
        };
        report.add(severity, place, || {
            let word = &entry.name;
            let fact = match entry.meaning {
                Meaning::Constant(_) | Meaning::CurrentLine => {
                    format!("`{word}` is predefined and cannot be defined again")
                }
                Meaning::Equ { .. } => format!("`{word}` is already an EQU, from line {line}"),
                _ => format!("`{word}` is already defined on line {line}, so this line is dropped"),
            };
            match misspelt {
                Some((typo, _, guess)) => {
                    format!("{fact}; should `{}` be `{guess}`?", symbols[typo].name)
                }
                None => fact,
            }
        });
        self.open_equ.clear();
        self.stream.skip_line()
    }

    /// Reports a line in which `token` comes before any opcode.
    pub(super) fn reject_line(&mut self, token: Token, earlier_labels: usize) -> Result<(), Halt> {
        let own_labels = self.labels.get(earlier_labels..).unwrap_or_default();
        let takes_operands = !matches!(token.kind, Kind::Char(':' | '=' | '&') | Kind::Broken);
        let suspect = match self.misspelt_opcode(earlier_labels) {
            Some((name, place, guess)) => Some((name, place, Some(guess))),
            None => own_labels.last().map(|&(name, place)| (name, place, None)),
        };
        let Stream { symbols, report, .. } = &mut *self.stream;
        match (suspect.filter(|_| takes_operands), token.kind) {
            (Some((name, place, guess)), _) => report.add(Severity::Error, place, || {
                format!("`{}` is not an opcode{}", symbols[name].name, did_you_mean(guess))
            }),
            (None, Kind::Broken) => {}
            (None, Kind::Char('=')) => report.error(token.place, "to define a name, write `EQU`"),
            (None, Kind::Char(c)) => {
                report.error(
                    token.place,
                    format!("expected a label or an opcode, found {}", describe(c)),
                );
            }
            (None, _) => report.error(token.place, "expected a label or an opcode, found a number"),
        }
        // The label before the fault is probably sound, and its uses should not be errors too.
        let sound = own_labels.iter().take_while(|label| {
            !takes_operands || suspect.is_none_or(|(name, ..)| name != label.0)
        });
        self.labels.truncate(earlier_labels + sound.count());
        self.bind_labels(Meaning::Label { address: self.stream.address });
        self.stream.skip_line()
    }
}
