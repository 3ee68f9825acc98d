//! Why a question about set-ups gets no answer.

use kwet_arena::{Forfeit, PlayerError};
use kwet_report::FolderError;
use kwet_sittuyin::ArrangementError;

/// A study that cannot be begun or finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum SetupsError {
    #[error(
        "under setup=gollon no set-up is final: pieces are lifted, Ne are displaced, and one side may move while the \
         other arranges. To measure the set-up head there, play a match of setup=head against setup=random"
    )]
    Gollon,
    #[error("the player has setup=, but here the study chooses the set-ups")]
    PlayerArranges,
    #[error("the player has a clock, but a study limits each turn; give it nodes= or ms=")]
    PlayerHasClock,
    #[error("there is nothing to score: ask for at least one set-up")]
    NothingToScore,
    #[error("{count} {what} are over the limit of {limit}")]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("{given} games are too few for this question; it needs at least {least}")]
    TooFewGames { given: u32, least: u32 },
    #[error("the time must be a number of minutes above 0, not {0}")]
    BadMinutes(f64),
    #[error(transparent)]
    Arrangement(#[from] ArrangementError),
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Folder(#[from] FolderError),
    #[error("the study cannot go on after the player's {0}")]
    Forfeit(#[from] Forfeit),
    #[error("interrupted; the finished games are kept")]
    Interrupted,
}

impl SetupsError {
    /// Whether the user can put it right by asking for something else.
    pub fn is_bad_input(&self) -> bool {
        match self {
            SetupsError::Player(error) => error.is_bad_input(),
            SetupsError::Folder(error) => error.is_bad_input(),
            SetupsError::Forfeit(_) | SetupsError::Interrupted => false,
            _ => true,
        }
    }
}

pub(crate) type Result<T, E = SetupsError> = std::result::Result<T, E>;
