//! What the methods need from the world: opinions and games. Tests put a simulation in its place.

use kwet_game::{Player, SeededRng};
use kwet_sittuyin::Arrangement;
use rand::seq::IndexedRandom;

use crate::error::Result;

/// Arrangements with their probabilities.
pub(crate) type Mixture = Vec<(Arrangement, f64)>;

/// How one side gets its set-up for a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way<'a> {
    Fixed(Arrangement),
    Mixed(&'a [(Arrangement, f64)]),
    /// Drop by drop from the set-up head, seeing what the rules let it see.
    Head,
    Random,
}

impl Way<'_> {
    /// The arrangement, if it is chosen before the first drop.
    pub fn choose(self, rng: &mut SeededRng) -> Option<Arrangement> {
        match self {
            Way::Fixed(arrangement) => Some(arrangement),
            Way::Mixed(mixture) => {
                Some(mixture.choose_weighted(rng, |member| member.1).expect("it has weight").0)
            }
            Way::Head | Way::Random => None,
        }
    }
}

/// Red's way and Black's.
pub(crate) type Pairing<'a> = [Way<'a>; 2];

/// `own` for `side`, and `opponent` for the other.
pub(crate) fn pairing<'a>(side: Player, own: Way<'a>, opponent: Way<'a>) -> Pairing<'a> {
    if side == Player::First { [own, opponent] } else { [opponent, own] }
}

/// What games are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Survey,
    Candidates,
    Replies,
    Matrix,
    Exploiters,
    Final,
}

impl Stage {
    pub fn describe(self) -> &'static str {
        match self {
            Stage::Survey => "surveying the squares",
            Stage::Candidates => "halving the candidates",
            Stage::Replies => "looking for replies",
            Stage::Matrix => "filling the payoff matrix",
            Stage::Exploiters => "looking for ways to exploit the mixtures",
            Stage::Final => "playing fresh games",
        }
    }

    /// Whether its games give reported figures. Such games choose nothing.
    pub fn is_reported(self) -> bool {
        matches!(self, Stage::Survey | Stage::Final)
    }
}

/// A finished game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Played {
    pub setups: [Arrangement; 2],
    /// Red's: 0, 1 or 2.
    pub half_points: u8,
    /// Equal for games that are the same move for move.
    pub fingerprint: u64,
}

impl Played {
    /// Red's.
    pub fn score(&self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}

pub(crate) trait Lab {
    /// `count` different arrangements of `side` that look good against `opponent`, the most promising first.
    /// `is_thorough` is for the one search of a study that may take seconds.
    fn shortlist(
        &mut self,
        side: Player,
        opponent: Way,
        count: usize,
        is_thorough: bool,
    ) -> Result<Vec<Arrangement>>;

    /// One game for each pairing, independent of every other game.
    fn play(&mut self, stage: Stage, pairings: &[Pairing]) -> Result<Vec<Played>>;

    /// The games played so far.
    fn spent(&self) -> usize;

    /// `each` games, which is at least one, for each pairing.
    fn play_each(&mut self, stage: Stage, pairings: &[Pairing], each: usize) -> Result<Vec<Vec<Played>>> {
        let repeated =
            Vec::from_iter(pairings.iter().flat_map(|&pairing| std::iter::repeat_n(pairing, each)));
        Ok(self.play(stage, &repeated)?.chunks(each).map(<[Played]>::to_vec).collect())
    }
}

/// The first `count` different items, taken from each list in turn.
pub(crate) fn interleave(lists: [Vec<Arrangement>; 2], count: usize) -> Vec<Arrangement> {
    let longest = lists[0].len().max(lists[1].len());
    let in_turn =
        (0..longest).flat_map(|place| lists.iter().filter_map(move |list| list.get(place).copied()));
    let mut seen = std::collections::HashSet::new();
    in_turn.filter(|&item| seen.insert(item)).take(count).collect()
}
