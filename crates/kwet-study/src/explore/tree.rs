//! The tree of a tally's games: its most played lines, each position with its results.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use kwet_arena::timer;
use kwet_core::{Board, PlayerConfig, Reviewer, Score};
use kwet_game::{Phase, Player, Turn};
use kwet_stats::{Interval, Level, Results};
use rayon::prelude::*;

use super::guide::longer;
use super::tally::Tally;
use crate::Session;
use crate::error::Result;

const MOST_NODES: usize = 10_000;
/// In a tree of more games, a line ends where only one game is left in it.
const FEW_GAMES: u64 = 100;
/// The search behind the engine's view, in nodes for each of the player's own.
const VIEW_FACTOR: u64 = 8;
/// Only this many of the most played positions get that search, and the rest get the player's own.
const MAIN_NODES: usize = 1000;

pub(super) struct Node {
    /// The move that leads here, or a side's run of drops. The root has none.
    pub turns: Vec<Turn>,
    /// The games that made that move in the parent's position.
    pub played: u64,
    /// The first player's, in all games that reach this position by any order of moves.
    pub results: Results,
    pub score: Interval,
    /// The first player's prospects, by search.
    pub view: Score,
    /// The most played first.
    pub children: Vec<usize>,
    pub board: Board,
    parent: Option<usize>,
    plies: u32,
}

/// The root is the first node.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The root, with any turns that led to it.
    pub start: Board,
}

/// A position's key, a game that reaches it, and the step at which it first does.
type Visit = (u64, u32, u32);

/// Each position's interval takes a share of the risk that is its share of the games. The shares at one ply add up to 1, so
/// all of those intervals hold together, and with them that of whichever move looks best.
fn interval(results: &Results, all_games: u64, level: Level) -> Interval {
    results.score(level.shared_by(all_games.div_ceil(results.games()) as usize)).expect("a node has a game")
}

impl Tree {
    /// With the engine's view of each position.
    pub fn grow(tally: Tally, level: Level, player: &PlayerConfig, session: &Session<'_>) -> Result<Tree> {
        let mut tree = Tree::count(&tally, level);
        session.begin("judging the positions");
        let (main, other) = (Reviewer::new(longer(player, VIEW_FACTOR))?, Reviewer::new(longer(player, 1))?);
        tree.nodes.par_iter_mut().enumerate().with_max_len(64).try_for_each(|(place, node)| {
            let reviewer = if place < MAIN_NODES { &main } else { &other };
            node.view = reviewer.opinion(&node.board, &mut timer(&|| session.is_stopped())).score;
            session.check_stop()
        })?;
        Ok(tree)
    }

    fn count(tally: &Tally, level: Level) -> Tree {
        let mut visits: Vec<Visit> = Vec::new();
        for (game, number) in tally.openings.iter().zip(0..) {
            visits.extend(game.keys.iter().zip(0..).map(|(&key, step)| (key, number, step)));
        }
        visits.sort_unstable();
        visits.dedup_by_key(|&mut (key, game, _)| (key, game));
        let visits_to = |key: u64| {
            let found = &visits[visits.partition_point(|visit| visit.0 < key)..];
            let found = found.iter().take_while(move |visit| visit.0 == key);
            found.map(|&(_, game, step)| (&tally.openings[game as usize], step as usize))
        };
        let all_games = tally.openings.iter().map(|game| game.copies).sum();
        let node = |board: Board, played, parent, plies| {
            let mut results = Results::default();
            visits_to(board.key()).for_each(|(game, _)| results.add(game.half_points, game.copies));
            let (score, turns) = (interval(&results, all_games, level), board.turns().to_vec());
            let (view, children, board) = (Score::default(), Vec::new(), board.continued());
            Node { turns, played, results, score, view, children, board, parent, plies }
        };

        let root = node(tally.root.continued(), all_games, None, 0);
        let mut tree = Tree { nodes: vec![root], start: tally.root.clone() };
        // By the games that are expected to follow a line, in thousandths. A transposed one shares its position's games.
        let mut waiting = BinaryHeap::from([(1000 * all_games, Reverse(0))]);
        while let Some((flow, Reverse(at))) = waiting.pop().filter(|_| tree.nodes.len() < MOST_NODES) {
            let (key, games) = (tree.nodes[at].board.key(), tree.nodes[at].results.games());
            let is_repetition = tree.ancestors(at).any(|earlier| earlier.board.key() == key);
            if is_repetition || tree.nodes[at].plies >= tally.depth || (games == 1 && all_games > FEW_GAMES) {
                continue;
            }
            let mut steps: Vec<(u64, &str, u64)> = Vec::new();
            let mut places = std::collections::HashMap::new();
            for (game, step) in visits_to(key).filter(|(game, step)| step + 1 < game.keys.len()) {
                let next = game.keys[step + 1];
                let place = *places.entry(next).or_insert(steps.len());
                steps.extend((place == steps.len()).then(|| (next, game.step(step), 0)));
                steps[place].2 += game.copies;
            }
            steps.sort_by_key(|&(_, text, played)| (Reverse(played), text));
            // Recorded games may have thousands of set-ups, which should leave room for lines of play.
            for (_, text, played) in steps.into_iter().take(MOST_NODES / 50) {
                let parent = &tree.nodes[at];
                let (mut board, plies) =
                    (parent.board.continued(), parent.plies + u32::from(parent.board.phase() == Phase::Play));
                text.split(' ').for_each(|turn| _ = board.play(turn).expect("the game was legal"));
                let child = tree.nodes.len();
                tree.nodes.push(node(board, played, Some(at), plies));
                tree.nodes[at].children.push(child);
                waiting.push((flow * played / games, Reverse(child)));
            }
        }
        tree
    }

    fn ancestors(&self, at: usize) -> impl Iterator<Item = &Node> {
        let parent = |node: &Node| Some(&self.nodes[node.parent?]);
        std::iter::successors(parent(&self.nodes[at]), move |node| parent(node))
    }

    /// A node's score for the side that is to move at its `parent`.
    pub fn score_for_mover(&self, parent: usize, child: usize) -> Interval {
        let Interval { value, low, high } = self.nodes[child].score;
        match self.nodes[parent].board.to_act() {
            Player::First => Interval { value, low, high },
            Player::Second => Interval { value: 1.0 - value, low: 1.0 - high, high: 1.0 - low },
        }
    }

    /// The child whose interval promises the mover most. A lucky move with few games promises little.
    pub fn recommended(&self, at: usize) -> Option<usize> {
        let promise = |child: &&usize| self.score_for_mover(at, **child).low;
        self.nodes[at].children.iter().rev().max_by(|a, b| promise(a).total_cmp(&promise(b))).copied()
    }

    /// The most played line, from the root's child on.
    pub fn main_line(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), |&at| self.nodes[at].children.first().copied()).skip(1)
    }
}

#[cfg(test)]
mod tests {
    use kwet_core::Registry;
    use kwet_game::{hash_words, seeded_rng};
    use rand::RngExt;

    use super::*;

    fn tree_of(lines: &[(&str, usize)]) -> Tree {
        let root = Registry::standard().game("chess").unwrap().board();
        let mut tally = Tally::new(&root, 6);
        for &(line, half_points) in lines {
            let mut board = root.clone();
            line.split(' ').for_each(|text| _ = board.play_written(text).unwrap());
            assert!(tally.add(&board, half_points, false));
        }
        Tree::count(&tally, Level::NINETY_FIVE)
    }

    #[test]
    fn transposed_positions_pool_their_games_and_their_moves() {
        let tree = tree_of(&[("d4 d5 Nf3 Nf6", 2), ("d4 d5 Nf3 Nf6", 1), ("Nf3 d5 d4 e6", 0)]);
        let pooled = Vec::from_iter(tree.nodes.iter().filter(|node| node.plies == 3));
        assert_eq!(Vec::from_iter(pooled.iter().map(|node| node.played)), [2, 1]);
        assert!(pooled.iter().all(|node| node.results.counts() == [1, 1, 1] && node.children.len() == 2));
    }

    #[test]
    fn a_repetition_ends_a_line_and_counts_its_game_once() {
        let tree = tree_of(&[("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6", 1)]);
        assert_eq!(tree.nodes.len(), 5);
        assert!(tree.nodes.iter().all(|node| node.results.games() == 1));
    }

    /// Every move is nearly as good as every other, which is when the luckiest misleads most.
    #[test]
    fn intervals_hold_the_truth_for_the_recommended_moves_too() {
        let root = Registry::standard().game("kyarkwet").unwrap().board();
        let truth = |first: &Turn| 0.48 + (hash_words(&[first.actions[0].0.into()]) % 5) as f64 / 100.0;
        let (studies, mut misses) = (200, [0; 3]);
        for seed in 0..studies {
            let (rng, mut tally) = (&mut seeded_rng(seed, &[]), Tally::new(&root, 2));
            for _ in 0..400 {
                let mut board = root.clone();
                (0..2).for_each(|_| board.push(&board.random_turn(rng).unwrap()));
                // Two games in five have a winner.
                let wins = rng.random_bool((truth(&board.turns()[0]) - 0.3) / 0.4);
                tally.add(&board, if rng.random_bool(0.6) { 1 } else { 2 * usize::from(wins) }, false);
            }
            let tree = Tree::count(&tally, Level::NINETY_FIVE);
            let holds =
                |first: usize, node: usize| tree.nodes[node].score.holds(truth(&tree.nodes[first].turns[0]));
            let best = tree.recommended(0).unwrap();
            misses[0] += u64::from(!holds(best, best));
            misses[1] += u64::from(!holds(best, tree.recommended(best).unwrap()));
            misses[2] += u64::from(!tree.nodes[0].children.iter().all(|&first| holds(first, first)));
        }
        println!(
            "of {studies} trees, missed at the best move, its best reply, and any first move: {misses:?}"
        );
        assert!(misses.iter().all(|&missed| missed <= studies * 7 / 100), "{misses:?}");
    }
}
