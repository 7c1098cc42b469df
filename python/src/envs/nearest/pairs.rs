//! Every pair, for many seekers at once. A key is a float, since every x86-64 has vector minima of
//! those: 1 + the squared distance, with the candidate's row in its lowest bits. That is exact up to
//! 181 ft, and farther out two distances may change places if they differ by less than 0.004%.

use std::{array, ops::Range};

use tickwright::battle::Standing;

use super::Near;

const ROW_MASK: u32 = 511;
const LANES: usize = 16;
/// Coordinates up to this, and their differences, are exact as floats.
const FEET_MAX: u32 = 1 << 23;

type Lanes = [f32; LANES];

pub(super) fn suits(units: &[Standing]) -> bool {
    let is_near = |unit: &Standing| unit.at.iter().all(|feet| feet.unsigned_abs() <= FEET_MAX);
    units.len() <= ROW_MASK as usize + 1 && units.iter().all(is_near)
}

/// For each of the rows of one `team`, fills in `count` enemies and `count` allies.
pub(super) fn find(units: &[Standing], team: Range<usize>, count: usize, found: &mut [Near]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code, reason = "a wheel must also run on processors without AVX2")]
        // SAFETY: this one has it.
        return unsafe { find_with_avx2(units, team, count, found) };
    }
    find_in_lanes(units, team, count, found);
}

/// The same sums in wider lanes, so the same answers.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn find_with_avx2(units: &[Standing], team: Range<usize>, count: usize, found: &mut [Near]) {
    find_in_lanes(units, team, count, found);
}

#[inline(always)]
fn find_in_lanes(units: &[Standing], team: Range<usize>, count: usize, found: &mut [Near]) {
    let points = Vec::from_iter(units.iter().map(|unit| unit.at.map(|feet| feet as f32)));
    // One ally more, since a seeker finds itself.
    let mut best = vec![[0.0; LANES]; 2 * count + 1];
    for (first, found) in team.clone().step_by(LANES).zip(found.chunks_mut(LANES * 2 * count)) {
        let point = |lane: usize| points[(first + lane).min(team.end - 1)];
        let seekers = array::from_fn(|axis| array::from_fn(|lane| point(lane)[axis]));
        best.fill([f32::INFINITY; LANES]);
        let (enemies, allies) = best.split_at_mut(count);
        for (row, at) in points.iter().enumerate() {
            let best = if team.contains(&row) { &mut *allies } else { &mut *enemies };
            offer(&seekers, at, row as u32, best);
        }
        for (lane, found) in found.chunks_exact_mut(2 * count).enumerate() {
            let all = best.iter().map(|keys| decode(keys[lane]));
            let others = all.filter(|near| near.row() != Some(first + lane));
            found.iter_mut().zip(others).for_each(|(place, near)| *place = near);
        }
    }
}

#[inline(always)]
fn offer([xs, ys, zs]: &[Lanes; 3], &[x, y, z]: &[f32; 3], row: u32, best: &mut [Lanes]) {
    let mut carried = [0.0; LANES];
    for lane in 0..LANES {
        let (x, y, z) = (xs[lane] - x, ys[lane] - y, zs[lane] - z);
        let key = x * x + y * y + z * z + 1.0;
        carried[lane] = f32::from_bits(key.to_bits() & !ROW_MASK | row);
    }
    for place in best {
        for lane in 0..LANES {
            // `f32::min` would also look for NaNs.
            let (held, new) = (place[lane], carried[lane]);
            place[lane] = if held < new { held } else { new };
            carried[lane] = if new > held { new } else { held };
        }
    }
}

fn decode(key: f32) -> Near {
    if key == f32::INFINITY {
        return Near::NOBODY;
    }
    let distance_squared = f32::from_bits(key.to_bits() & !ROW_MASK) - 1.0;
    Near::new(distance_squared as i64 as u64, key.to_bits() & ROW_MASK)
}
