//! Every word of a source, and what it stands for at the moment.

use std::collections::BTreeMap;

use super::{Context, Label};
use crate::{Opcode, Settings};

/// The pMARS release whose reading of Redcode this is.
const VERSION: u32 = 94;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Opcode(Opcode),
    Org,
    Pin,
    End,
    Equ,
    For,
    Rof,
}

impl Keyword {
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let pseudo_ops = [
            ("ORG", Self::Org),
            ("PIN", Self::Pin),
            ("END", Self::End),
            ("EQU", Self::Equ),
            ("FOR", Self::For),
            ("ROF", Self::Rof),
        ];
        Opcode::ALL.into_iter().map(|op| (op.name(), Self::Opcode(op))).chain(pseudo_ops)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Unknown,
    Keyword(Keyword),
    Constant(u32),
    CurrentLine,
    Label {
        address: u32,
    },
    /// Its text is this range of the stream's tokens.
    Equ {
        start: usize,
        end: usize,
    },
    Counter {
        pass: u32,
    },
}

pub(crate) struct Entry {
    pub name: String,
    pub meaning: Meaning,
    /// Where a label, EQU or counter was last defined, as an offset into the source text.
    pub defined_at: u32,
    pub was_counter: bool,
}

pub(crate) struct Symbols {
    by_name: BTreeMap<String, Symbol>,
    entries: Vec<Entry>,
    constants: [(&'static str, u32); 11],
}

impl Symbols {
    pub fn new(settings: &Settings, context: Context) -> Self {
        let constants = [
            ("CORESIZE", settings.core_size),
            ("MAXPROCESSES", settings.max_processes),
            ("MAXCYCLES", settings.max_cycles),
            ("MAXLENGTH", settings.max_length),
            ("MINDISTANCE", settings.min_distance),
            ("PSPACESIZE", settings.pspace_size),
            ("READLIMIT", settings.read_limit),
            ("WRITELIMIT", settings.write_limit),
            ("WARRIORS", context.warriors),
            ("ROUNDS", context.rounds),
            ("VERSION", VERSION),
        ];
        Self { by_name: BTreeMap::new(), entries: Vec::new(), constants }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        if let Some(&symbol) = self.by_name.get(name) {
            return symbol;
        }
        let symbol = Symbol(self.entries.len() as u32);
        let meaning = self.built_in(name);
        self.entries.push(Entry { name: name.into(), meaning, defined_at: 0, was_counter: false });
        self.by_name.insert(name.into(), symbol);
        symbol
    }

    fn built_in(&self, name: &str) -> Meaning {
        if let Some((_, keyword)) = Keyword::all().find(|(word, _)| word.eq_ignore_ascii_case(name))
        {
            Meaning::Keyword(keyword)
        } else if let Some(&(_, value)) = self.constants.iter().find(|(word, _)| *word == name) {
            Meaning::Constant(value)
        } else if name == "CURLINE" {
            Meaning::CurrentLine
        } else {
            Meaning::Unknown
        }
    }

    pub fn define(&mut self, symbol: Symbol, meaning: Meaning, defined_at: u32) {
        self[symbol].meaning = meaning;
        self[symbol].defined_at = defined_at;
    }

    /// The names that would have a value in an expression.
    pub fn value_names(&self) -> impl Iterator<Item = &str> {
        let defined = self.entries.iter().filter(|entry| {
            matches!(
                entry.meaning,
                Meaning::Label { .. } | Meaning::Equ { .. } | Meaning::Counter { .. }
            )
        });
        let built_in = self.constants.iter().map(|&(name, _)| name).chain(["CURLINE"]);
        defined.map(|entry| entry.name.as_str()).chain(built_in)
    }

    pub fn labels(self) -> Vec<Label> {
        let as_label = |entry: Entry| match entry.meaning {
            Meaning::Label { address } => Some(Label { name: entry.name, offset: address }),
            _ => None,
        };
        let mut labels: Vec<Label> = self.entries.into_iter().filter_map(as_label).collect();
        labels.sort_by_key(|label| label.offset);
        labels
    }
}

impl std::ops::Index<Symbol> for Symbols {
    type Output = Entry;

    fn index(&self, symbol: Symbol) -> &Entry {
        &self.entries[symbol.0 as usize]
    }
}

impl std::ops::IndexMut<Symbol> for Symbols {
    fn index_mut(&mut self, symbol: Symbol) -> &mut Entry {
        &mut self.entries[symbol.0 as usize]
    }
}
