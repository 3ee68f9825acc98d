//! Choosing a whole turn.

pub mod alphabeta;
pub mod baselines;
pub mod book;
pub mod forfeit;
pub mod line;
pub mod mcts;
pub mod model;
pub mod options;
pub mod perfect;
pub mod request;
pub mod result;
pub mod searcher;
pub mod skill;
pub mod time;
