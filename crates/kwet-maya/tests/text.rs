//! What people read: diagrams, and the reasons for refusals.

use kwet_conformance::{damaged, presets, random_game};
use kwet_game::{Game, Position, seeded_rng};
use kwet_maya::Maya;

#[test]
fn the_diagram_shows_which_pieces_are_false_and_as_what() {
    let game = Maya::named("maya").unwrap();
    let state = game.parse_fen("8/7k/8/8/R2N4/1N6/8/6BK w").unwrap();
    let expected = "\
8  .  .  .  .  .  .  .  .
7  .  .  .  .  .  .  .  k
6  .  .  .  .  .  .  .  .
5  .  .  .  .  .  .  .  .
4  R  .  .  N* .  .  .  .
3  .  N* .  .  .  .  .  .
2  .  .  .  .  .  .  .  .
1  .  .  .  .  .  .  B* K
   a  b  c  d  e  f  g  h
* White's bishop on g1 is a false king, supported by h1
* White's knight on b3 is a false knight, supported by d4
* White's knight on d4 is a false rook, bishop and knight, supported by g1, b3 and a4
White to move";
    assert_eq!(game.diagram(&state), expected);
    let pieces = game.pieces().unwrap().on_board(&state);
    let on =
        |name: &str| pieces.iter().find(|piece| piece.square.to_string() == name).map(|piece| piece.letter);
    assert_eq!(["g1", "h7", "a1"].map(on), [Some('B'), Some('k'), None]);
}

#[test]
fn a_refused_move_names_the_square_and_the_rule() {
    let game = Maya::named("maya-every-move").unwrap();
    let (pawns, exchanges) = ("8/6bk/8/8/8/3P4/6PP/r6K w", "N1N4B/1P4P1/7k/8/8/2R5/8/7K w");
    for (fen, text, reason) in [
        (pawns, "Nf3", "written like e2e4"),
        (pawns, "e2e4", "no piece on e2"),
        (pawns, "a1a2", "the rook on a1 is Black's"),
        (pawns, "h1h2", "own pawn stands on h2"),
        (pawns, "d3d4", "the king on h1 would be in check from the rook on a1"),
        (pawns, "h2h3q", "last rank, not on h3"),
        ("8/7k/8/8/3Q4/2P5/8/7K w", "d4d8", "queen on d4 (a false pawn, supported by c3) cannot reach d8"),
        ("4k3/8/8/r4n2/8/8/8/4K2R w K", "e1g1", "knight on f5 (a false rook, supported by a5) attacks f1"),
        ("4k3/8/8/8/8/8/8/RN2K2R w Q", "e1c1", "b1 to be empty"),
        ("4k3/8/8/8/8/8/8/RN2K2R w Q", "e1g1", "a rook on h1, both unmoved"),
        (exchanges, "b7b8", "must promote"),
        (exchanges, "b7b8k", "not a king"),
        (exchanges, "c3c4q", "no exchange on c4"),
        (exchanges, "c3c4,a8=n", "already a knight"),
        (exchanges, "c3c4,c8=q,a8=q", "a8 is out of place"),
        (exchanges, "c3c4,a8=q,c8=q", "c8 is one exchange too many"),
    ] {
        let error = Position::from_fen(&game, fen).unwrap().play(text).unwrap_err();
        assert!(error.reason.contains(reason), "{error}");
    }
}

#[test]
fn a_rule_is_named_for_every_illegal_turn_and_for_no_legal_one() {
    for game in presets::<Maya>() {
        let rng = &mut seeded_rng(1, &[]);
        let states: Vec<_> = (0..3).flat_map(|_| random_game(&game, rng)).collect();
        let mut earlier = Vec::new();
        for state in states.iter().filter(|state| !game.mid_turn(state)) {
            let legal: Vec<_> = game.turns(state).into_iter().map(|turn| turn.text).collect();
            let broken = legal.iter().map(|text| damaged(text, rng).trim().to_ascii_lowercase());
            let stale = earlier.iter().rev().nth(1).into_iter().flatten().cloned();
            for text in broken.chain(stale).chain(legal.clone()) {
                let passes = game.why_illegal(state, &text) == "it breaks no rule";
                assert_eq!(passes, legal.contains(&text), "{text} in {}", game.fen(state));
            }
            earlier.push(legal);
        }
    }
}

#[test]
fn a_refused_fen_names_the_field_and_the_rule() {
    let game = Maya::named("maya").unwrap();
    for (fen, field, problem) in [
        ("", "board", "8 ranks, not 0"),
        ("4k3/8/8/8/8/8/7/4K3 w", "board", "rank 2 has only 7"),
        ("4k3/8/8/8/8/8/8p/4K3 w", "board", "rank 2 has more than 8"),
        ("4k3/8/8/8/8/8/8/8 w", "board", "White must have one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "board", "pawn on a8"),
        ("4k3/8/8/8/8/8/8/4K3", "side to move", "w or b"),
        ("8/8/5k2/4N3/3K4/8/8/8 w", "side to move", "f6 is in check from the knight on e5"),
        ("4k3/8/8/8/8/8/8/4K3 w K", "castling", "rook on h1"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant", "e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1", "halfmove clock", "not a number"),
        ("4k3/8/8/8/8/8/8/4K2N w - - 0 1 h1", "unmoved pieces", "h1 holds no"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1 e1", "unmoved pieces", "rook on h1 has a castling right"),
        ("4k3/8/8/8/8/8/8/4K2R w - - 0 1 e1h1", "unmoved pieces", "must have a castling right"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 - x", "length", "eighth"),
    ] {
        let error = game.parse_fen(fen).unwrap_err();
        assert!(error.field == field && error.problem.contains(problem), "{fen}: {error}");
    }
}

#[test]
fn chess_ignores_the_seventh_field_and_an_idle_en_passant_square() {
    let game = Maya::named("chess").unwrap();
    let state = game.parse_fen("4k3/8/8/8/4P3/8/8/4K2R b - e3 0 1 e1h1").unwrap();
    assert_eq!(game.fen(&state), "4k3/8/8/8/4P3/8/8/4K2R b - - 0 1");
}
