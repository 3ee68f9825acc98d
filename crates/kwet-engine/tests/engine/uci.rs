use std::collections::HashSet;

use kwet_game::{Game, Position, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;
use rand::seq::IndexedRandom;

use crate::support::{FrontEnd, field, mentions, model_path};

const MATE_IN_ONE: &str = "position fen k7/8/1K6/8/8/8/8/7R[] w - - 0 1";

fn plays_whole_games<G: Game>() {
    let mut front = FrontEnd::new("chess");
    let offer = front.ask("uci", "uciok").into_iter().find(|line| line.contains("UCI_Variant")).unwrap();
    for preset in G::RULEBOOK.presets {
        let name = if preset.name == "sittuyin" { "sittuyin-federation" } else { preset.name };
        assert!(format!("{offer} ").contains(&format!(" var {name} ")), "{offer}");
        front.send(format!("ucinewgame\nsetoption name UCI_Variant value {name}"));
        let (mut position, mut moves) = (Position::new(&G::named(name).unwrap()), String::new());
        while position.ending().is_none() && position.plies() < 120 {
            let nodes = [1, 2, 100][position.plies() % 3];
            let answer = front.ask(&format!("position startpos moves{moves}\ngo nodes {nodes}"), "bestmove");
            let mut foreseen = position.seen_by_mover().into_owned();
            for turn in answer[answer.len() - 2].split_once(" pv ").unwrap().1.split(' ') {
                foreseen.play(turn).unwrap();
            }
            moves += &format!(" {}", position.play(field(&answer, "bestmove")).unwrap().text);
        }
    }
}

#[test]
fn every_preset_is_offered_and_gets_legal_moves_and_variations() {
    plays_whole_games::<Sittuyin>();
    plays_whole_games::<Maya>();
    plays_whole_games::<KyarKwet>();
}

#[test]
fn the_variant_sittuyin_is_the_modern_game_and_the_command_line_holds_until_then() {
    let mut front = FrontEnd::new("sittuyin");
    assert!(mentions(&front.ask("uci", "uciok"), "UCI_Variant type combo default sittuyin-federation var"));
    let mut mover_after_a_drop = |option: &str| {
        let answer = front.ask(&format!("setoption name {option}\nposition startpos moves K@f2\nd"), "Fen");
        answer.last().unwrap().split(' ').nth(2).unwrap().to_owned()
    };
    assert_eq!(mover_after_a_drop("Rules value <empty>"), "w");
    assert_eq!(mover_after_a_drop("UCI_Variant value sittuyin"), "b");
    assert_eq!(mover_after_a_drop("UCI_Variant value sittuyin-federation"), "w");
    assert_eq!(mover_after_a_drop("Rules value sittuyin:setup=alternating, file_restriction=false"), "b");
    assert_eq!(mover_after_a_drop("Rules value sittuyin"), "w");
}

#[test]
fn mates_are_counted_in_moves_for_both_sides() {
    let mut front = FrontEnd::new("sittuyin");
    assert!(mentions(&front.ask("uci", "uciok"), "UCI_ShowWDL type check default false"));
    assert!(!mentions(&front.ask("go nodes 9", "bestmove"), "wdl"));
    front.send("setoption name UCI_ShowWDL value true");
    let mut score =
        |position: &str| front.ask(&format!("{position}\ngo nodes 100000"), "bestmove").join("\n");
    assert!(score(MATE_IN_ONE).contains("score mate 1 wdl 1000 0 0"));
    assert!(score("position fen k7/8/2K5/8/8/8/8/7R[] w").contains("score mate 2 "));
    assert!(score("position fen k7/2K5/8/8/8/8/8/7R[] b").contains("score mate -1 wdl 0 0 1000"));
    assert!(score(&format!("{MATE_IN_ONE} moves h1h8")).ends_with("mate 0 wdl 0 0 1000\nbestmove (none)"));
}

#[test]
fn limits_are_kept_and_multipv_gives_distinct_lines() {
    let mut front = FrontEnd::new("chess");
    assert_eq!(field(&front.ask("go nodes 777", "bestmove"), "nodes"), "777");
    assert_eq!(field(&front.ask("go depth 7 joho 3", "bestmove"), "depth"), "7");
    front.ask("go movetime 5", "bestmove");
    front.ask("go wtime -20 btime 100000000 winc 0 movestogo 0", "bestmove");
    front.send("setoption name Threads value 3\nsetoption name multipv value 4\nsetoption name UCI_ShowWDL value false");
    let answer = front.ask("go nodes 1000", "bestmove");
    let lines = &answer[answer.len() - 5..answer.len() - 1];
    assert_eq!(lines.chunks(1).map(|line| field(line, "pv")).collect::<HashSet<_>>().len(), 4);
    assert_eq!((field(lines, "multipv"), field(lines, "nodes")), ("4", "1000"));
    assert_eq!(field(&lines[..1], "pv"), field(&answer, "bestmove"));
    assert!(!mentions(lines, "wdl"));

    let mut capped = FrontEnd::with_player("chess", "builtin,nodes=50");
    assert_eq!(field(&capped.ask("go wtime 9000000 btime 9000000", "bestmove"), "nodes"), "50");
}

#[test]
fn searchmoves_confines_the_choice() {
    let mut front = FrontEnd::new("sittuyin");
    let answer = front.ask(&format!("{MATE_IN_ONE}\ngo searchmoves h1b1 h1h9 h1a1 nodes 2000"), "bestmove");
    assert!(
        ["h1a1", "h1b1"].contains(&field(&answer, "bestmove")) && mentions(&answer, "cannot play \"h1h9\"")
    );
    let answer = front.ask("go nodes 100 searchmoves h1h2 h1h8", "bestmove");
    assert_eq!((field(&answer, "bestmove"), field(&answer, "mate")), ("h1h8", "1"));
    let answer = front.ask("position startpos\ngo nodes 50 searchmoves N@c2", "bestmove");
    assert_eq!(field(&answer, "bestmove"), "N@c2");
}

#[test]
fn infinite_and_ponder_hold_their_answer_even_when_it_is_proven() {
    let mut front = FrontEnd::new("sittuyin");
    front.send(MATE_IN_ONE);
    for (go, release) in
        [("go infinite", "stop"), ("go ponder wtime 100 btime 100", "ponderhit"), ("go ponder", "stop")]
    {
        front.ask(go, "info depth");
        assert!(!mentions(&front.ask("isready\nisready", "readyok"), "bestmove"));
        assert!(!mentions(&front.until("readyok"), "bestmove"));
        assert_eq!(field(&front.ask(release, "bestmove"), "bestmove"), "h1h8");
    }
    front.ask("position startpos\ngo ponder movetime 1", "info depth");
    front.ask("ponderhit", "bestmove");
}

#[test]
fn a_script_gets_every_answer_and_the_engine_always_ends() {
    let answers = |script: &str| {
        let mut front = FrontEnd::new("chess");
        front.send(script);
        front.close().iter().filter(|line| line.starts_with("bestmove")).count()
    };
    assert_eq!(answers("\u{feff}go nodes 2000\r\nposition startpos moves e2e4\r\ngo nodes 2000"), 2);
    assert_eq!(answers("go infinite"), 1);
    assert_eq!(answers("go\ngo ponder\ngo"), 3);
    assert_eq!(answers("go movetime 9999999\ngo movetime 9999999\nstop"), 2);
    assert_eq!(answers("go movetime 9999999\nquit"), 1);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut front = FrontEnd::new("chess");
    for (line, remark) in [
        ("setoption name Hsah value 1", "did you mean Hash?"),
        ("setoption name Hash value 0", "it takes 1 to 65536"),
        ("flip the board", "unknown command \"flip\""),
        (&"x".repeat(70_000), "64 KB"),
    ] {
        let answer = front.ask(&format!("{line}\nisready"), "readyok");
        assert!(
            answer.len() == 2 && answer[0].starts_with("info string") && answer[0].contains(remark),
            "{answer:?}"
        );
    }
    assert_eq!(field(&front.ask("joho go nodes x searchmoves e2e4", "bestmove"), "bestmove"), "e2e4");

    let too_long = format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(4000));
    for bad in ["position startpos moves e2e5", "position fen 8/8 w", "position", &too_long] {
        assert_eq!(field(&front.ask(&format!("{bad}\ngo nodes 1"), "bestmove"), "bestmove"), "(none)");
        assert_ne!(field(&front.ask("position startpos\ngo nodes 1", "bestmove"), "bestmove"), "(none)");
    }
}

#[test]
fn no_other_player_or_game_stands_in_for_one_that_was_refused() {
    let mut front = FrontEnd::new("chess");
    for (option, bad, cause, good) in [
        ("UCI_Variant", "crazyhouse", "crazyhouse", "chess"),
        ("Rules", "sittuyin:setup=curtain", "file_restriction", "<empty>"),
        ("Model", "no-such.kwet", "no-such.kwet", "minimax"),
        ("Model", "uci:no-such-program", "outside engine", "<empty>"),
    ] {
        let answer =
            front.ask(&format!("setoption name {option} value {bad}\nucinewgame\nisready"), "readyok");
        assert!(answer[1].starts_with("info string error: ") && answer[1].contains(cause), "{answer:?}");
        assert_eq!(field(&front.ask("position startpos\ngo nodes 1", "bestmove"), "bestmove"), "(none)");
        let answer = front.ask(&format!("setoption name {option} value {good}\ngo nodes 1"), "bestmove");
        assert!(field(&answer, "bestmove") != "(none)" && !mentions(&answer, "error"), "{answer:?}");
    }
}

#[test]
fn a_front_end_may_try_both_protocols_and_end_its_lines_with_cr() {
    let mut front = FrontEnd::new("chess");
    let answer = front.ask("xboard\ruci\risready\rposition startpos\rgo nodes 1", "bestmove");
    assert!(mentions(&answer, "uciok") && mentions(&answer, "readyok") && !mentions(&answer, "unknown"));
    assert!(!mentions(&front.ask("xboard\nprotover 2", "feature done=1"), "unknown"));
}

#[test]
fn a_jumble_of_either_protocol_never_stops_the_engine() {
    let words: Vec<&[u8]> = b"position startpos fen moves go stop ponder ponderhit searchmoves nodes depth mate wtime btime \
        movestogo movetime setoption name value MultiPV Rules UCI_Variant ucinewgame chess kyarkwet sittuyin e2e4 K@f2 9-13 \
        0 1 -1 3 1e30 nan \xff\xfe \0 \xc3\xa9 \n \n \n \n \n \n \n new force usermove setboard undo remove level st sd time \
        variant analyze exit ? playother option memory 8/8/8/8/8/8/8/K6k w"
        .split(|&byte| byte == b' ')
        .collect();
    for (seed, first, last, answer) in
        [(1, "uci", "stop\nuci", "uciok"), (2, "xboard", "force\nping 77", "pong 77")]
    {
        let (mut front, mut rng) =
            (FrontEnd::with_player("sittuyin", "builtin,nodes=20"), seeded_rng(seed, &[]));
        front.send(first);
        front.send((0..20_000).map(|_| *words.choose(&mut rng).unwrap()).collect::<Vec<_>>().join(&b' '));
        front.send(last);
        assert!(front.close().iter().rev().take(20).any(|line| line == answer));
    }
}

#[test]
fn a_model_may_be_named_before_its_game() {
    let mut front = FrontEnd::with_player("sittuyin", "random");
    let set = format!("setoption name Model value {}\nisready", model_path("kyarkwet").display());
    assert!(mentions(&front.ask(&set, "readyok"), "will play once the game is kyarkwet"));
    assert_eq!(field(&front.ask("go nodes 30", "bestmove"), "bestmove"), "(none)");
    let answer = front.ask("setoption name UCI_Variant value kyarkwet\ngo nodes 30", "bestmove");
    assert!(field(&answer, "nodes") == "30" && !mentions(&answer, "info string"));
    let answer = front.ask("setoption name UCI_Variant value maya\ngo nodes 30", "bestmove");
    assert!(mentions(&answer, "a model of kyarkwet, not of maya") && field(&answer, "bestmove") == "(none)");
}

#[test]
fn the_yardstick_plays_too() {
    let mut front = FrontEnd::with_player("sittuyin", "minimax");
    let answer = front.ask(&format!("{MATE_IN_ONE}\ngo nodes 5000"), "bestmove");
    assert_eq!((field(&answer, "bestmove"), field(&answer, "mate")), ("h1h8", "1"));
    front.ask("position startpos\ngo wtime 200 btime 200", "bestmove");
}

#[test]
fn what_stands_behind_the_curtain_changes_nothing() {
    let reply = |red: &str, player: &str, go: &str| {
        let mut front = FrontEnd::with_player("sittuyin-curtain", player);
        front.send("setoption name UCI_ShowWDL value true");
        let black = "K@c7 F@d6 S@c6 S@f7 N@d7 N@e7 R@e8";
        let answer = front.ask(&format!("position startpos moves {red} {black}\n{go}"), "bestmove");
        ["cp", "wdl", "seldepth", "bestmove"].map(|name| field(&answer, name).to_owned())
    };
    for (player, go) in [
        ("builtin", "go nodes 300"),
        ("builtin", "go nodes 300 searchmoves R@a8 R@g8"),
        ("builtin,setup=head", "go nodes 9"),
    ] {
        let one = reply("K@f2 F@e3 S@c2 S@f3 N@e2 N@g3 R@b1 R@d1", player, go);
        assert_eq!(one, reply("K@a2 F@h3 S@b2 S@d2 N@h2 N@g2 R@h1 R@g1", player, go));
    }
}

#[test]
fn tables_are_built_when_no_clock_runs_and_a_size_that_cannot_be_had_stops_play() {
    let mut engine = FrontEnd::new("chess");
    let position = "position fen 8/8/8/8/8/2k5/1R6/K7 w - - 0 1";
    let hurried =
        engine.ask(&format!("setoption name Tables value 3\n{position}\ngo movetime 1"), "bestmove");
    assert!(mentions(&hurried, "not used until isready"), "{hurried:?}");
    let prepared = engine.ask("setoption name UCI_ShowWDL value true\nisready\ngo movetime 1", "bestmove");
    assert_eq!([field(&prepared, "nodes"), field(&prepared, "wdl")], ["1", "1000"]);
    let refused = engine.ask("setoption name Tables value 7\ngo nodes 9", "bestmove");
    assert!(
        mentions(&refused, "billion positions") && field(&refused, "bestmove") == "(none)",
        "{refused:?}"
    );
    assert_ne!(
        field(&engine.ask("setoption name Tables value 0\ngo nodes 9", "bestmove"), "bestmove"),
        "(none)"
    );
}
