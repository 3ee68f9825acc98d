//! Diagrams of the three games.

use kwet_draw::{Diagram, DrawError, pieces, symbols};
use kwet_game::{Game, Player, Position, seeded_rng};
use kwet_kyarkwet::KyarKwet;
use kwet_maya::Maya;
use kwet_sittuyin::Sittuyin;

fn assert_defined(svg: &str, symbols: &str) {
    for reference in svg.split("href=\"#").skip(1) {
        let id = reference.split('"').next().unwrap();
        assert_eq!(symbols.matches(&format!("id=\"{id}\"")).count(), 1, "{id}");
    }
}

fn draw_a_random_game<G: Game>() {
    let (name, symbols) = (G::RULEBOOK.game, symbols());
    let (mut position, mut rng) = (Position::new(&G::named(name).unwrap()), seeded_rng(1, &[]));
    while position.ending().is_none() {
        if !position.game().mid_turn(position.state()) {
            let svg = Diagram::new(name, &position.fen()).unwrap().to_string();
            assert!(svg.len() < 2200, "{svg}");
            assert_defined(&svg, &symbols);
        }
        position.apply(position.random_action(&mut rng).unwrap());
    }
}

#[test]
fn every_position_of_a_game_is_a_small_diagram_of_defined_symbols() {
    assert_defined(&symbols(), &symbols());
    draw_a_random_game::<Sittuyin>();
    draw_a_random_game::<Maya>();
    draw_a_random_game::<KyarKwet>();
}

#[test]
fn kyar_kwet_squares_are_numbered_from_the_near_right_corner() {
    let found = pieces("kyarkwet", "B:W1,K4,5:BK32:X5").unwrap();
    let found: Vec<_> = found.iter().map(|piece| (piece.square, piece.letter)).collect();
    assert_eq!(found, [(1, 'K'), (7, 'M'), (14, 'M'), (56, 'k')]);
}

#[test]
fn shades_and_pieces_turn_with_the_board() {
    let shades = |square| [2.0, f64::NAN, -1.0].get(square).copied().unwrap_or(0.0);
    let diagram = Diagram::new("maya", "8/8/8/8/8/8/8/K7").unwrap().shaded(shades);
    for (viewer, x, y) in [(Player::First, 0, 700), (Player::Second, 700, 0)] {
        let svg = diagram.clone().seen_by(viewer).to_string();
        assert!(svg.contains(&format!("maya-K\" x=\"{x}\" y=\"{y}\"")), "{svg}");
        assert!(svg.contains(&format!("M{x} {y}h100")) && svg.contains("opacity=\"0.85\""), "{svg}");
        assert_eq!(svg.matches("opacity").count(), 1);
    }
}

#[test]
fn what_cannot_be_drawn_is_named() {
    assert_eq!(Diagram::new("go", ""), Err(DrawError::UnknownGame("go".into())));
    for (game, fen, problem) in [
        ("maya", "8/8", "2 ranks"),
        ("maya", "8/8/8/8/8/8/8/8K", "rank 1 has 9"),
        ("sittuyin", "8/8/8/8/8/8/8/7Q", "'Q'"),
        ("kyarkwet", "W:W33:B1", "\"33\""),
        ("kyarkwet", "W:W3", "no B list"),
    ] {
        let message = Diagram::new(game, fen).unwrap_err().to_string();
        assert!(message.contains(problem), "{message}");
    }
}
