//! Statistics of which moves have been good, for ordering and reducing them.

use super::correction::Correction;
use crate::position::{CONTESTS, Coverage};
use crate::search::Score;
use crate::tuning::Constants;
use crate::{Color, Kind, Move, Square};

/// Every statistic stays within plus or minus this.
pub(super) const LIMIT: i32 = 8192;

/// Every `Placement`, rounded up so that indexing needs no bounds check.
const ROW: usize = 1024;
const ORIGINS: usize = Square::COUNT + Kind::IN_HAND.len();

/// A kind of piece arriving on a square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Placement(u16);

impl Placement {
    /// A pass, or a move from before the root.
    pub(super) const NONE: Self = Self((Kind::CLASSES * Square::COUNT) as u16);
    const COUNT: usize = Self::NONE.0 as usize + 1;

    #[inline(always)]
    pub(super) fn new(kind: Kind, to: Square) -> Self {
        Self(u16::from(kind.class()) * Square::COUNT as u16 + to.index() as u16)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % ROW
    }
}

/// One statistic: a running average that is pulled towards each result.
#[derive(Clone, Copy, Default)]
pub(super) struct Stat(i16);

impl Stat {
    #[inline(always)]
    pub(super) fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub(super) fn reward(&mut self, bonus: i32) {
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// What a quiet move has done the last few times. Its worth changes with each small change of the
/// position, so that this foretells far more than a long average does.
#[derive(Clone, Copy, Default)]
struct Form {
    /// Whether it refuted its node.
    outcome: i8,
    /// How it moved the evaluation. It is 0 until that is known.
    swing: i8,
}

impl Form {
    const SUCCESS: i32 = 120;
    /// Most moves fail, so a failure says less.
    const FAILURE: i32 = -30;
    const POINTS_PER_UNIT: Score = 5;
    /// Each result counts for one part in this many.
    const MEMORY: i32 = 3;

    #[inline(always)]
    fn get(self) -> i32 {
        i32::from(self.outcome) + i32::from(self.swing)
    }

    #[inline(always)]
    fn pull(average: i8, result: i32) -> i8 {
        (i32::from(average) + (result - i32::from(average)) / Self::MEMORY) as i8
    }

    #[inline(always)]
    fn note_outcome(&mut self, refuted: bool) {
        let result = if refuted {
            Self::SUCCESS
        } else {
            Self::FAILURE
        };
        self.outcome = Self::pull(self.outcome, result);
    }

    #[inline(always)]
    fn note_swing(&mut self, swing: Score) {
        let result = (swing / Self::POINTS_PER_UNIT).clamp(-Self::SUCCESS, Self::SUCCESS);
        self.swing = match self.swing {
            0 => result as i8,
            known => Self::pull(known, result),
        };
    }
}

/// A quiet move, with all that its statistics are kept by.
#[derive(Clone, Copy)]
pub(super) struct Quiet<'a> {
    pub(super) mv: Move,
    pub(super) placement: Placement,
    pub(super) context: Context,
    pub(super) coverage: &'a Coverage,
}

/// Where `mv` starts, and whether its piece is attacked there.
#[inline(always)]
fn start(mv: Move, coverage: &Coverage) -> usize {
    2 * mv.origin() + usize::from(mv.from().is_some_and(|from| coverage.theirs.once.has(from)))
}

type Row = [Stat; ROW];
/// For each destination, by who attacks it.
type Destinations = [[Form; CONTESTS]; Square::SLOTS];

/// The placements of one and two plies ago.
pub(super) type Context = [Placement; 2];

/// One player's statistics.
pub(super) struct History {
    /// By [`start`].
    moves: Vec<Destinations>,
    /// By the opponent's last placement.
    replies: Vec<[Form; ROW]>,
    /// By the player's own last placement.
    sequels: Vec<Row>,
    /// By the kind captured.
    captures: Vec<Row>,
    freezes: Box<Row>,
    pub(super) correction: Correction,
}

impl History {
    pub(super) fn for_both_players() -> [Self; 2] {
        let rows = |count| vec![[Stat::default(); ROW]; count];
        Color::ALL.map(|_| Self {
            moves: vec![[[Form::default(); _]; _]; 2 * ORIGINS],
            replies: vec![[Form::default(); ROW]; Placement::COUNT],
            sequels: rows(Placement::COUNT),
            captures: rows(Kind::COUNT),
            freezes: Box::new([Stat::default(); ROW]),
            correction: Correction::new(),
        })
    }

    pub(super) fn clear(&mut self) {
        (self.moves.as_flattened_mut().as_flattened_mut()).fill(Form::default());
        self.replies.as_flattened_mut().fill(Form::default());
        for rows in [&mut self.sequels, &mut self.captures] {
            rows.as_flattened_mut().fill(Stat::default());
        }
        self.freezes.fill(Stat::default());
        self.correction.clear();
    }

    /// The scores of the quiet moves that start as `mv` does, by their placement, their destination
    /// and its [contest](Coverage::contest).
    #[inline(always)]
    pub(super) fn quiets(
        &self,
        mv: Move,
        context: Context,
        coverage: &Coverage,
        constants: &Constants,
    ) -> impl Fn(Placement, Square, usize) -> i32 {
        let moves = &self.moves[start(mv, coverage)];
        let replies = &self.replies[context[0].index()];
        let sequels = &self.sequels[context[1].index()];
        let (form_weight, sequel_weight) = (constants.form_weight, constants.sequel_weight);
        #[inline(always)]
        move |placement, to, contest| {
            (moves[to.index()][contest].get() + replies[placement.index()].get()) * form_weight
                + ((sequels[placement.index()].get() * sequel_weight) >> 4)
        }
    }

    #[inline(always)]
    pub(super) fn quiet(&self, quiet: Quiet<'_>, constants: &Constants) -> i32 {
        let Quiet {
            mv,
            placement,
            context,
            coverage,
        } = quiet;
        self.quiets(mv, context, coverage, constants)(placement, mv.to(), coverage.contest(mv.to()))
    }

    #[inline(always)]
    fn note(&mut self, quiet: Quiet<'_>, note: impl Fn(&mut Form)) {
        let Quiet {
            mv,
            placement,
            context,
            coverage,
        } = quiet;
        note(&mut self.moves[start(mv, coverage)][mv.to().index()][coverage.contest(mv.to())]);
        note(&mut self.replies[context[0].index()][placement.index()]);
    }

    #[inline(always)]
    pub(super) fn note_outcome(&mut self, quiet: Quiet<'_>, refuted: bool) {
        self.note(quiet, |form| form.note_outcome(refuted));
    }

    #[inline(always)]
    pub(super) fn note_swing(&mut self, quiet: Quiet<'_>, swing: Score) {
        self.note(quiet, |form| form.note_swing(swing));
    }

    #[inline(always)]
    pub(super) fn reward_sequel(&mut self, quiet: Quiet<'_>, bonus: i32) {
        if quiet.context[1] != Placement::NONE {
            self.sequels[quiet.context[1].index()][quiet.placement.index()].reward(bonus);
        }
    }

    #[inline(always)]
    pub(super) fn capture(&self, placement: Placement, captured: Kind) -> i32 {
        self.captures[captured.index()][placement.index()].get()
    }

    #[inline(always)]
    pub(super) fn reward_capture(&mut self, placement: Placement, captured: Kind, bonus: i32) {
        self.captures[captured.index()][placement.index()].reward(bonus);
    }

    #[inline(always)]
    pub(super) fn freeze(&self, placement: Placement) -> i32 {
        self.freezes[placement.index()].get()
    }

    #[inline(always)]
    pub(super) fn reward_freeze(&mut self, placement: Placement, bonus: i32) {
        self.freezes[placement.index()].reward(bonus);
    }
}

#[cfg(test)]
mod tests {
    use super::Form;

    #[test]
    fn form_follows_the_latest_results_and_never_wraps() {
        let mut form = Form::default();
        form.note_swing(-200);
        assert_eq!(form.get(), -40);
        for _ in 0..50 {
            form.note_swing(30_000);
            form.note_outcome(true);
        }
        assert!((230..=240).contains(&form.get()));
        for _ in 0..3 {
            form.note_swing(-30_000);
            form.note_outcome(false);
        }
        assert!(form.get() < 0);
    }
}
