//! Finding out what is known of a child: from the path, from the table, or else by a guess.

use tsurara_engine::{Position, Square};

use super::estimate::{self, Surroundings};
use super::node::{Child, Numbers, Role};
use super::path::{Path, Recurrence, Reliance};
use super::search::{Frame, Search};
use super::stock::{ANY_SPAN, Field, Stock};
use super::table::{Probe, Table};

/// Where knowledge of a child comes from.
pub(super) struct Sources<'a> {
    pub(super) table: &'a Table,
    pub(super) path: &'a Path,
    /// The position before the move.
    pub(super) position: &'a Position,
}

/// What the look-ups of one node's children share.
pub(super) struct Scan {
    king: Square,
    too_deep: bool,
    surroundings: Option<Surroundings>,
    /// Some child has been searched nearer the root, which is the sign of a cycle.
    pub(super) cyclic: bool,
}

impl Scan {
    #[inline(always)]
    pub(super) fn new(search: &Search, king: Square) -> Self {
        Self {
            king,
            too_deep: search.is_too_deep(),
            surroundings: None,
            cyclic: false,
        }
    }

    /// The numbers of `child`. If they decide it, it gets the stock and reliance of that result.
    #[inline(always)]
    pub(super) fn look_up(
        &mut self,
        sources: &Sources,
        frame: &Frame,
        child: &mut Child,
    ) -> Numbers {
        let recurrence = sources.path.recurrence(child.board, child.key, child.stock);
        child.stock = recurrence.restrict(child.stock);
        if let Recurrence::Fourth(reliance) = recurrence {
            return refute(child, reliance);
        } else if child.stock.span() == 0 && !child.dismissible {
            child.stock = Stock::MOST.with(Field::SPAN, 0);
            return Numbers::DISPROVED;
        }
        match (sources.table.probe(child.key, child.stock), recurrence) {
            (Probe::Proved(stock), _) => {
                child.stock = stock;
                Numbers::PROVED
            }
            (Probe::Disproved(stock), _) => {
                child.stock = stock;
                Numbers::DISPROVED
            }
            (_, Recurrence::Pointless(reliance)) => refute(child, reliance),
            _ if self.too_deep => refute(child, Reliance::abandoned(frame.depth)),
            (
                Probe::Seen {
                    numbers,
                    depth,
                    looped,
                },
                _,
            ) => {
                if looped && let Some(reliance) = sources.path.recall(child.key, child.stock) {
                    child.reliance = reliance;
                    return Numbers::DISPROVED;
                }
                self.cyclic |= depth < frame.depth;
                numbers
            }
            (Probe::New(floor), _) => {
                child.fresh = true;
                let guess = self.guess(sources.position, frame.role, child);
                Numbers {
                    proof: guess.proof.max(floor.proof),
                    disproof: guess.disproof.max(floor.disproof),
                }
            }
        }
    }

    #[inline(always)]
    fn guess(&mut self, position: &Position, role: Role, child: &Child) -> Numbers {
        match (role, &mut self.surroundings) {
            (Role::Defender, _) => estimate::evasion(position, child, self.king),
            (Role::Attacker, Some(surroundings)) => surroundings.check(position, child),
            (Role::Attacker, empty) => empty
                .insert(Surroundings::new(position, self.king))
                .check(position, child),
        }
    }
}

/// Disproves `child` by a repetition, which more plies would not mend.
#[inline(always)]
fn refute(child: &mut Child, reliance: Reliance) -> Numbers {
    child.reliance = reliance;
    child.stock = child.stock.with(Field::SPAN, ANY_SPAN);
    Numbers::DISPROVED
}
