//! Arithmetic on addresses and fields, which wrap at the core size.

use std::hint::{cold_path, select_unpredictable};

/// The core size. Given numbers below it, every operation returns a number below it.
///
/// It is at most 2^30, so nothing overflows: `wrapping_` only spares the hot loop its checks.
#[derive(Clone, Copy)]
pub(super) struct Modulus(pub usize);

impl Modulus {
    #[inline(always)]
    pub fn add(self, left: usize, right: usize) -> usize {
        let sum = left.wrapping_add(right);
        sum.min(sum.wrapping_sub(self.0))
    }

    #[inline(always)]
    pub fn subtract(self, left: usize, right: usize) -> usize {
        let (difference, is_negative) = left.overflowing_sub(right);
        select_unpredictable(is_negative, difference.wrapping_add(self.0), difference)
    }

    #[inline(always)]
    pub fn multiply(self, left: usize, right: usize) -> usize {
        (left as u64).wrapping_mul(right as u64).checked_rem(self.0 as u64).unwrap_or(0) as usize
    }

    #[inline(always)]
    pub fn successor(self, number: usize) -> usize {
        let successor = number.wrapping_add(1);
        if successor == self.0 {
            cold_path();
            return 0;
        }
        successor
    }

    #[inline(always)]
    pub fn predecessor(self, number: usize) -> usize {
        // No branch: empty cells hold 0, so this wraps often and unpredictably.
        number.wrapping_sub(1).min(self.0.wrapping_sub(1))
    }

    /// Folds an offset into the `limit` cells around 0, as the ICWS'94 draft does.
    #[inline(always)]
    pub fn fold(self, offset: usize, limit: u32) -> usize {
        let folded = (offset as u32).checked_rem(limit).unwrap_or(0) as usize;
        let behind = folded.wrapping_add(self.0.wrapping_sub(limit as usize));
        select_unpredictable(folded > limit as usize / 2, behind, folded)
    }
}
