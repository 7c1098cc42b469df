//! What both players know: where pieces stand, what they have shown, and the latest turns.

use crate::{Colour, Fight, Move, Rank, Square, Survivor};

/// A piece as a player sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The square that it started on, which names it all game and says nothing of its rank.
    pub id: Square,
    /// Whose it is.
    pub colour: Colour,
    /// `None` for an enemy that has not been revealed.
    pub rank: Option<Rank>,
    /// Whether it has ever moved.
    pub moved: bool,
    /// Whether both players know its rank: it has fought, or has run as only a scout can.
    pub revealed: bool,
}

/// One player's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Its place among both players' turns, from 1.
    pub number: u32,
    /// Whose it was.
    pub colour: Colour,
    /// `None` if the move was refused. The attempt is not shown, since it could betray a bomb.
    pub played: Option<Played>,
}

/// A move that was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The move.
    pub step: Move,
    /// The [`Piece::id`] of the piece that made it.
    pub piece: Square,
    /// The [`Piece::id`] of the piece that it attacked.
    pub target: Option<Square>,
    /// Their ranks, if it attacked.
    pub fight: Option<Fight>,
}

/// A piece with no place for a rank that only its owner knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub(crate) id: Square,
    pub(crate) colour: Colour,
    pub(crate) moved: bool,
    pub(crate) shown: Option<Rank>,
}

impl Token {
    pub(crate) fn new(id: Square, colour: Colour) -> Self {
        Self { id, colour, moved: false, shown: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Knowledge {
    pub(crate) board: [Option<Token>; 100],
    /// By colour and rank.
    pub(crate) captured: [[u8; 12]; 2],
    pub(crate) turns: u32,
    pub(crate) refusals: [u8; 2],
    /// By colour.
    pub(crate) last_turns: [Option<Turn>; 2],
}

impl Knowledge {
    pub(crate) const EMPTY: Self = Self {
        board: [None; 100],
        captured: [[0; 12]; 2],
        turns: 0,
        refusals: [0; 2],
        last_turns: [None; 2],
    };

    /// Follows a move, which must start from a piece.
    #[inline]
    pub(crate) fn follow(&mut self, step: Move, fight: Option<Fight>) -> Played {
        let mut mover = self.board[step.from.index()].take().expect("a move starts from a piece");
        let arrival = &mut self.board[step.to.index()];
        let played = Played { step, piece: mover.id, target: arrival.map(|token| token.id), fight };
        mover.moved = true;
        if let Some(fight @ Fight { attacker, defender }) = fight {
            let survivor = fight.survivor();
            *arrival = match survivor {
                Survivor::Attacker => Some(Token { shown: Some(attacker), ..mover }),
                Survivor::Defender => arrival.map(|token| Token { shown: Some(defender), ..token }),
                Survivor::Neither => None,
            };
            let mut capture = |colour: Colour, rank: Rank| {
                let count = &mut self.captured[colour.index()][rank.index()];
                *count = count.saturating_add(1);
            };
            if survivor != Survivor::Attacker {
                capture(mover.colour, attacker);
            }
            if survivor != Survivor::Defender {
                capture(mover.colour.opponent(), defender);
            }
        } else {
            let has_run = !matches!(step.from.0.abs_diff(step.to.0), 1 | 10);
            *arrival =
                Some(if has_run { Token { shown: Some(Rank::Scout), ..mover } } else { mover });
        }
        self.end_turn(mover.colour, Some(played));
        played
    }

    pub(crate) fn follow_refusal(&mut self, colour: Colour) {
        self.refusals[colour.index()] = self.refusals[colour.index()].saturating_add(1);
        self.end_turn(colour, None);
    }

    #[inline]
    fn end_turn(&mut self, colour: Colour, played: Option<Played>) {
        self.turns = self.turns.saturating_add(1);
        self.last_turns[colour.index()] = Some(Turn { number: self.turns, colour, played });
    }
}
