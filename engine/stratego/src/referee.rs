//! One game, from the setups to the verdict.

use crate::{
    Colour, Ending, Fault, Illegal, Input, Move, Moves, Penalty, Played, Position, Rank, Rules,
    Setup, Square, Verdict, View, Wanted,
    knowledge::{Knowledge, Token},
};

/// Under [`Penalty::LoseTurn`], the refusal that loses the game.
const REFUSALS_MAX: u8 = 3;

/// One game, from the setups to the verdict. The engine's stages run one; use it alone where no
/// replay is needed, as in self-play.
#[derive(Clone, Debug)]
pub struct Referee {
    pub(crate) rules: Rules,
    pub(crate) position: Position,
    pub(crate) knowledge: Knowledge,
    /// By colour and piece id, for the pieces on the board.
    pub(crate) ranks: [[Option<Rank>; 100]; 2],
    pub(crate) has_set_up: [bool; 2],
    pub(crate) verdict: Option<Verdict>,
    /// Empty unless a move is wanted.
    pub(crate) legal: Moves,
}

impl Referee {
    /// A game that waits for both setups.
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: *rules,
            position: Position::new(rules, Colour::Red, []),
            knowledge: Knowledge::EMPTY,
            ranks: [[None; 100]; 2],
            has_set_up: [false; 2],
            verdict: None,
            legal: Moves::default(),
        }
    }

    /// The rules of the game.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The board, with every rank.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The result, once the game is over.
    #[inline]
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// How many turns both players have had together, lost ones included.
    pub fn turns(&self) -> u32 {
        self.knowledge.turns
    }

    /// The legal moves; none unless a move is wanted.
    #[inline]
    pub fn legal_moves(&self) -> &[Move] {
        &self.legal
    }

    /// What `colour` must give now.
    #[inline]
    pub fn wanted(&self, colour: Colour) -> Wanted {
        match self.has_set_up {
            _ if self.verdict.is_some() => Wanted::Nothing,
            [true, true] if self.position.to_move() == colour => Wanted::Move,
            _ if !self.has_set_up[colour.index()] => Wanted::Setup,
            _ => Wanted::Nothing,
        }
    }

    /// What `colour` may see.
    #[inline]
    pub fn view(&self, colour: Colour) -> View {
        let wanted = self.wanted(colour);
        View {
            colour,
            rules: self.rules,
            wanted,
            to_move: self.position.to_move(),
            verdict: self.verdict,
            knowledge: self.knowledge.clone(),
            own_ranks: self.ranks[colour.index()],
            repetition: *self.position.repetition(),
            chase: self.position.chase().collect(),
            legal: if wanted == Wanted::Move { self.legal.clone() } else { Moves::default() },
        }
    }

    /// Names the rule that a move would break, if there is one.
    #[inline]
    pub fn check_move(&self, step: Move) -> Result<(), Illegal> {
        if self.legal.is_empty() { Err(Illegal::OutOfTurn) } else { self.position.check(step) }
    }

    /// Plays a move for the side to move. An illegal one changes nothing.
    pub fn play(&mut self, step: Move) -> Result<Played, Illegal> {
        self.check_move(step)?;
        let played = self.make(step);
        self.judge();
        Ok(played)
    }

    /// Takes any input from `colour`. One that is not allowed changes nothing.
    pub fn apply(&mut self, colour: Colour, input: &Input) -> Result<(), String> {
        self.check(colour, input)?;
        self.take(colour, input);
        self.judge();
        Ok(())
    }

    #[inline]
    pub(crate) fn check(&self, colour: Colour, input: &Input) -> Result<(), String> {
        match (self.wanted(colour), input) {
            (Wanted::Move, Input::Move(step)) => {
                self.position.check(*step).map_err(|rule| rule.to_string())
            }
            (Wanted::Nothing, _) => Err(format!("nothing is due from {colour}")),
            (Wanted::Setup, Input::Setup(setup)) => setup.check(self.rules.army),
            (Wanted::Setup, Input::Move(_) | Input::Refused { .. }) => {
                Err(format!("{colour} must first give a setup"))
            }
            (Wanted::Move, Input::Setup(_)) => Err(format!("{colour} has set up already")),
            (_, Input::Refused { attempt: Some(step), .. }) if self.legal.contains(step) => {
                Err(format!("{step} is a legal move, and cannot be refused"))
            }
            _ => Ok(()),
        }
    }

    /// Carries out a checked input. [`judge`](Self::judge) must follow, after both sides' inputs
    /// if they set up at once.
    #[inline]
    pub(crate) fn take(&mut self, colour: Colour, input: &Input) {
        let opponent = colour.opponent();
        match *input {
            Input::Move(step) => _ = self.make(step),
            Input::Setup(ref setup) => self.set_up(colour, setup),
            Input::Refused { .. } => self.refuse(colour),
            Input::Forfeit { fault, .. } => {
                self.end(Verdict::win(opponent, Ending::Forfeit(fault)))
            }
            Input::Resign => self.end(Verdict::win(opponent, Ending::Resignation)),
            Input::Draw => self.end(Verdict::draw(Ending::Agreement)),
            Input::OpponentResigns => self.end(Verdict::win(colour, Ending::Resignation)),
            Input::OpponentForfeits(fault) => {
                self.end(Verdict::win(colour, Ending::Forfeit(fault)))
            }
        }
    }

    fn set_up(&mut self, colour: Colour, setup: &Setup) {
        for (square, rank) in setup.pieces(colour) {
            self.place(square, rank, Token::new(square, colour));
        }
        self.has_set_up[colour.index()] = true;
    }

    pub(crate) fn place(&mut self, square: Square, rank: Rank, token: Token) {
        self.position.put(square, token.colour, rank);
        self.knowledge.board[square.index()] = Some(token);
        self.ranks[token.colour.index()][token.id.index()] = Some(rank);
    }

    #[inline]
    fn make(&mut self, step: Move) -> Played {
        let fight = self.position.play(step);
        let played = self.knowledge.follow(step, fight);
        if let Some(target) = played.target {
            let survivor = self.knowledge.board[step.to.index()].map(|token| token.id);
            for id in [played.piece, target].into_iter().filter(|&id| Some(id) != survivor) {
                self.ranks.iter_mut().for_each(|ranks| ranks[id.index()] = None);
            }
        }
        played
    }

    fn refuse(&mut self, colour: Colour) {
        self.position.lose_turn();
        self.knowledge.follow_refusal(colour);
        let refusals = self.knowledge.refusals[colour.index()];
        if self.rules.penalty == Penalty::Forfeit || refusals >= REFUSALS_MAX {
            self.end(Verdict::win(colour.opponent(), Ending::Forfeit(Fault::IllegalMove)));
        }
    }

    /// Both sides can end the game in the tick that they set up in; if they disagree, it is drawn.
    fn end(&mut self, verdict: Verdict) {
        self.verdict = Some(match self.verdict {
            Some(first) if first.winner != verdict.winner => Verdict::draw(first.ending),
            first => first.unwrap_or(verdict),
        });
    }

    /// Lists the legal moves, and ends the game if the board or the move limit says so.
    #[inline]
    pub(crate) fn judge(&mut self) {
        if self.verdict.is_none() && self.has_set_up == [true; 2] {
            self.position.generate(&mut self.legal);
            let is_spent = self.knowledge.turns / 2 >= self.rules.max_moves;
            let on_the_board = self.position.verdict_given(!self.legal.is_empty());
            self.verdict = on_the_board.or(is_spent.then_some(Verdict::draw(Ending::MoveLimit)));
        }
        if self.verdict.is_some() {
            self.legal.clear();
        }
    }
}
