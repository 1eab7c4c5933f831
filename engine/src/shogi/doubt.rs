//! How unlikely a move is to refute its node, once all the moves before it have failed.
//!
//! This *doubt* is minus the logarithm of the odds, in 1024ths. It alone decides whether a move is
//! searched, and it gives most of the move's reduction.

use super::picker::Stage;
use crate::search::{Depth, Score};
use crate::tuning::Constants;

/// A doubt of 1, and a reduction of one ply.
pub(super) const ONE: i32 = 1024;

/// A node further above or below alpha than this says no more about its moves.
const MOST_LEAD: Score = 300;
const MOST_DEFICIT: Score = 1500;
/// A deficit tells half as much of a quiet move this many plies deep as at the horizon.
const HALVING_DEPTH: Depth = 7;
/// Late captures are late for losing material, which their exchange tells better than their number.
const LAST_CAPTURE: u32 = 5;
/// Declined promotions come last whatever their worth.
const LAST_DECLINED: u32 = 8;

/// 64 times the natural logarithm, within a few percent: exact at powers of two, straight between.
#[inline(always)]
pub(super) fn scaled_ln(value: u32) -> i32 {
    const LN_2: u32 = 45;
    let whole = value.max(1).ilog2();
    (whole * LN_2 + (((value.max(1) - (1 << whole)) * LN_2) >> whole)) as i32
}

/// What is known of a move.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) stage: Stage,
    /// Its place among the node's moves, from 1. The late freezes are counted by themselves.
    pub(super) number: u32,
    /// Its history, and the prior where that ordered it.
    pub(super) score: i32,
    /// What it takes, if anything.
    pub(super) gain: Option<Score>,
    pub(super) recaptures: bool,
    pub(super) checks: bool,
    /// Whether it spends another freeze after a tight check.
    pub(super) hunts: bool,
    /// How far the node's evaluation is below alpha; 0 in check.
    pub(super) deficit: Score,
}

impl Candidate {
    #[inline(always)]
    pub(super) fn doubt(self, depth: Depth, constants: &Constants) -> i32 {
        let lateness = |number: u32| scaled_ln(number) * constants.late_doubt / 64;
        let deficit = |gain: Score| (self.deficit - gain).clamp(-MOST_LEAD, MOST_DEFICIT);
        let forcing = |deficit: Score| {
            (deficit * constants.forcing_deficit_doubt - self.score * constants.forcing_trust) / 64
        };
        let remembered = i32::from(matches!(self.stage, Stage::TtMoves | Stage::Killers));
        let doubt = match (self.stage, self.gain) {
            (Stage::Freezes, _) if self.checks => {
                constants.freeze_check_doubt + forcing(deficit(0) / 2)
            }
            (Stage::Freezes, _) => {
                constants.freeze_doubt + lateness(self.number) + forcing(deficit(0))
            }
            (_, Some(gain)) => {
                constants.capture_doubt
                    + lateness(self.number.min(LAST_CAPTURE))
                    + forcing(deficit(gain))
                    - constants.recapture_trust * i32::from(self.recaptures || self.checks)
            }
            _ if self.checks => {
                constants.check_doubt + forcing(deficit(0))
                    - constants.killer_check_trust * remembered
            }
            (stage, None) => {
                let number = match stage {
                    Stage::Declined | Stage::DeclinedFreezes => self.number.min(LAST_DECLINED),
                    _ => self.number,
                };
                constants.quiet_doubt
                    + lateness(number)
                    + deficit(0) * constants.quiet_deficit_doubt / (depth + HALVING_DEPTH)
                    - self.score * constants.quiet_trust / 64
                    - constants.killer_trust * remembered
            }
        };
        doubt - constants.tight_trust * i32::from(self.hunts && self.checks)
    }

    /// The material that it may give away, if the node would bear `slack` more doubt.
    #[inline(always)]
    pub(super) fn stake(self, slack: i32, depth: Depth, constants: &Constants) -> Score {
        let by_doubt = match self.gain {
            _ if self.stage == Stage::Freezes => constants.freeze_sacrifice,
            Some(_) => constants.capture_sacrifice,
            None if self.checks => constants.check_sacrifice,
            None => constants.quiet_sacrifice * (depth + 1),
        };
        slack * by_doubt / ONE
    }
}

#[cfg(test)]
mod tests {
    use super::{Candidate, Stage};
    use crate::{Rules, Tuning};

    /// The search ends a sorted stage at its first move of too much doubt, and rests on this.
    #[test]
    fn no_later_move_of_a_sorted_stage_is_less_doubtful() {
        for rules in [Rules::Ordinary, Rules::Freeze] {
            let constants = Tuning::default().constants(rules);
            for (stage, checks) in [Stage::Quiets, Stage::Freezes]
                .into_iter()
                .flat_map(|stage| [(stage, false), (stage, true)])
            {
                let doubts = (1..600).map(|number| {
                    let candidate = Candidate {
                        stage,
                        number,
                        score: 30_000 - 100 * number as i32,
                        // A late freeze may capture, and is sorted with those that do not.
                        gain: (stage == Stage::Freezes && number % 3 == 0).then_some(900),
                        recaptures: false,
                        checks,
                        hunts: stage == Stage::Freezes,
                        deficit: 250,
                    };
                    candidate.doubt(5, &constants)
                });
                assert!(doubts.is_sorted(), "{stage:?} {checks}");
            }
        }
    }
}
