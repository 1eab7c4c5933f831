//! The staged move picker: each stage is generated only if the ones before it did not cut off.

use super::ordering::Ordering;
use super::scored::{Scored, ScoredList};
use super::{Action, exchange};
use crate::eval::material;
use crate::search::{Depth, Node, Score, score};
use crate::{IllegalTurn, Move, Position};

/// A capture that loses less than this is still tried before the quiet moves.
const GOOD_CAPTURE: i32 = -140;
/// The gain from a declined promotion shows only after a freeze and the answer to it.
const DECLINING_DEPTH: Depth = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    TtMoves,
    /// Early in quiescence, a pawn's promotion counts as one.
    GoodCaptures,
    /// Captures that a freeze makes safe, and that pay for it.
    WinningFreezes,
    Killers,
    Quiets,
    BadCaptures,
    /// Drops that give a piece away without check. They are many, and seldom reached.
    Sacrifices,
    /// Every other move again, with a freeze.
    Freezes,
    /// Moves that decline a promotion which only adds to a piece's moves. They keep the piece
    /// of another kind, which matters against a freeze, and no side is mated until they are tried.
    Declined,
    DeclinedFreezes,
    Done,
}

impl Stage {
    /// Whether its moves come best first, by a score in which the prior has a part.
    #[inline(always)]
    pub(super) fn is_by_prior(self) -> bool {
        matches!(self, Self::Quiets | Self::Sacrifices | Self::Freezes)
    }
}

pub(super) struct Picker {
    stage: Stage,
    /// The next index within the stage.
    cursor: usize,
    /// The captures, then the quiet moves.
    moves: ScoredList,
    captures: usize,
    /// The table moves and then the killers, where they have been played already.
    early: [Option<Action>; 4],
    skip_quiets: bool,
    skip_sacrifices: bool,
    skip_freezes: bool,
    only_checks: bool,
    only_forcing_freezes: bool,
}

impl Picker {
    pub(super) fn new() -> Self {
        Self {
            stage: Stage::Done,
            cursor: 0,
            moves: ScoredList::new(),
            captures: 0,
            early: [None; 4],
            skip_quiets: false,
            skip_sacrifices: false,
            skip_freezes: false,
            only_checks: false,
            only_forcing_freezes: false,
        }
    }

    #[inline(always)]
    pub(super) fn restart(&mut self) {
        (self.stage, self.cursor, self.early) = (Stage::TtMoves, 0, [None; 4]);
        (self.skip_quiets, self.skip_sacrifices, self.skip_freezes) = (false, false, false);
        (self.only_checks, self.only_forcing_freezes) = (false, false);
    }

    /// Gives only those quiet moves that check.
    #[inline(always)]
    pub(super) fn only_checks(&mut self) {
        self.only_checks = true;
    }

    /// The stage of the move last picked.
    #[inline(always)]
    pub(super) fn stage(&self) -> Stage {
        self.stage
    }

    /// Gives only those late freezes that check or capture, unless all else has lost.
    #[inline(always)]
    pub(super) fn only_forcing_freezes(&mut self) {
        self.only_forcing_freezes = true;
    }

    /// The score of the move last picked, if the prior had a part in it.
    #[inline(always)]
    pub(super) fn score(&self) -> Option<i32> {
        self.stage
            .is_by_prior()
            .then(|| self.moves[self.cursor - 1].score())
    }

    /// Gives no more bare quiet moves.
    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.skip_quiets = true;
    }

    /// Leaves out the rest of a sorted stage but its checks, and the sacrifices.
    #[inline(always)]
    pub(super) fn keep_checks(&mut self, position: &Position) {
        self.moves.retain(
            self.cursor,
            #[inline(always)]
            |mv| position.gives_check(mv),
        );
        self.skip_sacrifices = true;
    }

    /// Leaves out the rest of a sorted stage, and the sacrifices.
    #[inline(always)]
    pub(super) fn end_stage(&mut self) {
        self.moves.truncate(self.cursor);
        self.skip_sacrifices = true;
    }

    /// Leaves out the last stage.
    #[inline(always)]
    pub(super) fn skip_freezes(&mut self) {
        self.skip_freezes = true;
    }

    #[inline(always)]
    pub(super) fn next(
        &mut self,
        node: &Node<Action>,
        killers: [Option<Action>; 2],
        ordering: &Ordering<'_>,
    ) -> Option<Action> {
        let position = ordering.position;
        let captures_only = node.depth <= 0 && !position.in_check();
        let is_capture = |action: &Action| position.piece_at(action.mv().to()).is_some();
        loop {
            let picked = match self.stage {
                Stage::TtMoves => self.next_early(
                    position,
                    node.tt_moves.map(|tt_move| {
                        tt_move.filter(|tt_move| !captures_only || is_capture(tt_move))
                    }),
                    0,
                ),
                Stage::GoodCaptures => self.next_good_capture(
                    ordering,
                    if captures_only {
                        -ordering.constants.quiescence_sacrifice
                    } else {
                        GOOD_CAPTURE
                    },
                ),
                Stage::WinningFreezes => self.next_winning_freeze(ordering),
                Stage::Killers => self.next_early(
                    position,
                    killers.map(|killer| killer.filter(|killer| !is_capture(killer))),
                    2,
                ),
                Stage::Quiets | Stage::Sacrifices if self.skip_quiets => None,
                Stage::Quiets | Stage::Sacrifices => self.pick(self.moves.len()).map(Action::bare),
                Stage::BadCaptures => self.next_bad_capture(),
                Stage::Freezes if self.skip_freezes => None,
                Stage::Freezes => self.next_late_freeze(ordering),
                Stage::Declined => self.pick(self.moves.len()).map(Action::bare),
                Stage::DeclinedFreezes => self.pick(self.moves.len()).map(Action::freezing),
                Stage::Done => return None,
            };
            match picked {
                Some(action)
                    if matches!(self.stage, Stage::TtMoves | Stage::Killers)
                        || !self.was_early(action) =>
                {
                    return Some(action);
                }
                Some(_) => {}
                None if captures_only && self.stage == Stage::WinningFreezes => return None,
                None => self.begin_next_stage(node, ordering),
            }
        }
    }

    #[inline(always)]
    fn begin_next_stage(&mut self, node: &Node<Action>, ordering: &Ordering<'_>) {
        let position = ordering.position;
        self.cursor = 0;
        self.stage = match self.stage {
            Stage::TtMoves => {
                self.moves.clear();
                ordering.list_captures(&mut self.moves);
                let promotes = (1 - ordering.constants.promotion_plies..=0).contains(&node.depth);
                if promotes && !position.in_check() {
                    ordering.list_pawn_promotions(&mut self.moves);
                }
                self.captures = self.moves.len();
                Stage::GoodCaptures
            }
            Stage::GoodCaptures => Stage::WinningFreezes,
            Stage::WinningFreezes => Stage::Killers,
            Stage::Killers => {
                if self.only_checks && !self.skip_quiets {
                    ordering.list_quiet_checks(&mut self.moves);
                } else if !self.skip_quiets {
                    ordering.list_quiets(&mut self.moves);
                }
                self.cursor = self.captures;
                Stage::Quiets
            }
            Stage::Quiets => Stage::BadCaptures,
            Stage::BadCaptures
                if !(self.skip_quiets || self.skip_sacrifices || self.only_checks) =>
            {
                self.moves.clear();
                ordering.list_sacrifices(&mut self.moves);
                Stage::Sacrifices
            }
            Stage::BadCaptures | Stage::Sacrifices
                if position.can_freeze() && !self.skip_freezes =>
            {
                self.only_forcing_freezes &= !score::is_loss(node.value);
                self.list_freezes(ordering);
                Stage::Freezes
            }
            Stage::BadCaptures | Stage::Sacrifices | Stage::Freezes
                if self.wants_declined(node, position) =>
            {
                self.moves.clear();
                ordering.list_declined(&mut self.moves);
                Stage::Declined
            }
            Stage::Declined if position.can_freeze() && score::is_loss(node.value) => {
                Stage::DeclinedFreezes
            }
            _ => Stage::Done,
        };
    }

    #[inline(always)]
    fn wants_declined(&self, node: &Node<Action>, position: &Position) -> bool {
        let faces_freezes = position.freezes()[!position.side_to_move()] > 0;
        score::is_loss(node.value)
            || (faces_freezes && node.depth >= DECLINING_DEPTH && !self.only_checks)
    }

    /// Moves the best of the entries from the cursor to `end` to the cursor, and steps past it.
    #[inline(always)]
    fn pick(&mut self, end: usize) -> Option<Move> {
        let best = self.moves.promote_best(self.cursor..end)?;
        self.cursor += 1;
        Some(best)
    }

    #[inline(always)]
    fn list_freezes(&mut self, ordering: &Ordering<'_>) {
        self.moves.clear();
        ordering.list_freezes(self.only_forcing_freezes, &mut self.moves);
        if let Some(mv) = ordering.position.mating_pawn_drop() {
            self.moves.push(mv, Scored::HIGHEST);
        }
    }

    #[inline(always)]
    fn was_early(&self, action: Action) -> bool {
        self.early
            .iter()
            .fold(false, |found, &early| found | (early == Some(action)))
    }

    /// The next legal one of `candidates`, which is noted in `early` from `slot` on.
    #[inline(always)]
    fn next_early(
        &mut self,
        position: &Position,
        candidates: [Option<Action>; 2],
        slot: usize,
    ) -> Option<Action> {
        while let Some(&candidate) = candidates.get(self.cursor) {
            self.cursor += 1;
            if let Some(action) = candidate
                && !self.was_early(action)
                && is_legal(position, action)
            {
                self.early[slot + self.cursor - 1] = candidate;
                return candidate;
            }
        }
        None
    }

    #[inline(always)]
    fn next_good_capture(&mut self, ordering: &Ordering<'_>, least: Score) -> Option<Action> {
        loop {
            let action = Action::bare(self.pick(self.captures)?);
            if exchange::gains(ordering.position, ordering.coverage, action, least) {
                return Some(action);
            }
            self.moves[self.cursor - 1] = Scored::new(action.mv(), Scored::DEFERRED);
        }
    }

    #[inline(always)]
    fn next_winning_freeze(&mut self, ordering: &Ordering<'_>) -> Option<Action> {
        while self.cursor < self.captures && ordering.position.can_freeze() {
            let mv = self.moves[self.cursor].mv();
            self.cursor += 1;
            if is_winning_freeze(ordering, mv) {
                return Some(Action::freezing(mv));
            }
        }
        None
    }

    #[inline(always)]
    fn next_late_freeze(&mut self, ordering: &Ordering<'_>) -> Option<Action> {
        loop {
            let mv = self.pick(self.moves.len())?;
            if ordering.position.piece_at(mv.to()).is_none() || !is_winning_freeze(ordering, mv) {
                return Some(Action::freezing(mv));
            }
        }
    }

    #[inline(always)]
    fn next_bad_capture(&mut self) -> Option<Action> {
        while let Some(&entry) = self.moves[..self.captures].get(self.cursor) {
            self.cursor += 1;
            if entry == Scored::new(entry.mv(), Scored::DEFERRED) {
                return Some(Action::bare(entry.mv()));
            }
        }
        None
    }
}

#[inline(always)]
fn is_legal(position: &Position, action: Action) -> bool {
    match position.check_move(action.mv()) {
        Ok(()) | Err(IllegalTurn::PawnDropMate) if action.freezes() => position.can_freeze(),
        verdict => verdict.is_ok(),
    }
}

/// Whether a freeze lets `mv` keep all that it takes, which it otherwise would not.
#[inline(always)]
fn is_winning_freeze(ordering: &Ordering<'_>, mv: Move) -> bool {
    let Ordering {
        position, coverage, ..
    } = ordering;
    let cost = material::freeze_cost(position.freezes()[position.side_to_move()]);
    let gain = exchange::immediate_gain(position, mv);
    gain >= cost
        && exchange::gains(position, coverage, Action::freezing(mv), cost)
        && !exchange::gains(position, coverage, Action::bare(mv), gain - cost)
}
