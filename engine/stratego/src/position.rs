//! The board with every rank known: the move generator, and what a move does.

use crate::{
    Colour, Direction, Ending, Fight, Illegal, Move, Moves, Rank, Rules, Square, Survivor, Verdict,
    repetition::Repetition,
    square::{Bits, LAND, beside},
};

/// A board with every rank known, whose turn it is, and what the repetition rules remember. The
/// referee plays on one; a player gets one to search from [`View::guess`](crate::View::guess).
///
/// It knows nothing of move limits and penalties, which are the [`Referee`](crate::Referee)'s.
#[derive(Clone, Debug)]
pub struct Position {
    cells: [Option<(Colour, Rank)>; 100],
    sides: [Bits; 2],
    movers: Bits,
    scouts: Bits,
    key: u64,
    to_move: Colour,
    flag_taker: Option<Colour>,
    two_squares: Option<u8>,
    chasing: bool,
    repetition: Repetition,
    /// The latest moves, each with the key of the board that it left: at least those of any chase.
    trail: Vec<(Move, u64)>,
}

/// What [`Position::unmake`] needs to take a move back.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    step: Move,
    mover: Rank,
    defender: Option<Rank>,
    flag_taker: Option<Colour>,
    repetition: Repetition,
}

impl Undo {
    /// The fight, if the move was an attack.
    #[inline]
    pub fn fight(&self) -> Option<Fight> {
        self.defender.map(|defender| Fight { attacker: self.mover, defender })
    }
}

/// A piece's share of the board's key: SplitMix64's finaliser, which needs no table in the cache.
#[inline(always)]
fn key_of(square: Square, colour: Colour, rank: Rank) -> u64 {
    let code = u64::from(square.0) << 5 | (colour as u64) << 4 | rank as u64;
    let mixed = (code + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

impl Position {
    /// A position with no past. A piece on a lake, or on a square already taken, is left out.
    pub fn new(
        rules: &Rules,
        to_move: Colour,
        pieces: impl IntoIterator<Item = (Square, Colour, Rank)>,
    ) -> Self {
        let mut position = Self {
            cells: [None; 100],
            sides: [0; 2],
            movers: 0,
            scouts: 0,
            key: 0,
            to_move,
            flag_taker: None,
            two_squares: rules.two_squares,
            chasing: rules.chasing,
            repetition: Repetition::default(),
            trail: Vec::new(),
        };
        for (square, colour, rank) in pieces {
            if !square.is_lake() && position.at(square).is_none() {
                position.put(square, colour, rank);
            }
        }
        position
    }

    /// Gives it a past. The boards of a chase are found by taking its moves back.
    pub(crate) fn remembering(mut self, repetition: Repetition, chase: &[Move]) -> Self {
        let (mut cells, mut key) = (self.cells, self.key);
        self.trail = chase.iter().map(|&step| (step, 0)).collect();
        for (Move { from, to }, key_left) in self.trail.iter_mut().rev() {
            *key_left = key;
            if let Some((colour, rank)) = cells[to.index()].take() {
                cells[from.index()] = Some((colour, rank));
                key ^= key_of(*to, colour, rank) ^ key_of(*from, colour, rank);
            }
        }
        Self { repetition, ..self }
    }

    #[inline]
    pub(crate) fn repetition(&self) -> &Repetition {
        &self.repetition
    }

    /// The moves of the longer chase, oldest first.
    #[inline]
    pub(crate) fn chase(&self) -> impl ExactSizeIterator<Item = Move> {
        self.latest(self.repetition.longest_chase()).iter().map(|(step, _)| *step)
    }

    #[inline]
    fn latest(&self, count: usize) -> &[(Move, u64)] {
        &self.trail[self.trail.len().saturating_sub(count)..]
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// The piece on a square.
    #[inline]
    pub fn at(&self, square: Square) -> Option<(Colour, Rank)> {
        self.cells[square.index()]
    }

    /// One side's pieces, in order of their squares.
    #[inline]
    pub fn pieces(&self, colour: Colour) -> impl Iterator<Item = (Square, Rank)> {
        let mut left = self.occupied(colour);
        std::iter::from_fn(move || {
            let square = Square::from_index(left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((square, self.at(square)?.1))
        })
    }

    /// The squares that one side stands on, as bit [`Square::index`] of a number.
    #[inline]
    pub fn occupied(&self, colour: Colour) -> u128 {
        self.sides[colour.index()]
    }

    /// Like [`occupied`](Self::occupied), without the bombs and the flag.
    #[inline]
    pub fn mobile(&self, colour: Colour) -> u128 {
        self.occupied(colour) & self.movers
    }

    /// A hash of the colour and rank on each square, and of nothing else.
    #[inline]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    fn flip(&mut self, square: Square, colour: Colour, rank: Rank) {
        let bit = square.bit();
        self.sides[colour.index()] ^= bit;
        self.movers ^= if rank.can_move() { bit } else { 0 };
        self.scouts ^= if rank == Rank::Scout { bit } else { 0 };
        self.key ^= key_of(square, colour, rank);
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, square: Square, colour: Colour, rank: Rank) {
        self.cells[square.index()] = Some((colour, rank));
        self.flip(square, colour, rank);
    }

    #[inline(always)]
    fn lift(&mut self, square: Square) -> Option<Rank> {
        let (colour, rank) = self.cells[square.index()].take()?;
        self.flip(square, colour, rank);
        Some(rank)
    }

    /// The legal moves of the side to move.
    pub fn legal_moves(&self) -> Moves {
        let mut moves = Moves::default();
        self.generate(&mut moves);
        moves
    }

    /// Replaces `moves` with the legal moves. Their order depends on no enemy rank.
    #[inline]
    pub fn generate(&self, moves: &mut Moves) {
        moves.clear();
        self.generate_towards(Direction::North, moves);
        self.generate_towards(Direction::South, moves);
        self.generate_towards(Direction::East, moves);
        self.generate_towards(Direction::West, moves);
        if self.may_repeat() {
            moves.retain(|step| self.check_repetition(step).is_ok());
        }
    }

    #[inline(always)]
    fn generate_towards(&self, direction: Direction, moves: &mut Moves) {
        let own = self.occupied(self.to_move);
        let open = LAND & !own;
        let empty = open & !self.occupied(self.to_move.opponent());
        let mut offset = direction.offset();
        moves.add_arrivals(direction.shift(own & self.movers) & open, offset);
        let mut running = direction.shift(own & self.scouts) & empty;
        while running != 0 {
            offset += direction.offset();
            let arrivals = direction.shift(running) & open;
            moves.add_arrivals(arrivals, offset);
            running = arrivals & empty;
        }
    }

    /// Whether a repetition rule can forbid anything this turn, which is seldom.
    #[inline]
    fn may_repeat(&self) -> bool {
        let own = self.to_move.index();
        let shuttle = self.repetition.shuttles[own];
        self.repetition.chases[own] > 0
            || self.two_squares.is_some_and(|limit| shuttle.closed_borders(limit) != 0)
    }

    #[inline]
    fn threatens_from(&self, square: Square) -> bool {
        beside(square.bit()) & self.occupied(self.to_move.opponent()) != 0
    }

    fn check_repetition(&self, step: Move) -> Result<(), Illegal> {
        let own = self.to_move.index();
        let (shuttle, chase) = (self.repetition.shuttles[own], self.repetition.chases[own]);
        if self.two_squares.is_some_and(|limit| shuttle.forbids(step, limit)) {
            return Err(Illegal::TwoSquare);
        }
        if chase > 0
            && self.threatens_from(step.to)
            && shuttle.last != Some(step.reversed())
            && let (Some((colour, rank)), None) = (self.at(step.from), self.at(step.to))
        {
            let key = self.key ^ key_of(step.from, colour, rank) ^ key_of(step.to, colour, rank);
            if self.latest(chase as usize).iter().any(|(_, seen)| *seen == key) {
                return Err(Illegal::Chasing);
            }
        }
        Ok(())
    }

    /// Names the rule that a move breaks, if there is one.
    pub fn check(&self, step: Move) -> Result<(), Illegal> {
        let require = |holds: bool, rule| if holds { Ok(()) } else { Err(rule) };
        let (colour, rank) = self.at(step.from).ok_or(Illegal::NoPiece)?;
        require(colour == self.to_move, Illegal::EnemyPiece)?;
        require(rank.can_move(), Illegal::Immobile)?;
        let direction = step.direction().ok_or(Illegal::NotStraight)?;
        require(rank == Rank::Scout || step.length() == 1, Illegal::TooFar)?;
        let mut square = step.from;
        while square != step.to {
            square = Square(square.0.wrapping_add_signed(direction.offset()));
            require(!square.is_lake(), Illegal::Lake)?;
            require(square == step.to || self.at(square).is_none(), Illegal::Blocked)?;
        }
        require(self.occupied(colour) & step.to.bit() == 0, Illegal::OwnPiece)?;
        self.check_repetition(step)
    }

    /// Plays a legal move for good, and returns its fight. No earlier [`Undo`] is valid after it.
    ///
    /// # Panics
    /// If no piece stands on the move's first square.
    #[inline]
    pub fn play(&mut self, step: Move) -> Option<Fight> {
        let fight = self.make(step).fight();
        if self.repetition.longest_chase() == 0 {
            self.trail.clear();
        }
        fight
    }

    /// Plays a legal move so that it can be taken back.
    ///
    /// # Panics
    /// If no piece stands on the move's first square.
    #[inline]
    pub fn make(&mut self, step: Move) -> Undo {
        let colour = self.to_move;
        let mover = self.lift(step.from).expect("a legal move starts from a piece");
        let defender = self.at(step.to).map(|(_, rank)| rank);
        let Self { flag_taker, repetition, .. } = *self;
        let undo = Undo { step, mover, defender, flag_taker, repetition };
        let survivor = undo.fight().map_or(Survivor::Attacker, Fight::survivor);
        if survivor != Survivor::Defender && self.lift(step.to) == Some(Rank::Flag) {
            self.flag_taker = Some(colour);
        }
        if survivor == Survivor::Attacker {
            self.put(step.to, colour, mover);
        }
        if self.chasing {
            let threatens = survivor == Survivor::Attacker && self.threatens_from(step.to);
            self.repetition.follow_chases(colour, step, defender.is_some(), threatens);
            self.trail.push((step, self.key));
        }
        let shuttle = &mut self.repetition.shuttles[colour.index()];
        *shuttle = shuttle.after(step, self.two_squares.is_some());
        self.to_move = colour.opponent();
        undo
    }

    /// Takes back the latest move that [`make`](Self::make) played.
    #[inline]
    pub fn unmake(&mut self, undo: Undo) {
        let Undo { step, mover, defender, flag_taker, repetition } = undo;
        self.lift(step.to);
        if let Some(defender) = defender {
            self.put(step.to, self.to_move, defender);
        }
        self.to_move = self.to_move.opponent();
        self.put(step.from, self.to_move, mover);
        (self.flag_taker, self.repetition) = (flag_taker, repetition);
        self.trail.pop();
    }

    /// Gives the turn to the opponent, as a penalty does. It ends any chase, and restarts the
    /// player's two-square count.
    pub fn lose_turn(&mut self) {
        self.repetition.lose_turn(self.to_move);
        self.to_move = self.to_move.opponent();
    }

    /// Loses a turn as [`lose_turn`](Self::lose_turn) does, for [`unpass`](Self::unpass) to take back.
    #[inline]
    pub(crate) fn pass(&mut self) -> Repetition {
        let before = self.repetition;
        self.lose_turn();
        before
    }

    #[inline]
    pub(crate) fn unpass(&mut self, before: Repetition) {
        (self.repetition, self.to_move) = (before, self.to_move.opponent());
    }

    /// Changes the guess at a piece's rank.
    #[inline]
    pub(crate) fn recast(&mut self, square: Square, colour: Colour, rank: Rank) {
        self.lift(square);
        self.put(square, colour, rank);
    }

    /// Whether the side to move has a legal move.
    #[inline]
    pub fn has_move(&self) -> bool {
        if self.may_repeat() {
            return !self.legal_moves().is_empty();
        }
        beside(self.mobile(self.to_move)) & !self.occupied(self.to_move) != 0
    }

    /// The result, if a flag has been taken or a side cannot move.
    #[inline]
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict_given(self.has_move())
    }

    /// Like [`verdict`](Self::verdict), for a caller who has generated the moves already.
    #[inline]
    pub fn verdict_given(&self, has_move: bool) -> Option<Verdict> {
        if let Some(taker) = self.flag_taker {
            return Some(Verdict::win(taker, Ending::Flag));
        }
        let waiting = self.to_move.opponent();
        match (has_move, self.mobile(waiting) != 0) {
            (true, true) => None,
            (true, false) => Some(Verdict::win(self.to_move, Ending::NoMove)),
            (false, true) => Some(Verdict::win(waiting, Ending::NoMove)),
            (false, false) => Some(Verdict::draw(Ending::NoMove)),
        }
    }
}
