//! A record as the page holds it: a flat list of moves, each with its parent. Of those with one parent, the first is the main one.

use kwet_core::{AnyGame, Board, Registry};
use kwet_game::Turn;
use kwet_record::{Outcome, Reader, Record, Remark, Remarks};
use serde::{Deserialize, Serialize};

use crate::analysis::start;
use crate::reply::Refusal;

const MOST_GAMES: usize = 500;
const MOST_NODES: usize = 20_000;
/// That of a record.
const DEEPEST: usize = 100;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Node {
    parent: usize,
    r#move: String,
    san: String,
    side: usize,
    number: usize,
    glyphs: Vec<u8>,
    /// The comment in front of a variation's first move.
    before: String,
    comment: String,
}

/// The first node is the start, and has no move.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Annotated {
    pub rules: Option<String>,
    fen: Option<String>,
    #[serde(default)]
    tags: Vec<(String, String)>,
    #[serde(default)]
    result: String,
    nodes: Vec<Node>,
}

fn append(comment: &mut String, more: &str) {
    *comment = format!("{comment} {more}").trim().into();
}

fn add_line(
    nodes: &mut Vec<Node>,
    parent: usize,
    mut board: Board,
    turns: &[Turn],
    remarks: &[(usize, Remark)],
) {
    let (first, mut boards) = (nodes.len(), Vec::new());
    for (ply, turn) in turns.iter().enumerate() {
        let (side, number, parent) =
            (board.to_act().index(), board.move_number(), if ply == 0 { parent } else { first + ply - 1 });
        nodes.push(Node {
            parent,
            r#move: turn.text.clone(),
            san: board.san(turn),
            side,
            number,
            ..Node::default()
        });
        boards.push(board.continued());
        board.push(turn);
    }
    for (plies, remark) in remarks {
        let at = first + plies - 1;
        match remark {
            Remark::Comment(text) if *plies == 0 && first > 1 => append(&mut nodes[first].before, text),
            Remark::Comment(text) => append(&mut nodes[at].comment, text),
            Remark::Glyph(glyph) => nodes[at].glyphs.push(*glyph),
            Remark::Variation(turns, remarks) => {
                add_line(nodes, nodes[at].parent, boards[plies - 1].clone(), turns, remarks)
            }
        }
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Read {
    games: Vec<Annotated>,
    errors: Vec<String>,
}

/// The games of a file, under `rules` if they are given.
pub(crate) fn read(file: &[u8], registry: &Registry, rules: Option<&AnyGame>) -> Result<Read, Refusal> {
    let mut read = Read::default();
    for (record, number) in rules.into_iter().fold(Reader::new(file, registry), Reader::with_rules).zip(1..) {
        if number > MOST_GAMES {
            return Err(Refusal::bad_request(format!("the file is over the limit of {MOST_GAMES} games")));
        }
        let Ok(Record { tags, board, result, remarks, .. }) =
            record.map_err(|error| read.errors.push(error.to_string()))
        else {
            continue;
        };
        check_size(board.turns().len())?;
        let mut nodes = vec![Node::default()];
        add_line(&mut nodes, 0, board.restarted(), board.turns(), &remarks);
        check_size(nodes.len())?;
        let fen = (!board.start().is_start()).then(|| board.start().fen());
        read.games.push(Annotated {
            rules: Some(board.rules().to_string()),
            fen,
            tags,
            result: result.to_string(),
            nodes,
        });
    }
    Ok(read)
}

fn check_size(moves: usize) -> Result<(), Refusal> {
    match moves {
        ..=MOST_NODES => Ok(()),
        _ => Err(Refusal::bad_request(format!("a game is over the limit of {MOST_NODES} moves"))),
    }
}

impl Annotated {
    /// Plays on `board` the line that begins with the first of the moves in `first`, and gives its remarks.
    fn line(
        &self,
        children: &[Vec<usize>],
        first: &[usize],
        board: &mut Board,
        depth: usize,
    ) -> Result<Remarks, Refusal> {
        if depth > DEEPEST {
            return Err(Refusal::bad_request(format!(
                "the game is over the limit of {DEEPEST} nested variations"
            )));
        }
        let (mut remarks, mut choices) = (Remarks::new(), first);
        while let [main, others @ ..] = choices {
            let (node, plies) = (&self.nodes[*main], board.turns().len());
            remarks.push((plies, Remark::Comment(node.before.clone())));
            remarks.extend(node.glyphs.iter().map(|&glyph| (plies + 1, Remark::Glyph(glyph))));
            remarks.push((plies + 1, Remark::Comment(node.comment.clone())));
            for &other in others {
                let mut aside = board.continued();
                let theirs = self.line(children, &[other], &mut aside, depth + 1)?;
                remarks.push((plies + 1, Remark::Variation(aside.turns().to_vec(), theirs)));
            }
            board.play(&node.r#move).map_err(Refusal::bad_request)?;
            choices = &children[*main];
        }
        Ok(remarks)
    }

    pub fn record(&self, game: &AnyGame) -> Result<Record, Refusal> {
        check_size(self.nodes.len())?;
        let root = self.nodes.first().ok_or_else(|| Refusal::bad_request("nodes begins with the start"))?;
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().skip(1) {
            children[..at]
                .get_mut(node.parent)
                .ok_or_else(|| Refusal::bad_request("a move comes before its parent"))?
                .push(at);
        }
        let mut board = start(game, self.fen.as_deref())?;
        let remarks = self.line(&children, &children[0], &mut board, 0)?;
        let result = match board.ending() {
            Some(ending) if ending.winner.is_some() => Some(ending).into(),
            ending => Outcome::parse(&self.result)
                .filter(|&given| given != Outcome::Unfinished)
                .unwrap_or(ending.into()),
        };
        let mut record = Record::new(board, result);
        record.tags.clone_from(&self.tags);
        record.remarks = [(0, Remark::Comment(root.comment.clone()))].into_iter().chain(remarks).collect();
        Ok(record)
    }
}
