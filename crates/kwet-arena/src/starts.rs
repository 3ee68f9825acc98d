//! Where each pair of games begins.

use kwet_game::{Game, Phase, Player, SeededRng};

use crate::limits::Budget;
use crate::transcript::build_turn;
use crate::{Entrant, Limits, MatchError, Score, Transcript, minimax};

pub(crate) const MAX_OPENING_PLIES: u32 = 100;
/// Random openings of one length that are tried before a shorter one.
const TRIES: u32 = 32;
/// Enough for the yardstick to see a piece that is left hanging.
const FAIRNESS_NODES: u32 = 2000;

/// A start from a book. If it stops during the set-up, the set-up is finished as in any other game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// What messages and records call it.
    pub name: String,
    /// The position before `moves`; `None` for the start of the game.
    pub fen: Option<String>,
    /// Turns in the game's coordinate notation.
    pub moves: Vec<String>,
}

impl Opening {
    /// The game as far as the opening goes.
    ///
    /// # Errors
    /// If its position or a move is illegal under `game`'s rules, or it ends the game.
    pub fn transcript<G: Game>(&self, game: &G) -> Result<Transcript<G>, MatchError> {
        let bad = |reason: String| MatchError::BadOpening { name: self.name.clone(), reason };
        let start = self.fen.as_ref().map_or(Ok(game.start()), |fen| game.parse_fen(fen));
        let mut transcript = Transcript::new(game, start.map_err(|error| bad(error.to_string()))?);
        for text in &self.moves {
            transcript.play(text).map_err(|error| bad(error.to_string()))?;
        }
        match transcript.position().ending() {
            Some(ending) => Err(bad(format!("it ends in {}", ending.reason))),
            None => Ok(transcript),
        }
    }
}

/// Finishes any set-up. Each side has its own stream of chance, so the two games of a pair begin alike
/// whenever the players arrange alike.
pub(crate) fn arrange<G: Game>(
    transcript: &mut Transcript<G>,
    by_side: [&Entrant<G>; 2],
    mut rngs: [SeededRng; 2],
) {
    loop {
        let side = transcript.position().to_act().index();
        let Some(turn) = by_side[side].arrange(transcript.position(), &mut rngs[side]) else { return };
        transcript.push(turn);
    }
}

/// `plies` random turns after which neither side is plainly ahead; none in a game with a set-up.
pub(crate) fn random_opening<G: Game>(game: &G, plies: u32, rng: &mut SeededRng) -> Transcript<G> {
    let start = Transcript::new(game, game.start());
    if game.phase(&game.start()) == Phase::Setup {
        return start;
    }
    let mut lengths = (1..=plies).rev().flat_map(|plies| (0..TRIES).map(move |_| plies));
    let fair = lengths.find_map(|plies| {
        let mut transcript = start.clone();
        for _ in 0..plies {
            transcript.push(build_turn(transcript.position(), |seen| seen.random_action(rng))?);
            if transcript.position().ending().is_some() {
                return None;
            }
        }
        is_fair(&transcript, rng).then_some(transcript)
    });
    fair.unwrap_or(start)
}

/// Whether a short search finds neither side a whole pawn or man ahead.
fn is_fair<G: Game>(transcript: &Transcript<G>, rng: &mut SeededRng) -> bool {
    let limits = Limits { nodes: Some(FAIRNESS_NODES), ..Limits::default() };
    let choice =
        minimax::choose(transcript.position(), &Budget::begin(&limits, Player::First, &|| false), rng);
    matches!(choice.and_then(|choice| choice.score), Some(Score::Centipawns(-99..=99)))
}
