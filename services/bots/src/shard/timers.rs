//! Which box goes next. Boxes that have lately been slow have a lane of their own. It gets at most a
//! third of the thread, one slow call at a time, and is shared evenly by processor time: however
//! many there are, the rest wait for only one, and a box that is merely heavy goes before runaways.

use std::collections::{BTreeSet, VecDeque};

use tickwright_core::prelude::*;

use super::inbox::Reply;
use crate::{clock::Micros, life::Evaluation};

/// A call that takes more processor time than this is slow.
pub(super) const SLOW_CALL: Micros = 1000;
/// A slow call is made up for by one quick call for each this much of it.
const ATONEMENT: Micros = 100;
const PROBATION_MAX: Micros = 1000;
const FORCED_MAX: usize = 64;

/// All its times are since 1970.
#[derive(Clone, Copy, Component)]
pub(super) struct Timer {
    /// When it next fires; never, once the box is killed.
    pub(super) due: Micros,
    pub(super) stop: Micros,
    /// How many quick calls it must make to leave the slow lane.
    probation: Micros,
    /// Where its last slow call ended on the slow lane's clock.
    served: Micros,
    /// Where another such call would end, which is the lane's order: a short one goes first.
    rank: Micros,
}

impl Timer {
    pub(super) fn new(due: Micros, stop: Micros) -> Self {
        Self { due, stop, probation: 0, served: 0, rank: 0 }
    }

    pub(super) fn is_slow(&self) -> bool {
        self.probation > 0
    }

    fn wake(&self) -> Micros {
        self.due.min(self.stop)
    }

    /// Slow boxes must not delay the end of one.
    fn lane(&self) -> usize {
        usize::from(self.is_slow() && self.due < self.stop)
    }
}

pub(super) enum Turn {
    Timer(Entity),
    Forced(Entity, Option<Reply<Evaluation>>),
}

#[derive(Default)]
pub(super) struct Timers {
    /// The quick and the slow, by when they wake. Each has its `rank`.
    lanes: [BTreeSet<(Micros, Entity, Micros)>; 2],
    /// The slow that are due, by `rank` and then by when they woke.
    ready: BTreeSet<(Micros, Micros, Entity)>,
    /// The slow lane's clock: the highest `served` that has had a turn.
    served: Micros,
    /// Forced evaluations of slow boxes, with when they were asked for.
    forced: VecDeque<(Micros, Turn)>,
    slow_lane_opens: Micros,
}

impl Timers {
    pub(super) fn set(&mut self, entity: Entity, timer: Timer) {
        self.lanes[timer.lane()].insert((timer.wake(), entity, timer.rank));
    }

    pub(super) fn cancel(&mut self, entity: Entity, timer: Timer) {
        self.lanes[timer.lane()].remove(&(timer.wake(), entity, timer.rank));
        self.ready.remove(&(timer.rank, timer.wake(), entity));
    }

    /// Notes the processor time of a call, in a timer that is not set.
    pub(super) fn charge(&mut self, timer: &mut Timer, cost: Micros) {
        if cost > SLOW_CALL {
            timer.probation = (timer.probation + cost / ATONEMENT).min(PROBATION_MAX);
            self.served = self.served.max(timer.served);
            timer.served = self.served + cost;
            timer.rank = timer.served + cost;
        } else {
            timer.probation = (timer.probation - 1).max(0);
        }
    }

    pub(super) fn can_defer(&self) -> bool {
        self.forced.len() < FORCED_MAX
    }

    pub(super) fn defer(&mut self, now: Micros, turn: Turn) {
        self.forced.push_back((now, turn));
    }

    fn first(&self, lane: usize) -> Micros {
        self.lanes[lane].first().map_or(Micros::MAX, |&(wake, ..)| wake)
    }

    fn first_ready(&self) -> Micros {
        self.ready.first().map_or(Micros::MAX, |&(_, wake, _)| wake)
    }

    fn first_forced(&self) -> Micros {
        self.forced.front().map_or(Micros::MAX, |&(asked, _)| asked)
    }

    fn slow_wake(&self) -> Micros {
        self.first(1).min(self.first_ready()).min(self.first_forced()).max(self.slow_lane_opens)
    }

    pub(super) fn next_wake(&self) -> Micros {
        self.first(0).min(self.slow_wake())
    }

    pub(super) fn take_quick(&mut self, now: Micros) -> Option<Entity> {
        (self.first(0) <= now).then(|| self.lanes[0].pop_first())?.map(|(_, entity, _)| entity)
    }

    pub(super) fn take_slow(&mut self, now: Micros) -> Option<Turn> {
        if self.slow_wake() > now {
            return None;
        }
        while self.first(1) <= now {
            let (wake, entity, rank) = self.lanes[1].pop_first()?;
            self.ready.insert((rank, wake, entity));
        }
        if self.first_forced() <= self.first_ready() {
            return self.forced.pop_front().map(|(_, turn)| turn);
        }
        self.ready.pop_first().map(|(.., entity)| Turn::Timer(entity))
    }

    /// Closes the slow lane for twice the processor time that its last turn took.
    pub(super) fn rest(&mut self, now: Micros, cost: Micros) {
        self.slow_lane_opens = now + 2 * cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNAWAY: Micros = 10_000;
    const INTERVAL: Micros = 100_000;

    /// Runs boxes whose calls cost what their lists say, round and round, on a simulated clock. Gives
    /// the first box's worst lateness once the others are known, and the share of time that was used.
    fn simulate(costs: &[&[Micros]]) -> (Micros, f64) {
        let (mut world, mut timers) = (World::new(), Timers::default());
        for number in 0..costs.len() {
            let timer = Timer::new(0, Micros::MAX);
            timers.set(world.spawn((timer, Calls(number, 0))).id(), timer);
        }
        let (settled, end) = (100 * INTERVAL, 200 * INTERVAL);
        let (mut now, mut worst, mut used) = (0, 0, 0);
        while now < end {
            now = now.max(timers.next_wake());
            let quick = timers.take_quick(now);
            let Some(Turn::Timer(entity)) =
                quick.map(Turn::Timer).or_else(|| timers.take_slow(now))
            else {
                panic!("it woke for nothing");
            };
            let mut parts = world.query::<(&mut Timer, &mut Calls)>();
            let (mut timer, mut calls) = parts.get_mut(&mut world, entity).unwrap();
            let cost = costs[calls.0][calls.1 % costs[calls.0].len()];
            if now > settled {
                worst = worst.max(if calls.0 == 0 { now - timer.due } else { 0 });
                used += cost;
            }
            (now, calls.1) = (now + cost, calls.1 + 1);
            if quick.is_none() && cost > SLOW_CALL {
                timers.rest(now, cost);
            }
            timers.charge(&mut timer, cost);
            timer.due = (now / INTERVAL + 1) * INTERVAL;
            timers.set(entity, *timer);
        }
        (worst, used as f64 / (end - settled) as f64)
    }

    /// A box's number, and how often it has been called.
    #[derive(Component)]
    struct Calls(usize, usize);

    #[test]
    fn a_quick_box_waits_for_one_slow_call_however_many_are_due() {
        for runaway in [&[RUNAWAY][..], &[10, RUNAWAY], &[10, 10, 10, 10, RUNAWAY]] {
            let (worst, used) = simulate(&[vec![&[10][..]], vec![runaway; 100]].concat());
            assert!(worst <= RUNAWAY && (0.3..0.35).contains(&used), "{worst} {used}");
        }
    }

    #[test]
    fn a_heavy_box_goes_before_runaways() {
        let (worst, _) = simulate(&[vec![&[2000][..]], vec![&[RUNAWAY][..]; 10]].concat());
        assert!(worst < INTERVAL, "{worst}");
    }
}
