//! Exact values of endings, by retrograde analysis, for any game that has [`kwet_game::Endgames`].
//!
//! ```
//! use kwet_endgame::{Clocks, Exact, Tables, on_this_thread};
//! use kwet_game::Game;
//!
//! let game = kwet_maya::Maya::named("chess")?;
//! let mut tables = Tables::new(&game, Clocks::Obeyed).expect("chess has endings");
//! tables.build(tables.material("KRvK")?, &on_this_thread);
//! let state = game.parse_fen("k7/8/1K6/8/8/8/8/7R w")?;
//! assert_eq!(tables.probe(&state), Some(Exact::Win(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exact;
mod index;
mod material;
mod solve;
mod table;
mod tables;

pub use exact::Exact;
pub use material::{Material, MaterialError};
pub use solve::{Spread, on_this_thread};
pub use table::Counts;
pub use tables::{Clocks, Tables};
