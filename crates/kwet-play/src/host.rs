//! What a site is given by the program that runs it.

use std::time::Duration;

use kwet_core::{AnyGame, PlayerConfig, PlayerError, PlayerSpec, Registry};

/// The world outside a site.
pub trait Host: Send + Sync {
    /// Loads a player, who must be no outside engine.
    ///
    /// # Errors
    /// If it cannot play `game`.
    fn load(&self, spec: &PlayerSpec, game: &AnyGame) -> Result<PlayerConfig, PlayerError>;

    /// The time since some fixed moment.
    fn now(&self) -> Duration;

    /// A number that the page cannot foresee.
    fn random(&self) -> u128;
}

/// What whoever starts the site decides, and no request can change.
#[derive(Clone, Debug)]
pub struct Options {
    /// The games that may be played.
    pub registry: Registry,
    /// That of a request which names no rules.
    pub game: AnyGame,
    /// The opponent. In other games than `game`, `builtin` stands in if it cannot play.
    pub player: PlayerSpec,
    /// Search threads.
    pub threads: usize,
    /// Decides the opponent's set-ups and errors, so whoever knows it can see behind the curtain.
    pub seed: u64,
}
