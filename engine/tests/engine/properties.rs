use proptest::prelude::{ProptestConfig, Strategy, any};
use proptest::test_runner::RngSeed;
use proptest::{collection, proptest, sample};
use tsurara_engine::{Freezes, Game, Kind, Move, MoveList, Position, Selection, Turn, UsiTurn};

use crate::naive;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2021),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Random games with freezes, from quiet, crowded, handicap and kingless starts.
pub fn games(longest: usize) -> impl Strategy<Value = Game> {
    let starts = sample::select(vec![
        "startpos",
        "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1",
        "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1",
        "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1",
        "3g1n1l1/2p1g1r2/5k2S/4p1N+R1/3+p5/7N1/B8/9/9 b 2GSNb2s3l15p 1",
        "7nk/9/7G1/9/9/9/1g7/9/KN7 b RBL3Prbl3p 1",
    ]);
    (
        starts,
        0..6_u8,
        0..6_u8,
        collection::vec(any::<(u16, u8)>(), 0..longest),
    )
        .prop_map(|(start, sente, gote, picks)| {
            let mut game = Game::new(
                start
                    .parse::<Position>()
                    .unwrap()
                    .with_freezes(Freezes { sente, gote }),
            );
            for (pick, freeze) in picks {
                let moves = game.position().legal_moves();
                if moves.is_empty() {
                    break;
                }
                let freeze =
                    Kind::from_index(freeze.into()).filter(|_| game.position().can_freeze());
                game.try_play(Turn {
                    mv: moves[usize::from(pick) % moves.len()],
                    freeze,
                })
                .unwrap();
            }
            game
        })
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn selected(position: &Position, selection: Selection) -> Vec<Move> {
    let mut list = MoveList::new();
    position.generate(selection, &mut list);
    sorted(&list)
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn the_generator_equals_the_naive_one(game in games(150)) {
        let position = game.position();
        let expected = sorted(naive::legal_turns(&position.to_setup()));
        assert_eq!(sorted(position.legal_turns()), expected);
        assert_eq!(position.has_legal_turn(), !expected.is_empty());
        for mv in (0..=u16::MAX).filter_map(Move::from_bits) {
            for turn in [mv.into(), mv.freezing(Kind::Rook)] {
                assert_eq!(position.check(turn).is_ok(), expected.binary_search(&turn).is_ok(), "{turn}");
            }
        }
    }

    #[test]
    fn selections_are_the_right_subsets(game in games(150)) {
        let (position, setup) = (game.position(), game.position().to_setup());
        let all = selected(position, Selection::All);
        let subset = |keep: &dyn Fn(Move) -> bool| sorted(all.iter().copied().filter(|&mv| keep(mv)));
        let checks = subset(&|mv| naive::in_check(&naive::play(&setup, mv.into()), !setup.side_to_move));
        assert_eq!(selected(position, Selection::Checks), checks);
        assert_eq!(subset(&|mv| position.gives_check(mv)), checks);
        assert_eq!(selected(position, Selection::Captures), subset(&|mv| position.piece_at(mv.to()).is_some()));
        assert_eq!(selected(position, Selection::Quiets), subset(&|mv| position.piece_at(mv.to()).is_none()));
        for kind in Kind::ALL {
            assert_eq!(position.movable_kinds().has(kind), all.iter().any(|&mv| position.moved_kind(mv) == Some(kind)));
        }
    }

    #[test]
    fn playing_equals_building_afresh_and_undo_restores(game in games(150)) {
        let before = game.position();
        let mut position = before.clone();
        for turn in before.legal_turns().into_iter().step_by(3) {
            let undo = position.play_unchecked(turn);
            // Equality covers the keys, the checkers and the pins.
            assert_eq!(position, Position::from_setup(&naive::play(&before.to_setup(), turn)).unwrap());
            position.undo(&undo);
            assert_eq!(&position, before);
        }
    }

    #[test]
    fn only_the_full_key_sees_freezes(game in games(60), kind in sample::select(Kind::ALL.to_vec())) {
        let base = game.position().clone().with_frozen(None).with_freezes(Freezes { sente: 1, gote: 2 });
        for other in [base.clone().with_frozen(Some(kind)), base.clone().with_freezes(Freezes { sente: 2, gote: 1 })] {
            assert_eq!(other.repetition_key(), base.repetition_key());
            assert_ne!(other.key(), base.key());
        }
    }

    #[test]
    fn text_round_trips(game in games(150)) {
        assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
        assert_eq!(game.to_usi_for_engine().parse::<Game>().unwrap(), game);
        assert_eq!(&game.position().to_string().parse::<Position>().unwrap(), game.position());
        for &turn in game.turns() {
            assert_eq!(turn.to_string().parse::<UsiTurn>().unwrap().turn, turn);
        }
    }

    #[test]
    fn damaged_text_is_refused_or_read_consistently(game in games(20), at: usize, insert in "[zZ+*/0-9a-iKPRk 歩]{0,3}", cut in 0..3_usize) {
        let mut text = game.to_string();
        let at = at % text.len();
        text.replace_range(at..text.len().min(at + cut), &insert);
        if let Ok(read) = text.parse::<Game>() {
            assert_eq!(read.to_string().parse::<Game>().unwrap(), read);
        }
    }
}
