//! The methods on simulated games, where the truth is known.

use kwet_core::{PlayerConfig, Registry};
use kwet_game::{Game, Player, SeededRng, hash_words, seeded_rng};
use kwet_sittuyin::{Arrangement, Arrangements, Sittuyin};
use kwet_stats::Level;
use rand::{Rng, RngExt};

use crate::error::Result;
use crate::finding::{Checks, Standard};
use crate::report::Provenance;
use crate::setups::check::check;
use crate::setups::curtain::mix;
use crate::setups::findings::{Answer, Evidence, Row};
use crate::setups::lab::{Lab, Pairing, Played, Stage, Way};
use crate::setups::plan::{Contest, Plan, Source};
use crate::setups::ranking::rank;
use crate::setups::scores::{Ranked, Tally, contrast};
use crate::setups::survey::{Survey, survey};

const DRAW_RATE: f64 = 0.5;

/// Red's true score, from 0.25 to 0.75.
type Truth = fn([Arrangement; 2]) -> f64;

/// Games by lot, and a network that knows nothing.
struct Simulation {
    truth: Truth,
    all: [Arrangements; 2],
    rng: SeededRng,
    log: Vec<(Stage, Played)>,
}

impl Simulation {
    fn new(truth: Truth, seed: u64) -> Simulation {
        let game = Sittuyin::named("sittuyin").unwrap();
        let all = Player::BOTH.map(|side| Arrangements::new(&game, side, None));
        Simulation { truth, all, rng: seeded_rng(seed, &[]), log: Vec::new() }
    }

    fn any(&mut self, side: usize) -> Arrangement {
        self.all[side].get(self.rng.random())
    }
}

impl Lab for Simulation {
    fn shortlist(&mut self, side: Player, _: Way, count: usize, _: bool) -> Result<Vec<Arrangement>> {
        Ok((0..count).map(|_| self.any(side.index())).collect())
    }

    fn play(&mut self, stage: Stage, pairings: &[Pairing]) -> Result<Vec<Played>> {
        let play = |ways: &Pairing| {
            let setups =
                [0, 1].map(|side| ways[side].choose(&mut self.rng).unwrap_or_else(|| self.any(side)));
            let (wins, lot) = ((self.truth)(setups) - DRAW_RATE / 2.0, self.rng.random::<f64>());
            let half_points = u8::from(lot < wins) + u8::from(lot < wins + DRAW_RATE);
            self.log.push((stage, Played { setups, half_points, fingerprint: self.rng.next_u64() }));
            self.log[self.log.len() - 1].1
        };
        Ok(pairings.iter().map(play).collect())
    }

    fn spent(&self) -> usize {
        self.log.len()
    }
}

/// A number from -1 to 1 that belongs to the arrangement.
fn quality(arrangement: Arrangement) -> f64 {
    hash_words(&arrangement.pieces().map(|piece| piece.1 as u64)) as f64 / u64::MAX as f64 * 2.0 - 1.0
}

fn plan(contest: Contest, top: usize) -> Plan {
    let mut plan = Plan { contest, top, given: Vec::new(), standard: Standard::USUAL };
    plan.given.extend((0..).map(Source::Champion).zip(Arrangement::championship(plan.side())));
    plan
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

/// Asserts that an event of chance at most 0.05 came no more often than three standard errors allow.
#[track_caller]
fn assert_rare(events: &[bool]) {
    let rate = mean(events.iter().map(|&event| f64::from(event)));
    assert!(rate <= 0.05 + 3.0 * (0.05 * 0.95 / events.len() as f64).sqrt(), "{rate}");
}

#[test]
fn the_best_set_ups_score_is_from_fresh_games_and_unbiased_where_its_choosing_games_flatter_it() {
    let truth: Truth = |[red, black]| 0.5 + 0.05 * quality(red) - 0.05 * quality(black);
    let true_score = |ranked: &Ranked| truth([ranked.entry.arrangement, ranked.entry.reply.unwrap()]);
    let (mut errors, mut flattery, mut misses, mut qualities) = (vec![], vec![], vec![], vec![]);
    for seed in 0..400 {
        let mut lab = Simulation::new(truth, seed);
        let ranked = rank(&mut lab, &plan(Contest::BestReply, 3), 3000).unwrap();
        assert!((2990..=3000).contains(&lab.spent()));
        let best = ranked.iter().find(|ranked| ranked.entry.source == Source::Search).unwrap();
        let (red, reply) = (best.entry.arrangement, best.entry.reply.unwrap());
        let scores = |wanted| {
            let games = lab.log.iter().filter(move |(stage, game)| *stage == wanted && game.setups[0] == red);
            games.map(|(_, game)| game.score())
        };
        assert_eq!(scores(Stage::Final).count() as u64, best.entry.tally.results.games());
        assert!((mean(scores(Stage::Final)) - best.score.value).abs() < 1e-9);
        errors.push(best.score.value - true_score(best));
        flattery.push(mean(scores(Stage::Candidates)) - (0.5 + 0.05 * quality(red)));
        misses.push(ranked.iter().any(|ranked| !ranked.score.holds(true_score(ranked))));
        qualities.push([quality(red), quality(reply)]);
    }
    // A score has about 170 games, so the mean of 400 has a standard error of 0.0014.
    assert!(mean(errors.clone()).abs() < 0.004, "{}", mean(errors));
    assert!(mean(flattery) > 0.05);
    assert_rare(&misses);
    // Both sides' searches beat a blind choice, whose quality is 0, by four standard errors.
    assert!((0..2).all(|side| mean(qualities.iter().map(|pair| pair[side])) > 0.12));
}

#[test]
fn equal_set_ups_are_told_apart_no_more_often_than_stated() {
    let mut findings = [vec![], vec![], vec![]];
    for seed in 0..400 {
        let (mut lab, plan) = (Simulation::new(|_| 0.5, seed), plan(Contest::BestReply, 6));
        let survey = survey(&mut lab, &plan, 2000).unwrap();
        let ranked = rank(&mut lab, &plan, 2000).unwrap();
        let [learned, champions] = [true, false].map(|is_learned| {
            let group = ranked.iter().filter(|ranked| (ranked.entry.source == Source::Search) == is_learned);
            Vec::from_iter(group.map(|ranked| ranked.entry.tally))
        });
        findings[0].push(ranked.iter().any(|ranked| ranked.tier > 1));
        findings[1].push(!contrast(&learned, &champions, Level::NINETY_FIVE).holds(0.0));
        findings[2].push(survey.findings().count() > 0);
    }
    findings.iter().for_each(|events| assert_rare(events));
}

/// The report on simulated games, where `deeper` is the truth for a longer search.
fn page(plan: Plan, ranked: &[Ranked], survey: Survey, deeper: Truth) -> String {
    let row = |&ranked: &Ranked| Row {
        arrangement: ranked.entry.arrangement,
        probability: 0.0,
        ranked: Some(ranked),
    };
    let findings = Answer {
        game: Sittuyin::named("sittuyin").unwrap(),
        player: "lot".into(),
        rows: ranked.iter().map(row).collect(),
        head_shares: survey.effects.keys().map(|&placing| (placing, 0.1)).collect(),
        evidence: Some(Evidence {
            budget: 0,
            games: 0,
            arrangements: 0,
            has_screened_all: false,
            equilibrium: None,
            survey,
        }),
        plan,
    };
    let player =
        PlayerConfig::new(&"minimax".parse().unwrap(), &Registry::standard().game("sittuyin").unwrap())
            .unwrap();
    let mut checks = Checks::new(findings.summary().claims, &player);
    check(&mut checks, &mut Simulation::new(deeper, 2), &findings.plan, &findings.mixtures(), 20_000)
        .unwrap();
    findings.page().to_html(&checks.summary(), &Provenance::new("", 1))
}

#[test]
fn a_planted_handicap_is_found_for_either_side() {
    // Only the fifth champion has its king on c2, or f7 for Black.
    let truth: Truth = |[red, black]| {
        0.5 - 0.2 * f64::from(red.pieces().contains(&('K', 10)))
            + 0.2 * f64::from(black.pieces().contains(&('K', 53)))
    };
    let red = Arrangement::championship(Player::First)[0];
    for (contest, planted) in [(Contest::Head, ('K', 10)), (Contest::Against(red), ('K', 53))] {
        let (mut lab, plan) = (Simulation::new(truth, 1), plan(contest, 3));
        let survey = survey(&mut lab, &plan, 20_000).unwrap();
        assert_eq!(Vec::from_iter(survey.findings().map(|(placing, _)| placing)), [planted]);
        assert!(survey.shrunk('K')[&planted.1].abs() > 0.1);
        assert!(survey.shrunk('R').values().all(|change| change.abs() < 0.02));
        let ranked = rank(&mut lab, &plan, 20_000).unwrap();
        let worse = ranked.iter().filter(|ranked| ranked.tier > 1).map(|ranked| ranked.entry.source);
        assert_eq!(Vec::from_iter(worse), [Source::Champion(4)]);

        let (side, square) = if plan.red().is_some() { ("Black", "f7") } else { ("Red", "c2") };
        let [page, faded] =
            [truth, |_| 0.5].map(|deeper| page(plan.clone(), &ranked, survey.clone(), deeper));
        assert!(
            page.contains(&format!("Settled: {side} does worse with a Min-gyi on {square} than elsewhere."))
        );
        assert!(page.contains("(Thein Zaw, Yangon, 1986). The difference") && !faded.contains("Settled: "));
        assert!(faded.contains("(Thein Zaw, Yangon, 1986) depends on how far the player searches"));
        assert!(page.contains(&format!("Worst: {square} ")) && page.matches("Worst: ").count() == 1);
    }
}

/// Rock, paper, scissors, with each arrangement as one of the signs.
fn sign(arrangement: Arrangement) -> usize {
    ((quality(arrangement) + 1.0) * 1.5) as usize % 3
}

fn cycle([red, black]: [Arrangement; 2]) -> f64 {
    [0.5, 0.75, 0.25][(3 + sign(red) - sign(black)) % 3]
}

#[test]
fn behind_the_curtain_a_cycle_gets_an_even_mixture_and_a_single_set_up_is_found_exploitable() {
    let mut lab = Simulation::new(cycle, 1);
    let (ranked, equilibrium) = mix(&mut lab, &plan(Contest::Curtain, 12), 50_000).unwrap();
    assert!((49_950..=50_000).contains(&lab.spent()));
    let mut weights = [[0.0; 3]; 2];
    for entry in ranked.iter().map(|ranked| ranked.entry) {
        weights[entry.arrangement.side().index()][sign(entry.arrangement)] += entry.weight.unwrap();
    }
    assert!(weights.as_flattened().iter().all(|weight| (weight - 1.0 / 3.0).abs() < 0.12), "{weights:?}");
    assert!(equilibrium.exploitability(Level::NINETY_FIVE).high < 0.05);
    assert!((equilibrium.value.score(Level::NINETY_FIVE).value - 0.5).abs() < 0.02);

    let (_, pure) = mix(&mut Simulation::new(cycle, 1), &plan(Contest::Curtain, 1), 50_000).unwrap();
    assert!(
        pure.exploitability(Level::NINETY_FIVE).holds(0.25)
            && pure.exploitability(Level::NINETY_FIVE).low > 0.2
    );
}

#[test]
fn exploitability_is_not_found_where_there_is_none() {
    let measure =
        |seed| mix(&mut Simulation::new(|_| 0.5, seed), &plan(Contest::Curtain, 6), 1000).unwrap().1;
    let gains = Vec::from_iter((0..200).map(|seed| measure(seed).exploitability(Level::NINETY_FIVE)));
    assert_rare(&Vec::from_iter(gains.iter().map(|gain| !gain.holds(0.0))));
    assert!(mean(gains.iter().map(|gain| gain.value)).abs() < 0.007);
}

#[test]
fn the_least_budget_is_enough_and_is_kept() {
    for (contest, top) in
        [Contest::BestReply, Contest::Curtain].into_iter().flat_map(|it| [(it, 1), (it, 40)])
    {
        for plan in [plan(contest, top), Plan { given: Vec::new(), ..plan(contest, top) }] {
            let (mut lab, games) = (Simulation::new(cycle, 1), plan.least_games());
            survey(&mut lab, &plan, games).unwrap();
            let ranked = if contest == Contest::Curtain {
                mix(&mut lab, &plan, games).unwrap().0
            } else {
                rank(&mut lab, &plan, games).unwrap()
            };
            assert!(lab.spent() <= games && ranked.iter().all(|ranked| ranked.score.low < ranked.score.high));
        }
    }
}

#[test]
fn repeats_of_a_game_narrow_no_interval() {
    let games = Simulation::new(cycle, 1).play(Stage::Final, &[[Way::Random; 2]; 50]).unwrap();
    let [once, often] = [1, 20].map(|copies| Tally::of(&games.repeat(copies)));
    assert_eq!((often.results.games(), often.results.distinct_games()), (1000, 50));
    assert!((once.score(Level::NINETY_FIVE).low - often.score(Level::NINETY_FIVE).low).abs() < 1e-9);
}
