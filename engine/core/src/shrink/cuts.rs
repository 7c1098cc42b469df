//! The ways to make a scenario smaller: fewer items, fewer fields, smaller numbers.

use std::ops::Range;

use super::Shrinker;
use crate::scenario::Tree;

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Only what makes the state smaller.
    Sizes,
    Everything,
}

type Cut<'s> = fn(&mut Shrinker<'s>, &[usize], Reach) -> bool;

impl<'s> Shrinker<'s> {
    pub(super) fn cut_sizes(&mut self) -> bool {
        self.cut(Reach::Sizes)
    }

    pub(super) fn cut_everything(&mut self) -> bool {
        self.cut(Reach::Everything)
    }

    fn cut(&mut self, reach: Reach) -> bool {
        // Many units are cheaper to try once their counts are down, but many lists are not.
        let cuts: [Cut<'s>; 2] = match self.search_work {
            0 => [Self::remove_items, Self::lower_number],
            _ => [Self::lower_number, Self::remove_items],
        };
        cuts.into_iter()
            .fold(false, |has_cut, cut| self.walk(&mut Vec::new(), cut, reach) | has_cut)
    }

    /// A cut changes nothing outside the value at its path, so the walk can go on through it.
    fn walk(&mut self, path: &mut Vec<usize>, cut: Cut<'s>, reach: Reach) -> bool {
        let mut has_cut = cut(self, path, reach);
        for position in 0..self.best.tree.at(path).items.len() {
            path.push(position);
            has_cut |= self.walk(path, cut, reach);
            path.pop();
        }
        has_cut
    }

    fn offer(&mut self, path: &[usize], reach: Reach, edit: impl FnOnce(&mut Tree)) -> bool {
        let candidate = self.goes_on().then(|| self.prepare(self.best.tree.edited(path, edit)));
        let best = self.best.weight;
        candidate
            .flatten()
            .filter(|candidate| reach == Reach::Everything || candidate.weight < best)
            .is_some_and(|candidate| self.try_candidate(candidate))
    }

    /// Takes out the whole, then halves, then quarters, down to single items.
    fn remove_items(&mut self, path: &[usize], reach: Reach) -> bool {
        let count = |this: &Self| this.best.tree.at(path).items.len();
        let (before, tree) = (count(self), self.best.tree.at(path));
        let mut size = match tree.bracket {
            Some(b'(') if tree.items.iter().any(|item| item.key.is_none()) => 0,
            Some(b'(') => 1,
            _ => before,
        };
        while size > 0 {
            for range in chunks(count(self), size) {
                let items = &self.best.tree.at(path).items[range.clone()];
                // A group of no units weighs nothing, but without it the others roll other dice.
                let reach =
                    if items.iter().all(is_empty_group) { Reach::Everything } else { reach };
                if !items.iter().any(|item| item.is_pinned) {
                    self.offer(path, reach, |tree| drop(tree.items.drain(range)));
                }
            }
            size = if size > 1 { size.div_ceil(2) } else { 0 };
        }
        count(self) < before
    }

    /// Tries 0, 1 and 2, and then halves the gap between what fails and what does not.
    fn lower_number(&mut self, path: &[usize], reach: Reach) -> bool {
        let Some(first) = number(self.best.tree.at(path)) else { return false };
        if reach == Reach::Sizes && !self.is_count(path, first) {
            return false;
        }
        let (mut least, mut best) = (0, first.abs());
        while least < best {
            let next = if least <= 2 { least } else { least.midpoint(best) };
            let lower = |tree: &mut Tree| {
                tree.head = (next * first.signum()).to_string();
                tree.is_emptied = reach == Reach::Sizes && next == 0;
            };
            match self.offer(path, reach, lower) {
                true => best = next,
                false => least = next + 1,
            }
        }
        best < first.abs()
    }

    /// Whether the state is smaller with less of it.
    fn is_count(&mut self, path: &[usize], number: i128) -> bool {
        number > 0
            && self.goes_on()
            && [number / 2, number - 1]
                .into_iter()
                .find_map(|less| {
                    self.prepare(self.best.tree.edited(path, |tree| tree.head = less.to_string()))
                })
                .is_some_and(|candidate| candidate.weight < self.best.weight)
    }

    /// Whether one item or one count less gives a smaller state at all.
    pub(super) fn has_lighter_candidate(&mut self) -> bool {
        let probe: Cut<'s> = |this, path, _| {
            let tree = this.best.tree.at(path);
            if let Some(number) = number(tree) {
                return this.is_count(path, number);
            }
            if is_empty_group(tree) {
                return true;
            }
            let last = tree.items.last().filter(|_| tree.bracket != Some(b'('));
            last.is_some_and(|last| !last.is_pinned)
                && this.goes_on()
                && (this.prepare(this.best.tree.edited(path, |tree| drop(tree.items.pop()))))
                    .is_some_and(|candidate| candidate.weight < this.best.weight)
        };
        self.walk(&mut Vec::new(), probe, Reach::Sizes)
    }
}

fn is_empty_group(tree: &Tree) -> bool {
    tree.items.iter().any(|item| item.is_emptied) && !tree.is_pinned
}

fn number(tree: &Tree) -> Option<i128> {
    let is_free = tree.bracket.is_none() && !tree.is_pinned;
    tree.head
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number: &i128| is_free && number.unsigned_abs() <= u64::MAX.into())
}

/// From the back, so that a removal leaves the ranges still to come, and the dice of the units
/// before it, as they were.
pub(super) fn chunks(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).rev().map(move |start| start..count.min(start + size))
}
