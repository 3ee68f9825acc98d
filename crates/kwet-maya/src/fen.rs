//! FEN, with a seventh field for the unmoved pieces.

use kwet_game::{FenError, Player};

use crate::board::{Board, Role};
use crate::notation::side_name;
use crate::powers::Army;
use crate::rules::Options;
use crate::square::{Square, forward, rank, squares};
use crate::state::{Offers, State};

/// Each right's letter, its owner and its rook.
const CASTLING: [(char, Player, Square); 4] = [
    ('K', Player::First, Square::at(7, 0)),
    ('Q', Player::First, Square::at(0, 0)),
    ('k', Player::Second, Square::at(7, 7)),
    ('q', Player::Second, Square::at(0, 7)),
];

fn refuse<T>(field: &'static str, problem: impl Into<String>) -> Result<T, FenError> {
    Err(FenError::new(field, problem))
}

/// The start of a field, quoted.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

/// The pieces that stand on a starting square of their role and colour.
fn at_home(board: &Board, roles: &[Role]) -> u64 {
    let pieces = roles.iter().flat_map(|&role| Player::BOTH.map(|side| (side, role)));
    pieces.fold(0, |all, (side, role)| all | board.pieces(side, role) & role.home(side))
}

/// The unmoved pieces that six fields imply.
fn unmoved_by_default(board: &Board, castlers: u64) -> u64 {
    castlers | at_home(board, &[Role::Knight, Role::Bishop, Role::Queen])
}

/// The fields after the side to move may be left out.
pub(crate) fn parse(fen: &str, options: Options) -> Result<State, FenError> {
    let mut fields = fen.split_whitespace();
    let mut board = parse_board(fields.next().unwrap_or_default())?;
    let mover = match fields.next() {
        Some("w") => Player::First,
        Some("b") => Player::Second,
        Some(other) => return refuse("side to move", format!("{} is neither w nor b", quoted(other))),
        None => return refuse("side to move", "w or b must follow the board"),
    };
    let castlers = parse_castling(&board, fields.next().unwrap_or("-"))?;
    let en_passant = parse_en_passant(&board, mover, fields.next().unwrap_or("-"))?;
    let quiet_plies = parse_number("halfmove clock", fields.next().unwrap_or("0"))?;
    // Some programs number the first move 0.
    let move_number = parse_number("move number", fields.next().unwrap_or("1"))?.max(1);
    board.unmoved = match fields.next() {
        _ if !options.transference => castlers,
        Some(field) => parse_unmoved(&board, castlers, field)?,
        None => unmoved_by_default(&board, castlers),
    };
    if let Some(extra) = fields.next() {
        return refuse(
            "length",
            format!("there are at most seven fields, and {} is an eighth", quoted(extra)),
        );
    }

    let king = board.king(mover.other());
    if let Some(checker) = Army::new(&board, mover, options).attacker(king) {
        let (waiting, role) = (side_name(mover.other()), board.role_on(checker).name());
        let problem = format!(
            "{waiting} is not to move, yet the king on {king} is in check from the {role} on {checker}"
        );
        return refuse("side to move", problem);
    }
    let mut state = State { board, mover, en_passant, offers: Offers::default(), quiet_plies, move_number };
    state.drop_idle_en_passant(options);
    Ok(state)
}

fn parse_board(field: &str) -> Result<Board, FenError> {
    let ranks = if field.is_empty() { 0 } else { field.split('/').count() };
    if ranks != 8 {
        return refuse("board", format!("there must be 8 ranks, not {ranks}"));
    }
    let mut board = Board::default();
    for (rank, text) in (0..8).rev().zip(field.split('/')) {
        let mut file = 0;
        for letter in text.chars() {
            if let '1'..='8' = letter {
                file += letter as u8 - b'0';
            } else if let Some(role) = Role::from_letter(letter) {
                let side = if letter.is_ascii_uppercase() { Player::First } else { Player::Second };
                if file < 8 {
                    board.put(side, role, Square::at(file, rank).bit());
                }
                file += 1;
            } else {
                let problem =
                    format!("{letter:?} on rank {} is neither a piece nor a number from 1 to 8", rank + 1);
                return refuse("board", problem);
            }
            if file > 8 {
                return refuse("board", format!("rank {} has more than 8 squares", rank + 1));
            }
        }
        if file < 8 {
            return refuse("board", format!("rank {} has only {file} of its 8 squares", rank + 1));
        }
    }
    for side in Player::BOTH {
        let kings = board.pieces(side, Role::King).count_ones();
        if kings != 1 {
            return refuse("board", format!("{} must have one king, not {kings}", side_name(side)));
        }
        if let Some(square) = squares(board.role(Role::Pawn) & rank(side, 1)).next() {
            return refuse("board", format!("the pawn on {square} stands on an end rank"));
        }
    }
    Ok(board)
}

/// The kings and rooks that the rights involve.
fn parse_castling(board: &Board, field: &str) -> Result<u64, FenError> {
    let mut castlers = 0;
    for letter in field.chars().filter(|_| field != "-") {
        let Some(&(_, side, rook)) = CASTLING.iter().find(|right| right.0 == letter) else {
            return refuse("castling", format!("{letter:?} is not one of K, Q, k and q"));
        };
        if rook.is_in(castlers) {
            return refuse("castling", format!("{letter} is given twice"));
        }
        for (role, square) in [(Role::King, Square::first(Role::King.home(side))), (Role::Rook, rook)] {
            if board.piece_on(square) != Some((side, role)) {
                let problem = format!("{letter} needs {}'s {} on {square}", side_name(side), role.name());
                return refuse("castling", problem);
            }
            castlers |= square.bit();
        }
    }
    Ok(castlers)
}

fn parse_en_passant(board: &Board, mover: Player, field: &str) -> Result<Option<Square>, FenError> {
    if field == "-" {
        return Ok(None);
    }
    let Some(square) = Square::parse(field.as_bytes()) else {
        return refuse("en passant", format!("{} is neither a square nor -", quoted(field)));
    };
    let (passer, passed) = (mover.other(), square.bit() & rank(mover, 6));
    let has_pawn = forward(passer, passed) & board.pieces(passer, Role::Pawn) != 0;
    if !has_pawn || (passed | forward(mover, passed)) & board.occupied() != 0 {
        let problem = format!("no pawn of {}'s can just have passed over {square}", side_name(passer));
        return refuse("en passant", problem);
    }
    Ok(Some(square))
}

fn parse_number(name: &'static str, field: &str) -> Result<u16, FenError> {
    field.parse().or_else(|_| refuse(name, format!("{} is not a number from 0 to 65535", quoted(field))))
}

fn parse_unmoved(board: &Board, castlers: u64, field: &str) -> Result<u64, FenError> {
    const FIELD: &str = "unmoved pieces";
    let mut unmoved = 0;
    for text in field.as_bytes().chunks(2).filter(|_| field != "-") {
        let Some(square) = Square::parse(text) else {
            return refuse(FIELD, format!("{} is neither squares, such as a1e1, nor -", quoted(field)));
        };
        if !square.is_in(at_home(board, &Role::ALL[1..])) {
            return refuse(
                FIELD,
                format!("{square} holds no king, queen, rook, bishop or knight that starts there"),
            );
        }
        if square.is_in(unmoved) {
            return refuse(FIELD, format!("{square} is given twice"));
        }
        unmoved |= square.bit();
    }
    if let Some(square) = squares(castlers & !unmoved).next() {
        let role = board.role_on(square).name();
        return refuse(FIELD, format!("the {role} on {square} has a castling right, so it must be unmoved"));
    }
    let mut claimed = *board;
    claimed.unmoved = unmoved;
    if let Some(rook) = squares(claimed.castlers() & !castlers & board.role(Role::Rook)).next() {
        let problem =
            format!("the rook on {rook} and its king are unmoved, so they must have a castling right");
        return refuse(FIELD, problem);
    }
    Ok(unmoved)
}

pub(crate) fn write(state: &State, options: Options) -> String {
    let board = &state.board;
    let ranks: Vec<String> = (0..8).rev().map(|rank| write_rank(board, rank)).collect();
    let or_dash = |field: String| if field.is_empty() { "-".to_owned() } else { field };
    let rights = CASTLING.iter().filter(|&&(_, side, rook)| rook.is_in(board.castling_rooks(side)));
    let mut fields = vec![
        ranks.join("/"),
        ["w", "b"][state.mover.index()].to_owned(),
        or_dash(rights.map(|right| right.0).collect()),
        or_dash(state.en_passant.iter().map(Square::to_string).collect()),
        state.quiet_plies.to_string(),
        state.move_number.to_string(),
    ];
    if options.transference && board.unmoved != unmoved_by_default(board, board.castlers()) {
        fields.push(or_dash(squares(board.unmoved).map(|square| square.to_string()).collect()));
    }
    fields.join(" ")
}

fn write_rank(board: &Board, rank: u8) -> String {
    let letters: Vec<_> = (0..8).map(|file| board.letter_on(Square::at(file, rank))).collect();
    let runs = letters.chunk_by(|a, b| a.is_none() && b.is_none());
    runs.map(|run| run[0].unwrap_or(char::from(b'0' + run.len() as u8))).collect()
}
