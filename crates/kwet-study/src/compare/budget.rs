//! The measures of every variant at one search budget.

use kwet_game::{Census, Rulebook, SeededRng};
use kwet_stats::{Arms, Interval, Level, MaterialGame, Mean, PieceValues, Posterior};
use rayon::prelude::*;

use crate::played::{Played, Sample};
use crate::words::capitalised;

/// The number of measures in which variants are tested against each other.
pub(super) const TESTED: usize = 4;

/// The least and most that a measure can be.
const SHARE: [f64; 2] = [0.0, 1.0];
pub(super) const COUNT: [f64; 2] = [0.0, f64::INFINITY];
const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

pub(super) struct Measure {
    /// Its name in JSON and CSV.
    pub key: String,
    pub label: String,
    pub decimals: usize,
    range: [f64; 2],
    pub arms: Arms,
}

/// What the games say of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Found,
    /// The models differ, but the variance between seeds, or something else about the players, could be why.
    OnlyTheseModels,
    NotFound,
}

#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub interval: Interval,
    pub verdict: Verdict,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        ["found", "in these models only", "no difference found"][self as usize]
    }
}

impl Measure {
    pub fn new(key: &str, label: &str, decimals: usize, range: [f64; 2], means: Vec<Vec<Mean>>) -> Measure {
        let key = key.to_lowercase().replace([' ', '-'], "_");
        Measure { key, label: capitalised(label), decimals, range, arms: Arms::new(means) }
    }

    /// With an interval of its own.
    pub fn of(&self, variant: usize, level: Level) -> Option<Interval> {
        Some(self.arms.interval(variant, level)?.within(self.range[0], self.range[1]))
    }

    /// The second variant of `pair` less the first.
    pub fn between(&self, [a, b]: [usize; 2], level: Level) -> Option<Difference> {
        self.judge(|arms| arms.difference(b, a, level))
    }

    /// For a measure that is itself a difference.
    pub fn against_zero(&self, variant: usize, level: Level) -> Option<Difference> {
        self.judge(|arms| arms.interval(variant, level))
    }

    fn judge(&self, interval: impl Fn(&Arms) -> Option<Interval>) -> Option<Difference> {
        let (interval, narrow) = (interval(&self.arms)?, interval(&self.arms.without_training_noise())?);
        let verdict = match (interval.holds(0.0), narrow.holds(0.0)) {
            (false, _) => Verdict::Found,
            (true, false) => Verdict::OnlyTheseModels,
            (true, true) => Verdict::NotFound,
        };
        let span = self.range[1] - self.range[0];
        Some(Difference { interval: interval.within(-span, span), verdict })
    }
}

pub(super) struct Budget<'a> {
    pub nodes: u32,
    /// For each variant, the games of all its seeds.
    pub samples: Vec<Sample<'a>>,
    pub posteriors: Vec<Posterior>,
    /// The length of all games and of decisive ones, the draw rate, and the first player's score.
    pub tested: [Measure; TESTED],
    /// For each special rule: its uses in a game, its share of games, and its share of wins.
    pub rules: Vec<[Measure; 3]>,
    /// For each kind of piece but the unit.
    pub pieces: Vec<Measure>,
    /// For each pair of pieces that are thought equal, the first's lead as a share of the second's value.
    pub peers: Vec<Measure>,
}

impl<'a> Budget<'a> {
    /// `games` has a series for each variant and, within that, each of `seeds` seeds. `rng` gets a variant's place.
    pub fn of(
        nodes: u32,
        games: &'a [Vec<Played>],
        seeds: usize,
        book: &Rulebook,
        census: &Census,
        rng: impl Fn(usize) -> SeededRng,
    ) -> Self {
        let series = Vec::from_iter(games.iter().map(Sample::of));
        let samples = Vec::from_iter(games.chunks(seeds).map(|games| Sample::of(games.iter().flatten())));
        let fits: Vec<_> = series.par_chunks(seeds).map(|variant| fit(census, variant)).collect();
        let fitted = |key: String, label: String, means: &dyn Fn(&PieceValues) -> Vec<Mean>| {
            Measure::new(&key, &label, 2, ANY, fits.iter().map(means).collect())
        };
        let kinds = census.kinds;
        let piece = |kind: usize| {
            fitted(format!("{}_value", kinds[kind]), kinds[kind].into(), &|fit| fit.value(kind))
        };
        let peer = |&[a, b]: &[usize; 2]| {
            let name = format!("{} lead over {}", kinds[a], kinds[b]);
            fitted(name.clone(), name, &|fit| fit.lead(a, b))
        };
        let rule = |(rule, name): (usize, &&str)| {
            let uses = |game: &Played| game.uses[rule][0] + game.uses[rule][1];
            let each = by_seed(&series, seeds, |game| Some(uses(game).into()));
            let games = by_seed(&series, seeds, |game| Some((uses(game) > 0).into()));
            let wins = by_seed(&series, seeds, |game| Some((game.uses[rule][game.winner()?] > 0).into()));
            [
                Measure::new(&format!("{name}s_per_game"), &format!("{name}s a game"), 2, COUNT, each),
                Measure::new(&format!("{name}_game_share"), "Share of games with one", 3, SHARE, games),
                Measure::new(
                    &format!("{name}_win_share"),
                    "Share of wins with one by the winner",
                    3,
                    SHARE,
                    wins,
                ),
            ]
        };
        Budget {
            nodes,
            posteriors: samples
                .iter()
                .enumerate()
                .map(|(variant, sample)| sample.results().posterior(&mut rng(variant)))
                .collect(),
            samples,
            tested: tested(&series, seeds, book),
            rules: census.special_rules.iter().enumerate().map(rule).collect(),
            pieces: (1..kinds.len()).map(piece).collect(),
            peers: census.peers.iter().map(peer).collect(),
        }
    }

    pub fn measures(&self) -> impl Iterator<Item = &Measure> {
        self.tested.iter().chain(self.rules.iter().flatten()).chain(&self.pieces).chain(&self.peers)
    }

    /// The probabilities that the second of `pair` is the more decisive, and the better for the first player.
    pub fn odds(&self, [a, b]: [usize; 2]) -> [f64; 2] {
        let (a, b) = (&self.posteriors[a], &self.posteriors[b]);
        [b.more_decisive_than(a), b.scores_more_than(a)]
    }
}

pub(super) fn tested(series: &[Sample<'_>], seeds: usize, book: &Rulebook) -> [Measure; TESTED] {
    let means = |measure: fn(&Played) -> Option<f64>| by_seed(series, seeds, measure);
    let decisive = means(|game| game.winner().map(|_| game.plies.into()));
    let score = format!("{}'s score", book.sides[0]);
    [
        Measure::new("mean_plies", "Plies a game", 1, COUNT, means(|game| Some(game.plies.into()))),
        Measure::new("decisive_plies", "Plies a decisive game", 1, COUNT, decisive),
        Measure::new("draw_rate", "Draw rate", 3, SHARE, means(|game| Some(game.winner().is_none().into()))),
        Measure::new("first_player_score", &score, 3, SHARE, means(|game| Some(game.score()))),
    ]
}

fn by_seed(series: &[Sample<'_>], seeds: usize, measure: impl Fn(&Played) -> Option<f64>) -> Vec<Vec<Mean>> {
    series
        .chunks(seeds)
        .map(|variant| variant.iter().filter_map(|sample| sample.mean(&measure)).collect())
        .collect()
}

fn fit<'a>(census: &Census, models: &[Sample<'a>]) -> PieceValues {
    let game = |&(game, copies): &(&'a Played, u64)| MaterialGame {
        leads: &game.leads,
        score: game.score(),
        copies,
    };
    let models = models.iter().map(|sample| sample.0.iter().map(game).collect());
    PieceValues::fit(census.kinds.len(), &Vec::from_iter(models))
}
