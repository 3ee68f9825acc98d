//! The set-ups that a game's players know by name.

use crate::{Action, Player};

/// What tradition says about a game's set-ups.
#[derive(Clone, Debug, Default)]
pub struct SetupCatalogue {
    /// The names of the openings. Each is a family of set-ups.
    pub openings: Vec<&'static str>,
    /// What each of those means.
    pub glosses: Vec<&'static str>,
    /// Names that players know, but that nothing defines.
    pub undefined: &'static [&'static str],
    /// For each side, the set-ups of champions, each as its drops.
    pub champions: [Vec<Vec<Action>>; 2],
    /// Where those come from, to follow the words `the set-ups of`.
    pub source: &'static str,
}

impl SetupCatalogue {
    /// Such as `Myin Shin (parallel Myin)`. Any other name stays as it is.
    pub fn glossed(&self, name: &str) -> String {
        let gloss = self.openings.iter().zip(&self.glosses).find(|(opening, _)| **opening == name);
        gloss.map_or(name.into(), |(_, gloss)| format!("{name} ({gloss})"))
    }
}

/// A game that begins with set-ups which have names. Its states are `S`.
pub trait Setups<S> {
    /// The names, and the set-ups of champions.
    fn catalogue(&self) -> SetupCatalogue;

    /// The drops that can still lead the player to act to a member of `opening`, each with the number of members
    /// that it leads to. None if no member is within reach.
    fn drops_towards(&self, state: &S, opening: &str) -> Vec<(Action, u64)>;

    /// The drops of `side` that make the set-up in `text`, a list or a FEN. The other side's is turned round.
    ///
    /// # Errors
    /// Says why it is no set-up.
    fn read(&self, text: &str, side: Player) -> Result<Vec<Action>, String>;

    /// The openings that `side`'s pieces show. `None` unless they stand as a finished set-up.
    fn names(&self, state: &S, side: Player) -> Option<Vec<&'static str>>;

    /// What would let a hidden piece bear on the other side's set-up. Only an entered position can have that.
    fn curtain_fault(&self, _state: &S) -> Option<&'static str> {
        None
    }
}
