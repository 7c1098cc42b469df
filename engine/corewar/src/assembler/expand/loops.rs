//! FOR and ROF.

use super::Expander;
use crate::assembler::evaluate::Purpose;
use crate::assembler::lexer::Kind;
use crate::assembler::report::Place;
use crate::assembler::stream::{Bookmark, Halt, NESTING_MAX};
use crate::assembler::symbols::{Keyword, Meaning, Symbol};

pub(crate) struct Loop {
    place: Place,
    block: Bookmark,
    /// With the meaning that the name gets back afterwards.
    counter: Option<(Symbol, Meaning)>,
    pass: u32,
    passes: u32,
}

impl Expander<'_, '_> {
    pub(super) fn open_loop(&mut self, place: Place) -> Result<(), Halt> {
        let counter = self.labels.pop();
        self.bind_labels(Meaning::Label { address: self.stream.address });
        // After an error in the count, one pass still finds the errors in the block.
        let count = self.value_now(place, Purpose::Count)?.unwrap_or(1);
        let counter = counter.map(|(name, at)| {
            let entry = &mut self.stream.symbols[name];
            entry.was_counter = true;
            entry.defined_at = at.start;
            (name, entry.meaning)
        });
        if count <= 0 {
            return self.skip_block(place);
        }
        if self.loops.len() == NESTING_MAX {
            let message = format!("FOR blocks nest more than {NESTING_MAX} deep here");
            self.stream.report.fatal(self.stream.outer_loop.unwrap_or(place), &message);
            return Err(Halt);
        }
        self.stream.outer_loop.get_or_insert(place);
        let passes = count.try_into().unwrap_or(u32::MAX);
        self.next_pass(Loop { place, block: self.stream.bookmark(), counter, pass: 0, passes })
    }

    fn next_pass(&mut self, mut running: Loop) -> Result<(), Halt> {
        running.pass += 1;
        if let Some((name, _)) = running.counter {
            self.stream.symbols[name].meaning = Meaning::Counter { pass: running.pass };
        }
        self.stream.begin_pass(&running.block, running.place, running.pass)?;
        self.loops.push(running);
        Ok(())
    }

    pub(super) fn close_loop(&mut self, place: Place) -> Result<(), Halt> {
        self.stream.skip_line()?;
        match self.loops.pop() {
            Some(running) if running.pass < running.passes => return self.next_pass(running),
            Some(finished) => self.leave(&finished),
            None => self.stream.report.error(place, "this ROF has no FOR"),
        }
        Ok(())
    }

    fn leave(&mut self, finished: &Loop) {
        if let Some((name, before)) = finished.counter {
            self.stream.symbols[name].meaning = before;
        }
        self.stream.end_loop(&finished.block);
        if self.loops.is_empty() {
            self.stream.outer_loop = None;
        }
    }

    /// Skips any text up to the matching ROF. Only FOR and ROF among a line's first words count.
    fn skip_block(&mut self, place: Place) -> Result<(), Halt> {
        let mut depth = 1;
        while depth > 0 {
            let Some(token) = self.stream.next_raw()? else {
                self.stream
                    .report
                    .warn(place, "this FOR has no ROF, so the rest of the file is skipped");
                break;
            };
            match token.kind {
                Kind::LineEnd => continue,
                Kind::Word(name) => match self.stream.symbols[name].meaning {
                    Meaning::Keyword(Keyword::For) => depth += 1,
                    Meaning::Keyword(Keyword::Rof) => depth -= 1,
                    Meaning::Keyword(_) | Meaning::CurrentLine => {}
                    _ => continue,
                },
                _ => {}
            }
            self.stream.skip_line()?;
        }
        Ok(())
    }

    /// Closes the blocks that are still open where the source ends.
    pub(super) fn abandon_loops(&mut self) {
        while let Some(open) = self.loops.pop() {
            self.stream.report.warn(open.place, "this FOR has no ROF, so its block is read once");
            self.leave(&open);
        }
    }
}
