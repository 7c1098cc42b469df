//! The few colours that stand for all of an animation's.
//!
//! Pictures here are flat fills with soft edges. A quantiser made for photographs averages, which
//! shifts the fills; this one picks among the colours that occur, so the common ones stay exact.

use std::collections::{BTreeMap, HashMap};

pub(super) type Rgb = [u8; 3];

/// Rarer colours than this many are not candidates.
const CANDIDATES_MAX: usize = 16_384;

/// The eye does not tell colours this close apart at an edge, and fewer colours compress better.
const SAME_DISTANCE: u32 = 600;

/// A colour of this many pixels is a fill, and is worth an entry however close another is.
const FILL_PIXELS: u64 = 4000;

pub(super) struct Palette {
    pub colours: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
}

impl Palette {
    /// At most `size` colours, given how many pixels each one has.
    pub fn choose(counts: &BTreeMap<Rgb, u64>, size: usize) -> Self {
        let mut candidates: Vec<_> =
            counts.iter().map(|(&colour, &count)| (count, colour, u32::MAX)).collect();
        candidates.sort_unstable_by(|first, second| second.cmp(first));
        candidates.truncate(CANDIDATES_MAX);
        let mut colours = Vec::new();
        while colours.len() < size {
            let worth = |&&(count, _, gap): &&(u64, Rgb, u32)| u128::from(count) * u128::from(gap);
            let wanted = candidates.iter().filter(|&&(count, _, gap)| {
                gap > if count >= FILL_PIXELS { 0 } else { SAME_DISTANCE }
            });
            let Some(&(_, chosen, _)) = wanted.max_by_key(worth) else { break };
            colours.push(chosen);
            for (_, colour, gap) in &mut candidates {
                *gap = distance(*colour, chosen).min(*gap);
            }
        }
        Self { colours, nearest: HashMap::new() }
    }

    pub fn index(&mut self, colour: Rgb) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let entries = (0..=u8::MAX).zip(&self.colours);
            entries.min_by_key(|(_, entry)| distance(**entry, colour)).map_or(0, |(index, _)| index)
        })
    }
}

/// Squared, with each channel weighted roughly as the eye does.
fn distance(first: Rgb, second: Rgb) -> u32 {
    let channels = first.into_iter().zip(second).zip([3, 4, 2]);
    channels
        .map(|((first, second), weight)| u32::from(first.abs_diff(second)).pow(2) * weight)
        .sum()
}
