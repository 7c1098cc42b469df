//! Reasons for a move that lie beyond the look-ahead: targets, the flag's safety, and progress.

use super::{
    Score,
    situation::{Situation, Unit},
};
use crate::{
    Move, Rank, Square, View,
    players::{
        belief::{CERTAIN, beats},
        grid::{ripples, squares, steps_to},
    },
    square::{Bits, beside},
};

/// A target draws this share as strongly from each step further away.
const PULL_PERCENT: Score = 84;
/// The share of a target's gain that counts if it can run away.
const CATCH_PERCENT: Score = 65;
/// The cost of showing that a piece is neither a bomb nor the flag.
const FIRST_MOVE: Score = 150;
/// The cost of a piece's return to a square, which grows with each one since the last fight.
const REVISIT: Score = 40;
/// What stopping a sure taker of the flag is worth, when it stands beside it.
const INTRUSION: Score = 60_000;
/// What each step counts by which the flag's nearest defender is late.
const LATENESS: Score = 6_000;
/// Enemies further than this from the flag cause no alarm.
const ALARM_STEPS: usize = 11;

/// What the player has done since the last fight.
pub(super) struct History {
    quiet_turns: Score,
    /// By piece id and square.
    visits: Vec<[u8; 100]>,
}

impl History {
    pub(super) fn new() -> Self {
        Self { quiet_turns: 0, visits: vec![[0; 100]; 100] }
    }

    pub(super) fn follow(&mut self, view: &View) {
        self.quiet_turns = (self.quiet_turns + 1).min(10_000);
        for turn in view.last_turns() {
            let Some(played) = turn.played else { continue };
            if played.fight.is_some() {
                self.quiet_turns = 0;
                self.visits.fill([0; 100]);
            } else if turn.colour == view.colour() {
                let visits = &mut self.visits[played.piece.index()][played.step.from.index()];
                *visits = visits.saturating_add(1);
            }
        }
    }

    pub(super) fn quiet_turns(&self) -> Score {
        self.quiet_turns
    }
}

/// An enemy on its way to the flag.
struct Intruder {
    unit: Unit,
    steps: usize,
    /// The chance that it can get in.
    chance: i64,
    /// The own pieces that are a match for it.
    stoppers: Bits,
}

/// Where one kind of own piece would like to go.
struct Errand {
    /// The rank, and whether the enemy knows it.
    kind: (Rank, bool),
    /// By square, what attacking it is worth.
    prizes: [Score; 100],
    prize_max: Score,
    targets: Bits,
    /// The squares beside enemies that would take it.
    dangers: Bits,
}

pub(super) struct Plans<'a> {
    situation: &'a Situation,
    history: &'a History,
    empty: Bits,
    intruders: Vec<Intruder>,
    errands: Vec<Errand>,
    /// By square: the pull on the piece there, and what its friends gain if it leaves.
    departures: [Option<(Score, Score)>; 100],
    exposure_now: Score,
}

impl<'a> Plans<'a> {
    pub(super) fn new(situation: &'a Situation, history: &'a History) -> Self {
        let empty = !(situation.own | situation.enemies);
        let mut plans = Self {
            situation,
            history,
            empty,
            intruders: Vec::new(),
            errands: Vec::new(),
            departures: [None; 100],
            exposure_now: 0,
        };
        plans.intruders = plans.find_intruders();
        plans.exposure_now = plans.exposure(None);
        for square in squares(situation.own_movers) {
            if plans.errand_of(square).is_none() {
                plans.errands.push(plans.errand(situation.at(square)));
            }
        }
        plans
    }

    fn find_intruders(&self) -> Vec<Intruder> {
        let situation = self.situation;
        let Some(flag) = situation.flag else { return Vec::new() };
        let bombs = situation.own & !situation.own_movers;
        let is_walled = beside(flag.bit()) & !bombs == 0;
        let open = self.empty | situation.own_movers | (bombs & beside(flag.bit()));
        let mut intruders = Vec::new();
        for (index, reached) in ripples(flag.bit(), open).take(ALARM_STEPS).enumerate() {
            for unit in squares(reached & situation.enemies).map(|square| situation.at(square)) {
                let gets_in = |rank: Rank| rank == Rank::Miner || (!is_walled && rank.can_move());
                let chance = situation.chance(unit, gets_in);
                if chance > 0 && unit.has_moved {
                    let stoppers = self.stoppers(unit, chance);
                    intruders.push(Intruder { unit, steps: index + 1, chance, stoppers });
                }
            }
        }
        intruders
    }

    /// What it is worth to remove the enemy on a square, for the flag's sake.
    fn alarm(&self, own: Unit, enemy: Unit) -> Score {
        let intruder = self.intruders.iter().find(|intruder| intruder.unit.origin == enemy.origin);
        intruder.filter(|intruder| intruder.stoppers & own.origin.bit() != 0).map_or(
            0,
            |intruder| {
                INTRUSION * intruder.chance
                    / CERTAIN
                    / (intruder.steps * intruder.steps / 2 + 1) as Score
            },
        )
    }

    /// If an intruder's danger is only that it may be a miner, whoever stops a miner will do.
    fn stoppers(&self, intruder: Unit, chance: i64) -> Bits {
        let situation = self.situation;
        let stops = |own: Rank| match chance * 2 < CERTAIN {
            true => own >= Rank::Miner,
            false => situation.chance(intruder, |rank| rank <= own) * 2 > CERTAIN,
        };
        let weakest = Rank::ALL.into_iter().find(|&rank| stops(rank)).unwrap_or(Rank::Flag);
        let stoppers =
            squares(situation.own_movers).filter(|&own| situation.at(own).rank >= weakest);
        stoppers.fold(0, |set, square| set | square.bit())
    }

    /// What an attack is worth beyond the pieces and secrets that change hands.
    fn zeal(&self, own: Unit, enemy: Unit) -> Score {
        let curiosity = self.situation.curiosity;
        self.alarm(own, enemy)
            + match enemy.is_known {
                false => curiosity,
                true if own.rank == enemy.rank || beats(own.rank, enemy.rank) => curiosity / 2,
                true => 0,
            }
    }

    fn errand_of(&self, square: Square) -> Option<&Errand> {
        let own = self.situation.at(square);
        self.errands.iter().find(|errand| errand.kind == (own.rank, own.is_known))
    }

    fn errand(&self, own: Unit) -> Errand {
        let situation = self.situation;
        let mut errand = Errand {
            kind: (own.rank, own.is_known),
            prizes: [0; 100],
            prize_max: 0,
            targets: 0,
            dangers: 0,
        };
        for square in squares(situation.enemies) {
            let enemy = situation.at(square);
            if situation.chance(enemy, |rank| beats(rank, own.rank)) > CERTAIN * 9 / 10 {
                errand.dangers |= if enemy.is_known { beside(square.bit()) } else { 0 };
            }
            let gain = situation.attack_gain(own, enemy);
            let gain = if enemy.has_moved && gain > 0 { gain * CATCH_PERCENT / 100 } else { gain };
            let prize = gain + self.zeal(own, enemy);
            if prize > 0 {
                errand.prizes[square.index()] = prize;
                errand.prize_max = errand.prize_max.max(prize);
                errand.targets |= square.bit();
            }
        }
        // A guarded target costs the attacker.
        for square in squares(errand.targets & errand.dangers) {
            errand.prizes[square.index()] -= situation.worth.own.piece[own.rank.index()] / 2;
        }
        errand
    }

    /// How strongly the best target draws a piece that stands on `start`. Friends in the way cost
    /// it two more steps each.
    fn pull(&self, errand: &Errand, start: Square, vacated: Square) -> Score {
        let open = (self.empty | vacated.bit()) & !errand.dangers;
        let friends = self.situation.own_movers & !vacated.bit();
        let (mut front, mut seen, mut waiting) = (start.bit(), start.bit(), [0; 2]);
        let (mut best, mut share) = (0, CERTAIN * 16);
        while front | waiting[0] | waiting[1] != 0
            && errand.prize_max * share / (CERTAIN * 16) > best
        {
            let reached = beside(front) & !seen;
            seen |= reached;
            for target in squares(reached & errand.targets) {
                best = best.max(errand.prizes[target.index()] * share / (CERTAIN * 16));
            }
            front = reached & open | waiting[0];
            waiting = [waiting[1], reached & friends];
            share = share * PULL_PERCENT / 100;
        }
        best
    }

    /// What the friends behind a piece gain when it gets out of their way.
    fn making_way(&self, step: Move) -> Score {
        let gain = |friend: Square| {
            let errand = self.errand_of(friend)?;
            Some(self.pull(errand, friend, step.from) - self.pull(errand, friend, friend))
        };
        let friends = squares(beside(step.from.bit()) & self.situation.own_movers);
        friends.filter_map(gain).max().unwrap_or(0) / 4
    }

    /// The cost of intruders who are nearer to the flag than anyone who could stop them.
    fn exposure(&self, step: Option<Move>) -> Score {
        let situation = self.situation;
        let Some(flag) = situation.flag else { return 0 };
        let lateness = |intruder: &Intruder| {
            // The way in that is nearest to the intruder.
            let gate = flag.neighbours().min_by_key(|gate| gate.distance(intruder.unit.origin))?;

            let moved =
                |square| step.filter(|step| step.from == square).map_or(square, |step| step.to);
            let defenders =
                squares(intruder.stoppers).fold(0, |set, square| set | moved(square).bit());
            let steps = match defenders & gate.bit() {
                0 => steps_to(gate, defenders, self.empty | situation.own_movers)?,
                _ => 0,
            };
            let late = (steps + 3).saturating_sub(intruder.steps.max(4)) as Score;
            Some(LATENESS * late * intruder.chance / CERTAIN * 4 / (intruder.steps as Score + 2))
        };
        self.intruders.iter().filter_map(lateness).max().unwrap_or(0)
    }

    /// What a hunted piece gains by running towards a friend who can deal with its hunter.
    fn refuge(&self, step: Move) -> Score {
        let situation = self.situation;
        let own = situation.at(step.from);
        let hunters =
            squares(beside(step.from.bit()) & situation.enemies).map(|square| situation.at(square));
        let hunters = hunters.filter(|&enemy| enemy.is_known && beats(enemy.rank, own.rank));
        let Some(hunter) = hunters.map(|enemy| enemy.rank).max() else { return 0 };
        let helpers = squares(situation.own_movers).filter(|&square| {
            situation.at(square).rank == hunter || beats(situation.at(square).rank, hunter)
        });
        let helpers = helpers.fold(0, |set, square| set | square.bit());
        steps_to(step.to, helpers, self.empty)
            .map_or(0, |steps| 150 * (20 - steps.min(20) as Score))
    }

    /// What a move does for the plans. The look-ahead adds what it wins or loses.
    pub(super) fn merit(&mut self, step: Move) -> Score {
        let situation = self.situation;
        let own = situation.at(step.from);
        let mut merit = if own.has_moved { 0 } else { -FIRST_MOVE };
        if step.to.bit() & situation.enemies != 0 {
            let enemy = situation.at(step.to);
            return merit + self.zeal(own, enemy) + situation.attack_gain(own, enemy).max(0) / 8;
        }
        if step.length() > 1 {
            merit -= situation.secret_of(own);
        }
        let pull_on = |square| {
            self.errand_of(step.from).map_or(0, |errand| self.pull(errand, square, step.from))
        };
        let departure = self.departures[step.from.index()];
        let (pull, making_way) =
            departure.unwrap_or_else(|| (pull_on(step.from), self.making_way(step)));
        merit += making_way + (pull_on(step.to) - pull) / Score::from(step.length()).isqrt();
        self.departures[step.from.index()] = Some((pull, making_way));
        let visits = Score::from(self.history.visits[own.id.index()][step.to.index()]);
        let weariness = REVISIT * visits * visits * situation.worth.lead_percent.min(150) / 100;
        merit + self.refuge(step) - weariness + self.exposure_now - self.exposure(Some(step))
    }
}
