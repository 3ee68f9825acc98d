//! Published figures, edge cases, and seeded simulations of how often the intervals and tests are right.

use kwet_stats::{Anchor, Estimate, Pairing, Pairs, Rating, RatingError, Sprt, Verdict, ratings};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn estimate(counts: [u64; 5]) -> Estimate {
    Pairs::from_counts(counts).estimate().unwrap()
}

#[track_caller]
fn assert_rounds_to(value: f64, published: f64) {
    assert!((value - published).abs() <= 0.005, "{value} is not {published}");
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// The half points of one pair. Its start favours one colour, which ties the two games together without
/// changing the mean. `draws` is the draw rate between equals from a fair start.
fn play_pair(score: f64, draws: f64, rng: &mut ChaCha8Rng) -> usize {
    let bias = rng.random_range(0.0..0.3) * score.min(1.0 - score);
    let game = |score: f64| {
        let draw = draws * 2.0 * score.min(1.0 - score);
        let roll: f64 = rng.random();
        usize::from(roll < score - draw / 2.0) + usize::from(roll < score + draw / 2.0)
    };
    [score + bias, score - bias].map(game).iter().sum()
}

fn play_match(elo: f64, draws: f64, length: u32, rng: &mut ChaCha8Rng) -> Pairs {
    let mut pairs = Pairs::default();
    (0..length).for_each(|_| pairs.count(play_pair(expected_score(elo), draws, rng), 0));
    pairs
}

fn covers(low: Option<f64>, high: Option<f64>, truth: f64) -> bool {
    low.is_none_or(|low| low <= truth) && high.is_none_or(|high| truth <= high)
}

/// Every way to share at most `most` pairs among the cells.
fn small_matches(most: u64) -> impl Iterator<Item = [u64; 5]> {
    (1..(most + 1).pow(5))
        .map(move |n| [0, 1, 2, 3, 4].map(|cell| n / (most + 1).pow(cell) % (most + 1)))
        .filter(move |counts| counts.iter().sum::<u64>() <= most)
}

#[test]
fn log_likelihood_ratios_are_the_published_ones() {
    // The first three are from fastchess's tests; the last is from Monty's commit c147ce7.
    for (counts, test, llr, verdict) in [
        ([365, 16618, 36229, 16974, 390], Sprt::normalised(0.0, 2.0), 2.25, None),
        ([127, 4883, 10712, 5150, 104], Sprt::normalised(-1.75, 0.25), 3.01, Some(Verdict::H1)),
        ([223, 9863, 21279, 10037, 246], Sprt::logistic(0.5, 2.5), -3.07, Some(Verdict::H0)),
        ([10, 24, 169, 66, 73], Sprt::normalised(0.0, 5.0), 2.98, Some(Verdict::H1)),
    ] {
        let (pairs, test) = (Pairs::from_counts(counts), test.unwrap());
        assert_rounds_to(test.llr(&pairs), llr);
        assert_eq!(test.verdict(&pairs), verdict);
    }
}

#[test]
fn elo_is_as_published_in_fastchess() {
    let found = estimate([34, 54, 63, 64, 75]);
    assert_rounds_to(found.elo.unwrap(), 55.58);
    assert_rounds_to((found.elo_high.unwrap() - found.elo_low.unwrap()) / 2.0, 27.65);
    assert_rounds_to(found.normalised_elo.unwrap(), 57.94);
    assert_rounds_to((found.normalised_elo_high.unwrap() - found.normalised_elo_low.unwrap()) / 2.0, 28.28);
}

#[test]
fn no_pairs_say_nothing() {
    assert_eq!(Pairs::default().estimate(), None);
    assert_eq!(Sprt::logistic(0.0, 5.0).unwrap().llr(&Pairs::default()), 0.0);
}

#[test]
fn a_sweep_is_bounded_on_one_side_by_the_rule_of_three() {
    let won = estimate([0, 0, 0, 0, 100]);
    assert_rounds_to(100.0 * won.score_low, 97.05);
    assert_eq!((won.score_high, won.elo, won.elo_high), (1.0, None, None));
    let lost = estimate([100, 0, 0, 0, 0]);
    assert_rounds_to(lost.elo_high.unwrap(), -won.elo_low.unwrap());
    assert_eq!((lost.score_low, lost.elo, lost.elo_low), (0.0, None, None));
}

#[test]
fn a_near_sweep_is_bounded_on_both_sides_and_proves_less_than_a_sweep() {
    let near = estimate([0, 0, 0, 3, 97]);
    assert!(near.score_high < 1.0 && near.elo_high > near.elo);
    assert_eq!((near.normalised_elo_low, near.normalised_elo_high), (None, None));
    assert!(near.score_low > 0.95 && near.score_low < estimate([0, 0, 0, 0, 100]).score_low);
}

#[test]
fn an_all_drawn_match_leaves_doubt_that_shrinks_with_its_length() {
    let [short, long] = [10, 1000].map(|pairs| estimate([0, 0, pairs, 0, 0]));
    assert_eq!((short.elo, short.normalised_elo), (Some(0.0), None));
    assert_rounds_to(short.elo_low.unwrap(), -short.elo_high.unwrap());
    assert!(short.elo_high > Some(50.0) && long.elo_high > Some(0.5) && long.elo_high < Some(2.0));
}

#[test]
fn every_small_or_lopsided_match_has_a_proper_interval_and_a_finite_ratio() {
    let tests =
        [Sprt::logistic(-1000.0, 1000.0), Sprt::normalised(0.0, 100.0), Sprt::normalised(-100.0, 5.0)];
    for counts in small_matches(5).flat_map(|counts| [counts, counts.map(|count| count.pow(9))]) {
        let Estimate { score, score_low, score_high, elo_low, elo_high, .. } = estimate(counts);
        assert!(
            0.0 <= score_low && score_low <= score && score <= score_high && score_high <= 1.0,
            "{counts:?}"
        );
        assert!(score_low < score_high, "{counts:?}");
        assert_eq!((elo_low.is_none(), elo_high.is_none()), (score == 0.0, score == 1.0), "{counts:?}");
        assert!(
            tests.iter().all(|test| test.unwrap().llr(&Pairs::from_counts(counts)).is_finite()),
            "{counts:?}"
        );
    }
}

#[test]
fn a_few_pairs_never_end_a_test_of_a_small_gain() {
    for test in [Sprt::logistic(0.0, 10.0), Sprt::normalised(0.0, 10.0)] {
        assert!(small_matches(5).all(|counts| test.unwrap().verdict(&Pairs::from_counts(counts)).is_none()));
    }
}

#[test]
fn bounds_that_make_no_test_are_refused() {
    assert!(Sprt::logistic(5.0, 5.0).unwrap_err().to_string().contains("less than"));
    assert!(Sprt::logistic(f64::NAN, 5.0).unwrap_err().to_string().contains("NaN"));
    assert!(Sprt::normalised(0.0, 101.0).unwrap_err().to_string().contains("-100 to 100"));
}

#[test]
fn intervals_cover_the_truth_in_93_to_98_per_cent_of_2000_matches() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut shares = Vec::new();
    for (elo, draws, length) in [
        (0.0, 0.0, 10),
        (50.0, 0.3, 20),
        (100.0, 0.6, 50),
        (0.0, 0.6, 100),
        (10.0, 0.9, 200),
        (400.0, 0.3, 100),
        (600.0, 0.3, 200),
        (20.0, 0.6, 1000),
    ] {
        let found = (0..2000).map(|_| play_match(elo, draws, length, rng).estimate().unwrap());
        shares.push(found.filter(|found| covers(found.elo_low, found.elo_high, elo)).count() as f64 / 20.0);
    }
    println!("coverage of matches: {shares:?}");
    assert!(shares.iter().all(|share| (93.0..=98.0).contains(share)), "{shares:?}");
}

#[test]
fn a_sequential_test_errs_about_one_time_in_twenty() {
    let (test, rng) = (Sprt::logistic(0.0, 40.0).unwrap(), &mut ChaCha8Rng::seed_from_u64(2));
    for (elo, wrong) in [(0.0, Verdict::H1), (40.0, Verdict::H0)] {
        let verdicts = (0..1000).map(|_| {
            let mut pairs = Pairs::default();
            loop {
                pairs.count(play_pair(expected_score(elo), 0.5, rng), 0);
                if let Some(verdict) = test.verdict(&pairs) {
                    return verdict;
                }
            }
        });
        let errors = verdicts.filter(|&verdict| verdict == wrong).count();
        println!("wrong verdicts at {elo} Elo: {errors} of 1000");
        assert!((25..=65).contains(&errors), "{errors} errors at {elo} Elo");
    }
}

fn pairing(first: usize, second: usize, counts: [u64; 5]) -> Pairing {
    Pairing { first, second, pairs: Pairs::from_counts(counts) }
}

#[test]
fn a_tournament_of_two_agrees_with_their_match() {
    let rated = ratings(2, &[pairing(0, 1, [34, 54, 63, 64, 75])], Anchor::Player(1)).unwrap();
    assert!((rated[0].elo - 55.58).abs() < 0.2);
    assert!((rated[0].elo_high.unwrap() - rated[0].elo - 27.65).abs() < 0.2);
    assert_eq!((rated[1].elo, rated[1].elo_low, rated[1].elo_high), (0.0, Some(0.0), Some(0.0)));
}

#[test]
fn a_swept_player_is_unbounded_below_and_leaves_the_others_bounded() {
    let pairings =
        [pairing(0, 1, [50, 0, 0, 0, 0]), pairing(0, 2, [50, 0, 0, 0, 0]), pairing(1, 2, [5, 10, 20, 10, 5])];
    let rated = ratings(3, &pairings, Anchor::Mean).unwrap();
    assert!(rated[0].elo_low.is_none() && rated[0].elo_high.unwrap() < -400.0);
    assert!(
        rated[1].elo.abs() < 1e-6 && rated[1].elo_low.unwrap() > -40.0 && rated[1].elo_high.unwrap() < 40.0
    );
}

#[test]
fn a_ladder_of_sweeps_keeps_its_order() {
    let pairings: Vec<_> = (1..30).map(|player| pairing(player, player - 1, [0, 0, 0, 0, 500])).collect();
    let rated = ratings(30, &pairings, Anchor::Player(0)).unwrap();
    assert!(rated.windows(2).all(|two| two[1].elo > two[0].elo + 1000.0));
    assert!(rated[1..].iter().all(|rating| rating.elo_low > Some(0.0) && rating.elo_high.is_none()));
}

#[test]
fn an_all_drawn_tournament_leaves_some_doubt() {
    let pairings = [(0, 1), (0, 2), (1, 2)].map(|(a, b)| pairing(a, b, [0, 0, 10, 0, 0]));
    for Rating { elo, elo_low, elo_high, .. } in ratings(3, &pairings, Anchor::Mean).unwrap() {
        assert!(elo == 0.0 && elo_low.unwrap() < -10.0 && elo_high.unwrap() > 10.0);
    }
}

#[test]
fn pairings_that_cannot_be_rated_are_refused() {
    let played = pairing(0, 1, [1; 5]);
    assert_eq!(ratings(3, &[played, pairing(1, 2, [0; 5])], Anchor::Mean), Err(RatingError::Unlinked(2)));
    assert_eq!(ratings(2, &[pairing(0, 2, [1; 5])], Anchor::Mean), Err(RatingError::UnknownPlayer(2)));
    assert_eq!(ratings(2, &[played], Anchor::Player(2)), Err(RatingError::UnknownPlayer(2)));
    assert_eq!(ratings(2, &[pairing(1, 1, [1; 5])], Anchor::Mean), Err(RatingError::SelfPairing(1)));
    assert_eq!(ratings(1, &[], Anchor::Mean), Err(RatingError::TooFewPlayers));
}

#[test]
fn ratings_cover_the_truth_in_93_to_98_per_cent_of_2000_round_robins() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let mut shares = Vec::new();
    for (truth, draws, length) in [
        (&[-50.0, 0.0, 50.0][..], 0.3, 10),
        (&[-30.0, -10.0, 10.0, 30.0], 0.8, 50),
        (&[-500.0, -150.0, 50.0, 250.0, 350.0], 0.5, 25),
    ] {
        let mut covered = 0;
        for _ in 0..2000 {
            let pairings: Vec<_> = (0..truth.len())
                .flat_map(|a| (0..a).map(move |b| (a, b)))
                .map(|(a, b)| pairing(a, b, play_match(truth[a] - truth[b], draws, length, rng).counts()))
                .collect();
            let rated = ratings(truth.len(), &pairings, Anchor::Mean).unwrap();
            covered +=
                rated.iter().zip(truth).filter(|(r, elo)| covers(r.elo_low, r.elo_high, **elo)).count();
        }
        shares.push(covered as f64 / 20.0 / truth.len() as f64);
    }
    println!("coverage of ratings: {shares:?}");
    assert!(shares.iter().all(|share| (93.0..=98.0).contains(share)), "{shares:?}");
}
