//! Bad games, limits and damaged files.

use std::io::{self, Read};

use kwet_conformance::damaged;

use crate::*;

const GOOD: &str = "[Event \"good\"]\n1. e4 *\n";

#[test]
fn a_bad_game_is_named_with_its_line_and_its_neighbours_are_read() {
    let nested = |depth| format!("1. e4 {}{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(read(nested(100)), ["e2e4 *"]);
    for (bad, message) in [
        ("1. e4\ne4 2. d4 1-0", "line 5: Black's move 1: cannot play \"e4\""),
        ("1. e4 -- 2. d4", "line 4: Black's move 1: cannot play \"--\""),
        ("1. e4 {never closed\n*", "line 4: the comment that starts here has no closing }"),
        ("1. e4 (1. d4\n*", "line 4: the variation that starts here has no closing )"),
        ("1. e4 ) e5 *", "line 4: this ) closes nothing"),
        ("[White Tun]\n[Black \"?\"]\n1. e4 *", "line 4: \"[White Tun]\" is not a tag"),
        ("[FEN \"8/8 w\"]\n*", "line 4: bad FEN, board"),
        ("[Variant \"Crazyhouse\"]\n1. e4 *", "line 4: Variant \"Crazyhouse\" is not a game that kwet plays"),
        ("[GameType \"20\"]\n1. 32-28 *", "line 4: GameType \"20\" is not a game that kwet plays"),
        ("[GameType \"24,B,8,8,N2,0\"]\n*", "line 4: GameType \"24,B,8,8,N2,0\" is not"),
        ("[KwetRules \"mayo\"]\n*", "line 4: there are no rules called \"mayo\""),
        (&nested(101), "line 4: over the limit of 100 nested variations"),
        (&format!("[FEN \"{}\"]", "8/".repeat(40_000)), "line 4: over the limit of 64 KB for a FEN"),
        (&format!("1. e4 {{{}}} *", "x".repeat(11 << 20)), "line 4: over the limit of 10 MB"),
        (&format!("1. e4 {{{}}} *", "a long story\n".repeat(1 << 20)), "line 3: over the limit of 10 MB"),
    ] {
        let found = read(format!("{GOOD}[Event \"bad\"]\n{bad}\n{GOOD}"));
        assert!(found[1].starts_with(message), "{found:?}");
        assert_eq!((found.len(), found[0].as_str(), found[2].as_str()), (3, "e2e4 *", "e2e4 *"), "{found:?}");
    }
}

#[test]
fn a_stray_bracket_between_games_spoils_neither() {
    for stray in ["}", "(", "{"] {
        let found = read(format!("{GOOD}{stray}\n{GOOD}"));
        assert!(found[1].starts_with("line 3"), "{found:?}");
        assert_eq!((found.len(), found[2].as_str()), (3, "e2e4 *"));
    }
}

#[test]
fn a_file_without_games_says_so() {
    for text in ["", "\n\n", "Dear Tun,\nthe games follow tomorrow."] {
        assert_eq!(read(text), ["line 1: the file holds no game or position"]);
    }
}

#[test]
fn endless_input_that_is_no_record_is_refused_without_waiting_for_its_end() {
    let errors: Vec<_> = reader(io::repeat(0)).map(|game| game.unwrap_err().to_string()).collect();
    assert!(errors.len() == 1 && errors[0].contains("not a text file"));
    assert!(reader(io::repeat(b'x')).next().unwrap().unwrap_err().to_string().contains("10 MB"));
}

#[test]
fn a_failed_read_is_not_taken_for_the_end_of_a_game() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("disk fault"))
        }
    }
    let text = format!("{GOOD}[Event \"cut\"]\n1. d4\n");
    let games: Vec<_> = reader(text.as_bytes().chain(Broken)).collect();
    assert!(games.len() == 2 && games[0].is_ok());
    assert_eq!(games[1].as_ref().unwrap_err().to_string(), "line 5: cannot read the file: disk fault");
}

#[test]
fn damaged_files_give_errors_or_games_that_can_be_written_and_read_again() {
    let maya =
        "[Variant \"maya\"]\n[FEN \"2R1R3/8/3P4/8/8/7k/8/K7 w\"]\n1. d7,c8=N,e8=Q {ok} (1. Kb1) Kg2 $1 *";
    let drops = "[KwetRules \"sittuyin-gollon\"] [FEN \"7k/8/8/8/4P3/8/8/K7/ w - 0 0 1\"] 1. e5=F@d6 Kg8";
    let list = "W:W1-12:B21-32 moves 9-13 22-18; id \"x\"\n7k/8/8/8/8/8/8/KR6[-] w - 0 0 1 # y";
    let (rng, mut counts) = (&mut seeded_rng(1, &[]), [0; 2]);
    for text in [XBOARD, BOOK, PDN, EPD, maya, drops, list] {
        for _ in 0..3000 {
            let text = damaged(text, rng);
            for game in reader(text.as_bytes()) {
                counts[usize::from(game.is_ok())] += 1;
                match game {
                    Ok(game) => {
                        assert_eq!(record(game.to_text(&[])).board.moves(), game.board.moves(), "{text}")
                    }
                    Err(error) => {
                        assert!((1..=text.lines().count().max(1) as u64).contains(&error.line), "{text}")
                    }
                }
            }
        }
    }
    assert!(counts[0] > 5000 && counts[1] > 5000, "{counts:?}");
}
