//! Alpha-beta over the moves that bear on a fight, with chance in place of the hidden ranks.
//!
//! No board is sampled, so neither side is assumed to see the other's ranks. An attack on an
//! unknown enemy is a gamble with two branches. An attack that the enemy may or may not have, or
//! dare, is a toll: its expected cost is paid, and the line goes on without it.

mod selection;
mod tolls;

use std::cmp::Reverse;

use self::tolls::daring;
use super::{
    Score,
    situation::{Situation, Unit},
};
use crate::{
    Colour, Direction, Move, Moves, Position, Rank, Square, View,
    players::{
        belief::{CERTAIN, beats},
        grid::{ray, squares},
    },
    square::{Bits, beside},
};

const INFINITY: Score = 1 << 40;
const VICTORY: Score = 400_000;
const DEPTH_MAX: i32 = 24;
/// Past the depth, any capture is tried for this many plies, and then only recaptures.
const CAPTURE_PLIES: i32 = 2;
/// An unknown enemy hunts a piece only if it threatens to gain this much.
const HUNT_MIN: Score = 1_500;

/// The best of the candidates, each of which comes with its merit beyond the horizon. The first
/// pass, which sees captures only, is always finished; deeper ones stop when `nodes` are spent.
pub(super) fn best_move(
    view: &View,
    situation: &Situation,
    candidates: impl Iterator<Item = (Move, Score)>,
    nodes: u32,
) -> Option<Move> {
    let mut ranking: Vec<_> = candidates.map(|(step, merit)| (step, merit, merit)).collect();
    let mut tree = Tree::new(view, situation);
    let mut choice = None;
    for depth in (0..=DEPTH_MAX).step_by(2) {
        ranking.sort_by_key(|&(step, _, score)| (Some(step) != choice, Reverse(score)));
        let mut best = -INFINITY;
        for (step, merit, score) in &mut ranking {
            let window = Window { alpha: best - *merit, beta: INFINITY };
            *score = *merit
                + tree.try_move(*step, Line { depth: depth + 1, ply: 0, last: None }, window);
            if tree.is_spent() {
                return choice;
            }
            if *score > best {
                (best, choice) = (*score, Some(*step));
            }
        }
        tree.nodes_max = nodes.into();
        if ranking.len() < 2 {
            break;
        }
    }
    choice
}

/// The scores that matter to the side to move.
#[derive(Clone, Copy)]
struct Window {
    alpha: Score,
    beta: Score,
}

impl Window {
    const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The opponent's window, once the mover has gained this much.
    fn after(self, gain: Score) -> Self {
        Self { alpha: gain - self.beta, beta: gain - self.alpha }
    }
}

/// A place in the tree.
#[derive(Clone, Copy)]
struct Line {
    depth: i32,
    ply: i32,
    /// Where the previous move ended; `None` after a pass.
    last: Option<Square>,
}

impl Line {
    fn then(self, last: Option<Square>) -> Self {
        Self { depth: self.depth - 1, ply: self.ply + 1, last }
    }

    /// What comes later is less sure, so gains are taken early and losses put off.
    fn discounted(self, gain: Score) -> Score {
        gain * 48 / Score::from(48 + self.ply)
    }
}

struct Tree<'a> {
    situation: &'a Situation,
    colour: Colour,
    position: Position,
    units: [Unit; 100],
    /// What to put back in `units` on the way up.
    journal: Vec<(Square, Unit)>,
    /// By origin, the origins of the pieces that it would like to attack.
    prey: [Bits; 100],
    /// The own pieces that a scout can take from afar.
    frail: Bits,
    /// The squares from which a scout could run at the own flag, if no piece moved in between.
    flag_lines: Bits,
    nodes: u64,
    nodes_max: u64,
}

impl<'a> Tree<'a> {
    fn new(view: &View, situation: &'a Situation) -> Self {
        let (mut prey, mut frail) = ([0; 100], 0);
        for own in squares(situation.own).map(|square| situation.at(square)) {
            frail |= if beats(Rank::Scout, own.rank) { own.origin.bit() } else { 0 };
            let near = squares(situation.enemies).filter(|enemy| enemy.distance(own.origin) <= 6);
            for enemy in near.map(|square| situation.at(square)) {
                if own.rank.can_move() && situation.attack_gain(own, enemy) > 0 {
                    prey[own.origin.index()] |= enemy.origin.bit();
                }
                if situation.threat(own, enemy, std::iter::empty()) * daring(own) / 100 > HUNT_MIN {
                    prey[enemy.origin.index()] |= own.origin.bit();
                }
            }
        }
        let bombs = situation.own & !situation.own_movers;
        let rays =
            situation.flag.into_iter().flat_map(|flag| Direction::ALL.map(|way| ray(flag, way)));
        let flag_lines = rays.flat_map(|ray| ray.take_while(|square| square.bit() & bombs == 0));
        Self {
            flag_lines: flag_lines.fold(0, |set, square| set | square.bit()),
            situation,
            colour: view.colour(),
            position: view.guess(|square, _| situation.at(square).rank),
            units: situation.units,
            journal: Vec::new(),
            prey,
            frail,
            nodes: 0,
            nodes_max: u64::MAX,
        }
    }

    fn is_spent(&self) -> bool {
        self.nodes > self.nodes_max
    }

    fn is_own_turn(&self) -> bool {
        self.position.to_move() == self.colour
    }

    fn at(&self, square: Square) -> Unit {
        self.units[square.index()]
    }

    fn set(&mut self, square: Square, unit: Unit) {
        self.journal.push((square, std::mem::replace(&mut self.units[square.index()], unit)));
    }

    fn roll_back(&mut self, length: usize) {
        for (square, unit) in self.journal.drain(length..).rev() {
            self.units[square.index()] = unit;
        }
    }

    /// What the side to move gains from here on.
    fn value(&mut self, line: Line, window: Window) -> Score {
        self.nodes += 1;
        if let Some(verdict) = self.position.verdict() {
            let sign = |winner| if winner == self.position.to_move() { 1 } else { -1 };
            return line.discounted(VICTORY * verdict.winner.map_or(0, sign));
        }
        let mark = self.journal.len();
        let toll = if self.is_own_turn() { 0 } else { line.discounted(self.levy_tolls(line)) };
        let window = Window { alpha: window.alpha - toll, beta: window.beta - toll };
        let value = toll + self.best_option(line, window);
        self.roll_back(mark);
        value
    }

    fn best_option(&mut self, line: Line, mut window: Window) -> Score {
        let is_past_depth = line.depth <= 0;
        let mut best = if is_past_depth { 0 } else { -INFINITY };
        if best >= window.beta || self.is_spent() || self.is_calm(line) {
            return 0;
        }
        let mut moves = Moves::default();
        self.position.generate(&mut moves);
        let attacks = self.keep_relevant(&mut moves, line);
        // A pass stands for all the moves that were left out. A lone piece has no move to spare.
        let is_alone = self.position.mobile(self.position.to_move()).count_ones() == 1;
        let may_pass =
            !is_past_depth && (moves.len() == attacks || !is_alone || !self.is_in_contact());
        let (attacks, quiet) = moves.split_at(attacks);
        let options = attacks.iter().map(Some).chain(may_pass.then_some(None));
        for option in options.chain(quiet.iter().map(Some)) {
            window.alpha = window.alpha.max(best);
            best = best.max(match option {
                Some(&step) => self.try_move(step, line, window),
                None => self.try_pass(line, window),
            });
            if best >= window.beta {
                break;
            }
        }
        best
    }

    /// Whether the line is past its depth, with no attack left to try.
    fn is_calm(&self, line: Line) -> bool {
        let side = self.position.to_move();
        let targets = match line.depth {
            1.. => return false,
            depth if depth > -CAPTURE_PLIES => self.position.occupied(side.opponent()),
            _ => line.last.map_or(0, Square::bit),
        };
        // Near the root, a scout's long attack counts too.
        line.ply > 3 && beside(targets) & self.position.mobile(side) == 0
    }

    fn is_in_contact(&self) -> bool {
        beside(self.position.mobile(self.colour)) & self.position.mobile(self.colour.opponent())
            != 0
    }

    fn try_pass(&mut self, line: Line, window: Window) -> Score {
        if line.last.is_none() {
            return 0;
        }
        let before = self.position.pass();
        let value = -self.value(line.then(None), window.after(0));
        self.position.unpass(before);
        value
    }

    fn try_move(&mut self, step: Move, line: Line, window: Window) -> Score {
        let (mover, target) = (self.at(step.from), self.at(step.to));
        let gain = match self.position.at(step.to) {
            None => 0,
            Some(_) if !self.is_own_turn() => {
                -self.situation.gain(target, mover, mover.rank, false)
            }
            Some(_) if target.is_known => self.situation.gain(mover, target, target.rank, true),
            Some(_) => return self.gamble(step, line, window),
        };
        let gain = line.discounted(gain);
        gain - self.value_after(step, line.then(Some(step.to)), window.after(gain))
    }

    fn value_after(&mut self, step: Move, line: Line, window: Window) -> Score {
        let (mark, side) = (self.journal.len(), self.position.to_move());
        let undo = self.position.make(step);
        let mut survivor = match self.position.at(step.to) {
            Some((colour, _)) if colour != side => self.at(step.to),
            _ => Unit { has_moved: true, is_paid_off: false, ..self.at(step.from) },
        };
        survivor.is_known |= undo.fight().is_some();
        self.set(step.to, survivor);
        let value = self.value(line, window);
        self.roll_back(mark);
        self.position.unmake(undo);
        value
    }

    /// An attack on an unknown enemy. The likelier of winning and not winning is searched in full,
    /// and the other for captures only.
    fn gamble(&mut self, step: Move, line: Line, window: Window) -> Score {
        let (own, enemy) = (self.at(step.from), self.at(step.to));
        let mut gain = line.discounted(self.situation.attack_gain(own, enemy));
        let mut branches = [true, false].map(|wins| {
            let ranks = || {
                let ranks = self.situation.ranks_of(enemy);
                ranks.filter(move |&(rank, _)| rank != Rank::Flag && beats(own.rank, rank) == wins)
            };
            let likeliest = ranks().max_by_key(|&(_, chance)| chance).map(|(rank, _)| rank);
            (ranks().map(|(_, chance)| chance).sum::<i64>(), likeliest)
        });
        branches.sort_unstable();
        let next = line.then(Some(step.to));
        if let (chance, Some(rank)) = branches[0] {
            let shallow = Line { depth: next.depth.min(0), ..next };
            gain -= chance * self.value_if(step, rank, shallow, Window::FULL) / CERTAIN;
        }
        if let (chance, Some(rank)) = branches[1] {
            let Window { alpha, beta } = window.after(gain);
            let widen = |bound: Score| (bound * CERTAIN / chance).clamp(-INFINITY, INFINITY);
            let window = Window { alpha: widen(alpha - 1), beta: widen(beta + 1) };
            gain -= chance * self.value_if(step, rank, next, window) / CERTAIN;
        }
        gain
    }

    fn value_if(&mut self, step: Move, rank: Rank, line: Line, window: Window) -> Score {
        let (mark, enemy) = (self.journal.len(), self.at(step.to));
        self.set(step.to, Unit { rank, is_known: true, ..enemy });
        self.position.recast(step.to, self.colour.opponent(), rank);
        let value = self.value_after(step, line, window);
        self.position.recast(step.to, self.colour.opponent(), enemy.rank);
        self.roll_back(mark);
        value
    }
}
