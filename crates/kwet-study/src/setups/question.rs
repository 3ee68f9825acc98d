//! What a user asks, and checking it.

use kwet_core::Setup;
use kwet_core::notation::{standard_fen, standard_setup};
use kwet_game::{Game, Player};
use kwet_sittuyin::{Arrangement, Arrangements, Sittuyin};

use crate::error::{Result, refuse};
use crate::finding::Standard;
use crate::setups::plan::{Contest, Plan, Source};

const MOST_SETUPS: usize = 1000;
const MOST_SAMPLES: usize = 10_000;
/// The reported games are held in memory until they are written.
pub(crate) const MOST_GAMES: usize = 1_000_000;

const GOLLON: &str = "under setup=gollon no set-up is final: pieces are lifted, Ne are displaced, and one side may move \
    while the other arranges. To measure the set-up head there, play a match of setup=head against setup=random";
const NOTHING_TO_SCORE: &str = "there is nothing to score: ask for at least one set-up";

/// How much a study plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// As many games as this machine is measured to play in that time.
    Minutes(f64),
    /// At most this many games. With a node limit, they and the seed decide every figure.
    Games(u32),
    /// No games, but this many independent draws from the set-up head.
    Samples(u32),
}

/// A question about set-ups. Each is typed as a list such as `Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1`, or as a FEN.
///
/// The default asks for Red's best six beside the champions' six, in five minutes, with seed 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// How many set-ups to search for; behind the curtain, the most in each mixture.
    pub top: usize,
    /// A set-up of Red's. With it, the question is about Black's replies. Behind the curtain it may be `head`,
    /// for all that the set-up head draws.
    pub against: Option<String>,
    /// The user's own set-ups, to be scored.
    pub own: Vec<String>,
    /// Whether to score the six championship set-ups too.
    pub champions: bool,
    /// How much to play.
    pub budget: Budget,
    /// The seed of every random choice.
    pub seed: u64,
}

impl Default for Question {
    fn default() -> Question {
        Question {
            top: 6,
            against: None,
            own: Vec::new(),
            champions: true,
            budget: Budget::Minutes(5.0),
            seed: 1,
        }
    }
}

impl Question {
    pub(crate) fn plan(&self, game: &Sittuyin) -> Result<Plan> {
        let read = |side, opponent, text: &str| {
            // Text that is no FEN comes back unchanged.
            Arrangement::parse(
                game,
                side,
                opponent,
                &standard_fen(game, &standard_setup(text)).or_else(refuse)?,
            )
            .or_else(refuse)
        };
        let contest = match (game.rules().choice("setup"), &self.against) {
            ("gollon", _) => return refuse(GOLLON),
            ("curtain", Some(red)) if red.parse() == Ok(Setup::HEAD) => Contest::AgainstHead,
            (_, Some(red)) => Contest::Against(read(Player::First, None, red)?),
            ("curtain", None) => Contest::Curtain,
            ("alternating", None) => Contest::Head,
            _ => Contest::BestReply,
        };
        let mut plan = Plan { contest, top: self.top, given: Vec::new(), standard: Standard::USUAL };
        at_most("set-ups", self.top.saturating_add(self.own.len()), MOST_SETUPS)?;
        for text in &self.own {
            plan.given.push((Source::Own, read(plan.side(), plan.red(), text)?));
        }
        if self.champions {
            let allowed = Arrangements::new(game, plan.side(), plan.red());
            let champions = (0..).map(Source::Champion).zip(Arrangement::championship(plan.side()));
            plan.given.extend(champions.filter(|&(_, champion)| allowed.contains(champion)));
        }
        if plan.top == 0 && (plan.given.is_empty() || contest == Contest::Curtain) {
            return refuse(NOTHING_TO_SCORE);
        }
        let least = plan.least_games() as u32;
        match self.budget {
            Budget::Minutes(minutes) if minutes.is_finite() && minutes > 0.0 => {}
            Budget::Minutes(minutes) => {
                return refuse(format!("the time must be a number of minutes above 0, not {minutes}"));
            }
            Budget::Games(given) if given < least => {
                return refuse(format!(
                    "{given} games are too few for this question; it needs at least {least}"
                ));
            }
            Budget::Games(games) => at_most("games", games as usize, MOST_GAMES)?,
            Budget::Samples(0) => return refuse(NOTHING_TO_SCORE),
            Budget::Samples(samples) => at_most("samples", samples as usize, MOST_SAMPLES)?,
        }
        Ok(plan)
    }
}

fn at_most(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count > limit { refuse(format!("{count} {what} are over the limit of {limit}")) } else { Ok(()) }
}
