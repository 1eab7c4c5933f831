//! The moves among which the prior chooses, each as the indices of its weights.

use tsurara_engine::prior::Scene;
use tsurara_engine::{MoveList, Position, Selection, Square};

#[derive(Default)]
pub(super) struct Rivals {
    /// One move's after another's.
    indices: Vec<usize>,
    /// Where each move's indices end.
    ends: Vec<usize>,
}

impl Rivals {
    /// Appends and returns the quiet moves of `position`, or all its moves if they are `freezing`.
    /// The move before went to `last`.
    pub(super) fn add(
        &mut self,
        position: &Position,
        last: Option<Square>,
        freezing: bool,
    ) -> MoveList {
        let selection = match freezing {
            true => Selection::All,
            false => Selection::Quiets,
        };
        let mut moves = MoveList::new();
        position.generate(selection, &mut moves);
        let scene = Scene::new(position, last, freezing);
        for &mv in moves.iter() {
            let kind = position.moved_kind(mv).expect("a legal move has its piece");
            scene.weights(mv, kind, |index| self.indices.push(index));
            self.ends.push(self.indices.len());
        }
        moves
    }

    pub(super) fn clear(&mut self) {
        self.indices.clear();
        self.ends.clear();
    }

    pub(super) fn count(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[usize]> + Clone {
        (self.ends.iter()).scan(0, |start, &end| {
            Some(&self.indices[std::mem::replace(start, end)..end])
        })
    }
}
