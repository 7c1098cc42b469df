//! Which moves are worth searching.

use super::{CAPTURE_PLIES, Line, Tree, Unit, tolls::is_plain_attack};
use crate::{
    Move, Moves, Rank, Square,
    players::{belief::beats, grid::squares},
    square::{Bits, beside},
};

impl Tree<'_> {
    fn hunts(&self, hunter: Unit, among: Bits) -> bool {
        let prey = self.prey[hunter.origin.index()];
        prey != 0 && squares(among).any(|square| self.at(square).origin.bit() & prey != 0)
    }

    /// Keeps attacks, escapes, approaches and moves to a friend's or the flag's aid. Returns the number of
    /// attacks, which come first.
    pub(super) fn keep_relevant(&self, moves: &mut Moves, line: Line) -> usize {
        let side = self.position.to_move();
        let (friends, foes) = (self.position.mobile(side), self.position.occupied(side.opponent()));
        let around = |square: Square, is_wide: bool| {
            let next = beside(square.bit());
            if is_wide { next | beside(next & !(friends | foes)) } else { next }
        };
        let mut hunted = 0;
        if line.depth > 0 {
            for foe in
                squares(self.position.mobile(side.opponent()) & beside(beside(friends) | friends))
            {
                for friend in squares(around(foe, line.depth > 2) & friends) {
                    hunted |= if self.hunts(self.at(foe), friend.bit()) { friend.bit() } else { 0 };
                }
            }
        }
        let aid = beside(hunted & beside(foes));
        let contact = if line.depth > 3 { beside(beside(foes) | foes) } else { beside(foes) };
        // The enemy's scouts line up on the flag, and own pieces step in their way.
        let is_sniper =
            |square: Square| self.at(square).is_known && self.at(square).rank == Rank::Scout;
        let is_lined_up = self.is_own_turn() && squares(foes & self.flag_lines).any(is_sniper);
        let near = foes | if line.depth > 0 { aid | contact | self.flag_lines } else { 0 };
        moves.retain(|step| {
            if step.to.bit() & near == 0 && step.from.bit() & hunted == 0 {
                return false;
            }
            let mover = self.at(step.from);
            if step.to.bit() & foes != 0 {
                return self.is_attack_relevant(step, line);
            }
            let lines_up = !self.is_own_turn() && line.depth > 1 && is_sniper(step.from);
            if step.to.bit() & self.flag_lines != 0 && line.depth > 0 && (lines_up || is_lined_up) {
                return true;
            }
            let may_be_fixed = !self.is_own_turn() && !mover.is_known && !mover.has_moved;
            if line.depth <= 0 || may_be_fixed || !matches!(step.from.0.abs_diff(step.to.0), 1 | 10)
            {
                return false;
            }
            step.from.bit() & hunted != 0
                || step.to.bit() & aid != 0
                || (line.depth > 1
                    && step.to.bit() & contact != 0
                    && self.hunts(mover, around(step.to, line.depth > 3) & foes))
        });
        let mut attacks = 0;
        for index in 0..moves.len() {
            if moves[index].to.bit() & foes != 0 {
                moves.swap(attacks, index);
                attacks += 1;
            }
        }
        attacks
    }

    fn is_attack_relevant(&self, step: Move, line: Line) -> bool {
        let (attacker, target) = (self.at(step.from), self.at(step.to));
        let is_recapture = line.last == Some(step.to);
        if line.depth <= -CAPTURE_PLIES && !is_recapture {
            return false;
        }
        let holds = attacker.rank == target.rank || beats(attacker.rank, target.rank);
        match (self.is_own_turn(), target.is_known) {
            (false, _) => holds && is_plain_attack(attacker, target),
            (true, true) => holds,
            (true, false) => {
                step.length() == 1
                    && (line.depth > 0 || is_recapture || line.ply <= 2)
                    && self.hunts(attacker, step.to.bit())
            }
        }
    }
}
