//! The network's sums along the line being searched, brought up to date only when needed.

use std::sync::Arc;

use super::features::{Item, Rows, View};
use super::{Block, Network};
use crate::search::{Score, score};
use crate::{Color, Kind, Move, Piece, Position, Undo, cpu};

/// A turn adds at most five rows and removes at most six; a row that is not wanted needs one more place.
const MOST_CHANGED: usize = 8;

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

pub(crate) struct Accumulators {
    network: Arc<Network>,
    levels: Vec<Level>,
    /// By view, then level, then block.
    sums: [Vec<Block>; 2],
}

impl Accumulators {
    pub(crate) fn new(network: Arc<Network>) -> Self {
        let levels = score::MAX_PLY + 2;
        Self {
            levels: Vec::with_capacity(levels),
            sums: Color::ALL.map(|_| vec![Block::ZERO; levels * network.blocks]),
            network,
        }
    }

    pub(crate) fn start(&mut self, root: &Position) {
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

    /// The score of `position`, the last one pushed, for its side to move.
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        cpu::fast(
            #[inline(always)]
            || {
                let us = position.side_to_move();
                let mut direct = [0; 2];
                for color in Color::ALL {
                    direct[color.index()] = self.update(position, color);
                }
                let start = (self.levels.len() - 1) * self.network.blocks;
                let sums = |color: Color| &self.sums[color.index()][start..];
                self.network.output(
                    position,
                    sums(us),
                    sums(!us),
                    direct[us.index()] - direct[(!us).index()],
                )
            },
        )
    }

    /// Brings `color`'s sums for the last level up to date, and returns its direct term.
    #[inline(always)]
    fn update(&mut self, position: &Position, color: Color) -> Score {
        let (top, blocks) = (self.levels.len() - 1, self.network.blocks);
        let mut base = top;
        let mut direct = loop {
            let level = &self.levels[base];
            if let Some(direct) = level.direct[color.index()] {
                break direct;
            }
            if base == 0
                || (level.mover == color
                    && level
                        .played
                        .is_some_and(|played| played.moved == Kind::King))
            {
                let direct = self.network.refresh(
                    position,
                    color,
                    &mut self.sums[color.index()][top * blocks..][..blocks],
                );
                self.levels[top].direct[color.index()] = Some(direct);
                return direct;
            }
            base -= 1;
        };
        let view = View::new(position, color);
        for index in base + 1..top + 1 {
            let (added, removed) = changes(view, &self.levels[index - 1], &self.levels[index]);
            let sums = &mut self.sums[color.index()][(index - 1) * blocks..];
            for block in 0..blocks {
                let mut total = sums[block];
                for &row in added.as_slice() {
                    total.add(self.network.block(row, block));
                }
                for &row in removed.as_slice() {
                    total.subtract(self.network.block(row, block));
                }
                sums[blocks + block] = total;
            }
            direct += self.network.direct_sum(added.as_slice())
                - self.network.direct_sum(removed.as_slice());
            self.levels[index].direct[color.index()] = Some(direct);
        }
        direct
    }
}

/// The rows that `level` adds to `before`, and those that it removes.
#[inline(always)]
fn changes(view: View, before: &Level, level: &Level) -> (Rows<MOST_CHANGED>, Rows<MOST_CHANGED>) {
    let (mut added, mut removed) = (Rows::EMPTY, Rows::EMPTY);
    let us = level.mover;
    if before.frozen {
        view.push_rows(Item::Frozen(us), &mut removed);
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
            &mut added,
        );
        match mv.from() {
            Some(from) => view.push_rows(Item::OnBoard(Piece::new(us, moved), from), &mut removed),
            None => view.push_rows(Item::InHand(Piece::new(us, moved), held), &mut removed),
        }
        if let Some(kind) = captured {
            view.push_rows(Item::OnBoard(Piece::new(!us, kind), mv.to()), &mut removed);
            view.push_rows(Item::InHand(Piece::new(us, kind), held), &mut added);
        }
        if let Some(count) = freezes {
            view.push_rows(Item::Freeze(us, count), &mut removed);
            view.push_rows(Item::Frozen(!us), &mut added);
        }
    }
    (added, removed)
}
