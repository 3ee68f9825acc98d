//! A tree as JSON, as a page and in words.

use kwet_core::PlayerConfig;
use kwet_game::{Phase, Player};
use kwet_stats::Interval;
use serde_json::{Value, json};

use super::tree::{Node, Tree};
use crate::finding::Standard;
use crate::report::{Cell, Page, Table};
use crate::session::Draft;
use crate::words::counted;

/// The root's moves that a terminal shows.
const SHOWN: usize = 12;

/// The step from `parent` to `node` as records write it, and the names of any set-up that it finishes.
fn step(parent: &Node, node: &Node) -> (String, String) {
    let (before, catalogue) = (&parent.board, parent.board.setup_catalogue());
    if before.phase() == Phase::Play {
        return (before.san(&node.turns[0]), String::new());
    }
    let names = node.board.setup_names(before.to_act()).unwrap_or_default();
    let names = names.iter().filter_map(|name| Some(catalogue.as_ref()?.glossed(name)));
    let drops = node.turns.iter().map(|turn| turn.text.as_str());
    (Vec::from_iter(drops).join(" "), Vec::from_iter(names).join(", "))
}

fn expected(node: &Node) -> f64 {
    (500.0 * f64::from(1.0 + node.view.value.lead)).round() / 1000.0
}

fn figures(tree: &Tree, at: usize, parent: Option<usize>) -> Value {
    let node = &tree.nodes[at];
    let ([wins, draws, losses], Interval { value, low, high }) = (node.results.counts(), node.score);
    let mut data = json!({
        "fen": node.board.fen(), "key": format!("{:016x}", node.board.key()),
        "games": node.results.games(), "wins": wins, "draws": draws, "losses": losses,
        "score": value, "low": low, "high": high, "engine": expected(node),
    });
    if let Some(parent) = parent {
        let (san, name) = step(&tree.nodes[parent], node);
        data["move"] = Vec::from_iter(node.turns.iter().map(|turn| turn.text.as_str())).join(" ").into();
        (data["san"], data["name"]) = (san.into(), json!(Some(name).filter(|name| !name.is_empty())));
        (data["played"], data["recommended"]) =
            (node.played.into(), (tree.recommended(parent) == Some(at)).into());
    }
    data
}

fn nested(tree: &Tree, at: usize, parent: Option<usize>) -> Value {
    let mut data = figures(tree, at, parent);
    data["moves"] = tree.nodes[at].children.iter().map(|&child| nested(tree, child, Some(at))).collect();
    data
}

/// What the page's script reads. It is a flat list of short lists, since it may have 10,000 nodes.
fn for_page(tree: &Tree) -> Value {
    let mut steps = vec![Default::default(); tree.nodes.len()];
    for node in &tree.nodes {
        node.children.iter().for_each(|&child| steps[child] = step(node, &tree.nodes[child]));
    }
    let nodes = tree.nodes.iter().zip(steps).enumerate().map(|(at, (node, (san, name)))| {
        let mut board = ['.'; 64];
        node.board
            .pieces()
            .into_iter()
            .flatten()
            .for_each(|piece| board[usize::from(piece.square.0)] = piece.letter);
        let score = [node.score.value, node.score.low, node.score.high, expected(node)]
            .map(|it| (100.0 * it).round() as i32);
        let (board, best, mover) =
            (String::from_iter(board), tree.recommended(at), node.board.to_act().index());
        json!([
            san,
            name,
            board,
            node.board.fen(),
            mover,
            node.played,
            node.results.counts(),
            score,
            node.children,
            best
        ])
    });
    let book = tree.start.rules().book();
    json!({ "game": book.game, "sides": book.sides, "nodes": Vec::from_iter(nodes) })
}

fn in_words(Interval { value, low, high }: Interval) -> String {
    format!("{:.0}% (95% interval: {:.0}% to {:.0}%)", 100.0 * value, 100.0 * low, 100.0 * high)
}

fn recommendation(tree: &Tree) -> Option<String> {
    let (root, best) = (&tree.nodes[0], tree.recommended(0)?);
    let (san, name) = step(root, &tree.nodes[best]);
    let (mover, score) =
        (root.board.rules().book().sides[root.board.to_act().index()], tree.score_for_mover(0, best));
    let is_rival = |child: &&usize| **child != best && tree.score_for_mover(0, **child).high >= score.low;
    let rivals = match root.children.iter().filter(is_rival).count() as u64 {
        0 => String::new(),
        rivals => {
            format!(" These games do not show it to be better than {}.", counted(rivals, "other choice"))
        }
    };
    let named = if name.is_empty() { san } else { format!("{name}, {san}") };
    Some(format!(
        "The surest choice for {mover} is {named}. With it {mover} scores {}.{rivals}",
        in_words(score)
    ))
}

pub(super) fn describe(tree: &Tree, player: &PlayerConfig, basis: String) -> (Page, Draft) {
    let (root, rules) = (&tree.nodes[0], player.game().rules());
    let first = rules.book().sides[Player::First.index()];
    let mut table =
        Table::new(["Move", "Games", "Wins", "Draws", "Losses", "Score", "Low", "High", "Engine", "Name"]);
    for node in root.children.iter().take(SHOWN).map(|&child| &tree.nodes[child]) {
        let (san, name) = step(root, node);
        let counts = [node.results.games()].into_iter().chain(node.results.counts()).map(Cell::from);
        let scores =
            [node.score.value, node.score.low, node.score.high, expected(node)].map(|it| Cell::figure(it, 3));
        table.row([san.into()].into_iter().chain(counts).chain(scores).chain([name.into()]));
    }

    let mut summary = vec![format!("From this position {first} scores {}.", in_words(root.score))];
    summary.extend(if player.knows_the_rules() {
        recommendation(tree)
    } else {
        Some(Standard::disclaimer(player.name()))
    });
    let line = Vec::from_iter([0].into_iter().chain(tree.main_line()));
    let steps =
        Vec::from_iter(line.windows(2).map(|pair| step(&tree.nodes[pair[0]], &tree.nodes[pair[1]]).0));
    summary.extend((!steps.is_empty()).then(|| format!("The most played line is {}.", steps.join(", "))));
    let (games, distinct) = (root.results.games(), root.results.distinct_games());
    summary.push(format!("This rests on {}, {distinct} of them distinct. {basis}", counted(games, "game")));

    let mut page = Page::new(format!("Opening tree of {}", rules.title())).with_key(player.game());
    page.heading("The tree").explorer(&for_page(tree)).paragraph(&format!(
        "Choose a move to go down its line. Wins, losses and scores are {first}'s, in every game that reaches the position, by any \
         order of moves. Engine is the score that the model expects there. A star marks the move whose interval promises its \
         player most. The intervals of all the moves at one ply hold together, so they can be trusted for the starred move too. \
         They describe the games that were counted: stronger players might do otherwise."
    ));
    let data = json!({ "root": nested(tree, 0, None), "games": games, "distinct_games": distinct });
    let main_tables = format!("Wins, losses and scores are {first}'s.\n{table}");
    (page, Draft { data, summary, main_tables, files: Vec::new() })
}
