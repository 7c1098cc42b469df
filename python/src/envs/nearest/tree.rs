//! A k-d tree of one team, built anew each tick.

use super::Near;

type Point = [i32; 3];

const LEAF_UNITS_MAX: usize = 12;

/// The tree is implicit: a slice's middle unit splits the rest along that unit's `axis`.
#[derive(Default)]
pub(super) struct Tree(Vec<Site>);

#[derive(Clone, Copy)]
struct Site {
    at: Point,
    row: u32,
    axis: u8,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn add(&mut self, row: u32, at: Point) {
        self.0.push(Site { at, row, axis: 0 });
    }

    pub(super) fn arrange(&mut self) {
        arrange(&mut self.0);
    }

    /// Improves `best`, which is sorted, with this tree's units other than the row `own`.
    pub(super) fn search(&self, from: Point, own: u32, best: &mut [Near]) {
        search(&self.0, from, own, best);
    }
}

fn arrange(sites: &mut [Site]) {
    if sites.len() <= LEAF_UNITS_MAX {
        return;
    }
    let extent = |&axis: &usize| {
        let values = || sites.iter().map(|site| site.at[axis]);
        values().max().unwrap_or(0).abs_diff(values().min().unwrap_or(0))
    };
    let axis = (0..3).max_by_key(extent).unwrap_or(0);
    // The row makes the order total, so the tree does not depend on how the selection is done.
    let (low, middle, high) =
        sites.select_nth_unstable_by_key(sites.len() / 2, |site| (site.at[axis], site.row));
    middle.axis = axis as u8;
    arrange(low);
    arrange(high);
}

fn search(sites: &[Site], from: Point, own: u32, best: &mut [Near]) {
    if sites.len() <= LEAF_UNITS_MAX {
        return sites.iter().for_each(|site| offer(site, from, own, best));
    }
    let (low, rest) = sites.split_at(sites.len() / 2);
    let (middle, high, axis) = (&rest[0], &rest[1..], usize::from(rest[0].axis));
    let (near, far) = if from[axis] < middle.at[axis] { (low, high) } else { (high, low) };
    search(near, from, own, best);
    // Passing over ties keeps a crowd on one spot from costing its square.
    if gap_squared(from[axis], middle.at[axis]) < best[best.len() - 1].distance_squared() {
        offer(middle, from, own, best);
        search(far, from, own, best);
    }
}

#[inline]
fn gap_squared(one: i32, other: i32) -> u64 {
    u64::from(one.abs_diff(other)).wrapping_pow(2).min(Near::FAR)
}

/// An insertion with no branch on the data, which would be mispredicted half of the time.
#[inline]
fn offer(site: &Site, from: Point, own: u32, best: &mut [Near]) {
    let gap = |axis: usize| gap_squared(from[axis], site.at[axis]);
    let distance = gap(0).wrapping_add(gap(1)).wrapping_add(gap(2));
    let near = Near::new(distance, site.row);
    let mut carried = if site.row == own { Near::NOBODY } else { near };
    for place in best {
        (*place, carried) = (carried.min(*place), carried.max(*place));
    }
}
