//! Book notation, against the three championship games in Nicolaus (2002).

use serde_json::Value;

use crate::*;

fn championship() -> Vec<Value> {
    serde_json::from_str(include_str!("../data/sittuyin-games.json")).unwrap()
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

#[track_caller]
fn assert_is(game: &Record, truth: &Value) {
    assert_eq!(
        (game.board.rules(), game.board.start().fen().as_str()),
        (rules("sittuyin").rules(), truth["start_fen"].as_str().unwrap())
    );
    assert_eq!(game.board.moves(), texts(&truth["moves"]));
    assert_eq!(game.result.to_string(), truth["result"]);
    assert_eq!(game.board.fen(), truth["final_fen"]);
}

/// A game with neither labels nor capture signs on its moves.
fn printed(game: &Value) -> String {
    let mut text = format!("{}\n", game["event"].as_str().unwrap());
    let drops = texts(&game["setup_moves"]);
    for (label, letter) in [("Mi", 'K'), ("Sk", 'F'), ("Si", 'S'), ("My", 'N'), ("Ya", 'R')] {
        let squares = |side: &[&str]| {
            side.iter()
                .filter(|drop| drop.starts_with(letter))
                .map(|drop| &drop[2..])
                .collect::<Vec<_>>()
                .join(", ")
        };
        text += &format!("({label}): {} /\n{}\n", squares(&drops[..8]), squares(&drops[8..]));
    }
    for (index, pair) in texts(&game["moves"]).chunks(2).enumerate() {
        let moves: Vec<_> = pair.iter().map(|text| format!("{}-{}", &text[..2], &text[2..])).collect();
        text += &format!("{}. {}\n", index + 1, moves.join(" "));
    }
    text + if game["result"] == "1-0" { "Black resigns.\n" } else { "Red resigns.\n" }
}

#[test]
fn the_1986_championship_game_is_read() {
    let game = record(BOOK);
    assert_is(&game, &championship()[1]);
    assert_eq!(game.tag("Event"), Some("Burmese Championship 1986"));
}

#[test]
fn three_games_in_one_text_are_read_each_with_its_title() {
    let text: String = championship().iter().map(printed).collect();
    let games: Vec<_> = reader(text.as_bytes()).map(Result::unwrap).collect();
    assert_eq!(games.len(), 3);
    for (game, truth) in games.iter().zip(championship()) {
        assert_is(game, &truth);
        assert_eq!(game.tag("Event"), truth["event"].as_str());
    }
}

#[test]
fn prose_diagrams_and_wrong_hints_are_skipped() {
    let aside = "\n8 . . . r . r . .\n  a b c d e f g h\nBetter was 12. (My) G3-H5, or\n\
                 (My) B6-A8 at once, as\n11. (Ya) B1-C1 was slow.\n12. ... ";
    let text = BOOK
        .replace("(My) G3-F5            ", &format!("(My) G3-F5 +{aside}"))
        .replace("XE3 (My)", "XE3 (Si)");
    assert_is(&record(text), &championship()[1]);
}

#[test]
fn misprints_that_matter_are_named_with_their_line() {
    for (right, wrong, message) in [
        ("/ C6, E7", "/ C3, E7", "line 3: the list puts a black Sin on C3, but c3 is outside the area"),
        ("/ C6, E7", "/ C6", "line 3: the list gives 8 squares for Red and 7 for Black"),
        ("(My) C2-D4", "(Si) C2-D4", "line 9: Red's move 5: cannot play \"Sc2-d4\": Red has no such Sin"),
        ("(Si) D5XE6", "(Si) D5XE9", "line 29: Red's move 25: cannot play"),
        ("(Ne) A5-A4", "", "line 7: Black's move 2 is missing"),
    ] {
        let found = read(format!("{}\n{BOOK}", BOOK.replace(right, wrong)));
        assert!(found[0].starts_with(message), "{found:?}");
        assert_eq!(found[1..], read(BOOK));
    }
    assert!(read(BOOK.replace("): ", ") ")).last().unwrap().starts_with("line 5: no list of squares"));
}

#[test]
fn a_promotion_is_read_in_place_or_on_arrival() {
    let setup = BOOK.split_once(" 1. ").unwrap().0;
    let text = format!("{setup}1. (Ne) E4 = (Ya) (Ne) D5-D4 = (Ya)");
    let reader = reader(text.as_bytes()).with_rules(&rules("sittuyin-falkener"));
    assert_eq!(summaries(reader), ["e4e4r d5d4r *"]);
}
