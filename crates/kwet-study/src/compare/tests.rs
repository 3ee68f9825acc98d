//! The findings of comparisons, on simulated games whose truth is known.

use std::sync::LazyLock;

use kwet_core::AnyGame;
use kwet_game::{Game, SeededRng};
use kwet_sittuyin::Sittuyin;
use rand::RngExt;

use super::budget::{Measure, Verdict, tested};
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

static VARIANTS: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    vec![
        Variant { game: AnyGame::of(Sittuyin::named("sittuyin").unwrap()), players: Vec::new() };
        MAX_VARIANTS
    ]
});

fn study<'a>(games: &'a [Vec<Played>], seeds: usize, pairs: &'a [[usize; 2]]) -> Figures<'a> {
    let (book, census, variants) = (Sittuyin::RULEBOOK, Sittuyin::CENSUS, games.len() / seeds);
    Figures {
        book,
        census,
        variants: &VARIANTS[..variants],
        origin: "",
        budgets: vec![Budget::of(400, games, seeds, book, &census, &mut seeded_rng(1, &[]))],
        entropy: Vec::new(),
        pairs,
    }
}

#[test]
fn equal_variants_give_a_finding_in_at_most_one_study_of_twenty() {
    const STUDIES: usize = 600;
    // Two and a half standard errors above and below 30, and nothing below where seeds make the test cautious.
    for (variants, seeds, spread, allowed) in
        [(2, 1, 0.0, 16..=43), (4, 1, 0.0, 12..=43), (2, 3, 0.1, 0..=43), (7, 2, 0.1, 0..=43)]
    {
        let rng = &mut seeded_rng(1, &[]);
        let pairs = Comparison::new(variants, seeds, 100, &[400], &[]).unwrap().pairs;
        let few = Vec::from_iter((0..variants * seeds).map(|_| series(PLAIN, 0.0, 2, rng)));
        let level = study(&few, seeds, &pairs).level();
        let has_finding = |_: &usize| {
            let games = Vec::from_iter((0..variants * seeds).map(|_| series(PLAIN, spread, 120, rng)));
            let measures = tested(&Vec::from_iter(games.iter().map(Sample::of)), seeds, Sittuyin::RULEBOOK);
            let is_found =
                |measure: &Measure, pair| measure.between(pair, level).unwrap().verdict == Verdict::Found;
            measures.iter().any(|measure| pairs.iter().any(|&pair| is_found(measure, pair)))
        };
        let findings = (0..STUDIES).filter(has_finding).count();
        println!(
            "{variants} variants, {seeds} seeds, spread {spread}: {findings} of {STUDIES} studies had a finding"
        );
        assert!(allowed.contains(&findings));
    }
}

fn summary(truths: &[Truth], seeds: usize, spread: f64) -> Vec<String> {
    let rng = &mut seeded_rng(2, &[]);
    let models = truths.iter().flat_map(|&truth| vec![truth; seeds]);
    let games = Vec::from_iter(models.map(|truth| series(truth, spread, 1500, rng)));
    study(&games, seeds, &Vec::from_iter((1..truths.len()).map(|variant| [0, variant]))).summary()
}

#[test]
fn each_planted_difference_is_found_and_nothing_else() {
    let faster = Truth { plies: 80.0, ..PLAIN };
    let handicapped = Truth { first_wins: 0.25, myin: 5.0, ..PLAIN };
    let lines = summary(&[PLAIN, PLAIN, faster, handicapped], 3, 0.01);
    let has = |line: usize, words: &str| assert!(lines[line].contains(words), "{}", lines[line]);
    has(0, "B (sittuyin) against A (sittuyin). No difference found in game length");
    has(1, "A (sittuyin). The game is faster: ");
    has(1, "Wins come sooner");
    has(1, "No difference found in the draw rate (");
    has(2, "A (sittuyin). Red scores less: ");
    has(2, "No difference found in game length");
    has(3, "Are Myin and Sin equal in value? The Myin is worth more under D (+");
    has(3, "No difference found under A (");
}

#[test]
fn the_summary_says_so_when_no_difference_is_found() {
    assert!(summary(&[PLAIN; 2], 3, 0.0)[0].starts_with("No difference found between the rules"));
    let spready = summary(&[PLAIN; 2], 2, 0.15);
    assert!(spready[0].starts_with("No difference found between the rules"));
    assert!(spready[1].contains("These very models do differ"), "{}", spready[1]);
}

#[test]
fn copies_of_a_few_games_are_no_evidence() {
    let rng = &mut seeded_rng(3, &[]);
    let few = [PLAIN; 2].map(|truth| series(truth, 0.0, 6, rng));
    let copied = few.each_ref().map(|games| Vec::from_iter(games.iter().cycle().take(6000).cloned()));
    let [few, copied] = [&few, &copied].map(|games| study(games, 1, &[[0, 1]]).json());
    assert_eq!(copied["variants"][0]["distinct_games"], 6);
    for measure in ["mean_plies", "draw_rate", "first_player_score"] {
        let high = |data: &serde_json::Value| data["pairs"][0][measure]["high"].as_f64().unwrap();
        assert!((high(&few) - high(&copied)).abs() < 1e-6);
    }
    assert_eq!(few["pairs"][0]["p_more_decisive"], copied["pairs"][0]["p_more_decisive"]);
}
