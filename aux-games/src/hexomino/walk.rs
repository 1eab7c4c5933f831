//! The exhaustive depth-first walk.

use std::ops::ControlFlow;

use super::board::Board;
use super::items::Items;
use super::node::{Next, Node};

/// Nodes between two reports of progress: a few milliseconds at most.
const BATCH: u64 = 1024;

/// Is told what a walk finds, and may end it.
pub(super) trait Visitor {
    fn packing(&mut self, placements: &[Items]) -> ControlFlow<()>;
    /// Another `nodes` nodes were visited.
    fn progress(&mut self, nodes: u64) -> ControlFlow<()>;
}

pub(super) fn go_on_if(condition: bool) -> ControlFlow<()> {
    if condition {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

/// Visits every packing that starts with `path`, a line of choices from `root`.
pub(super) fn walk(
    board: &Board,
    root: &Node,
    path: &[Items],
    visitor: &mut impl Visitor,
) -> ControlFlow<()> {
    let start = root.child(board, Items::union(path));
    let mut below = vec![Node::default(); board.shapes.len()];
    let mut walk = Walk {
        board,
        visitor,
        path: path.to_vec(),
        unreported: 0,
    };
    let flow = walk.visit(&start, &mut below);
    // A limit that falls with the very last nodes has cut nothing off.
    let _ = walk.visitor.progress(walk.unreported);
    flow
}

struct Walk<'a, V> {
    board: &'a Board,
    visitor: &'a mut V,
    path: Vec<Items>,
    unreported: u64,
}

impl<V: Visitor> Walk<'_, V> {
    fn visit(&mut self, node: &Node, below: &mut [Node]) -> ControlFlow<()> {
        if node.next == Next::Solved {
            return self.visitor.packing(&self.path);
        }
        if self.unreported >= BATCH {
            self.visitor
                .progress(std::mem::take(&mut self.unreported))?;
        }
        let (child, below) = (below.split_first_mut()).expect("there is a level for each piece");
        for placement in node.choices() {
            self.unreported += 1;
            child.descend(self.board, node, placement);
            if child.next != Next::Backtrack {
                self.path.push(placement);
                self.visit(child, below)?;
                self.path.pop();
            }
        }
        ControlFlow::Continue(())
    }
}

/// Cuts the tree into at least `wanted` subtrees, where it has that many. Returns the path to
/// each, and the nodes visited on the way.
pub(super) fn split(board: &Board, root: &Node, wanted: usize) -> (Vec<Vec<Items>>, u64) {
    let (mut node, mut child) = (Node::default(), Node::default());
    let (mut paths, mut visited) = (vec![Vec::new()], 0);
    while !paths.is_empty() && paths.len() < wanted {
        let mut longer = Vec::new();
        for path in &paths {
            node.descend(board, root, Items::union(path));
            if node.next == Next::Solved {
                return (paths, visited);
            }
            for placement in node.choices() {
                visited += 1;
                child.descend(board, &node, placement);
                if child.next != Next::Backtrack {
                    longer.push([&path[..], &[placement]].concat());
                }
            }
        }
        paths = longer;
    }
    (paths, visited)
}
