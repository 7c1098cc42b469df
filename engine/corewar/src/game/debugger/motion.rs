//! Moving through a match, either way, to the next place of some kind.

use tickwright_core::frame::Reply;

use super::{Break, Session, refuse, say};
use crate::game::picture::{Studio, cell_pick};
use crate::game::trace::{Access, Place, Situation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    On,
    Back,
}

impl Way {
    fn end_of_match(self) -> Place {
        if self == Self::On { Place::END } else { Place::START }
    }

    fn end_of_round(self, place: Place) -> Place {
        Place { round: place.round, ..self.end_of_match() }
    }

    fn word(self) -> &'static str {
        if self == Self::On { "later" } else { "earlier" }
    }
}

impl Session<'_> {
    pub(super) fn go(&mut self, place: Place, reply: Reply) -> Reply {
        let time = self.studio.trace.time_of(self.state, place);
        self.settings.exact = Some((time, place));
        Reply { go_to: Some(time), ..reply }
    }

    pub(super) fn step(&mut self, way: Way, count: u64) -> Reply {
        let mut place = self.place;
        let trace = &mut self.studio.trace;
        let wanted = match way {
            Way::On => place.steps.saturating_add(count),
            Way::Back => place.steps.saturating_sub(count),
        };
        place = trace.at(Place { steps: wanted, ..place }).place();
        if place == self.place && count > 0 {
            let Ok(beyond) = trace.search(place, way.end_of_match(), |_| true) else {
                return refuse(format!("There is no {} step", way.word()));
            };
            place = beyond;
        }
        self.go(place, Reply::default())
    }

    /// Follows one process: that at the front of the cursor's warrior's queue.
    pub(super) fn turn_of_process(&mut self, way: Way) -> Reply {
        let (warrior, trace) = (self.cursor.warrior, &mut self.studio.trace);
        let front = |now: &Situation| now.contenders[warrior].numbers.front().copied();
        let name = &self.studio.listing.names[warrior];
        let Some(process) = front(trace.at(self.place)) else {
            return refuse(format!("{name} has no process"));
        };
        let has_turn = |now: &Situation| {
            now.next().is_some_and(|(next, _)| next == warrior) && front(now) == Some(process)
        };
        match trace.search(self.place, way.end_of_round(self.place), has_turn) {
            Ok(place) => {
                let reply = self.follow(warrior);
                let message = format!("{}, process #{process}", reply.message);
                self.go(place, Reply { message, ..reply })
            }
            Err(_) => refuse(format!("{name}'s process #{process} has no {} turn", way.word())),
        }
    }

    pub(super) fn run_to_break(&mut self, way: Way) -> Reply {
        if self.settings.breaks.is_empty() {
            return self.run_to_death(way);
        }
        match self.find_break(way.end_of_match()) {
            Ok(reply) => reply,
            Err(end) => self.go(end, say("No break was met on the way here")),
        }
    }

    /// Stops a viewer that is about to play to the cycle `until` of this tick.
    pub(super) fn break_before(&mut self, until: u64) -> Option<Reply> {
        let limit = self.studio.trace.place_after(self.state, until);
        self.find_break(limit.max(self.place)).ok()
    }

    fn find_break(&mut self, limit: Place) -> Result<Reply, Place> {
        let (Studio { trace, listing }, breaks) = (&mut *self.studio, &self.settings.breaks);
        let mut hit = None;
        let place = trace.search(self.place, limit, |now| {
            let found = breaks.iter().find_map(|one| Some((*one, one.hit(now, listing)?)));
            hit = found.or(hit);
            found.is_some()
        })?;
        let (one, cell) = hit.ok_or(place)?;
        let message = format!("Break: {}", one.describe(trace.at(place), listing));
        // A cell that is about to run has the cursor without being selected, which would pin it.
        let next = trace.at(place).next().filter(|_| one.precedes_its_step());
        let select = match next {
            Some((warrior, _)) => self.follow(warrior).select,
            None => Some(cell_pick(cell)),
        };
        Ok(self.go(place, Reply { select, ..say(message) }))
    }

    /// Stops at the end of a round too.
    pub(super) fn run_to_death(&mut self, way: Way) -> Reply {
        let Studio { trace, listing } = &mut *self.studio;
        let is_wanted =
            |now: &Situation| now.mars.is_over() || Break::Death.hit(now, listing).is_some();
        let place = match trace.search(self.place, way.end_of_match(), is_wanted) {
            Ok(place) => place,
            Err(end) => return self.go(end, say("No warrior died on the way here")),
        };
        let reply = match Break::Death.hit(trace.at(place), listing) {
            Some(cell) => Reply {
                select: Some(cell_pick(cell)),
                ..say("A warrior dies here; O goes back to the write that killed it")
            },
            None => say("The round is over"),
        };
        self.go(place, reply)
    }

    /// Stops with the writer about to run, so that its operands are as it found them.
    pub(super) fn run_to_write(&mut self, way: Way) -> Reply {
        let (cell, trace) = (self.cursor.cell, &mut self.studio.trace);
        let has_written = |now: &Situation| {
            now.recent.back().is_some_and(|step| step.addresses(Access::Write).contains(&cell))
        };
        let ahead = trace.at(Place { steps: self.place.steps + 1, ..self.place }).place();
        let found = match way {
            Way::Back if has_written(trace.at(self.place)) => Ok(self.place),
            Way::Back => trace.search(self.place, way.end_of_round(self.place), has_written),
            Way::On => trace.search(ahead, way.end_of_round(ahead), has_written),
        };
        let Ok(after) = found else {
            return refuse(format!("Found no {} write to {cell} in this round", way.word()));
        };
        let message = format!("The next step writes {cell}; Esc shows its code");
        let reply = Reply { select: Some(cell_pick(cell)), ..say(message) };
        self.go(Place { steps: after.steps - 1, ..after }, reply)
    }
}
