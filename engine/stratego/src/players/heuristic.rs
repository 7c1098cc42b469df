//! `heuristic`: deduce, list the legal moves, weigh risky against normal ones, and choose by the
//! strength of the armies. It looks one move ahead.

use tickwright_core::{Controller, Dice};

use super::{
    belief::{self, CERTAIN, Odds, beats, chances},
    grid::{pieces_where, squares, steps_to},
    setups,
};
use crate::{
    Colour, Input, Move, Rank, Square, Stratego, View, Wanted,
    square::{Bits, beside},
};

/// Risk runs from minus this, a sure win, to plus this, a sure loss.
const RISK_MAX: i64 = 1000;
/// The risk that the weaker army still takes: nine wins in ten.
const RISK_WHEN_WEAKER: i64 = -800;
/// Each turn without a fight makes this much more risk acceptable, so that games end.
const RISK_PER_QUIET_TURN: i64 = 20;

pub(super) struct Heuristic {
    dice: Dice,
    quiet_turns: i64,
}

impl Heuristic {
    pub(super) fn new(seed: u64) -> Self {
        Self { dice: Dice::from_seed(seed), quiet_turns: 0 }
    }

    fn choose(&mut self, view: &View) -> Option<Move> {
        let has_fought =
            view.last_turns().any(|turn| turn.played.is_some_and(|p| p.fight.is_some()));
        self.quiet_turns = if has_fought { 0 } else { self.quiet_turns + 1 };
        let is_weaker =
            mean_strength(view, view.colour()) < mean_strength(view, view.colour().opponent());
        let boldness = self.quiet_turns * RISK_PER_QUIET_TURN;
        let board = Board::deduce(view, boldness.min(RISK_MAX));

        let mut moves = view.legal_moves().to_vec();
        self.dice.shuffle(&mut moves);
        let (risky, normal): (Vec<Move>, Vec<Move>) =
            moves.into_iter().partition(|&step| board.opponents_after(step) != 0);
        // Standing beside an enemy gains nothing, so a bored player weighs attacks alone.
        let is_bored = boldness > RISK_MAX;
        let risky = risky.into_iter().map(|step| (step, board.risk(step)));
        let risky =
            risky.min_by_key(|&(step, risk)| (is_bored && view.at(step.to).is_none(), risk));
        let normal = normal.into_iter().max_by_key(|&step| board.merit(step));

        let accepted = boldness + if is_weaker { RISK_WHEN_WEAKER } else { 0 };
        match risky {
            Some((step, risk)) if risk <= accepted || normal.is_none() => Some(step),
            _ => normal,
        }
    }
}

impl Controller<Stratego> for Heuristic {
    fn decide(&mut self, view: &View) -> Option<Input> {
        if view.wanted() == Wanted::Setup {
            return Some(Input::Setup(setups::generate(view.rules().army, &mut self.dice)));
        }
        self.choose(view).map(Input::Move)
    }
}

/// The mean strength of a side's surviving pieces, bombs and flag left out, in hundredths.
fn mean_strength(view: &View, colour: Colour) -> u32 {
    let (army, captured) = (view.rules().army, view.captured(colour));
    let (mut count, mut strength) = (0, 0);
    for rank in Rank::ALL.into_iter().filter(|rank| rank.can_move()) {
        let alive = u32::from(army.count(rank).saturating_sub(captured[rank.index()]));
        count += alive;
        strength += alive * rank.strength();
    }
    100 * strength / count.max(1)
}

/// The view, and what follows from it.
struct Board<'a> {
    view: &'a View,
    odds: Vec<Odds>,
    enemies: Bits,
    empty: Bits,
    /// By rank, the enemies that are worth walking to.
    prey: [Bits; 12],
}

impl<'a> Board<'a> {
    fn deduce(view: &'a View, accepted_risk: i64) -> Self {
        let enemies = pieces_where(view, |piece| piece.colour != view.colour());
        let empty = !pieces_where(view, |_| true);
        let mut board = Self { view, odds: belief::deduce(view), enemies, empty, prey: [0; 12] };
        board.prey = Rank::ALL.map(|rank| {
            let prey =
                squares(enemies).filter(|&enemy| board.risk_against(rank, enemy) < accepted_risk);
            prey.fold(0, |set, enemy| set | enemy.bit())
        });
        board
    }

    fn rank_of(&self, step: Move) -> Rank {
        self.view.at(step.from).and_then(|piece| piece.rank).unwrap_or_default()
    }

    /// The enemy that a move attacks, or else those that it ends beside.
    fn opponents_after(&self, step: Move) -> Bits {
        match self.enemies & step.to.bit() {
            0 => self.enemies & beside(step.to.bit()),
            target => target,
        }
    }

    /// `10 - 20 * P(win)`, in hundredths. A tie is half a win.
    fn risk_against(&self, rank: Rank, enemy: Square) -> i64 {
        let halves = |other| if beats(rank, other) { 2 } else { i64::from(rank == other) };
        let wins: i64 =
            chances(&self.odds[enemy.index()]).map(|(other, chance)| halves(other) * chance).sum();
        RISK_MAX - RISK_MAX * wins / CERTAIN
    }

    /// The risk of the worst opponent. Of two equal risks, an attack's is the better one to take.
    fn risk(&self, step: Move) -> i64 {
        let rank = self.rank_of(step);
        let risks = squares(self.opponents_after(step)).map(|enemy| self.risk_against(rank, enemy));
        let waiting = if self.view.at(step.to).is_none() { RISK_MAX / 4 } else { 0 };
        risks.max().unwrap_or(0) + waiting
    }

    /// Flight comes first, then closing on prey; strong pieces and those that have moved go first.
    fn merit(&self, step: Move) -> i64 {
        let rank = self.rank_of(step);
        let is_threat = |enemy: Square| {
            self.view.at(enemy).is_some_and(|piece| piece.moved)
                && self.risk_against(rank, enemy) > 0
        };
        let flees = squares(self.enemies & beside(step.from.bit())).any(is_threat);
        let steps_from = |square| steps_to(square, self.prey[rank.index()], self.empty);
        let closing = match (steps_from(step.from), steps_from(step.to)) {
            (Some(before), Some(after)) if after < before => 60 - after.min(30) as i64,
            _ => 0,
        };
        let has_moved = self.view.at(step.from).is_some_and(|piece| piece.moved);
        let habit = i64::from(rank.strength()) + 4 * i64::from(has_moved);
        // With no prey in reach, any piece may move, so that those behind it get out.
        100 * i64::from(flees) + if flees || closing > 0 { closing + habit } else { 0 }
    }
}
