//! A network's sums along the line being searched, brought up to date only when needed.

use std::ops::Range;
use std::sync::Arc;

use super::Block;
use super::items::{Contents, Item, Rows, Viewpoint};
use crate::search::{Score, score};
use crate::{Color, Kind, Move, Piece, Position, Square, Undo};

/// A turn adds at most five rows and removes at most six; a row that is not wanted needs one more place.
const MOST_CHANGED: usize = 8;

/// The root, the longest line and the test of a mate after it.
const LEVELS: usize = score::MAX_PLY + 2;

/// A network's first layer, which sums rows for each player's view.
pub(crate) trait Transformer {
    type View: Viewpoint;

    /// The width, in blocks.
    fn blocks(&self) -> usize;

    fn view(&self, position: &Position, color: Color) -> Self::View;

    /// Whether a view changes when its king moves.
    fn follows_king(&self) -> bool;

    /// Writes the sums of a view with no item, in a game that is `missing` so many pieces, and
    /// returns their direct term.
    fn write_base(&self, anchor: Square, missing: u32, sums: &mut [Block]) -> Score;

    /// Takes the blocks of `sums` in `source`, adds and removes rows, and writes the result from
    /// `target` on. Returns the change in the direct term.
    fn apply(
        &self,
        view: Self::View,
        changes: [&[u16]; 2],
        sums: &mut [Block],
        source: Range<usize>,
        target: usize,
    ) -> Score;
}

/// A move, with the counts that it changed.
#[derive(Clone, Copy)]
struct Played {
    mv: Move,
    moved: Kind,
    captured: Option<Kind>,
    /// How many of the kind captured or dropped were held, that piece included.
    held: u8,
    /// How many freezes the mover had, if the move spent one.
    freezes: Option<u8>,
}

/// One position of the line, and how it differs from the one before.
#[derive(Clone, Copy)]
struct Level {
    mover: Color,
    /// None for a pass, and at the root.
    played: Option<Played>,
    frozen: bool,
    /// For each view, its direct term once its sums are up to date.
    direct: [Option<Score>; 2],
}

pub(crate) struct Accumulators<T> {
    network: Arc<T>,
    levels: Vec<Level>,
    /// For each view, the blocks of each level, and then those of each anchor.
    sums: [Vec<Block>; 2],
    /// For each view and anchor, what was last summed there and its direct term. A king's move
    /// changes many rows, but the position is seldom far from the last one with that square.
    by_anchor: [Vec<(Contents, Score)>; 2],
    /// How many pieces were out of the game for those sums.
    missing: Option<u32>,
}

impl<T: Transformer> Accumulators<T> {
    pub(crate) fn new(network: Arc<T>) -> Self {
        Self {
            levels: Vec::with_capacity(LEVELS),
            sums: Color::ALL
                .map(|_| vec![Block::ZERO; (LEVELS + Square::COUNT) * network.blocks()]),
            by_anchor: Color::ALL.map(|_| Vec::with_capacity(Square::COUNT)),
            missing: None,
            network,
        }
    }

    pub(crate) fn start(&mut self, root: &Position) {
        let (missing, blocks) = (root.missing_pieces(), self.network.blocks());
        if self.missing.replace(missing) != Some(missing) {
            for (sums, by_anchor) in self.sums.iter_mut().zip(&mut self.by_anchor) {
                let bases = Square::all().zip(sums[LEVELS * blocks..].chunks_mut(blocks));
                by_anchor.clear();
                by_anchor.extend(bases.map(|(anchor, sums)| {
                    (
                        Contents::empty(),
                        self.network.write_base(anchor, missing, sums),
                    )
                }));
            }
        }
        self.levels.clear();
        self.push_level(root, None);
    }

    #[inline(always)]
    fn push_level(&mut self, position: &Position, played: Option<Played>) {
        self.levels.push(Level {
            mover: !position.side_to_move(),
            played,
            frozen: position.is_frozen(),
            direct: [None; 2],
        });
    }

    /// Follows the move that has just led to `position`.
    #[inline(always)]
    pub(crate) fn push(&mut self, position: &Position, mv: Move, undo: &Undo) {
        let (mover, moved, captured) = (!position.side_to_move(), undo.moved(), undo.captured());
        let held = position
            .hand(mover)
            .count(captured.unwrap_or(moved).unpromoted())
            + u8::from(captured.is_none());
        let freezes = position
            .is_frozen()
            .then_some(position.freezes()[mover] + 1);
        self.push_level(
            position,
            Some(Played {
                mv,
                moved,
                captured,
                held,
                freezes,
            }),
        );
    }

    #[inline(always)]
    pub(crate) fn push_pass(&mut self, position: &Position) {
        self.push_level(position, None);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) {
        self.levels.pop();
    }

    /// The sums of the mover's view and the opponent's for `position`, the last one pushed, and
    /// the difference of their direct terms.
    #[inline(always)]
    pub(super) fn catch_up(&mut self, position: &Position) -> (&T, [&[Block]; 2], Score) {
        let (us, blocks) = (position.side_to_move(), self.network.blocks());
        let mut direct = [0; 2];
        for color in Color::ALL {
            direct[color.index()] = self.update(position, color);
        }
        let start = (self.levels.len() - 1) * blocks;
        let sums = |color: Color| &self.sums[color.index()][start..][..blocks];
        (
            &self.network,
            [sums(us), sums(!us)],
            direct[us.index()] - direct[(!us).index()],
        )
    }

    /// Brings `color`'s sums for the last level up to date, and returns its direct term.
    #[inline(always)]
    fn update(&mut self, position: &Position, color: Color) -> Score {
        let (top, blocks) = (self.levels.len() - 1, self.network.blocks());
        let mut base = top;
        let mut direct = loop {
            let level = &self.levels[base];
            if let Some(direct) = level.direct[color.index()] {
                break direct;
            }
            if base == 0
                || (level.mover == color
                    && self.network.follows_king()
                    && level
                        .played
                        .is_some_and(|played| played.moved == Kind::King))
            {
                return self.update_from_anchor(position, color);
            }
            base -= 1;
        };
        let view = self.network.view(position, color);
        for index in base + 1..top + 1 {
            let (mut added, mut removed) = (Rows::EMPTY, Rows::EMPTY);
            let (before, level) = (&self.levels[index - 1], &self.levels[index]);
            push_changes(view, before, level, [&mut added, &mut removed]);
            let (sums, start) = (&mut self.sums[color.index()], index * blocks);
            direct += self.network.apply(
                view,
                [added.as_slice(), removed.as_slice()],
                sums,
                start - blocks..start,
                start,
            );
            self.levels[index].direct[color.index()] = Some(direct);
        }
        direct
    }

    #[inline(always)]
    fn update_from_anchor(&mut self, position: &Position, color: Color) -> Score {
        let (top, blocks) = (self.levels.len() - 1, self.network.blocks());
        let view = self.network.view(position, color);
        let (contents, direct) = &mut self.by_anchor[color.index()][view.anchor().index()];
        let [added, removed] = view.changes_since(contents, position);
        let (sums, start) = (
            &mut self.sums[color.index()],
            (LEVELS + view.anchor().index()) * blocks,
        );
        *direct += self.network.apply(
            view,
            [added.as_slice(), removed.as_slice()],
            sums,
            start..start + blocks,
            start,
        );
        self.network
            .apply(view, [&[], &[]], sums, start..start + blocks, top * blocks);
        self.levels[top].direct[color.index()] = Some(*direct);
        *direct
    }
}

/// Appends the rows that `level` adds to `before`, and those that it removes. Lists that were
/// returned would be copied, and a wide read of narrow writes stalls the processor.
#[inline(always)]
fn push_changes(
    view: impl Viewpoint,
    before: &Level,
    level: &Level,
    [added, removed]: [&mut Rows<MOST_CHANGED>; 2],
) {
    let us = level.mover;
    if before.frozen {
        view.push_rows(Item::Frozen(us), removed);
    }
    if let Some(Played {
        mv,
        moved,
        captured,
        held,
        freezes,
    }) = level.played
    {
        view.push_rows(
            Item::OnBoard(Piece::new(us, moved.after(mv)), mv.to()),
            added,
        );
        match mv.from() {
            Some(from) => view.push_rows(Item::OnBoard(Piece::new(us, moved), from), removed),
            None => view.push_rows(Item::InHand(Piece::new(us, moved), held), removed),
        }
        if let Some(kind) = captured {
            view.push_rows(Item::OnBoard(Piece::new(!us, kind), mv.to()), removed);
            view.push_rows(Item::InHand(Piece::new(us, kind), held), added);
        }
        if let Some(count) = freezes {
            view.push_rows(Item::Freeze(us, count), removed);
            view.push_rows(Item::Frozen(!us), added);
        }
    }
}
