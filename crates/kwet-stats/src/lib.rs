//! Elo intervals, sequential tests and ratings for paired games.
