//! Turns and boards as text.

use kwet_game::{Action, Player};

use crate::action::{DECLINE, Move};
use crate::board::Role;
use crate::powers::Army;
use crate::rules::{Options, RULEBOOK};
use crate::square::{Square, squares};
use crate::state::State;

pub(crate) fn side_name(side: Player) -> &'static str {
    RULEBOOK.sides[side.index()]
}

pub(crate) fn turn_text(actions: &[Action]) -> String {
    let steps = actions.iter().filter(|&&action| action != DECLINE).map(|&action| Move::decode(action));
    steps
        .map(|Move { from, to, becomes }| match becomes.map(Role::letter) {
            Some(letter) if from == to => format!(",{to}={letter}"),
            Some(letter) => format!("{from}{to}{letter}"),
            None => format!("{from}{to}"),
        })
        .collect()
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: impl Iterator<Item = String>) -> String {
    match &*items.collect::<Vec<_>>() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// What makes the piece on `square` false, such as `a false knight, supported by c3`.
pub(crate) fn falseness(army: &Army<'_>, square: Square) -> Option<String> {
    let supporters = army.supporters(square);
    if supporters == 0 || !square.is_in(army.officers()) {
        return None;
    }
    let roles = Role::ALL.into_iter().rev().filter(|&role| supporters & army.role(role) != 0);
    let roles = listed(roles.map(|role| role.name().to_owned()));
    let supporters = listed(squares(supporters).map(|supporter| supporter.to_string()));
    Some(format!("a false {roles}, supported by {supporters}"))
}

/// The board from White's side, with a star on each false piece, and a line about each.
pub(crate) fn diagram(state: &State, options: Options) -> String {
    let board = &state.board;
    let (mut false_pieces, mut notes) = (0, Vec::new());
    for side in Player::BOTH {
        let army = Army::new(board, side, options);
        for square in squares(army.pieces) {
            if let Some(falseness) = falseness(&army, square) {
                false_pieces |= square.bit();
                let (owner, role) = (side_name(side), board.role_on(square).name());
                notes.push(format!("* {owner}'s {role} on {square} is {falseness}"));
            }
        }
    }
    let mut lines = Vec::new();
    for rank in (0..8).rev() {
        let cells = (0..8).map(|file| Square::at(file, rank)).flat_map(|square| {
            [' ', board.letter_on(square).unwrap_or('.'), if square.is_in(false_pieces) { '*' } else { ' ' }]
        });
        lines.push(format!("{} {}", rank + 1, cells.collect::<String>().trim_end()));
    }
    lines.push("   a  b  c  d  e  f  g  h".to_owned());
    lines.append(&mut notes);
    let mover = side_name(state.mover);
    lines.push(if state.mid_turn() {
        let offers = listed(squares(state.on_offer()).map(|square| square.to_string()));
        format!("{mover} has moved, with an exchange on offer on {offers}")
    } else if let Some(checker) = state.checker(options) {
        format!("{mover} to move, in check from {checker}")
    } else {
        format!("{mover} to move")
    });
    lines.join("\n")
}
