//! The rules written as plainly as possible, sharing no logic with the engine.

use tsurara_engine::{Color, Kind, Move, Piece, Setup, Square, Turn};

fn reaches(setup: &Setup, piece: Piece, from: Square, to: Square) -> bool {
    let files = to.file() as i8 - from.file() as i8;
    let ranks = to.rank() as i8 - from.rank() as i8;
    let ahead = if piece.color == Color::Sente {
        -ranks
    } else {
        ranks
    };
    let distance = files.abs().max(ranks.abs());
    let clear = || {
        (1..distance).all(|step| {
            let square = from
                .offset(files.signum() * step, ranks.signum() * step)
                .unwrap();
            setup.board[square.index()].is_none()
        })
    };
    let (straight, diagonal) = (files == 0 || ranks == 0, files.abs() == ranks.abs());
    distance > 0
        && match piece.kind {
            Kind::Pawn => files == 0 && ahead == 1,
            Kind::Lance => files == 0 && ahead > 0 && clear(),
            Kind::Knight => files.abs() == 1 && ahead == 2,
            Kind::Silver => distance == 1 && (ahead == 1 || diagonal),
            Kind::Bishop => diagonal && clear(),
            Kind::Rook => straight && clear(),
            Kind::King => distance == 1,
            Kind::Horse => distance == 1 || diagonal && clear(),
            Kind::Dragon => distance == 1 || straight && clear(),
            _ => distance == 1 && (ahead == 1 || straight),
        }
}

fn pieces(setup: &Setup, color: Color) -> impl Iterator<Item = (Square, Piece)> {
    Square::all().filter_map(move |square| {
        Some((
            square,
            setup.board[square.index()].filter(|p| p.color == color)?,
        ))
    })
}

pub fn in_check(setup: &Setup, color: Color) -> bool {
    pieces(setup, color)
        .find(|(_, piece)| piece.kind == Kind::King)
        .is_some_and(|(king, _)| {
            pieces(setup, !color).any(|(from, piece)| reaches(setup, piece, from, king))
        })
}

pub fn play(setup: &Setup, turn: Turn) -> Setup {
    let (us, mv) = (setup.side_to_move, turn.mv);
    let mut next = setup.clone();
    let hand = &mut next.hands[us.index()];
    let kind = match mv.from() {
        Some(from) => next.board[from.index()].take().unwrap().kind,
        None => {
            let kind = mv.dropped().unwrap();
            *hand = hand.with(kind, hand.count(kind) - 1);
            kind
        }
    };
    let kind = if mv.promotes() {
        kind.promoted().unwrap()
    } else {
        kind
    };
    if let Some(taken) = next.board[mv.to().index()].replace(Piece::new(us, kind)) {
        *hand = hand.with(
            taken.kind.unpromoted(),
            hand.count(taken.kind.unpromoted()) + 1,
        );
    }
    next.freezes[us] -= u8::from(turn.freeze.is_some());
    next.frozen = turn.freeze;
    next.side_to_move = !us;
    next.move_number += 1;
    next
}

/// The legal moves, with mate by a pawn drop still among them.
fn safe_moves(setup: &Setup) -> Vec<Move> {
    let us = setup.side_to_move;
    let rank = |square: Square| square.seen_by(us).rank();
    let lives = |kind, to| match kind {
        Kind::Pawn | Kind::Lance => rank(to) > 1,
        Kind::Knight => rank(to) > 2,
        _ => true,
    };
    let mut moves = Vec::new();
    for to in Square::all() {
        let target = setup.board[to.index()];
        for (from, piece) in pieces(setup, us) {
            if setup.frozen != Some(piece.kind)
                && target.is_none_or(|p| p.color != us)
                && reaches(setup, piece, from, to)
            {
                moves.extend(lives(piece.kind, to).then_some(Move::new(from, to)));
                let promotes = piece.kind.promoted().is_some() && rank(from).min(rank(to)) <= 3;
                moves.extend(promotes.then_some(Move::promotion(from, to)));
            }
        }
        for kind in Kind::IN_HAND {
            let doubled = kind == Kind::Pawn
                && pieces(setup, us).any(|(at, p)| p.kind == kind && at.file() == to.file());
            if setup.frozen != Some(kind)
                && target.is_none()
                && setup.hands[us.index()].count(kind) > 0
                && lives(kind, to)
                && !doubled
            {
                moves.push(Move::drop(kind, to));
            }
        }
    }
    moves.retain(|&mv| !in_check(&play(setup, mv.into()), us));
    moves
}

pub fn legal_turns(setup: &Setup) -> Vec<Turn> {
    let us = setup.side_to_move;
    let mut turns = Vec::new();
    for mv in safe_moves(setup) {
        let next = play(setup, mv.into());
        if !(mv.dropped() == Some(Kind::Pawn)
            && in_check(&next, !us)
            && safe_moves(&next).is_empty())
        {
            turns.push(mv.into());
        }
        if setup.frozen.is_none() && setup.freezes[us] > 0 {
            turns.extend(Kind::ALL.map(|kind| mv.freezing(kind)));
        }
    }
    turns
}
