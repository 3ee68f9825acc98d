//! Maya Chess, in which a piece moves like the friends that guard it, and orthodox chess.
//!
//! ```
//! use kwet_game::{Game, Pieces, Position, Square};
//! use kwet_maya::Maya;
//!
//! let game = Maya::named("maya")?;
//! let mut position = Position::new(&game);
//! position.play("b1c3")?;
//! position.play("a7a6")?;
//! // The knight on c3 supports the queen, so she moves as a knight.
//! position.play("d1e3")?;
//! assert_eq!(game.piece_on(position.state(), Square::at(4, 2)), Some('Q'));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules, with their rulings and notation, are in `docs/rules/maya.md`.
//!
//! # Actions
//!
//! Shards store these numbers, so they never change. An action is `from + 64 * to + 4096 * role`.
//! Squares run from a1 = 0, b1 = 1 to h8 = 63 for both colours. `role` is what the piece becomes: 0 for
//! no change, 1 knight, 2 bishop, 3 rook, 4 queen.
//!
//! | Action | Encoding |
//! |---|---|
//! | A move, with any promotion or exchange of the piece that moves | `from` and `to` differ. Castling is the king's move |
//! | An exchange of another piece | `from` and `to` are its square, and `role` is not 0 |
//! | Declining all further exchanges | 0 |
//!
//! A turn is one move. If other pieces may then be exchanged, the turn goes on with exchanges in file
//! order, until none is on offer or the rest are declined.

mod action;
mod algebraic;
mod attacks;
mod board;
mod codes;
mod endgames;
mod explain;
mod features;
mod fen;
mod game;
mod legend;
mod movegen;
mod notation;
mod pieces;
mod powers;
mod rules;
mod safety;
mod square;
mod state;
mod threats;

pub use game::Maya;
pub use state::State;
