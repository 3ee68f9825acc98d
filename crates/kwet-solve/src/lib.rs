//! Exhaustive proofs of forced wins for kwet's games.
