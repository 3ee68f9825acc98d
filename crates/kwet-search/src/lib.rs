//! Searches of any game, with no threads and no I/O: Monte Carlo tree search, [`alphabeta`] guided by a policy, the
//! [`minimax`] baseline, and exact proofs by [`solve`].
//!
//! Give a [`Search`] a root and a plan. Then either [`Search::run`] it with an evaluator, or alternate
//! [`Search::request`] and [`Search::supply`] to put the leaves of many searches in one batch.
//!
//! ```
//! use kwet_game::{Batch, Evaluator, Game, Position, Predictions, Value};
//! use kwet_search::{Search, Settings};
//! use kwet_sittuyin::Sittuyin;
//!
//! struct Ignorant;
//! impl Evaluator for Ignorant {
//!     fn evaluate(&mut self, batch: &Batch, out: &mut Predictions) {
//!         out.values = vec![Value::DRAW; batch.len()];
//!         out.logits = vec![0.0; batch.action_count()];
//!     }
//! }
//!
//! let game = Sittuyin::named("sittuyin")?;
//! let position = Position::from_fen(&game, "k7/8/1K6/8/8/8/8/7R[] w")?;
//! let mut search = Search::new(&game, Settings::default());
//! search.set_root(&position);
//! search.plan(1000);
//! search.run(&mut Ignorant);
//! assert_eq!(game.turn_text(position.state(), &search.lines(1)[0].actions), "h1h8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod alphabeta;
mod gumbel;
pub mod minimax;
mod puct;
mod report;
mod search;
mod settings;
pub mod solve;
mod tree;

pub use gumbel::Gumbel;
pub use puct::lower_confidence_bound;
pub use report::Line;
pub use search::Search;
pub use settings::{SettingError, Settings};
