//! Runs of a hidden layer's input groups whose products can be summed in sixteen bits.
//!
//! Trained weights are far smaller than a byte allows, so a run has many groups.

use super::{GROUP, MAX_ACTIVATION};

/// The groups in a mask.
pub(super) const MASK_BITS: usize = u64::BITS as usize;
/// A 16-bit sum takes this many products from each group.
const PAIR: usize = 2;
/// The most that a sum's weights of one sign may add up to.
const MOST_WEIGHT: i16 = i16::MAX / MAX_ACTIVATION;
/// Shorter runs cost more in branches than they save.
const LEAST_MEAN_LENGTH: usize = 6;

/// For each 64 groups, the masks of their runs.
#[derive(PartialEq, Eq)]
pub(super) struct Runs(pub(super) Vec<Vec<u64>>);

impl Runs {
    /// The runs of a layer with these weights for each output, if they are long enough to pay.
    pub(super) fn of<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let rows: Vec<_> = rows.collect();
        let groups = rows[0].len() / GROUP;
        let fits = |first: usize, last: usize| {
            (rows.iter()).all(|row| cannot_wrap(&row[first * GROUP..(last + 1) * GROUP]))
        };
        let mut masks = vec![Vec::new(); groups.div_ceil(MASK_BITS)];
        let (mut first, mut mask) = (0, 0);
        for group in 0..groups {
            mask |= 1 << (group % MASK_BITS);
            let next = group + 1;
            if next == groups || next.is_multiple_of(MASK_BITS) || !fits(first, next) {
                masks[group / MASK_BITS].push(mask);
                (first, mask) = (next, 0);
            }
        }
        let count: usize = masks.iter().map(Vec::len).sum();
        (count * LEAST_MEAN_LENGTH <= groups).then_some(Self(masks))
    }
}

/// Whether no inputs can take either of an output's sums over these weights beyond sixteen bits.
fn cannot_wrap(weights: &[u8]) -> bool {
    let mut totals = [[0_i16; 2]; GROUP / PAIR];
    for (input, weight) in weights.iter().enumerate() {
        let weight = i16::from(weight.cast_signed());
        totals[input % GROUP / PAIR][usize::from(weight < 0)] += weight.abs();
    }
    (totals.as_flattened().iter()).all(|&total| total <= MOST_WEIGHT)
}
