//! Cells in their authors' words: labels and source lines.

use std::sync::Arc;

use super::trace::{Origin, Situation};
use super::{CoreWar, Match};
use crate::assembler::source_lines;
use crate::{Instruction, Mode};

pub(super) struct Listing {
    pub rules: Arc<Match>,
    pub names: Vec<String>,
    /// By warrior.
    lines: Vec<Vec<String>>,
}

impl Listing {
    pub fn new(rules: Arc<Match>) -> Self {
        let names = rules.assemblies.iter().map(|assembly| &*assembly.warrior.name);
        let lines = rules.files.iter().map(|(_, bytes)| source_lines(bytes)).collect();
        Self { names: CoreWar::distinct_names(names), lines, rules }
    }

    pub fn label(&self, Origin { warrior, offset }: Origin) -> Option<&str> {
        let labels = &self.rules.assemblies[usize::from(warrior)].labels;
        let first = labels.get(labels.partition_point(|label| label.offset < offset))?;
        (first.offset == offset).then_some(&first.name)
    }

    /// The label at or before `origin`, as in `scan+2`.
    pub fn relative_label(&self, Origin { warrior, offset }: Origin) -> String {
        let labels = &self.rules.assemblies[usize::from(warrior)].labels;
        match labels.iter().rfind(|label| label.offset <= offset) {
            Some(label) if label.offset == offset => label.name.clone(),
            Some(label) => format!("{}+{}", label.name, offset - label.offset),
            None => format!("+{offset}"),
        }
    }

    /// The file's name with the line's number, and that line with its blanks closed up.
    pub fn source(&self, Origin { warrior, offset }: Origin) -> (String, String) {
        let warrior = usize::from(warrior);
        let number = self.rules.assemblies[warrior].lines[offset as usize];
        let file = self.rules.files[warrior].0.rsplit(['/', '\\']).next().unwrap_or_default();
        let line = self.lines[warrior].get(number as usize - 1).map_or("", String::as_str);
        (format!("{file}:{number}"), line.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Whether `;break` or `;trace` marks it.
    pub fn is_marked(&self, Origin { warrior, offset }: Origin) -> bool {
        self.rules.assemblies[usize::from(warrior)].breakpoints.binary_search(&offset).is_ok()
    }

    /// The cell at `address`. An operand is a label if it points where that label did in the source.
    pub fn disassemble(&self, now: &Situation, address: u32) -> String {
        let (cell, size) = (now.mars.cell(address), now.core_size());
        let origin_at = |address: u32| now.marks[(address % size) as usize].origin;
        let operand = |mode: Mode, field: u32, signed: i64| {
            let label =
                origin_at(address).zip(origin_at(address + field)).and_then(|(from, to)| {
                    let keeps_its_place = from.warrior == to.warrior
                        && i64::from(to.offset) - i64::from(from.offset) == signed;
                    self.label(to)
                        .filter(|_| keeps_its_place && mode != Mode::Immediate && field != 0)
                });
            match (mode, label) {
                (Mode::Direct, Some(label)) => label.to_owned(),
                (_, Some(label)) => format!("{}{label}", mode.symbol()),
                (_, None) => format!("{}{signed}", mode.symbol()),
            }
        };
        let Instruction { opcode, modifier, a_mode, b_mode, a, b } = cell;
        let [signed_a, signed_b] = cell.signed_fields(size);
        let (a, b) = (operand(a_mode, a, signed_a), operand(b_mode, b, signed_b));
        format!("{}.{:2} {a}, {b}", opcode.name(), modifier.name())
    }
}
