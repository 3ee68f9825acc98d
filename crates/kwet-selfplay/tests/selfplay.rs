//! Self-play of Sittuyin by an untrained network.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use kwet_endgame::{Clocks, InMemory, Tables};
use kwet_game::{Game, seeded_rng};
use kwet_model::{Experience, Model, Network, Weights};
use kwet_selfplay::{BatchedSelfPlay, Outcome, SelfPlay, Settings, Shard, ShardSamples, Targets, Window};
use kwet_sittuyin::Sittuyin;

fn game() -> Sittuyin {
    Sittuyin::named("sittuyin").unwrap()
}

fn network() -> Network {
    let weights = Weights::untrained::<Sittuyin>(32, 0.2, &mut seeded_rng(0, &[]));
    Network::new(&Model::new(game().rules(), &weights, Experience::default()))
}

fn selfplay(seed: u64, games_in_flight: u32) -> SelfPlay<Sittuyin> {
    let mut settings = Settings::default();
    (settings.simulations, settings.games_in_flight) = (4, games_in_flight);
    SelfPlay::new(&game(), settings, Default::default(), seed)
}

fn on<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn play(seed: u64, round: u64, games: Range<u64>, threads: usize, stop: bool) -> Option<Shard> {
    on(threads, || selfplay(seed, 1).play(&network(), round, games, &AtomicBool::new(stop), || {}).0)
}

#[test]
fn a_fleet_plays_the_same_games_as_one_thread_at_a_time() {
    let expected = play(1, 7, 3..23, 1, false);
    for (in_flight, threads) in [(1, 1), (9, 3), (300, 2)] {
        let (mut batched, mut others) = (BatchedSelfPlay::new(&selfplay(1, in_flight), 3..23), 0);
        let shard =
            on(threads, || batched.play(&network(), 7, 3..23, &AtomicBool::new(false), || others += 1));
        assert_eq!((&shard, others), (&expected, 1));
        let simulations = shard.unwrap().games.iter().map(|game| game.simulations()).sum::<u64>();
        assert_eq!(batched.work().simulations, simulations);
    }
}

#[test]
fn an_endless_fleet_carries_its_games_over_rounds_and_stops_and_gives_each_once() {
    let (mut batched, all) =
        (BatchedSelfPlay::new(&selfplay(1, 8), 0..u64::MAX), play(1, 0, 0..80, 2, false).unwrap());
    let mut numbers = Vec::new();
    for round in 0..4 {
        let games = 5 * round..5 * round + 5;
        assert_eq!(batched.play(&network(), round, games.clone(), &AtomicBool::new(true), || {}), None);
        let shard = batched.play(&network(), round, games, &AtomicBool::new(false), || {}).unwrap();
        assert_eq!((shard.round, shard.first_game), (round, 5 * round));
        numbers.extend(shard.games.iter().map(|game| all.games.iter().position(|other| other == game)));
    }
    numbers.sort();
    numbers.dedup();
    assert!(numbers.len() == 20 && numbers[0].is_some(), "{numbers:?}");
}

#[test]
fn a_game_depends_on_its_seed_and_number_and_not_on_threads_or_its_neighbours() {
    let games = |seed, games, threads| play(seed, 0, games, threads, false).unwrap().games;
    let all = games(1, 0..8, 1);
    assert_eq!(all[5..], games(1, 5..8, 3));
    assert_ne!(all[0], all[1]);
    assert_ne!(all[5..], games(2, 5..8, 1));
}

#[test]
fn a_stopped_round_gives_no_shard() {
    assert_eq!(play(1, 0, 0..8, 1, true), None);
}

#[test]
fn the_window_drops_its_oldest_shards_and_holds_whole_games_out() {
    let mut window = Window::new(&game(), 4000);
    let rng = &mut seeded_rng(1, &[]);
    assert_eq!(window.sample(1, rng), None);
    for round in 0..8 {
        assert_eq!(window.sample_held_out(4, 1, rng), []);
        let shard = play(1, round, 4 * round..4 * round + 4, 1, false).unwrap();
        window.push(ShardSamples::of(&game(), &shard, &Targets::default(), None).unwrap());
        assert!((1..=4000).contains(&window.positions()));
    }
    assert!(window.first_round() > Some(0));
    let [training, held_out] =
        [window.sample(500, rng), window.sample_held_out(4, 50, rng).pop()].map(Option::unwrap);
    assert_eq!((training.values.len(), training.policy.len()), (500, training.batch.action_count()));
    assert!((training.policy.iter().sum::<f32>() - 500.0).abs() < 0.1);
    let in_play = held_out.batch.entries().filter(|entry| entry.phase == kwet_game::Phase::Play);
    assert_eq!(in_play.filter(|entry| training.batch.entries().any(|other| other == *entry)).count(), 0);
}

#[test]
fn a_shard_of_other_rules_is_refused() {
    let (shard, falkener) =
        (play(1, 0, 0..1, 1, false).unwrap(), Sittuyin::named("sittuyin-falkener").unwrap());
    assert!(
        ShardSamples::of(&falkener, &shard, &Targets::default(), None)
            .err()
            .unwrap()
            .contains("not of sittuyin-falkener")
    );
}

#[test]
fn games_that_start_in_a_table_teach_its_exact_results() {
    let game = Sittuyin::named("sittuyin:quiet_plies=24").unwrap();
    let mut tables = Tables::new(&game, Clocks::Obeyed).unwrap();
    tables.fetch(&[tables.material("KRvK").unwrap()], &InMemory).unwrap();
    let tables = Arc::new(tables);
    let selfplay = SelfPlay::new(&game, Settings::default(), Default::default(), 1)
        .with_tables(Some(tables.clone()), 1.0);
    let shard = selfplay.play(&network(), 0, 0..30, &AtomicBool::new(false), || {}).0.unwrap();
    // The clock makes draws of some of the wins.
    let won = shard.games.iter().filter(|record| matches!(record.outcome(), Outcome::Won(_))).count();
    assert!((5..30).contains(&won) && shard.games.iter().all(|record| record.plies() <= 24), "{won}");

    let (mut window, mut targets) = (Window::new(&game, 10_000), Targets::default());
    targets.table_discount = 1.0;
    window.push(ShardSamples::of(&game, &shard, &targets, Some(&tables)).unwrap());
    let values = window.sample(500, &mut seeded_rng(1, &[])).unwrap().values;
    let results =
        BTreeSet::from_iter(values.iter().map(|value| value.wdl().map(|chance| (1000.0 * chance) as u32)));
    assert_eq!(results, BTreeSet::from([[1000, 0, 0], [0, 1000, 0], [0, 0, 1000]]));
}

#[test]
fn a_drawn_ending_is_cut_short_unless_the_game_is_one_that_never_is() {
    let mut tables = Tables::new(&game(), Clocks::Obeyed).unwrap();
    tables.fetch(&[tables.material("KFvKF").unwrap()], &InMemory).unwrap();
    let tables = Arc::new(tables);
    let median = |uncapped_share| {
        let mut settings = Settings::default();
        (settings.simulations, settings.uncapped_share) = (4, uncapped_share);
        let selfplay =
            SelfPlay::new(&game(), settings, Default::default(), 1).with_tables(Some(tables.clone()), 1.0);
        let shard = selfplay.play(&network(), 0, 0..30, &AtomicBool::new(false), || {}).0.unwrap();
        let mut lengths = Vec::from_iter(shard.games.iter().map(|record| record.plies()));
        *lengths.select_nth_unstable(15).1
    };
    assert_eq!(median(0.0), 8);
    assert!(median(1.0) > 8);
}
