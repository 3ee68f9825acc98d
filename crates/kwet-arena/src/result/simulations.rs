//! Seeded matches whose true score is known, counted as real ones are.

use std::sync::LazyLock;

use kwet_core::{AnyGame, Forfeit, Offence, Registry, Termination};
use kwet_game::{Ending, SeededRng, hash_words, seeded_rng};
use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::*;

static GAME: LazyLock<AnyGame> = LazyLock::new(|| Registry::standard().game("kyarkwet").unwrap());

const MATCHES: u64 = 400;

/// The first-named player's half points in a game, how often it forfeits such a game, and the game's identity.
type Game = (usize, f64, u64);

fn played(index: u64, (half_points, risk, fingerprint): Game, rng: &mut SeededRng) -> PlayedGame {
    let forfeit = rng.random_bool(risk).then(|| Forfeit::new(Offence::Crash, ""));
    let ending = match if forfeit.is_some() { 0 } else { half_points } {
        0 => Ending::win(Player::Second, ""),
        1 => Ending::draw(""),
        _ => Ending::win(Player::First, ""),
    };
    let termination =
        forfeit.map_or(Termination::Normal, |forfeit| Termination::Forfeit(Player::First, forfeit));
    let playout = Playout {
        board: GAME.board(),
        opening_plies: 0,
        termination,
        ending,
        effort: Vec::new(),
        fingerprint,
    };
    PlayedGame { index, side: Player::First, opening: None, playout }
}

fn play(
    pairs: u64,
    sprt: Option<Sprt>,
    seed: u64,
    pair: impl Fn(&mut SeededRng) -> [Game; 2],
) -> MatchResult {
    let (mut tally, rng) = (Tally::new(sprt), &mut seeded_rng(seed, &[]));
    while tally.result.games() < 2 * pairs && !tally.is_closed() {
        let [first, second] = pair(rng);
        tally.add(&[played(0, first, rng), played(1, second, rng)]);
    }
    tally.result
}

/// Half of all games are drawn.
fn half_points(score: f64, rng: &mut SeededRng) -> usize {
    if rng.random_bool(0.5) { 1 } else { 2 * usize::from(rng.random_bool(2.0 * score - 0.5)) }
}

/// Games that never repeat. `risks` are those of forfeiting a game that would be lost, drawn and won.
fn fresh(score: f64, risks: [f64; 3]) -> impl Fn(&mut SeededRng) -> [Game; 2] {
    move |rng| [(); 2].map(|()| half_points(score, rng)).map(|points| (points, risks[points], rng.random()))
}

/// Players who always play the same pair from one start. The start of rank k comes up in proportion to 1 / k.
struct Repeating {
    results: Vec<[usize; 2]>,
    chances: WeightedIndex<f64>,
}

impl Repeating {
    /// `score` gives the expected score at each rank.
    fn new(seed: u64, score: impl Fn(usize) -> f64) -> Repeating {
        let rng = &mut seeded_rng(seed, &[1]);
        let results = Vec::from_iter((1..=2000).map(|rank| [(); 2].map(|()| half_points(score(rank), rng))));
        Repeating {
            chances: WeightedIndex::new((1..=results.len()).map(|rank| 1.0 / rank as f64)).unwrap(),
            results,
        }
    }

    fn true_score(&self) -> f64 {
        let points =
            self.results.iter().zip(self.chances.weights()).map(|([a, b], weight)| (a + b) as f64 * weight);
        points.sum::<f64>() / (4.0 * self.chances.total_weight())
    }

    fn pair(&self, rng: &mut SeededRng) -> [Game; 2] {
        let start = self.chances.sample(rng);
        [0, 1].map(|game| (self.results[start][game], 0.0, hash_words(&[start as u64, game as u64])))
    }
}

/// The mean error of the matches that have a score, and the share of their intervals that hold the truth.
fn bias_and_coverage(matches: impl Fn(u64) -> (MatchResult, f64)) -> (f64, f64) {
    let scored = (0..MATCHES).map(matches).filter_map(|(result, truth)| Some((result.estimate()?, truth)));
    let scored = Vec::from_iter(scored);
    assert!(scored.len() as u64 > MATCHES * 3 / 4);
    let errors: f64 = scored.iter().map(|(estimate, truth)| estimate.score - truth).sum();
    let held =
        scored.iter().filter(|(estimate, truth)| (estimate.score_low..=estimate.score_high).contains(truth));
    (errors / scored.len() as f64, held.count() as f64 / scored.len() as f64)
}

fn share(verdict: Verdict, matches: impl Fn(u64) -> MatchResult) -> f64 {
    (0..MATCHES).filter(|&seed| matches(seed).verdict == Some(verdict)).count() as f64 / MATCHES as f64
}

/// With 400 matches, a true rate of 5% is seen above this one time in a hundred.
const MOST_ERRORS: f64 = 0.0775;

#[test]
fn repeated_pairs_leave_the_score_unbiased_and_the_interval_true() {
    // The common starts are the even ones, so dropping repeats would flatter the player by over 0.05.
    let (bias, coverage) = bias_and_coverage(|seed| {
        let players = Repeating::new(seed, |rank| if rank <= 20 { 0.5 } else { 0.72 });
        let result = play(200, None, seed, |rng| players.pair(rng));
        assert!(result.pairs.repeats() > 50);
        (result, players.true_score())
    });
    assert!(bias.abs() < 0.003 && coverage > 1.0 - MOST_ERRORS, "{bias} {coverage}");
}

#[test]
fn the_interval_also_covers_the_strength_behind_the_few_starts_that_repeat() {
    let (bias, coverage) = bias_and_coverage(|seed| {
        let players = Repeating::new(seed, |_| 0.6);
        (play(200, None, seed, |rng| players.pair(rng)), 0.6)
    });
    assert!(bias.abs() < 0.006 && coverage > 1.0 - MOST_ERRORS, "{bias} {coverage}");
}

#[test]
fn forfeits_leave_the_interval_true_and_bias_nothing_if_they_strike_blindly() {
    let with = |risks| bias_and_coverage(|seed| (play(400, None, seed, fresh(0.55, risks)), 0.55));
    let ((bias, coverage), (_, when_losing)) = (with([0.03; 3]), with([0.15, 0.0, 0.0]));
    assert!(bias.abs() < 0.002 && coverage > 1.0 - MOST_ERRORS, "{bias} {coverage}");
    assert!(when_losing > 1.0 - MOST_ERRORS, "{when_losing}");
}

/// Its bounds are the scores 0.5 and 0.557.
fn sprt() -> Option<Sprt> {
    Sprt::logistic(0.0, 40.0).ok()
}

#[test]
fn the_sequential_test_keeps_its_error_rates_when_pairs_repeat() {
    for (score, wrong) in [(0.5, Verdict::H1), (0.557, Verdict::H0)] {
        let errors = share(wrong, |seed| {
            let players = Repeating::new(seed, |_| score);
            play(300, sprt(), seed, |rng| players.pair(rng))
        });
        assert!(errors < MOST_ERRORS, "{score}: {errors}");
    }
}

#[test]
fn the_sequential_test_keeps_its_error_rates_with_forfeits() {
    let share = |verdict, score, risks| share(verdict, |seed| play(2000, sprt(), seed, fresh(score, risks)));
    // Leaving out the games that it was losing would make this even player look 15 Elo stronger.
    assert!(share(Verdict::H1, 0.5, [0.16, 0.0, 0.0]) < MOST_ERRORS);
    assert!(share(Verdict::H0, 0.557, [0.03; 3]) < MOST_ERRORS);
    assert!(share(Verdict::H1, 0.557, [0.002; 3]) > 0.85);
}

#[test]
fn the_interval_holds_after_a_sequential_test_though_that_stops_on_luck() {
    for score in [0.5, 0.529, 0.546, 0.557, 0.6] {
        let (_, coverage) =
            bias_and_coverage(|seed| (play(5000, sprt(), seed, fresh(score, [0.0; 3])), score));
        assert!(coverage > 1.0 - MOST_ERRORS, "{score}: {coverage}");
    }
}

#[test]
fn an_even_player_that_often_crashes_is_not_passed_as_no_worse() {
    let test = |seed| play(20_000, Sprt::logistic(-10.0, 0.0).ok(), seed, fresh(0.5, [0.04; 3]));
    let results = Vec::from_iter((0..20).map(test));
    assert!(results.iter().all(|result| result.verdict != Some(Verdict::H1)));
    assert!(results.iter().filter(|result| result.is_contested).count() > 15);
}
