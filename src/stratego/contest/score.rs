//! What the games of one pair add up to.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tickwright_stratego::Fault;

use super::{elo, game::Game};
use crate::{
    console::{Console, counted},
    failure::Fallible,
};

/// Arrays hold the first player's figure, then the second's.
#[derive(Clone, Default)]
pub(super) struct Score {
    pub(super) wins: [u64; 2],
    pub(super) draws: u64,
    pub(super) moves: u64,
    pub(super) refusals: [u64; 2],
    pub(super) forfeits: [Forfeits; 2],
    pub(super) endings: BTreeMap<&'static str, u64>,
}

impl Score {
    pub(super) fn add(&mut self, game: &Game) {
        match game.verdict.winner {
            Some(winner) => self.wins[game.sides[winner.index()]] += 1,
            None => self.draws += 1,
        }
        self.moves += u64::from(game.moves);
        *self.endings.entry(game.verdict.ending.name()).or_default() += 1;
        for (colour, side) in game.sides.into_iter().enumerate() {
            self.refusals[side] += u64::from(game.refusals[colour]);
            if let Some((fault, reason)) = &game.forfeits[colour] {
                let cause = Cause { count: 1, first_game: game.number, reason: reason.clone() };
                self.forfeits[side].add(*fault, &cause);
            }
        }
    }

    pub(super) fn games(&self) -> u64 {
        self.wins[0] + self.wins[1] + self.draws
    }

    /// 1 for a win and a half for a draw.
    pub(super) fn points(&self, side: usize) -> f64 {
        self.wins[side] as f64 + self.draws as f64 / 2.0
    }

    /// The first player's share of the points.
    pub(super) fn share(&self) -> f64 {
        self.points(0) / self.games() as f64
    }

    pub(super) fn share_interval(&self) -> [f64; 2] {
        elo::share_interval(self.wins[0], self.draws, self.wins[1])
    }

    /// JSON has no infinity, so an Elo difference without a bound is null.
    pub(super) fn json(&self, players: [&str; 2], seed: u64) -> Value {
        let both = |[first, second]: [Value; 2]| json!({ "first": first, "second": second });
        json!({
            "players": players,
            "seed": seed,
            "games": self.games(),
            "first": self.wins[0],
            "second": self.wins[1],
            "draws": self.draws,
            "moves": self.moves,
            "score": self.share(),
            "score_interval": self.share_interval(),
            "elo": elo::difference(self.share()),
            "elo_interval": self.share_interval().map(elo::difference),
            "endings": self.endings,
            "refused": both(self.refusals.map(Value::from)),
            "forfeits": both(self.forfeits.each_ref().map(Forfeits::counts_json)),
            "reasons": both(self.forfeits.each_ref().map(Forfeits::reasons_json)),
        })
    }
}

/// One player's forfeits, by cause.
#[derive(Clone, Default)]
pub(super) struct Forfeits(BTreeMap<Fault, Cause>);

#[derive(Clone)]
struct Cause {
    count: u64,
    first_game: u64,
    /// That game's.
    reason: String,
}

impl Forfeits {
    fn add(&mut self, fault: Fault, more: &Cause) {
        let cause = self.0.entry(fault).or_insert_with(|| Cause { count: 0, ..more.clone() });
        cause.count += more.count;
        if more.first_game < cause.first_game {
            *cause = Cause { count: cause.count, ..more.clone() };
        }
    }

    pub(super) fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|(&fault, cause)| self.add(fault, cause));
    }

    pub(super) fn count(&self) -> u64 {
        self.0.values().map(|cause| cause.count).sum()
    }

    pub(super) fn counts_json(&self) -> Value {
        Value::from_iter(self.0.iter().map(|(fault, cause)| (fault.name(), cause.count)))
    }

    pub(super) fn reasons_json(&self) -> Value {
        let example =
            |cause: &Cause| json!({ "game_number": cause.first_game, "reason": cause.reason });
        Value::from_iter(self.0.iter().map(|(fault, cause)| (fault.name(), example(cause))))
    }

    pub(super) fn print(&self, player: &str, console: &mut Console) -> Fallible {
        self.0.iter().try_for_each(|(fault, Cause { count, first_game, reason })| {
            let games = counted(*count, "game");
            console.line(format!("{player} forfeited {games} by {fault}"))?;
            console.line(format!("  game {first_game}: {reason}"))
        })
    }
}
