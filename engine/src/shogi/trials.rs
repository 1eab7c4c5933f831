//! Noting how the moves that the prior ordered have fared, so that it can learn from them.

use super::doubt::{Candidate, ONE};
use super::{Action, ShogiSearch};
use crate::prior::{Prior, Scene, Trial};
use crate::search::{Node, score};

pub(super) struct Trials {
    all: Vec<Trial>,
    /// For each ply, the move that was last searched there and its trial, if it has one.
    open: Vec<Option<(Action, usize)>>,
}

impl Trials {
    /// Ends the node at `ply`, at which `best` beat alpha.
    #[cold]
    pub(super) fn conclude(&mut self, ply: usize, best: Option<Action>) {
        if let Some((action, index)) = self.open[ply].take() {
            self.all[index].refuted = best == Some(action);
        }
    }
}

impl ShogiSearch {
    /// Orders moves by `prior` from now on, and notes their trials.
    pub(crate) fn begin_trials(&mut self, prior: &Prior) {
        self.prior = prior.clone();
        self.trials = Some(Trials {
            all: Vec::new(),
            open: vec![None; score::MAX_PLY],
        });
    }

    /// Goes back to the built-in prior, and returns the trials.
    pub(crate) fn end_trials(&mut self) -> Vec<Trial> {
        self.prior = Prior::built_in();
        self.trials
            .take()
            .map_or_else(Vec::new, |trials| trials.all)
    }

    #[cold]
    pub(super) fn note_trial(
        &mut self,
        node: &Node<Action>,
        action: Action,
        candidate: Candidate,
        doubt: i32,
    ) {
        let last = self.last_destination();
        let Some(trials) = &mut self.trials else {
            return;
        };
        trials.open[node.ply] = None;
        // At any other node, the first move to beat alpha does not end the search.
        let is_plain = !node.is_pv && !node.vetoed && node.excluded.is_none();
        if is_plain
            && candidate.stage.is_by_prior()
            && let Some(kind) = self.position.moved_kind(action.mv())
        {
            let mut trial = Trial {
                weights: Vec::new(),
                doubt: doubt as f32 / ONE as f32,
                depth: node.depth,
                circumstances: [
                    node.expects_cutoff,
                    self.position.in_check(),
                    candidate.checks,
                    action.freezes(),
                ],
                refuted: false,
            };
            let coverage = &self.frames[node.ply].coverage;
            Scene::with_coverage(&self.position, coverage, last, action.freezes()).weights(
                action.mv(),
                kind,
                |index| trial.weights.push(index),
            );
            trials.open[node.ply] = Some((action, trials.all.len()));
            trials.all.push(trial);
        }
    }
}
