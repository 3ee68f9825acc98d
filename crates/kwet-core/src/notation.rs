//! Moves and positions as people and other programs write them. A [`Board`](crate::Board) reads and writes
//! them; what is public here looks at text alone.

mod fen;
pub(crate) mod san;
mod written;

pub use fen::{split_board, standard_fen};
pub use san::Letters;
pub use written::{is_algebraic, is_dash};
