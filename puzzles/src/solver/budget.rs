//! Counting nodes and noticing when a search must end.

use std::time::Instant;

use super::Limits;

/// The clock and the stop flag are read once in this many nodes: about every 0.1 ms.
const POLL_INTERVAL: u64 = 256;

/// A limit ended the search before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

pub(super) struct Budget {
    nodes: u64,
    next_poll: u64,
    max_nodes: u64,
    deadline: Option<Instant>,
    limits: Limits,
}

impl Budget {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            nodes: 0,
            next_poll: 0,
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            deadline: limits
                .time
                .and_then(|time| Instant::now().checked_add(time)),
            limits: limits.clone(),
        }
    }

    #[inline(always)]
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(super) fn max_nodes(&self) -> u64 {
        self.max_nodes
    }

    pub(super) fn set_max_nodes(&mut self, max_nodes: u64) {
        self.max_nodes = max_nodes;
        self.next_poll = self.nodes;
    }

    /// Pays for one node.
    #[inline(always)]
    pub(super) fn spend(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
            self.next_poll = self.max_nodes.min(self.nodes + POLL_INTERVAL);
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    pub(super) fn poll(&self) -> Result<(), Stopped> {
        let late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        if self.limits.is_stopped() || late || self.nodes >= self.max_nodes {
            return Err(Stopped);
        }
        Ok(())
    }
}
