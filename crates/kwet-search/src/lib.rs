//! Resumable Monte Carlo tree search for kwet.
