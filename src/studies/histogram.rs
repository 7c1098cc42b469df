//! A histogram of fixed size that comes out the same in whatever order its values arrive.

use std::{collections::BTreeMap, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

const BINS_MAX: i128 = 48;

/// A value, and the lowest seed that gave it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Example {
    pub(crate) seed: u64,
    pub(crate) value: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bin {
    count: u64,
    first: Example,
}

/// Its bins are as wide as the least power of two that spans the values in [`BINS_MAX`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Histogram {
    shift: u8,
    bins: BTreeMap<i64, Bin>,
    sum: i128,
    /// The lowest and the highest.
    pub(crate) extremes: Option<[Example; 2]>,
}

impl Histogram {
    pub(crate) fn add(&mut self, value: i64, seed: u64) {
        let first = Example { seed, value };
        self.span([first; 2]);
        self.sum += i128::from(value);
        self.put(Bin { count: 1, first });
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        let Some(extremes) = other.extremes else { return };
        self.span(extremes);
        self.sum += other.sum;
        other.bins.values().for_each(|bin| self.put(*bin));
    }

    pub(crate) fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        parts.for_each(|part| all.merge(part));
        all
    }

    fn span(&mut self, [low, high]: [Example; 2]) {
        let [lowest, highest] = self.extremes.get_or_insert([low, high]);
        if (low.value, low.seed) < (lowest.value, lowest.seed) {
            *lowest = low;
        }
        if (high.value, highest.seed) > (highest.value, high.seed) {
            *highest = high;
        }
        let (low, high) = (i128::from(lowest.value), i128::from(highest.value));
        while (high >> self.shift) - (low >> self.shift) >= BINS_MAX {
            self.shift += 1;
            std::mem::take(&mut self.bins).into_values().for_each(|bin| self.put(bin));
        }
    }

    fn put(&mut self, Bin { count, first }: Bin) {
        let bin = self.bins.entry(first.value >> self.shift).or_insert(Bin { count: 0, first });
        *bin = Bin { count: bin.count + count, first: bin.first.min(first) };
    }

    pub(crate) fn count(&self) -> u64 {
        self.bins.values().map(|bin| bin.count).sum()
    }

    pub(crate) fn mean(&self) -> f64 {
        self.sum as f64 / self.count() as f64
    }

    /// The first run in the bin that holds the median.
    pub(crate) fn typical(&self) -> Option<Example> {
        let (half, mut seen) = (self.count().div_ceil(2), 0);
        let is_middle = |bin: &&Bin| {
            seen += bin.count;
            seen >= half
        };
        self.bins.values().find(is_middle).map(|bin| bin.first)
    }

    /// The values of each bin, empty ones included, from the lowest value to the highest.
    pub(crate) fn ranges(&self) -> Vec<RangeInclusive<i64>> {
        let Some([low, high]) = self.extremes else { return Vec::new() };
        let range = |bin: i64| {
            let start = bin << self.shift;
            start.max(low.value)..=(start | ((1 << self.shift) - 1)).min(high.value)
        };
        (low.value >> self.shift..=high.value >> self.shift).map(range).collect()
    }

    /// `range` is a bin of this histogram, or of one that it has been merged into.
    pub(crate) fn count_in(&self, range: &RangeInclusive<i64>) -> u64 {
        let inside = self.bins.values().filter(|bin| range.contains(&bin.first.value));
        inside.map(|bin| bin.count).sum()
    }
}
