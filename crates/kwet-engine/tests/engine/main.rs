//! The engine, with networks that know only material.

mod support;
mod uci;
mod xboard;
