//! Kyar Kwet (Myanmar checkers) rules on bitboards.
//!
//! ```
//! use kwet_game::{Game, Position};
//! use kwet_kyarkwet::KyarKwet;
//!
//! let game = KyarKwet::named("kyarkwet")?;
//! let mut position = Position::from_fen(&game, "W:W10:B14,23,32")?;
//! assert_eq!(position.play("10x28")?.text, "10x19x28");
//! assert_eq!(position.fen(), "B:W28:B32");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Actions
//!
//! A whole jump chain is one action. A huff is another, and leaves the turn unfinished unless it takes the
//! last piece. Shards store these numbers, so the encoding never changes.
//!
//! Squares are `8 * rank + file`, counted from 0 at the near left corner **as the mover sees the board**. So
//! the squares 1 and 32 of the notation are 7 and 56 for Green, and 56 and 7 for Black.
//!
//! | Bits | Meaning |
//! |---|---|
//! | 0 to 5 | The square left, or that of the huffed piece |
//! | 6 to 11 | The square reached, or again that of the huffed piece |
//! | 12 to 29 | The jumped pieces, which are never on an edge: bit `12 + 6 * ((rank - 1) / 2) + file - 1` for each |
//! | 30 | Set for a huff |

mod board;
mod endgames;
mod features;
mod fen;
mod game;
mod legend;
mod moves;
mod notation;
mod patterns;
mod pieces;
mod rules;
mod state;

pub use game::KyarKwet;
pub use state::State;
