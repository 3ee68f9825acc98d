//! Positions as text, in Fairy-Stockfish's form.

use std::fmt::Write;

use kwet_game::{FenError, Player, Rules};

use crate::board::{Role, Square};
use crate::options::{Options, RULEBOOK, Setup};
use crate::state::{Count, OpenSetup, State};

const HAND_ORDER: [Role; 6] = [Role::Mingyi, Role::Sin, Role::Sitke, Role::Yattah, Role::Myin, Role::Ne];

pub(crate) fn hand_text(state: &State, player: Player) -> String {
    let letters =
        |role: Role| std::iter::repeat_n(role.letter_of(player), state.hand(player).count(role) as usize);
    HAND_ORDER.into_iter().flat_map(letters).collect()
}

/// The rank's letters, with a dot for each empty square.
pub(crate) fn rank_letters(state: &State, rank: u32) -> impl Iterator<Item = char> {
    (0..8).map(move |file| {
        state.man_at(Square::new(rank * 8 + file)).map_or('.', |(player, role)| role.letter_of(player))
    })
}

pub(crate) fn write(state: &State) -> String {
    let ranks: Vec<String> = (0..8).rev().map(|rank| rank_letters(state, rank).collect()).collect();
    let mut fen =
        (1..=8).rev().fold(ranks.join("/"), |fen, run| fen.replace(&".".repeat(run), &run.to_string()));
    let [red, black] = Player::BOTH.map(|player| hand_text(state, player));
    let clocks = match state.count {
        Some(count) => format!("{} {}", count.limit, count.plies),
        None => format!("- {}", state.quiet),
    };
    let mover = ["w", "b"][state.mover.index()];
    let _ = write!(fen, "[{red}{black}] {mover} - {clocks} {}", state.move_number);
    if let Some(open) = state.open {
        let [red, black] = [0, 1].map(|side| match open.barred[side] {
            Some(square) => format!("{}:{square}", open.lifts_left[side]),
            None => open.lifts_left[side].to_string(),
        });
        let _ = write!(fen, " {red},{black}");
    }
    fen
}

/// Fields after the side to move may be left out, as they are in EPD.
pub(crate) fn parse(fen: &str, options: &Options) -> Result<State, FenError> {
    let mut fields = fen.split_whitespace();
    let mut state = State::EMPTY;
    let men = fields.next().ok_or_else(|| FenError::new("board", "it is empty"))?;
    let (board, hands) = men.split_once('[').unwrap_or((men, "]"));
    read_board(&mut state, board)?;
    read_hands(&mut state, hands)?;
    state.mover = match fields.next() {
        Some("w" | "W") => Player::First,
        Some("b" | "B") => Player::Second,
        other => {
            let problem = format!("expected w or b, found {:?}", other.unwrap_or_default());
            return Err(FenError::new("side to move", problem));
        }
    };
    if fields.next().is_some_and(|castling| castling != "-") {
        return Err(FenError::new("castling", "Sittuyin has no castling, so field 3 is always -"));
    }
    let limit = fields.next().filter(|&limit| limit != "-");
    let plies = fields.next().map_or(Ok(0), |text| number("quiet plies", text))?;
    match limit {
        None => state.quiet = plies,
        Some(limit) if options.counting => {
            state.count = Some(Count { limit: number("count limit", limit)?, plies })
        }
        Some(_) => return Err(FenError::new("count limit", "these rules have no counting, so field 4 is -")),
    }
    state.move_number = fields.next().map_or(Ok(1), |text| number("move number", text))?;
    state.open = fields.next().map(|text| read_open_setup(text, options)).transpose()?;
    if let Some(extra) = fields.next() {
        return Err(FenError::new("length", format!("{extra:?} follows the last field")));
    }
    validate(&state, options)?;
    Ok(state)
}

fn number(field: &'static str, text: &str) -> Result<u16, FenError> {
    text.parse().map_err(|_| FenError::new(field, format!("{text:?} is not a number from 0 to 65535")))
}

fn man(field: &'static str, letter: char) -> Result<(Player, Role), FenError> {
    let role = Role::from_letter(letter).ok_or_else(|| {
        FenError::new(field, format!("{letter:?} is not one of the men K, F, S, N, R and P"))
    })?;
    Ok((if letter.is_ascii_uppercase() { Player::First } else { Player::Second }, role))
}

pub(crate) fn read_board(state: &mut State, board: &str) -> Result<(), FenError> {
    let ranks = board.split('/').count();
    if ranks != 8 {
        return Err(FenError::new("board", format!("it has {ranks} ranks, not 8")));
    }
    for (rank, text) in (0..8).rev().zip(board.split('/')) {
        let mut file = 0;
        for letter in text.chars() {
            if let Some(run @ 1..=8) = letter.to_digit(10) {
                file += run;
            } else {
                let (player, role) = man("board", letter)?;
                state.put(player, role, Square::new(rank * 8 + file).bit());
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::new("board", format!("rank {} has {file} squares, not 8", rank + 1)));
        }
    }
    Ok(())
}

fn read_hands(state: &mut State, text: &str) -> Result<(), FenError> {
    let letters = text.strip_suffix(']').ok_or_else(|| FenError::new("hands", "they must end with ]"))?;
    for letter in letters.chars().filter(|_| letters != "-") {
        let (player, role) = man("hands", letter)?;
        if state.hand(player).count(role) == 16 {
            return Err(too_many_men(player));
        }
        state.hands[player.index()].add(role);
    }
    Ok(())
}

fn read_open_setup(text: &str, options: &Options) -> Result<OpenSetup, FenError> {
    if options.setup != Setup::Gollon {
        return Err(FenError::new("lifts", "only Gollon's set-up has a seventh field"));
    }
    let side = |text: &str| {
        let (lifts, barred) = match text.split_once(':') {
            Some((lifts, square)) => (lifts, Some(Square::parse(square)?)),
            None => (text, None),
        };
        Some((lifts.parse::<u8>().ok()?, barred))
    };
    let (red, black) = text
        .split_once(',')
        .and_then(|(red, black)| side(red).zip(side(black)))
        .ok_or_else(|| FenError::new("lifts", format!("{text:?} is not of the form 2,2 or 1:g2,2")))?;
    Ok(OpenSetup { lifts_left: [red.0, black.0], barred: [red.1, black.1] })
}

fn too_many_men(player: Player) -> FenError {
    FenError::new("board", format!("{} has more than 16 men", RULEBOOK.sides[player.index()]))
}

fn validate(state: &State, options: &Options) -> Result<(), FenError> {
    let mut total = 0;
    for player in Player::BOTH {
        let kings = state.owned(player, Role::Mingyi);
        if kings != 1 {
            let side = RULEBOOK.sides[player.index()];
            return Err(FenError::new("board", format!("{side} has {kings} kings, not one")));
        }
        let men: u32 = Role::ALL.into_iter().map(|role| state.owned(player, role)).sum();
        if men > 16 {
            return Err(too_many_men(player));
        }
        total += men;
    }
    if let Some(king) =
        state.king(state.mover.other()).filter(|_| state.in_check(&options.attacks, state.mover.other()))
    {
        return Err(FenError::new("side to move", format!("the king on {king} is in check but not to move")));
    }
    if state.is_arranging() && total < 32 && options.setup != Setup::Gollon {
        return Err(FenError::new("hands", format!("men are in hand, yet there are {total} men, not 32")));
    }
    let Some(fault) = setup_fault(state, options) else { return Ok(()) };
    let modern = Rules::parse("sittuyin-modern", &[&RULEBOOK]).and_then(|rules| Options::read(&rules));
    let is_modern = modern.is_ok_and(|modern| setup_fault(state, &modern).is_none());
    let hint = if is_modern { "; sittuyin-modern allows it" } else { "" };
    Err(FenError::new("set-up", format!("{fault}, which these rules forbid{hint}")))
}

/// Why no drops could have led to an unfinished set-up. In Gollon's, pieces move while others are in hand.
fn setup_fault(state: &State, options: &Options) -> Option<String> {
    if !state.is_arranging() || options.setup == Setup::Gollon {
        return None;
    }
    let men = (0..64).map(Square::new).filter_map(|square| Some((square, state.man_at(square)?)));
    let mut pieces = men.filter(|(_, (_, role))| *role != Role::Ne);
    let is_astray = |(square, (side, role)): &(Square, _)| options.area(*role, *side) & square.bit() == 0;
    if let Some((square, (side, role))) = pieces.clone().find(is_astray) {
        return Some(format!("{}'s {} starts on {square}", RULEBOOK.sides[side.index()], role.name()));
    }
    let is_reds_turn = options.setup == Setup::Sequential && !state.hand(Player::First).is_empty();
    (is_reds_turn && pieces.any(|(_, (side, _))| side == Player::Second))
        .then(|| "Black has placed a piece before Red has finished".to_owned())
}
