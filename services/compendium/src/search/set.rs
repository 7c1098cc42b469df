//! Sets of records, each record known by its place in name order.

use std::ops::Range;

use serde::{Deserialize, Serialize};

const BLOCK: usize = u64::BITS as usize;

/// The records that have some value, as the index keeps them.
#[derive(Debug, Deserialize, Serialize)]
pub(super) enum Postings {
    /// In rising order.
    Few(Vec<u32>),
    /// One bit for each record of the index.
    Many(Vec<u64>),
}

impl Postings {
    /// Of `members` in rising order, among `records`.
    pub(super) fn new(mut members: Vec<u32>, records: usize) -> Self {
        members.dedup();
        // Joining a whole block costs less than setting one bit, so bits pay off early.
        if members.len() * BLOCK * 2 < records {
            return Self::Few(members);
        }
        let mut blocks = vec![0; records.div_ceil(BLOCK)];
        for member in members {
            blocks[member as usize / BLOCK] |= 1 << (member as usize % BLOCK);
        }
        Self::Many(blocks)
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Few(members) => members.len(),
            Self::Many(blocks) => count(blocks),
        }
    }

    /// Shows `visit` each of `blocks`, which start at block `first`, with our members in it.
    #[inline]
    fn join(&self, first: usize, blocks: &mut [u64], mut visit: impl FnMut(&mut u64, u64)) {
        match self {
            Self::Many(ours) => {
                let ours = ours.get(first..).unwrap_or_default();
                blocks.iter_mut().zip(ours).for_each(|(block, &ours)| visit(block, ours));
            }
            Self::Few(members) => {
                let start = members.partition_point(|&member| (member as usize) < first * BLOCK);
                for &member in &members[start..] {
                    let Some(block) = blocks.get_mut(member as usize / BLOCK - first) else {
                        break;
                    };
                    visit(block, 1 << (member as usize % BLOCK));
                }
            }
        }
    }
}

fn count(blocks: &[u64]) -> usize {
    blocks.iter().map(|block| block.count_ones()).fold(0, u32::wrapping_add) as usize
}

/// The records still in question. It has bits only for the range that it began as, so a name's
/// prefix spares every other filter the rest of the index.
#[derive(Clone)]
pub(super) struct Candidates {
    first_block: usize,
    blocks: Vec<u64>,
}

impl Candidates {
    pub(super) fn all(range: Range<usize>) -> Self {
        let first_block = range.start / BLOCK;
        let mut blocks = vec![u64::MAX; range.end.div_ceil(BLOCK) - first_block];
        if let Some(first) = blocks.first_mut() {
            *first &= u64::MAX << (range.start % BLOCK);
        }
        if let Some(last) = blocks.last_mut() {
            *last &= u64::MAX >> (range.end.next_multiple_of(BLOCK) - range.end);
        }
        Self { first_block, blocks }
    }

    /// Keeps those that are in any of `sets`.
    pub(super) fn keep_any<'a>(&mut self, sets: impl IntoIterator<Item = &'a Postings>) {
        let mut union = vec![0; self.blocks.len()];
        for set in sets {
            set.join(self.first_block, &mut union, |block, members| *block |= members);
        }
        self.blocks.iter_mut().zip(union).for_each(|(block, union)| *block &= union);
    }

    /// Drops those that are in `other`, which began as this range or a part of it.
    pub(super) fn remove(&mut self, other: &Self) {
        let ours = self.blocks.iter_mut().skip(other.first_block.saturating_sub(self.first_block));
        ours.zip(&other.blocks).for_each(|(ours, theirs)| *ours &= !theirs);
    }

    pub(super) fn contains(&self, record: usize) -> bool {
        let block =
            (record / BLOCK).checked_sub(self.first_block).and_then(|at| self.blocks.get(at));
        block.is_some_and(|block| block >> (record % BLOCK) & 1 == 1)
    }

    pub(super) fn len(&self) -> usize {
        count(&self.blocks)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter().enumerate().filter(|(_, block)| **block != 0);
        blocks.flat_map(|(at, &block)| {
            let without_lowest = |rest: &u64| Some(rest & (rest - 1)).filter(|&rest| rest != 0);
            let base = (self.first_block + at) * BLOCK;
            std::iter::successors(Some(block), without_lowest)
                .map(move |rest| base + rest.trailing_zeros() as usize)
        })
    }

    /// The first `wanted` in order of how many of `sets` they are in, most first, and then by name.
    pub(super) fn best(&self, sets: &[&Postings], wanted: usize) -> Vec<usize> {
        let mut best = Vec::with_capacity(wanted.min(BLOCK));
        let digits = if sets.len() > 1 { self.tally(sets) } else { Vec::new() };
        self.descend(&digits, wanted, &mut best);
        best
    }

    /// Counts in binary, 64 records at a time: set `n` of the result has digit `n` of each count.
    fn tally(&self, sets: &[&Postings]) -> Vec<Vec<u64>> {
        let mut digits = vec![vec![0; self.blocks.len()]; sets.len().ilog2() as usize + 1];
        let mut carries = vec![0; self.blocks.len()];
        for (added, set) in sets.iter().enumerate() {
            // The last addition left no carry over.
            set.join(self.first_block, &mut carries, |block, members| *block |= members);
            for digit in &mut digits[..=(added + 1).ilog2() as usize] {
                for (digit, carry) in digit.iter_mut().zip(&mut carries) {
                    (*digit, *carry) = (*digit ^ *carry, *digit & *carry);
                }
            }
        }
        digits
    }

    /// Takes those with the highest digit set before those without.
    fn descend(&self, digits: &[Vec<u64>], wanted: usize, best: &mut Vec<usize>) {
        let Some((highest, lower)) = digits.split_last() else {
            return best.extend(self.iter().take(wanted - best.len()));
        };
        for flip in [0, u64::MAX] {
            if best.len() < wanted {
                let blocks =
                    self.blocks.iter().zip(highest).map(|(ours, digit)| ours & (digit ^ flip));
                let half = Self { first_block: self.first_block, blocks: blocks.collect() };
                if half.blocks.iter().any(|&block| block != 0) {
                    half.descend(lower, wanted, best);
                }
            }
        }
    }
}
