//! The findings of comparisons, on simulated games whose truth is known.

use std::collections::HashMap;
use std::sync::LazyLock;

use kwet_core::AnyGame;
use kwet_game::{Census, Game, SeededRng};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

use super::budget::{Verdict, tested};
use super::figures::Test;
use super::*;
use crate::played::{Played, Sample};

/// What one model's games are drawn from.
#[derive(Clone, Copy)]
struct Truth {
    draw_rate: f64,
    /// The first player's share of the wins.
    first_wins: f64,
    plies: f64,
    /// With the Sin as 3.
    myin: f64,
}

const PLAIN: Truth = Truth { draw_rate: 0.5, first_wins: 0.55, plies: 100.0, myin: 3.0 };

/// `spread` is how far training moves the model, as a share of each figure.
fn series(truth: Truth, spread: f64, games: usize, rng: &mut SeededRng) -> Vec<Played> {
    let [draws, wins, plies] = [truth.draw_rate, truth.first_wins, truth.plies]
        .map(|figure| figure * (1.0 + spread * (0..12).map(|_| rng.random::<f64>() - 0.5).sum::<f64>()));
    let game = |_| {
        let leads: Vec<i8> = [2, 1, 1, 1, 1].map(|most| rng.random_range(-most..=most)).into();
        let lead: f64 =
            [1.0, 2.0, 3.0, truth.myin, 5.0].iter().zip(&leads).map(|(worth, &n)| worth * f64::from(n)).sum();
        let odds = wins / (1.0 - wins) * (0.5 * lead).exp();
        let half_points =
            if rng.random_bool(draws) { 1 } else { 2 * usize::from(rng.random_bool(odds / (1.0 + odds))) };
        // Lengths are skewed, and draws are long.
        let length =
            plies * (0.6 - 0.4 * rng.random::<f64>().ln()) + if half_points == 1 { 50.0 } else { 0.0 };
        Played {
            half_points,
            plies: length as u32,
            fingerprint: rng.random(),
            uses: vec![[0; 2]],
            leads,
            ..Played::default()
        }
    };
    (0..games).map(game).collect()
}

/// No two have the same rules.
static VARIANTS: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    let variant =
        |lifts| Variant::new(&AnyGame::of(Sittuyin::named(&format!("sittuyin:max_lifts={lifts}")).unwrap()));
    (2..10).map(variant).collect()
});

/// A study at its `look`th look. `ladder` has the games at 400 nodes, then those at 100.
fn study<'a>(
    ladder: &'a [Vec<Vec<Played>>],
    seeds: usize,
    pairs: &'a [[usize; 2]],
    look: usize,
) -> Figures<'a> {
    let (book, variants) = (Sittuyin::RULEBOOK, &VARIANTS[..ladder[0].len() / seeds]);
    let budget = |(nodes, games): (u32, &'a Vec<Vec<Played>>)| Budget {
        nodes,
        samples: games.chunks(seeds).map(|games| Sample::of(games.iter().flatten())).collect(),
        tested: tested(&Vec::from_iter(games.iter().map(Sample::of)), seeds, book),
        posteriors: Vec::new(),
        rules: Vec::new(),
        pieces: Vec::new(),
        peers: Vec::new(),
    };
    Figures {
        book,
        census: Census { peers: &[], ..Sittuyin::CENSUS },
        variants,
        origin: "",
        seeds,
        budgets: [400, 100].into_iter().zip(ladder).map(budget).collect(),
        entropy: Vec::new(),
        practice: variants.iter().map(|_| Practice::default()).collect(),
        pairs,
        level: Level::NINETY_FIVE.at_look(look),
    }
}

/// The same with every measure, which takes far longer.
fn whole_study<'a>(ladder: &'a [Vec<Vec<Played>>], seeds: usize, pairs: &'a [[usize; 2]]) -> Figures<'a> {
    let (book, census) = (Sittuyin::RULEBOOK, Sittuyin::CENSUS);
    let budget = |(nodes, games): (u32, &'a Vec<_>)| {
        Budget::of(nodes, games, seeds, book, &census, |_| seeded_rng(1, &[]))
    };
    Figures {
        census,
        budgets: [400, 100].into_iter().zip(ladder).map(budget).collect(),
        ..study(ladder, seeds, pairs, 1)
    }
}

fn models(
    truths: &[Truth],
    seeds: usize,
    spread: f64,
    games: usize,
    rng: &mut SeededRng,
) -> Vec<Vec<Played>> {
    truths
        .iter()
        .flat_map(|&truth| vec![truth; seeds])
        .map(|truth| series(truth, spread, games, rng))
        .collect()
}

#[test]
fn equal_variants_give_a_finding_in_at_most_one_study_of_twenty_though_it_is_extended_twice() {
    const STUDIES: usize = 600;
    for (variants, seeds, spread) in [(2, 8, 0.0), (2, 8, 0.1), (2, 3, 0.1), (4, 2, 0.1)] {
        let rng = &mut seeded_rng(1, &[]);
        let pairs = Comparison::new(variants, seeds, None, &[400], &[]).unwrap().pairs;
        let has_finding = |_: &usize| {
            let games = models(&vec![PLAIN; variants], seeds, spread, 160, rng);
            [40, 80, 160].into_iter().zip(1..).any(|(size, look)| {
                let ladder = [Vec::from_iter(games.iter().map(|games| games[..size].to_vec()))];
                let study = study(&ladder, seeds, &pairs, look);
                let mut tests =
                    pairs.iter().flat_map(|&pair| (0..TESTED).map(move |measure| Test::Pair(pair, measure)));
                tests.any(|test| {
                    study
                        .difference(&study.budgets[0], test)
                        .is_some_and(|found| found.verdict == Verdict::Found)
                })
            })
        };
        let findings = (0..STUDIES).filter(has_finding).count();
        println!(
            "{variants} variants, {seeds} seeds, spread {spread}: {findings} of {STUDIES} studies had a finding"
        );
        assert!(findings <= STUDIES / 20);
    }
}

#[test]
fn a_difference_is_settled_if_it_holds_at_the_top_two_budgets_and_not_if_it_fades() {
    const DRAWS: Test = Test::Pair([0, 1], 2);
    let (design, rng) = (Comparison::new(2, 8, None, &[400, 100, 25], &[]).unwrap(), &mut seeded_rng(4, &[]));
    let mut verdicts = |gaps: [f64; 2]| {
        let mut counts = HashMap::<Option<bool>, u32>::new();
        for _ in 0..100 {
            let truths = |gap| [0.75, 0.75 - gap].map(|draw_rate| Truth { draw_rate, ..PLAIN });
            let ladder = gaps.map(|gap| models(&truths(gap), 8, 0.028, design.games as usize / 8, rng));
            *counts.entry(study(&ladder, 8, &[[0, 1]], 1).settled(DRAWS)).or_default() += 1;
        }
        println!("with {gaps:?} fewer draws at the two budgets: {counts:?}");
        [Some(true), Some(false)].map(|verdict| counts.get(&verdict).copied().unwrap_or(0))
    };
    assert!(matches!(verdicts([WANTED_DIFFERENCE; 2]), [60..=100, 0..=2]));
    assert!(matches!(verdicts([0.2, 0.2]), [100, 0]));
    assert!(matches!(verdicts([0.0, 0.25]), [0..=2, 90..=100]));
    assert!(matches!(verdicts([0.0, 0.0]), [0, 0..=2]));
}

fn ladder(truths: &[Truth], seeds: usize, spread: f64) -> [Vec<Vec<Played>>; 2] {
    [2, 3].map(|seed| models(truths, seeds, spread, 1000, &mut seeded_rng(seed, &[])))
}

#[test]
fn each_planted_difference_is_settled_and_nothing_else() {
    let faster = Truth { plies: 80.0, ..PLAIN };
    let handicapped = Truth { first_wins: 0.25, myin: 5.0, ..PLAIN };
    let lines =
        whole_study(&ladder(&[PLAIN, PLAIN, faster, handicapped], 5, 0.01), 5, &[[0, 1], [0, 2], [0, 3]])
            .summary();
    let claims =
        lines.iter().filter(|line| line.contains("ettled: ")).map(|line| line.split(". ").next().unwrap());
    assert_eq!(
        Vec::from_iter(claims),
        [
            "Settled: games are shorter under sittuyin: max_lifts=4 than under sittuyin",
            "Settled: wins come sooner under sittuyin: max_lifts=4 than under sittuyin",
            "Settled: Red scores less under sittuyin: max_lifts=5 than under sittuyin",
            "Settled: the Myin is worth more than the Sin under sittuyin: max_lifts=5",
        ]
    );
}

#[test]
fn nothing_is_found_that_the_players_could_explain() {
    let truths = [PLAIN, Truth { plies: 50.0, ..PLAIN }];
    let (one_each, several) = (ladder(&truths, 1, 0.0), ladder(&truths, 5, 0.0));
    let (twins, mut unlearned) =
        ([0; 2].map(|place| VARIANTS[place].clone()), study(&several, 5, &[[0, 1]], 1));
    assert_eq!(unlearned.settled(Test::Pair([0, 1], 0)), Some(true));
    unlearned.practice[1].lack = Some("are still learning".into());
    for (study, cause) in [
        (study(&one_each, 1, &[[0, 1]], 1), "but each variant has only one player"),
        (Figures { variants: &twins, ..study(&several, 5, &[[0, 1]], 1) }, "but the rules are the same"),
        (unlearned, "but the models of sittuyin: max_lifts=3 are still learning"),
        (study(&ladder(&[PLAIN; 2], 2, 0.15), 2, &[[0, 1]], 1), "but models from other seeds might not"),
    ] {
        let summary = study.summary();
        assert!(
            summary[0].starts_with("No difference found between the rules") && summary[1].contains(cause),
            "{summary:?}"
        );
        assert_eq!(study.settled(Test::Pair([0, 1], 0)), None);
    }
}

#[test]
fn copies_of_a_few_games_are_no_evidence() {
    let rng = &mut seeded_rng(3, &[]);
    let few = [PLAIN; 2].map(|truth| series(truth, 0.0, 6, rng));
    let copied = few.each_ref().map(|games| Vec::from_iter(games.iter().cycle().take(6000).cloned()));
    let [few, copied] = [few, copied].map(|games| whole_study(&[games.into()], 1, &[[0, 1]]).json());
    assert_eq!(copied["variants"][0]["distinct_games"], 6);
    for measure in ["mean_plies", "draw_rate", "first_player_score"] {
        let high = |data: &serde_json::Value| data["pairs"][0][measure]["high"].as_f64().unwrap();
        assert!((high(&few) - high(&copied)).abs() < 1e-6);
    }
    assert_eq!(few["pairs"][0]["p_more_decisive"], copied["pairs"][0]["p_more_decisive"]);
}
