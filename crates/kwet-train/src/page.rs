//! A run's `report.html`.

mod curves;
mod setups;

use std::sync::atomic::AtomicBool;

use kwet_core::AnyGame;
use kwet_draw::Diagram;
use kwet_game::Game;
use kwet_selfplay::{Outcome, Shard};
use kwet_study::counted;
use kwet_study::report::{Page, Provenance};

use self::setups::Favourites;
use crate::config::Config;
use crate::folder::{Folder, SHARDS};
use crate::games::{AnnotatedGame, Opinion, chances};
use crate::lineage::Lineage;
use crate::rating::{Rated, rate};
use crate::{Generation, health};

/// Of a game. Each is a whole board, of about two kilobytes.
const MOST_TURNS: usize = 250;
const MOST_LINEAGE_LINES: usize = 200;

/// It keeps what it has drawn of earlier generations.
#[derive(Default)]
pub(crate) struct RunPage {
    favourites: Favourites,
}

impl RunPage {
    /// Whatever cannot be read is left out. So is slow work, once `stop` is set.
    pub fn html<G: Game>(
        &mut self,
        game: &G,
        config: &Config,
        folder: &Folder,
        history: &[Generation],
        lineage: &Lineage,
        stop: &AtomicBool,
    ) -> String {
        let (mut page, ratings) = (
            Page::new(format!("Training {}", game.rules().title())).with_key(&AnyGame::of(game.clone())),
            rate(history),
        );
        let mut summary = vec![health::verdict(history)];
        if let Some(last) = history.last() {
            let time = last.cpu_seconds.map_or(String::new(), |seconds| {
                format!(", in {:.1} minutes of processor time", seconds / 60.0)
            });
            summary.push(format!(
                "It has played {} over {}{time}.",
                counted(last.games, "game"),
                counted(last.generation, "generation")
            ));
            if let Some((zero, rating)) =
                ratings.keys().next().zip(ratings.get(&Rated::Generation(last.generation)))
            {
                let [low, high] = [rating.elo_low, rating.elo_high]
                    .map(|end| end.map_or("unknown".into(), |end| format!("{end:+.0}")));
                summary.push(format!(
                    "The newest is rated {:+.0} Elo against {} (95% interval: {low} to {high}).",
                    rating.elo,
                    zero.name()
                ));
            }
            curves::add(&mut page, history, &ratings, game.rules().book().sides[0]);
        }
        self.favourites.add(&mut page, &AnyGame::of(game.clone()), folder, stop);
        add_recent_game(&mut page, game, folder);
        let lines = lineage.lines();
        page.heading("Where it came from").lines(&lines[lines.len().saturating_sub(MOST_LINEAGE_LINES)..]);

        let mut provenance =
            Provenance::new(lineage.history.last().map_or("", |call| &call.command), config.seed);
        (provenance.rules, provenance.warnings) = (vec![game.rules().resolved()], health::problems(history));
        page.to_html(&summary, &provenance)
    }
}

/// The first game of the newest round that someone won, or else its first.
fn add_recent_game<G: Game>(page: &mut Page, game: &G, folder: &Folder) -> Option<()> {
    let shard = Shard::load(&folder.file(SHARDS, folder.numbers(SHARDS).pop()?))
        .ok()
        .filter(|shard| !shard.games.is_empty())?;
    let is_worth_seeing = |saved: &kwet_selfplay::Record| {
        matches!(saved.outcome(), Outcome::Won(_)) && saved.plies() as usize <= MOST_TURNS
    };
    let AnnotatedGame { record, opinions } =
        AnnotatedGame::of(game, &shard, shard.games.iter().position(is_worth_seeing).unwrap_or(0)).ok()?;
    let (mut board, turns, book) = (record.board.restarted(), record.board.turns(), game.rules().book());
    let mut frames = vec![(Diagram::new(book.game, board.pieces()?)?, "The start".to_owned())];
    for (ply, (turn, opinion)) in turns.iter().zip(&opinions).take(MOST_TURNS).enumerate() {
        let (before, side) = (board.pieces()?, book.sides[board.to_act().index()]);
        let thought = opinion.as_ref().map_or(
            "It was chosen at random, so that games differ.".into(),
            |Opinion { value, policy }| {
                format!("{}'s chances were: {}.\nSearch favoured: {policy}.", book.sides[0], chances(*value))
            },
        );
        let caption =
            format!("Turn {} of {}: {side} plays {}.\n{thought}", ply + 1, turns.len(), board.san(turn));
        board.push(turn);
        let after = board.pieces()?;
        let on = |pieces: &[kwet_game::Piece], square| {
            pieces.iter().find(|piece| usize::from(piece.square.0) == square).copied()
        };
        let shade = |square| if on(&before, square) == on(&after, square) { 0.0 } else { 0.35 };
        frames.push((Diagram::new(book.game, after.clone())?.shaded(shade), caption));
    }
    let result = match record.board.ending() {
        Some(ending) => format!(
            "{} ({})",
            ending.winner.map_or("It was drawn".into(), |side| format!("{} won", book.sides[side.index()])),
            ending.reason
        ),
        None => "It was cut short for lack of progress".into(),
    };
    let about = format!(
        "The network played both sides, with a short search and some chance in each choice. {result}. Use the buttons, and then also \
         the arrow keys. For more games, run kwet inspect with --games and --pgn."
    );
    page.heading("A recent game").paragraph(&about).replay(&frames);
    Some(())
}
