//! Reference positions and games, one JSON object a line.

use std::collections::BTreeMap;

use kwet_game::{Ending, Game, Position};
use serde::Deserialize;

#[derive(Deserialize)]
struct Vector {
    rules: String,
    fen: String,
    moves: Vec<String>,
    perft: Vec<u64>,
    #[serde(default)]
    after: BTreeMap<String, String>,
    /// The FENs before this one, oldest first.
    #[serde(default)]
    history: Vec<String>,
    outcome: Option<String>,
    #[serde(default)]
    note: String,
}

#[derive(Deserialize)]
struct Playout {
    rules: String,
    moves: String,
    legal_counts: Vec<usize>,
    final_fen: String,
    outcome: Option<String>,
}

fn parse_lines<T: for<'a> Deserialize<'a>>(jsonl: &str) -> Vec<T> {
    let all: Vec<T> = jsonl.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(!all.is_empty(), "no reference data");
    all
}

/// Replays the history by finding the turn that leads to each next FEN.
fn reach<G: Game>(game: &G, vector: &Vector) -> Position<G> {
    let mut fens = vector.history.iter().chain([&vector.fen]);
    let first = fens.next().expect("at least the vector's own FEN");
    let mut position = Position::from_fen(game, first).unwrap_or_else(|error| panic!("{first}: {error}"));
    for fen in fens {
        let mut followers = game.turns(position.state()).into_iter().map(|turn| {
            let mut next = position.clone();
            turn.actions.iter().for_each(|&action| next.apply(action));
            next
        });
        let next = followers.find(|next| next.fen() == *fen);
        position = next.unwrap_or_else(|| panic!("no turn leads from {} to {fen}", position.fen()));
    }
    position
}

/// Checks each position's FEN, moves, perft counts, successors and outcome.
pub fn check_vectors<G: Game>(jsonl: &str) {
    for vector in parse_lines::<Vector>(jsonl) {
        let context = format!("{} {} ({})", vector.rules, vector.fen, vector.note);
        let game = G::named(&vector.rules).expect(&context);
        let position = reach(&game, &vector);
        assert_eq!(position.fen(), vector.fen, "{context}");
        let moves: Vec<_> = game.turns(position.state()).into_iter().map(|turn| turn.text).collect();
        assert_eq!(moves, vector.moves, "{context}");
        for (depth, &nodes) in (1..).zip(&vector.perft) {
            assert_eq!(game.perft(position.state(), depth), nodes, "perft {depth}: {context}");
        }
        for (text, fen) in &vector.after {
            let mut next = position.clone();
            next.play(text).expect(&context);
            assert_eq!(next.fen(), *fen, "after {text}: {context}");
        }
        assert_eq!(position.ending().map(Ending::result), vector.outcome.as_deref(), "{context}");
    }
}

/// Replays each game, checking the number of legal turns at every ply, and the end.
pub fn check_playouts<G: Game>(jsonl: &str) {
    for playout in parse_lines::<Playout>(jsonl) {
        let game = G::named(&playout.rules).expect(&playout.rules);
        let mut position = Position::new(&game);
        assert_eq!(playout.moves.split_whitespace().count(), playout.legal_counts.len());
        for (text, &count) in playout.moves.split_whitespace().zip(&playout.legal_counts) {
            let context = format!("{} {}", playout.rules, position.fen());
            assert_eq!(position.ending(), None, "{context}");
            assert_eq!(game.turns(position.state()).len(), count, "{context}");
            assert_eq!(position.play(text).expect(&context).text, text);
        }
        assert_eq!(position.fen(), playout.final_fen);
        assert_eq!(
            position.ending().map(Ending::result),
            playout.outcome.as_deref(),
            "{}",
            playout.final_fen
        );
    }
}
