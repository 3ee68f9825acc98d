//! How a player arranges its pieces.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use kwet_game::{Action, Player, SeededRng, same_name, suggestion};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::notation::standard_setup;
use crate::{AnyGame, AnyNetwork, AnyPosition, PlayerError};

/// A way to draw a set-up, written `random`, `head`, `OPENING` or `head:OPENING`; or one set-up, as a list or a FEN.
///
/// ```
/// use kwet_core::{Registry, Setup};
///
/// let game = Registry::standard().game("sittuyin")?;
/// let typed: Setup = "Head:MyinShin".parse()?;
/// assert_eq!(typed.checked(&game)?, Setup::HEAD.within("Myin Shin"));
/// assert_eq!(Setup::RANDOM.within("Myin Shin").to_string(), "myin-shin");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    by_head: bool,
    opening: Option<String>,
    /// One set-up, which is turned round for the other side.
    typed: Option<String>,
}

impl Setup {
    /// Uniformly.
    pub const RANDOM: Setup = Setup { by_head: false, opening: None, typed: None };
    /// From a model's set-up head.
    pub const HEAD: Setup = Setup { by_head: true, opening: None, typed: None };

    /// The same, among the members of a named opening. The head then chooses among the drops that can still
    /// lead to a member. Where none can, as after a book's drops, the opening is ignored.
    #[must_use]
    pub fn within(&self, opening: &str) -> Setup {
        Setup { by_head: self.by_head, opening: Some(opening.into()), typed: None }
    }

    /// The same, with the opening spelled as `game` spells it.
    ///
    /// # Errors
    /// If the game has no such opening, or does not allow that set-up.
    pub fn checked(&self, game: &AnyGame) -> Result<Setup, PlayerError> {
        if let Some(Err(reason)) =
            self.typed.as_ref().map(|text| game.board().read_setup(text, Player::First))
        {
            let allowed = format!("a whole set-up, but {reason}");
            return Err(PlayerError::BadValue { key: "setup".into(), value: self.to_string(), allowed });
        }
        let Some(typed) = &self.opening else { return Ok(self.clone()) };
        let catalogue = game.board().setup_catalogue().unwrap_or_default();
        if let Some(opening) = catalogue.openings.iter().find(|opening| same_name(opening, typed)) {
            return Ok(self.within(opening));
        }
        let hint = if catalogue.undefined.iter().any(|name| same_name(name, typed)) {
            "that name is known, but nothing defines it".into()
        } else {
            let ways = [Setup::RANDOM, Setup::HEAD];
            let named =
                catalogue.openings.iter().flat_map(|opening| ways.each_ref().map(|way| way.within(opening)));
            let all = Vec::from_iter(ways.iter().cloned().chain(named).map(|setup| setup.to_string()));
            suggestion(&self.to_string(), all.iter().map(String::as_str))
        };
        let allowed = format!("head, random, OPENING or head:OPENING, or a list of pieces; {hint}");
        Err(PlayerError::BadValue { key: "setup".into(), value: self.to_string(), allowed })
    }

    /// Whether it is one set-up, and not a way to draw one.
    pub fn is_typed(&self) -> bool {
        self.typed.is_some()
    }

    /// The same, but a named opening's member is chosen by the set-up head.
    #[must_use]
    pub fn by_head(self) -> Setup {
        Setup { by_head: self.by_head || self.opening.is_some(), ..self }
    }

    pub(crate) fn is_by_head(&self) -> bool {
        self.by_head
    }

    /// The next drop, in the position as the mover sees it. A model that `is_wary`, having learned other rules, displaces
    /// none of its own men.
    pub(crate) fn draw(
        &self,
        seen: &dyn AnyPosition,
        network: Option<&dyn AnyNetwork>,
        is_wary: bool,
        rng: &mut SeededRng,
    ) -> Option<Action> {
        if let Some(Ok(planned)) = self.typed.as_ref().map(|text| seen.read_setup(text, seen.to_act())) {
            let legal = seen.legal_actions();
            // The other side's set-up may bar one of them, and then it goes elsewhere.
            let drop = planned.into_iter().find(|drop| legal.contains(drop));
            return drop.or_else(|| seen.plain_drops().choose(rng).copied());
        }
        let drops = self.opening.as_ref().map_or(Vec::new(), |opening| seen.drops_towards(opening));
        match network.filter(|_| self.by_head) {
            Some(network) if drops.is_empty() => {
                let drops = if is_wary { seen.plain_drops() } else { seen.search_actions() };
                sample_policy(network, seen, &drops, rng)
            }
            Some(network) => {
                sample_policy(network, seen, &Vec::from_iter(drops.iter().map(|drop| drop.0)), rng)
            }
            None if drops.is_empty() => seen.search_actions().choose(rng).copied(),
            None => drops.choose_weighted(rng, |&(_, members)| members).ok().map(|&(action, _)| action),
        }
    }
}

/// Draws one of `actions`, with the probabilities that the network gives them.
fn sample_policy(
    network: &dyn AnyNetwork,
    seen: &dyn AnyPosition,
    actions: &[Action],
    rng: &mut SeededRng,
) -> Option<Action> {
    let last = *actions.last()?;
    let (_, policy) = network.evaluate(seen, actions);
    let mut left: f32 = rng.random();
    let drawn = policy.iter().position(|probability| {
        left -= probability;
        left < 0.0
    });
    Some(drawn.map_or(last, |index| actions[index]))
}

/// As a player's text has it.
fn hyphenated(opening: &str) -> String {
    opening.trim().to_lowercase().replace(' ', "-")
}

/// Only a game knows its openings, so any other word is taken for one until it is [`Setup::checked`].
impl FromStr for Setup {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Setup, Infallible> {
        Ok(match text.split_once(':') {
            _ if text.contains(|c: char| c.is_ascii_digit()) => {
                Setup { typed: Some(standard_setup(text.trim())), ..Setup::RANDOM }
            }
            Some((way, opening)) if same_name(way, "head") => Setup::HEAD.within(&hyphenated(opening)),
            _ if same_name(text, "head") => Setup::HEAD,
            _ if same_name(text, "random") => Setup::RANDOM,
            _ => Setup::RANDOM.within(&hyphenated(text)),
        })
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opening = self.opening.as_deref().map(hyphenated).or(self.typed.clone());
        f.pad(&match (self.by_head, opening) {
            (false, None) => "random".into(),
            (true, None) => "head".into(),
            (false, Some(opening)) => opening,
            (true, Some(opening)) => format!("head:{opening}"),
        })
    }
}
