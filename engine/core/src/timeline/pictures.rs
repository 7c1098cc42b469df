//! What a timeline shows: the present tick's picture, and the marks of all ticks.

use std::ops::RangeInclusive;

use super::{Timeline, source::Reader};
use crate::{
    Deed, Error, Result, Snapshot, TickRecord,
    frame::{self, Frame, History, Look, Mark, Moment, Pick, Steps},
};

/// Past this, every other mark is dropped, and new ones must be further apart.
const MARKS_MAX: usize = 1 << 16;
/// How much one call of [`Timeline::survey`] reads.
const SURVEY_TICKS_MAX: u64 = 256;
const SURVEY_BYTES_MAX: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Marks {
    found: Vec<(u64, Mark)>,
    gap: u64,
    /// The last tick that was looked at.
    pub(super) until: u64,
    /// Where a survey left off.
    surveyor: Option<(Snapshot, Reader)>,
}

impl Marks {
    fn note(&mut self, tick: u64, mark: Option<Mark>) {
        self.until = tick;
        if self.found.last().is_none_or(|(last, _)| tick - last > self.gap) {
            self.found.extend(mark.map(|mark| (tick, mark)));
        }
        if self.found.len() > MARKS_MAX {
            self.found = std::mem::take(&mut self.found).into_iter().step_by(2).collect();
            self.gap = self.gap * 2 + 1;
        }
    }
}

impl Timeline {
    /// The present tick's picture: the game's, or a plain one if the game is absent.
    pub fn draw(&self, look: &Look) -> Result<Frame> {
        let record = self.record();
        let deeds = record.as_ref().map(|record| record.deeds(self.state.schema())).transpose()?;
        let moment = Moment { deeds: deeds.as_deref().unwrap_or_default(), ..self.moment() };
        Ok(match &self.scenario {
            Some(scenario) => scenario.draw(&moment, look),
            None => frame::plainly(&moment, look),
        })
    }

    /// The game's [finer steps](crate::Game::steps) of the next tick, if there is one.
    pub fn steps(&self) -> Option<Steps> {
        let steps = self.scenario.as_ref().filter(|_| !self.is_at_end())?.steps(&self.moment());
        steps.filter(|steps| steps.count > 0)
    }

    /// The first of those after `after` that [touches](crate::Game::step_touching) what is watched.
    pub fn step_touching(&self, watched: &[Pick], after: u64) -> Option<u64> {
        self.scenario.as_ref()?.step_touching(&self.moment(), watched, after)
    }

    /// The game's [points of view](crate::Game::points_of_view).
    pub fn points_of_view(&self) -> Vec<String> {
        self.scenario.as_ref().map_or_else(Vec::new, |scenario| scenario.points_of_view())
    }

    fn moment(&self) -> Moment<'_> {
        let (history, cache) = (Some(self as &dyn History), Some(&self.cache));
        Moment { before: &self.before, history, cache, ..Moment::of(&self.state) }
    }

    /// The marks up to [`surveyed`](Self::surveyed), each with its tick. Past 65,536 they are thinned.
    pub fn marks(&self) -> &[(u64, Mark)] {
        &self.marks.found
    }

    /// The last tick that has been looked at for marks. Stepping forward moves it on too.
    pub fn surveyed(&self) -> u64 {
        self.marks.until
    }

    /// Looks for marks a little further, without moving. False if there is nothing left to look at.
    pub fn survey(&mut self) -> Result<bool> {
        let (start, last) = (self.marks.until, self.last_tick());
        let kept = self.marks.surveyor.take();
        if start >= last {
            return Ok(false);
        }
        let (mut state, mut reader) = match kept {
            Some(kept) if kept.0.tick == start => kept,
            _ => {
                let mut reader = Reader::default();
                (self.source.get_mut().state_at(&mut reader, start)?, reader)
            }
        };
        let mut bytes = 0;
        while state.tick < last.min(start + SURVEY_TICKS_MAX)
            && bytes < SURVEY_BYTES_MAX
            && let Some(tick) = self.source.get_mut().tick(&mut reader, state.tick + 1)?
        {
            self.marks.note(state.tick + 1, self.mark_of(&state, &tick.record())?);
            tick.apply(&mut state)?;
            bytes += tick.weight();
        }
        self.marks.surveyor = (state.tick < last).then_some((state, reader));
        Ok(true)
    }

    /// Marks the present tick, if it is the first that has not been looked at.
    pub(super) fn mark_present(&mut self) -> Result<()> {
        if let Some(record) = self.record().filter(|record| record.tick() == self.marks.until + 1) {
            let mark = self.mark_of(&self.before, &record)?;
            self.marks.note(self.state.tick, mark);
        }
        Ok(())
    }

    fn mark_of(&self, before: &Snapshot, record: &TickRecord) -> Result<Option<Mark>> {
        let deeds = record.deeds(before.schema())?;
        Ok(match &self.scenario {
            Some(scenario) => scenario.mark(before, &deeds),
            None => frame::deaths(before, &deeds),
        })
    }
}

impl History for Timeline {
    fn state_at(&self, tick: u64) -> Result<Snapshot> {
        if !(self.first_tick..=self.last_tick()).contains(&tick) {
            return Err(Error::bad_input(format!("there is no tick {tick} yet")));
        }
        self.source.borrow_mut().state_at(&mut self.historian.borrow_mut(), tick)
    }

    fn each_tick(
        &self,
        ticks: RangeInclusive<u64>,
        visit: &mut dyn FnMut(&Snapshot, &[Deed]),
    ) -> Result<()> {
        let ticks = (self.first_tick + 1).max(*ticks.start())..=self.last_tick().min(*ticks.end());
        if ticks.is_empty() {
            return Ok(());
        }
        let mut state = self.state_at(ticks.start() - 1)?;
        for number in ticks {
            let tick = self.source.borrow_mut().tick(&mut self.historian.borrow_mut(), number)?;
            let Some(tick) = tick else { break };
            visit(&state, &tick.record().deeds(state.schema())?);
            tick.apply(&mut state)?;
        }
        Ok(())
    }
}
