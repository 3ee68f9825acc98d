//! Choosing a whole turn.

pub mod baselines;
pub mod forfeit;
pub mod mcts;
pub mod request;
pub mod result;
pub mod searcher;
pub mod skill;
pub mod time;
