//! kwet's players as engines, and as reviewers of games.
//!
//! [`serve`] speaks UCI and the XBoard protocol. Under it is a [`Thinker`], which searches on several threads
//! at a chosen [`Skill`] and suits any other front end. A [`Reviewer`] finds the mistakes in a game.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use kwet_engine::{Request, Thinker};
//! use kwet_game::{Game, Position, seeded_rng};
//! use kwet_model::{Experience, Model, Network, Weights};
//! use kwet_sittuyin::Sittuyin;
//!
//! let game = Sittuyin::named("sittuyin")?;
//! let weights = Weights::untrained::<Sittuyin>(32, 0.2, &mut seeded_rng(1, &[]));
//! let network = Network::new(&Model::new(game.rules(), &weights, Experience::default()));
//!
//! let mut thinker = Thinker::new(&network, Default::default(), 2);
//! let mut request = Request::default();
//! request.simulations = Some(10_000);
//! let position = Position::from_fen(&game, "k7/8/1K6/8/8/8/8/7R[] w")?;
//! let choice = thinker.think(&position, &request, |_| ControlFlow::Continue(())).choice.expect("a move");
//! assert_eq!((choice.turns[0].as_str(), choice.score.mate), ("h1h8", Some(1)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod engine;
mod inbox;
mod options;
mod review;
mod session;
mod skill;
mod thinker;
mod thought;
mod uci;
mod worker;
mod xboard;

pub use engine::Engine;
pub use review::{Fault, Review, Reviewer, Verdict};
pub use session::{Factory, Startup, serve};
pub use skill::Skill;
pub use thinker::{Progress, Thinker};
pub use thought::{Request, Score, Thought, Variation};
