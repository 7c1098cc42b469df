//! Which box goes next. Boxes whose last call was slow have a lane of their own, which gets at most
//! a third of the thread, one call at a time: however many there are, the rest wait for only one.

use std::collections::{BTreeSet, VecDeque};

use tickwright_core::prelude::*;

use super::inbox::Reply;
use crate::{clock::Micros, life::Evaluation};

/// A call that takes more processor time than this is slow.
pub(super) const SLOW_CALL: Micros = 1000;
const FORCED_MAX: usize = 64;

/// All its times are since 1970.
#[derive(Clone, Copy, Component)]
pub(super) struct Timer {
    /// When it next fires; never, once the box is killed.
    pub(super) due: Micros,
    pub(super) stop: Micros,
    pub(super) is_slow: bool,
}

impl Timer {
    fn wake(&self) -> Micros {
        self.due.min(self.stop)
    }

    /// Slow boxes must not delay the end of one.
    fn lane(&self) -> usize {
        usize::from(self.is_slow && self.due < self.stop)
    }
}

pub(super) enum Turn {
    Timer(Entity),
    Forced(Entity, Option<Reply<Evaluation>>),
}

#[derive(Default)]
pub(super) struct Timers {
    /// The quick and the slow.
    lanes: [BTreeSet<(Micros, Entity)>; 2],
    /// Forced evaluations of slow boxes, with when they were asked for.
    forced: VecDeque<(Micros, Turn)>,
    slow_lane_opens: Micros,
}

impl Timers {
    pub(super) fn set(&mut self, entity: Entity, timer: Timer) {
        self.lanes[timer.lane()].insert((timer.wake(), entity));
    }

    pub(super) fn cancel(&mut self, entity: Entity, timer: Timer) {
        self.lanes[timer.lane()].remove(&(timer.wake(), entity));
    }

    pub(super) fn can_defer(&self) -> bool {
        self.forced.len() < FORCED_MAX
    }

    pub(super) fn defer(&mut self, now: Micros, turn: Turn) {
        self.forced.push_back((now, turn));
    }

    fn first(&self, lane: usize) -> Micros {
        self.lanes[lane].first().map_or(Micros::MAX, |&(wake, _)| wake)
    }

    fn first_forced(&self) -> Micros {
        self.forced.front().map_or(Micros::MAX, |&(asked, _)| asked)
    }

    fn slow_wake(&self) -> Micros {
        self.first(1).min(self.first_forced()).max(self.slow_lane_opens)
    }

    pub(super) fn next_wake(&self) -> Micros {
        self.first(0).min(self.slow_wake())
    }

    pub(super) fn take_quick(&mut self, now: Micros) -> Option<Entity> {
        (self.first(0) <= now).then(|| self.lanes[0].pop_first())?.map(|(_, entity)| entity)
    }

    pub(super) fn take_slow(&mut self, now: Micros) -> Option<Turn> {
        if self.slow_wake() > now {
            None
        } else if self.first_forced() <= self.first(1) {
            self.forced.pop_front().map(|(_, turn)| turn)
        } else {
            self.lanes[1].pop_first().map(|(_, entity)| Turn::Timer(entity))
        }
    }

    /// Closes the slow lane for twice the processor time that its last turn took.
    pub(super) fn rest(&mut self, now: Micros, cost: Micros) {
        self.slow_lane_opens = now + 2 * cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_box_waits_for_one_slow_call_however_many_are_due() {
        const COST: Micros = 10_000;
        let (mut world, mut timers) = (World::new(), Timers::default());
        let timer = |due, is_slow| Timer { due, stop: Micros::MAX, is_slow };
        (0..1000).for_each(|_| timers.set(world.spawn_empty().id(), timer(0, true)));
        let (quick, mut due) = (world.spawn_empty().id(), 7000);
        timers.set(quick, timer(due, false));

        let (mut now, mut slow_calls) = (0, 0);
        while now < 300 * COST {
            now = now.max(timers.next_wake());
            if timers.take_quick(now).is_some() {
                assert!(now - due <= COST);
                due = now + 7000;
                timers.set(quick, timer(due, false));
            }
            if timers.take_slow(now).is_some() {
                (now, slow_calls) = (now + COST, slow_calls + 1);
                timers.rest(now, COST);
            }
        }
        assert!((100..=101).contains(&slow_calls), "{slow_calls}");
    }
}
