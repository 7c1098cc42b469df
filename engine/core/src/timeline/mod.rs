//! A run that can be stepped through both ways.

mod checkpoints;
mod pictures;
mod questions;
mod source;

use std::{cell::RefCell, collections::VecDeque};

use self::{
    pictures::Marks,
    source::{Reader, Source, Tick},
};
use crate::{
    Fork, Replay, Result, Scenario, Simulation, Snapshot, TickRecord, frame::Cache, panic,
    state::Undo,
};

/// How many bytes of recent ticks are kept, unless [`Timeline::with_memory`] says otherwise.
const MEMORY_DEFAULT: usize = 128 << 20;
/// The present tick, and the one before it, are kept whatever they weigh.
const KEPT_MIN: usize = 2;
/// How many ticks are read again when stepping back first runs out of them. Each time it doubles.
const REACH_FIRST: u64 = 16;
/// Up to this far, stepping is cheaper than seeking.
const NEAR_TICKS: u64 = 8;

/// A position in a replay of either level, or in a live run, that moves both ways.
///
/// Recent ticks are kept with what undoes them. Stepping back past those reads a stretch again from
/// a keyframe or checkpoint, so on average it costs little more than stepping forward. A live run's
/// players are asked once for each tick: going back and forth never changes the run.
pub struct Timeline {
    scenario: Option<Scenario>,
    title: String,
    sides: Vec<String>,
    first_tick: u64,
    forks: Vec<Fork>,
    source: RefCell<Source>,
    reader: Reader,
    /// Reads the past for a game that draws.
    historian: RefCell<Reader>,
    state: Snapshot,
    before: Snapshot,
    kept: Kept,
    reach: u64,
    marks: Marks,
    cache: Cache,
}

/// Consecutive ticks, with what undoes each.
struct Kept {
    ticks: VecDeque<(Tick, Undo)>,
    /// The tick before the first of them.
    after: u64,
    bytes: usize,
    bytes_max: usize,
}

impl Kept {
    fn none(after: u64, bytes_max: usize) -> Self {
        Self { ticks: VecDeque::new(), after, bytes: 0, bytes_max }
    }

    fn get(&self, tick: u64) -> Option<&(Tick, Undo)> {
        self.ticks.get(usize::try_from(tick.checked_sub(self.after + 1)?).ok()?)
    }

    fn push(&mut self, tick: Tick, before: &Snapshot) -> Result<()> {
        let undo = Undo::of(before, &tick.record())?;
        self.bytes += tick.weight() + undo.weight();
        self.ticks.push_back((tick, undo));
        while self.bytes > self.bytes_max
            && self.ticks.len() > KEPT_MIN
            && let Some((tick, undo)) = self.ticks.pop_front()
        {
            self.bytes -= tick.weight() + undo.weight();
            self.after += 1;
        }
        Ok(())
    }

    /// How many ticks like these there is room for.
    fn capacity(&self) -> u64 {
        (self.bytes_max / (self.bytes / self.ticks.len().max(1)).max(1)) as u64
    }
}

impl Timeline {
    /// Starts at tick 0 of a replay. Without its `scenario`, a full replay gets a plain picture, and
    /// one of level `inputs` is refused.
    pub fn of_replay(replay: Replay, scenario: Option<Scenario>) -> Result<Self> {
        let header = replay.header();
        let (title, sides) =
            (format!("{} {}", header.game, header.source.name), header.sides.clone());
        let mut source = Source::of_replay(replay, scenario.as_ref())?;
        let start = source.state_at(&mut Reader::default(), 0)?;
        Ok(Self::new(scenario, title, sides, source, start))
    }

    /// Starts where a simulation is, and runs it as far as it is looked at.
    pub fn live(simulation: Simulation) -> Result<Self> {
        let (scenario, start) = (simulation.scenario().clone(), simulation.snapshot()?);
        let title = format!("{} {}", scenario.game_name(), scenario.source().name);
        let (sides, source) = (scenario.sides().to_vec(), Source::live(simulation, &start));
        Ok(Self::new(Some(scenario), title, sides, source, start))
    }

    fn new(
        scenario: Option<Scenario>,
        title: String,
        sides: Vec<String>,
        source: Source,
        start: Snapshot,
    ) -> Self {
        let mut marks = Marks::default();
        marks.until = start.tick;
        panic::listen();
        Self {
            scenario,
            title,
            sides,
            first_tick: start.tick,
            forks: source.forks().to_vec(),
            source: source.into(),
            reader: Reader::default(),
            historian: RefCell::default(),
            kept: Kept::none(start.tick, MEMORY_DEFAULT),
            before: start.clone(),
            state: start,
            reach: REACH_FIRST,
            marks,
            cache: Cache::default(),
        }
    }

    /// Keeps at most this many bytes of recent ticks, in place of 128 MiB.
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.kept.bytes_max = bytes;
        self
    }

    /// The scenario, if its game is known.
    pub fn scenario(&self) -> Option<&Scenario> {
        self.scenario.as_ref()
    }

    /// The names of the game and of the scenario's file.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The names of those who can win.
    pub fn sides(&self) -> &[String] {
        &self.sides
    }

    /// Where the run left its parent, and that its own, oldest first.
    pub fn forks(&self) -> &[Fork] {
        &self.forks
    }

    /// The present tick.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The first tick: 0, unless a live run was already under way.
    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    /// The last tick that there is so far.
    pub fn last_tick(&self) -> u64 {
        self.source.borrow().last_tick()
    }

    /// The last tick that [`seek`](Self::seek) reaches from a state nearby. Any later one costs
    /// a simulation of all the ticks between.
    pub fn charted(&self) -> u64 {
        self.source.borrow().charted()
    }

    /// Whether it is a live run that has not ended.
    pub fn is_growing(&self) -> bool {
        self.source.borrow().is_growing()
    }

    /// Whether no tick follows the present one.
    pub fn is_at_end(&self) -> bool {
        self.tick() == self.last_tick() && !self.is_growing()
    }

    /// At the end, why no tick follows: the outcome in words, or else what broke the run off.
    pub fn ending(&self) -> Option<Result<String, String>> {
        self.is_at_end().then(|| match self.state.outcome() {
            Some(outcome) => Ok(outcome.describe(&self.sides)),
            None => Err(self.source.borrow().breakage()),
        })
    }

    /// The state after the present tick.
    pub fn state(&self) -> &Snapshot {
        &self.state
    }

    /// The state before it; at the first tick, the same state.
    pub fn before(&self) -> &Snapshot {
        &self.before
    }

    /// What the present tick did; `None` at the first.
    pub fn record(&self) -> Option<TickRecord<'_>> {
        self.kept.get(self.tick()).map(|(tick, _)| tick.record())
    }

    /// Moves on by one tick. False at the end, or if a live run's player has paused.
    pub fn forward(&mut self) -> Result<bool> {
        let (now, next) = (self.tick(), self.tick() + 1);
        if self.kept.get(next).is_none() {
            let Some(tick) = self.source.get_mut().tick(&mut self.reader, next)? else {
                return Ok(false);
            };
            self.kept.push(tick, &self.state)?;
        }
        let (tick, undo) = self.kept.get(next).expect("it was just kept");
        tick.apply(&mut self.state).inspect_err(|_| undo.apply(&mut self.state))?;
        if let Some((tick, _)) = self.kept.get(now) {
            tick.apply(&mut self.before)?;
        }
        self.mark_present()?;
        Ok(true)
    }

    /// Moves back by one tick. False at the first.
    pub fn back(&mut self) -> Result<bool> {
        let now = self.tick();
        if now == self.first_tick {
            return Ok(false);
        }
        match (self.kept.get(now), self.kept.get(now - 1)) {
            (Some((_, undo)), earlier) if earlier.is_some() || now - 1 == self.first_tick => {
                undo.apply(&mut self.state);
                earlier.inspect(|(_, undo)| undo.apply(&mut self.before));
            }
            _ => {
                let reach = self.reach.min(self.kept.capacity());
                self.jump(now - 1, reach)?;
                self.reach = reach.saturating_mul(2).max(REACH_FIRST);
            }
        }
        Ok(true)
    }

    /// Moves to a tick, or as near as there is one. A live run is run that far.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        let known = tick.clamp(self.first_tick, self.last_tick());
        if known.abs_diff(self.tick()) > NEAR_TICKS {
            self.jump(known, 1)?;
            self.reach = REACH_FIRST;
        }
        while self.tick() > tick && self.back()? {}
        while self.tick() < tick && self.forward()? {}
        Ok(())
    }

    /// Goes to `tick` by way of the `reach` ticks that lead to it. After an error nothing has moved.
    fn jump(&mut self, tick: u64, reach: u64) -> Result<()> {
        let start = tick.saturating_sub(reach.max(1)).max(self.first_tick);
        let source = self.source.get_mut();
        let mut state = source.state_at(&mut self.reader, start)?;
        let (mut kept, mut before) = (Kept::none(start, self.kept.bytes_max), None);
        while state.tick < tick
            && let Some(next) = source.tick(&mut self.reader, state.tick + 1)?
        {
            kept.push(next, &state)?;
            if state.tick + 1 == tick {
                before = Some(state.clone());
            }
            kept.ticks.back().map_or(Ok(()), |(next, _)| next.apply(&mut state))?;
        }
        self.before = before.unwrap_or_else(|| state.clone());
        (self.state, self.kept) = (state, kept);
        Ok(())
    }
}
