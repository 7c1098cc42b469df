//! All that a player is shown.

use crate::{
    Colour, Fault, Fight, Illegal, Input, Move, Moves, Piece, Position, Rank, Rules, Setup, Square,
    Turn, Verdict,
    knowledge::{Knowledge, Token},
    repetition::Repetition,
};

/// What the referee is waiting for from a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// An [`Input::Setup`].
    Setup,
    /// An [`Input::Move`].
    Move,
    /// Nothing: it is the opponent's turn, or the game is over.
    Nothing,
}

/// All that one player may know. It is made of what both players know and of the player's own
/// ranks, so it has no place for an enemy rank that has not been revealed. Squares are the board's
/// own for both colours; [`Square::seen_by`] turns them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub(crate) colour: Colour,
    pub(crate) rules: Rules,
    pub(crate) wanted: Wanted,
    pub(crate) to_move: Colour,
    pub(crate) verdict: Option<Verdict>,
    pub(crate) knowledge: Knowledge,
    /// By piece id.
    pub(crate) own_ranks: [Option<Rank>; 100],
    pub(crate) repetition: Repetition,
    /// Moves, and not the referee's keys of boards, which would betray ranks.
    pub(crate) chase: Vec<Move>,
    pub(crate) legal: Moves,
}

impl View {
    /// The player's colour.
    #[inline]
    pub fn colour(&self) -> Colour {
        self.colour
    }

    /// The rules of the game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What the player must give now.
    #[inline]
    pub fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Whose turn it is, once both have set up.
    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// The result, once the game is over.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// The piece on a square.
    #[inline]
    pub fn at(&self, square: Square) -> Option<Piece> {
        let Token { id, colour, moved, shown } = self.knowledge.board[square.index()]?;
        let rank = shown.or(self.own_ranks[id.index()]);
        Some(Piece { id, colour, rank, moved, revealed: shown.is_some() })
    }

    /// Both sides' pieces, in order of their squares.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().filter_map(|square| Some((square, self.at(square)?)))
    }

    /// How many pieces `colour` has lost, by [`Rank::index`].
    pub fn captured(&self, colour: Colour) -> [u8; 12] {
        self.knowledge.captured[colour.index()]
    }

    /// How many of `colour`'s pieces on the board are not yet revealed, by [`Rank::index`].
    pub fn hidden(&self, colour: Colour) -> [u8; 12] {
        let mut known = self.captured(colour);
        let tokens = self.knowledge.board.iter().flatten().filter(|token| token.colour == colour);
        tokens.filter_map(|token| token.shown).for_each(|rank| known[rank.index()] += 1);
        Rank::ALL.map(|rank| self.rules.army.count(rank).saturating_sub(known[rank.index()]))
    }

    /// The player's legal moves: at least one if a move is wanted, and otherwise none.
    #[inline]
    pub fn legal_moves(&self) -> &[Move] {
        &self.legal
    }

    /// How many turns both players have had together, lost ones included.
    pub fn turns(&self) -> u32 {
        self.knowledge.turns
    }

    /// How many of `colour`'s moves have been refused.
    pub fn refusals(&self, colour: Colour) -> u8 {
        self.knowledge.refusals[colour.index()]
    }

    /// The latest turn of `colour`.
    pub fn last_turn(&self, colour: Colour) -> Option<Turn> {
        self.knowledge.last_turns[colour.index()]
    }

    /// The latest turn of each player, the older first. Turns alternate, so a player who is asked
    /// for a move finds here all that happened since it was last asked. In the view that ends a
    /// game, [`Turn::number`] tells which are new.
    pub fn last_turns(&self) -> impl Iterator<Item = Turn> + use<> {
        [self.last_turn(self.to_move), self.last_turn(self.to_move.opponent())]
            .into_iter()
            .flatten()
    }

    /// The position if each hidden enemy had the rank that `rank_of` gives it. They are asked for in
    /// order of their squares. It remembers what the referee does about repetition.
    pub fn guess(&self, mut rank_of: impl FnMut(Square, Piece) -> Rank) -> Position {
        let pieces = self.pieces().map(|(square, piece)| {
            (square, piece.colour, piece.rank.unwrap_or_else(|| rank_of(square, piece)))
        });
        Position::new(&self.rules, self.to_move, pieces).remembering(self.repetition, &self.chase)
    }

    /// Names the rule that a move would break, if there is one.
    pub fn check_move(&self, step: Move) -> Result<(), Illegal> {
        match self.wanted {
            Wanted::Move if self.legal.contains(&step) => Ok(()),
            // Only the chasing rule looks at enemy ranks.
            Wanted::Move => self.guess(|_, _| Rank::Scout).check(step).and(Err(Illegal::Chasing)),
            _ => Err(Illegal::OutOfTurn),
        }
    }

    /// The input for a bot's move: the move if it is legal, or else its refusal.
    pub fn judge_move(&self, step: Move) -> Input {
        self.check_move(step)
            .map_or_else(|rule| Input::refused(Some(step), rule), |()| Input::Move(step))
    }

    /// The input for a bot's setup: the setup if it is the army, or else a forfeit.
    pub fn judge_setup(&self, setup: Setup) -> Input {
        match setup.check(self.rules.army) {
            Ok(()) => Input::Setup(setup),
            Err(reason) => Input::forfeit(Fault::BadSetup, reason),
        }
    }
}

/// Keeping a view up to date by hand, to play under another program's referee. That referee is
/// trusted, so moves are not checked against the repetition rules, and no verdict is given: if a
/// move is wanted, there may be no legal one.
impl View {
    /// The view of a player who is asked for a setup.
    pub fn before_setup(rules: &Rules, colour: Colour) -> Self {
        crate::Referee::new(rules).view(colour)
    }

    /// The view before Red's first move, given the player's setup and where the enemy stands.
    pub fn after_setup(
        rules: &Rules,
        colour: Colour,
        setup: &Setup,
        enemies: impl IntoIterator<Item = Square>,
    ) -> Self {
        let mut view = Self::before_setup(rules, colour);
        for square in enemies.into_iter().filter(|square| !square.is_lake()) {
            view.knowledge.board[square.index()] = Some(Token::new(square, colour.opponent()));
        }
        for (square, rank) in setup.pieces(colour) {
            view.knowledge.board[square.index()] = Some(Token::new(square, colour));
            view.own_ranks[square.index()] = Some(rank);
        }
        view.adopt(&view.guess(|_, _| Rank::Scout));
        view
    }

    /// Follows a move of the side to move, with its fight if it was an attack. A move that cannot
    /// have happened is refused, and changes nothing.
    pub fn observe(&mut self, step: Move, fight: Option<Fight>) -> Result<(), Illegal> {
        let mut position = self.guess(|square, _| match fight {
            Some(fight) if square == step.from => fight.attacker,
            Some(fight) if square == step.to => fight.defender,
            _ => Rank::Scout,
        });
        match position.check(step) {
            Ok(()) | Err(Illegal::TwoSquare | Illegal::Chasing) => {}
            Err(rule) => return Err(rule),
        }
        match (position.play(step), fight) {
            (Some(_), None) => return Err(Illegal::Blocked),
            (expected, told) if expected != told => return Err(Illegal::NoPiece),
            _ => {}
        }
        self.knowledge.follow(step, fight);
        self.adopt(&position);
        Ok(())
    }

    /// Follows a turn that the side to move lost.
    pub fn observe_refusal(&mut self) {
        let mut position = self.guess(|_, _| Rank::Scout);
        position.lose_turn();
        self.knowledge.follow_refusal(self.to_move);
        self.adopt(&position);
    }

    fn adopt(&mut self, position: &Position) {
        (self.to_move, self.repetition) = (position.to_move(), *position.repetition());
        self.chase = position.chase().collect();
        (self.wanted, self.legal) = match self.to_move == self.colour {
            true => (Wanted::Move, position.legal_moves()),
            false => (Wanted::Nothing, Moves::default()),
        };
    }
}
