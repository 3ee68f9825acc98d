//! Opening books.

use std::io::Read;

use kwet_record::Book;

use crate::*;

fn open<R: Read>(preset: &str, input: R) -> Book<R> {
    Book::new(input, &rules(preset), &Registry::standard())
}

/// Each opening's name and FEN, or its error.
fn book(preset: &str, text: &str) -> Vec<String> {
    let line = |opening: kwet_core::Opening| format!("{}: {}", opening.name, opening.board.fen());
    open(preset, text.as_bytes())
        .map(|opening| opening.map_or_else(|error| error.to_string(), line))
        .collect()
}

#[test]
fn epd_gives_names_and_counters() {
    assert_eq!(
        book("chess", EPD),
        [
            "Sicilian; open: rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2",
            "French: rnbqkbnr/pppp1ppp/4p3/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 1",
            "line 3: rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1",
        ]
    );
}

#[test]
fn a_fen_list_keeps_seventh_fields_and_may_add_moves_and_comments() {
    let maya = "7k/8/8/8/8/8/8/KNB5 w - - 0 1 c1";
    assert_eq!(
        book("maya", &format!("{maya}\n{maya} c1 \"a remark\";")),
        [1, 2].map(|line| format!("line {line}: {maya}"))
    );
    let gollon = "7k/8/8/8/8/8/8/K7[R] w - - 0 9 1:b1,2";
    assert_eq!(book("sittuyin-gollon-setup", gollon), [format!("line 1: {gollon}")]);
    let list = "# studies\nW:W1,2:B32 moves 1-5 32-28 # slow\n\nB:W1:BK32; id \"lone king\"";
    assert_eq!(book("kyarkwet", list), ["line 2: W:W2,5:B28", "lone king: B:W1:BK32"]);
}

#[test]
fn a_bad_or_finished_position_is_named_and_the_rest_are_kept() {
    let text = "7k/8/8/8/8/8/8/KR6 w KQxq -\n7k/8/8/8/8/8/8/K7 w\n7k/8/8/8/8/8/KR6 w\n7k/8/8/8/8/8/8/KR6 w";
    let found = book("chess", text);
    assert!(found[0].starts_with("line 1: bad FEN, castling"), "{found:?}");
    assert!(found[1].starts_with("line 2: this cannot be an opening"), "{found:?}");
    assert!(found[2].starts_with("line 3: bad FEN, board"), "{found:?}");
    assert_eq!(found[3..], ["line 4: 7k/8/8/8/8/8/8/KR6 w - - 0 1"]);
}

#[test]
fn whole_games_serve_as_openings_when_cut_short() {
    let opening = open("sittuyin-modern", XBOARD.as_bytes()).with_max_plies(18).next().unwrap().unwrap();
    assert_eq!(opening.board.turns(), &record(XBOARD).board.turns()[..18]);
    assert!(book("sittuyin-modern", XBOARD)[0].ends_with("checkmate"));
}

#[test]
fn a_book_of_another_game_is_refused() {
    assert_eq!(book("maya", XBOARD), ["line 9: this is a game of sittuyin, not of maya"]);
}

#[test]
fn a_book_is_read_only_as_far_as_it_is_used() {
    let text = "[Event \"?\"]\n1. 9-13 22-18 *\n".repeat(100_000);
    let mut rest = text.as_bytes();
    assert_eq!(open("kyarkwet", &mut rest).take(1000).flatten().count(), 1000);
    assert!(text.len() - rest.len() < text.len() / 50);
}
