//! Diagrams of the three games.

use kwet_core::{Registry, seeded_rng};
use kwet_draw::{Diagram, symbols};
use kwet_game::{Piece, Player, Square};

fn assert_defined(svg: &str, symbols: &str) {
    for reference in svg.split("href=\"#").skip(1) {
        let id = reference.split('"').next().unwrap();
        assert_eq!(symbols.matches(&format!("id=\"{id}\"")).count(), 1, "{id}");
    }
}

fn draw_a_random_game(name: &'static str) {
    let (mut board, mut rng) = (Registry::standard().game(name).unwrap().board(), seeded_rng(1, &[]));
    let symbols = symbols();
    while board.ending().is_none() {
        let svg = Diagram::new(name, board.pieces().unwrap()).unwrap().to_string();
        assert!(svg.len() < 2700, "{svg}");
        assert_defined(&svg, &symbols);
        board.push(&board.random_turn(&mut rng).unwrap());
    }
}

#[test]
fn every_position_of_a_game_is_a_small_diagram_of_defined_symbols() {
    assert_defined(&symbols(), &symbols());
    ["sittuyin", "maya", "kyarkwet"].into_iter().for_each(draw_a_random_game);
}

#[test]
fn kyar_kwet_squares_are_numbered_from_the_near_right_corner() {
    let found =
        Registry::standard().game("kyarkwet").unwrap().board_at("B:W1,K4,5:BK32").unwrap().pieces().unwrap();
    let mut found: Vec<_> = found.iter().map(|piece| (piece.square.0, piece.letter)).collect();
    found.sort();
    assert_eq!(found, [(1, 'K'), (7, 'M'), (14, 'M'), (56, 'k')]);
}

#[test]
fn shades_and_pieces_turn_with_the_board() {
    let shades = |square| [2.0, f64::NAN, -1.0].get(square).copied().unwrap_or(0.0);
    let diagram =
        Diagram::new("maya", vec![Piece { square: Square(0), letter: 'K' }]).unwrap().shaded(shades);
    for (viewer, x, y) in [(Player::First, 0, 700), (Player::Second, 700, 0)] {
        let svg = diagram.clone().seen_by(viewer).to_string();
        assert!(svg.contains(&format!("maya-K\" x=\"{x}\" y=\"{y}\"")), "{svg}");
        assert!(svg.contains(&format!("M{x} {y}h100")) && svg.contains("opacity=\"0.85\""), "{svg}");
        assert_eq!(svg.matches("opacity").count(), 1);
    }
}

#[test]
fn a_game_without_art_has_no_diagram() {
    assert_eq!(Diagram::new("go", Vec::new()), None);
}
