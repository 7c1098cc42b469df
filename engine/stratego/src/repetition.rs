//! What the two-square rule and the chasing rule remember. It holds no rank, so players see it all.

use crate::{Colour, Move};

/// A line has nine borders between its squares, and each gets a count of this many bits.
const COUNT_BITS: u8 = 7;
/// A count of 1 for every border.
const ONES: u64 = ((1 << 63) - 1) / 127;

/// One player's run of moves with one piece along one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shuttle {
    /// The player's previous move; `None` after a lost turn.
    pub(crate) last: Option<Move>,
    /// For each border of that move's line, how many moves in a row have crossed it.
    pub(crate) crossings: u64,
}

#[inline]
fn is_sideways(step: Move) -> bool {
    step.from.0.abs_diff(step.to.0) < 10
}

/// All the bits of the counts of the borders that a straight move crosses.
#[inline]
fn borders(step: Move) -> u64 {
    let Move { from, to } = step;
    let (a, b) =
        if is_sideways(step) { (from.column(), to.column()) } else { (from.row(), to.row()) };
    let below = |place: u8| (1u64 << (place * COUNT_BITS)) - 1;
    below(a) ^ below(b)
}

impl Shuttle {
    #[inline]
    fn is_continued_by(self, next: Move) -> bool {
        self.last.is_some_and(|last| last.to == next.from && is_sideways(last) == is_sideways(next))
    }

    #[inline]
    pub(crate) fn after(self, next: Move, is_counted: bool) -> Self {
        let so_far = if self.is_continued_by(next) { self.crossings } else { 0 };
        let crossings = if is_counted { so_far.wrapping_add(ONES) & borders(next) } else { 0 };
        Self { last: Some(next), crossings }
    }

    /// A bit within the count of each border that has been crossed `limit` times.
    #[inline]
    pub(crate) fn closed_borders(self, limit: u8) -> u64 {
        let headroom = 64 - u64::from(limit.clamp(1, 63));
        self.crossings.wrapping_add(ONES * headroom) & (ONES << 6)
    }

    #[inline]
    pub(crate) fn forbids(self, next: Move, limit: u8) -> bool {
        self.is_continued_by(next) && self.closed_borders(limit) & borders(next) != 0
    }
}

/// Both players' shuttles and chases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Repetition {
    pub(crate) shuttles: [Shuttle; 2],
    /// How many threats and evasions each player's chase has had. A chase is unbroken, so these are
    /// the game's latest moves.
    pub(crate) chases: [u32; 2],
}

impl Repetition {
    /// How many of the latest moves belong to a chase.
    #[inline]
    pub(crate) fn longest_chase(&self) -> usize {
        self.chases[0].max(self.chases[1]) as usize
    }

    #[inline]
    pub(crate) fn follow_chases(
        &mut self,
        mover: Colour,
        step: Move,
        attacks: bool,
        threatens: bool,
    ) {
        let (own, other) = (mover.index(), mover.opponent().index());
        if attacks {
            self.chases = [0; 2];
        }
        let evades = self.chases[other] > 0
            && self.shuttles[other].last.is_some_and(|threat| threat.to.distance(step.from) == 1);
        self.chases[other] = if evades { self.chases[other] + 1 } else { 0 };
        self.chases[own] = if threatens { self.chases[own] + 1 } else { 0 };
    }

    /// A lost turn is neither a threat nor an evasion, and restarts the player's count.
    pub(crate) fn lose_turn(&mut self, colour: Colour) {
        self.shuttles[colour.index()] = Shuttle::default();
        self.chases = [0; 2];
    }
}
