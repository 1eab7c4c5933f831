//! A hidden layer, with VNNI, AVX2 and NEON paths beside the portable one.
//!
//! Inputs go four at a time, and many of those groups are all zero, so the weights are kept by
//! group and only the other groups are visited.
//!
//! Invariants: an input is at most 127, so no 16-bit sum of two products saturates, and none over a
//! run wraps; a path runs only where its features are detected; every vector is loaded from
//! an array of its own size.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod runs;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::{HIDDEN_SHIFT, MAX_ACTIVATION};

pub(super) const MAX_OUTPUTS: usize = 64;
/// The numbers of outputs that have a path.
pub(super) const OUTPUT_COUNTS: [usize; 4] = [8, 16, 32, 64];
/// Inputs in a group, and outputs in a vector.
const GROUP: usize = 4;
const VECTOR: usize = 8;

/// For each of eight outputs, the weights of one group.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
struct Tile([[i8; GROUP]; VECTOR]);

type Sums = [i32; VECTOR];

#[derive(PartialEq, Eq)]
pub(super) struct Dense {
    biases: Vec<Sums>,
    /// For each group, a tile for each vector of outputs.
    tiles: Vec<Tile>,
    #[cfg(target_arch = "x86_64")]
    runs: Option<runs::Runs>,
}

impl Dense {
    /// `weights` has one row for each bias. The first `inputs` of each count.
    pub(super) fn new(biases: &[i32], weights: &[u8], inputs: usize) -> Self {
        let (vectors, stride) = (biases.len() / VECTOR, weights.len() / biases.len());
        let mut tiles = vec![Tile([[0; GROUP]; VECTOR]); inputs.max(MAX_OUTPUTS) / GROUP * vectors];
        for (output, row) in weights.chunks(stride).enumerate() {
            for (input, &weight) in row[..inputs].iter().enumerate() {
                tiles[input / GROUP * vectors + output / VECTOR].0[output % VECTOR]
                    [input % GROUP] = weight.cast_signed();
            }
        }
        Self {
            biases: biases.as_chunks().0.into(),
            tiles,
            #[cfg(target_arch = "x86_64")]
            runs: runs::Runs::of(weights.chunks(stride).map(|row| &row[..inputs])),
        }
    }

    /// The clipped outputs, followed by zeros. `inputs` has a multiple of 64 bytes.
    #[inline(always)]
    pub(super) fn activate(&self, inputs: &[u8]) -> [u8; MAX_OUTPUTS] {
        match self.biases.len() {
            1 => self.activate_with::<1>(inputs),
            2 => self.activate_with::<2>(inputs),
            4 => self.activate_with::<4>(inputs),
            _ => self.activate_with::<8>(inputs),
        }
    }

    #[inline(always)]
    fn activate_with<const V: usize>(&self, inputs: &[u8]) -> [u8; MAX_OUTPUTS] {
        let mut sums = [[0; VECTOR]; V];
        sums.copy_from_slice(&self.biases);
        self.fastest(&mut sums, inputs.as_chunks().0);
        let mut outputs = [0; MAX_OUTPUTS];
        for (output, sum) in outputs.iter_mut().zip(sums.as_flattened()) {
            *output = (sum >> HIDDEN_SHIFT).clamp(0, MAX_ACTIVATION.into()) as u8;
        }
        outputs
    }

    #[inline(always)]
    fn fastest<const V: usize>(&self, sums: &mut [Sums; V], groups: &[Group]) {
        let tiles = self.tiles.as_chunks().0;
        #[cfg(target_arch = "x86_64")]
        if crate::cpu::x86::Avx2::detect().is_some() {
            if is_x86_feature_detected!("avxvnni") {
                // SAFETY: the two tests have confirmed the features that `vnni` enables.
                return unsafe { x86::vnni(sums, groups, tiles) };
            }
            if x86::has_vnni_of_avx512() {
                // SAFETY: the two tests have confirmed the features that `vnni_of_avx512` enables.
                return unsafe { x86::vnni_of_avx512(sums, groups, tiles) };
            }
            // SAFETY: `detect` has confirmed the features that these two enable.
            return unsafe {
                match &self.runs {
                    Some(runs) => x86::avx2_by_runs(sums, groups, tiles, runs),
                    None => x86::avx2(sums, groups, tiles),
                }
            };
        }
        #[cfg(target_arch = "aarch64")]
        if crate::cpu::has_neon() {
            // SAFETY: `has_neon` has confirmed the feature.
            return unsafe { neon(sums, groups, tiles) };
        }
        portable(sums, groups, tiles);
    }
}

type Group = [u8; GROUP];

#[inline(never)]
fn portable<const V: usize>(sums: &mut [Sums; V], groups: &[Group], tiles: &[[Tile; V]]) {
    for (group, tiles) in groups
        .iter()
        .zip(tiles)
        .filter(|(group, _)| **group != [0; GROUP])
    {
        for (sums, tile) in sums.iter_mut().zip(tiles) {
            for (sum, weights) in sums.iter_mut().zip(tile.0) {
                for (&input, weight) in group.iter().zip(weights) {
                    *sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
                }
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "neon")]
#[inline]
fn neon<const V: usize>(sums: &mut [Sums; V], groups: &[Group], tiles: &[[Tile; V]]) {
    use std::arch::aarch64::*;
    use std::mem::transmute;

    // SAFETY: eight i32 and two vectors have the same size, and any bits are valid in both.
    let mut totals = sums.map(|sums| unsafe { transmute::<Sums, [int32x4_t; 2]>(sums) });
    for (&group, tiles) in groups
        .iter()
        .zip(tiles)
        .filter(|(group, _)| **group != [0; GROUP])
    {
        let group = vreinterpretq_s8_u32(vdupq_n_u32(u32::from_le_bytes(group)));
        for (totals, &tile) in totals.iter_mut().zip(tiles) {
            // SAFETY: as above, for a tile.
            let halves = unsafe { transmute::<Tile, [int8x16_t; 2]>(tile) };
            for (total, weights) in totals.iter_mut().zip(halves) {
                let low = vmull_s8(vget_low_s8(group), vget_low_s8(weights));
                *total = vpadalq_s16(*total, vpaddq_s16(low, vmull_high_s8(group, weights)));
            }
        }
    }
    // SAFETY: as above.
    *sums = totals.map(|totals| unsafe { transmute::<[int32x4_t; 2], Sums>(totals) });
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    #[cfg(target_arch = "x86_64")]
    use super::x86;
    use super::{Dense, Group, Sums, Tile, portable};

    const INPUTS: usize = 512;
    const OUTPUTS: usize = 32;

    type Path<'a> = dyn Fn(&mut [Sums; 4], &[Group], &[[Tile; 4]]) + 'a;

    /// The sums, once every path that this processor has is seen to give them.
    fn sums_by_every_path(dense: &Dense, inputs: &[u8]) -> [Sums; 4] {
        let (groups, tiles) = (inputs.as_chunks().0, dense.tiles.as_chunks().0);
        let sums_by = |path: &Path<'_>| {
            let mut sums = [[1; 8]; 4];
            path(&mut sums, groups, tiles);
            sums
        };
        let sums = sums_by(&portable);
        assert_eq!(sums, sums_by(&|s, g, _| dense.fastest(s, g)));
        #[cfg(target_arch = "x86_64")]
        if crate::cpu::x86::Avx2::detect().is_some() {
            // SAFETY: each path runs after a test of the features that it enables.
            unsafe {
                assert_eq!(sums, sums_by(&|s, g, t| x86::avx2(s, g, t)));
                if let Some(runs) = &dense.runs {
                    assert_eq!(sums, sums_by(&|s, g, t| x86::avx2_by_runs(s, g, t, runs)));
                }
                if x86::has_vnni_of_avx512() {
                    assert_eq!(sums, sums_by(&|s, g, t| x86::vnni_of_avx512(s, g, t)));
                }
            }
        }
        sums
    }

    #[test]
    fn the_fast_paths_equal_the_portable_one() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for most in [5, 20, 127_i8].repeat(20) {
            let weights: Vec<u8> = (0..OUTPUTS * INPUTS)
                .map(|_| random.random_range(-most..=most).cast_unsigned())
                .collect();
            let inputs: Vec<u8> = (0..INPUTS)
                .map(|_| random.random_range(-400..=127_i16).max(0) as u8)
                .collect();
            let dense = Dense::new(&[0; OUTPUTS], &weights, INPUTS);
            #[cfg(target_arch = "x86_64")]
            assert_eq!(dense.runs.is_some(), most < 127);
            assert_ne!(sums_by_every_path(&dense, &inputs), [[1; 8]; 4]);
        }
    }

    #[test]
    fn no_sum_wraps_when_every_product_is_at_its_greatest() {
        for weight in i8::MIN..=i8::MAX {
            let weights = [weight.cast_unsigned(); OUTPUTS * INPUTS];
            let dense = Dense::new(&[0; OUTPUTS], &weights, INPUTS);
            let sum = 1 + INPUTS as i32 * 127 * i32::from(weight);
            assert_eq!(sums_by_every_path(&dense, &[127; INPUTS]), [[sum; 8]; 4]);
        }
    }
}
