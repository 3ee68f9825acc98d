//! What is asked, once it has been checked, and how its games are shared out.

use kwet_game::Player;
use kwet_sittuyin::Arrangement;

use crate::finding::Standard;

/// Enough for each stage to play something.
const LEAST_GAMES_A_ROW: usize = 12;

/// What a set-up is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contest {
    /// Black answers Red's finished set-up.
    BestReply,
    /// The sides drop in turn. Red keeps to its set-up, and Black's set-up head answers each drop.
    Head,
    /// Black's set-ups meet this one of Red's.
    Against(Arrangement),
    /// Behind the curtain, Black's set-ups meet draws of Red's set-up head.
    AgainstHead,
    /// Neither side sees the other's set-up.
    Curtain,
}

/// Why a set-up is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Search,
    Own,
    /// With its place in [`Arrangement::championship`].
    Champion(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub contest: Contest,
    /// How many set-ups to search for.
    pub top: usize,
    /// Those to score without searching for them.
    pub given: Vec<(Source, Arrangement)>,
    pub standard: Standard,
}

impl Plan {
    /// Whose set-ups are studied.
    pub fn side(&self) -> Player {
        match self.contest {
            Contest::Against(_) | Contest::AgainstHead => Player::Second,
            Contest::BestReply | Contest::Head | Contest::Curtain => Player::First,
        }
    }

    /// What Black replies to, as it may be typed.
    pub fn against(&self) -> Option<String> {
        match self.contest {
            Contest::AgainstHead => Some("head".into()),
            _ => self.red().map(|red| red.to_string()),
        }
    }

    /// Red's set-up, if it is given.
    pub fn red(&self) -> Option<Arrangement> {
        if let Contest::Against(red) = self.contest { Some(red) } else { None }
    }

    pub fn least_games(&self) -> usize {
        let rows =
            self.given.len() + if self.contest == Contest::Curtain { 2 * self.top + 3 } else { self.top };
        LEAST_GAMES_A_ROW * rows
    }
}

/// `percent` of `games`. Whatever the earlier stages leave goes to the fresh games.
pub(crate) fn part(games: usize, percent: usize) -> usize {
    games * percent / 100
}
