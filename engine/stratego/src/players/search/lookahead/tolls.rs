//! The enemy's attacks whose outcome, or whose daring, is in doubt.

use super::{Line, Score, Tree, Unit};
use crate::{
    Direction, Rank,
    players::{
        belief::{CERTAIN, beats},
        grid::{ray, squares},
    },
    square::beside,
};

/// The chances that the enemy attacks a hidden piece which it would in fact do well to attack.
const DARES_MOVED_PERCENT: Score = 55;
const DARES_UNMOVED_PERCENT: Score = 25;

impl Tree<'_> {
    /// The expected cost of the enemy's attacks that are not searched as moves.
    pub(super) fn levy_tolls(&mut self, line: Line) -> Score {
        let own = self.position.occupied(self.colour);
        let enemies = self.position.mobile(self.colour.opponent());
        let mut total = if line.ply <= 3 { self.sniping_toll() } else { 0 };
        for square in squares(enemies & beside(own)) {
            let enemy = self.at(square);
            if enemy.is_paid_off {
                continue;
            }
            let victims = squares(beside(square.bit()) & own);
            let tolls =
                victims.filter(|&victim| !is_plain_attack(enemy, self.at(victim))).map(|victim| {
                    let guards = beside(victim.bit()) & self.position.mobile(self.colour);
                    let guards = squares(guards).map(|guard| self.at(guard));
                    let unit = self.at(victim);
                    (self.situation.threat(unit, enemy, guards) * daring(unit) / 100, victim)
                });
            if let Some((toll @ 1.., victim)) = tolls.max() {
                let victim = self.at(victim);
                let ceiling = (victim.is_known && victim.rank.can_move()).then_some(victim.rank);
                let ceiling = ceiling.into_iter().chain(enemy.ceiling).min();
                self.set(square, Unit { is_paid_off: true, ceiling, ..enemy });
                total += toll;
            }
        }
        total
    }

    /// The expected cost of unknown enemies who, as scouts, have a clear run at the flag or the spy.
    fn sniping_toll(&mut self) -> Score {
        let own = self.position.occupied(self.colour);
        let enemies = self.position.occupied(self.colour.opponent());
        let mut total = 0;
        for square in squares(own & (self.frail | beside(self.frail))) {
            let victim = self.at(square);
            if !beats(Rank::Scout, victim.rank) {
                continue;
            }
            for direction in Direction::ALL {
                let first = ray(square, direction).find(|next| next.bit() & (own | enemies) != 0);
                let Some(post) = first.filter(|post| post.bit() & enemies != 0) else { continue };
                let enemy = self.at(post);
                if post.distance(square) > 1 && !enemy.is_known && !enemy.is_paid_off {
                    let chance = self.situation.chance(enemy, |rank| rank == Rank::Scout);
                    let loss = -self.situation.gain(victim, enemy, Rank::Scout, false);
                    total += loss.max(0) * chance / CERTAIN * daring(victim) / 100;
                    self.set(post, Unit { is_paid_off: true, ..enemy });
                }
            }
        }
        total
    }
}

/// Whether an enemy's attack is searched as a move: its outcome is known, and the enemy has cause
/// to try it.
pub(super) fn is_plain_attack(enemy: Unit, own: Unit) -> bool {
    let has_cause =
        own.is_known || own.has_moved || own.rank == Rank::Flag || enemy.rank <= Rank::Miner;
    enemy.is_known && has_cause
}

/// The chance, in percent, that the enemy attacks a piece when that would pay.
pub(super) fn daring(own: Unit) -> Score {
    match own {
        Unit { is_known: true, .. } => 100,
        Unit { has_moved: true, .. } => DARES_MOVED_PERCENT,
        _ => DARES_UNMOVED_PERCENT,
    }
}
