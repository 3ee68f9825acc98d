//! One side's finished set-up.

use std::fmt;

use kwet_game::{Action, FenError, Game, MAX_LINE_BYTES, Player};

use crate::board::{PAWN_LINE, Role, Square, for_side, squares};
use crate::options::RULEBOOK;
use crate::state::Hand;
use crate::turn::Move;
use crate::{NamedOpening, Sittuyin, State, fen};

/// The order in which search, and so the set-up head, drops the pieces.
pub(crate) const PIECES: [Role; 8] =
    [Role::Yattah, Role::Yattah, Role::Mingyi, Role::Sitke, Role::Sin, Role::Sin, Role::Myin, Role::Myin];

/// From the three championship games in Nicolaus (2002), section 4: Red's and Black's of each, as Red's.
const CHAMPIONSHIP: [[&str; 8]; 6] = [
    ["b1", "d1", "f2", "e3", "c2", "f3", "e2", "g3"],
    ["b1", "d1", "f2", "e3", "c2", "f3", "d2", "e2"],
    ["b1", "d1", "f2", "e3", "d2", "f3", "c2", "g3"],
    ["c1", "e1", "f2", "e3", "d2", "f3", "e2", "g3"],
    ["f1", "g1", "c2", "e3", "b2", "d2", "e2", "f3"],
    ["c1", "d1", "f2", "e3", "c2", "f3", "e2", "g3"],
];

/// Text that is not a finished set-up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum ArrangementError {
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("{0:?} is not a piece and its square, such as Kf2; the pieces are K, F, S, N and R")]
    NotAPiece(String),
    #[error("{side}'s set-up has {found} {piece}, not {wanted}")]
    Count { side: &'static str, piece: &'static str, found: usize, wanted: usize },
    #[error("{side} cannot have {piece}: {reason}")]
    Illegal { side: &'static str, piece: String, reason: String },
    #[error("{0}'s Ne are not on the eight squares where they start")]
    Ne(&'static str),
}

/// The squares of one side's eight pieces, with its Ne where they start. It is written as a list.
///
/// ```
/// use kwet_game::{Game, Player};
/// use kwet_sittuyin::{Arrangement, NamedOpening, Sittuyin};
///
/// let game = Sittuyin::named("sittuyin")?;
/// let red = Arrangement::parse(&game, Player::First, None, "Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1")?;
/// assert_eq!(red.names(), [NamedOpening::SalinKwetPyaung]);
/// assert!(game.fen(&red.facing(&game, None)).ends_with("/2NS1K2/1R1R4[kssfrrnn] b - - 0 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    side: Player,
    /// For each of `PIECES`. Of two alike, the lower square is first.
    pub(crate) squares: [u8; 8],
}

impl Arrangement {
    pub(crate) fn new(side: Player, mut squares: [u8; 8]) -> Arrangement {
        for first in [0, 4, 6] {
            let (a, b) = (squares[first], squares[first + 1]);
            (squares[first], squares[first + 1]) = (a.min(b), a.max(b));
        }
        Arrangement { side, squares }
    }

    /// Reads `side`'s pieces from a list such as `Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1`, from a FEN, or from a FEN's
    /// board alone.
    ///
    /// # Errors
    /// Unless `side` may arrange so in the face of `opponent`.
    pub fn parse(
        game: &Sittuyin,
        side: Player,
        opponent: Option<Arrangement>,
        text: &str,
    ) -> Result<Arrangement, ArrangementError> {
        let name = RULEBOOK.sides[side.index()];
        if text.len() > MAX_LINE_BYTES {
            return Err(FenError::new("length", "over the FEN limit of 64 KB").into());
        }
        let pieces = if text.contains('/') { read_fen(game, side, text.trim())? } else { read_list(text)? };
        for role in PIECES {
            let found = pieces.iter().filter(|piece| piece.0 == role).count();
            let wanted = PIECES.iter().filter(|&&other| other == role).count();
            if found != wanted {
                return Err(ArrangementError::Count { side: name, piece: role.name(), found, wanted });
            }
        }
        let mut state = opponent.map_or(game.start(), |opponent| opponent.facing(game, None));
        for (role, square) in pieces {
            state.mover = side;
            let turn = game.parse_turn(&state, &format!("{}@{square}", role.letter())).map_err(|error| {
                let piece = format!("{}{square}", role.letter());
                ArrangementError::Illegal { side: name, piece, reason: error.reason }
            })?;
            state = game.apply(&state, turn.actions[0]);
        }
        Arrangement::of(&state, side).ok_or(ArrangementError::Ne(name))
    }

    /// `side`'s pieces in `state`, wherever they stand. `None` unless they are the eight that it starts with, and
    /// its Ne are where they start.
    pub fn of(state: &State, side: Player) -> Option<Arrangement> {
        let (mut left, mut found) = (state.side(side), [0; 8]);
        for (role, square) in PIECES.into_iter().zip(&mut found) {
            let first = squares(left & state.all(role)).next()?;
            left &= !first.bit();
            *square = first.index() as u8;
        }
        let line = for_side(PAWN_LINE, side);
        (left == line && state.men(side, Role::Ne) == line).then(|| Arrangement::new(side, found))
    }

    /// The six set-ups of the three championship games in Nicolaus (2002), Red's and then Black's of each game,
    /// all turned to be `side`'s.
    pub fn championship(side: Player) -> [Arrangement; 6] {
        let square = |name| Square::parse(name).expect("a square").seen_by(side) as u8;
        CHAMPIONSHIP.map(|names| Arrangement::new(side, names.map(square)))
    }

    /// Who played each of [`Self::championship`], and when.
    pub const CHAMPIONS: [&str; 6] = [
        "Tun Aung, 1983",
        "Thein Zaw, 1983",
        "Thein Zaw, 1986",
        "Maung Maung Latt, 1986",
        "Thein Zaw, Yangon, 1986",
        "Chit Sein, Yangon, 1986",
    ];

    /// Whose it is.
    pub fn side(self) -> Player {
        self.side
    }

    /// The same set-up for the other side.
    #[must_use]
    pub fn turned(self) -> Arrangement {
        Arrangement::new(self.side.other(), self.squares.map(|square| 63 - square))
    }

    fn men(self) -> impl Iterator<Item = (Role, Square)> {
        PIECES.into_iter().zip(self.squares.map(|square| Square::new(square.into())))
    }

    /// Each piece's capital letter, and its square numbered `8 * rank + file` from a1.
    pub fn pieces(self) -> [(char, usize); 8] {
        std::array::from_fn(|index| (PIECES[index].letter(), self.squares[index].into()))
    }

    /// The drops that make it, in an order that [`Game::search_actions`] allows.
    pub fn drops(self) -> impl Iterator<Item = Action> {
        self.men().map(|(role, to)| Move::Drop { role, to }.action())
    }

    /// The openings that it belongs to.
    pub fn names(self) -> Vec<NamedOpening> {
        let mut state = State::EMPTY;
        state.put(self.side, Role::Ne, for_side(PAWN_LINE, self.side));
        self.put(&mut state);
        NamedOpening::of(&state, self.side).unwrap_or_default()
    }

    /// The position in which play begins against `opponent`; or without one, the position in which the other
    /// side has yet to arrange.
    ///
    /// # Panics
    /// If both are of one side.
    #[inline]
    pub fn facing(self, game: &Sittuyin, opponent: Option<Arrangement>) -> State {
        let mut state = State { mover: self.side.other(), ..game.start() };
        self.put(&mut state);
        if let Some(opponent) = opponent {
            assert_ne!(self.side, opponent.side, "an arrangement faces one of the other side");
            opponent.put(&mut state);
            state.mover = Player::First;
            state.move_number = if game.options.drops_in_a_row() { 1 } else { 9 };
        }
        state
    }

    #[inline]
    fn put(self, state: &mut State) {
        self.men().for_each(|(role, square)| state.put(self.side, role, square.bit()));
        state.hands[self.side.index()] = Hand::default();
    }
}

fn read_fen(game: &Sittuyin, side: Player, text: &str) -> Result<Vec<(Role, Square)>, ArrangementError> {
    let mut state = State::EMPTY;
    if text.contains(|c: char| c == '[' || c.is_whitespace()) {
        state = game.parse_fen(text)?;
    } else {
        fen::read_board(&mut state, text)?;
    }
    if state.men(side, Role::Ne) != for_side(PAWN_LINE, side) {
        return Err(ArrangementError::Ne(RULEBOOK.sides[side.index()]));
    }
    let pieces = squares(state.side(side) & !state.all(Role::Ne));
    Ok(pieces.filter_map(|square| Some((state.role_at(square)?, square))).collect())
}

fn read_list(text: &str) -> Result<Vec<(Role, Square)>, ArrangementError> {
    let read = |word: &str| {
        let role = Role::from_letter(word.chars().next()?).filter(|&role| role != Role::Ne)?;
        Some((role, Square::parse(word[1..].strip_prefix('@').unwrap_or(&word[1..]))?))
    };
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words
        .map(|word| read(word).ok_or_else(|| ArrangementError::NotAPiece(word.chars().take(80).collect())))
        .collect()
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::from_iter(self.men().map(|(role, square)| format!("{}{square}", role.letter())));
        // People name the king first and the Yattah last.
        words.rotate_left(2);
        f.pad(&words.join(" "))
    }
}
