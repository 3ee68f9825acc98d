//! Tables against the rules' forward moves, and against counts from other solvers.
//!
//! The Kyar Kwet counts are those of the tables of Álvaro Begué's Torquemada, which has the same moves.

use std::mem::discriminant;

use kwet_endgame::{Clocks, Exact, Host, InMemory, MaterialError, Tables};
use kwet_game::{Game, Man, Placement, Player, SeededRng, Square, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

struct EveryThread;

impl Host for EveryThread {
    fn spread(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().for_each(job);
    }
}

fn solved<G: Game>(game: &G, clocks: Clocks, endings: &[&str]) -> Tables<G> {
    let mut tables = Tables::new(game, clocks).unwrap();
    for ending in endings {
        tables.fetch(&[tables.material(ending).unwrap()], &EveryThread).unwrap();
    }
    tables
}

fn random_state<G: Game>(game: &G, ending: &str, rng: &mut SeededRng) -> Option<G::State> {
    let (rules, mut placement) =
        (game.endgames().unwrap(), Placement::new(*Player::BOTH.choose(rng).unwrap()));
    let (kinds, mut sides) = (rules.kinds(), Player::BOTH);
    sides.rotate_left(rng.random_range(0..2));
    for (side, letters) in sides.into_iter().zip(ending.split('v')) {
        for letter in letters.chars() {
            let (kind, square) =
                (kinds.iter().position(|kind| kind.letter == letter).unwrap(), rng.random_range(0..64));
            let own_view = if side == Player::First { square } else { 63 - square };
            if kinds[kind].squares >> own_view & 1 == 0 || placement.occupied() >> square & 1 == 1 {
                return None;
            }
            placement.push(Man { side, kind: kind as u8, square: Square(square), is_marked: false });
        }
    }
    rules.state(&placement)
}

/// Along random games from random positions, so that clocks, marks and rights to capture all come up. With the clocks
/// obeyed, the game's own `ending` says when they have run out.
fn follows_from_its_children<G: Game>(rules: &str, clocks: Clocks, endings: &[&str]) {
    let (game, rng) = (G::named(rules).unwrap(), &mut seeded_rng(1, &[]));
    let (tables, mut decided) = (solved(&game, clocks, endings), 0);
    for ending in endings {
        let starts =
            Vec::from_iter(std::iter::repeat_with(|| random_state(&game, ending, rng)).flatten().take(300));
        for mut state in starts {
            for _ in 0..if clocks == Clocks::Obeyed { 40 } else { 6 } {
                let value = tables.probe(&state).unwrap();
                let place = format!("{rules}, {}: {value:?}", game.fen(&state));
                if let Some(ending) = game.ending(&state) {
                    assert_eq!(value.winner(game.to_act(&state)), ending.winner, "{place}");
                    assert_eq!(value.plies(), ending.winner.map(|_| 0), "{place}");
                    break;
                }
                let after =
                    |actions: &[_]| actions.iter().fold(state, |state, &action| game.apply(&state, action));
                let children = Vec::from_iter(game.turns(&state).iter().map(|turn| after(&turn.actions)));
                let of_child = |child| tables.probe(child).unwrap().before(game.quiet_plies(child) == 0);
                let best = children.iter().map(of_child).max().unwrap();
                assert_eq!(discriminant(&value), discriminant(&best), "{place}");
                assert!(clocks == Clocks::Obeyed || value == best, "{place}, and not {best:?}");
                decided += u32::from(value != Exact::Draw);
                state = *children.choose(rng).unwrap();
            }
        }
    }
    assert!(decided > 100, "{rules}: {decided}");
}

#[test]
fn sittuyin_values_follow_from_their_children() {
    follows_from_its_children::<Sittuyin>("sittuyin", Clocks::Ignored, &["KRvK", "KSvK", "KPvK"]);
    follows_from_its_children::<Sittuyin>("sittuyin-falkener", Clocks::Ignored, &["KPvK"]);
    follows_from_its_children::<Sittuyin>(
        "sittuyin-falkener:quiet_plies=24",
        Clocks::Obeyed,
        &["KRvK", "KPvK"],
    );
    follows_from_its_children::<Sittuyin>(
        "sittuyin-modern:promotion_piece=yattah",
        Clocks::Obeyed,
        &["KRvK", "KPvK"],
    );
}

#[test]
fn values_under_a_users_own_rules_follow_from_their_children() {
    for options in [
        "stalemate=loss,promotion_squares=none",
        "stalemate=win,sitke_moves=WfF",
        "sitke_moves=WF,promotion_piece=sin,sin_moves=WN",
    ] {
        follows_from_its_children::<Sittuyin>(
            &format!("sittuyin:{options}"),
            Clocks::Ignored,
            &["KRvK", "KFvK", "KPvK"],
        );
    }
    for options in ["capture=optional,flying_kings=off", "capture=any,backward_capture=on"] {
        follows_from_its_children::<KyarKwet>(
            &format!("kyarkwet:{options}"),
            Clocks::Ignored,
            &["MMvM", "KKvM"],
        );
    }
}

#[test]
fn maya_values_follow_from_their_children() {
    follows_from_its_children::<Maya>("maya", Clocks::Ignored, &["KNvK", "KPvK"]);
    follows_from_its_children::<Maya>("chess", Clocks::Ignored, &["KPvK"]);
}

#[test]
fn kyar_kwet_values_follow_from_their_children() {
    for (rules, clocks) in [
        ("kyarkwet", Clocks::Ignored),
        ("kyarkwet-huffing", Clocks::Ignored),
        ("kyarkwet-huffing", Clocks::Obeyed),
    ] {
        follows_from_its_children::<KyarKwet>(rules, clocks, &["MMvM", "KMvK", "KKvM"]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn values_of_four_men_follow_from_their_children() {
    // The lone king's captures do not reset the count.
    follows_from_its_children::<Sittuyin>("sittuyin-modern", Clocks::Obeyed, &["KRFvK"]);
    // Exchanges go back and forth between endings.
    follows_from_its_children::<Maya>("maya-every-move", Clocks::Ignored, &["KNPvK"]);
}

/// Each row is an ending with its legal positions, its wins and its longest win.
fn has_counts<G: Game>(rules: &str, rows: &[(&str, u64, u64, Option<u16>)]) -> Tables<G> {
    let tables =
        solved(&G::named(rules).unwrap(), Clocks::Ignored, &Vec::from_iter(rows.iter().map(|row| row.0)));
    for &(ending, positions, wins, longest) in rows {
        let counts = tables.counts(tables.material(ending).unwrap(), &EveryThread).unwrap();
        assert_eq!((counts.positions(), counts.wins), (positions, wins), "{rules}, {ending}");
        assert!(longest.is_none_or(|longest| longest == counts.longest), "{rules}, {ending}: {counts:?}");
    }
    tables
}

#[test]
fn three_men_have_their_known_counts() {
    has_counts::<Sittuyin>("sittuyin", &[("KRvK", 175_168, 175_168, Some(31))]);
    has_counts::<Sittuyin>("sittuyin:stalemate=draw", &[("KRvK", 175_168, 175_168, Some(31))]);
    // Mates in 10 and 16.
    let rows = [
        ("KQvK", 144_508, 144_508, Some(19)),
        ("KRvK", 175_168, 175_168, Some(31)),
        ("KPvK", 163_328, 124_960, None),
    ];
    has_counts::<Maya>("chess", &rows);
}

#[test]
#[ignore = "takes minutes"]
fn four_men_of_sittuyin_have_their_known_counts_and_values() {
    let rows = [
        ("KSFvK", 12_170_304, 10_438_976, Some(113)),
        ("KRvKN", 10_780_728, 5_211_144, Some(53)),
        ("KRvKS", 10_780_728, 10_751_224, Some(55)),
    ];
    let (game, tables) = (Sittuyin::named("sittuyin").unwrap(), has_counts::<Sittuyin>("sittuyin", &rows));
    for line in include_str!("data/sittuyin-endgames.jsonl").lines() {
        let known: serde_json::Value = serde_json::from_str(line).unwrap();
        let value = match known["plies"].as_u64().unwrap() {
            0 => Exact::Draw,
            plies => Exact::Win(plies as u16),
        };
        assert_eq!(
            tables.probe(&game.parse_fen(known["fen"].as_str().unwrap()).unwrap()),
            Some(value),
            "{line}"
        );
    }
    let rows = [
        ("KSFvK", 12_170_304, 10_438_976, None),
        ("KRvKN", 10_780_728, 5_210_920, None),
        ("KRvKS", 10_780_728, 10_751_218, None),
        ("KSSvK", 5_994_324, 5_298_344, None),
    ];
    has_counts::<Sittuyin>("sittuyin:stalemate=draw", &rows);
}

fn has_kyar_kwet_counts(rows: &[(&str, [u64; 3])]) {
    let tables = solved(
        &KyarKwet::named("kyarkwet").unwrap(),
        Clocks::Ignored,
        &Vec::from_iter(rows.iter().map(|row| row.0)),
    );
    for (ending, known) in rows {
        let counts = tables.counts(tables.material(ending).unwrap(), &EveryThread).unwrap();
        assert_eq!([counts.wins, counts.draws, counts.losses], *known, "{ending}");
    }
}

#[test]
fn four_pieces_of_kyar_kwet_have_their_known_counts() {
    has_kyar_kwet_counts(&[
        ("MvM", [223, 419, 118]),
        ("KvK", [194, 796, 2]),
        ("MMvK", [1048, 8205, 2087]),
        ("KKKvK", [132_240, 11_600, 0]),
        ("MMvMM", [29_156, 88_017, 8491]),
        ("KvKKK", [1854, 85_468, 56_518]),
    ]);
}

#[test]
#[ignore = "takes minutes"]
fn five_pieces_of_kyar_kwet_have_their_known_counts() {
    has_kyar_kwet_counts(&[("MMMvMM", [572_140, 437_776, 8140])]);
}

#[test]
fn only_solved_endings_with_nothing_else_that_matters_are_answered() {
    let game = Maya::named("chess").unwrap();
    let mut tables = Tables::new(&game, Clocks::Obeyed).unwrap();
    tables.fetch(&[tables.material(" kvkr").unwrap()], &InMemory).unwrap();
    let probe = |fen| tables.probe(&game.parse_fen(fen).unwrap());
    assert_eq!(probe("k7/8/1K6/8/8/8/8/7R w - - 99 80"), Some(Exact::Win(1)));
    assert_eq!(probe("k7/8/2K5/8/8/8/8/7R w - - 99 80"), Some(Exact::Draw));
    for fen in ["k7/8/8/8/8/8/8/4K2R w K", "k7/8/1K6/8/8/8/8/6Q1 w", &game.fen(&game.start())] {
        assert_eq!(probe(fen), None, "{fen}");
    }
}

#[test]
fn endings_are_named_and_listed() {
    let tables = Tables::new(&Sittuyin::named("sittuyin").unwrap(), Clocks::Obeyed).unwrap();
    assert_eq!(tables.name(tables.material("fsKVk").unwrap()), "KSFvK");
    let names = Vec::from_iter(tables.up_to(3).into_iter().map(|material| tables.name(material)));
    assert_eq!(names, ["KvK", "KPvK", "KFvK", "KSvK", "KNvK", "KRvK"]);
    for (text, error) in [
        ("KRK", MaterialError::Shape),
        ("KQvK", MaterialError::Letter('Q', "KRNSFP".into())),
        ("RvK", MaterialError::Royal('K')),
        ("KRRNNvKRR", MaterialError::TooMany),
    ] {
        assert_eq!(tables.material(text), Err(error));
    }
}

#[test]
fn starts_favour_long_wins() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let (tables, rng) = (solved(&game, Clocks::Obeyed, &["KRvK"]), &mut seeded_rng(1, &[]));
    let material = tables.material("KRvK").unwrap();
    let mean_win = |draw: &mut dyn FnMut() -> Option<kwet_game::Position<Sittuyin>>| {
        let lengths =
            std::iter::repeat_with(draw).flatten().filter_map(|start| match tables.probe(start.state())? {
                Exact::Win(plies) => Some(f64::from(plies)),
                _ => None,
            });
        lengths.take(1000).sum::<f64>() / 1000.0
    };
    let (even, weighted) =
        (mean_win(&mut || tables.random_position(material, rng)), mean_win(&mut || tables.random_start(rng)));
    assert!(weighted > even + 1.0, "{weighted} against {even}");
}
