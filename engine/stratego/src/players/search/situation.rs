//! One turn's picture of the board, and what a fight on it would gain.

use super::{Score, worth::Worth};
use crate::{
    Fight, Rank, Square, Survivor, View,
    players::{
        belief::{CERTAIN, Odds, beats, chances},
        grid::squares,
    },
    square::{Bits, beside},
};

/// What a bomb beside the own flag is worth on top.
const FLAG_WALL: Score = 25_000;
/// The share of a flag's prize that goes to clearing a square beside it.
const BREACH_PERCENT: Score = 40;
/// A piece lost on a bomb counts for more than its worth: the target would have waited for a cheaper
/// one.
const BOMB_DREAD_PERCENT: Score = 250;
/// What each turn without a fight adds to the worth of finding out a rank.
const CURIOSITY_PER_QUIET_TURN: Score = 40;

/// A piece of either side. The look-ahead moves copies of these about.
#[derive(Clone, Copy, Default)]
pub(super) struct Unit {
    /// Where it stands in the real position.
    pub(super) origin: Square,
    pub(super) id: Square,
    /// For an enemy that is not known, a stand-in that moves as it might.
    pub(super) rank: Rank,
    /// Whether the other side knows its rank.
    pub(super) is_known: bool,
    pub(super) has_moved: bool,
    /// An enemy that let a piece live, in the line being searched, is no stronger than that piece.
    pub(super) ceiling: Option<Rank>,
    /// Whether the chance that it attacks from where it stands has been paid for.
    pub(super) is_paid_off: bool,
}

pub(super) struct Situation {
    pub(super) units: [Unit; 100],
    pub(super) own: Bits,
    pub(super) own_movers: Bits,
    pub(super) enemies: Bits,
    pub(super) flag: Option<Square>,
    pub(super) worth: Worth,
    /// How much a fight with an unknown enemy is wanted for its own sake.
    pub(super) curiosity: Score,
    odds: Vec<Odds>,
    /// By origin, what a piece is worth for standing beside a flag.
    post: [Score; 100],
}

impl Situation {
    pub(super) fn new(view: &View, odds: Vec<Odds>, quiet_turns: Score) -> Self {
        let worth = Worth::new(view);
        // Whoever is behind has no reason to avoid a draw.
        let eagerness = (worth.lead_percent - 50).clamp(10, 100);
        let curiosity = CURIOSITY_PER_QUIET_TURN * (quiet_turns - 10).max(0) * eagerness / 50;
        let (units, post) = ([Unit::default(); 100], [0; 100]);
        let mut this = Self {
            units,
            own: 0,
            own_movers: 0,
            enemies: 0,
            flag: None,
            worth,
            curiosity,
            odds,
            post,
        };
        for (square, piece) in view.pieces() {
            let (rank, is_known) = match piece.rank {
                Some(rank) => (rank, piece.revealed),
                None => stand_in(&this.odds[square.index()]),
            };
            let unit = &mut this.units[square.index()];
            *unit = Unit {
                origin: square,
                id: piece.id,
                rank,
                is_known,
                has_moved: piece.moved,
                ..*unit
            };
            if piece.colour == view.colour() {
                this.own |= square.bit();
                this.own_movers |= if rank.can_move() { square.bit() } else { 0 };
                this.flag = this.flag.or((rank == Rank::Flag).then_some(square));
            } else {
                this.enemies |= square.bit();
            }
        }
        this.price_posts();
        this
    }

    fn price_posts(&mut self) {
        let wall = self.flag.map_or(0, |flag| beside(flag.bit()));
        for bomb in squares(wall & self.own & !self.own_movers) {
            self.post[bomb.index()] = FLAG_WALL;
        }
        let prize = self.worth.enemy.piece[Rank::Flag.index()] * BREACH_PERCENT / 100;
        for hideout in squares(self.enemies) {
            let share = prize * self.odds[hideout.index()][Rank::Flag.index()] / CERTAIN;
            for square in squares(beside(hideout.bit()) & self.enemies) {
                self.post[square.index()] += share;
            }
        }
    }

    #[inline]
    pub(super) fn at(&self, square: Square) -> Unit {
        self.units[square.index()]
    }

    /// The ranks that an enemy may have. Below a ceiling, the chances add up to less than 1.
    #[inline]
    pub(super) fn ranks_of(&self, enemy: Unit) -> impl Iterator<Item = (Rank, i64)> {
        let known = enemy.is_known.then_some((enemy.rank, CERTAIN));
        let guesses = (!enemy.is_known).then(|| chances(&self.odds[enemy.origin.index()]));
        let is_possible = move |&(rank, _): &(Rank, i64)| {
            enemy.ceiling.is_none_or(|ceiling| rank <= ceiling || rank == Rank::Flag)
        };
        known.into_iter().chain(guesses.into_iter().flatten().filter(is_possible))
    }

    /// The chance that an enemy's rank is one that `wanted` accepts.
    #[inline]
    pub(super) fn chance(&self, enemy: Unit, wanted: impl Fn(Rank) -> bool) -> i64 {
        self.ranks_of(enemy).filter(|&(rank, _)| wanted(rank)).map(|(_, chance)| chance).sum()
    }

    #[inline]
    pub(super) fn secret_of(&self, own: Unit) -> Score {
        if own.is_known { 0 } else { self.worth.own.secret[own.rank.index()] }
    }

    /// What the player gains, in pieces and in secrets, from a fight with an enemy of that rank.
    #[inline]
    pub(super) fn gain(&self, own: Unit, enemy: Unit, rank: Rank, attacks: bool) -> Score {
        let (attacker, defender) = if attacks { (own.rank, rank) } else { (rank, own.rank) };
        let (kills, dies) = match (Fight { attacker, defender }).survivor() {
            Survivor::Attacker => (attacks, !attacks),
            Survivor::Defender => (!attacks, attacks),
            Survivor::Neither => (true, true),
        };
        let mut gain = -self.secret_of(own);
        if !enemy.is_known {
            let surprise = CERTAIN - self.odds[enemy.origin.index()][rank.index()];
            gain += self.worth.enemy.secret[rank.index()] * surprise / CERTAIN;
        }
        if kills {
            gain += self.worth.enemy.piece[rank.index()];
            gain += if rank == Rank::Bomb { self.post[enemy.origin.index()] } else { 0 };
        }
        if dies {
            let loss = self.worth.own.piece[own.rank.index()] + self.post[own.origin.index()];
            gain -= if rank == Rank::Bomb { loss * BOMB_DREAD_PERCENT / 100 } else { loss };
        }
        gain
    }

    /// The expected gain of attacking an enemy.
    #[inline]
    pub(super) fn attack_gain(&self, own: Unit, enemy: Unit) -> Score {
        let gains =
            self.ranks_of(enemy).map(|(rank, chance)| chance * self.gain(own, enemy, rank, true));
        gains.sum::<Score>() / CERTAIN
    }

    /// The expected loss from an enemy who attacks only if it pays. `guards` are the own pieces
    /// that could strike back.
    #[inline]
    pub(super) fn threat(
        &self,
        own: Unit,
        enemy: Unit,
        guards: impl Iterator<Item = Unit> + Clone,
    ) -> Score {
        let loss = |rank: Rank| {
            let avengers =
                guards.clone().filter(|guard| beats(guard.rank, rank) && beats(rank, own.rank));
            let revenge =
                avengers.map(|guard| self.worth.enemy.piece[rank.index()] - self.secret_of(guard));
            let revenge = revenge.max().filter(|_| own.rank != Rank::Flag).unwrap_or(0);
            (-self.gain(own, enemy, rank, false) - revenge.max(0)).max(0)
        };
        let movers = self.ranks_of(enemy).filter(|(rank, _)| rank.can_move());
        movers.map(|(rank, chance)| chance * loss(rank)).sum::<Score>() / CERTAIN
    }
}

/// The rank that an unrevealed enemy gets on the searched board, and whether it is its true one.
fn stand_in(odds: &Odds) -> (Rank, bool) {
    let mut possible = chances(odds);
    match (possible.next(), possible.next()) {
        (Some((only, _)), None) => (only, true),
        _ if chances(odds).any(|(rank, _)| rank.can_move()) => (Rank::Sergeant, false),
        _ => (Rank::Bomb, false),
    }
}
