//! Setups that are sound and never the same: a sheltered flag, decoys, and leaders near the front.

use tickwright_core::Dice;

use super::grid::{ripples, squares};
use crate::{
    Army, Rank, Setup, Square,
    square::{Bits, beside},
};

const HOME: Bits = (1 << 40) - 1;
/// The front squares that face land.
const EXITS: Bits = 0b11_0011_0011 << 30;

/// The ranks that fill a setup, in order, with the weight of each line from the back.
const FILLING: [(Rank, [u32; 4]); 7] = [
    (Rank::Colonel, [0, 1, 8, 5]),
    (Rank::Major, [0, 4, 6, 3]),
    (Rank::Captain, [1, 2, 4, 12]),
    (Rank::Miner, [10, 10, 3, 0]),
    (Rank::Scout, [2, 3, 6, 16]),
    (Rank::Lieutenant, [2, 4, 6, 10]),
    (Rank::Sergeant, [1, 1, 1, 1]),
];

/// Draws a setup for `army`.
pub(super) fn generate(army: Army, dice: &mut Dice) -> Setup {
    loop {
        let mut draft = Draft { setup: Setup::EMPTY, left: army.counts(), free: HOME, dice };
        let flag = draft.hide_flag(army);
        draft.lay_decoys(flag);
        if draft.has_ways_out() {
            draft.post_leaders(flag);
            for (rank, lines) in FILLING {
                draft.spread(rank, lines);
            }
            return draft.setup;
        }
    }
}

struct Draft<'a> {
    setup: Setup,
    left: [u8; 12],
    free: Bits,
    dice: &'a mut Dice,
}

fn on_line(square: Square, lines: [u32; 4]) -> u32 {
    lines[usize::from(square.row())]
}

impl Draft<'_> {
    /// Puts a piece on a free square drawn by weight, or on any if none has weight.
    fn place(&mut self, rank: Rank, weight_of: impl Fn(Square) -> u32) -> Square {
        let has_choice = squares(self.free).any(|square| weight_of(square) > 0);
        let weight_of = |square| if has_choice { weight_of(square) } else { 1 };
        let ticket = self.dice.below(squares(self.free).map(weight_of).sum());
        let mut sold = 0;
        let square = squares(self.free).find(|&square| {
            sold += weight_of(square);
            sold > ticket
        });
        let square = square.expect("an army fits on its four rows");
        self.setup.0[square.index()] = Some(rank);
        self.left[rank.index()] -= 1;
        self.free &= !square.bit();
        square
    }

    fn has(&self, rank: Rank) -> bool {
        self.left[rank.index()] > 0
    }

    fn hide_flag(&mut self, army: Army) -> Square {
        // A small army cannot fill the files, so its flag hides from scouts behind a lake.
        let columns = match army {
            Army::Classic => [3, 2, 3, 3, 2, 2, 3, 3, 2, 3],
            Army::Barrage => [4, 2, 3, 3, 1, 1, 3, 3, 2, 4],
            Army::Duel => [6, 1, 2, 2, 0, 0, 2, 2, 1, 6],
        };
        let flag = self.place(Rank::Flag, |square| {
            on_line(square, [1, 0, 0, 0]) * columns[usize::from(square.column())]
        });
        self.wall_in(flag);
        // Where bombs run out, pieces that a scout cannot beat close the gaps.
        let mut gaps: Vec<Square> = squares(beside(flag.bit()) & self.free).collect();
        self.dice.shuffle(&mut gaps);
        for (gap, shield) in gaps.into_iter().zip([Rank::Miner, Rank::Scout]) {
            self.place(shield, |square| (square == gap).into());
        }
        flag
    }

    /// Puts bombs beside a square while they last, the one in front first.
    fn wall_in(&mut self, centre: Square) {
        let wall = beside(centre.bit());
        while self.has(Rank::Bomb) && wall & self.free != 0 {
            let is_open = |square: Square| u32::from(square.bit() & wall != 0);
            self.place(Rank::Bomb, |square| is_open(square) * on_line(square, [1, 1000, 0, 0]));
        }
    }

    /// A false flag is a sergeant, who kills the miner that digs it out.
    fn lay_decoys(&mut self, flag: Square) {
        if self.has(Rank::Sergeant) && self.dice.below(3) == 0 {
            let is_apart = |square: Square| square.row() == 0 && square.distance(flag) > 3;
            let decoy = self.place(Rank::Sergeant, |square| is_apart(square).into());
            self.wall_in(decoy);
        }
        while self.has(Rank::Bomb) {
            self.place(Rank::Bomb, |square| match square.bit() & EXITS {
                0 => on_line(square, [1, 3, 4, 2]),
                _ => 2,
            });
        }
    }

    /// Whether every free square leads to every lane between the lakes.
    fn has_ways_out(&self) -> bool {
        let lanes = [0b11 << 30, 0b11 << 34, 0b11 << 38].map(|lane: Bits| lane & self.free);
        lanes.into_iter().all(|lane| {
            let reached = ripples(lane, self.free).fold(lane, |all, ripple| all | ripple);
            self.free & !reached == 0
        })
    }

    /// The marshal and the general take a wing each, the spy stays by the general, and a major
    /// keeps the flag company.
    fn post_leaders(&mut self, flag: Square) {
        let forward = |square: Square| {
            on_line(square, [0, 1, 8, 4]) * if matches!(square.column(), 0 | 9) { 1 } else { 3 }
        };
        let marshal = self.place(Rank::Marshal, forward);
        let general = self.place(Rank::General, |square| {
            forward(square) * u32::from(square.column().abs_diff(marshal.column()) >= 3)
        });
        self.place(Rank::Spy, |square| match square.distance(general) {
            _ if square.bit() & EXITS != 0 => 0,
            1 => 12,
            2 => 1,
            _ => 0,
        });
        if self.has(Rank::Major) {
            self.place(Rank::Major, |square| {
                on_line(square, [0, 2, 1, 0]) * u32::from(square.distance(flag) == 2)
            });
        }
    }

    /// Places the rest of a rank, each piece away from the files of the others.
    fn spread(&mut self, rank: Rank, lines: [u32; 4]) {
        while self.has(rank) {
            let setup = self.setup;
            let fellows = || squares(HOME).filter(|square| setup.0[square.index()] == Some(rank));
            self.place(rank, |square| {
                let gap = fellows().map(|fellow| fellow.column().abs_diff(square.column())).min();
                let gap = u32::from(gap.unwrap_or(0).min(4));
                on_line(square, lines) * (1 + gap * gap)
            });
        }
    }
}
