//! Model files, and the fast evaluator that plays them. Training lives in `kwet-net`, so playing needs no burn.
//!
//! ```
//! use kwet_game::{Batch, Evaluator, Game, Predictions, seeded_rng};
//! use kwet_model::{Experience, Model, Network, Weights};
//! use kwet_sittuyin::Sittuyin;
//!
//! let game = Sittuyin::named("sittuyin")?;
//! let weights = Weights::untrained::<Sittuyin>(128, 0.2, &mut seeded_rng(1, &[]));
//! let model = Model::new(game.rules(), &weights, Experience::default());
//!
//! let (mut batch, mut predictions) = (Batch::default(), Predictions::default());
//! batch.push(&game, &game.parse_fen("k7/8/8/8/8/8/8/1RR4K[] w")?, &[]);
//! Network::new(&model).evaluate(&batch, &mut predictions);
//! assert!(predictions.values[0].lead > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod kernels;
mod model;
mod network;
mod predict;
mod residual;
mod shape;
mod weights;

pub use model::{Experience, Model};
pub use network::Network;
pub use shape::{Part, Shape};
pub use weights::Weights;
