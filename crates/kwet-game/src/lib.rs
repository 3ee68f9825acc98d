//! What kwet's rules, search and networks agree on.
//!
//! A rules crate implements [`Game`]. Search and self-play are generic over that trait, and
//! meet the network at a plain [`Batch`] and an [`Evaluator`], so the network never sees a game.
//!
//! Two words matter throughout. An *action* is one decision, which is what search and policy see. A
//! *turn* is all that a player does in one ply, which is what notation, perft and clocks count.

mod action;
mod batch;
mod census;
mod cpu;
mod endgames;
mod error;
mod game;
mod layout;
mod legend;
mod notation;
mod pieces;
mod player;
mod position;
mod rules;
mod seed;
mod setups;
mod softmax;
mod spelling;
mod square;
mod value;

pub use action::{Action, Turn};
pub use batch::{Batch, Entry, Evaluator, Examples, Predictions, evaluate_one};
pub use census::Census;
pub use cpu::{prefer_large_pages, prefetch, vectorised};
pub use endgames::{Bearing, Endgames, Kind, MOST_MEN, Man, Nature, Placement, Symmetry};
pub use error::{FenError, MAX_LINE_BYTES, MoveError};
pub use game::Game;
pub use layout::{ActionCode, Layout, Phase};
pub use legend::{Axis, Block, HeadLegend, Legend};
pub use notation::{Algebraic, DecodedMove, MoveKind, Notation};
pub use pieces::{Piece, PieceKind, Pieces, Step, Way};
pub use player::{Ending, Player};
pub use position::{Position, repeats_in_search};
pub use rules::{OptionSpec, OptionValues, Preset, Rulebook, Rules, RulesError};
pub use seed::{SeededRng, hash_bytes, hash_words, seeded_rng};
pub use setups::{SetupCatalogue, Setups};
pub use softmax::{ln, log_softmax, softmax};
pub use spelling::{nearest, same_name, suggestion};
pub use square::Square;
pub use value::Value;
