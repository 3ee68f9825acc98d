//! Single moves.

use crate::*;

const TWO_NE: &str = "7k/1P6/8/3P4/8/8/8/K7[] w - - 0 40";

/// The move in coordinates, or the reason that it is refused.
fn turn(preset: &str, fen: &str, text: &str) -> String {
    rules(preset)
        .board_at(fen)
        .unwrap()
        .read_turn(text, Default::default())
        .map_or_else(|error| error.reason, |turn| turn.text)
}

#[test]
fn san_is_written_and_read() {
    let (sins, rooks) = ("7k/8/8/2S5/8/2S1S3/8/K7[] w", "r3k3/8/8/3pP3/8/8/8/R3K2R w KQq d6");
    for (preset, fen, coordinates, san) in [
        // These six are as pyffish writes them.
        ("sittuyin-modern", sins, "c3d2", "Scd2"),
        ("sittuyin-modern", sins, "c3b4", "S3b4"),
        ("sittuyin-modern", sins, "c3d4", "Sc3d4"),
        ("sittuyin-modern", TWO_NE, "d5d5f", "d5=F"),
        ("sittuyin-modern", TWO_NE, "d5c4f", "d5c4=F"),
        ("sittuyin-modern", TWO_NE, "b7b8", "b8"),
        ("sittuyin-falkener", "7k/8/8/4p3/3P4/8/8/K7[] w", "d4e5r", "dxe5=R"),
        ("sittuyin-gollon", "7k/8/8/8/4P3/8/8/K7[] w", "e4e5f@d6", "e5=F@d6"),
        ("sittuyin-gollon-setup", "7k/8/8/8/8/8/8/KR6[] w - - 0 9 2,2", "^b1", "^b1"),
        ("chess", rooks, "e1g1", "O-O"),
        ("chess", rooks, "e1c1", "O-O-O"),
        ("chess", rooks, "e5d6", "exd6"),
        ("chess", rooks, "a1a8", "Rxa8+"),
        ("maya", "B7/1RkP4/1b2PK2/1bp5/8/8/8/8 w", "b7c8q", "Rc8=Q+"),
        ("maya", "2R1R3/8/3P4/8/8/7k/8/K7 w", "d6d7,c8=n,e8=q", "d7,c8=N,e8=Q"),
    ] {
        let board = rules(preset).board_at(fen).unwrap();
        assert_eq!(board.san(&board.parse_turn(coordinates).unwrap()), san);
        assert_eq!(turn(preset, fen, san), coordinates);
    }
}

#[test]
fn every_writers_promotion_is_read() {
    for (text, coordinates) in [
        ("e6=F", "d5e6f"),
        ("dc6=F", "d5c6f"),
        ("D5C4=G", "d5c4f"),
        ("d5F", "d5d5f"),
        ("b8=.", "b7b8"),
        ("b7b8.", "b7b8"),
    ] {
        assert_eq!(turn("sittuyin-modern", TWO_NE, text), coordinates);
    }
}

#[test]
fn a_promotion_that_two_ne_could_make_is_refused_naming_both() {
    assert_eq!(turn("sittuyin-modern", TWO_NE, "c6=F"), "it is ambiguous: it could be b7c6=F or d5c6=F");
}

#[test]
fn castling_may_use_zeros_and_moves_may_be_long() {
    let fen = "r3k3/8/8/8/8/8/8/4K1N1 b q -";
    for text in ["0-0-0", "o-o-o", "OOO+", "E8C8", "Ke8-c8"] {
        assert_eq!(turn("chess", fen, text), "e8c8");
    }
}

#[test]
fn letter_case_decides_between_a_piece_and_a_file_and_without_it_both_are_named() {
    let fen = "7k/8/8/6p1/5P1F/8/8/K7[] w";
    assert_eq!(turn("sittuyin", fen, "fxg5"), "f4g5");
    assert_eq!(turn("sittuyin", fen, "Fxg5"), "h4g5");
    assert_eq!(turn("sittuyin", fen, "Gxg5"), "h4g5");
    assert_eq!(turn("sittuyin", fen, "FXG5"), "it is ambiguous: it could be Fxg5 or fxg5");
    assert_eq!(turn("sittuyin", "7k/8/8/6F1/8/5P2/8/K7[] w", "FF4"), "g5f4");
}

#[test]
fn a_pawn_move_that_is_illegal_is_not_taken_for_a_bishops() {
    assert!(read("1. e4 a6 2. bxa6")[0].contains("cannot play \"bxa6\""));
    assert_eq!(read("1. e4 a6 2. bxa6 nxa6"), ["e2e4 a7a6 f1a6 b8a6 *"]);
}

#[test]
fn a_refused_move_is_told_why() {
    let pinned = "4r2k/8/8/8/8/8/4N3/4K3[] w";
    assert_eq!(turn("sittuyin", pinned, "Nc3"), "it leaves the king on e1 in check");
    assert_eq!(turn("sittuyin", pinned, "Sc3"), "Red has no such Sin to go to c3");
    assert_eq!(turn("sittuyin", pinned, "N@c3"), "Red has no Myin in hand");
    assert_eq!(turn("sittuyin", pinned, "Qc3"), "it is not a move in SAN or coordinate notation");
}
