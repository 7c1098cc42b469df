//! Each unit's nearest enemies and allies: in a small battle by comparing all pairs in vector lanes,
//! with no branch to mispredict, and in a large one from a tree for each team.

mod pairs;
mod tree;

use tickwright::battle::Standing;
use tree::Tree;

/// A squared distance above a unit's row, so that the nearer sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Near(u64);

impl Near {
    pub(super) const NOBODY: Self = Self(u64::MAX);
    /// A battle has at most 10⁷ units. That leaves room for distances up to a million feet.
    const ROW_BITS: u32 = 24;
    const FAR: u64 = (u64::MAX >> Self::ROW_BITS) - 1;

    fn new(distance_squared: u64, row: u32) -> Self {
        Self(distance_squared.min(Self::FAR) << Self::ROW_BITS | u64::from(row))
    }

    pub(super) fn row(self) -> Option<usize> {
        (self != Self::NOBODY).then_some((self.0 & ((1 << Self::ROW_BITS) - 1)) as usize)
    }

    /// Exact within the reach of any weapon.
    pub(super) fn distance_squared(self) -> u64 {
        self.0 >> Self::ROW_BITS
    }
}

pub(super) struct Neighbours {
    count: usize,
    /// By team, as are `trees`.
    is_played: Vec<bool>,
    trees: Vec<Tree>,
    found: Vec<Near>,
}

impl Neighbours {
    pub(super) fn new(is_played: &[bool], count: usize) -> Self {
        let trees = is_played.iter().map(|_| Tree::default()).collect();
        Self { count, is_played: is_played.to_vec(), trees, found: Vec::new() }
    }

    /// A played unit's enemies, nearest first, and then its allies.
    pub(super) fn of(&self, row: usize) -> &[Near] {
        &self.found[row * 2 * self.count..][..2 * self.count]
    }

    /// `units` are in id order, and so team by team.
    pub(super) fn find(&mut self, units: &[Standing]) {
        let width = 2 * self.count;
        self.found.clear();
        self.found.resize(units.len() * width, Near::NOBODY);
        if !pairs::suits(units) {
            return self.find_by_trees(units);
        }
        let mut start = 0;
        for team in units.chunk_by(|one, next| one.team == next.team) {
            let rows = start..start + team.len();
            if self.is_played[team[0].team as usize] {
                let found = &mut self.found[rows.start * width..rows.end * width];
                pairs::find(units, rows, self.count, found);
            }
            start += team.len();
        }
    }

    fn find_by_trees(&mut self, units: &[Standing]) {
        self.trees.iter_mut().for_each(Tree::clear);
        (0..).zip(units).for_each(|(row, unit)| self.trees[unit.team as usize].add(row, unit.at));
        self.trees.iter_mut().for_each(Tree::arrange);
        let rows = (0..).zip(units).zip(self.found.chunks_exact_mut(2 * self.count));
        for ((row, unit), found) in rows.filter(|((_, unit), _)| self.is_played[unit.team as usize])
        {
            let (enemies, allies) = found.split_at_mut(self.count);
            for (team, tree) in (0..).zip(&self.trees) {
                tree.search(
                    unit.at,
                    row,
                    if team == unit.team { &mut *allies } else { &mut *enemies },
                );
            }
        }
    }
}
