//! The panels about the warriors: their processes, one's queue and its P-space.

use tickwright_core::Id;
use tickwright_core::frame::{Bar, Colour, Panel, Pick, Row};

use super::map::letter;
use super::{Painter, cell_pick, fitted};
use crate::game::trace::Stored;

const NAME_COLUMNS_MAX: usize = 13;
const PSPACE_ROWS_MAX: usize = 4;
const PSPACE_CELLS_A_ROW: usize = 3;

impl Painter<'_> {
    pub(super) fn standings(&self, state: &Stored) -> Panel {
        let (now, rules) = (self.now, &self.listing.rules);
        let scores: Vec<i64> = state.each("score");
        let is_match = rules.first_round < rules.last_round;
        let names = self.listing.names.iter().map(|name| name.chars().count());
        let width = names.max().unwrap_or(0).min(NAME_COLUMNS_MAX);
        let row = |warrior: usize| {
            let (colour, count) = (Colour::team(warrior), now.mars.queue(warrior).len());
            let is_next = self.next.is_some_and(|step| usize::from(step.warrior) == warrior);
            let mut row =
                Row::default().with(if is_next { "►" } else { " " }, Colour::ACCENT).with_bold(
                    format!("{} {}", letter(warrior), fitted(self.name(warrior), width)),
                    colour,
                );
            if is_match {
                row = row.with(format!(" {:>4} pt", scores[warrior]), Colour::MUTED);
            }
            row.pick = Some(Pick::entity(Id::new(warrior as u32)));
            match now.contenders[warrior].death {
                Some(death) => row.with(format!(" died in {}", death.step.cycle), Colour::BAD),
                None if count == 0 => row,
                None => {
                    let bar = Bar::new(
                        logarithm(count),
                        logarithm(rules.settings.max_processes as usize),
                        colour,
                    );
                    Row { bar: Some(bar), ..row.with(format!(" {count:>5}"), Colour::TEXT) }
                }
            }
        };
        let cycle = format!("{}{}", now.cycle, if now.starts_cycle { "" } else { "+" });
        let title = match rules.last_round {
            1 => format!("Cycle {cycle} of {}", rules.settings.max_cycles),
            _ => format!("Round {}, cycle {cycle}", now.round),
        };
        Panel::beside(title, (0..now.contenders.len()).map(row).chain([self.legend()]))
    }

    /// The processes that run next, each with its number, address and instruction.
    pub(super) fn queue(&self) -> Panel {
        let (now, warrior, digits) = (self.now, self.cursor.warrior, self.digits);
        let processes = now.mars.queue(warrior).zip(&now.contenders[warrior].numbers);
        let rows = processes.take((self.height() / 5).clamp(2, 10)).map(|(pc, number)| Row {
            pick: Some(cell_pick(pc)),
            ..Row::default()
                .with(format!("{:>6} ", format!("#{number}")), Colour::MUTED)
                .with(format!("{pc:>digits$} "), Colour::team(warrior))
                .with(self.listing.disassemble(now, pc), Colour::TEXT)
        });
        let name = fitted(self.name(warrior), NAME_COLUMNS_MAX);
        let title = format!("Queue of {} ({})", name.trim_end(), now.mars.queue(warrior).len());
        Panel::beside(title, rows.collect::<Vec<_>>())
    }

    /// Cell 0 and those that are not zero, if any warrior can load from P-space.
    pub(super) fn pspace(&self) -> Option<Panel> {
        let (mars, warrior) = (&self.now.mars, self.cursor.warrior);
        (!mars.rounds_are_independent()).then_some(())?;
        let cells =
            (0..mars.settings().pspace_size).map(|index| (index, mars.pspace(warrior, index)));
        let used: Vec<_> = cells.filter(|&(index, value)| index == 0 || value != 0).collect();
        let shown = used.len().min(PSPACE_ROWS_MAX * PSPACE_CELLS_A_ROW);
        let rows = used[..shown].chunks(PSPACE_CELLS_A_ROW).map(|cells| {
            cells.iter().fold(Row::default(), |row, (index, value)| {
                row.with(format!("{index:>3}: "), Colour::MUTED)
                    .with(format!("{value:<5}"), Colour::TEXT)
            })
        });
        let title = match used.len() - shown {
            0 => "Its P-space".to_owned(),
            more => format!("Its P-space, but for {more} cells"),
        };
        Some(Panel::beside(title, rows))
    }
}

/// Counts run from one to thousands, and each doubling should show. This is 1 for a count of 1.
fn logarithm(count: usize) -> i64 {
    i64::from((count as u128).pow(4).max(1).ilog2()) + 1
}
