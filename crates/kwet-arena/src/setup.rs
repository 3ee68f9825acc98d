//! How a player arranges its pieces.

use std::any::Any;
use std::fmt;
use std::str::FromStr;

use kwet_game::{Action, Game, Position, SeededRng, same_name, suggestion};
use kwet_model::Network;
use kwet_sittuyin::{NamedOpening, Sittuyin};
use rand::seq::IndexedRandom;

use crate::PlayerError;
use crate::model::sample_policy;

/// A way to draw a set-up, written `random`, `head`, `OPENING` or `head:OPENING`.
///
/// ```
/// use kwet_arena::Setup;
/// use kwet_sittuyin::NamedOpening;
///
/// assert_eq!(Setup::HEAD.within(NamedOpening::MyinShin), "head:Myin Shin".parse()?);
/// assert_eq!(Setup::RANDOM.within(NamedOpening::MyinShin).to_string(), "myin-shin");
/// # Ok::<(), kwet_arena::PlayerError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    by_head: bool,
    opening: Option<NamedOpening>,
}

impl Setup {
    /// Uniformly.
    pub const RANDOM: Setup = Setup { by_head: false, opening: None };
    /// From a model's set-up head.
    pub const HEAD: Setup = Setup { by_head: true, opening: None };

    /// The same, among the members of a Sittuyin opening. The head then chooses among the drops that can still
    /// lead to a member. Where none can, as after a book's drops, the opening is ignored.
    #[must_use]
    pub const fn within(self, opening: NamedOpening) -> Setup {
        Setup { opening: Some(opening), ..self }
    }

    pub(crate) fn is_by_head(self) -> bool {
        self.by_head
    }

    pub(crate) fn suits<G: Game>(self, game: &G) -> bool {
        self.opening.is_none() || (game as &dyn Any).is::<Sittuyin>()
    }

    /// The next drop.
    pub(crate) fn draw<G: Game>(
        self,
        position: &Position<G>,
        network: Option<&Network>,
        rng: &mut SeededRng,
    ) -> Option<Action> {
        let sittuyin = (position as &dyn Any).downcast_ref::<Position<Sittuyin>>();
        let drops = self.opening.zip(sittuyin).map(|(opening, at)| opening.drops(at.game(), at.state()));
        let drops = drops.unwrap_or_default();
        match network.filter(|_| self.by_head) {
            Some(network) => {
                let mut actions = Vec::from_iter(drops.iter().map(|&(action, _)| action));
                if actions.is_empty() {
                    position.game().search_actions(position.state(), &mut actions);
                }
                sample_policy(&mut network.clone(), position, &actions, rng)
            }
            None if drops.is_empty() => position.random_action(rng),
            None => drops.choose_weighted(rng, |&(_, members)| members).ok().map(|&(action, _)| action),
        }
    }
}

impl FromStr for Setup {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Setup, PlayerError> {
        let ways = [Setup::RANDOM, Setup::HEAD];
        let named = NamedOpening::ALL.iter().flat_map(|&opening| ways.map(|way| way.within(opening)));
        let all = Vec::from_iter(ways.into_iter().chain(named).map(|setup| (setup.to_string(), setup)));
        if let Some(&(_, setup)) = all.iter().find(|(name, _)| same_name(name, text)) {
            return Ok(setup);
        }
        let opening = text.rsplit(':').next().unwrap_or(text);
        let hint = if ["Myin Chate", "Atwin Sit-ke Pauk"].iter().any(|name| same_name(name, opening)) {
            "that name is known, but nothing defines it".into()
        } else {
            suggestion(text, all.iter().map(|(name, _)| name.as_str()))
        };
        let allowed = format!("head, random, OPENING or head:OPENING; {hint}");
        Err(PlayerError::BadValue { key: "setup".into(), value: text.into(), allowed })
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opening = self.opening.map(|opening| opening.name().to_lowercase().replace(' ', "-"));
        f.pad(&match (self.by_head, opening) {
            (false, None) => "random".into(),
            (true, None) => "head".into(),
            (false, Some(opening)) => opening,
            (true, Some(opening)) => format!("head:{opening}"),
        })
    }
}
