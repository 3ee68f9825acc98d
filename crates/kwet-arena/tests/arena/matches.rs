//! Matches between kwet's own players.

use std::sync::atomic::{AtomicBool, Ordering};

use kwet_arena::{MatchResult, MatchSettings, PlayedGame, play_match, play_tournament};
use kwet_core::{AnyGame, PlayerConfig};
use kwet_game::{Game, Player, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_model::{Experience, Model, Weights};
use kwet_sittuyin::Sittuyin;
use kwet_stats::{Anchor, Sprt, Verdict};

use crate::{at, game, load, opening};

fn player(text: &str, game: &AnyGame) -> PlayerConfig {
    load(text, game).unwrap()
}

/// A model that knows only material.
fn untrained<G: Game>(nodes: u64, game: &AnyGame) -> PlayerConfig {
    let weights = Weights::untrained::<G>(32, 0.3, &mut seeded_rng(1, &[]));
    let model = Model::new(game.rules(), &weights, Experience::default());
    PlayerConfig::of_model("untrained", model, nodes, game).unwrap()
}

fn play(
    players: [&PlayerConfig; 2],
    settings: &MatchSettings,
    threads: usize,
) -> (MatchResult, Vec<PlayedGame>) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut games = Vec::new();
    let stop = AtomicBool::new(false);
    let result = pool.install(|| play_match(players, settings, &stop, |game| games.push(game.clone())));
    (result.unwrap(), games)
}

fn check_preset<G: Game>(rules: &str) {
    let game = game(rules);
    let players = [&untrained::<G>(12, &game), &player("minimax,nodes=40", &game)];
    let settings = MatchSettings::new(6, 3);
    let [(result, one), (_, three)] = [1, 3].map(|threads| play(players, &settings, threads));
    assert_eq!((result.games(), result.distinct_games, result.forfeits), (6, 6, 0), "{rules}");
    for (index, (played, again)) in one.iter().zip(&three).enumerate() {
        assert_eq!((again.index, again.side), (index as u64, Player::BOTH[index % 2]));
        assert_eq!(played.playout.board.turns(), again.playout.board.turns(), "{rules}");
        let opening = ..played.playout.opening_plies;
        assert_eq!(
            played.playout.board.turns()[opening],
            one[index ^ 1].playout.board.turns()[opening],
            "{rules}"
        );
        let mut position = game.board();
        for turn in played.playout.board.turns() {
            assert_eq!(position.ending(), None);
            assert_eq!(position.play(&turn.text), Ok(turn));
        }
        assert_eq!(position.ending(), Some(played.playout.ending));
    }
}

#[test]
fn every_preset_gives_legal_paired_games_that_do_not_depend_on_the_threads() {
    Sittuyin::RULEBOOK.presets.iter().for_each(|preset| check_preset::<Sittuyin>(preset.name));
    Maya::RULEBOOK.presets.iter().for_each(|preset| check_preset::<Maya>(preset.name));
    KyarKwet::RULEBOOK.presets.iter().for_each(|preset| check_preset::<KyarKwet>(preset.name));
}

#[test]
fn searching_players_beat_random_from_either_seat() {
    let game = game("sittuyin");
    let (random, settings) = (player("random", &game), MatchSettings::new(20, 1));
    let (first, _) = play([&player("minimax", &game), &random], &settings, 2);
    assert!(first.estimate().unwrap().score_low > 0.5, "{first:?}");

    // Material alone wins pieces in Sittuyin but seldom mates, so the model plays a game of captures.
    let game = crate::game("kyarkwet");
    let (second, _) = play([&player("random", &game), &untrained::<KyarKwet>(200, &game)], &settings, 2);
    assert!(second.estimate().unwrap().score_high < 0.5, "{second:?}");
}

#[test]
fn starts_that_would_repeat_are_varied_alike_for_both_games_on_any_threads() {
    let game = game("kyarkwet");
    let (players, mut settings) =
        ([&untrained::<KyarKwet>(20, &game), &untrained::<KyarKwet>(5, &game)], MatchSettings::new(100, 1));
    settings.opening_plies = Some(0);
    let [(result, games), (_, again)] = [1, 3].map(|threads| play(players, &settings, threads));
    assert!(result.distinct_games >= 95 && games[0].playout.opening_plies == 0, "{result:?}");
    for (index, played) in games.iter().enumerate() {
        assert_eq!(played.playout.board.turns(), again[index].playout.board.turns());
        assert_eq!(
            played.playout.board.turns()[..played.playout.opening_plies],
            games[index ^ 1].playout.board.turns()[..played.playout.opening_plies]
        );
    }
}

#[test]
fn a_pair_that_cannot_be_varied_counts_each_time_and_narrows_no_interval() {
    let game = game("chess");
    let minimax = player("minimax", &game);
    let [once, often] = [2, 20].map(|games| {
        let mut settings = MatchSettings::new(games, 1);
        settings.book = vec![opening("mate", at("chess", "k7/8/1K6/8/8/8/8/7R w - - 0 1", ""))];
        play([&minimax; 2], &settings, 2).0
    });
    assert_eq!((often.games(), often.pairs.len(), often.pairs.repeats()), (20, 10, 9));
    assert_eq!(often.estimate(), once.estimate());
}

#[test]
fn stopping_keeps_the_whole_pairs_so_far() {
    let game = game("kyarkwet");
    let (random, stop) = (player("random", &game), AtomicBool::new(false));
    let mut reported = 0;
    let result = play_match([&random, &random], &MatchSettings::new(u32::MAX, 1), &stop, |game| {
        reported += 1;
        stop.fetch_or(game.index == 6, Ordering::Relaxed);
    });
    assert!(reported >= 8 && reported % 2 == 0);
    assert_eq!(result.unwrap().games(), reported);
}

#[test]
fn the_sequential_test_stops_at_the_same_pair_on_any_number_of_threads() {
    let game = game("kyarkwet");
    let (strong, weak) = (player("minimax,nodes=100", &game), player("random", &game));
    let mut settings = MatchSettings::new(10_000, 1);
    settings.sprt = Some(Sprt::logistic(0.0, 50.0).unwrap());
    let [one, four] = [1, 4].map(|threads| play([&strong, &weak], &settings, threads).0);
    assert_eq!((one.verdict, one.pairs), (Some(Verdict::H1), four.pairs));
    assert!(one.games() < 200);
    assert_eq!(play([&weak, &strong], &settings, 2).0.verdict, Some(Verdict::H0));
}

#[test]
fn pairs_take_the_book_in_turn_and_finish_its_set_ups() {
    let game = game("sittuyin");
    let minimax = player("minimax", &game);
    let mut settings = MatchSettings::new(6, 1);
    settings.book = vec![
        opening("mate", at("sittuyin", "k7/8/1K6/8/8/8/8/7R[] w", "")),
        opening("king", at("sittuyin", "", "K@f2")),
    ];
    let (result, games) = play([&minimax, &minimax], &settings, 2);
    assert_eq!(games.iter().filter_map(|game| game.opening).collect::<Vec<_>>(), [0, 0, 1, 1, 0, 0]);
    assert_eq!(
        (games[0].playout.board.turns().len(), games[0].half_points(), games[1].half_points()),
        (1, 2, 0)
    );
    assert_eq!(
        (games[2].playout.board.turns()[0].text.as_str(), games[2].playout.opening_plies),
        ("K@f2", 16)
    );
    assert_eq!(result.pairs.repeats(), 1);
}

#[test]
fn settings_that_cannot_be_played_are_refused_before_the_first_game() {
    let stranger = player("random", &game("maya"));
    let game = game("chess");
    let random = player("random", &game);
    let refusal = |other: &PlayerConfig, settings: &MatchSettings| {
        let played = play_match([&random, other], settings, &AtomicBool::new(false), |_| panic!("a game"));
        played.unwrap_err().to_string()
    };
    let mut settings = MatchSettings::new(4, 1);
    assert!(refusal(&stranger, &settings).contains("entered for maya"));
    assert!(refusal(&random, &MatchSettings::new(0, 1)).contains("at least one pair"));
    settings.book =
        vec![opening("start", game.board()), opening("fool", at("chess", "", "f2f3 e7e5 g2g4 d8h4"))];
    assert_eq!(refusal(&random, &settings), "the opening fool cannot start a game: it ends in checkmate");
}

#[test]
fn a_game_cut_short_by_the_cap_is_counted_apart() {
    let game = game("maya");
    let random = player("random", &game);
    let mut settings = MatchSettings::new(3, 1);
    settings.max_plies = 2;
    let (result, _) = play([&random; 2], &settings, 1);
    assert_eq!((result.endings["ply cap"], result.draws, result.plies), (4, 4, 8));
}

#[test]
fn a_tournament_ranks_players_by_their_search_and_can_be_rated_when_cut_short() {
    let game = game("kyarkwet");
    let players =
        ["minimax,nodes=10", "minimax,nodes=100", "minimax,nodes=1000"].map(|text| player(text, &game));
    let (settings, stop) = (MatchSettings::new(60, 1), AtomicBool::new(false));
    let whole = play_tournament(&players, &settings, &stop, |_, _| {}).unwrap();
    assert_eq!(Vec::from_iter(whole.matches.iter().map(|(places, _)| *places)), [[0, 1], [1, 2], [0, 2]]);
    let ratings = whole.ratings(Anchor::Player(1));
    assert!(ratings[0].unwrap().elo_high.unwrap() < 0.0 && ratings[2].unwrap().elo_low.unwrap() > 0.0);

    let cut = play_tournament(&players, &settings, &stop, |places, _| {
        stop.store(places == [1, 2], Ordering::Relaxed);
    });
    let cut = cut.unwrap();
    assert_eq!(cut.matches.len(), 2);
    assert!(cut.ratings(Anchor::Mean).iter().all(Option::is_some));
}

#[test]
fn players_on_a_clock_or_a_time_finish_their_games() {
    let game = game("kyarkwet");
    let mut settings = MatchSettings::new(2, 1);
    settings.margin = std::time::Duration::from_secs(100);
    let players = [&player("minimax,clock=0.08+0.001", &game), &player("minimax,ms=1", &game)];
    let (result, _) = play(players, &settings, 2);
    assert_eq!((result.games(), result.forfeits), (2, 0));
}

#[test]
fn adjudication_cuts_games_short_and_seldom_changes_a_result() {
    let game = game("maya");
    let (players, mut settings) = (
        [&player("builtin,nodes=200", &game), &player("builtin,nodes=20", &game)],
        MatchSettings::new(20, 1),
    );
    let (whole, games) = play(players, &settings, 2);
    settings.adjudicates = true;
    let (cut, cut_games) = play(players, &settings, 2);
    assert!(
        whole.adjudicated == 0 && cut.adjudicated >= 10 && cut.adjudicated == cut.endings["adjudication"]
    );
    assert!(cut.plies < whole.plies);
    let pairs = games.iter().zip(&cut_games);
    assert!(
        pairs.clone().all(|(whole, cut)| whole.playout.board.turns().starts_with(cut.playout.board.turns()))
    );
    assert!(pairs.filter(|(whole, cut)| whole.half_points() != cut.half_points()).count() <= 2);
}
