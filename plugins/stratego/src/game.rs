//! Rebuilds a player's view from what a plugin is told: boards and fights, but never moves.

use std::collections::VecDeque;

use tickwright_core::{Controller, Dice};
use tickwright_stratego::{
    Army, Colour, Fight, Input, Move, Player, Position, Rank, Rules, Setup, Square, View,
};

/// By square: whose piece, and its rank if it is ours.
pub(crate) type Board = [Option<(Colour, Option<Rank>)>; 100];

/// A fight. It does not say who attacked.
pub(crate) struct Report {
    pub(crate) own: (Square, Rank),
    pub(crate) enemy: (Square, Rank),
}

pub(crate) struct Game {
    pub(crate) colour: Colour,
    pub(crate) setup: Setup,
    /// The fights since our last move was chosen.
    pub(crate) reports: VecDeque<Report>,
    player: Player,
    rules: Rules,
    boards_seen: u64,
    /// What the player last saw, and its move; `None` at first, and if the game could not be followed.
    last: Option<(View, Move)>,
}

impl Game {
    pub(crate) fn start(mut player: Player, rules: Rules, colour: Colour) -> Option<Self> {
        let Input::Setup(setup) = player.decide(&View::before_setup(&rules, colour))? else {
            return None;
        };
        let reports = VecDeque::new();
        Some(Self { colour, setup, reports, player, rules, boards_seen: 0, last: None })
    }

    pub(crate) fn choose(&mut self, board: &Board) -> Option<Move> {
        self.boards_seen += 1;
        let view = self.follow(board).filter(|view| {
            let shown = |square| view.at(square).map(|piece| piece.colour);
            Square::all().all(|square| shown(square) == owner(board, square))
        });
        self.reports.clear();
        let Some(view) = view else { return self.any_move(board) };
        let step = match view.legal_moves().first().and_then(|_| self.player.decide(&view)) {
            Some(Input::Move(step)) => step,
            _ => self.any_move(board)?,
        };
        self.last = Some((view, step));
        Some(step)
    }

    /// The view after our last move and the opponent's.
    fn follow(&mut self, board: &Board) -> Option<View> {
        let mut view = match self.last.take() {
            Some((mut view, step)) => {
                let is_ours = |report: &mut Report| report.own.0 == step.from;
                let report = view.at(step.to).and_then(|_| self.reports.pop_front_if(is_ours));
                let fight = report.map(|at| Fight { attacker: at.own.1, defender: at.enemy.1 });
                // Our piece is still there, or was there when the opponent attacked it.
                let has_stayed = owner(board, step.from) == Some(self.colour)
                    || self.reports.front().is_some_and(|report| report.own.0 == step.from);
                match has_stayed {
                    true => view.observe_refusal(),
                    false => view.observe(step, fight).ok()?,
                }
                view
            }
            None if self.boards_seen == 1 => self.opening(board),
            None => return None,
        };
        if view.to_move() == self.colour {
            return Some(view);
        }
        if let Some(Report { own, enemy }) = self.reports.pop_front() {
            let fight = Fight { attacker: enemy.1, defender: own.1 };
            return view.observe(Move::new(enemy.0, own.0), Some(fight)).ok().map(|()| view);
        }
        let enemy = Some(self.colour.opponent());
        let was_enemy = |square| view.at(square).map(|piece| piece.colour) == enemy;
        let from = Square::all().find(|&square| was_enemy(square) && owner(board, square) != enemy);
        let to = Square::all().find(|&square| !was_enemy(square) && owner(board, square) == enemy);
        match from.zip(to) {
            Some((from, to)) => view.observe(Move::new(from, to), None).ok()?,
            None => view.observe_refusal(),
        }
        Some(view)
    }

    /// The view before Red's first move. In a smaller army that move cannot be told from the setup,
    /// unless it was an attack, and so counts as part of it.
    fn opening(&self, board: &Board) -> View {
        let enemy = self.colour.opponent();
        let attack = self.reports.front();
        let enemies = Square::all().filter(|&square| match attack {
            _ if self.rules.army == Army::Classic => square.seen_by(enemy).row() < 4,
            Some(report) if square == report.enemy.0 => true,
            Some(report) if square == report.own.0 => false,
            _ => owner(board, square) == Some(enemy),
        });
        View::after_setup(&self.rules, self.colour, &self.setup, enemies)
    }

    /// For a host whose game has left the rules, or began from another position.
    fn any_move(&self, board: &Board) -> Option<Move> {
        let pieces = Square::all().zip(board).filter_map(|(square, piece)| {
            piece.map(|(colour, rank)| (square, colour, rank.unwrap_or(Rank::Scout)))
        });
        let moves = Position::new(&self.rules, self.colour, pieces).legal_moves();
        moves.get(Dice::from_seed(self.boards_seen).below(moves.len() as u32) as usize).copied()
    }
}

fn owner(board: &Board, square: Square) -> Option<Colour> {
    board[square.index()].map(|(colour, _)| colour)
}
