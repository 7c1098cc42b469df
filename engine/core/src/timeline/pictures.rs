//! What a timeline shows: the present tick's picture, and the marks of all ticks.

use std::ops::RangeInclusive;

use super::{Timeline, source::Reader};
use crate::{
    Change, Deed, Error, Result, Snapshot, Stage, TickRecord,
    frame::{self, Colour, Frame, History, Look, Mark, Moment, Steps, Tool},
    panic,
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
        self.draw_stage(Stage::FilterDead, look, None)
    }

    /// The picture as a stage of the present tick left the state, by the game's `tool` if it is given.
    pub fn draw_stage(
        &self,
        stage: Stage,
        look: &Look,
        tool: Option<&mut (dyn Tool + 'static)>,
    ) -> Result<Frame> {
        // Part-way through the next tick, this one's deeds are no longer news.
        let record = self.record().filter(|_| stage >= Stage::MergeDiffs && look.step == 0);
        let deeds = record.as_ref().map(|record| record.deeds(self.state.schema())).transpose()?;
        let (mut deeds, merged) = (deeds.unwrap_or_default(), &mut None);
        let state = match stage {
            Stage::FilterDead => &self.state,
            Stage::MergeDiffs => &*merged.insert(self.unburied(&mut deeds)?),
            _ => &self.before,
        };
        self.consult(|moment| {
            let moment = &Moment { state, deeds: &deeds, ..*moment };
            match (tool, &self.scenario) {
                (Some(tool), _) => tool.draw(moment, look),
                (None, Some(scenario)) => scenario.draw(moment, look),
                (None, None) => frame::plainly(moment, look),
            }
        })
    }

    /// The present state with those whom the tick removed, whose removal it takes out of `deeds`.
    fn unburied(&self, deeds: &mut [Deed]) -> Result<Snapshot> {
        let mut state = self.before.clone();
        for deed in deeds {
            deed.changes.retain(|change| !matches!(change, Change::Remove { .. }));
            deed.changes.iter().try_for_each(|change| state.apply(change.clone()))?;
        }
        state.tick = self.state.tick;
        Ok(state)
    }

    /// Gives the present moment, without its deeds, to a game's code. A panic comes back as an error.
    pub fn consult<T>(&self, work: impl FnOnce(&Moment) -> T) -> Result<T> {
        let (history, cache) = (Some(self as &dyn History), Some(&self.cache));
        let moment = Moment { before: &self.before, history, cache, ..Moment::of(&self.state) };
        guarded(|| work(&moment))
    }

    /// The game's [finer steps](crate::Game::steps) of the next tick, if there is one.
    pub fn steps(&self) -> Option<Steps> {
        let scenario = self.scenario.as_ref().filter(|_| !self.is_at_end())?;
        self.consult(|moment| scenario.steps(moment)).ok()?.filter(|steps| steps.count > 0)
    }

    /// The game's [points of view](crate::Game::points_of_view).
    pub fn points_of_view(&self) -> Vec<String> {
        self.scenario.as_ref().map_or_else(Vec::new, |scenario| scenario.points_of_view())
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
        if let Some(fork) = self.forks.iter().rfind(|fork| fork.tick == record.tick()) {
            let text = format!("forked from {}", fork.parent);
            return Ok(Some(Mark { glyph: '┬', colour: Colour::ACCENT, text }));
        }
        let deeds = record.deeds(before.schema())?;
        Ok(match &self.scenario {
            // A tick that cannot be marked can still be looked at.
            Some(scenario) => guarded(|| scenario.mark(before, &deeds)).unwrap_or_default(),
            None => frame::deaths(before, &deeds),
        })
    }
}

fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    panic::catch(work).map_err(|panic| {
        let place = panic.location.map(|at| format!(" (at {at})")).unwrap_or_default();
        Error::broken_game(format!("the game's picture panicked: {}{place}", panic.message))
    })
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
