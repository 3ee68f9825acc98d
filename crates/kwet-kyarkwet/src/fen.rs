//! Positions as text: PDN's FEN, and a diagram.

use kwet_game::{FenError, Player};

use crate::board::{Board, FAR_ROW, PLAY, each, number, read_number, square};
use crate::rules::Options;
use crate::rules::{DRAW_PLIES, side_name};
use crate::state::State;

/// Reads a list such as `1-4,K9` into all its squares and those with a `K`, as `viewer` sees them.
fn read_list(list: &str, viewer: Player, field: &'static str) -> Result<(u64, u64), FenError> {
    let (mut all, mut kings) = (0, 0);
    for item in list.split(',').filter(|_| !list.is_empty()) {
        let range = item.strip_prefix('K').unwrap_or(item);
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let [first, last] = [first, last]
            .map(|text| read_number(text.trim()).map_err(|problem| FenError::new(field, problem)));
        let (first, last) = (first?, last?);
        if first > last {
            return Err(FenError::new(field, format!("the range {first}-{last} runs backwards")));
        }
        for number in first..=last {
            let square = square(number, viewer);
            if all & square != 0 {
                return Err(FenError::new(field, format!("square {number} is given twice")));
            }
            all |= square;
            kings |= if item.starts_with('K') { square } else { 0 };
        }
    }
    Ok((all, kings))
}

/// Drops spaces, except between two digits, where that would make a new number.
fn tidy(fen: &str) -> String {
    let mut tidy = String::with_capacity(fen.len());
    for word in fen.split_whitespace() {
        if tidy.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            tidy.push(' ');
        }
        tidy.push_str(word);
    }
    tidy.make_ascii_uppercase();
    tidy
}

pub(crate) fn parse(options: Options, fen: &str) -> Result<State, FenError> {
    let fen = tidy(fen);
    let mut parts = fen.strip_suffix('.').unwrap_or(&fen).split(':');
    let mover = match parts.next() {
        Some("W") => Player::First,
        Some("B") => Player::Second,
        _ => return Err(FenError::new("side to move", "it must be W or B, as in W:W1-12:B21-32")),
    };
    let mut fields = [None; 5];
    for part in parts {
        let Some(slot) = ['W', 'B', 'H', 'X', 'F'].iter().position(|&letter| part.starts_with(letter)) else {
            return Err(FenError::new("fields", "each field after the first starts with W, B, H, X or F"));
        };
        if fields[slot].replace(&part[1..]).is_some() {
            return Err(FenError::new("fields", format!("there are two {} fields", &part[..1])));
        }
    }
    let [Some(green), Some(black), quiet, marked, move_number] = fields else {
        return Err(FenError::new("board", "it needs both a W list and a B list"));
    };
    let count = |text: Option<&str>, field| {
        text.map_or(Ok(0), str::parse::<u16>)
            .map_err(|_| FenError::new(field, "it must be a number from 0 to 65535"))
    };
    count(move_number, "move number")?;
    let quiet = count(quiet, "quiet count")?;

    let sides = [read_list(green, mover, "board")?, read_list(black, mover, "board")?];
    let (own, enemy) = (sides[mover.index()].0, sides[mover.other().index()].0);
    let board = Board { own, enemy, kings: sides[0].1 | sides[1].1 };
    let (marked, _) = read_list(marked.unwrap_or(""), mover, "marks")?;
    let refuse = |squares: u64, field, problem: &str| match each(squares).next() {
        Some(square) => Err(FenError::new(field, format!("square {} {problem}", number(square, mover)))),
        None => Ok(()),
    };
    refuse(own & enemy, "board", "is given twice")?;
    let crowned = own & FAR_ROW | enemy & FAR_ROW.reverse_bits();
    refuse(crowned & !board.kings, "board", "holds a man on its far row, where it would be a king")?;
    if enemy == 0 {
        return Err(FenError::new(
            "board",
            format!("{} has just moved, but has no piece", side_name(mover.other())),
        ));
    }
    if !options.huffing {
        refuse(marked, "marks", "is marked, but these rules have no huffing")?;
    }
    refuse(marked & !enemy, "marks", "is marked, but holds no enemy piece")?;
    Ok(State { board, marked, quiet, mover, huffed: false })
}

fn list(state: &State, squares: u64, kings: u64) -> String {
    let items = (1..=32).filter_map(|number| {
        let square = square(number, state.mover);
        (squares & square != 0).then(|| format!("{}{number}", if kings & square != 0 { "K" } else { "" }))
    });
    items.collect::<Vec<_>>().join(",")
}

pub(crate) fn write(state: &State) -> String {
    let Board { own, enemy, kings } = state.board;
    let (letter, green, black) =
        if state.mover == Player::First { ('W', own, enemy) } else { ('B', enemy, own) };
    let mut fen = format!("{letter}:W{}:B{}", list(state, green, kings), list(state, black, kings));
    if state.quiet > 0 {
        fen += &format!(":H{}", state.quiet);
    }
    if state.marked != 0 {
        fen += &format!(":X{}", list(state, state.marked, 0));
    }
    fen
}

/// The pieces from Green's side, beside the numbers of the squares.
pub(crate) fn diagram(state: &State) -> String {
    let board = if state.mover == Player::First { state.board } else { state.board.turned() };
    let piece = |square: u64| match [PLAY, board.own, board.enemy, board.kings].map(|set| set & square != 0) {
        [false, ..] => "  ",
        [_, true, _, false] => " g",
        [_, true, _, true] => " G",
        [_, _, true, false] => " b",
        [_, _, true, true] => " B",
        _ => " .",
    };
    let label = |square: u64| match square & PLAY {
        0 => "  ".to_owned(),
        _ => format!("{:2}", number(square, Player::First)),
    };
    let mut lines = Vec::new();
    for rank in (0..8).rev() {
        let row = || each(0xff << (8 * rank));
        let line =
            format!("{}     {}", row().map(piece).collect::<String>(), row().map(label).collect::<String>());
        lines.push(line.trim_end().to_owned());
    }
    lines
        .push(format!("{} to move. g is Green, b is Black, and capitals are kings.", side_name(state.mover)));
    if state.quiet > 0 {
        lines.push(format!("Quiet count: {} of {DRAW_PLIES}.", state.quiet));
    }
    if state.marked != 0 {
        lines.push(format!("Marked for huffing: {}.", list(state, state.marked, 0)));
    }
    lines.join("\n")
}
