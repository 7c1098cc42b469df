//! The spatial index: for each seeker, the weakest candidate within a radius.
//!
//! It is a k-d tree over the seekers that is never stored, and is split only where the answer is
//! still open. At each box, a candidate is dropped if it reaches no part of the box, or if a weaker
//! one reaches all of it. So distant armies and a crowd on one point both take a single pass, where
//! a grid would meet every pair in the crowd. Everything happens in place, without allocating.

use std::ops::Range;

pub(crate) type Point = [i32; 3];

/// A unit's place in the order "lowest share of hp, then lowest id".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u32);

impl Rank {
    /// Stronger than anybody.
    pub(crate) const NOBODY: Self = Self(u32::MAX);
    const ID_BITS: u32 = 24;

    #[inline]
    pub(crate) fn new(hp_percent: u32, id: u32) -> Self {
        Self(hp_percent << Self::ID_BITS | id)
    }

    #[inline]
    pub(crate) fn id(self) -> u32 {
        self.0 % (1 << Self::ID_BITS)
    }

    #[inline]
    pub(crate) fn hp_percent(self) -> u32 {
        self.0 >> Self::ID_BITS
    }

    /// Keeps the weaker of the two, if `other` is in reach. Without a branch, which would be a guess.
    #[inline]
    pub(crate) fn weakest(self, other: Self, in_reach: bool) -> Self {
        Self(self.0.min(other.0 | u32::from(in_reach).wrapping_sub(1)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Seeker {
    pub(crate) at: Point,
    /// The caller's own number for it, since a search reorders seekers.
    pub(crate) unit: u32,
    /// The answer so far.
    pub(crate) found: Rank,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) at: Point,
    pub(crate) rank: Rank,
}

/// Exact up to 2⁶⁴, which is beyond any radius.
#[inline]
fn length_squared(sides: [u32; 3]) -> u64 {
    let [x, y, z] = sides.map(|side| u64::from(side) * u64::from(side));
    x.saturating_add(y).saturating_add(z)
}

#[inline]
pub(crate) fn distance_squared(from: Point, to: Point) -> u64 {
    // Each square fits in 64 bits, though only unsigned.
    let [x, y, z] = [0, 1, 2]
        .map(|axis| (i64::from(from[axis]) - i64::from(to[axis])).wrapping_pow(2).cast_unsigned());
    x.saturating_add(y).saturating_add(z)
}

/// One team's part of the seekers and of the candidates.
pub(crate) struct Team {
    pub(crate) seekers: Range<usize>,
    pub(crate) candidates: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Search {
    /// A candidate is in reach when its distance squared is below this.
    pub(crate) radius_squared: u64,
    /// More seekers than this are split over two threads.
    pub(crate) task_size: usize,
}

/// Up to this many pairs, trying them is quicker than another split.
const LEAF_PAIRS: usize = 192;

impl Search {
    /// Finds each seeker's weakest candidate of another team. The slices hold `teams` end to end;
    /// with more than two, they no longer do afterwards.
    ///
    /// Each half of the teams searches itself, and then the other half, so a thousand teams cost ten
    /// passes and not a thousand.
    pub(crate) fn among_enemies(
        self,
        teams: &[Team],
        seekers: &mut [Seeker],
        candidates: &mut [Candidate],
    ) {
        if teams.len() < 2 || seekers.is_empty() {
            return;
        }
        let is_large = seekers.len() > self.task_size;
        let (left, right) = teams.split_at(teams.len() / 2);
        let (left_seekers, right_seekers) =
            seekers.split_at_mut(right[0].seekers.start - left[0].seekers.start);
        let (left_candidates, right_candidates) =
            candidates.split_at_mut(right[0].candidates.start - left[0].candidates.start);
        // The halves go first, because a search mixes up the teams in its slices.
        both(
            is_large && teams.len() > 3,
            || self.among_enemies(left, left_seekers, left_candidates),
            || self.among_enemies(right, right_seekers, right_candidates),
        );
        both(
            is_large,
            || self.among(left_seekers, right_candidates),
            || self.among(right_seekers, left_candidates),
        );
    }

    /// Lowers each seeker's `found` to the weakest candidate in its reach. Reorders both slices.
    pub(crate) fn among(self, seekers: &mut [Seeker], candidates: &mut [Candidate]) {
        self.descend(seekers, candidates, Rank::NOBODY, false);
    }

    /// `settled` is the weakest candidate known to reach all of `seekers`.
    fn descend(
        self,
        seekers: &mut [Seeker],
        mut candidates: &mut [Candidate],
        mut settled: Rank,
        mut thinned: bool,
    ) {
        let is_leaf = |seekers: usize, candidates: usize| {
            seekers.min(candidates) <= 3 || seekers.saturating_mul(candidates) <= LEAF_PAIRS
        };
        if is_leaf(seekers.len(), candidates.len()) {
            return self.try_all(seekers, candidates, settled);
        }

        let bounds = Bounds::around(seekers);
        candidates = keep(candidates, |candidate| {
            if candidate.rank >= settled {
                return false;
            }
            let (nearest, furthest) = bounds.distances_squared(candidate.at);
            settled = settled.weakest(candidate.rank, furthest < self.radius_squared);
            nearest < self.radius_squared
        });
        if settled != Rank::NOBODY {
            candidates = keep(candidates, |candidate| candidate.rank < settled);
        }
        if !thinned && candidates.len() > 2 * seekers.len() + 32 {
            (candidates, thinned) = (thin_out(candidates), true);
        }
        if is_leaf(seekers.len(), candidates.len()) {
            return self.try_all(seekers, candidates, settled);
        }

        // A box of one point leaves no candidate open, so this one has two non-empty halves.
        let (axis, middle) = bounds.longest_axis();
        let lower_count = keep(seekers, |seeker| seeker.at[axis] <= middle).len();
        let (lower, upper) = seekers.split_at_mut(lower_count);
        if lower.len().min(upper.len()) > self.task_size {
            let mut copy = candidates.to_vec();
            rayon::join(
                || self.descend(lower, candidates, settled, thinned),
                || self.descend(upper, &mut copy, settled, thinned),
            );
        } else {
            self.descend(lower, candidates, settled, thinned);
            self.descend(upper, candidates, settled, thinned);
        }
    }

    fn try_all(self, seekers: &mut [Seeker], candidates: &[Candidate], settled: Rank) {
        for seeker in seekers {
            seeker.found = candidates.iter().fold(seeker.found.min(settled), |found, candidate| {
                found.weakest(
                    candidate.rank,
                    distance_squared(seeker.at, candidate.at) < self.radius_squared,
                )
            });
        }
    }
}

fn both(in_parallel: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if in_parallel {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Moves the wanted items to the front and returns them. The others stay, for the caller's sibling.
#[inline]
fn keep<T>(items: &mut [T], mut is_wanted: impl FnMut(&T) -> bool) -> &mut [T] {
    let mut kept = 0;
    for index in 0..items.len() {
        let wanted = is_wanted(&items[index]);
        items.swap(kept, index);
        kept = kept.wrapping_add(usize::from(wanted));
    }
    &mut items[..kept]
}

/// A number of `bits` bits.
#[inline]
pub(crate) fn point_hash(at: Point, bits: u32) -> usize {
    let [x, y, z] = at.map(i32::cast_unsigned);
    let sum = x
        .wrapping_mul(0x9e37_79b1)
        .wrapping_add(y.wrapping_mul(0x85eb_ca77))
        .wrapping_add(z.wrapping_mul(0xc2b2_ae3d));
    (sum >> (32 - bits)) as usize
}

/// Of candidates on one point only the weakest can matter, as when many teams meet there. A small
/// table remembers the weakest on each recent point; a collision only leaves a twin in.
fn thin_out(candidates: &mut [Candidate]) -> &mut [Candidate] {
    const TABLE_BITS: u32 = 10;
    let mut table = [0u32; 1 << TABLE_BITS];
    let mut kept = 0;
    for index in 0..candidates.len() {
        let Candidate { at, rank } = candidates[index];
        let entry = &mut table[point_hash(at, TABLE_BITS)];
        let twin = *entry as usize;
        if twin < kept && candidates[twin].at == at {
            if rank < candidates[twin].rank {
                candidates.swap(twin, index);
            }
        } else {
            candidates.swap(kept, index);
            *entry = kept as u32;
            kept += 1;
        }
    }
    &mut candidates[..kept]
}

struct Bounds {
    low: Point,
    high: Point,
}

impl Bounds {
    fn around(seekers: &[Seeker]) -> Self {
        seekers.iter().fold(
            Self { low: [i32::MAX; 3], high: [i32::MIN; 3] },
            |Self { low, high }, seeker| Self {
                low: [0, 1, 2].map(|axis| low[axis].min(seeker.at[axis])),
                high: [0, 1, 2].map(|axis| high[axis].max(seeker.at[axis])),
            },
        )
    }

    /// From a point to the nearest and the furthest point of the box.
    #[inline]
    fn distances_squared(&self, point: Point) -> (u64, u64) {
        let sides = [0, 1, 2].map(|axis| {
            let (below, above) = (
                i64::from(self.low[axis]) - i64::from(point[axis]),
                i64::from(point[axis]) - i64::from(self.high[axis]),
            );
            (below.max(above).max(0) as u32, (-below.min(above)) as u32)
        });
        (
            length_squared(sides.map(|(nearest, _)| nearest)),
            length_squared(sides.map(|(_, furthest)| furthest)),
        )
    }

    /// The axis, and the last coordinate of its lower half.
    fn longest_axis(&self) -> (usize, i32) {
        let length = |axis: usize| self.high[axis].abs_diff(self.low[axis]);
        let axis = (1..3)
            .fold(0, |longest, axis| if length(axis) > length(longest) { axis } else { longest });
        (axis, self.low[axis].wrapping_add_unsigned(length(axis) / 2))
    }
}
