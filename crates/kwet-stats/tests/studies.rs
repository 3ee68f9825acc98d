//! The statistics of independent games, against textbook figures and seeded simulations.

use kwet_stats::{Arms, Interval, Level, MaterialGame, Mean, PieceValues, Results, tiers, weighted_sum};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const LEVEL: Level = Level::NINETY_FIVE;

fn mean(measures: &[f64]) -> Mean {
    Mean::of(measures.iter().map(|&measure| (measure, 1))).unwrap()
}

fn results(counts: [u64; 3]) -> Results {
    let mut results = Results::default();
    for (half_points, count) in [2, 1, 0].into_iter().zip(counts) {
        (0..count).for_each(|_| results.add(half_points, 1));
    }
    results
}

fn width(interval: Interval) -> f64 {
    interval.high - interval.low
}

/// Half points, with the given expected score and 40% of draws.
fn play(score: f64, rng: &mut ChaCha8Rng) -> usize {
    let luck: f64 = rng.random();
    usize::from(luck < score + 0.2) + usize::from(luck < score - 0.2)
}

#[test]
fn a_difference_gets_welchs_interval() {
    // R's `t.test(extra ~ group, sleep)` gives -3.3654832 to 0.2054832. A thousandfold, the padding is nothing.
    let a = mean(&[700., -1600., -200., -1200., -100., 3400., 3700., 800., 0., 2000.]);
    let b = mean(&[1900., 800., 1100., 100., -100., 4400., 5500., 1600., 4600., 3400.]);
    assert_eq!(format!("{:+.1}", weighted_sum(&[(1.0, a), (-1.0, b)], LEVEL)), "-1580.0 [-3365.5, +205.5]");
}

#[test]
fn games_that_all_went_alike_leave_room_for_others() {
    let interval = weighted_sum(&[(1.0, mean(&[1.0; 100]))], LEVEL);
    assert!((0.96..0.98).contains(&interval.low), "{interval}");
    assert_eq!(weighted_sum(&[(1.0, Mean::of([(1.0, 500)]).unwrap())], LEVEL).low, f64::NEG_INFINITY);
    assert!(Mean::of([]).is_none() && Results::default().score(LEVEL).is_none());
}

#[test]
fn repeats_move_the_estimate_and_never_narrow_the_interval() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..200 {
        let games = Vec::from_iter(
            (0..rng.random_range(2..80)).map(|_| (play(0.6, rng), rng.random_range(1..6_u64).pow(3))),
        );
        let widths = |cap: u64| {
            let mut results = Results::default();
            games.iter().for_each(|&(half_points, copies)| results.add(half_points, copies.min(cap)));
            let mean =
                Mean::of(games.iter().map(|&(half, copies)| (half as f64 / 2.0, copies.min(cap)))).unwrap();
            let score = results.score(LEVEL).unwrap();
            assert!((score.value - mean.value()).abs() < 1e-12);
            [width(score), width(weighted_sum(&[(1.0, mean)], LEVEL))]
        };
        let (all, distinct) = (widths(u64::MAX), widths(1));
        assert!(all[0] >= distinct[0] - 1e-12 && all[1] >= distinct[1] - 1e-12);
    }
    assert_eq!(Mean::of([(1.0, 3), (0.0, 1)]).unwrap().value(), 0.75);
}

#[test]
fn the_posterior_gives_known_probabilities() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let [won, drawn, none] = [[1, 0, 0], [0, 1, 0], [0, 0, 0]].map(|counts| results(counts).posterior(rng));
    // The chance of a draw is Beta(1, 3) in the first, Beta(2, 2) in the second and Beta(1, 2) in the third.
    assert!((won.more_decisive_than(&drawn) - 0.8).abs() < 0.01);
    assert!((drawn.scores_more_than(&none) - 0.5).abs() < 0.01 && won.scores_more_than(&drawn) > 0.6);
    let Interval { value, low, high } = none.chances()[1];
    for (found, share) in [(low, 0.025), (value, 0.5), (high, 0.975_f64)] {
        assert!((found - (1.0 - (1.0 - share).sqrt())).abs() < 0.01);
    }
}

/// The share of 1,000 studies in which arm 0 is found to differ from arm 1, with and without allowing for training.
fn findings(arms: usize, seeds: usize, noise: f64, handicap: f64) -> [f64; 2] {
    let (rng, mut found) = (&mut ChaCha8Rng::seed_from_u64(3), [0.0; 2]);
    for _ in 0..1000 {
        let mut model = |arm: usize| {
            let luck: f64 = (0..12).map(|_| rng.random::<f64>() - 0.5).sum();
            let score = 0.5 + noise * luck - if arm == 0 { handicap } else { 0.0 };
            Mean::of((0..200).map(|_| (play(score, rng) as f64 / 2.0, 1))).unwrap()
        };
        let arms = Arms::new((0..arms).map(|arm| (0..seeds).map(|_| model(arm)).collect()).collect());
        for (found, arms) in found.iter_mut().zip([&arms, &arms.without_training_noise()]) {
            *found += f64::from(!arms.difference(0, 1, LEVEL).unwrap().holds(0.0)) / 1000.0;
        }
    }
    println!("{arms} arms, {seeds} seeds, noise {noise}, handicap {handicap}: {found:.3?}");
    found
}

#[test]
fn the_luck_of_training_is_not_taken_for_a_difference() {
    // Two and a half standard errors of a 5% rate in 1,000 studies.
    const SLACK: f64 = 0.017;
    assert!((findings(2, 1, 0.0, 0.0)[0] - 0.05).abs() < SLACK);
    for (arms, seeds) in [(2, 2), (2, 3), (7, 2)] {
        let [allowing, ignoring] = findings(arms, seeds, 0.06, 0.0);
        assert!(allowing < 0.05 + SLACK && ignoring > 0.3);
        assert!(findings(arms, seeds, 0.0, 0.0)[0] < 0.05 + SLACK);
    }
    assert!(findings(2, 3, 0.02, 0.15)[0] > 0.9);
}

#[test]
fn equal_openings_share_a_tier_and_a_worse_one_does_not() {
    let rng = &mut ChaCha8Rng::seed_from_u64(4);
    let mut study = |last: f64| {
        let truths = [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, last];
        let means =
            truths.map(|score| Mean::of((0..200).map(|_| (play(score, rng) as f64 / 2.0, 1))).unwrap());
        let lead = |a: usize, b: usize, level| weighted_sum(&[(1.0, means[a]), (-1.0, means[b])], level);
        tiers(&means.map(|mean| mean.value()), LEVEL, lead)
    };
    let split = (0..1000).filter(|_| study(0.5).len() > 1).count();
    let found = (0..200).filter(|_| !study(0.35)[0].contains(&6)).count();
    println!("equal openings were split in {split} of 1000 studies; a handicap was found in {found} of 200");
    assert!((15..=67).contains(&split) && found > 180);
}

/// Each game's leads and score, with a pawn, two pieces, and one that is never unbalanced. The first piece is worth `worth`
/// pawns, and the second three.
fn material_games(count: usize, worth: f64, rng: &mut ChaCha8Rng) -> Vec<(Vec<i8>, f64)> {
    let game = |_| {
        let leads = [rng.random_range(-3..=3), rng.random_range(-1..=1), rng.random_range(-1..=1), 0_i8];
        let pawns = f64::from(leads[0] + 3 * leads[2]) + worth * f64::from(leads[1]);
        let score = (0..2).filter(|_| rng.random_bool(0.5 + (0.2 * pawns + 0.1).tanh() / 2.0)).count();
        (leads.repeat(rng.random_range(1..8)), score as f64 / 2.0)
    };
    (0..count).map(game).collect()
}

fn piece_values<'a>(models: impl IntoIterator<Item = &'a [(Vec<i8>, f64)]>) -> PieceValues {
    let game = |(leads, score): &'a (Vec<i8>, f64)| MaterialGame { leads, score: *score, copies: 1 };
    PieceValues::fit(4, &Vec::from_iter(models.into_iter().map(|games| games.iter().map(game).collect())))
}

#[test]
fn piece_values_are_recovered_although_a_games_positions_share_one_result() {
    // With 25 games, no model could be fitted alone.
    for games_a_model in [250, 25] {
        let (rng, mut held) = (&mut ChaCha8Rng::seed_from_u64(5), [0; 2]);
        for _ in 0..300 {
            let games = material_games(400, 3.0, rng);
            let values = piece_values(games.chunks(games_a_model));
            assert!(values.value(3).is_empty() && piece_values([&games[..25]]).value(1).is_empty());
            for (held, (means, truth)) in
                held.iter_mut().zip([(values.value(1), 3.0), (values.lead(1, 2), 0.0)])
            {
                assert_eq!(means.len(), 400_usize.div_ceil(games_a_model));
                let interval = Arms::new(vec![means]).without_training_noise().interval(0, LEVEL);
                *held += u32::from(interval.unwrap().holds(truth));
            }
        }
        println!("of 300 intervals, {held:?} held a value and a lead, with {games_a_model} games a model");
        assert!(held.iter().all(|held| (275..=295).contains(held)));
    }
}

#[test]
fn models_that_value_a_piece_differently_show_it() {
    let rng = &mut ChaCha8Rng::seed_from_u64(6);
    let models = [2.0, 4.0].map(|worth| material_games(8000, worth, rng));
    let values = piece_values(models.iter().map(Vec::as_slice)).value(1);
    assert!((values[0].value() - 2.0).abs() < 0.25 && (values[1].value() - 4.0).abs() < 0.25, "{values:?}");
}

#[test]
fn a_sweep_tells_equal_settings_apart_at_most_once_in_twenty_times_and_finds_a_bad_one() {
    let rng = &mut ChaCha8Rng::seed_from_u64(9);
    for (luck_of_seeds, handicap, found) in
        [(0.0, 0.0, 0..=50), (0.03, 0.0, 0..=60), (0.1, 0.0, 20..=65), (0.03, 0.15, 900..=1000)]
    {
        let sweep = |_: &u32| {
            let mut model = |score: f64| {
                let score = score + luck_of_seeds * (0..4).map(|_| rng.random::<f64>() - 0.5).sum::<f64>();
                Mean::of((0..200).map(|_| ((play(score, rng) + play(score, rng)) as f64 / 4.0, 1)))
                    .unwrap()
                    .as_elo()
            };
            let arms =
                Arms::new([0.55, 0.55 - handicap].map(|score| (0..3).map(|_| model(score)).collect()).into());
            let is_found = !arms.difference(0, 1, LEVEL).unwrap().holds(0.0);
            assert_eq!(is_found, !arms.lead_over_average(1, LEVEL).unwrap().holds(0.0));
            is_found
        };
        let times = (0..1000).filter(sweep).count();
        assert!(found.contains(&times), "{times} with {luck_of_seeds} and {handicap}");
    }
}
