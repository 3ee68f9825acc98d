//! Sittuyin, or Burmese chess, on bitboards.
//!
//! ```
//! use kwet_game::{Game, Position};
//! use kwet_sittuyin::Sittuyin;
//!
//! let game = Sittuyin::named("sittuyin-falkener:promotion_squares=far-half")?;
//! let mut position = Position::new(&game);
//! position.play("K@f2")?;
//! assert!(position.play("R@e2").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algebraic;
mod arrangement;
mod arrangements;
mod attacks;
mod basic;
mod board;
mod codes;
mod endgames;
mod families;
mod features;
mod fen;
mod game;
mod hunt;
mod leaps;
mod legal;
mod legend;
mod notation;
mod openings;
mod options;
mod pieces;
mod setups;
mod state;
mod threats;
mod turn;

pub use crate::arrangement::{Arrangement, ArrangementError};
pub use crate::arrangements::Arrangements;
pub use crate::game::Sittuyin;
pub use crate::openings::NamedOpening;
pub use crate::state::State;
