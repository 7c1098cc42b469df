//! Between the engine's time, in ticks and cycles since a tick, and a place in a round.
//!
//! Each method takes the state that was last [located](Trace::locate).

use super::{Place, Stored, Trace};
use crate::game::Match;
use crate::mars::Mars;

impl Match {
    /// The cycles of a tick, unless it is whole rounds.
    pub(in crate::game) fn slice(&self) -> Option<u32> {
        self.cycles_per_tick.filter(|&cycles| cycles < self.settings.max_cycles)
    }

    /// The last round of the tick that plays `round`.
    fn batch_end(&self, round: u32) -> u32 {
        let rest = self.rounds_per_tick - 1 - (round - self.first_round) % self.rounds_per_tick;
        round.saturating_add(rest).min(self.last_round)
    }
}

impl Trace {
    /// How many cycles the next tick begins.
    pub fn cycles_after(&mut self, state: &Stored) -> u64 {
        let Some((round, cycle)) = self.next_cycle(state) else { return 0 };
        match self.rules.slice() {
            Some(slice) => cycles_begun(&self.tape(round).seek_cycle(cycle).mars, slice).into(),
            None => {
                let rounds = round..=self.rules.batch_end(round);
                rounds.map(|round| u64::from(self.length(round))).sum::<u64>() - u64::from(cycle)
            }
        }
    }

    /// The place that is so many cycles into the next tick.
    pub fn place_after(&mut self, state: &Stored, mut cycles: u64) -> Place {
        let Some((mut round, cycle)) = self.next_cycle(state).filter(|_| cycles > 0) else {
            let cycle = if state.round.in_play { state.round.cycle } else { u32::MAX };
            return self.tape(state.round.round).seek_cycle(cycle).place();
        };
        cycles = cycles.saturating_add(cycle.into());
        while round < self.rules.batch_end(round) && cycles > self.length(round).into() {
            cycles -= u64::from(self.length(round));
            round += 1;
        }
        self.tape(round).seek_cycle(cycles.try_into().unwrap_or(u32::MAX)).place()
    }

    /// The last tick at or before `place`, and the cycles completed since.
    pub fn time_of(&mut self, state: &Stored, place: Place) -> (u64, u64) {
        let rules = self.rules.clone();
        let now = self.at(place);
        let (is_over, cycle) = (now.mars.is_over(), u64::from(now.cycle));
        let Some(slice) = rules.slice().map(u64::from) else {
            let earlier = place.round - rules.first_round;
            let tick = u64::from(earlier / rules.rounds_per_tick);
            if is_over && place.round == rules.batch_end(place.round) {
                return (tick + 1, 0);
            }
            let batch =
                place.round - earlier % rules.rounds_per_tick..place.round + u32::from(is_over);
            let rounds: u64 = batch.map(|round| u64::from(self.length(round))).sum();
            return (tick, rounds + if is_over { 0 } else { cycle });
        };
        // From the start of a round that the state gives, to that of the place's, or of the next.
        let (known, tick) = match state.round.in_play {
            true => (
                state.round.round,
                state.tick().saturating_sub(u64::from(state.round.cycle) / slice),
            ),
            false => (state.round.round + 1, state.tick()),
        };
        let wanted = place.round + u32::from(is_over);
        let rounds = known.min(wanted)..known.max(wanted);
        let ticks: u64 = rounds.map(|round| u64::from(self.length(round)).div_ceil(slice)).sum();
        let tick = if wanted < known { tick.saturating_sub(ticks) } else { tick + ticks };
        if is_over { (tick, 0) } else { (tick + cycle / slice, cycle % slice) }
    }

    /// The round of the next tick, and how many of its cycles are then complete.
    fn next_cycle(&self, state: &Stored) -> Option<(u32, u32)> {
        let round = &state.round;
        match round.in_play {
            true => Some((round.round, round.cycle)),
            false => (round.round < self.rules.last_round).then(|| (round.round + 1, 0)),
        }
    }

    fn length(&mut self, round: u32) -> u32 {
        if let Some(&length) = self.lengths.get(&round) {
            return length;
        }
        let first = self.tape(round).first();
        let length = first.cycle + cycles_begun(&first.mars, u32::MAX);
        self.lengths.insert(round, length);
        length
    }
}

/// How many of the next `limit` cycles are played, if only in part.
fn cycles_begun(mars: &Mars, limit: u32) -> u32 {
    let play = |cycles: u32| {
        let mut ahead = mars.clone();
        ahead.run(cycles.into());
        ((ahead.progress().cycle - mars.progress().cycle) as u32, ahead.is_over())
    };
    match play(limit) {
        (complete, true) if !play(complete).1 => complete + 1,
        (complete, _) => complete,
    }
}
