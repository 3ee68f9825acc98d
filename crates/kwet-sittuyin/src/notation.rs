//! Turns and boards as people read them, and the reasons why a turn is refused.

use std::fmt::Write;

use kwet_game::Player;

use crate::basic::{Generator, restricted_file};
use crate::board::{Role, Square, forward};
use crate::fen::{hand_text, rank_letters};
use crate::legal::is_stalemate;
use crate::options::{Options, Placement, RULEBOOK};
use crate::state::State;
use crate::turn::Move;

pub(crate) fn turn_text(turn: Move, options: &Options) -> String {
    match turn {
        Move::Step { from, to, .. } => format!("{from}{to}"),
        Move::Drop { role, to } => format!("{}@{to}", role.letter()),
        Move::Lift { from, .. } => format!("^{from}"),
        Move::Promote { from, to, place } => {
            let piece = options.promotion.role.letter().to_ascii_lowercase();
            if place == to || (from == to && options.promotion.placement == Placement::Diagonal) {
                format!("{from}{place}{piece}")
            } else {
                format!("{from}{to}{piece}@{place}")
            }
        }
    }
}

pub(crate) fn diagram(state: &State, options: &Options) -> String {
    let mut text = String::new();
    for rank in (0..8).rev() {
        let letters: String = rank_letters(state, rank).flat_map(|letter| [' ', letter]).collect();
        let _ = writeln!(text, "{} {letters}", rank + 1);
    }
    text.push_str("   a b c d e f g h\n");
    for player in Player::BOTH.into_iter().filter(|&player| !state.hand(player).is_empty()) {
        let _ = writeln!(text, "{} holds {}", RULEBOOK.sides[player.index()], hand_text(state, player));
    }
    if let Some(count) = state.count {
        let _ = writeln!(text, "Count: {} of {}", count.plies, count.limit);
    }
    let check = if state.in_check(&options.attacks, state.mover) { ", in check" } else { "" };
    let _ = write!(text, "{} to move{check}", RULEBOOK.sides[state.mover.index()]);
    text
}

/// The first rule that `text`, which is no legal turn, breaks.
pub(crate) fn why_illegal(state: &State, options: &Options, text: &str) -> String {
    let turn = match read(state, options, text) {
        Ok(turn) => turn,
        Err(reason) => return reason,
    };
    let (us, next) = (state.mover, state.after(turn, options));
    let from_or_to_hand = matches!(turn, Move::Drop { .. } | Move::Lift { .. });
    match next.king(us) {
        Some(king) if next.in_check(&options.attacks, us) => format!("it leaves the king on {king} in check"),
        _ if from_or_to_hand && next.in_check(&options.attacks, us.other()) => {
            "a drop or a lift may not give check".into()
        }
        _ if options.bans_stalemate() && is_stalemate(&next, options) => "stalemate is not allowed".into(),
        _ => match turn {
            Move::Promote { place, .. } if options.promotion.quiet => {
                let reach = options.attacks.of(options.promotion.role, us, place, next.occupied());
                let harm = match reach & next.side(us.other()) {
                    0 => "uncover check".to_owned(),
                    men => format!("attack {}", Square::new(men.trailing_zeros())),
                };
                format!("a promotion may not attack an enemy man or give check, and this one would {harm}")
            }
            _ => format!("this turn is written {}", turn_text(turn, options)),
        },
    }
}

fn require(holds: bool, otherwise: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// The turn that `text` describes, if its man is there and moves that way.
fn read(state: &State, options: &Options, text: &str) -> Result<Move, String> {
    let malformed = || "a turn is written like e4e5, e4e5f, e5e5f@d6, K@f2 or ^g2".to_owned();
    let square = |at: usize| text.get(at..at + 2).and_then(Square::parse).ok_or_else(malformed);
    let role = |at: usize| {
        text.get(at..).and_then(|rest| Role::from_letter(rest.chars().next()?)).ok_or_else(malformed)
    };
    let own_man = |from: Square| match state.man_at(from) {
        Some((player, role)) if player == state.mover => Ok(role),
        _ => Err(format!("{} has no man on {from}", RULEBOOK.sides[state.mover.index()])),
    };
    let may_move =
        || require(!Generator::new(state, options).must_drop(), "men in hand must be dropped first");
    match text.as_bytes() {
        [_, b'@', _, _] => read_drop(state, options, role(0)?, square(2)?),
        [b'^', _, _] => {
            let from = square(1)?;
            let open = state.open.ok_or("pieces are lifted only while a Gollon set-up is open")?;
            let role = own_man(from)?;
            require(role != Role::Ne, format!("the Ne on {from} may not be lifted; only pieces are"))?;
            require(state.hand(state.mover).is_empty(), "men in hand must be dropped first")?;
            require(open.lifts_left[state.mover.index()] > 0, "no lifts are left")?;
            Ok(Move::Lift { role, from })
        }
        [_, _, _, _] => {
            let (from, to) = (square(0)?, square(2)?);
            let role = own_man(from)?;
            may_move()?;
            reaches(state, options, role, from, to)?;
            Ok(Move::Step { role, from, to })
        }
        [_, _, _, _, _] | [_, _, _, _, _, b'@', _, _] => {
            let (from, to, piece) = (square(0)?, square(2)?, role(4)?);
            require(own_man(from)? == Role::Ne, format!("only a Ne promotes, and none is on {from}"))?;
            may_move()?;
            let stands = options.promotion.placement == Placement::Diagonal
                && reaches(state, options, Role::Ne, from, to).is_err();
            match text.len() {
                5 if stands => read_promotion(state, options, piece, [from, from, to]),
                5 => read_promotion(state, options, piece, [from, to, to]),
                _ => read_promotion(state, options, piece, [from, to, square(6)?]),
            }
        }
        _ => Err(malformed()),
    }
}

fn reaches(state: &State, options: &Options, role: Role, from: Square, to: Square) -> Result<(), String> {
    let us = state.mover;
    let mut reach = options.attacks.of(role, us, from, state.occupied()) & !state.side(us);
    if role == Role::Ne {
        reach = reach & state.occupied() | forward(from.bit(), us) & !state.occupied();
    }
    require(reach & to.bit() != 0, format!("the {} on {from} cannot go to {to}", role.name()))
}

fn read_drop(state: &State, options: &Options, role: Role, to: Square) -> Result<Move, String> {
    let (us, name) = (state.mover, role.name());
    require(state.hand(us).count(role) > 0, format!("{} has no {name} in hand", RULEBOOK.sides[us.index()]))?;
    require(
        options.area(role, us) & to.bit() != 0,
        format!("{to} is outside the area where a {name} starts"),
    )?;
    let displaces = state.open.is_some() && role != Role::Ne && state.man_at(to) == Some((us, Role::Ne));
    require(displaces || state.man_at(to).is_none(), format!("{to} is occupied"))?;
    require(
        state.open.is_none_or(|open| open.barred[us.index()] != Some(to)),
        format!("a lifted piece may not return to {to}"),
    )?;
    require(
        role != Role::Yattah || restricted_file(state, options) & to.bit() == 0,
        format!("a Yattah on {to} would face the red king with no red piece between them"),
    )?;
    Ok(Move::Drop { role, to })
}

fn read_promotion(
    state: &State,
    options: &Options,
    piece: Role,
    [from, to, place]: [Square; 3],
) -> Result<Move, String> {
    let (us, promotion) = (state.mover, &options.promotion);
    let name = promotion.role.name();
    require(promotion.squares != [0; 2], "under these rules no Ne promotes")?;
    require(piece == promotion.role, format!("a Ne promotes only to a {name}"))?;
    require(
        !promotion.limited || state.owned(us, piece) == 0,
        format!("the Ne on {from} may not promote while its side has a {name}"),
    )?;
    if from != to {
        reaches(state, options, Role::Ne, from, to)?;
        require(promotion.on_arrival, format!("a Ne may not promote in the turn that it arrives on {to}"))?;
    }
    let anywhere = promotion.last_pawn && state.owned(us, Role::Ne) == 1;
    require(
        anywhere || promotion.squares[us.index()] & to.bit() != 0,
        format!("{to} is not a promotion square"),
    )?;
    let free = promotion.placement.around(to) & (!state.occupied() | from.bit());
    require(place == to || free & place.bit() != 0, format!("the new {name} may not be put on {place}"))?;
    Ok(Move::Promote { from, to, place })
}
