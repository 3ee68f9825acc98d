//! What kwet's rules, search and networks agree on.
//!
//! A rules crate implements [`Game`]. Search, self-play and matches are generic over that trait, and
//! meet the network at a plain [`Batch`] and an [`Evaluator`], so the network never sees a game.
//!
//! Two words matter throughout. An *action* is one decision, which is what search and policy see. A
//! *turn* is all that a player does in one ply, which is what notation, perft and clocks count.

mod batch;
mod census;
mod cpu;
mod game;
mod legend;
mod position;
mod rules;
mod seed;
mod softmax;
mod spelling;
mod value;

pub use batch::{ActionCode, Batch, Entry, Evaluator, Examples, Layout, Phase, Predictions};
pub use census::Census;
pub use cpu::vectorised;
pub use game::{Action, Ending, FenError, Game, Player, Turn};
pub use legend::{Axis, Block, HeadLegend, Legend};
pub use position::{MAX_LINE_BYTES, MoveError, Position, repeats_in_search};
pub use rules::{OptionSpec, OptionValues, Preset, Rulebook, Rules, RulesError};
pub use seed::{SeededRng, hash_bytes, hash_words, seeded_rng};
pub use softmax::softmax;
pub use spelling::{nearest, same_name, suggestion};
pub use value::Value;
