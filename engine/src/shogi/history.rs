//! Statistics of which moves have been good, for ordering and reducing them.

use super::correction::Correction;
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

type Row = [Stat; ROW];

/// The placements of one and two plies ago.
pub(super) type Context = [Placement; 2];

/// One player's statistics.
pub(super) struct History {
    by_origin: Vec<[Stat; Square::SLOTS]>,
    /// For each place in the context, a row for each placement there.
    continuations: [Vec<Row>; 2],
    /// By the kind captured.
    captures: Vec<Row>,
    freezes: Box<Row>,
    pub(super) correction: Correction,
}

/// The statistics of quiet moves in one context.
pub(super) struct QuietView<'a> {
    by_origin: &'a [[Stat; Square::SLOTS]],
    continuations: [&'a Row; 2],
}

impl QuietView<'_> {
    /// The statistics by destination, for the piece from `origin` that arrives as `placed`.
    #[inline(always)]
    pub(super) fn of_piece(&self, origin: usize, placed: Kind) -> impl Fn(Square) -> i32 {
        let by_origin = &self.by_origin[origin];
        let [last, before] = self.continuations;
        #[inline(always)]
        move |to| {
            let index = Placement::new(placed, to).index();
            by_origin[to.index()].get() + last[index].get() + before[index].get()
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, mv: Move, placement: Placement) -> i32 {
        self.by_origin[mv.origin()][mv.to().index()].get()
            + self.continuations[0][placement.index()].get()
            + self.continuations[1][placement.index()].get()
    }
}

impl History {
    pub(super) fn for_both_players() -> [Self; 2] {
        let rows = |count| vec![[Stat::default(); ROW]; count];
        Color::ALL.map(|_| Self {
            by_origin: vec![[Stat::default(); Square::SLOTS]; ORIGINS],
            continuations: [rows(Placement::COUNT), rows(Placement::COUNT)],
            captures: rows(Kind::COUNT),
            freezes: Box::new([Stat::default(); ROW]),
            correction: Correction::new(),
        })
    }

    pub(super) fn clear(&mut self) {
        self.by_origin.as_flattened_mut().fill(Stat::default());
        for rows in self.continuations.iter_mut().chain([&mut self.captures]) {
            rows.as_flattened_mut().fill(Stat::default());
        }
        self.freezes.fill(Stat::default());
        self.correction.clear();
    }

    #[inline(always)]
    pub(super) fn quiets(&self, context: Context) -> QuietView<'_> {
        QuietView {
            by_origin: &self.by_origin,
            continuations: [
                &self.continuations[0][context[0].index()],
                &self.continuations[1][context[1].index()],
            ],
        }
    }

    #[inline(always)]
    pub(super) fn reward_quiet(
        &mut self,
        context: Context,
        mv: Move,
        placement: Placement,
        bonus: i32,
    ) {
        self.by_origin[mv.origin()][mv.to().index()].reward(bonus);
        for (rows, earlier) in self.continuations.iter_mut().zip(context) {
            if earlier != Placement::NONE {
                rows[earlier.index()][placement.index()].reward(bonus);
            }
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
