//! What each enemy piece may be: a probability for every rank, in integers.

use super::grid::pieces_where;
use crate::{Fight, Piece, Rank, Square, Survivor, View, square::beside};

/// A probability of 1.
pub(super) const CERTAIN: i64 = 1 << 12;

/// A probability for each [`Rank::index`].
pub(super) type Odds = [i64; 12];

/// How readily players put each rank on each line of a setup, from the back.
const LINE_HABITS: [[i64; 4]; 12] = [
    [13, 14, 8, 6],  // bomb
    [5, 12, 16, 4],  // spy
    [7, 8, 10, 16],  // scout
    [15, 13, 8, 4],  // miner
    [12, 12, 8, 8],  // sergeant
    [8, 10, 10, 12], // lieutenant
    [6, 8, 10, 15],  // captain
    [6, 11, 14, 9],  // major
    [4, 8, 16, 11],  // colonel
    [3, 7, 18, 11],  // general
    [3, 7, 18, 11],  // marshal
    [32, 5, 2, 1],   // flag
];

/// Rounds of fitting the odds to the numbers of ranks still hidden.
const FITTING_ROUNDS: usize = 12;

/// The ranks that have a chance, each with it.
#[inline]
pub(super) fn chances(odds: &Odds) -> impl Iterator<Item = (Rank, i64)> {
    Rank::ALL.into_iter().zip(odds.iter().copied()).filter(|&(_, chance)| chance > 0)
}

/// Whether an attack takes the square.
#[inline]
pub(super) fn beats(attacker: Rank, defender: Rank) -> bool {
    attacker.can_move() && Fight { attacker, defender }.survivor() == Survivor::Attacker
}

/// The odds of every enemy by its square, from hard facts alone: ranks seen, and pieces that moved.
pub(super) fn deduce(view: &View) -> Vec<Odds> {
    fit(view, |_, _| [1; 12])
}

/// How an enemy has behaved towards pieces whose rank it knew.
#[derive(Clone, Copy, Default)]
struct Conduct {
    /// The strongest that it stepped up to.
    approached: Option<Rank>,
    /// The weakest that it could have attacked, and did not.
    spared: Option<Rank>,
    has_spared_marshal: bool,
}

/// The soft evidence of a game so far, by piece id.
pub(super) struct Evidence([Conduct; 100]);

impl Evidence {
    pub(super) fn new() -> Self {
        Self([Conduct::default(); 100])
    }

    /// Takes note of the opponent's latest move.
    pub(super) fn watch(&mut self, view: &View) {
        let turn = view.last_turn(view.colour().opponent());
        let Some(played) =
            turn.and_then(|turn| turn.played).filter(|played| played.fight.is_none())
        else {
            return;
        };
        let shown_beside = |square: Square| {
            let pieces = square.neighbours().filter_map(|square| view.at(square));
            let shown = pieces.filter(|piece| piece.colour == view.colour() && piece.revealed);
            shown.filter_map(|piece| piece.rank).filter(|rank| rank.can_move())
        };
        for (square, piece) in view.pieces().filter(|(_, piece)| piece.rank.is_none()) {
            let conduct = &mut self.0[piece.id.index()];
            let has_just_moved = piece.id == played.piece;
            for rank in shown_beside(if has_just_moved { played.step.from } else { square }) {
                conduct.spared = Some(conduct.spared.map_or(rank, |spared| spared.min(rank)));
                conduct.has_spared_marshal |= rank == Rank::Marshal;
            }
            if has_just_moved {
                conduct.approached = conduct.approached.max(shown_beside(square).max());
            }
        }
    }

    /// The odds of every enemy by its square, from facts, habits of setting up, and conduct.
    pub(super) fn odds(&self, view: &View) -> Vec<Odds> {
        let enemy = view.colour().opponent();
        let enemies = |wanted: fn(Piece) -> bool| {
            pieces_where(view, |piece| piece.colour == enemy && wanted(piece))
        };
        let bombs = enemies(|piece| piece.rank == Some(Rank::Bomb));
        let unmoved = enemies(|piece| piece.rank.is_none() && !piece.moved);
        let is_crowded = view.rules().army.count(Rank::Bomb) > 2;
        // Flags are mostly walled in, so a square whose neighbours have all kept still is suspect.
        let wall_of = |square: Square| beside(square.bit());
        let is_walled = |square: Square| wall_of(square) & !(bombs | unmoved) == 0;
        let is_hideout = |square: Square| {
            square.bit() & unmoved != 0 && square.seen_by(enemy).row() == 0 && is_walled(square)
        };
        fit(view, |square, piece| {
            let line = usize::from(piece.id.seen_by(enemy).row());
            let mut weights = LINE_HABITS.map(|habit| 64 * habit.get(line).unwrap_or(&10));
            let flag = &mut weights[Rank::Flag.index()];
            *flag = *flag * (2 + i64::from((wall_of(square) & bombs).count_ones()) * 2) / 2;
            if is_walled(square) {
                *flag *= if is_crowded { 6 } else { 2 };
            }
            if square.neighbours().any(is_hideout) {
                weights[Rank::Bomb.index()] *= 2;
            }
            self.0[piece.id.index()].weigh(&mut weights);
            weights
        })
    }
}

impl Conduct {
    /// People bluff, so conduct never rules a rank out.
    fn weigh(self, weights: &mut Odds) {
        for (rank, weight) in Rank::ALL.into_iter().zip(weights) {
            if self.approached.is_some_and(|prey| beats(rank, prey) || rank == prey) {
                *weight *= 4;
            }
            if self.spared.is_some_and(|prey| beats(rank, prey))
                || (self.has_spared_marshal && rank == Rank::Spy)
            {
                *weight /= 5;
            }
        }
    }
}

/// Scales the weights until each piece is one rank, and each rank is expected as often as it is
/// still hidden (iterative proportional fitting).
fn fit(view: &View, weights_of: impl Fn(Square, Piece) -> Odds) -> Vec<Odds> {
    const FINE: i64 = 1 << 24;
    let enemy = view.colour().opponent();
    let hidden = view.hidden(enemy).map(i64::from);
    let movers: i64 = chances(&hidden).filter(|(rank, _)| rank.can_move()).map(|(_, n)| n).sum();
    let moved = pieces_where(view, |piece| piece.rank.is_none() && piece.moved);
    let have_all_moved = i64::from(moved.count_ones()) >= movers;

    let mut odds = vec![[0; 12]; 100];
    let mut unknown = Vec::with_capacity(40);
    for (square, piece) in view.pieces().filter(|(_, piece)| piece.colour == enemy) {
        if let Some(rank) = piece.rank {
            odds[square.index()][rank.index()] = CERTAIN;
            continue;
        }
        let mut weights = weights_of(square, piece);
        for rank in Rank::ALL {
            let fits = if rank.can_move() { piece.moved || !have_all_moved } else { !piece.moved };
            weights[rank.index()] *= if fits { hidden[rank.index()] } else { 0 };
        }
        unknown.push((square, scaled(weights, FINE)));
    }
    for _ in 0..FITTING_ROUNDS {
        let factors: Odds = std::array::from_fn(|rank| {
            let expected: i64 = unknown.iter().map(|(_, weights)| weights[rank]).sum();
            (hidden[rank] * FINE * CERTAIN / expected.max(1)).min(CERTAIN * CERTAIN)
        });
        for (_, weights) in &mut unknown {
            let fitted = std::array::from_fn(|rank| weights[rank] * factors[rank] / CERTAIN);
            *weights = scaled(fitted, FINE);
        }
    }
    for (square, weights) in unknown {
        odds[square.index()] = weights.map(|weight| (weight * CERTAIN + FINE / 2) / FINE);
    }
    odds
}

/// The weights in the same proportions, with a sum of about `total`.
fn scaled(weights: Odds, total: i64) -> Odds {
    let factor = (total << 32) / weights.iter().sum::<i64>().max(1);
    weights.map(|weight| (weight * factor) >> 32)
}
