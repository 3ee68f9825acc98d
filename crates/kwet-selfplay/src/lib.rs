//! Parallel self-play, shards and the replay window for kwet.
