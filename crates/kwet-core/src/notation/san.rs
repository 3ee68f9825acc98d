//! Standard algebraic notation for the games that are written as chess is.

use kwet_game::{Action, Algebraic, DecodedMove, Game, MoveError, MoveKind, Piece, Player, Square, Turn};

use super::written::Written;

/// What a whole record shows about its writer's letters. It matters where letter case cannot tell the pieces
/// B, F, G and E from the files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Letters {
    /// Pieces are in lower case.
    lower_case: bool,
    /// G and E stand for the Sit-ke and the Sin.
    federation: bool,
}

impl Letters {
    /// Those of a record with these moves, and this FEN if it has one.
    pub fn of<'a>(fen: &str, moves: impl Iterator<Item = &'a str> + Clone) -> Letters {
        let moves = || moves.clone().map(str::as_bytes);
        let board = fen.split_whitespace().next().unwrap_or("");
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
    piece: Option<char>,
    file: Option<u8>,
    rank: Option<u8>,
}

impl Origin {
    fn read(piece: Option<char>, text: &[u8]) -> Option<Origin> {
        let (file, text) = match text {
            [file @ (b'a'..=b'h' | b'A'..=b'H'), rest @ ..] => (Some(file.to_ascii_lowercase() - b'a'), rest),
            _ => (None, text),
        };
        let rank = match text {
            [] => None,
            [rank @ b'1'..=b'8'] => Some(rank - b'1'),
            _ => return None,
        };
        Some(Origin { piece: piece.or((file.is_none() || rank.is_none()).then_some('P')), file, rank })
    }

    fn allows(self, piece: char, from: Square) -> bool {
        self.piece.is_none_or(|wanted| wanted == piece)
            && self.file.is_none_or(|file| file == from.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
    }

    /// A pawn that is named by no file stays on its own.
    fn strays(self, from: Square, to: Square) -> bool {
        self.piece == Some('P') && self.file.is_none() && from.file() != to.file()
    }
}

/// One position, for reading and writing its moves.
pub(crate) struct San<'a, G: Game> {
    pub game: &'a G,
    pub algebraic: &'a dyn Algebraic<G::State>,
    pub state: &'a G::State,
}

impl<G: Game> San<'_, G> {
    fn piece_letter(&self, letter: char) -> Option<char> {
        let letter = match letter.to_ascii_uppercase() {
            'G' => 'F',
            'E' => 'S',
            other => other,
        };
        self.algebraic.piece_name(letter).map(|_| letter)
    }

    /// The readings without a piece letter and with one.
    fn origins(&self, written: &Written, letters: Letters) -> [Option<Origin>; 2] {
        let Some((&first, rest)) = written.prefix.split_first() else {
            let piece = (written.kind != MoveKind::Lift).then_some('P');
            return [Some(Origin { piece, file: None, rank: None }), None];
        };
        let as_piece = self.piece_letter(first.into()).and_then(|piece| Origin::read(Some(piece), rest));
        // A pawn that keeps to its file does not name it, so `BB4` is a bishop's move.
        let is_needless = |origin: &Origin| origin.rank.is_none() && origin.file == Some(written.to.file());
        let as_file = Origin::read(None, &written.prefix).filter(|origin| !is_needless(origin));
        if written.kind == MoveKind::Drop {
            [None, as_piece.filter(|_| rest.is_empty())]
        } else if as_file.is_none()
            || (first.is_ascii_uppercase() && !written.in_capitals && as_piece.is_some())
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
    pub fn read(&self, text: &str, letters: Letters) -> Result<Turn, MoveError> {
        let &San { game, state, .. } = self;
        let refuse = |reason: String| MoveError::new(text, reason);
        if matches!(text, "--" | "Z0" | "z0" | "0000" | "@@@@") {
            return Err(refuse("this is a null move, and nobody may pass".to_owned()));
        }
        let malformed = || refuse("it is not a move in SAN or coordinate notation".to_owned());
        let mut written = Written::parse(text).ok_or_else(malformed)?;
        written.becomes =
            written.becomes.map(|letter| self.piece_letter(letter).ok_or_else(malformed)).transpose()?;
        if written.castles {
            let rank = if game.to_act(state) == Player::First { 0 } else { 7 };
            written.to = Square::at(written.to.file(), rank);
            written.prefix.push(b'1' + rank);
        }
        let origins = self.origins(&written, letters);
        let origin = origins.into_iter().flatten().next().ok_or_else(malformed)?;

        let mut actions = Vec::with_capacity(128);
        game.actions(state, &mut actions);
        let mut found: Vec<(Action, DecodedMove)> = Vec::new();
        for &action in &actions {
            let step = self.algebraic.decode(state, action);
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
        let is_exact = |(_, step): &(Action, DecodedMove)| match origin.piece {
            None => origin.allows(step.piece, step.from),
            Some(_) => !step.sidesteps,
        };
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        match *found {
            [(action, _)] => self.finish(action, &written.exchanges).map_err(|error| refuse(error.reason)),
            [] => Err(refuse(self.why_not(&written, origin))),
            _ => {
                let mut choices: Vec<_> = found.iter().map(|&(action, _)| self.first_step(action)).collect();
                choices.sort_unstable();
                Err(refuse(format!("it is ambiguous: it could be {}", choices.join(" or "))))
            }
        }
    }

    fn finish(&self, action: Action, exchanges: &str) -> Result<Turn, MoveError> {
        let &San { game, state, .. } = self;
        let text = game.turn_text(state, &[action]);
        if exchanges.is_empty() && !game.mid_turn(&game.apply(state, action)) {
            Ok(Turn { text, actions: vec![action] })
        } else {
            game.parse_turn(state, &(text + exchanges))
        }
    }

    /// Asks the game what is wrong with the move of each man that could have been meant.
    fn why_not(&self, written: &Written, origin: Origin) -> String {
        let &San { game, state, .. } = self;
        let (to, piece) = (written.to, origin.piece.unwrap_or('P'));
        match written.kind {
            MoveKind::Drop => return game.why_illegal(state, &format!("{}@{to}", piece)),
            MoveKind::Lift => return game.why_illegal(state, &format!("^{to}")),
            MoveKind::Move => {}
        }
        let mut ending: String = written.becomes.iter().map(|new| new.to_ascii_lowercase()).collect();
        ending.extend(written.place.map(|place| format!("@{place}")));
        let reason = |from: Square| game.why_illegal(state, &format!("{from}{to}{ending}"));
        if let Origin { piece: None, file: Some(file), rank: Some(rank) } = origin {
            return reason(Square::at(file, rank));
        }
        let mover = game.to_act(state);
        let is_beside =
            |from: Square| from.file().abs_diff(to.file()) == 1 && from.rank().abs_diff(to.rank()) == 1;
        let is_meant = |&Piece { square: from, letter }: &Piece| {
            letter.is_ascii_uppercase() == (mover == Player::First)
                && origin.allows(letter.to_ascii_uppercase(), from)
                && (!origin.strays(from, written.to) || (written.becomes.is_some() && is_beside(from)))
        };
        let pieces = game.pieces().map_or(Vec::new(), |pieces| pieces.on_board(state));
        let mut reasons: Vec<_> =
            pieces.into_iter().filter(is_meant).map(|piece| reason(piece.square)).collect();
        if reasons.is_empty() {
            let name = self.algebraic.piece_name(piece).unwrap_or("man");
            return format!("{} has no such {name} to go to {to}", G::RULEBOOK.sides[mover.index()]);
        }
        reasons.dedup();
        reasons.join("; ")
    }

    /// Writes a legal turn.
    pub fn write(&self, turn: &Turn) -> String {
        let &San { game, state, .. } = self;
        let mut san = self.first_step(turn.actions[0]);
        for exchange in turn.text.split(',').skip(1) {
            let (square, piece) = exchange.split_at(3);
            san += &format!(",{square}{}", piece.to_ascii_uppercase());
        }
        let next = turn.actions.iter().fold(*state, |state, &action| game.apply(&state, action));
        if self.algebraic.is_check(&next) {
            san.push(if game.ending(&next).is_some() && game.count_turns(&next, &mut Vec::new()) == 0 {
                '#'
            } else {
                '+'
            });
        }
        san
    }

    fn first_step(&self, action: Action) -> String {
        let &San { game, state, .. } = self;
        let step = self.algebraic.decode(state, action);
        let (from, to, piece) = (step.from.to_string(), step.to, step.piece);
        let takes = if game.capture_order(state, action) > 0 { "x" } else { "" };
        let mut san = match (step.kind, piece) {
            (MoveKind::Drop, _) => format!("{piece}@{to}"),
            (MoveKind::Lift, _) => format!("^{from}"),
            (_, 'K') if step.to.0 == step.from.0 + 2 => "O-O".to_owned(),
            (_, 'K') if step.from.0 == step.to.0 + 2 => "O-O-O".to_owned(),
            (_, 'P') if step.sidesteps => format!("{from}{to}"),
            (_, 'P') => format!("{}{takes}{to}", &from[..takes.len()]),
            _ => {
                let mut actions = Vec::new();
                game.actions(state, &mut actions);
                let steps = actions.iter().map(|&other| self.algebraic.decode(state, other));
                let rivals = steps.filter(|other| {
                    (other.kind, other.piece, other.to) == (MoveKind::Move, step.piece, step.to)
                });
                let rivals: Vec<Square> =
                    rivals.map(|other| other.from).filter(|&from| from != step.from).collect();
                let origin = if rivals.is_empty() {
                    ""
                } else if rivals.iter().all(|rival| rival.file() != step.from.file()) {
                    &from[..1]
                } else if rivals.iter().all(|rival| rival.rank() != step.from.rank()) {
                    &from[1..]
                } else {
                    &from
                };
                format!("{piece}{origin}{takes}{to}")
            }
        };
        san.extend(step.becomes.map(|new| format!("={new}")));
        san.extend(step.place.map(|place| format!("@{place}")));
        san
    }
}
