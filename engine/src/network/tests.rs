use std::sync::Arc;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::training::{ROWS, Weights, rows_of_version};
use super::{Accumulators, Network, NetworkError, Transformer};
use crate::{Color, Freezes, Kind, Piece, Position, Square};

fn rng() -> TestRng {
    TestRng::deterministic_rng(RngAlgorithm::ChaCha)
}

fn random_network(width: usize) -> Network {
    let (mut weights, mut rng) = (Weights::zero(width).unwrap(), rng());
    for (values, size) in [
        (&mut weights.rows, 0.2),
        (&mut weights.direct, 1.0),
        (&mut weights.outputs, 2.0),
        (&mut weights.biases, 1.0),
    ] {
        values.fill_with(|| (rng.next_u32() as f32 / u32::MAX as f32 * 2.0 - 1.0) * size);
    }
    weights.quantise()
}

/// The same position with the players' roles swapped and left and right exchanged.
fn twin(position: &Position) -> Position {
    let (setup, mut twin) = (position.to_setup(), position.to_setup());
    for square in Square::all() {
        let opposite = Square::new(square.file(), 10 - square.rank()).unwrap();
        twin.board[opposite.index()] =
            setup.board[square.index()].map(|piece| Piece::new(!piece.color, piece.kind));
    }
    twin.hands.reverse();
    twin.side_to_move = !setup.side_to_move;
    twin.freezes = Freezes {
        sente: setup.freezes.gote,
        gote: setup.freezes.sente,
    };
    Position::from_setup(&twin).unwrap()
}

/// Moves, passes and takes back at random, with `accumulators` following, and calls `visit` at
/// about every other step, so that they often have several levels to catch up on.
pub(super) fn wander<T: Transformer>(
    start: &str,
    steps: usize,
    accumulators: &mut Accumulators<T>,
    mut visit: impl FnMut(&mut Accumulators<T>, &Position),
) {
    let (mut rng, mut line) = (rng(), Vec::new());
    let mut position: Position = start.parse().unwrap();
    accumulators.start(&position);
    for _ in 0..steps {
        let (moves, dice) = (position.legal_moves(), rng.next_u32() as usize);
        if moves.is_empty() || line.len() == 100 || (dice.is_multiple_of(3) && !line.is_empty()) {
            for step in line
                .drain(line.len().saturating_sub(1 + dice % 5 / 4)..)
                .rev()
            {
                match step {
                    Ok(undo) => position.undo(&undo),
                    Err(undo) => position.undo_pass(&undo),
                }
                accumulators.pop();
            }
        } else if dice.is_multiple_of(17) && !position.in_check() {
            line.push(Err(position.pass()));
            accumulators.push_pass(&position);
        } else {
            let mv = moves[(dice >> 8) % moves.len()];
            let freezes = position.can_freeze() && dice.is_multiple_of(7);
            let undo = position.play_unchecked(if freezes {
                mv.freezing(Kind::Pawn)
            } else {
                mv.into()
            });
            accumulators.push(&position, mv, &undo);
            line.push(Ok(undo));
        }
        if rng.next_u32().is_multiple_of(2) {
            visit(accumulators, &position);
        }
    }
}

#[test]
fn incremental_fast_and_portable_evaluations_agree_bit_for_bit() {
    let mut mirrored = 0;
    for (width, start) in [
        (128, "startpos z5Z4"),
        (
            256,
            "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1 zG z3Z3",
        ),
        (128, "4k4/9/9/9/9/9/9/9/9 b 2R2B4G4S4N4L18P 1 z1Z1"),
    ] {
        let network = Arc::new(random_network(width));
        let mut accumulators = Accumulators::new(Arc::clone(&network));
        wander(start, 6000, &mut accumulators, |accumulators, position| {
            // Called outside `cpu::fast`, this is the portable twin.
            let (expected, coverage) = (network.evaluate_afresh(position), position.coverage());
            assert_eq!(
                accumulators.evaluate(position, &coverage),
                expected,
                "{position}"
            );
            assert_eq!(network.evaluate(position), expected, "{position}");
            if Color::ALL
                .iter()
                .all(|&color| position.king(color).is_some_and(|king| king.file() != 5))
            {
                assert_eq!(network.evaluate(&twin(position)), expected, "{position}");
                mirrored += 1;
            }
        });
    }
    assert!(mirrored > 100);
}

#[test]
fn a_file_round_trips_and_each_fault_is_named() {
    let network = random_network(128);
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes), Ok(network.clone()));
    assert_eq!(Weights::from(&network).quantise(), network);
    let with = |index: usize, byte: u8| {
        let mut changed = bytes.clone();
        changed[index] = byte;
        Network::from_bytes(&changed).unwrap_err()
    };
    assert_eq!(with(0, b'X'), NetworkError::NotANetwork);
    assert_eq!(with(7, 4), NetworkError::Version(4));
    assert_eq!(with(8, 100), NetworkError::Width(100));
    assert_eq!(with(5000, !bytes[5000]), NetworkError::Checksum);
    assert_eq!(
        Network::from_bytes(&bytes[..999]),
        Err(NetworkError::Length {
            expected: bytes.len(),
            found: 999
        })
    );
    let mut heavy = network;
    heavy.outputs[0].0[0] = 128;
    assert_eq!(
        Network::from_bytes(&heavy.to_bytes()),
        Err(NetworkError::Weight)
    );
}

#[test]
fn a_file_of_version_2_loads_with_nothing_for_an_idle_freeze() {
    let (network, kept) = (random_network(128), rows_of_version(2).unwrap());
    let mut expected = Weights::from(&network);
    expected.rows[kept * 128..].fill(0.0);
    expected.direct[kept..].fill(0.0);

    let bytes = network.to_bytes();
    let (rows, rest) = bytes[12..bytes.len() - 4].split_at(2 * 128 * ROWS);
    let (direct, outputs) = rest.split_at(2 * ROWS);
    let header = b"TSRNNUE\x02\x80\0\0\0";
    let mut old = [
        header,
        &rows[..2 * 128 * kept],
        &direct[..2 * kept],
        outputs,
    ]
    .concat();
    old.extend(crc32fast::hash(&old).to_le_bytes());
    assert!(Weights::from(&Network::from_bytes(&old).unwrap()) == expected);
}
