//! Moves and positions as people and other programs write them. A [`Board`](crate::Board) reads and writes
//! them; what is public here looks at text alone.

mod fen;
mod piece_list;
pub(crate) mod san;
mod setup;
mod written;

pub use fen::{split_board, standard_fen};
pub use piece_list::{PieceList, side_named};
pub use san::Letters;
pub use setup::standard_setup;
pub use written::{is_algebraic, is_dash, numbered_path, piece_named};
