//! SVG pieces and board diagrams for kwet's three games.
//!
//! A page holds [`symbols`] once, and then any number of small diagrams that refer to it. A diagram has no
//! size of its own, so give `.kwet-diagram` a width in CSS.
//!
//! ```
//! use kwet_draw::{Diagram, symbols};
//!
//! let diagram = Diagram::new("sittuyin", "8/8/4pppp/pppp4/4PPPP/PPPP4/5K2/8")?;
//! let heat_map = diagram.clone().shaded(|square| if square == 13 { 0.8 } else { 0.0 });
//! let page = format!("<!doctype html>{}{diagram}{heat_map}", symbols());
//! assert!(page.contains("<use href=\"#kwet-sittuyin-K\" x=\"500\" y=\"600\"/>"));
//! # Ok::<(), kwet_draw::DrawError>(())
//! ```
//!
//! Squares are numbered `8 * rank + file` from a1, the first player's near left corner.

mod art;
mod diagram;
mod pieces;

pub use art::symbols;
pub use diagram::Diagram;
pub use pieces::{DrawError, Piece, pieces};
