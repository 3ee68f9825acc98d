//! The engine and the reviewer, with networks that know only material.

mod review;
mod support;
mod thinker;
mod uci;
mod xboard;
