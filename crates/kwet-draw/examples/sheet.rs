//! Prints an SVG file that shows every piece, for whoever redraws one.

use kwet_draw::{Diagram, DrawError, symbols};

fn main() -> Result<(), DrawError> {
    let positions = [
        ("sittuyin", "4r1r1/2knns2/2sfpppp/pppp4/4PPPP/PPPPFSN1/2S1NK2/1R1R4"),
        ("maya", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
        ("kyarkwet", "W:W1,2,3,6,10,K19:BK12,22,27,30,31"),
    ];
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2440 800">{}"#, symbols());
    for (index, (game, fen)) in positions.into_iter().enumerate() {
        println!(r#"<svg x="{}" width="800" height="800">{}</svg>"#, index * 820, Diagram::new(game, fen)?);
    }
    println!("</svg>");
    Ok(())
}
