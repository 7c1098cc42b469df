//! The panels about cells: the code around the cursor, and the breaks.

use tickwright_core::frame::{Colour, Panel, Row};

use super::{Painter, cell_pick, fitted};
use crate::Instruction;
use crate::game::trace::Access;

const LABEL_COLUMNS: usize = 6;

impl Painter<'_> {
    pub(super) fn code(&self) -> Panel {
        let (size, cursor) = (self.now.core_size(), self.cursor.cell);
        let count = ((self.height() * 2 / 5).clamp(4, 24) as u32).min(size);
        let first = (cursor + size - count / 3) % size;
        // For each row, the warrior of a process that waits there.
        let mut waiting = vec![None; count as usize];
        for warrior in 0..self.now.contenders.len() {
            for pc in self.now.mars.queue(warrior) {
                if let Some(row) = waiting.get_mut(((pc + size - first) % size) as usize) {
                    *row = Some(warrior);
                }
            }
        }
        let rows =
            (first..).zip(waiting).map(|(address, waiting)| self.line(address % size, waiting));
        let title = match self.now.marks[cursor as usize].origin {
            Some(origin) => {
                let name = fitted(self.name(origin.warrior), 12);
                format!("{cursor}: {}, {}", name.trim_end(), self.listing.relative_label(origin))
            }
            None => format!("Cell {cursor}"),
        };
        Panel::beside(title, rows)
    }

    fn line(&self, address: u32, waiting: Option<usize>) -> Row {
        let (now, mark, digits) = (self.now, self.now.marks[address as usize], self.digits);
        let breaks = self.extras.map_or(&[][..], |extras| extras.breaks);
        let watch = breaks.iter().filter_map(|one| one.watch(address, now, self.listing)).max();
        let will = |access| self.next.is_some_and(|step| step.addresses(access).contains(&address));
        let (pointer, colour) = match waiting {
            _ if will(Access::Execute) => ("►", Colour::ACCENT),
            _ if will(Access::Write) => ("w", Colour::ACCENT),
            _ if will(Access::Read) => ("r", Colour::ACCENT),
            Some(warrior) => ("›", Colour::team(warrior)),
            None => (" ", Colour::TEXT),
        };
        let owner = mark.owner().filter(|touch| touch.access != Access::Read);
        let label = mark.origin.and_then(|origin| self.listing.label(origin)).unwrap_or_default();
        let is_empty = now.mars.cell(address) == Instruction::EMPTY && owner.is_none();
        let row = Row::default()
            .with(watch.map_or(" ", |access| ["○", "◐", "●"][access as usize]), Colour::BAD)
            .with_bold(pointer, colour)
            .with(
                format!("{address:>digits$} "),
                owner.map_or(Colour::MUTED, |touch| Colour::team(touch.warrior.into())),
            )
            .with(fitted(label, LABEL_COLUMNS) + " ", Colour::MUTED)
            .with(
                self.listing.disassemble(now, address),
                if is_empty { Colour::MUTED.mix(Colour::GROUND, 30) } else { Colour::TEXT },
            );
        Row { is_current: address == self.cursor.cell, pick: Some(cell_pick(address)), ..row }
    }

    pub(super) fn breaks(&self) -> Option<Panel> {
        let breaks = self.extras.map(|extras| extras.breaks).filter(|breaks| !breaks.is_empty())?;
        let rows = (1..).zip(breaks).map(|(number, one)| {
            let row = Row::default().with(format!("{number:>2} "), Colour::BAD);
            row.with(one.describe(self.now, self.listing), Colour::TEXT)
        });
        Some(Panel::beside("Breaks", rows))
    }
}
