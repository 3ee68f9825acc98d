//! Self-play games as records that people and other programs can read.

use kwet_core::{Board, Score, Termination};
use kwet_game::{Action, Game, Turn, Value};
use kwet_record::{Heading, Note, Record};
use kwet_selfplay::{Decision, Digest, Shard};

/// The policy's moves that are shown.
const SHOWN: usize = 3;

/// What search made of the position before one turn.
#[derive(Clone, Debug)]
pub(crate) struct Opinion {
    /// For the first player.
    pub value: Value,
    /// Such as `e4 61%, d4 20%, Nf3 8%`.
    pub policy: String,
}

/// A self-play game, with what search thought.
#[derive(Clone, Debug)]
pub struct AnnotatedGame {
    pub(crate) record: Record,
    /// For each turn; `None` for a random one.
    pub(crate) opinions: Vec<Option<Opinion>>,
}

impl AnnotatedGame {
    /// The game at `index` in a shard of `game`'s rules.
    ///
    /// # Errors
    /// Says what is wrong, if it is no legal game.
    pub fn of<G: Game>(game: &G, shard: &Shard, index: usize) -> Result<AnnotatedGame, String> {
        let (saved, number) = (&shard.games[index], shard.first_game.wrapping_add(index as u64));
        let fault = |fault: &str| format!("game {number} {fault}");
        let (mut board, mut opinions) = (Board::new(saved.start(game).map_err(fault)?), Vec::new());
        let mut begun = Vec::new();
        for decision in saved.decisions(game).map_err(fault)? {
            begun.push(decision);
            if let Some(turn) = board.turn_of(&Vec::from_iter(begun.iter().map(|decision| decision.action))) {
                opinions.push(opinion(&board, &turn, &std::mem::take(&mut begun)[0]));
                board.push(&turn);
            }
        }
        let event = format!("kwet self-play, seed {}, round {}", shard.seed, shard.round);
        let heading = Heading { event, round: Some(number.to_string()), players: ["kwet"; 2], opening: None };
        let mut record = Record::of_game(board, &heading, &Termination::Normal);
        if record.board.ending().is_none() {
            record.set_tag("Termination", "unterminated");
            record.set_tag("Ending", Digest::CAPPED);
        }
        Ok(AnnotatedGame { record, opinions })
    }

    /// As PGN or PDN. Each turn's comment has the first player's prospects before it, and the policy's likeliest turns.
    pub fn to_text(&self) -> String {
        let note = |opinion: &Option<Opinion>| {
            let mut note = Note::default();
            note.comment = opinion.as_ref().map_or("random".into(), |Opinion { value, policy }| {
                let lead = f64::from(Score::of(*value).centipawns) / 100.0;
                format!("[%eval {lead:.2}] {}; policy {policy}", chances(*value))
            });
            note
        };
        self.record.to_text(&Vec::from_iter(self.opinions.iter().map(note)))
    }
}

pub(crate) fn chances(value: Value) -> String {
    let [win, draw, loss] = value.wdl().map(|chance| 100.0 * chance);
    format!("win {win:.0}%, draw {draw:.0}%, loss {loss:.0}%")
}

/// `first` begins `played`. An action that leaves a turn unfinished is named by a turn that it begins.
fn opinion(board: &Board, played: &Turn, first: &Decision) -> Option<Opinion> {
    let turn_of = |action: Action| {
        let begins = |turn: &Turn| turn.actions[0] == action;
        let own = Some(played.clone()).filter(begins);
        own.or_else(|| board.turn_of(&[action])).or_else(|| board.legal_turns().into_iter().find(begins))
    };
    let likely = first.policy.iter().take(SHOWN).filter(|(_, chance)| *chance >= 0.005);
    let named = likely.filter_map(|&(action, chance)| {
        Some(format!("{} {:.0}%", board.san(&turn_of(action)?), 100.0 * chance))
    });
    Some(Opinion { value: first.value?, policy: Vec::from_iter(named).join(", ") })
}
