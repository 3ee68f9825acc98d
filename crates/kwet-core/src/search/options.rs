//! How a model searches.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use kwet_game::{Game, same_name};
use kwet_search::{SettingError, alphabeta};

/// A way to search with a network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Whichever is measured stronger for the game and the time, and MCTS under a limit of nodes.
    #[default]
    Auto,
    /// Monte Carlo tree search.
    Mcts,
    /// Alpha-beta, guided by the policy.
    AlphaBeta,
}

impl Method {
    /// Every method.
    pub const ALL: [Method; 3] = [Method::Auto, Method::Mcts, Method::AlphaBeta];

    pub(crate) fn stronger<G: Game>(time: Duration) -> Method {
        if G::ALPHA_BETA_FROM.is_some_and(|least| time >= least) { Method::AlphaBeta } else { Method::Mcts }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Method::Auto => "auto",
            Method::Mcts => "mcts",
            Method::AlphaBeta => "alphabeta",
        })
    }
}

impl FromStr for Method {
    /// What is allowed.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Method, &'static str> {
        Method::ALL
            .into_iter()
            .find(|method| same_name(&method.to_string(), text))
            .ok_or("auto, mcts or alphabeta")
    }
}

/// All that shapes a model's search, besides its limits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Which search to use.
    pub method: Method,
    /// The threads of one search.
    pub threads: usize,
    /// The constants of MCTS. Its `tree_megabytes` also limits alpha-beta's table.
    pub mcts: kwet_search::Settings,
    /// The constants of alpha-beta.
    pub alphabeta: alphabeta::Settings,
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions {
            method: Method::Auto,
            threads: 1,
            mcts: Default::default(),
            alphabeta: Default::default(),
        }
    }
}

impl SearchOptions {
    /// The defaults for `G`.
    pub(crate) fn of<G: Game>() -> SearchOptions {
        let mut options = SearchOptions::default();
        for (name, value) in G::SEARCH_OPTIONS {
            options.set(name, value).expect("a game's SEARCH_OPTIONS are those of a player");
        }
        options
    }

    /// Sets a constant of either search by its name, as a player's `option.NAME` does.
    ///
    /// # Errors
    /// If neither has such a constant, or it does not take `value`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SettingError> {
        match self.mcts.set(name, value) {
            Err(SettingError::Unknown(mut known)) => {
                self.alphabeta.set(name, value).map_err(|error| match error {
                    SettingError::Unknown(more) => {
                        known.extend(more);
                        SettingError::Unknown(known)
                    }
                    error => error,
                })
            }
            result => result,
        }
    }
}
