//! The conformance suite, and the rules that its reference data does not reach.

use std::collections::HashSet;

use kwet_conformance::{check_contracts, check_damaged_text, check_playouts, check_vectors};
use kwet_game::{Action, Game, Position, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use rand::RngExt;

fn position(rules: &str, fen: &str) -> Position<KyarKwet> {
    Position::from_fen(&KyarKwet::named(rules).unwrap(), fen).unwrap()
}

/// The move's own spelling, or the reason that it is refused.
fn read(rules: &str, fen: &str, text: &str) -> String {
    position(rules, fen).play(text).map_or_else(|error| error.reason, |turn| turn.text)
}

fn after(rules: &str, fen: &str, text: &str) -> String {
    let mut position = position(rules, fen);
    position.play(text).unwrap();
    position.fen()
}

fn swap_colours(fen: &str) -> Option<String> {
    let turn = |item: &str| {
        let number = item.trim_start_matches('K');
        number.parse().map_or(String::new(), |n: u8| item.replace(number, &(33 - n).to_string()))
    };
    let fields = fen.split(':').map(|field| {
        let squares = || field[1..].split(',').map(turn).collect::<Vec<_>>().join(",");
        match &field[..1] {
            "W" => format!("B{}", squares()),
            "B" => format!("W{}", squares()),
            "X" => format!("X{}", squares()),
            _ => field.to_owned(),
        }
    });
    Some(fields.collect::<Vec<_>>().join(":"))
}

#[test]
fn reference_positions_agree() {
    check_vectors::<KyarKwet>(include_str!("data/vectors.jsonl"));
}

#[test]
fn reference_games_agree() {
    check_playouts::<KyarKwet>(include_str!("data/playouts.jsonl"));
}

#[test]
fn the_contracts_of_a_game_hold() {
    let without_clock = |fen: &str| fen.split(':').filter(|field| !field.starts_with('H')).collect();
    check_contracts::<KyarKwet>(100, swap_colours, without_clock);
}

#[test]
fn damaged_text_is_refused_or_playable() {
    check_damaged_text::<KyarKwet>(30);
}

#[test]
fn actions_keep_their_stored_numbers() {
    let actions = |fen, text| position("kyarkwet-huffing", fen).play(text).unwrap().actions;
    assert_eq!(actions("W:W1:B32", "1-5"), [Action(7 | 14 << 6)]);
    assert_eq!(actions("B:W1:B32", "32-28"), [Action(7 | 14 << 6)]);
    assert_eq!(actions("W:W1:B5,32", "1x10"), [Action(7 | 21 << 6 | 1 << 17)]);
    assert_eq!(actions("W:W1:B32:X32", "h32"), [Action(56 | 56 << 6 | 1 << 30)]);
}

#[test]
fn a_capture_may_be_given_by_any_route_or_by_its_ends() {
    for text in ["2x11x18x9x2", "02X09X18X11X02", "2x2", "2x18x2", "2-2"] {
        assert_eq!(read("kyarkwet", "W:WK2:B5,6,13,14", text), "2x9x18x11x2");
    }
    assert_eq!(read("kyarkwet", "W:WK1:B5,23", "1x19x28"), "1x10x28");
    assert!(read("kyarkwet", "W:WK1:B5,23", "1x15x28").contains("compulsory"));
}

#[test]
fn ends_that_fit_two_captures_are_refused_naming_both() {
    let reason = read("kyarkwet", "W:W2:B5,6,13,14,32", "2x18");
    assert_eq!(reason, "it is ambiguous: it could be 2x11x18 or 2x9x18");
}

#[test]
fn a_refused_move_is_told_the_rule_that_it_breaks() {
    for (rules, fen, text, reason) in [
        ("kyarkwet", "W:W14:B32", "13-17", "Green has no piece on 13"),
        ("kyarkwet", "W:W14:B32", "14-10", "forward"),
        ("kyarkwet", "W:W14:B32", "14x18", "can play 14-18 or 14-19"),
        ("kyarkwet", "W:W14:B32", "14-33", "not a square"),
        ("kyarkwet", "W:W14:B32", "h32,14-18", "no huffing"),
        ("kyarkwet", "W:W9,12:B13,15,21,32", "12x19", "most pieces: 9x18x25"),
        ("kyarkwet-spanish", "W:W10:B13,K14,32", "10x17", "most kings: 10x19"),
        ("kyarkwet-huffing", "W:W10:B14,23,32", "10x19", "must be finished"),
        ("kyarkwet-huffing", "B:W5,14:B19,32:X14", "h5,19-15", "no piece on 5 has just missed"),
        ("kyarkwet-huffing", "B:W5,14:B19,32:X14", "h14", "must follow"),
        ("kyarkwet-huffing", "B:W2,5,K32:B9:X32", "h32,9-5", "nobody may pass"),
    ] {
        assert!(read(rules, fen, text).contains(reason), "{text}: {}", read(rules, fen, text));
    }
}

#[test]
fn a_fen_may_be_written_as_other_programs_write_it() {
    for fen in ["W:W1-3,K9:B21", "w:b21:wk09,3,2,1.", " W : W1, 2, 3, K9 : B21 :H0:F12"] {
        assert_eq!(position("kyarkwet", fen).fen(), "W:W1,2,3,K9:B21");
    }
}

#[test]
fn an_impossible_position_is_refused_naming_the_square() {
    for (rules, fen, problem) in [
        ("kyarkwet", "W:W5,5:B21", "square 5 is given twice"),
        ("kyarkwet", "W:W5:B5", "square 5 is given twice"),
        ("kyarkwet", "B:W29:B21", "square 29 holds a man on its far row"),
        ("kyarkwet", "B:W9:B4", "square 4 holds a man on its far row"),
        ("kyarkwet", "W:W1 2:B21", "\"1 2\" is not a square"),
        ("kyarkwet", "W:W5:B", "Black has just moved"),
        ("kyarkwet", "W:W5:B21:X21", "no huffing"),
        ("kyarkwet-huffing", "W:W5:B21:X5", "square 5 is marked, but holds no enemy piece"),
    ] {
        let error = KyarKwet::named(rules).unwrap().parse_fen(fen).unwrap_err();
        assert!(error.problem.contains(problem), "{fen}: {error}");
    }
}

#[test]
fn a_huff_resets_the_quiet_count_though_a_king_then_slides() {
    let fen = "B:WK1,K8:BK14:H11:X1";
    assert_eq!(after("kyarkwet-huffing", fen, "14-18"), "W:WK1,K8:BK18:H12");
    assert_eq!(after("kyarkwet-huffing", fen, "h1,14-18"), "W:WK8:BK18");
}

#[test]
fn taking_the_man_and_not_the_king_is_a_miss_only_under_most_kings() {
    let fen = "W:W10:B13,K14,32";
    assert_eq!(after("kyarkwet-huffing", fen, "10x17"), "B:W17:BK14,32");
    assert_eq!(after("kyarkwet-huffing:most_kings=on", fen, "10x17"), "B:W17:BK14,32:X17");
}

#[test]
fn a_king_among_many_victims_has_a_code_and_a_spelling_for_each_chain() {
    const INNER: [u8; 18] = [5, 6, 7, 10, 11, 12, 13, 14, 15, 18, 19, 20, 21, 22, 23, 26, 27, 28];
    let (game, rng) = (KyarKwet::named("kyarkwet-huffing").unwrap(), &mut seeded_rng(1, &[]));
    let mut most_turns = 0;
    for _ in 0..5000 {
        let king = rng.random_range(1..=32);
        let victims = INNER.iter().filter(|&&square| square != king && rng.random_bool(0.45));
        let fen = format!("W:WK{king}:B{}", victims.map(u8::to_string).collect::<Vec<_>>().join(","));
        let Ok(state) = game.parse_fen(&fen) else { continue };
        let turns = game.turns(&state);
        let (actions, mut codes) = (turns.iter().map(|turn| turn.actions[0]).collect::<Vec<_>>(), Vec::new());
        game.action_codes(&state, &actions, &mut codes);
        assert_eq!(codes.iter().collect::<HashSet<_>>().len(), turns.len(), "{fen}");
        assert!(turns.iter().all(|turn| game.parse_turn(&state, &turn.text).as_ref() == Ok(turn)), "{fen}");
        most_turns = most_turns.max(turns.len());
    }
    assert!(most_turns > 30, "only {most_turns} turns in the busiest position");
}

/// The counts are those of English checkers and Brazilian draughts, as in Rein Halbersma's DCTL.
#[test]
fn two_mixes_have_the_published_perft_counts_of_other_games() {
    for (options, counts) in [
        ("capture=any,flying_kings=off", [7361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564, 85_242_128]),
        ("backward_capture=on", [7473, 37_628, 187_302, 907_830, 4_431_766, 21_560_022, 105_491_257]),
    ] {
        let game = KyarKwet::named(&format!("kyarkwet:{options}")).unwrap();
        for (depth, count) in (1..).zip([7, 49, 302, 1469].into_iter().chain(counts)) {
            assert_eq!(game.perft(&game.start(), depth), count, "{options}, depth {depth}");
        }
    }
}

#[test]
fn the_duty_to_capture_can_be_eased() {
    let fen = "W:W9,12:B13,15,21,32";
    assert_eq!(read("kyarkwet:capture=any", fen, "12x19"), "12x19");
    assert!(read("kyarkwet:capture=any", fen, "12-16").contains("compulsory"));
    assert_eq!(read("kyarkwet:capture=optional", fen, "12-16"), "12-16");
    assert!(read("kyarkwet:capture=optional", fen, "9x18").contains("must be finished"));
    for preset in ["kyarkwet-spanish", "kyarkwet-huffing"] {
        let refusal = KyarKwet::named(&format!("{preset}:capture=any")).unwrap_err().to_string();
        assert!(refusal.ends_with("=on needs capture=longest"));
    }
}
