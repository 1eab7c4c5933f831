use super::{Action, Manner, ShogiSearch};
use crate::search::{Control, Group, Limits, Node, Report, Score, SearchGame, Searcher, score};
use crate::{Evaluation, Game, Kind, Move, MoveList, Position, Restrictions, Turn};

/// Shogi with every pruning hook off. It expands freezes into fourteen children if `naive`.
struct Unpruned {
    inner: ShogiSearch,
    naive: bool,
    pending: Vec<Vec<Action>>,
}

impl Unpruned {
    fn actions(&mut self) -> Vec<Action> {
        if self.naive {
            self.inner
                .position
                .legal_turns()
                .into_iter()
                .map(Action::from)
                .collect()
        } else {
            self.inner.root_moves()
        }
    }
}

impl SearchGame for Unpruned {
    type Move = Action;

    fn key(&self) -> u64 {
        self.inner.key()
    }

    fn evaluate(&mut self) -> Score {
        self.inner.evaluate()
    }

    fn make(&mut self, action: Action) {
        self.inner.make(action);
    }

    fn unmake(&mut self, action: Action) {
        self.inner.unmake(action);
    }

    fn root_moves(&mut self) -> Vec<Action> {
        self.actions()
    }

    fn begin_moves(&mut self, node: &Node<Action>) {
        self.pending[node.ply] = self.actions();
        self.pending[node.ply].reverse();
    }

    fn next_move(&mut self, node: &Node<Action>) -> Option<Action> {
        self.pending[node.ply].pop()
    }

    fn is_vetoed(&self) -> bool {
        self.inner.is_vetoed()
    }

    fn veto_group(&self, action: Action) -> Option<Group> {
        self.inner.veto_group(action)
    }

    fn name_veto(&self, action: Action, struck: Option<Group>) -> Action {
        self.inner.name_veto(action, struck)
    }
}

fn search_unpruned(position: &Position, depth: i32, naive: bool) -> Report<Turn> {
    let mut inner = ShogiSearch::new(&Evaluation::Handwritten);
    inner.start(
        &Game::new(position.clone()),
        &Restrictions::default(),
        &Manner::default(),
    );
    let mut games = [Unpruned {
        inner,
        naive,
        pending: vec![Vec::new(); score::MAX_PLY],
    }];
    Searcher::new(4)
        .unwrap()
        .search(&mut games, &Limits::depth(depth), &Control::new(), |_| {})
        .map(Action::turn)
}

fn sample_positions() -> impl Iterator<Item = Position> {
    let rows = include_str!("../../tests/data/freeze-mates.tsv")
        .lines()
        .skip(1);
    rows.map(|row| row.split('\t').next().unwrap().parse().unwrap())
}

#[test]
fn the_collapse_equals_fourteen_children() {
    let deep = [
        "startpos z1Z1",
        "4k4/3s1g3/4p4/9/2b1P4/9/4R4/5S3/4K4 b - 1 z2Z2",
        "7nk/9/7G1/9/9/9/9/1s7/K8 b P 1 z1Z2",
    ];
    let cases = sample_positions()
        .step_by(8)
        .map(|position| (position, 3))
        .chain(deep.map(|sfen| (sfen.parse().unwrap(), 4)));
    let (mut freezes, mut collapsed_nodes, mut naive_nodes) = (0, 0, 0);
    for (position, depth) in cases {
        let (collapsed, naive) = (
            search_unpruned(&position, depth, false),
            search_unpruned(&position, depth, true),
        );
        assert_eq!(collapsed.score(), naive.score(), "{position}");
        (collapsed_nodes, naive_nodes) =
            (collapsed_nodes + collapsed.nodes, naive_nodes + naive.nodes);

        // The kinds that were named must make the line legal and give the same value.
        let line = &collapsed.lines[0];
        let mut after = position.after(line.moves[0]).unwrap();
        if !score::is_decided(line.score) {
            assert_eq!(
                search_unpruned(&after, depth - 1, true).score(),
                Some(-line.score),
                "{position}"
            );
        }
        line.moves[1..]
            .iter()
            .for_each(|&turn| assert!(after.try_play(turn).is_ok(), "{position}"));
        freezes += line
            .moves
            .iter()
            .filter(|turn| turn.freeze.is_some())
            .count();
    }
    assert!(freezes >= 5, "too few of the lines freeze: {freezes}");
    assert!(collapsed_nodes * 5 < naive_nodes);
}

fn mates(position: &Position, turn: Turn) -> bool {
    position
        .after(turn)
        .is_ok_and(|next| !next.has_legal_turn())
}

#[test]
fn mate_in_one_is_always_real_and_seldom_missed() {
    let (mut found, mut existing) = (0, 0);
    for parent in sample_positions() {
        for mv in parent.legal_moves().into_iter().step_by(3) {
            let position = parent.after_unchecked(mv.into());
            for mut position in [
                position.clone(),
                position.clone().with_frozen(Some(Kind::Gold)),
                position.with_freezes(crate::Freezes::NONE),
            ] {
                if position.in_check() {
                    continue;
                }
                let mate = position.mate_in_one(&position.coverage(), None, &mut MoveList::new());
                assert!(mate.is_none_or(|turn| mates(&position, turn)), "{position}");
                found += u32::from(mate.is_some());
                existing += u32::from(
                    position
                        .legal_turns()
                        .into_iter()
                        .any(|turn| position.gives_check(turn.mv) && mates(&position, turn)),
                );
            }
        }
    }
    assert!(
        existing > 300 && found * 100 >= existing * 90,
        "{found} of {existing}"
    );
}

/// Records the moves that the real picker gives at the first node below the root.
struct PickerProbe(ShogiSearch, usize);

impl SearchGame for PickerProbe {
    type Move = Action;

    fn key(&self) -> u64 {
        self.0.key()
    }

    fn evaluate(&mut self) -> Score {
        0
    }

    fn make(&mut self, action: Action) {
        self.0.make(action);
    }

    fn unmake(&mut self, action: Action) {
        self.0.unmake(action);
    }

    fn root_moves(&mut self) -> Vec<Action> {
        self.0.root_moves()
    }

    fn begin_moves(&mut self, node: &Node<Action>) {
        let mut expected = self.0.root_moves();
        let declines = |action: &&Action| {
            let (mv, position) = (action.mv(), &self.0.position);
            !mv.promotes()
                && position.moved_kind(mv) == Some(Kind::Rook)
                && (mv.from()).is_some_and(|from| {
                    position
                        .check(Move::promotion(from, mv.to()).into())
                        .is_ok()
                })
        };
        self.1 += expected
            .iter()
            .filter(declines)
            .filter(|action| action.freezes())
            .count();
        let stray = Action::freezing(Move::drop(Kind::Rook, crate::Square::new(5, 5).unwrap()));
        let mut node = *node;
        node.tt_moves = [expected.last().copied(), Some(stray)];
        self.0.frames[node.ply].killers =
            [expected.get(expected.len() / 3).copied(), node.tt_moves[0]];
        self.0.begin_moves(&node);
        while let Some(action) = self.0.next_move(&node) {
            let index = expected
                .iter()
                .position(|&legal| legal == action)
                .expect("a legal move, given once");
            expected.swap_remove(index);
        }
        assert_eq!(expected, [], "{}", self.0.position);
    }

    fn next_move(&mut self, _: &Node<Action>) -> Option<Action> {
        None
    }
}

#[test]
fn a_side_that_is_losing_is_given_every_move_once() {
    let mut probe = [PickerProbe(ShogiSearch::new(&Evaluation::Handwritten), 0)];
    let mut searcher = Searcher::new(1).unwrap();
    for position in sample_positions() {
        probe[0].0.start(
            &Game::new(position),
            &Restrictions::default(),
            &Manner::default(),
        );
        searcher.search(&mut probe, &Limits::depth(2), &Control::new(), |_| {});
    }
    assert!(
        probe[0].1 > 0,
        "the probe never saw a rook decline its promotion"
    );
}

#[test]
fn only_a_move_that_stands_can_raise_the_correction() {
    let game: Game = "startpos z3Z3".parse().unwrap();
    let correction_after = |stands: bool| {
        let mut search = ShogiSearch::new(&Evaluation::BuiltIn);
        search.start(&game, &Restrictions::default(), &Manner::default());
        let quiet = Some(search.root_moves()[0]);
        let node = Node {
            ply: 0,
            depth: 4,
            alpha: 400,
            beta: 401,
            is_pv: false,
            was_pv: false,
            expects_cutoff: false,
            vetoed: true,
            eval: Some(0),
            stored: None,
            tt_moves: [None; 2],
            excluded: None,
            tried: 2,
            value: if stands { 500 } else { 300 },
            struck: quiet,
        };
        search.update_histories(&node, quiet.filter(|_| stands));
        search.histories[0]
            .correction
            .get(search.frames[0].slots, search.constants.correction_weight)
    };
    assert_eq!(correction_after(false), 0);
    assert!(correction_after(true) > 0);
}
