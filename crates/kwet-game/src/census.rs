//! What a study of rules counts in a game.

/// The names behind [`Game::count_pieces`](crate::Game::count_pieces) and
/// [`Game::uses_rule`](crate::Game::uses_rule).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    /// The kinds of piece that have a value. The first is the unit, as the pawn is in chess.
    pub kinds: &'static [&'static str],
    /// Pairs of `kinds` that players think equal in value.
    pub peers: &'static [[usize; 2]],
    /// Rules whose use is worth counting. An ordinary promotion is called `promotion`.
    pub special_rules: &'static [&'static str],
}

impl Census {
    /// Nothing to count.
    pub const EMPTY: Census = Census { kinds: &[], peers: &[], special_rules: &[] };
}
