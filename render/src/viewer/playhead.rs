//! Where in a run the viewer is: a tick, and perhaps one of its stages or some steps past it.

use std::cell::Cell;

use tickwright_core::{Result, Snapshot, Stage, Timeline, frame::Steps};

use super::motion::Way;

pub(super) struct Playhead {
    pub timeline: Timeline,
    /// How many of the next tick's finer steps are taken: always fewer than all.
    pub step: u64,
    /// The stage of the present tick that is shown, if it is being taken apart.
    pub stage: Option<Stage>,
    /// What the game's finer steps are called.
    pub step_name: Option<&'static str>,
    /// The steps after one tick. Counting them may cost as much as running them.
    counted: Cell<Option<(u64, Option<Steps>)>>,
}

impl Playhead {
    pub fn new(timeline: Timeline) -> Self {
        let head = Self { timeline, step: 0, stage: None, step_name: None, counted: None.into() };
        Self { step_name: head.steps().map(|steps| steps.name), ..head }
    }

    pub fn tick(&self) -> u64 {
        self.timeline.tick()
    }

    pub fn steps(&self) -> Option<Steps> {
        let known = self.counted.get().filter(|(tick, _)| *tick == self.tick());
        let steps = known.map_or_else(|| self.timeline.steps(), |(_, steps)| steps);
        self.counted.set(Some((self.tick(), steps)));
        steps
    }

    /// How many steps the next tick takes; a tick with no finer ones is one.
    pub fn step_count(&self) -> u64 {
        self.steps().map_or(1, |steps| steps.count)
    }

    /// In ticks, with the steps as a fraction.
    pub fn time(&self) -> f64 {
        let part = if self.step == 0 { 0.0 } else { self.step as f64 / self.step_count() as f64 };
        self.tick() as f64 + part
    }

    /// The first three stages change nothing.
    pub fn is_before_merge(&self) -> bool {
        self.stage.is_some_and(|stage| stage < Stage::MergeDiffs)
    }

    pub fn shown_state(&self) -> &Snapshot {
        if self.is_before_merge() { self.timeline.before() } else { self.timeline.state() }
    }

    /// Moves as near as there is a place.
    pub fn seek(&mut self, tick: u64, step: u64) -> Result<()> {
        (self.step, self.stage) = (0, None);
        self.timeline.seek(tick)?;
        if step > 0 && self.tick() == tick {
            self.stride(Way::On, step)?;
        }
        Ok(())
    }

    /// Takes up to `most` steps, but no further than the next whole tick. Gives how many it took,
    /// which is none only at an end.
    pub fn stride(&mut self, way: Way, most: u64) -> Result<u64> {
        self.stage = None;
        if way == Way::Back {
            if self.step == 0 && self.timeline.back()? {
                self.step = self.step_count();
            }
            let taken = most.min(self.step);
            self.step -= taken;
            return Ok(taken);
        }
        let left = self.step_count() - self.step;
        if most < left {
            self.step += most;
            Ok(most)
        } else if self.timeline.forward()? {
            self.step = 0;
            Ok(left)
        } else {
            Ok(0)
        }
    }

    /// Takes so many steps, across ticks. False if it could take none.
    pub fn walk(&mut self, way: Way, steps: u64) -> Result<bool> {
        let mut left = steps;
        while left > 0 {
            match self.stride(way, left)? {
                0 => break,
                taken => left -= taken,
            }
        }
        Ok(left < steps)
    }

    /// Moves to the next or the last stage, across ticks. False at an end.
    pub fn step_stage(&mut self, way: Way) -> Result<bool> {
        let position = Stage::ALL.iter().position(|&stage| Some(stage) == self.stage);
        let within = position.and_then(|position| match way {
            Way::On => Stage::ALL.get(position + 1),
            Way::Back => Stage::ALL.get(position.checked_sub(1)?),
        });
        self.stage = match (within, way) {
            (Some(&stage), _) => Some(stage),
            (None, Way::On) if self.timeline.forward()? => Some(Stage::BuildEdges),
            (None, Way::On) => return Ok(false),
            (None, Way::Back) => {
                if self.stage.is_some() {
                    self.timeline.back()?;
                }
                self.timeline.record().map(|_| Stage::FilterDead)
            }
        };
        self.step = 0;
        Ok(position.is_some() || self.stage.is_some())
    }
}
