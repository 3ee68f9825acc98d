//! Standard algebraic notation for Sittuyin, Maya Chess and chess.

use kwet_game::{Action, MoveError, Player, Turn};

use crate::record::Draft;
use crate::step::{Chesslike, Step};
use crate::written::{Kind, Written, square_name};

/// What a whole record shows about its writer's letters. It matters where letter case cannot tell the pieces
/// B, F, G and E from the files.
#[derive(Clone, Copy, Default)]
pub(crate) struct Letters {
    /// Pieces are in lower case.
    lower_case: bool,
    /// G and E stand for the Sit-ke and the Sin.
    federation: bool,
}

impl Letters {
    pub fn of(draft: &Draft) -> Letters {
        let moves = || draft.moves.iter().map(|placed| placed.text.as_bytes());
        let board = draft.tag("FEN").and_then(|fen| fen.text.split_whitespace().next()).unwrap_or("");
        Letters {
            lower_case: moves().any(|text| matches!(text, [b'k' | b'q' | b'r' | b'n' | b's', ..]))
                && !moves().flatten().any(u8::is_ascii_uppercase),
            federation: board.contains(['G', 'g', 'E', 'e'])
                || moves().any(|text| matches!(text, [b'G' | b'g' | b'E' | b'e', b'@', ..])),
        }
    }
}

/// One reading of what stands before a move's last square.
#[derive(Clone, Copy)]
struct Origin {
    /// `None` for a coordinate move or a lift, which may be any man's.
    piece: Option<u8>,
    file: Option<u8>,
    rank: Option<u8>,
}

impl Origin {
    fn read(piece: Option<u8>, text: &[u8]) -> Option<Origin> {
        let (file, text) = match text {
            [file @ (b'a'..=b'h' | b'A'..=b'H'), rest @ ..] => (Some(file.to_ascii_lowercase() - b'a'), rest),
            _ => (None, text),
        };
        let rank = match text {
            [] => None,
            [rank @ b'1'..=b'8'] => Some(rank - b'1'),
            _ => return None,
        };
        Some(Origin { piece: piece.or((file.is_none() || rank.is_none()).then_some(b'P')), file, rank })
    }

    fn allows(self, piece: u8, from: u8) -> bool {
        self.piece.is_none_or(|wanted| wanted == piece)
            && self.file.is_none_or(|file| file == from % 8)
            && self.rank.is_none_or(|rank| rank == from / 8)
    }

    /// A pawn that is named by no file stays on its own.
    fn strays(self, from: u8, to: u8) -> bool {
        self.piece == Some(b'P') && self.file.is_none() && from % 8 != to % 8
    }
}

fn piece_letter<G: Chesslike>(letter: u8) -> Option<u8> {
    let letter = match letter.to_ascii_uppercase() {
        b'G' => b'F',
        b'E' => b'S',
        other => other,
    };
    G::MEN.iter().any(|&(known, _)| known == letter).then_some(letter)
}

/// The readings without a piece letter and with one.
fn origins<G: Chesslike>(written: &Written, letters: Letters) -> [Option<Origin>; 2] {
    let Some((&first, rest)) = written.prefix.split_first() else {
        let piece = (written.kind != Kind::Lift).then_some(b'P');
        return [Some(Origin { piece, file: None, rank: None }), None];
    };
    let as_piece = piece_letter::<G>(first).and_then(|piece| Origin::read(Some(piece), rest));
    // A pawn that keeps to its file does not name it, so `BB4` is a bishop's move.
    let is_needless = |origin: &Origin| origin.rank.is_none() && origin.file == Some(written.to % 8);
    let as_file = Origin::read(None, &written.prefix).filter(|origin| !is_needless(origin));
    if written.kind == Kind::Drop {
        [None, as_piece.filter(|_| rest.is_empty())]
    } else if as_file.is_none() || (first.is_ascii_uppercase() && !written.in_capitals && as_piece.is_some())
    {
        [None, as_piece]
    } else {
        let is_in_use = match first.to_ascii_uppercase() {
            b'G' | b'E' => letters.federation,
            b'F' => !letters.federation,
            _ => true,
        };
        [as_file, as_piece.filter(|_| is_in_use && (first.is_ascii_uppercase() || letters.lower_case))]
    }
}

/// Finds the turn that `text` names in SAN, long algebraic or coordinate notation.
pub(crate) fn read<G: Chesslike>(
    game: &G,
    state: &G::State,
    text: &str,
    letters: Letters,
) -> Result<Turn, MoveError> {
    let refuse = |reason: String| MoveError::new(text, reason);
    let malformed = || refuse("it is not a move in SAN or coordinate notation".to_owned());
    let mut written = Written::parse(text).ok_or_else(malformed)?;
    written.becomes =
        written.becomes.map(|letter| piece_letter::<G>(letter).ok_or_else(malformed)).transpose()?;
    if written.castles {
        let rank = if game.to_act(state) == Player::First { 0 } else { 7 };
        written.to += 8 * rank;
        written.prefix.push(b'1' + rank);
    }
    let origins = origins::<G>(&written, letters);
    let origin = origins.into_iter().flatten().next().ok_or_else(malformed)?;

    let mut actions = Vec::with_capacity(128);
    game.actions(state, &mut actions);
    let mut found: Vec<(Action, Step)> = Vec::new();
    for &action in &actions {
        let step = game.step(state, action);
        let fits = |origin: &Origin| {
            origin.allows(step.piece, step.from) && (step.sidesteps || !origin.strays(step.from, step.to))
        };
        // In Maya Chess, naming a piece's own kind declines its exchange.
        if (step.to, step.kind, step.place) == (written.to, written.kind, written.place)
            && step.becomes == written.becomes.filter(|&new| new != step.piece)
            && origins.iter().flatten().any(fits)
        {
            found.push((action, step));
        }
    }
    // A whole square, as in `B1C3`, beats a piece and a rank; a promotion on arrival beats one with a sidestep.
    let is_exact = |(_, step): &(Action, Step)| match origin.piece {
        None => origin.allows(step.piece, step.from),
        Some(_) => !step.sidesteps,
    };
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    match *found {
        [(action, _)] => {
            finish(game, state, action, &written.exchanges).map_err(|error| refuse(error.reason))
        }
        [] => Err(refuse(why_not(game, state, &written, origin))),
        _ => {
            let mut choices: Vec<_> =
                found.iter().map(|&(action, _)| first_step(game, state, action)).collect();
            choices.sort_unstable();
            Err(refuse(format!("it is ambiguous: it could be {}", choices.join(" or "))))
        }
    }
}

fn finish<G: Chesslike>(
    game: &G,
    state: &G::State,
    action: Action,
    exchanges: &str,
) -> Result<Turn, MoveError> {
    let text = game.turn_text(state, &[action]);
    if exchanges.is_empty() && !game.mid_turn(&game.apply(state, action)) {
        Ok(Turn { text, actions: vec![action] })
    } else {
        game.parse_turn(state, &(text + exchanges))
    }
}

/// Asks the game what is wrong with the move of each man that could have been meant.
fn why_not<G: Chesslike>(game: &G, state: &G::State, written: &Written, origin: Origin) -> String {
    let (to, piece) = (square_name(written.to), origin.piece.unwrap_or(b'P'));
    match written.kind {
        Kind::Drop => return game.why_illegal(state, &format!("{}@{to}", char::from(piece))),
        Kind::Lift => return game.why_illegal(state, &format!("^{to}")),
        Kind::Move => {}
    }
    let mut ending: String = written.becomes.iter().map(|new| char::from(new.to_ascii_lowercase())).collect();
    ending.extend(written.place.map(|place| format!("@{}", square_name(place))));
    let reason = |from| game.why_illegal(state, &format!("{}{to}{ending}", square_name(from)));
    if let Origin { piece: None, file: Some(file), rank: Some(rank) } = origin {
        return reason(8 * rank + file);
    }
    let mover = game.to_act(state);
    let is_meant = |&(from, letter): &(u8, u8)| {
        letter.is_ascii_uppercase() == (mover == Player::First)
            && origin.allows(letter.to_ascii_uppercase(), from)
            && !origin.strays(from, written.to)
    };
    let mut reasons: Vec<_> =
        men(&game.fen(state)).into_iter().filter(is_meant).map(|(from, _)| reason(from)).collect();
    if reasons.is_empty() {
        let name = G::MEN.iter().find(|&&(letter, _)| letter == piece).map_or("man", |&(_, name)| name);
        return format!("{} has no such {name} to go to {to}", G::RULEBOOK.sides[mover.index()]);
    }
    reasons.dedup();
    reasons.join("; ")
}

/// The square and letter of each man in a FEN that a game has written.
fn men(fen: &str) -> Vec<(u8, u8)> {
    let (mut men, mut passed) = (Vec::new(), 0);
    for letter in fen.bytes().take_while(|letter| !b" [".contains(letter)).filter(|&letter| letter != b'/') {
        if letter.is_ascii_digit() {
            passed += letter - b'0';
        } else {
            men.push((passed ^ 56, letter));
            passed += 1;
        }
    }
    men
}

/// Writes a legal turn.
pub(crate) fn write<G: Chesslike>(game: &G, state: &G::State, turn: &Turn) -> String {
    let mut san = first_step(game, state, turn.actions[0]);
    for exchange in turn.text.split(',').skip(1) {
        let (square, piece) = exchange.split_at(3);
        san += &format!(",{square}{}", piece.to_ascii_uppercase());
    }
    let next = turn.actions.iter().fold(*state, |state, &action| game.apply(&state, action));
    if game.is_check(&next) {
        san.push(if game.ending(&next).is_some_and(|ending| ending.winner.is_some()) { '#' } else { '+' });
    }
    san
}

fn first_step<G: Chesslike>(game: &G, state: &G::State, action: Action) -> String {
    let step = game.step(state, action);
    let (from, to, piece) = (square_name(step.from), square_name(step.to), char::from(step.piece));
    let takes = if game.capture_order(state, action) > 0 { "x" } else { "" };
    let mut san = match (step.kind, piece) {
        (Kind::Drop, _) => format!("{piece}@{to}"),
        (Kind::Lift, _) => format!("^{from}"),
        (_, 'K') if step.to == step.from + 2 => "O-O".to_owned(),
        (_, 'K') if step.from == step.to + 2 => "O-O-O".to_owned(),
        (_, 'P') if step.sidesteps => format!("{from}{to}"),
        (_, 'P') => format!("{}{takes}{to}", &from[..takes.len()]),
        _ => {
            let mut actions = Vec::new();
            game.actions(state, &mut actions);
            let steps = actions.iter().map(|&other| game.step(state, other));
            let rivals = steps
                .filter(|other| (other.kind, other.piece, other.to) == (Kind::Move, step.piece, step.to));
            let rivals: Vec<u8> = rivals.map(|other| other.from).filter(|&from| from != step.from).collect();
            let origin = if rivals.is_empty() {
                ""
            } else if rivals.iter().all(|rival| rival % 8 != step.from % 8) {
                &from[..1]
            } else if rivals.iter().all(|rival| rival / 8 != step.from / 8) {
                &from[1..]
            } else {
                &from
            };
            format!("{piece}{origin}{takes}{to}")
        }
    };
    san.extend(step.becomes.map(|new| format!("={}", char::from(new))));
    san.extend(step.place.map(|place| format!("@{}", square_name(place))));
    san
}
