//! Openings in which both players build a castle and an attack from the repertoire.
//!
//! No search is used, so a seed's openings are the same in every build.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use tsurara_engine::{Color, Game, Kind, Move, Position, Square, UsiTurn};

use super::repertoire::{STEMS, System, UNSCRIPTED};
use super::{play_on, sorted_moves};

/// The share of moves that are made at random instead of by plan.
const NOISE: f64 = 0.06;
/// So many plies after its stem set an opening apart from the others of a long run.
const TELLING_PLIES: usize = 20;
/// A random move does as much for that as this many planned ones.
const PLIES_PER_RANDOM_MOVE: usize = 4;

/// One move of a plan, which only this kind of piece may make.
type Step = (Kind, Move);

/// How a short opening ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finish {
    /// With its plan, so that it may come up again and again, and with it the whole game.
    Planned,
    /// With a few random moves.
    Scattered,
}

/// Plays from `start` for about `plies` plies.
pub(super) fn build(start: Position, plies: u32, finish: Finish, random: &mut impl Rng) -> Game {
    let is_even = start.board_key() == Position::startpos().board_key();
    let stems = if is_even { STEMS } else { &STEMS[..UNSCRIPTED] };
    let stem = stems.choose_weighted(random, |stem| stem.weight);
    let stem = stem.expect("the stems have weights");
    let mut game = Game::new(start);
    for text in stem.moves.split_whitespace() {
        let turn = text.parse::<UsiTurn>().expect("a stem is in USI").turn;
        game.try_play(turn).expect("a stem is legal");
    }
    let mut plans = Color::ALL.map(|color| {
        let system = stem.systems[color.index()].choose(random);
        plan(system.expect("a stem has systems"), color, random)
    });
    let scripted = game.turns().len();
    for _ in scripted..plies as usize {
        let position = game.position();
        let plan = &mut plans[position.side_to_move().index()];
        let planned = (!random.random_bool(NOISE)).then(|| next_step(plan, position));
        let mv = planned.flatten().or_else(|| stray_move(position, random));
        if mv.and_then(|mv| play_on(&mut game, mv)).is_none() {
            break;
        }
    }
    if finish == Finish::Scattered {
        let lacking = TELLING_PLIES.saturating_sub(game.turns().len() - scripted);
        for _ in 0..lacking.div_ceil(PLIES_PER_RANDOM_MOVE) {
            let position = game.position();
            let mv = stray_move(position, random).or_else(|| rash_move(position, random));
            if let Some(mv) = mv {
                play_on(&mut game, mv);
            }
        }
    }
    game
}

fn steps(routes: &str, color: Color) -> Vec<Step> {
    let route = |route: &str| {
        let kind = Kind::from_usi(&route[..1]).expect("a route begins with its piece");
        let square = |at: usize| Square::from_usi(&route[at..at + 2]).expect("a route has squares");
        let squares = (1..route.len()).step_by(2).map(square);
        let squares: Vec<_> = squares.map(|square| square.seen_by(color)).collect();
        let moves = squares.windows(2).map(|pair| Move::new(pair[0], pair[1]));
        moves.map(|mv| (kind, mv)).collect::<Vec<_>>()
    };
    routes.split_whitespace().flat_map(route).collect()
}

/// A castle and an attack of `system`, shuffled together with each in its own order.
fn plan(system: &System, color: Color, random: &mut impl Rng) -> Vec<Step> {
    let mut lanes = [system.castles, system.attacks]
        .map(|choices| steps(choices.choose(random).unwrap_or(&""), color).into_iter());
    let mut order = [vec![0; lanes[0].len()], vec![1; lanes[1].len()]].concat();
    order.shuffle(random);
    let mut plan = steps(system.first, color);
    plan.extend(order.into_iter().filter_map(|lane| lanes[lane].next()));
    plan
}

/// Takes the first step that can be made now. The others wait for their turn.
fn next_step(plan: &mut Vec<Step>, position: &Position) -> Option<Move> {
    let fits =
        |&(kind, mv): &Step| position.moved_kind(mv) == Some(kind) && keeps_calm(position, mv);
    let place = plan.iter().position(fits)?;
    Some(plan.remove(place).1)
}

/// A random move that is no retreat, which would undo the plan.
fn stray_move(position: &Position, random: &mut impl Rng) -> Option<Move> {
    let rank = |square: Square| square.seen_by(position.side_to_move()).rank();
    let advances = |mv: &Move| mv.from().is_some_and(|from| rank(mv.to()) <= rank(from));
    let mut moves = sorted_moves(position);
    moves.retain(advances);
    moves.shuffle(random);
    moves.into_iter().find(|&mv| keeps_calm(position, mv))
}

/// A random move that allows no mate in one, for the sharpest stems, which leave no calm move.
fn rash_move(position: &Position, random: &mut impl Rng) -> Option<Move> {
    let mut moves = sorted_moves(position);
    moves.shuffle(random);
    moves.into_iter().find(|&mv| {
        let next = position.after_unchecked(mv.into());
        (next.legal_turns().into_iter()).all(|reply| next.after_unchecked(reply).has_legal_turn())
    })
}

fn keeps_calm(position: &Position, mv: Move) -> bool {
    position.piece_at(mv.to()).is_none()
        && position.after(mv.into()).is_ok_and(|next| is_calm(&next))
}

/// Whether there is no check, and no piece is attacked by a lesser one or by more than guard it.
/// In Freeze Shogi the side to move must have no simple win by a freeze either.
pub(super) fn is_calm(position: &Position) -> bool {
    let worth = |square| match position
        .piece_at(square)
        .map(|piece| piece.kind.unpromoted())
    {
        Some(Kind::Pawn) => 0,
        Some(Kind::Lance | Kind::Knight) => 1,
        Some(Kind::Silver | Kind::Gold) => 2,
        Some(Kind::Bishop | Kind::Rook) => 3,
        _ => 4,
    };
    let is_safe = |square, color: Color| {
        let reach = |color| position.attackers(color, square, position.occupied());
        let attackers = reach(!color);
        attackers.count() <= reach(color).count()
            && attackers
                .into_iter()
                .all(|attacker| worth(attacker) >= worth(square))
    };
    let all_safe = |color| {
        position
            .by_color(color)
            .into_iter()
            .all(|square| is_safe(square, color))
    };
    let freeze_wins = || {
        position
            .legal_moves()
            .iter()
            .any(|&mv| wins_by_freeze(position, mv))
    };
    !position.in_check()
        && Color::ALL.into_iter().all(all_safe)
        && (position.is_ordinary() || !freeze_wins())
}

/// Whether `mv` checks, or takes more than a bare pawn, and only one kind of piece can answer.
fn wins_by_freeze(position: &Position, mv: Move) -> bool {
    let taken = position.piece_at(mv.to());
    let gains = taken.is_some_and(|piece| piece.kind != Kind::Pawn || mv.promotes());
    if !(gains || position.gives_check(mv)) {
        return false;
    }
    let next = position.after_unchecked(mv.into());
    let replies = next.legal_moves();
    let answers = replies
        .iter()
        .filter(|reply| !gains || reply.to() == mv.to());
    let mut kinds = answers.map(|&reply| next.moved_kind(reply));
    let first = kinds.next();
    kinds.all(|kind| Some(kind) == first)
}

#[cfg(test)]
mod tests {
    use tsurara_engine::{Color, Position, Setup};

    use super::{STEMS, steps};

    /// The index of 8h.
    const BISHOP: usize = 7 * 9 + 7;

    #[test]
    fn every_castle_and_attack_can_be_built_in_its_order() {
        let systems = STEMS.iter().flat_map(|stem| stem.systems).flatten();
        for system in systems {
            for routes in system.castles.iter().chain(system.attacks) {
                let mut setup = Position::startpos().to_setup();
                // The silver goes where the exchanged bishop stood.
                setup.board[BISHOP].take_if(|_| system.first.contains("S7i8h"));
                let mut position = Position::from_setup(&setup).unwrap();
                let mut made = Vec::new();
                for (kind, mv) in steps(&format!("{} {routes}", system.first), Color::Sente) {
                    // The first moves may have begun an attack.
                    if made.contains(&(kind, mv)) {
                        continue;
                    }
                    assert_eq!(position.moved_kind(mv), Some(kind), "{mv} of {routes}");
                    assert!(position.try_play(mv.into()).is_ok(), "{mv} of {routes}");
                    let again = Setup {
                        side_to_move: Color::Sente,
                        ..position.to_setup()
                    };
                    position = Position::from_setup(&again).unwrap();
                    made.push((kind, mv));
                }
            }
        }
    }
}
