//! SVG pieces, board diagrams and charts.
//!
//! A page holds [`symbols`] once, and then any number of small diagrams that refer to it. A diagram has no
//! size of its own, so give `.kwet-diagram` a width in CSS.
//!
//! ```
//! use kwet_draw::{Diagram, symbols};
//! use kwet_game::{Piece, Square};
//!
//! let king = Piece { square: Square::at(5, 1), letter: 'K' };
//! let diagram = Diagram::new("sittuyin", vec![king]).expect("Sittuyin's pieces are drawn");
//! let heat_map = diagram.clone().shaded(|square| if square == 13 { 0.8 } else { 0.0 });
//! let page = format!("<!doctype html>{}{diagram}{heat_map}", symbols());
//! assert!(page.contains("<use href=\"#kwet-sittuyin-K\" x=\"500\" y=\"600\">"));
//! ```
//!
//! Every graph that kwet draws is a [`Chart`].

mod art;
pub mod chart;
mod diagram;
mod text;

pub use art::{has_art, symbols};
pub use chart::Chart;
pub use diagram::Diagram;
pub use text::{plain, shortened};
