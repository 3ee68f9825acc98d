//! Outside engines, well and badly behaved. `mock.sh` plays them all.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use kwet_arena::{MatchResult, MatchSettings, PlayedGame, load_player, play_match, play_tournament};
use kwet_core::{AnyGame, Offence, PlayerConfig, PlayerError};
use kwet_stats::Anchor;
use rustix::process::{Pid, test_kill_process};

use crate::{at, game, load, opening, search};

struct Mock(tempfile::TempDir);

impl Mock {
    fn new() -> Mock {
        Mock(tempfile::tempdir().unwrap())
    }

    fn spec(&self, arguments: &str) -> String {
        format!("uci:sh tests/mock.sh '{}' {arguments}", self.0.path().display())
    }

    fn enter(&self, arguments: &str, game: &AnyGame) -> Result<PlayerConfig, PlayerError> {
        load(&self.spec(arguments), game)
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap_or_default()
    }

    fn wait_until(&self, is_done: impl Fn() -> bool) -> bool {
        (0..3000).any(|_| {
            is_done() || {
                std::thread::sleep(Duration::from_millis(10));
                false
            }
        })
    }

    /// An orphan that was killed stays a zombie until whoever adopted it takes notice.
    fn assert_all_ended(&self) {
        assert!(!self.read("pids").is_empty());
        for pid in self.read("pids").split_whitespace() {
            let is_gone = || test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_err();
            let is_zombie = || {
                std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
            };
            assert!(self.wait_until(|| is_gone() || is_zombie()), "process {pid} still runs");
        }
    }
}

fn chess() -> AnyGame {
    game("chess")
}

fn minimax() -> PlayerConfig {
    load("minimax", &chess()).unwrap()
}

/// Starts in which White mates by h1h8, each with the black pawn somewhere else.
fn mates_in_one(games: u32) -> MatchSettings {
    let mut settings = MatchSettings::new(games, 1);
    for pawn in ["p7", "1p6", "2p5", "3p4", "4p3", "5p2"] {
        for ranks in [format!("{pawn}/8"), format!("8/{pawn}")] {
            let fen = format!("k7/8/1K6/8/{ranks}/8/7R w - - 0 1");
            settings.book.push(opening("mate", at("chess", &fen, "")));
        }
    }
    settings
}

fn play(engine: &PlayerConfig, settings: &MatchSettings) -> (MatchResult, Vec<PlayedGame>) {
    let (mut games, stop) = (Vec::new(), AtomicBool::new(false));
    let result = play_match([engine, &minimax()], settings, &stop, |game| games.push(game.clone()));
    (result.unwrap(), games)
}

fn assert_forfeits(arguments: &str, offence: Offence, detail: &str) {
    let mock = Mock::new();
    let (result, games) = play(&mock.enter(arguments, &chess()).unwrap(), &MatchSettings::new(2, 1));
    assert_eq!((result.forfeits, result.forfeits_by, result.endings[offence.reason()]), (2, [2, 0], 2));
    assert_eq!((result.wins, result.draws, result.losses, result.estimate()), (0, 0, 0, None));
    let forfeit = games[0].playout.termination.forfeit().unwrap();
    assert!(forfeit.to_string().contains(detail), "{forfeit}");
    mock.assert_all_ended();
}

#[test]
fn a_crash_is_a_forfeit() {
    assert_forfeits("crash", Offence::Crash, "after writing \"out of cheese\"");
    assert_forfeits("orphan", Offence::Crash, "exit status: 0");
}

#[test]
fn a_match_of_nothing_but_forfeits_is_given_up() {
    let mock = Mock::new();
    let (result, _) = play(&mock.enter("a1h8", &chess()).unwrap(), &MatchSettings::new(1_000_000, 1));
    assert_eq!((result.is_abandoned, result.forfeits), (true, 20));
}

#[test]
fn a_hang_is_a_forfeit() {
    assert_forfeits("hang,timeout=2", Offence::Hang, "no bestmove");
}

#[test]
fn an_engine_that_does_not_get_ready_is_refused_with_its_last_lines() {
    for (arguments, cause) in [("unready,timeout=2", "no readyok"), ("homeless", "exit status: 1")] {
        let refusal = Mock::new().enter(arguments, &chess()).err().unwrap().to_string();
        assert!(
            refusal.contains(cause) && refusal.ends_with("after writing \"cannot find big.nnue\""),
            "{refusal}"
        );
    }
}

#[test]
fn an_engine_gets_time_to_save_after_quit() {
    let mock = Mock::new();
    mock.enter("saving", &chess()).unwrap();
    assert_eq!(mock.read("saved"), "saved\n");
    mock.assert_all_ended();
}

#[test]
fn unknown_words_before_a_keyword_are_skipped_and_a_bare_cr_ends_a_line() {
    let mock = Mock::new();
    let (result, _) = play(&mock.enter("chatty,nodes=100", &chess()).unwrap(), &mates_in_one(2));
    assert_eq!((result.wins, result.forfeits, result.effort[0].nodes_per_turn()), (1, 0, Some(20_000.0)));
}

#[test]
fn taking_far_longer_than_the_time_for_a_turn_is_a_forfeit() {
    let mock = Mock::new();
    let forfeits = |limit| {
        play(&mock.enter(limit, &chess()).unwrap(), &mates_in_one(2)).0.endings.remove("forfeit on time")
    };
    assert_eq!([forfeits("slow,ms=10"), forfeits("slow,ms=100000")], [Some(1), None]);
}

#[test]
fn a_flood_is_a_forfeit() {
    assert_forfeits("flood,timeout=100", Offence::Flood, "without bestmove");
    assert_forfeits("long", Offence::LongLine, "64 KB");
}

#[test]
fn an_illegal_move_is_a_forfeit() {
    assert_forfeits("a1h8", Offence::IllegalMove, "cannot play \"a1h8\"");
    assert_forfeits("'(none)'", Offence::IllegalMove, "(none)");
}

#[test]
fn overstepping_the_clock_is_a_forfeit_unless_within_the_margin() {
    let mock = Mock::new();
    let engine = mock.enter("slow,clock=0.1+0.02", &chess()).unwrap();
    let mut settings = mates_in_one(2);
    assert_eq!(play(&engine, &settings).0.endings["forfeit on time"], 1);
    assert!(mock.read("heard").contains("go wtime 100 btime 100 winc 20 binc 20\n"));
    settings.margin = Duration::from_secs(100);
    assert_eq!(play(&engine, &settings).0.wins, 1);
}

#[test]
fn an_engine_is_restarted_after_a_rare_forfeit_which_widens_the_interval() {
    let mock = Mock::new();
    let (result, _) = play(&mock.enter("crash-once", &chess()).unwrap(), &mates_in_one(24));
    assert_eq!((result.wins, result.losses, result.forfeits, result.pairs.len()), (11, 12, 1, 11));
    let (shown, narrow) = (result.estimate().unwrap(), result.pairs.estimate().unwrap());
    assert!(shown.score == 0.5 && shown.score_low < narrow.score_low);
    mock.assert_all_ended();
}

#[test]
fn stopping_ends_a_hung_engine_without_a_forfeit() {
    let (mock, stop) = (Mock::new(), AtomicBool::new(false));
    let engine = mock.enter("hang,timeout=1000", &chess()).unwrap();
    let result = std::thread::scope(|scope| {
        scope.spawn(|| {
            mock.wait_until(|| mock.read("heard").contains("go nodes 400"));
            stop.store(true, Ordering::Relaxed);
        });
        play_match([&engine, &minimax()], &MatchSettings::new(2, 1), &stop, |_| {})
    });
    assert_eq!(result.unwrap().games(), 0);
    let mute = load_player(&mock.spec("mute,timeout=1000").parse().unwrap(), &chess(), &stop);
    assert!(matches!(mute, Err(PlayerError::Interrupted)));
    mock.assert_all_ended();
}

#[test]
fn what_is_not_a_uci_engine_is_refused() {
    let refusal = |text: &str| load(text, &chess()).err().unwrap();
    let mock = Mock::new();
    assert!(refusal(&mock.spec("mute,timeout=0.2")).to_string().contains("no uciok"));
    assert!(refusal("uci:sh -c 'exit 1'").to_string().contains("does not speak UCI"));
    // No shell reads the command.
    let missing = refusal("uci:./no-such-engine; true");
    assert!(
        matches!(missing, PlayerError::Unsuitable { .. })
            && missing.to_string().contains("cannot start ./no-such-engine;")
    );
}

/// What the engine is told before a game of `rules`.
fn negotiate(rules: &str, arguments: &str) -> Result<String, String> {
    let mock = Mock::new();
    let player = mock.enter(&format!("x {arguments}"), &game(rules));
    let player = player.map_err(|error| error.to_string())?;
    std::fs::remove_file(mock.0.path().join("heard")).unwrap();
    player.searcher().new_game(&|| false).unwrap();
    let heard = mock.read("heard");
    Ok(heard.lines().filter_map(|line| line.strip_prefix("setoption name ")).collect::<Vec<_>>().join("; "))
}

#[test]
fn an_engine_plays_only_rules_that_it_offers() {
    let fairy = "'UCI_Variant type combo default chess var chess var sittuyin'";
    let kwet = "'UCI_Variant type combo var sittuyin var sittuyin-federation' 'Rules type string default'";
    assert_eq!(negotiate("chess", "").unwrap(), "");
    assert!(negotiate("maya", "").unwrap_err().contains("plays only chess"));
    assert!(negotiate("maya", fairy).unwrap_err().ends_with("does not offer maya, only chess"));
    assert_eq!(negotiate("sittuyin-modern", fairy).unwrap(), "UCI_Variant value sittuyin");
    assert!(negotiate("sittuyin", fairy).unwrap_err().ends_with("only sittuyin-modern"));
    assert_eq!(negotiate("sittuyin", kwet).unwrap(), "UCI_Variant value sittuyin-federation");
    let custom = negotiate("sittuyin:quiet_plies=7", kwet).unwrap();
    assert_eq!(custom, "Rules value sittuyin:quiet_plies=7");
}

#[test]
fn options_are_checked_against_what_the_engine_offers() {
    let offers = "'Skill Level type spin default 20 min -20 max 20' 'Ponder type check default false'";
    let set = |options: &str| negotiate("chess", &format!("{offers},{options}"));
    assert_eq!(
        set("option.skill_level=-3,option.Ponder=TRUE").unwrap(),
        "Skill Level value -3; Ponder value true"
    );
    let book = "'Book type type combo default own var own var any type'";
    assert_eq!(
        negotiate("chess", &format!("{book},option.Book type=any type")).unwrap(),
        "Book type value any type"
    );
    assert!(set("option.Skill Level=21").unwrap_err().ends_with("it takes -20 to 20"));
    assert!(set("option.Skill=1").unwrap_err().ends_with("did you mean Skill Level?"));
    assert!(set("option.UCI_Variant=atomic").unwrap_err().contains("follows from the rules"));
}

#[test]
fn an_engine_is_told_the_history_but_not_what_is_behind_the_curtain() {
    let told = |rules: &str| {
        let (mock, game) = (Mock::new(), game(rules));
        let engine = mock.enter("K@b7 'Rules type string',nodes=9,ms=50", &game).unwrap();
        let result = search(&engine, &at(rules, "", "K@f2 F@e3 S@d2 S@f3 N@c2 N@g3 R@b1 R@d1"), 1);
        assert_eq!(
            (&*result.turn().unwrap().text, result.score().unwrap().centipawns, result.nodes),
            ("K@b7", -31, 7)
        );
        assert!(mock.read("heard").contains("go movetime 50 nodes 9\n"));
        mock.read("heard").lines().find(|line| line.starts_with("position")).unwrap().to_owned()
    };
    assert_eq!(told("sittuyin"), "position startpos moves K@f2 F@e3 S@d2 S@f3 N@c2 N@g3 R@b1 R@d1");
    assert_eq!(
        told("sittuyin-curtain"),
        "position fen 8/8/4pppp/pppp4/4PPPP/PPPP4/8/8[KSSFRRNNkssfrrnn] b - - 0 1"
    );
}

#[test]
fn an_engine_that_always_forfeits_gets_no_rating_and_moves_no_other() {
    let mock = Mock::new();
    let players = [mock.enter("crash", &chess()).unwrap(), minimax(), minimax()];
    let stop = AtomicBool::new(false);
    let result = play_tournament(&players, &mates_in_one(4), &stop, |_, _| {}).unwrap();
    let elos =
        |anchor| Vec::from_iter(result.ratings(anchor).iter().map(|rating| rating.map(|rating| rating.elo)));
    assert_eq!(elos(Anchor::Mean), [None, Some(0.0), Some(0.0)]);
    assert_eq!(elos(Anchor::Player(0)), [None; 3]);
}
