//! A line of rules, a FEN in any dialect, and then a move on each line.
#![no_main]

use kwet_core::notation::Letters;
use kwet_core::{Board, Registry};

fn check(board: &Board) {
    for turn in board.legal_turns().into_iter().take(12) {
        assert_eq!(board.parse_turn(&turn.text).unwrap(), turn);
        assert_eq!(board.read_turn(&board.san(&turn), Letters::default()).unwrap(), turn);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let Some(Ok(game)) = lines.next().map(|rules| Registry::standard().game(rules)) else { return };
    let mut board = lines.next().and_then(|fen| game.board_at(fen).ok()).unwrap_or_else(|| game.board());
    assert_eq!(game.board_at(&board.fen()).unwrap().fen(), board.fen());
    check(&board);
    lines.for_each(|turn| drop(board.play_written(turn)));
    check(&board);
});
