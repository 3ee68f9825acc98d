//! One rating for a run's generations, from all the matches that they have played.

use std::collections::{BTreeMap, BTreeSet};

use kwet_stats::{Anchor, Pairing, Pairs, Rating, ratings};

use crate::evaluation::PREVIOUS;
use crate::{Generation, Strength};

/// A long run is rated at about this many of its generations, so that the work for each new one stays the same.
const RATED: u64 = 32;

/// The least that has been linked to the newest generation is rated 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rated {
    /// Generation 0.
    Start,
    /// An opponent of the config, with the simulations that the models had against it.
    Fixed(String, u32),
    Generation(u64),
}

impl Rated {
    fn opponent(result: &Strength) -> Rated {
        match result.opponent_generation {
            Some(0) => Rated::Start,
            Some(number) => Rated::Generation(number),
            None => Rated::Fixed(result.opponent.clone(), result.nodes),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Rated::Start => "generation 0".into(),
            Rated::Fixed(name, _) => {
                kwet_arena::parse_player(name).map_or(name.clone(), |spec| spec.without_folders())
            }
            Rated::Generation(number) => format!("generation {number}"),
        }
    }
}

/// kwet 0.1 did not keep the pairs. Pairing like results gives the same score, and the widest interval.
fn pairs(result: &Strength) -> Pairs {
    Pairs::from_counts(result.pairs.unwrap_or_else(|| {
        let [odd_losses, odd_wins] = [result.losses % 2, result.wins % 2];
        let both = odd_losses & odd_wins;
        [result.losses / 2, odd_losses - both, result.draws / 2 + both, odd_wins - both, result.wins / 2]
    }))
}

/// The ratings of the newest generation and of all that matches link it to, the one that is 0 first. Empty if it has
/// played none.
pub(crate) fn rate(history: &[Generation]) -> BTreeMap<Rated, Rating> {
    let Some(newest) = history.last().map(|report| report.generation) else { return BTreeMap::new() };
    let report_of = |number| {
        history.binary_search_by_key(&number, |report| report.generation).ok().map(|at| &history[at])
    };
    let stride = newest.div_ceil(RATED).next_power_of_two();
    let mut waiting =
        Vec::from_iter((0..newest).step_by(stride as usize).chain(newest.saturating_sub(8)..=newest));
    let mut chosen = BTreeSet::new();
    while let Some(number) = waiting.pop() {
        let matches = report_of(number)
            .filter(|_| chosen.insert(number))
            .into_iter()
            .flat_map(|report| &report.matches);
        waiting.extend(
            matches
                .filter(|result| result.opponent != PREVIOUS)
                .filter_map(|result| result.opponent_generation),
        );
    }
    let mut matches = Vec::new();
    for report in chosen.iter().filter_map(|&number| report_of(number)) {
        let is_among = |result: &&Strength| {
            result.opponent_generation.is_none_or(|number| number == 0 || chosen.contains(&number))
        };
        let own = Rated::Generation(report.generation);
        matches.extend(
            report
                .matches
                .iter()
                .filter(is_among)
                .map(|result| ([own.clone(), Rated::opponent(result)], pairs(result))),
        );
    }

    let mut linked = BTreeSet::from([Rated::Generation(newest)]);
    while let Some((players, _)) = matches.iter().find(|([a, b], _)| linked.contains(a) != linked.contains(b))
    {
        linked.extend(players.clone());
    }
    let field = Vec::from_iter(linked);
    let pairings = matches.iter().filter_map(|([a, b], pairs)| {
        Some(Pairing {
            first: field.binary_search(a).ok()?,
            second: field.binary_search(b).ok()?,
            pairs: *pairs,
        })
    });
    let rated = ratings(field.len(), &Vec::from_iter(pairings), Anchor::Player(0)).unwrap_or_default();
    field.into_iter().zip(rated).collect()
}
