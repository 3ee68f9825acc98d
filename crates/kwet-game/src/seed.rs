//! Repeatable randomness and hashing.

use rand::SeedableRng;

/// The generator behind every random choice in kwet.
pub type SeededRng = rand_chacha::ChaCha8Rng;

/// A generator for one purpose under one seed. `path` says which, such as `[generation, game]`; different
/// paths give independent streams, so work can be done in any order and on any thread.
pub fn seeded_rng(seed: u64, path: &[u64]) -> SeededRng {
    let mut rng = SeededRng::seed_from_u64(seed);
    rng.set_stream(hash_words(path));
    rng
}

/// A 64-bit hash that is the same on every platform and in every release. Not for adversaries.
#[inline]
pub fn hash_words(words: &[u64]) -> u64 {
    // Folding the two halves of a full product lets every input bit reach every output bit.
    let fold = |x: u64| {
        let product = u128::from(x) * 0x9e37_79b9_7f4a_7c15;
        (product as u64) ^ ((product >> 64) as u64)
    };
    fold(
        words.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| fold(hash ^ word).wrapping_add(hash << 1 | 1)),
    )
}

/// [`hash_words`] of bytes.
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks(7).fold(0, |hash, chunk| hash_words(&[hash, word(chunk)]))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::Rng;

    use super::*;

    #[test]
    fn paths_give_distinct_and_repeatable_streams() {
        let first = |seed, path: &[u64]| seeded_rng(seed, path).next_u64();
        assert_eq!(first(1, &[2, 3]), first(1, &[2, 3]));
        let all =
            [first(1, &[2, 3]), first(1, &[3, 2]), first(2, &[2, 3]), first(1, &[2, 3, 0]), first(1, &[])];
        assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
    }

    #[test]
    fn sparse_boards_do_not_collide() {
        let boards = (0..1 << 18).map(|n| [1 << (n & 63), 1 << (n >> 6 & 63), 1 << (n >> 12)]);
        assert_eq!(boards.map(|words| hash_words(&words)).collect::<HashSet<_>>().len(), 1 << 18);
    }
}
