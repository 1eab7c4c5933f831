//! What a game supplies to the search.

use super::score::{self, Bound, Depth, Score};

/// A move that fits the transposition table.
pub trait PackedMove: Copy + Eq + Send {
    /// The move as a number other than 0.
    fn pack(self) -> u16;

    /// The move that [`PackedMove::pack`] gave. The number is never 0.
    fn unpack(bits: u16) -> Option<Self>;
}

impl PackedMove for u16 {
    #[inline(always)]
    fn pack(self) -> u16 {
        self
    }

    #[inline(always)]
    fn unpack(bits: u16) -> Option<Self> {
        Some(bits)
    }
}

/// A set of moves that a veto strikes out together. In Freeze Shogi, a kind of piece.
pub type Group = u8;

/// The result of an earlier search of a position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stored {
    /// Its score.
    pub score: Score,
    /// What the score proves.
    pub bound: Bound,
    /// Its depth.
    pub depth: Depth,
}

impl Stored {
    /// Whether this tells on which side of `threshold` the true score lies.
    #[inline(always)]
    pub fn settles(&self, threshold: Score) -> bool {
        self.bound
            != if self.score >= threshold {
                Bound::Upper
            } else {
                Bound::Lower
            }
    }
}

/// The state of the search at one position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Node<M> {
    /// The distance from the root, below [`score::MAX_PLY`].
    pub ply: usize,
    /// The plies left to search; 0 or less in quiescence.
    pub depth: Depth,
    /// The score that a move must beat to matter.
    pub alpha: Score,
    /// The score that ends the search of this node.
    pub beta: Score,
    /// Whether the node is searched with an open window.
    pub is_pv: bool,
    /// Whether the node has been on a principal variation.
    pub was_pv: bool,
    /// Whether the node is expected to reach `beta`.
    pub expects_cutoff: bool,
    /// Whether the opponent will strike out one group of this node's moves.
    pub vetoed: bool,
    /// The static evaluation, where one was made.
    pub eval: Option<Score>,
    /// The table's result for this position.
    pub stored: Option<Stored>,
    /// Moves to try first, from the table: check that they are legal. Only a vetoed node has two.
    pub tt_moves: [Option<M>; 2],
    /// The move that is left out while the search tests whether it is singular.
    pub excluded: Option<M>,
    /// How many moves have been searched.
    pub tried: u32,
    /// The best score so far that no veto can take away. While it is a loss, prune nothing.
    pub value: Score,
    /// Once the moves are searched: the one that beat alpha only to be struck out.
    pub struck: Option<M>,
}

impl<M: Copy> Node<M> {
    /// The table move that gave the stored score. At a vetoed node the first was struck out.
    #[inline(always)]
    pub fn deciding_move(&self) -> Option<M> {
        self.tt_moves[usize::from(self.vetoed)]
    }
}

/// What to do at a node before any move is searched. None of these may rest on a move: a veto
/// could strike it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pruning {
    /// Search the moves.
    None,
    /// Return this score.
    Cutoff(Score),
    /// Return the result of quiescence if it fails low.
    Razor,
    /// Pass, search to this depth, and return if even that reaches beta.
    NullMove(Depth),
}

/// How to search one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// Plies added to the depth.
    pub extension: Depth,
    /// Plies taken off for a first try. The move is searched again if it beats alpha.
    pub reduction: Depth,
}

/// A test of whether [`Node::deciding_move`] is much better than every other move.
#[derive(Clone, Copy, Debug)]
pub struct Singular {
    /// The table move is extended if no other move reaches this score.
    pub threshold: Score,
    /// Off the principal variation, it is extended twice if they fall short by more than this.
    pub double_margin: Score,
    /// And three times if by more than this.
    pub triple_margin: Score,
    /// The plies that it loses if another move does reach `threshold`.
    pub reduction: Depth,
    /// The depth of the test.
    pub depth: Depth,
}

/// A two-player, zero-sum game in which the players move in turn; a pass is a move.
///
/// # Vetoes
/// A move may let its player strike out one [`Group`] of the opponent's replies. If a reply's
/// value does not depend on which other group was struck, all the choices collapse into one
/// *vetoed* node, whose value is the best reply outside the group of the best reply.
pub trait SearchGame: Send {
    /// A move.
    type Move: PackedMove;

    /// Half the width of the first aspiration window.
    const ASPIRATION: Score = 30;
    /// Whether the search goes on below depth 0, with the moves that the game gives there.
    const QUIESCES: bool = false;
    /// Whether inner nodes get a static evaluation in [`Node::eval`].
    const EVALUATES_INNER_NODES: bool = false;

    /// A well-mixed hash of the position, including the side to move.
    fn key(&self) -> u64;

    /// The key after `mv`, if that is cheap to tell. The table can then be fetched from memory
    /// while the move is made.
    fn key_after(&self, _mv: Self::Move) -> Option<u64> {
        None
    }

    /// The static evaluation for the side to move, within ±[`score::MAX_EVAL`].
    fn evaluate(&mut self) -> Score;

    /// Plays a move that this game has supplied.
    fn make(&mut self, mv: Self::Move);

    /// Takes back `mv`, the last move made.
    fn unmake(&mut self, mv: Self::Move);

    /// The moves to choose among at the root, best first.
    fn root_moves(&mut self) -> Vec<Self::Move>;

    /// By how much `mv` must beat the best root move so far to replace it, unless that is proved
    /// to win or to lose.
    fn root_margin(&self, _mv: Self::Move) -> Score {
        0
    }

    /// Prepares the moves of a node. Keep one list for each ply, so that nothing is allocated.
    fn begin_moves(&mut self, node: &Node<Self::Move>);

    /// Follows [`SearchGame::begin_moves`] above quiescence. The game may decide to leave out a
    /// whole class of moves, and then returns the most that they are worth: at most alpha.
    fn narrow_moves(&mut self, _node: &Node<Self::Move>) -> Option<Score> {
        None
    }

    /// The node's next legal move, best first.
    fn next_move(&mut self, node: &Node<Self::Move>) -> Option<Self::Move>;

    /// The score if the game is over, or its result is known, `ply` plies from the root.
    /// Never asked of the root.
    fn terminal(&mut self, _ply: usize) -> Option<Score> {
        None
    }

    /// The score of a position in which there is no move.
    fn without_moves(&mut self, ply: usize) -> Score {
        score::loss_in(ply)
    }

    /// Whether the side to move faces a threat that it must answer, such as a check. It is then
    /// not evaluated, and in quiescence the game must give every answer.
    fn must_answer(&self) -> bool {
        false
    }

    /// A move outside the group `struck` that wins at once, if one is cheap to find.
    fn immediate_win(&mut self, _struck: Option<Group>) -> Option<Self::Move> {
        None
    }

    /// Sees a node before its moves. It may adjust the node's `eval`, and its `depth`, which
    /// must stay at least 1. In quiescence the answer is ignored.
    fn prune_node(&mut self, _node: &mut Node<Self::Move>) -> Pruning {
        Pruning::None
    }

    /// Gives the move to the opponent. Needed only for [`Pruning::NullMove`].
    fn pass(&mut self) {}

    /// Takes back [`SearchGame::pass`].
    fn unpass(&mut self) {}

    /// Asks for a singular test of [`Node::deciding_move`].
    fn singular(&self, _node: &Node<Self::Move>) -> Option<Singular> {
        None
    }

    /// How to search `mv`, or none to prune it. At the root the search prunes nothing.
    fn plan(&mut self, _node: &Node<Self::Move>, _mv: Self::Move) -> Option<Plan> {
        Some(Plan::default())
    }

    /// Sees a node after its moves, with the one that raised it above alpha, to update move ordering.
    fn update_histories(&mut self, _node: &Node<Self::Move>, _best: Option<Self::Move>) {}

    /// The bound to claim for a node whose `value` has reached beta: from beta up to that value.
    fn temper(&self, node: &Node<Self::Move>) -> Score {
        node.value
    }

    /// The most plies that the root gives up, one for each fail high in a row, to settle a rising
    /// score sooner.
    fn fail_high_reduction(&self) -> Depth {
        0
    }

    /// Whether the last move left a veto open.
    fn is_vetoed(&self) -> bool {
        false
    }

    /// The group of `mv` if this node is vetoed, and otherwise none.
    fn veto_group(&self, _mv: Self::Move) -> Option<Group> {
        None
    }

    /// `mv` as it is reported, given the group that its veto strikes. The group is none if the
    /// search did not need to choose. Called while `mv` is made.
    fn name_veto(&self, mv: Self::Move, _struck: Option<Group>) -> Self::Move {
        mv
    }
}
