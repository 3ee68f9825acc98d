//! Games as people type and print them.

use kwet_record::{Book, Remark};

use crate::*;

const LIST: &str =
    "(Mi): G2 / B7; (Sk): E3 / D6; (Si): E2, F3 / C6, D7; (My): D2, G3 / B6, E7; (Ya): C1, E1 / D8, F8\n";
const MAYA_ROOK: &str = "[Variant \"maya\"] [FEN \"k7/4P3/8/8/8/8/8/3R3K w\"]\n";

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/typed/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn assert_read(cases: &[(impl AsRef<[u8]>, &str)]) {
    let outcomes = cases
        .iter()
        .map(|(text, right)| (String::from_utf8_lossy(text.as_ref()), read(text).join(" | "), right));
    let wrong = Vec::from_iter(outcomes.filter(|(_, found, right)| found != *right));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each text is one game, whose refusal has these words.
#[track_caller]
fn assert_refused(cases: &[(impl AsRef<[u8]>, &str)]) {
    let outcomes =
        cases.iter().map(|(text, cause)| (String::from_utf8_lossy(text.as_ref()), read(text), cause));
    let is_right = |found: &[String], cause| {
        found.len() == 1 && found[0].starts_with("line ") && found[0].contains(cause)
    };
    let wrong = Vec::from_iter(outcomes.filter(|(_, found, cause)| !is_right(found, **cause)));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn files_from_books_and_other_programs_are_read_whole() {
    assert_read(
        &[
            ("01-paren-numbers.txt", "h4h5 g6g5 a3a4 b5b4 *"),
            ("01-word-before-reply.txt", "h4h5 g6g5 a3a4 b5b4 0-1"),
            ("02-chess-bracket.pgn", "b7b8q *"),
            ("02-maya-bracket.pgn", "d1d8q a8a7 *"),
            ("03-semicolons.pdn", "9-13 22-18 13x22 27x18 10-14 23-19 *"),
            ("07-ne-list.txt", "line 2: the list puts a red Ne on H3, but the start has none there"),
            ("12-pieces.txt", "*"),
            ("13-check-word.pgn", "e2e4 f7f6 d2d4 g7g5 d1h5 1-0"),
            ("13-commas.pdn", "9-13 22-18 13x22 27x18 *"),
            ("13-half.pgn", "e2e4 e7e5 1/2-1/2"),
            ("13-novelty.pgn", "e2e4 h7h6 d2d3 d7d6 *"),
            ("13-printed.txt", "11-15 22-18 7-11 18-14 11x18 21x14 10x19 23x14 *"),
            ("13-spaced-promotion.pgn", "d1d8q a8a7 *"),
            ("13-square-aside.pgn", "e2e4 e7e5 d2d3 d7d6 *"),
            ("14-play.txt", "e2e4 e7e5 *"),
            ("15-portuguese.pdn", "9-13 22-18 13x22 27x18 *"),
            ("16-doubled-side.pdn", "5-9 *"),
            ("16-semicolon-fen.pgn", "d2d4 *"),
            ("18-lettered-squares.pdn", "10-14 23-19 14x23 28x19 *"),
        ]
        .map(|(name, right)| (file(name), right)),
    );
    assert_eq!(record(file("12-pieces.txt")).board.fen(), "1k6/8/1K4p1/7p/8/8/7P/3R4 w - - 0 1");
}

#[test]
fn a_refusal_names_the_true_cause() {
    assert_refused(
        &[
            ("08-english-problem.pdn", "\"English checkers puzzle\" is not a game that kwet plays"),
            ("08-russian-game.pdn", "\"Shashki\" is not a game that kwet plays"),
            ("17-misprinted-list.txt", "the list puts a black Sin on C2"),
            ("17-null-move.pgn", "null move"),
            ("17-quiet-promotion.pgn", "would attack b6"),
        ]
        .map(|(name, cause)| (file(name), cause)),
    );
    assert_refused(&[
        ("1. e3-d4 d6-c5 *", "so chess was assumed. It looks like draughts on lettered squares"),
        ("1. 32-28 19-23 2. 37-32", "larger board"),
        ("1. f3 e5 2. g4 Qh4# 1-0", "the moves end 0-1, by checkmate"),
        ("[Result \"1-0\"]\n1. e4 0-1", "the Result tag says 1-0"),
        ("1. e4 e5 3. d4 d5", "White's move 2 is missing"),
        ("12. e4 e5", "White's move 1 is missing"),
        ("1. e4 e5 1-0 2. d4 d5", "follows the result"),
        ("[Position \"W:W9,10:B23,24\"]\n1. 9-13 23-19", "FEN tag"),
        ("[FEN W:W9,10:B23,24]\n1. 9-13 23-19", "is not a tag"),
    ]);
    assert_refused(&[
        (&b"\x1f\x8b\x08\0\0\0\0\0"[..], "a .gz file"),
        (b"KWETSHRD\x01\0\0\0", "one of kwet's shard files"),
        (b"%PDF-1.7\n1. e4", "a .pdf file"),
    ]);
}

#[test]
fn nothing_that_could_be_a_move_is_skipped() {
    assert_refused(&[
        ("1. e4 e5 ; 2. Nf3 Nc6", "could be a move of the game or part of a remark"),
        ("1. e4 e5\nand now came 2. Nf3", "could be a move"),
        ("1. e4\nBlack answered with e5.", "could be a move"),
        ("1. e4 expecting e5", "could be a move"),
        ("The game went 1. e4 e5 2. Nf3.", "could be a move"),
        ("1. e4 e5\n2. f4 is sharp, but\n2. Nf3 was played", "could be a move"),
        ("1. e4 e5 2. Nf3 castles", "cannot read \"castles\" as Black's move 2"),
        ("1. e4 d5 2. PxP", "cannot play \"PxP\""),
        ("1. e4 e9", "cannot play \"e9\""),
        ("1. 9-13 22 18", "cannot read \"22\""),
        ("1. 9-13 22-18 2. ၁၃-၁၇", "cannot play"),
        ("1. e4 e5 | 3. d4 exd4\n2. Nf3 Nc6", "move 2 is missing"),
        ("1. e4 N f6", "it could be f6 or Nf6"),
        (&format!("{MAYA_ROOK}1. Rd8 N"), "it could be Rd8+ or Rd8=N"),
        (&format!("{MAYA_ROOK}1. Rd8 and it becomes a queen"), "it could be Rd8+ or Rd8=Q+"),
    ]);
}

#[test]
fn prose_between_moves_is_told_from_them_by_the_numbers() {
    assert_read(&[
        ("1. e4 e5 ; 2. d4 is possible too\n2. Nf3", "e2e4 e7e5 g1f3 *"),
        ("1. e4 e5 ; preparing for Nf3", "e2e4 e7e5 *"),
        ("1. e4 the king's pawn e5\n2. Nf3", "e2e4 e7e5 g1f3 *"),
        ("1. e4\nNow 1... c5 2. Nf3 is usual.\n1... e5 2. d4", "e2e4 e7e5 d2d4 *"),
        ("1. e4 e5\nWhite resigns, since 2. Nf3 is dull.", "e2e4 e7e5 0-1"),
        ("1. e4 e5\nWhite wins\n2. Nf3", "e2e4 e7e5 g1f3 *"),
        ("Sicilian: 1. e4 c5\nFrench: 1. e4 e6", "e2e4 c7c5 * | e2e4 e7e6 *"),
        ("Move 1: White: e4 Black: e5\nMove 2: White: Knight f3", "e2e4 e7e5 g1f3 *"),
        ("| No. | White | Black |\n|---|---|---|\n| 1 | e2 - e4 | e5 |\n| 2 | Nf3 | |", "e2e4 e7e5 g1f3 *"),
        ("(1) 9-13 22-18\n(2) 13x22 Resigns", "9-13 22-18 13x22 1-0"),
        ("1. e4 2. e5 3. Nf3", "e2e4 e7e5 g1f3 *"),
        ("[FEN \"B:W1-12:B21-32\"] 1. 22-18 9-13 2. 18x9", "22-18 9-13 18x9 *"),
        (&format!("{LIST}1 Ne H4-H5 | Ne G6-G5\n2 Ne A3-A4"), "h4h5 g6g5 a3a4 *"),
    ]);
}

#[test]
fn a_promotion_is_read_however_it_is_printed() {
    let forms =
        ["Rd8(Q)", "Rd8 (=Q)", "Rd8+ (queen)", "Rd8[Q]", "Rd8 = Q", "Rd8+=Q", "Rd8/Q", "Rd8=queen", "Rd8♕"];
    assert_read(&forms.map(|form| (format!("{MAYA_ROOK}1. {form} Ka7"), "d1d8q a8a7 *")));
}

#[test]
fn a_start_position_is_never_skipped() {
    let moves = "\n1. 9-13 23-19 *";
    let starts = [
        "W:W9,10:B23,24",
        "FEN: W:W9,10:B23,24",
        "White: 9, 10\nBlack: 23, 24\nWhite to move",
        "[Event \"x\"]\n/FEN \"W:W9,10:B23,24\"/",
    ];
    for text in starts
        .map(|start| format!("{start}{moves}").into_bytes())
        .into_iter()
        .chain([file("09-fen-line.pdn")])
    {
        assert_eq!(record(text).board.fen(), "W:W10,13:B19,24");
    }
}

#[test]
fn a_heading_gives_the_event_and_the_players() {
    let text = String::from_utf8(file("06-heading.txt")).unwrap();
    for game in reader(format!("{text}\nRed was lost by now.\n\n{text}").as_bytes()).map(Result::unwrap) {
        let tags = ["Event", "White", "Black"].map(|name| game.tag(name).unwrap());
        assert_eq!(tags, ["Example event", "First player", "Second player"]);
    }
}

#[test]
fn given_rules_outrank_only_a_name_that_kwet_does_not_know() {
    let forced = |text: &str| summaries(reader(text.as_bytes()).with_rules(&rules("kyarkwet"))).remove(0);
    assert_eq!(forced("[Variant \"Dama de casa\"] [GameType \"99\"] 1. 9-13"), "9-13 *");
    assert!(forced("[Variant \"Russian\"] 1. 9-13").contains("not a game that kwet plays"));
    assert!(record("1. 9-13").rules_are_assumed && !record(file("15-portuguese.pdn")).rules_are_assumed);
}

#[test]
fn in_a_book_each_line_is_an_opening_and_a_forbidden_set_up_is_refused() {
    let book = |preset: &str, text: &[u8]| {
        let openings = Book::new(text, &rules(preset), &Registry::standard());
        Vec::from_iter(
            openings.map(|it| it.map_or_else(|error| error.to_string(), |it| it.board.moves().join(" "))),
        )
    };
    assert_eq!(book("kyarkwet", &file("04-lines.txt")), ["9-13 24-20", "10-14 21-17"]);
    assert_eq!(book("kyarkwet", b"9-13 22-18\n13x22 27x18"), ["9-13 22-18 13x22 27x18"]);
    assert!(book("kyarkwet", &file("08-english-problem.pdn"))[0].contains("not a game that kwet plays"));
    assert!(book("sittuyin", &file("05-back-rank.epd"))[0].ends_with("sittuyin-modern allows it"));
    assert_eq!(record(file("05-back-rank.epd")).board.rules().to_string(), "sittuyin-modern");
    let long = format!("[Event \"{}\"] 1. 9-13", "x".repeat(201));
    assert!(book("kyarkwet", long.as_bytes())[0].contains("limit of 200 letters"));
}

#[test]
fn a_users_remarks_are_written_again() {
    let text = "{Start} 1. e4!? {best} (1. d4 {solid} (1. c4) d5 $2) e5 ; calm\n2. Nf3 [or 2. Ke3] (2. Ke3)\nA fine game.\n1-0 {end}";
    let game = record(text);
    let written = game.to_text(&[]);
    assert_eq!(
        written.split_once("\n\n").unwrap().1.trim().replace('\n', " "),
        "{Start} 1. e4 $5 {best} (1. d4 {solid} (1. c4) 1... d5 $2) 1... e5 {calm} 2. Nf3 {or 2. Ke3} {2. Ke3} {A fine game.} {end} 1-0"
    );
    assert_eq!(record(written).remarks, game.remarks);
    assert_eq!(game.remarks[1], (1, Remark::Glyph(5)));
}
