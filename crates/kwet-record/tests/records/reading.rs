//! Files as other programs write them, and as people save them again.

use kwet_record::Reader;

use crate::*;

#[test]
fn xboards_game_ends_in_mate_despite_its_false_check_marks() {
    let game = record(XBOARD);
    assert_eq!((game.board.rules(), game.board.moves().len()), (rules("sittuyin-modern").rules(), 48));
    assert_eq!((game.result, game.tag("white")), (Outcome::SecondWins, Some("Sjaak II 1.4.1")));
    let ending = game.board.ending().unwrap();
    assert_eq!((ending.result(), ending.reason), ("0-1", "checkmate"));
}

#[test]
fn pyffishs_san_is_read_and_written_back_word_for_word() {
    let game = record(PYCHESS);
    assert_eq!((game.board.moves().len(), game.result), (273, Outcome::Unfinished));
    let words =
        |text: &str| text.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&game.to_text(&[])), words(PYCHESS));
}

#[test]
fn pdn_may_pad_squares_shorten_captures_and_score_two_for_a_win() {
    assert_eq!(read(PDN), ["9-13 22-18 13x22 27x18 10-14 23-19 14x23 28x19 1-0", "10x19x28 32x23 0-1"]);
    assert_eq!(read("1. 9 - 13 22 -18 2.13x 22 0-0"), ["9-13 22-18 13x22 *"]);
    assert_eq!(read("1. 9-13* 22–18? 2. 13:22"), ["9-13 22-18 13x22 *"]);
    assert_eq!(read("1. 9-13 1-1"), ["9-13 1/2-1/2"]);
}

#[test]
fn saving_a_file_again_does_not_change_its_games() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let games =
        |bytes: &[u8]| -> Vec<_> { reader(bytes).map(Result::unwrap).map(|g| (g.board, g.result)).collect() };
    for text in [XBOARD, PYCHESS, BOOK, PDN, EPD] {
        let recased = |change: fn(&str) -> String| -> String {
            text.split_inclusive('\n')
                .map(|line| if line.contains("/8/") { line.into() } else { change(line) })
                .collect()
        };
        let copies = [
            utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(text, u16::to_be_bytes),
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r").into(),
            text.replace("\n\n", "\n").trim_end().into(),
            text.replace('\n', " \t\n\n  ").into(),
            text.replace(' ', "  ").into(),
            text.replace(' ', "\u{a0}").into(),
            text.replace(". ", ".").into(),
            format!("My games, 2026-12-25\n\n{text}").into(),
            recased(str::to_uppercase).into(),
            recased(str::to_lowercase).into(),
        ];
        for (index, copy) in copies.iter().enumerate() {
            assert_eq!(games(copy), games(text.as_bytes()), "copy {index} of {}", &text[..30]);
        }
    }
}

#[test]
fn names_may_be_in_latin_1_or_utf_8_and_may_hold_quotes() {
    let game = record(b"[White \"Jos\xe9\"]\n[Black \"Zo\xc3\xab \"Z\" \\\"Q\\\"\"]\n[Site \"C:\\\"]\n1. e4");
    let tags = ["White", "Black", "Site"].map(|name| game.tag(name).unwrap());
    assert_eq!(tags, ["José", "Zoë \"Z\" \"Q\"", "C:\\"]);
}

#[test]
fn comments_variations_and_glyphs_are_skipped() {
    let text = "% escape\n1.e4! $1 {a (\n[%clk 0:01]} e5 ; 2. d4 {\n2. Nf3 +- (2. f4 (2. d4 {)}) 1-0) 2... ♞c6?! 1/2 - 1/2";
    assert_eq!(read(text), ["e2e4 e7e5 g1f3 b8c6 1/2-1/2"]);
}

#[test]
fn games_are_told_apart_without_results_or_blank_lines() {
    assert_eq!(read("[Event \"a\"]\n1. e4\n[Event \"b\"][Result \"1-0\"] 1. d4"), ["e2e4 *", "d2d4 1-0"]);
    assert_eq!(read("1. e4 e5\n1. d4\n1. ... d5"), ["e2e4 e7e5 *", "d2d4 d7d5 *"]);
    assert_eq!(read("e4 1-0 {done}\nThe next one\n\u{feff}d4 *"), ["e2e4 1-0", "d2d4 *"]);
    assert_eq!(read("[FEN \"W:W1:B32\"]\n[FEN \"W:W2:B32\"]\n"), ["*", "*"]);
}

#[test]
fn a_missing_result_is_taken_from_the_board() {
    assert_eq!(read("1. f3 e5 2. g4 Qh4"), ["f2f3 e7e5 g2g4 d8h4 0-1"]);
}

#[test]
fn a_draw_that_nobody_claimed_does_not_end_a_record() {
    assert_eq!(record(format!("{} e4 *", "Nf3 Nf6 Ng1 Ng8 ".repeat(3))).board.moves().len(), 13);
}

#[test]
fn every_writers_sittuyin_fen_is_the_same_position() {
    let fen = |text: &str| rules("sittuyin-modern").board_at(text).unwrap().fen();
    let board = "8/8/4pppp/pppp4/4PPPP/PPPP4/8/8";
    for tail in [
        "[KFRRSSNNkfrrssnn] w - - 0 1",
        "[KFRRSSNNkfrrssnn] w - 0 0 1",
        "[KFRRSSNNkfrrssnn] w - 00 0 1",
        "/rrnnssfkRRNNSSFK w - - 0 1",
        "[NNRRFSSKnnrrfssk] w 0 1",
        "[KGRREENNkgrreenn] w",
        " [KFRRSSNN kfrrssnn]W  -  - ",
    ] {
        assert_eq!(fen(&format!("{board}{tail}")), format!("{board}[KSSFRRNNkssfrrnn] w - - 0 1"));
    }
    for tail in ["[] b - - 3 40", "[-] b - 0 3 40", "/ b - - 3 40", " b - 3 40"] {
        assert_eq!(fen(&format!("7k/8/8/3F~4/8/8/8/KR6{tail}")), "7k/8/8/3F4/8/8/8/KR6[] b - - 3 40");
    }
    assert_eq!(fen("7k/8/8/8/8/8/8/KR6[] b - 32 3 40"), "7k/8/8/8/8/8/8/KR6[] b - 32 3 40");
}

#[test]
fn a_cutechess_game_may_start_with_blacks_move() {
    let text = "[Variant \"sittuyin\"]\n[FEN \"7k/8/8/8/8/6p1/8/K6R[-] b - 0 0 1\"]\n\n\
                1... Kg7 {+0.29/34 434s} 2. Ka2 f2=F *";
    assert_eq!(read(text), ["h8g7 a1a2 g3f2f *"]);
}

#[test]
fn rules_come_from_the_caller_then_the_tags_then_the_default_then_the_look_of_the_game() {
    let chosen = |mut reader: Reader<&[u8]>| reader.next().unwrap().unwrap().board.rules().to_string();
    let new = |text: &'static str| reader(text.as_bytes());
    let tagged = "[Variant \"sittuyin\"] [KwetRules \"sittuyin-gollon\"] 1. K@f2";
    assert_eq!(chosen(new(tagged).with_rules(&rules("sittuyin-curtain"))), "sittuyin-curtain");
    assert_eq!(chosen(new(tagged).with_default_rules(&rules("sittuyin-curtain"))), "sittuyin-gollon");
    assert_eq!(chosen(new("1. e4").with_default_rules(&rules("maya"))), "maya");
    assert_eq!(chosen(new("1. 9-13").with_default_rules(&rules("maya"))), "kyarkwet");
    assert_eq!(chosen(new("1. K@f2")), "sittuyin-modern");
    assert_eq!(chosen(new("[Variant \"Standard\"] 1. e4")), "chess");
}
