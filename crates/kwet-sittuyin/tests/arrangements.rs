//! Finished set-ups: reading them, numbering them, and placing them on the board.

use std::collections::HashSet;

use kwet_game::{Game, Player, Position, seeded_rng};
use kwet_sittuyin::{Arrangement, Arrangements, Sittuyin};
use rand::RngExt;
use serde_json::Value;

const SALIN: &str = "Kf2 Fe3 Sd2 Sf3 Nc2 Ng3 Rb1 Rd1";
const UNSHIELDED: &str = "Kc2 Fe3 Sb2 Sd2 Ne2 Nf3 Rf1 Rg1";

fn red(game: &Sittuyin, text: &str) -> Result<Arrangement, String> {
    Arrangement::parse(game, Player::First, None, text).map_err(|error| error.to_string())
}

#[test]
fn the_counts_are_those_of_the_rules_and_no_number_repeats_an_arrangement() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let replies = |text| Arrangements::new(&game, Player::Second, red(&game, text).ok());
    assert_eq!((replies(SALIN).count(), replies(UNSHIELDED).count()), (4_656_960, 3_492_720));
    let all = replies(UNSHIELDED);
    let packed = |index| all.get(index).pieces().iter().fold(0, |word, piece| word << 8 | piece.1 as u64);
    let mut seen = Vec::from_iter((0..all.count()).map(packed));
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), 3_492_720);
}

#[test]
fn an_arrangement_and_its_neighbours_are_legal_and_its_drops_reach_its_position() {
    let mut rng = seeded_rng(1, &[]);
    for preset in Sittuyin::RULEBOOK.presets {
        let game = Sittuyin::named(preset.name).unwrap();
        for _ in 0..10 {
            let first = Arrangements::new(&game, Player::First, None).get(rng.random());
            let replies = Arrangements::new(&game, Player::Second, Some(first));
            let second = replies.get(rng.random());
            let (mut position, mut drops) = (Position::new(&game), [first.drops(), second.drops()]);
            while let Some(drop) = drops[position.to_act().index()].next() {
                let mut allowed = Vec::new();
                game.search_actions(position.state(), &mut allowed);
                assert!(allowed.contains(&drop), "{}: {first} v {second}", preset.name);
                position.apply(drop);
            }
            assert_eq!(*position.state(), second.facing(&game, Some(first)));

            let neighbours = replies.neighbours(second);
            assert_eq!(
                HashSet::<_>::from_iter(neighbours.iter().chain([&second])).len(),
                neighbours.len() + 1
            );
            let next = neighbours[rng.random_range(0..neighbours.len())];
            assert_eq!(Arrangement::parse(&game, Player::Second, Some(first), &next.to_string()), Ok(next));
        }
    }
}

#[test]
fn the_championship_set_ups_are_those_of_the_three_games() {
    let game = Sittuyin::named("sittuyin").unwrap();
    let records: Vec<Value> = serde_json::from_str(include_str!("data/games.json")).unwrap();
    for (index, side) in (0..6).zip(Player::BOTH.into_iter().cycle()) {
        let played = Arrangement::parse(&game, side, None, records[index / 2]["start_fen"].as_str().unwrap());
        assert_eq!(played, Ok(Arrangement::championship(side)[index]));
        let name = &records[index / 2][["red_opening", "black_opening"][side.index()]];
        assert_eq!(*name, Arrangement::championship(side.other())[index].names()[0].name());
    }
}

#[test]
fn a_list_a_fen_and_a_bare_board_read_alike() {
    let game = Sittuyin::named("sittuyin").unwrap();
    for text in [
        "r@d1, rb1, NG3 Nc2 Sf3 Sd2 Fe3 K@f2",
        "8/8/4pppp/pppp4/4PPPP/PPPPFSN1/2NS1K2/1R1R4[kssfrrnn] b",
        "8/8/8/8/4PPPP/PPPPFSN1/2NS1K2/1R1R4",
    ] {
        assert_eq!(red(&game, text).unwrap().to_string(), SALIN);
    }
}

#[test]
fn a_mistake_is_named_with_the_rule_that_it_breaks() {
    let game = Sittuyin::named("sittuyin").unwrap();
    for (text, expected) in [
        (SALIN.replace("Rd1", ""), "Red's set-up has 1 Yattah, not 2"),
        (SALIN.replace("Rd1", "Ra2"), "a2 is outside the area where a Yattah starts"),
        (SALIN.replace("Fe3", "Ff2"), "f2 is occupied"),
        (SALIN.replace("Fe3", "Qe3"), "\"Qe3\" is not a piece"),
        (SALIN.replace("Fe3", "\u{1000}e3"), "is not a piece"),
        ("8/8/8/4P3/5PPP/PPPPFSN1/2NS1K2/1R1R4".into(), "Ne are not on the eight squares"),
        ("8/8/8".into(), "3 ranks"),
        ("K".repeat(70_000), "64 KB"),
    ] {
        let message = red(&game, &text).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    let reply = |to| {
        Arrangement::parse(&game, Player::Second, red(&game, to).ok(), "Kc7 Fd6 Sc6 Sf7 Nd7 Ne7 Rc8 Rg8")
    };
    assert!(reply(SALIN).is_ok());
    assert!(reply(UNSHIELDED).unwrap_err().to_string().contains("would face the red king"));
}
