//! What a game draws from, and how it is asked to draw.

use std::{any::Any, cell::RefCell, ops::RangeInclusive};

use super::{Colour, Pick, Point, Region};
use crate::{Deed, Result, Snapshot};

/// One tick of a run, to be drawn.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The state after the tick.
    pub state: &'a Snapshot,
    /// The state before it; the same as `state` if that is not known, as at tick 0.
    pub before: &'a Snapshot,
    /// What led from one to the other.
    pub deeds: &'a [Deed<'a>],
    /// The run so far, if it is known.
    pub history: Option<&'a dyn History>,
    /// Where the game may keep what it worked out for earlier pictures of this run.
    pub cache: Option<&'a Cache>,
}

impl<'a> Moment<'a> {
    /// A state with no past.
    pub fn of(state: &'a Snapshot) -> Self {
        Self { state, before: state, deeds: &[], history: None, cache: None }
    }

    /// The tick that led from `before` to `state`.
    pub fn between(before: &'a Snapshot, state: &'a Snapshot, deeds: &'a [Deed<'a>]) -> Self {
        Self { before, deeds, ..Self::of(state) }
    }

    /// Lends the game its cache, or a new one. Ticks are drawn in any order, and a picture must
    /// not depend on what the cache held.
    pub fn cached<T: Any + Default + Send, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let kept = self.cache.and_then(|cache| cache.0.take()?.downcast().ok());
        let mut kept: Box<T> = kept.unwrap_or_default();
        let result = work(&mut kept);
        if let Some(cache) = self.cache {
            cache.0.replace(Some(kept));
        }
        result
    }
}

/// What a game keeps between pictures of one run: see [`Moment::cached`].
#[derive(Default)]
pub struct Cache(RefCell<Option<Box<dyn Any + Send>>>);

/// The earlier ticks of a run. Each call costs a seek, so [cache](Moment::cached) what you learn.
pub trait History {
    /// The state at a tick.
    fn state_at(&self, tick: u64) -> Result<Snapshot>;

    /// Shows each of these ticks in order, as the state before it and its deeds.
    fn each_tick(
        &self,
        ticks: RangeInclusive<u64>,
        visit: &mut dyn FnMut(&Snapshot, &[Deed]),
    ) -> Result<()>;
}

/// How a moment is looked at. The default sees everything, and selects nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// A position in [`Game::points_of_view`](crate::Game::points_of_view). 0 sees everything.
    pub point_of_view: usize,
    /// How many of the next tick's [`Steps`] to show as taken.
    pub step: u64,
    /// What is selected. The viewer marks it; the game may say more about it.
    pub selected: Option<Pick>,
    /// The square that was last pointed at.
    pub cursor: Option<Point>,
    /// The part of the scene that is in view; `None` for all. The rest may be left out.
    pub region: Option<Region>,
    /// The columns and rows of characters that the scene has, for a game that wraps to fit.
    pub room: Option<(u16, u16)>,
}

/// The finer steps that a tick is made of, such as a processor's cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    /// What one is called.
    pub name: &'static str,
    /// How many the next tick has. Taking them all is taking the tick.
    pub count: u64,
}

/// An event that is marked on a timeline.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Mark {
    /// One character for it.
    pub glyph: char,
    /// Its colour.
    pub colour: Colour,
    /// What happened, in a few words.
    pub text: String,
}
