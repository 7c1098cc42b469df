//! The part of a run that is exported, as one side sees it.

use std::ops::RangeInclusive;

use tickwright_core::{
    Problem, Result, Timeline,
    frame::{Frame, Look, Mark},
    text::suggest,
};

use super::Options;

const PACE_DEFAULT: u32 = 4;

pub(super) struct Reel<'a> {
    pub timeline: &'a mut Timeline,
    pub ticks: RangeInclusive<u64>,
    point_of_view: usize,
    /// What follows the title: the seed, or whose view it is.
    pub subtitle: String,
}

/// One picture of a run.
pub(super) struct Shot {
    pub tick: u64,
    pub frame: Frame,
    /// How the run ended, if this is its end.
    pub ending: Option<String>,
}

impl<'a> Reel<'a> {
    pub fn new(timeline: &'a mut Timeline, options: &Options) -> Result<Self> {
        let ticks = ticks(timeline, options)?;
        let sides = timeline.points_of_view();
        let point_of_view = options.side.as_ref().map_or(Ok(0), |side| position(side, &sides))?;
        // With the scenario, the seed gives away all that a side may not see.
        let subtitle = match point_of_view {
            0 => format!("seed {}", timeline.state().seed()),
            side => format!("as {} sees it", sides[side]),
        };
        while point_of_view == 0 && timeline.surveyed() < *ticks.end() && timeline.survey()? {}
        Ok(Self { timeline, ticks, point_of_view, subtitle })
    }

    /// If not, nothing but the game's frames may be shown.
    pub fn sees_everything(&self) -> bool {
        self.point_of_view == 0
    }

    pub fn marks(&self) -> impl Iterator<Item = &(u64, Mark)> {
        let marks = if self.sees_everything() { self.timeline.marks() } else { &[] };
        marks.iter().filter(|(tick, _)| self.ticks.contains(tick))
    }

    /// The picture that is so many finer steps after a tick.
    pub fn shot(&mut self, tick: u64, step: u64) -> Result<Shot> {
        self.timeline.seek(tick)?;
        let mut look = Look::default();
        (look.point_of_view, look.step) = (self.point_of_view, step);
        let outcome = self.timeline.state().outcome();
        let ending = outcome.map(|outcome| outcome.describe(self.timeline.sides()));
        Ok(Shot { tick, frame: self.timeline.draw(&look)?, ending })
    }

    /// How many finer steps lead on from a tick; 1 if the game has none.
    pub fn steps_after(&mut self, tick: u64) -> Result<u64> {
        self.timeline.seek(tick)?;
        Ok(self.timeline.steps().map_or(1, |steps| steps.count))
    }

    /// How long a viewer would take over the first tick.
    pub fn seconds_a_tick(&mut self) -> Result<f64> {
        let pace = self.timeline.scenario().map_or(PACE_DEFAULT, |scenario| scenario.pace());
        Ok(self.steps_after(*self.ticks.start())? as f64 / f64::from(pace.max(1)))
    }

    /// The ticks from the first to the last.
    pub fn span(&self) -> u64 {
        self.ticks.end() - self.ticks.start()
    }

    /// What to say if only so many ticks are shown.
    pub fn thinning(&self, shown: u64) -> Option<String> {
        (shown <= self.span()).then(|| format!("thinned to {shown} of {} ticks", self.span() + 1))
    }
}

fn ticks(timeline: &Timeline, options: &Options) -> Result<RangeInclusive<u64>, Problem> {
    let (first, last) = (timeline.first_tick(), timeline.last_tick());
    let missing = |tick: u64| {
        Problem::new(format!("there is no tick {tick}: the run has ticks {first} to {last}"))
    };
    let ticks = match &options.ticks {
        Some(wanted) => wanted.start.max(first)..=wanted.end.saturating_sub(1).min(last),
        None => first..=last,
    };
    match options.tick {
        _ if ticks.is_empty() => Err(missing(*ticks.start())),
        Some(tick) if !(first..=last).contains(&tick) => Err(missing(tick)),
        Some(tick) if !ticks.contains(&tick) => {
            Err(Problem::new(format!("tick {tick} is not among the ticks to export")))
        }
        _ => Ok(ticks),
    }
}

fn position(side: &str, sides: &[String]) -> Result<usize, Problem> {
    if sides.is_empty() {
        return Err(Problem::new("this game has no points of view: there is one picture for all"));
    }
    sides.iter().position(|known| known.eq_ignore_ascii_case(side)).ok_or_else(|| {
        Problem::new(format!("there is no point of view `{side}`"))
            .with_help(suggest(side, sides.iter().map(String::as_str)))
    })
}
