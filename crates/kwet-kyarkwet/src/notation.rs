//! Turns as text.

use kwet_game::{Action, Player, Turn};

use crate::board::{DIAGONALS, each, number, read_number, shift, square};
use crate::moves::{Jumper, Move, huff, is_huff};
use crate::rules::{Options, side_name};
use crate::state::State;

/// One way to make a move. The least route is the move's spelling.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Route {
    /// Between two jumps in one direction, it stops further on than just behind the first victim.
    dawdles: bool,
    squares: Vec<u8>,
}

fn routes(options: Options, state: &State, played: Move) -> Vec<Route> {
    let name = |square| number(square, state.mover);
    if played.taken.count_ones() < 2 {
        return vec![Route { dawdles: false, squares: vec![name(played.from), name(played.to)] }];
    }
    let jumper = Jumper::new(&state.board, options.movement, played.from);
    let mut found = Vec::new();
    // `overshot` is the direction of the last jump, if that flew on past the first empty square.
    let mut begun =
        vec![(Route { dawdles: false, squares: vec![name(played.from)] }, played.from, played.taken, None)];
    while let Some((route, at, left, overshot)) = begun.pop() {
        for direction in DIAGONALS {
            let (victim, landings) = jumper.jump(at, direction, left);
            for to in each(landings) {
                let mut longer = route.clone();
                longer.squares.push(name(to));
                longer.dawdles |= overshot == Some(direction);
                begun.push((
                    longer,
                    to,
                    left ^ victim,
                    (to != shift(victim, direction)).then_some(direction),
                ));
            }
        }
        if left == 0 && at == played.to {
            found.push(route);
        }
    }
    found
}

pub(crate) fn paths(options: Options, state: &State, played: Move) -> Vec<Vec<u8>> {
    let index = |number| square(number, Player::First).trailing_zeros() as u8;
    routes(options, state, played)
        .into_iter()
        .map(|route| route.squares.into_iter().map(index).collect())
        .collect()
}

fn move_text(options: Options, state: &State, played: Move) -> String {
    if played.taken == 0 {
        return format!("{}-{}", number(played.from, state.mover), number(played.to, state.mover));
    }
    let route = routes(options, state, played).into_iter().min().expect("a legal move has a route");
    route.squares.iter().map(u8::to_string).collect::<Vec<_>>().join("x")
}

pub(crate) fn turn_text(options: Options, state: &State, actions: &[Action]) -> String {
    match *actions {
        [] => String::new(),
        [first, ..] if !is_huff(first) => move_text(options, state, Move::of(first)),
        [first, ref rest @ ..] => {
            let then = turn_text(options, &options.apply(state, first), rest);
            let comma = if rest.is_empty() { "" } else { "," };
            format!("h{}{comma}{then}", number(Move::of(first).from, state.mover))
        }
    }
}

/// Reads a turn, or names the rule that it breaks.
pub(crate) fn parse_turn(options: Options, state: &State, text: &str) -> Result<Turn, String> {
    let actions = match text.strip_prefix(['h', 'H']) {
        None => vec![parse_move(options, state, text)?],
        Some(rest) => {
            let (piece, then) =
                rest.split_once(',').map_or((rest, None), |(piece, then)| (piece, Some(then)));
            let first = parse_huff(options, state, piece)?;
            let next = options.apply(state, first);
            match (next.huffed, then) {
                (true, Some(then)) => vec![first, parse_move(options, &next, then)?],
                (false, None) => vec![first],
                (true, None) => return Err("a move must follow the huff, after a comma".to_owned()),
                (false, Some(_)) => return Err("huffing the last piece is a whole turn".to_owned()),
            }
        }
    };
    Ok(Turn { text: turn_text(options, state, &actions), actions })
}

fn parse_huff(options: Options, state: &State, text: &str) -> Result<Action, String> {
    if !options.huffing {
        return Err("these rules have no huffing".to_owned());
    }
    let number = read_number(text.trim())?;
    let piece = square(number, state.mover);
    if state.marked & piece == 0 {
        Err(format!("no piece on {number} has just missed a capture"))
    } else if state.huffable(options.movement).any(|huffable| huffable == piece) {
        Ok(huff(piece))
    } else {
        Err(format!("huffing {number} would leave no move, and nobody may pass"))
    }
}

/// Takes any route of a move, or its two ends with as many of the squares between as tell it from the others.
fn parse_move(options: Options, state: &State, text: &str) -> Result<Action, String> {
    const CAPTURES: [char; 4] = ['x', 'X', '×', ':'];
    let parts = text.split(|c| c == '-' || CAPTURES.contains(&c));
    let path = parts.map(|part| read_number(part.trim())).collect::<Result<Vec<_>, _>>();
    let path = path.map_err(|problem| format!("{problem}; a move looks like 10-14 or 10x19x28"))?;
    let [from, ref via @ .., to] = *path else {
        return Err("a move needs two squares, as in 10-14".to_owned());
    };
    let mut actions = Vec::with_capacity(32);
    options.actions(state, &mut actions);
    let legal = || actions.iter().filter(|&&action| !is_huff(action)).map(|&action| Move::of(action));
    let ends = (square(from, state.mover), square(to, state.mover));
    let fitting = |captures: bool, fits: &dyn Fn(&[u8]) -> bool| -> Vec<Move> {
        let same_ends = legal().filter(|m| (m.from, m.to) == ends && (m.taken != 0) == captures);
        same_ends
            .filter(|&m| routes(options, state, m).iter().any(|r| fits(&r.squares[1..r.squares.len() - 1])))
            .collect()
    };
    let exact = |stops: &[u8]| stops == via;
    let shortened = |stops: &[u8]| {
        let mut stops = stops.iter();
        via.iter().all(|named| stops.any(|stop| stop == named))
    };
    // Old records write captures with a dash too, but a capture sign is never put on a quiet move.
    let mut found = if text.contains(CAPTURES) { Vec::new() } else { fitting(false, &exact) };
    if found.is_empty() {
        found = fitting(true, &exact);
    }
    if found.is_empty() {
        found = fitting(true, &shortened);
    }
    match *found {
        [only] => Ok(only.action()),
        [] => Err(why_not(options, state, from, &legal().collect::<Vec<_>>())),
        _ => Err(format!("it is ambiguous: it could be {}", choices(options, state, found.into_iter()))),
    }
}

fn choices(options: Options, state: &State, moves: impl Iterator<Item = Move>) -> String {
    let mut texts: Vec<_> = moves.map(|played| move_text(options, state, played)).collect();
    texts.sort_unstable();
    texts.join(" or ")
}

fn why_not(options: Options, state: &State, from: u8, legal: &[Move]) -> String {
    let (board, piece, side) = (&state.board, square(from, state.mover), side_name(state.mover));
    if board.own & piece == 0 {
        return format!("{side} has no piece on {from}");
    }
    if board.capturable(options.movement) != 0 && !options.may_decline {
        let kings = if options.most_kings { ", and then the most kings" } else { "" };
        let owed = choices(options, state, legal.iter().copied());
        let duty =
            if options.must_take_most { "must take the most pieces" } else { "a chain must be finished" };
        return format!("capturing is compulsory, and {duty}{kings}: {owed}");
    }
    let is_king = board.kings & piece != 0;
    let (role, rule) = (if is_king { "king" } else { "man" }, options.movement.in_words(is_king));
    let chain =
        if board.capturable(options.movement) == 0 { "" } else { ", and a chain of jumps must be finished" };
    match choices(options, state, legal.iter().copied().filter(|played| played.from == piece)).as_str() {
        "" => format!("the {role} on {from} is blocked"),
        moves => format!("a {role} {rule}{chain}; the {role} on {from} can play {moves}"),
    }
}
