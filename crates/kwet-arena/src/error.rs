//! Why a match cannot be played.

pub(crate) const MAX_OPENING_PLIES: u32 = 100;
pub(crate) const MAX_PLAYERS: usize = 200;

/// A match that cannot be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum MatchError {
    #[error("a match needs at least one pair of games")]
    NoGames,
    #[error("a tournament needs at least two players")]
    TooFewPlayers,
    #[error("{0} players are over the limit of {MAX_PLAYERS} for a tournament")]
    TooManyPlayers(usize),
    #[error("{0} random opening plies are over the limit of {MAX_OPENING_PLIES}")]
    LongOpening(u32),
    #[error("{player} was entered for {entered}, but the match is of {played}")]
    OtherRules { player: String, entered: String, played: String },
    #[error("{0}")]
    BadOpening(String),
}
