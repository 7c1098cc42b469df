//! Sets of squares, and walks across them.

use crate::{
    Direction, Piece, Square, View,
    square::{Bits, beside},
};

/// The squares of a set, in order.
#[inline]
pub(super) fn squares(mut set: Bits) -> impl Iterator<Item = Square> + Clone {
    std::iter::from_fn(move || {
        let square = Square::from_index(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(square)
    })
}

/// The squares of the pieces that `wanted` accepts.
pub(super) fn pieces_where(view: &View, wanted: impl Fn(Piece) -> bool) -> Bits {
    view.pieces().filter(|&(_, piece)| wanted(piece)).fold(0, |set, (square, _)| set | square.bit())
}

/// The squares first reached after one step from `start`, after two, and so on. The walk goes on
/// through `open` squares only.
#[inline]
pub(super) fn ripples(start: Bits, open: Bits) -> impl Iterator<Item = Bits> {
    let (mut front, mut seen) = (start, start);
    std::iter::from_fn(move || {
        let reached = beside(front) & !seen;
        seen |= reached;
        front = reached & open;
        (reached != 0).then_some(reached)
    })
}

/// The land along a row or a column from `start`, up to a lake or the edge.
pub(super) fn ray(start: Square, direction: Direction) -> impl Iterator<Item = Square> {
    let line = std::iter::successors(start.step(direction), move |next| next.step(direction));
    line.take_while(|next| !next.is_lake())
}

/// The steps from `start` to the nearest of `goals`, through `open` squares.
pub(super) fn steps_to(start: Square, goals: Bits, open: Bits) -> Option<usize> {
    ripples(start.bit(), open).position(|reached| reached & goals != 0).map(|index| index + 1)
}
