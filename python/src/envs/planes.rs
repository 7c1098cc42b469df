//! A Stratego view as planes, and moves as numbers. Nothing here is given more than a [`View`], so
//! no hidden rank can reach an agent. docs/python.md gives the layout.

use tickwright::stratego::{Colour, Move, Rank, Setup, Square, View};

const OWN: usize = 0;
const ENEMY: usize = 12;
const HIDDEN_ENEMY: usize = 24;
const OWN_REVEALED: usize = 25;
const MOVED: usize = 26;
const LAKES: usize = 27;
/// From and to, of the own last move and then of the enemy's.
const LAST_MOVES: usize = 28;
const STILL_HIDDEN: usize = 32;
const TIME_SPENT: usize = 44;
const PLACING: usize = 45;
pub(super) const PLANES: usize = PLACING + 12;

/// Forward, right, back and left, in rows and columns.
const HEADINGS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const LENGTH_MAX: usize = 9;
pub(super) const FIRST_PLACEMENT: usize = 100 * HEADINGS.len() * LENGTH_MAX;
pub(super) const ACTIONS: usize = FIRST_PLACEMENT + 40;

/// A setup that its agent is part of the way through, and the rank that is due.
pub(super) type Placing<'a> = (&'a Setup, Option<Rank>);

/// By square as the player sees the board, and then by plane.
pub(super) fn planes(view: &View, placing: Option<Placing>) -> Vec<[f32; PLANES]> {
    let colour = view.colour();
    let mut everywhere = [0.0; PLANES];
    for (rank, hidden) in Rank::ALL.into_iter().zip(view.hidden(colour.opponent())) {
        let share = f32::from(hidden) / f32::from(view.rules().army.count(rank).max(1));
        everywhere[STILL_HIDDEN + rank.index()] = share;
    }
    everywhere[TIME_SPENT] = view.turns() as f32 / (2.0 * view.rules().max_moves as f32);
    placing.and_then(|(_, due)| due).inspect(|rank| everywhere[PLACING + rank.index()] = 1.0);

    let mut planes = vec![everywhere; 100];
    let mut mark =
        |square: Square, plane: usize| planes[square.seen_by(colour).index()][plane] = 1.0;
    Square::all().filter(|square| square.is_lake()).for_each(|lake| mark(lake, LAKES));
    for (square, piece) in view.pieces() {
        let is_own = piece.colour == colour;
        let first = if is_own { OWN } else { ENEMY };
        mark(square, piece.rank.map_or(HIDDEN_ENEMY, |rank| first + rank.index()));
        if is_own && piece.revealed {
            mark(square, OWN_REVEALED);
        }
        if piece.moved {
            mark(square, MOVED);
        }
    }
    for (mover, plane) in [(colour, LAST_MOVES), (colour.opponent(), LAST_MOVES + 2)] {
        if let Some(played) = view.last_turn(mover).and_then(|turn| turn.played) {
            mark(played.step.from, plane);
            mark(played.step.to, plane + 1);
        }
    }
    for (square, rank) in placing.into_iter().flat_map(|(setup, _)| setup.pieces(colour)) {
        mark(square, OWN + rank.index());
    }
    planes
}

pub(super) fn mask(view: &View, placing: Option<Placing>) -> Vec<i8> {
    let mut mask = vec![0; ACTIONS];
    let moves = view.legal_moves().iter().filter_map(|&step| action_of(step, view.colour()));
    moves.for_each(|action| mask[action] = 1);
    if let Some((setup, Some(_))) = placing {
        let places = mask[FIRST_PLACEMENT..].iter_mut().zip(setup.0);
        places.for_each(|(allowed, taken)| *allowed = taken.is_none().into());
    }
    mask
}

/// `None` if it follows no row or column.
pub(super) fn action_of(step: Move, colour: Colour) -> Option<usize> {
    let (from, to) = (step.from.seen_by(colour), step.to.seen_by(colour));
    let way = [(from.row(), to.row()), (from.column(), to.column())];
    let way = way.map(|(from, to)| (i32::from(to) - i32::from(from)).signum());
    let heading = HEADINGS.iter().position(|&heading| heading == way)?;
    Some((from.index() * HEADINGS.len() + heading) * LENGTH_MAX + usize::from(step.length()) - 1)
}

/// `None` if it leaves the board, or is a placement.
pub(super) fn move_of(action: usize, colour: Colour) -> Option<Move> {
    let (rest, length) = (action / LENGTH_MAX, (action % LENGTH_MAX + 1) as i32);
    let (from, [rows, columns]) = (Square::from_index(rest / 4)?, HEADINGS[rest % 4]);
    let to = Square::at(
        i32::from(from.row()) + rows * length,
        i32::from(from.column()) + columns * length,
    )?;
    Some(Move::new(from.seen_by(colour), to.seen_by(colour)))
}
