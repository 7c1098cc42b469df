//! What the viewer does as time passes. Long work is done in slices, so that a key can stop it.

use std::time::{Duration, Instant};

use tickwright_core::Result;

use super::{Viewer, no_such_tick};

/// The slowest and the fastest, in steps a second.
pub(super) const SPEEDS: (f64, f64) = (0.1, 1e8);
/// The shortest time between two pictures while it plays.
const FRAME: Duration = Duration::from_millis(33);
/// The longest that it works without looking at the keys.
const SLICE: Duration = Duration::from_millis(25);
/// How many seconds of play a slow machine may fall behind. The rest is not made up.
const LAG_MAX: f64 = 0.25;
const GLIDE_STEPPING: Duration = Duration::from_millis(160);
const GLIDE_MAX: Duration = Duration::from_millis(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    On,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Motion {
    Paused,
    /// At the chosen speed, with some steps already due.
    Playing {
        way: Way,
        owed: f64,
    },
    /// At full speed, to a breakpoint.
    Running(Way),
    /// To the next mark, which has yet to be found.
    Hunting,
    /// Past any breakpoints, to a time in ticks.
    Seeking {
        tick: u64,
        past: Past,
    },
}

/// How far after a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Past {
    Fraction(f64),
    Steps(u64),
}

impl Motion {
    pub fn due_in(self, speed: f64) -> Option<Duration> {
        match self {
            Self::Paused => None,
            Self::Playing { owed, .. } => {
                Some(Duration::from_secs_f64((1.0 - owed).max(0.0) / speed).max(FRAME))
            }
            Self::Running(_) | Self::Hunting | Self::Seeking { .. } => Some(Duration::ZERO),
        }
    }

    /// How long a window takes to slide tokens to their new places.
    pub fn glide(self, speed: f64) -> Duration {
        match self {
            Self::Paused => GLIDE_STEPPING,
            Self::Playing { .. } => Duration::from_secs_f64(1.0 / speed).min(GLIDE_MAX),
            Self::Running(_) | Self::Hunting | Self::Seeking { .. } => Duration::ZERO,
        }
    }
}

/// The next of 1, 2, 5, 10, 20... above or below a speed.
pub(super) fn notch(speed: f64, is_faster: bool) -> f64 {
    let mut notches = (-1..=8).flat_map(|power| [1.0, 2.0, 5.0].map(|n| n * 10_f64.powi(power)));
    let next = match is_faster {
        true => notches.find(|&notch| notch > speed * 1.001),
        false => notches.rfind(|&notch| notch < speed / 1.001),
    };
    next.unwrap_or(speed)
}

impl Viewer {
    pub(super) fn start(&mut self, motion: Motion) {
        (self.motion, self.head.stage) = (motion, None);
    }

    /// Finds the marks, and runs to a breakpoint if it was asked to, before it returns. For a host
    /// that shows only the first picture.
    pub fn catch_up(&mut self) {
        while self.is_surveying || !matches!(self.motion, Motion::Paused | Motion::Playing { .. }) {
            let moved = self.pass_time(Duration::ZERO);
            self.report(moved);
        }
    }

    /// Goes there at once if that is quick, and otherwise sets out.
    pub(super) fn set_out(&mut self, tick: u64, fraction: f64) -> Result<()> {
        self.set_out_past(tick, Past::Fraction(fraction))
    }

    pub(super) fn set_out_past(&mut self, tick: u64, past: Past) -> Result<()> {
        self.start(Motion::Seeking { tick, past });
        self.seek_on(tick, past, Instant::now() + SLICE)
    }

    /// Goes the rest of the way, if it has set out.
    pub(super) fn arrive(&mut self) -> Result<()> {
        while let Motion::Seeking { tick, past } = self.motion {
            self.seek_on(tick, past, Instant::now() + SLICE)?;
        }
        Ok(())
    }

    pub(super) fn pass_time(&mut self, elapsed: Duration) -> Result<()> {
        let deadline = Instant::now() + SLICE;
        match self.motion {
            Motion::Paused => {}
            Motion::Playing { way, owed } => {
                let owed = owed + elapsed.as_secs_f64() * self.speed;
                // Durations are rounded, so a step that is all but due is due.
                let mut owed = owed.min(1.0 + LAG_MAX * self.speed) + 1e-6;
                while owed >= 1.0 {
                    let Some(taken) = self.heedful_stride(way, owed as u64)? else {
                        return Ok(());
                    };
                    owed -= taken as f64;
                    if Instant::now() >= deadline {
                        break;
                    }
                }
                self.motion = Motion::Playing { way, owed };
            }
            Motion::Running(way) => {
                while self.heedful_stride(way, u64::MAX)?.is_some() && Instant::now() < deadline {}
            }
            Motion::Hunting => self.hunt(deadline)?,
            Motion::Seeking { tick, past } => self.seek_on(tick, past, deadline)?,
        }
        while self.is_surveying && Instant::now() < deadline {
            self.is_surveying = false;
            self.is_surveying = self.head.timeline.survey()?;
        }
        Ok(())
    }

    fn hunt(&mut self, deadline: Instant) -> Result<()> {
        let start = self.head.tick();
        loop {
            let marks = self.timeline().marks();
            if let Some(&(tick, _)) = marks.get(marks.partition_point(|(tick, _)| *tick <= start)) {
                return self.go_to(tick, 0);
            }
            if Instant::now() >= deadline {
                return Ok(());
            }
            // A replay is surveyed from where the viewer stands still; a live run has to be run.
            if !self.head.timeline.survey()? {
                let last = self.timeline().last_tick();
                if !self.timeline().is_growing() {
                    self.motion = Motion::Paused;
                    self.say("There is no later mark");
                    return Ok(());
                }
                self.head.seek(last + 1, 0)?;
                if self.head.tick() == last {
                    self.motion = Motion::Paused;
                    return Ok(());
                }
            }
        }
    }

    fn seek_on(&mut self, tick: u64, past: Past, deadline: Instant) -> Result<()> {
        let head = &mut self.head;
        head.seek(tick.min(head.timeline.charted()), 0)?;
        while head.tick() < tick && head.timeline.forward()? {
            if head.tick() < tick && Instant::now() >= deadline {
                return Ok(());
            }
        }
        self.motion = Motion::Paused;
        match past {
            Past::Fraction(fraction) if head.tick() == tick && fraction > 0.0 => {
                head.step = head.steps().map_or(0, |steps| {
                    ((fraction * steps.count as f64) as u64).min(steps.count - 1)
                });
            }
            Past::Fraction(_) => {}
            Past::Steps(_) if head.tick() < tick => return Err(no_such_tick(tick, head.tick())),
            Past::Steps(steps) => head.seek(tick, steps)?,
        }
        Ok(())
    }

    /// Takes up to `most` steps, and gives how many; or pauses, at a breakpoint or an end.
    fn heedful_stride(&mut self, way: Way, most: u64) -> Result<Option<u64>> {
        let (look, motion) = (self.look(), std::mem::replace(&mut self.motion, Motion::Paused));
        if let Some(tool) = self.tool.as_mut().filter(|_| way == Way::On)
            && !self.head.timeline.is_at_end()
        {
            let until = look.step.saturating_add(most).min(self.head.step_count());
            let stop = self.head.timeline.consult(|moment| tool.stop(moment, &look, until))?;
            if let Some(reply) = stop {
                return self.obey(reply).map(|()| None);
            }
        }
        let taken = self.head.stride(way, most)?;
        if taken == 0 {
            return Ok(None);
        }
        if self.head.step == 0
            && let Some(hit) = self.breaks.hit(&self.head.timeline)?
        {
            if self.sees_all() {
                self.look.selected = hit.witness.or(self.look.selected.take());
                self.say(hit.text + &hit.evidence);
            } else {
                self.say(hit.text);
            }
            return Ok(None);
        }
        if let Some(Ok(ending) | Err(ending)) = self.timeline().ending().filter(|_| way == Way::On)
        {
            self.notice = None;
            if motion == Motion::Running(way) && !self.breaks.is_empty() {
                self.say(format!("No break was met; {ending}"));
            }
            return Ok(None);
        }
        self.motion = motion;
        Ok(Some(taken))
    }
}
