//! The search's constants, declared once for the engine and for the tuner.

use std::ops::RangeInclusive;

use crate::Rules;

/// A constant of the search that can be tuned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tunable {
    /// Its name, which is also that of its USI option.
    pub name: &'static str,
    /// The values that it may take.
    pub range: RangeInclusive<i32>,
    ordinary: i32,
    freeze: i32,
}

impl Tunable {
    /// The value that the engine ships with for this game.
    pub fn default(&self, rules: Rules) -> i32 {
        match rules {
            Rules::Ordinary => self.ordinary,
            Rules::Freeze => self.freeze,
        }
    }
}

macro_rules! tunables {
    ($($name:ident: $ordinary:expr, $freeze:expr, $range:expr;)*) => {
        const TUNABLES: &[Tunable] = &[$(
            Tunable { name: stringify!($name), range: $range, ordinary: $ordinary, freeze: $freeze }
        ),*];

        /// The values in force in one search.
        pub(crate) struct Constants {
            $(pub(crate) $name: i32,)*
        }

        impl From<[i32; TUNABLES.len()]> for Constants {
            fn from([$($name),*]: [i32; TUNABLES.len()]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

// The name, the values for ordinary shogi and for Freeze Shogi, and the range.
tunables! {
    // A node this far above beta is not searched: a base, and so much a ply.
    reverse_futility_base: 93, 134, 0..=400;
    reverse_futility_margin: 96, 115, 0..=400;
    // Deeper than this, a null move is nearly as cheap and sees the threats that a lead hides.
    reverse_futility_depth: 6, 6, 0..=12;
    // It must be further above if it should not cut off, or if its best move is quiet.
    unexpected_lead_margin: 62, 91, -100..=600;
    quiet_lead_margin: 202, 250, -100..=800;
    // A lead is less safe, by this much a ply, while the opponent has a freeze or has just
    // played one.
    freeze_threat_margin: 55, 68, 0..=300;
    // A node that a somewhat shallower search has put this far above beta is not searched.
    table_margin: 500, 4000, 100..=4000;
    // A node this far below alpha drops into quiescence: a base, and so much by the square of the depth.
    razor_base: 552, 626, 100..=1500;
    razor_margin: 150, 300, 50..=1000;
    razor_depth: 3, 3, 0..=8;
    // In a shallower node, a null move costs more than it saves.
    null_move_depth: 4, 4, 2..=32;
    // The plies that a null move saves, in sixteenths: a base, and so many a ply.
    null_move_base: 79, 69, 32..=144;
    null_move_slope: 4, 4, 0..=10;
    // Each such lead over beta takes one more ply off the null move, up to three.
    null_move_lead: 250, 250, 80..=800;
    // A table move is singular if no other comes within this much a ply.
    singular_margin: 2, 4, 1..=16;
    // It is extended twice, or three times, if they fall short of that by this much more.
    double_margin: 18, 36, 0..=300;
    triple_margin: 306, 379, 0..=1000;
    // The least depth for that test, and the plies that a move loses if it is not singular: at a
    // node that should cut off, and at another whose stored score does.
    singular_depth: 5, 6, 3..=32;
    plural_cutoff_reduction: 2, 1, 0..=2;
    plural_lead_reduction: 2, 0, 0..=2;
    // From this depth a node without a table move is searched a ply shallower.
    internal_depth: 4, 4, 2..=32;
    // A reduced move gains a ply if it raises the evaluation by this much, and loses one if it
    // lowers it by this much.
    hindsight_gain: -124, -178, -400..=600;
    hindsight_loss: 388, 416, 0..=1000;
    // A check is tight if its freeze can leave this many replies or fewer. It gains so many plies,
    // up to one more than its full depth, and a check with a freeze next turn loses this much doubt.
    tight_replies: 2, 2, 0..=8;
    tight_extension: 2, 2, 0..=6;
    tight_trust: 2000, 2000, 0..=5000;
    // The 64ths of its lead over beta that a node of depth 0 gives up. A deeper one gives up less.
    cutoff_doubt: 38, 32, 0..=60;
    // The most plies that the root gives up while it fails high.
    fail_high_reduction: 3, 3, 0..=4;
    // Quiet moves are not generated if they would have to gain more than this: a base, and so much
    // a ply, up to a depth. A freeze may gain more.
    futility_base: 145, 200, 0..=600;
    futility_margin: 141, 213, 40..=500;
    futility_depth: 4, 4, 0..=8;
    freeze_futility: 400, 470, 0..=1500;
    // The doubt, in 1024ths, of a quiet move, a check, a capture, a freeze, and a check that freezes.
    quiet_doubt: 2750, 2750, 0..=5000;
    check_doubt: 3623, 3711, 0..=7000;
    capture_doubt: 2262, 2005, 0..=5000;
    freeze_doubt: 3600, 3556, 0..=7000;
    freeze_check_doubt: 4000, 3561, 0..=7000;
    // It grows by the logarithm of the move's number,
    late_doubt: 851, 911, 0..=2500;
    // and for each point that the node is below alpha: by this over 7 more than the depth for a
    // quiet move, and by this in 64ths for any other.
    quiet_deficit_doubt: 98, 77, 0..=150;
    forcing_deficit_doubt: 169, 101, 0..=400;
    // It falls by so many 64ths of the move's score,
    quiet_trust: 16, 17, 0..=30;
    forcing_trust: 13, 14, 0..=30;
    // for a capture that takes back or checks, and for a quiet move or a check that is remembered.
    recapture_trust: 1000, 1000, 0..=2500;
    killer_trust: 850, 1000, 0..=2500;
    killer_check_trust: 2200, 2600, 0..=5000;
    // The most doubt that a move may have: a base, so much a ply, and what adds to it.
    patience_base: 2380, 2769, 0..=5000;
    patience_slope: 744, 814, 200..=1500;
    improving_patience: 300, 300, -500..=1500;
    pv_patience: 800, 800, -500..=3000;
    cutoff_patience: -27, -14, -1500..=1500;
    // The material that a move may give away for each 1024 of doubt that is left. For a quiet move
    // it is so much a ply.
    quiet_sacrifice: 166, 245, 10..=400;
    capture_sacrifice: 320, 500, 50..=1500;
    check_sacrifice: 600, 1100, 50..=2500;
    freeze_sacrifice: 1000, 1000, 50..=2500;
    // What a capture in quiescence may gain beyond its material.
    quiescence_futility: 133, 197, 0..=700;
    // What a capture in quiescence may lose.
    quiescence_sacrifice: 60, 60, 0..=400;
    // After this many moves, quiescence tries only recaptures and captures that check.
    quiescence_count: 3, 3, 1..=8;
    // For how many plies quiescence tries the promotions of pawns.
    promotion_plies: 1, 0, 0..=4;
    // The correction of the evaluation is the sum of its statistics, times this in 1024ths.
    correction_weight: 33, 27, 0..=80;
    // Reductions, in 1024ths of a ply: a base, and so much for each 1024 of doubt, which grows by
    // the logarithm of the depth.
    reduction_base: -750, -1003, -2500..=2000;
    reduction_slope: 417, 476, 0..=1200;
    reduction_growth: 180, 180, 0..=500;
    // What adds to a reduction.
    cutoff_reduction: 1512, 1705, 0..=3072;
    worsening_reduction: 409, 300, -512..=2048;
    refuted_reduction: 243, 354, -512..=2048;
    capture_best_reduction: 497, 640, -512..=2048;
    // What takes from a reduction.
    pv_relief: 1207, 1285, 0..=2560;
    evasion_relief: 875, 448, 0..=2560;
    freeze_relief: 0, -19, -1024..=2048;
    // A quiet move's score mixes the prior, in sixteenths, its form, and its history as a sequel to
    // its player's last move, in sixteenths.
    prior_weight: 144, 158, 0..=250;
    form_weight: 61, 73, 0..=100;
    sequel_weight: 7, 8, 0..=16;
    // For a move that freezes, the weight of its history as a freeze, and as a bare move.
    freeze_history_weight: 16, 16, 0..=32;
    bare_history_weight: 6, 8, 0..=16;
    // Added to the prior, so that a score of 0 earns the usual reduction.
    prior_offset: -100, -100, -400..=200;
    // What a move that beats alpha adds to its history.
    bonus_per_depth: 190, 190, 100..=500;
    bonus_offset: -90, -90, -100..=200;
    max_bonus: 1500, 1500, 400..=4000;
    // The sixteenths of that bonus that a move loses for being searched in vain before it.
    blame_share: 24, 16, 8..=32;
    // The sixteenths of that bonus for a move against which nothing beat alpha.
    refuter_share: 14, 13, 0..=24;
    // A quiet move earns the swing of the evaluation, up to this much, and an offset for the tempo.
    max_swing: 300, 300, 0..=1500;
    swing_offset: 60, 60, -200..=400;
}

/// A value that [`Tuning::set`] cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TuningError {
    /// No constant has this name.
    #[error("the search has no constant \"{0}\"")]
    Unknown(String),
    /// The value is out of this constant's range.
    #[error("{} is from {} to {}", .0.name, .0.range.start(), .0.range.end())]
    OutOfRange(&'static Tunable),
}

/// Values to use in place of the search's own constants, in both games. The default has none.
///
/// ```
/// use tsurara_engine::{Engine, Tuning};
///
/// let mut tuning = Tuning::default();
/// tuning.set("futility_margin", 180)?;
/// assert!(tuning.set("futility_margin", -1).is_err());
/// Engine::new(1)?.set_tuning(&tuning);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuning([Option<i32>; TUNABLES.len()]);

impl Default for Tuning {
    fn default() -> Self {
        Self([None; _])
    }
}

impl Tuning {
    /// Every constant.
    pub const TUNABLES: &[Tunable] = TUNABLES;

    /// Gives the constant `name` another value.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TuningError> {
        let (tunable, slot) = (TUNABLES.iter().zip(&mut self.0))
            .find(|(tunable, _)| tunable.name == name)
            .ok_or_else(|| TuningError::Unknown(crate::excerpt(name)))?;
        if !tunable.range.contains(&value) {
            return Err(TuningError::OutOfRange(tunable));
        }
        *slot = Some(value);
        Ok(())
    }

    pub(crate) fn constants(&self, rules: Rules) -> Constants {
        let value = |index: usize| self.0[index].unwrap_or(TUNABLES[index].default(rules));
        std::array::from_fn(value).into()
    }
}
