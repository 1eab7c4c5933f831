//! A hidden layer's paths for x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::runs::{MASK_BITS, Runs};
use super::{Group, Sums, Tile};

#[target_feature(enable = "avx2,bmi1")]
pub(super) fn avx2<const V: usize>(sums: &mut [Sums; V], groups: &[Group], tiles: &[[Tile; V]]) {
    let add_products = |total, group, tile| {
        let pairs = _mm256_maddubs_epi16(group, tile);
        _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
    };
    // SAFETY: this function enables AVX2.
    unsafe { by_groups(sums, groups, tiles, add_products) }
}

/// Widens once for each run rather than for each group, which halves the multiplications.
#[target_feature(enable = "avx2,bmi1")]
pub(super) fn avx2_by_runs<const V: usize>(
    sums: &mut [Sums; V],
    groups: &[Group],
    tiles: &[[Tile; V]],
    runs: &Runs,
) {
    // SAFETY: this function enables AVX2. Eight i32, a tile and a vector have the same size, and any
    // bits are valid in each.
    unsafe {
        let chunks = groups.chunks(MASK_BITS).zip(tiles.chunks(MASK_BITS));
        for ((groups, tiles), runs) in chunks.zip(&runs.0) {
            let (tiles, active) = (&tiles[..groups.len()], active_groups(groups));
            for run in runs {
                let (mut left, mut pairs) = (active & run, [_mm256_setzero_si256(); V]);
                // With no group left the index is 64, which ends the loop.
                while let Some(&group) = groups.get(left.trailing_zeros() as usize) {
                    let group = _mm256_set1_epi32(i32::from_le_bytes(group));
                    for (pairs, &tile) in
                        pairs.iter_mut().zip(&tiles[left.trailing_zeros() as usize])
                    {
                        let products =
                            _mm256_maddubs_epi16(group, transmute::<Tile, __m256i>(tile));
                        *pairs = _mm256_add_epi16(*pairs, products);
                    }
                    left &= left.wrapping_sub(1);
                }
                for (sums, pairs) in sums.iter_mut().zip(pairs) {
                    add_vector(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
    }
}

#[target_feature(enable = "avx2,bmi1,avxvnni")]
pub(super) fn vnni<const V: usize>(sums: &mut [Sums; V], groups: &[Group], tiles: &[[Tile; V]]) {
    let add_products = |total, group, tile| _mm256_dpbusd_avx_epi32(total, group, tile);
    // SAFETY: this function enables AVX2.
    unsafe { by_groups(sums, groups, tiles, add_products) }
}

#[inline(always)]
pub(super) fn has_vnni_of_avx512() -> bool {
    is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512vl")
}

/// The same instruction for Ice Lake and Zen 4, which have it only as a part of AVX-512. It keeps to
/// 256 bits: on Ice Lake, wider registers slow the rest of the search by more than they save.
#[target_feature(enable = "avx2,bmi1,avx512vnni,avx512vl")]
pub(super) fn vnni_of_avx512<const V: usize>(
    sums: &mut [Sums; V],
    groups: &[Group],
    tiles: &[[Tile; V]],
) {
    let add_products = |total, group, tile| _mm256_dpbusd_epi32(total, group, tile);
    // SAFETY: this function enables AVX2.
    unsafe { by_groups(sums, groups, tiles, add_products) }
}

/// # Safety
///
/// The processor must have AVX2.
#[inline(always)]
unsafe fn by_groups<const V: usize>(
    sums: &mut [Sums; V],
    groups: &[Group],
    tiles: &[[Tile; V]],
    add_products: impl Fn(__m256i, __m256i, __m256i) -> __m256i,
) {
    // SAFETY: the caller vouches for AVX2. A tile and a vector have the same size, and any bits
    // are valid in both.
    unsafe {
        // Groups go to two sets of totals in turn, as one would wait for its last sum.
        let mut totals = [[_mm256_setzero_si256(); V]; 2];
        for (groups, tiles) in groups.chunks(MASK_BITS).zip(tiles.chunks(MASK_BITS)) {
            let (tiles, mut active) = (&tiles[..groups.len()], active_groups(groups));
            'groups: loop {
                for totals in &mut totals {
                    // With no group left the index is 64, which ends the loop.
                    let index = active.trailing_zeros() as usize;
                    let Some(&group) = groups.get(index) else {
                        break 'groups;
                    };
                    active &= active.wrapping_sub(1);
                    let group = _mm256_set1_epi32(i32::from_le_bytes(group));
                    for (total, &tile) in totals.iter_mut().zip(&tiles[index]) {
                        *total = add_products(*total, group, transmute::<Tile, __m256i>(tile));
                    }
                }
            }
        }
        for (vector, sums) in sums.iter_mut().enumerate() {
            add_vector(sums, _mm256_add_epi32(totals[0][vector], totals[1][vector]));
        }
    }
}

/// A bit for each of up to 64 groups that is not all zero.
#[target_feature(enable = "avx2")]
#[inline]
fn active_groups(groups: &[Group]) -> u64 {
    let mut active = 0;
    for (index, &eight) in groups.as_chunks().0.iter().enumerate() {
        // SAFETY: eight groups and a vector have the same size, and any bits are valid in both.
        let eight = unsafe { transmute::<[Group; 8], __m256i>(eight) };
        let positive = _mm256_cmpgt_epi32(eight, _mm256_setzero_si256());
        active |= (_mm256_movemask_ps(_mm256_castsi256_ps(positive)) as u64) << (8 * index);
    }
    active
}

#[target_feature(enable = "avx2")]
#[inline]
fn add_vector(sums: &mut Sums, vector: __m256i) {
    // SAFETY: eight i32 and a vector have the same size, and any bits are valid in both.
    *sums = unsafe {
        transmute::<__m256i, Sums>(_mm256_add_epi32(transmute::<Sums, __m256i>(*sums), vector))
    };
}
