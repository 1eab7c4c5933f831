//! Turning the board round and swapping the colours.

use super::BookMove;
use crate::{Color, Freezes, Move, Piece, Position, Setup, Square};

fn square(square: Square) -> Square {
    square.seen_by(Color::Gote)
}

pub(super) fn position(position: &Position) -> Option<Position> {
    let Freezes { sente, gote } = position.freezes();
    let mut setup = Setup {
        hands: [Color::Gote, Color::Sente].map(|color| position.hand(color)),
        side_to_move: !position.side_to_move(),
        freezes: Freezes {
            sente: gote,
            gote: sente,
        },
        frozen: position.frozen(),
        ..Setup::default()
    };
    for at in position.occupied() {
        setup.board[square(at).index()] = position
            .piece_at(at)
            .map(|piece| Piece::new(!piece.color, piece.kind));
    }
    Position::from_setup(&setup).ok()
}

pub(super) fn book_move(known: &mut BookMove) {
    for turn in [&mut known.turn].into_iter().chain(&mut known.reply) {
        let (mv, to) = (turn.mv, square(turn.mv.to()));
        turn.mv = match (mv.from().map(square), mv.dropped()) {
            (Some(from), _) if mv.promotes() => Move::promotion(from, to),
            (Some(from), _) => Move::new(from, to),
            (None, kind) => kind.map_or(mv, |kind| Move::drop(kind, to)),
        };
    }
}
