//! Prints an SVG file that shows every piece, for whoever redraws one.

use kwet_core::Registry;
use kwet_draw::{Diagram, symbols};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let positions = [
        ("sittuyin", "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4[] w"),
        ("maya", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"),
        ("kyarkwet", "W:W1,2,3,6,10,K19:BK12,22,27,30,31"),
    ];
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2440 800">{}"#, symbols());
    for (index, (game, fen)) in positions.into_iter().enumerate() {
        let pieces = Registry::standard().game(game)?.board_at(fen)?.pieces();
        let diagram = pieces.and_then(|pieces| Diagram::new(game, pieces)).ok_or("it has no drawn pieces")?;
        println!(r#"<svg x="{}" width="800" height="800">{diagram}</svg>"#, index * 820);
    }
    println!("</svg>");
    Ok(())
}
