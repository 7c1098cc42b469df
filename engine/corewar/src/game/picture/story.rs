//! The panel under the core, in sentences: the next step, the cursor's past, and the deaths.

use tickwright_core::frame::{Colour, Panel, Row};

use super::{Painter, cell_pick};
use crate::game::trace::{Access, Death, Step, Touch};
use crate::mars::Fate;

impl Painter<'_> {
    pub(super) fn story(&self) -> Panel {
        let now = self.now;
        let mut deaths: Vec<Death> = now.contenders.iter().filter_map(|one| one.death).collect();
        deaths.sort_by_key(|death| std::cmp::Reverse(death.step.cycle));
        let mut rows = Vec::new();
        if now.mars.is_over() {
            rows.push(self.ending());
        }
        if self.extras.is_some() {
            rows.extend(self.next.map(|step| self.step("next", step)));
            rows.extend(now.recent.back().map(|&step| self.step("last", step)));
            rows.extend(self.source());
            rows.push(self.past());
        }
        rows.extend(deaths.into_iter().map(|death| self.death(death)));
        if now.is_edited {
            let warning = "The state was edited. Each cell's past is that of the round as it would have been.";
            rows.push(Row::default().with(warning, Colour::MUTED));
        }
        if rows.is_empty() {
            rows.push(Row::default().with("None yet in this round", Colour::MUTED));
        }
        Panel::below(if self.extras.is_some() { "Steps" } else { "Deaths" }, rows)
    }

    fn named(&self, row: Row, warrior: u8) -> Row {
        row.with_bold(self.name(warrior), Colour::team(warrior.into()))
    }

    fn ending(&self) -> Row {
        let living = (0..).zip(&self.now.contenders).filter(|(_, one)| one.death.is_none());
        let living: Vec<u8> = living.map(|(warrior, _)| warrior).collect();
        let mut row = Row::default().with_bold("The round is over: ", Colour::ACCENT);
        for (position, &warrior) in living.iter().enumerate() {
            row =
                self.named(row.with(if position == 0 { "" } else { ", " }, Colour::TEXT), warrior);
        }
        let verb = match living.len() {
            0 => "nobody survives",
            1 if self.now.contenders.len() == 1 => " survives",
            1 => " wins",
            _ => " tie",
        };
        row.with(verb, Colour::TEXT)
    }

    fn step(&self, heading: &str, step: Step) -> Row {
        let mut effects = Vec::new();
        for (access, verb) in [(Access::Read, "reads"), (Access::Write, "writes")] {
            let mut addresses: Vec<String> = Vec::new();
            for address in step.addresses(access).iter().map(u32::to_string) {
                if !addresses.contains(&address) {
                    addresses.push(address);
                }
            }
            effects.extend(addresses.first().map(|_| format!("{verb} {}", addresses.join(" "))));
        }
        effects
            .extend(step.store.map(|(index, value)| format!("stores {value} in P-space {index}")));
        effects.extend(match step.fate {
            Fate::Continues(next) if next == (step.pc + 1) % self.now.core_size() => None,
            Fate::Continues(next) => Some(format!("goes to {next}")),
            Fate::Splits { child, .. } => Some(format!("splits to {child}")),
            Fate::Dies => Some("dies".to_owned()),
        });
        let instruction = step.instruction.signed(self.now.core_size());
        let row = self
            .named(Row::default().with(format!("{heading} "), Colour::MUTED), step.warrior)
            .with(format!(" #{} at {} ", step.process, step.pc), Colour::MUTED)
            .with(format!("{instruction}  "), Colour::TEXT)
            .with(
                effects.join(", "),
                if step.fate == Fate::Dies { Colour::BAD } else { Colour::MUTED },
            );
        Row { pick: Some(cell_pick(step.pc)), ..row }
    }

    fn source(&self) -> Option<Row> {
        let (place, line) = self.listing.source(self.now.marks[self.cursor.cell as usize].origin?);
        Some(Row::default().with(format!("from {place}  "), Colour::MUTED).with(line, Colour::TEXT))
    }

    fn past(&self) -> Row {
        let mark = self.now.marks[self.cursor.cell as usize];
        let mut row = Row::default().with(format!("cell {}", self.cursor.cell), Colour::MUTED);
        if mark.owner().is_none() {
            return row.with(" is untouched", Colour::MUTED);
        }
        let mut joint = " ";
        let uses = [Access::Write, Access::Execute, Access::Read].into_iter();
        for touch in uses.filter_map(|access| mark.last(access)) {
            row = self.touch(row.with(joint, Colour::MUTED), touch);
            joint = "; ";
        }
        row
    }

    fn touch(&self, row: Row, Touch { warrior, access, cycle, pc }: Touch) -> Row {
        let (verb, when) = match access {
            Access::Write if cycle == 0 => ("loaded with ", String::new()),
            Access::Write => ("written by ", format!(" at {pc} in cycle {cycle}")),
            Access::Execute => ("run by ", format!(" in {cycle}")),
            Access::Read => ("read by ", format!(" in {cycle}")),
        };
        self.named(row.with(verb, Colour::MUTED), warrior).with(when, Colour::MUTED)
    }

    fn death(&self, Death { step, blow }: Death) -> Row {
        let instruction = step.instruction.signed(self.now.core_size());
        let row = self
            .named(
                Row::default().with(format!("cycle {}: ", step.cycle), Colour::MUTED),
                step.warrior,
            )
            .with(format!(" died at {} on {instruction}", step.pc), Colour::TEXT);
        let row = match blow {
            Some(blow) => self.touch(row.with(", ", Colour::TEXT), blow),
            None => row.with(", which nobody wrote", Colour::MUTED),
        };
        Row { pick: Some(cell_pick(step.pc)), ..row }
    }
}
