//! Why a turn is illegal.

use crate::action::Move;
use crate::attacks;
use crate::board::Role;
use crate::movegen::{Hindrance, castling_hindrance, castling_target, pawn_targets};
use crate::notation::{falseness, side_name};
use crate::powers::{Army, Powers};
use crate::rules::{MayaPromotion, Options};
use crate::square::{Square, forward, rank, squares};
use crate::state::State;

const SPELLING: &str = "a move is written like e2e4 or b7c8q, and any other exchange like ,c8=n after it";

/// The first rule that `text` breaks.
pub(crate) fn why_illegal(state: &State, options: Options, text: &str) -> String {
    let broken = check_turn(state, options, &text.trim().to_ascii_lowercase()).err();
    broken.unwrap_or_else(|| "it breaks no rule".to_owned())
}

fn check_turn(state: &State, options: Options, text: &str) -> Result<(), String> {
    if state.mid_turn() {
        return Err("the turn in progress has exchanges still to choose".to_owned());
    }
    let mut parts = text.as_bytes().split(|&byte| byte == b',');
    let step = parts.next().and_then(parse_move).ok_or(SPELLING)?;
    let exchanges: Vec<_> = parts.map(parse_exchange).collect::<Option<_>>().ok_or(SPELLING)?;
    check_move(state, options, step)?;
    check_new_role(state, options, step)?;

    let moved = state.after(step.encode(), options);
    let mut current = moved;
    for (index, &(square, role)) in exchanges.iter().enumerate() {
        if square == step.to {
            return Err(format!(
                "the new role of the piece that moves to {square} is written as a fifth letter"
            ));
        }
        if !square.is_in(moved.on_offer()) {
            return Err(no_exchange(options, square));
        }
        if index > 0 && exchanges[index - 1].0.file() >= square.file() {
            return Err(format!("{square} is out of place: exchanges are written once each, in file order"));
        }
        if !square.is_in(current.on_offer()) {
            return Err(format!("{square} is one exchange too many: only one may lack new support"));
        }
        check_change(square, current.board.role_on(square), role)?;
        current = current.after(Move { from: square, to: square, becomes: Some(role) }.encode(), options);
    }
    Ok(())
}

fn parse_move(text: &[u8]) -> Option<Move> {
    let becomes = match text.get(4..)? {
        [] => None,
        &[letter] => Some(Role::from_letter(letter.into())?),
        _ => return None,
    };
    Some(Move { from: Square::parse(&text[..2])?, to: Square::parse(&text[2..4])?, becomes })
}

fn parse_exchange(text: &[u8]) -> Option<(Square, Role)> {
    let &[file, rank, b'=', letter] = text else { return None };
    Some((Square::parse(&[file, rank])?, Role::from_letter(letter.into())?))
}

/// `the rook on d4`, and what it moves as if it is false.
fn describe(army: &Army<'_>, square: Square) -> String {
    let piece = format!("the {} on {square}", army.board.role_on(square).name());
    falseness(army, square).map_or(piece.clone(), |falseness| format!("{piece} ({falseness})"))
}

fn check_move(state: &State, options: Options, step: Move) -> Result<(), String> {
    let (Move { from, to, .. }, board) = (step, &state.board);
    let (army, enemy) = (Army::new(board, state.mover, options), state.enemy(options));
    let (owner, role) = board.piece_on(from).ok_or_else(|| format!("there is no piece on {from}"))?;
    if owner != state.mover {
        let (owner, mover) = (side_name(owner), side_name(state.mover));
        return Err(format!("the {} on {from} is {owner}'s, and {mover} is to move", role.name()));
    }
    if from == to {
        return Err(format!("the {} on {from} must leave its square", role.name()));
    }
    if role == Role::King && from.is_in(Role::King.home(owner)) {
        let mut corners = squares(Role::Rook.home(owner));
        if let Some(rook) = corners.find(|&corner| castling_target(corner) == to) {
            return check_castling(&enemy, from, rook);
        }
    }
    if to.is_in(army.pieces) {
        return Err(format!("{}'s own {} stands on {to}", side_name(owner), board.role_on(to).name()));
    }
    let en_passant = role == Role::Pawn && state.en_passant == Some(to);
    let targets = match role {
        Role::Pawn if en_passant => attacks::pawns(owner, from.bit()),
        Role::Pawn => pawn_targets(state, from),
        Role::King => attacks::king(from),
        _ => Powers::new(&army).targets(from, army.pieces, army.occupied),
    };
    if !to.is_in(targets) {
        return Err(format!("{} cannot reach {to}", describe(&army, from)));
    }
    let victim = if en_passant { forward(enemy.side, to.bit()) } else { 0 };
    let enemy = enemy.after(from.bit() | victim, to.bit());
    let king = if role == Role::King { to } else { board.king(owner) };
    match enemy.attacker(king) {
        Some(by) => Err(format!("the king on {king} would be in check from {}", describe(&enemy, by))),
        None => Ok(()),
    }
}

fn check_castling(enemy: &Army<'_>, king: Square, rook: Square) -> Result<(), String> {
    if !rook.is_in(enemy.board.castling_rooks(enemy.side.other())) {
        return Err(format!("castling needs the king on {king} and a rook on {rook}, both unmoved"));
    }
    match castling_hindrance(enemy, king, rook) {
        Some(Hindrance::Occupied(square)) => Err(format!("castling needs {square} to be empty")),
        Some(Hindrance::Attacked { square, by }) => {
            Err(format!("castling is barred while {} attacks {square}", describe(enemy, by)))
        }
        None => Ok(()),
    }
}

fn check_new_role(state: &State, options: Options, Move { from, to, becomes }: Move) -> Result<(), String> {
    let role = state.board.role_on(from);
    let promotes = role == Role::Pawn && to.is_in(rank(state.mover, 8));
    match becomes {
        None if promotes => Err(format!("a pawn that reaches {to} must promote: add q, r, b or n")),
        None => Ok(()),
        Some(_) if role == Role::King => Err(format!("the king on {from} is never exchanged")),
        Some(_) if role == Role::Pawn && !promotes => {
            Err(format!("a pawn promotes on the last rank, not on {to}"))
        }
        Some(_) if !promotes && !to.is_in(state.exchange_squares(options)) => Err(no_exchange(options, to)),
        Some(new) => check_change(to, role, new),
    }
}

fn check_change(square: Square, old: Role, new: Role) -> Result<(), String> {
    if !new.is_officer() {
        Err(format!("the piece on {square} may become a queen, rook, bishop or knight, not a {}", new.name()))
    } else if new == old {
        Err(format!(
            "the piece on {square} is already a {}, and a declined exchange is not written",
            old.name()
        ))
    } else {
        Ok(())
    }
}

fn no_exchange(options: Options, square: Square) -> String {
    let rule = match options.maya_promotion {
        MayaPromotion::Off => "these rules have no Maya promotion",
        MayaPromotion::NewSupport => {
            "the move must give a queen, rook, bishop or knight a pawn's support on its last rank"
        }
        MayaPromotion::EveryMove => {
            "that needs a queen, rook, bishop or knight with a pawn's support on its last rank"
        }
    };
    format!("there is no exchange on {square}: {rule}")
}
