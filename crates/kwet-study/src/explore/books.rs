//! A tree's sound lines as opening books.

use std::collections::HashSet;

use kwet_core::Board;
use kwet_game::{Phase, Turn};
use kwet_record::{Outcome, Record, Remark, Remarks};

use super::tree::Tree;

/// The recommended move, and then each other with enough games that is not found worse.
fn sound_moves(tree: &Tree, at: usize) -> Vec<usize> {
    let least = (tree.nodes[0].played / 20).clamp(1, 5);
    let is_known = |child: &usize| tree.nodes[*child].results.games() >= least;
    let Some(best) = tree.recommended(at).filter(is_known) else { return Vec::new() };
    let is_sound =
        |child: &usize| tree.score_for_mover(at, *child).high >= tree.score_for_mover(at, best).low;
    let others = tree.nodes[at].children.iter().copied().filter(|child| *child != best);
    [best].into_iter().chain(others.filter(is_known).filter(is_sound)).collect()
}

/// The line that goes on from `turns`, which lead to the node `at`. A position is continued only where it is first `seen`.
fn line(tree: &Tree, mut at: usize, mut turns: Vec<Turn>, seen: &mut HashSet<u64>) -> (Vec<Turn>, Remarks) {
    let mut branches = Vec::new();
    while seen.insert(tree.nodes[at].board.key()) {
        let moves = sound_moves(tree, at);
        let Some((&best, others)) = moves.split_first() else { break };
        branches.extend(others.iter().map(|&other| (turns.len() + 1, other)));
        turns.extend_from_slice(&tree.nodes[best].turns);
        at = best;
    }
    let variation = |(plies, node): (usize, usize)| {
        let (turns, remarks) = line(tree, node, tree.nodes[node].turns.clone(), seen);
        (plies, Remark::Variation(turns, remarks))
    };
    (turns, branches.into_iter().map(variation).collect())
}

/// One game of PGN or PDN. In each position the recommended move comes first.
pub(super) fn with_variations(tree: &Tree) -> String {
    let (turns, remarks) = line(tree, 0, tree.start.turns().to_vec(), &mut HashSet::new());
    let mut board = tree.start.restarted();
    turns.iter().for_each(|turn| board.push(turn));
    let mut record = Record::new(board, Outcome::Unfinished);
    record.remarks = remarks;
    record.set_tag("Event", "kwet explore");
    record.to_text(&[])
}

/// The FEN at the end of each of that book's lines, where play can go on. If there is none, the root's.
pub(super) fn positions(tree: &Tree) -> String {
    let (mut waiting, mut seen, mut ends) = (vec![0], HashSet::new(), Vec::<&Board>::new());
    while let Some(at) = waiting.pop() {
        let (board, moves) = (&tree.nodes[at].board, sound_moves(tree, at));
        if seen.insert(board.key()) {
            let is_playable = board.phase() == Phase::Play && board.ending().is_none();
            ends.extend((moves.is_empty() && is_playable).then_some(board));
            waiting.extend(moves.into_iter().rev());
        }
    }
    ends.extend(ends.is_empty().then_some(&tree.start));
    ends.iter().map(|board| board.fen() + "\n").collect()
}
