//! An opening tree with statistics, from self-play or from recorded games.
//!
//! In self-play a [`Guide`] steers each game by the engine's view alone, and never by results. So the games are
//! independent, and those that pass through a position are a fair sample of how it goes on.

mod books;
mod describe;
mod guide;
mod tally;
mod tree;

use std::sync::Arc;
use std::time::Duration;

use kwet_arena::PlayoutSettings;
use kwet_core::{Board, PlayerConfig};
use kwet_record::{ReadError, Record};
use serde_json::json;

pub(crate) use self::guide::Guide;
use self::tally::Tally;
use self::tree::Tree;
use crate::error::{Result, refuse};
use crate::game_table::{Circumstances, game_row, game_table};
use crate::played::{Played, Sample};
use crate::series::{Series, check_size, games_kept, play_all, play_for};
use crate::{Findings, Session, StudyError, StudyFolder};

/// The first number of the games' streams of chance.
const STREAM: u64 = 8;
/// A tree of recorded games holds about 500 bytes for each.
const MOST_RECORDS: usize = 1_000_000;

/// How much self-play a tree gets.
#[derive(Clone, Copy, Debug)]
pub enum Growth {
    /// This many games in all.
    Games(u32),
    /// Games for this long, besides those that the folder has.
    Time(Duration),
}

/// Where a tree begins, how deep it goes, and whose view it shows.
pub struct Exploration {
    /// Both plays the games and judges the positions, so it is a model.
    pub player: PlayerConfig,
    /// The position at the root, with any turns that led to it.
    pub root: Board,
    /// The plies of play in a line, after any set-up.
    pub depth: u32,
}

impl Exploration {
    /// Whether a tree can be made.
    ///
    /// # Errors
    /// If the player is no model, or the game is over at the root.
    pub fn check(&self) -> Result<()> {
        match (self.player.model(), self.root.ending()) {
            (None, _) => refuse("only a model can give its view of an opening"),
            (_, Some(ending)) => refuse(format!("there is nothing to explore after {}", ending.reason)),
            _ => Ok(()),
        }
    }

    /// The games that `folder` has.
    pub fn games_kept(folder: &StudyFolder) -> u64 {
        games_kept(folder, [STREAM, 0, 0])
    }

    /// Plays games, and writes the tree.
    ///
    /// # Errors
    /// See [`StudyError`].
    pub fn by_play(
        &self,
        growth: Growth,
        playout: PlayoutSettings,
        mut session: Session<'_>,
    ) -> Result<Findings> {
        let guide = Some(Arc::new(Guide::new(&self.player)));
        let mut series =
            Series { start: self.root.clone(), guide, ..Series::new([STREAM, 0, 0], 0, &self.player) };
        series.games = Self::games_kept(session.folder).max(match growth {
            Growth::Games(games) => games.into(),
            Growth::Time(time) => play_for(&series, time, playout, &session)?,
        });
        check_size(series.games)?;
        let level = session.look(format!("{} games to depth {}", series.games, self.depth))?;
        let games = play_all(&[series], "games", playout, &mut session)?.remove(0);
        let mut tally = Tally::new(&self.root, self.depth);
        for game in &games {
            session.check_stop()?;
            let mut board = self.root.restarted();
            for text in game.moves.split_whitespace() {
                board.play_written(text).map_err(StudyError::Journal)?;
            }
            tally.add(&board, game.half_points, true);
        }
        let all = Sample::of(&games);
        let basis = format!(
            "{} played both sides, steered towards the moves that a longer search likes. The games ended by {}.",
            self.player.name(),
            all.endings_in_words()
        );
        self.publish(&Tree::grow(tally, level, &self.player, &session)?, basis, session)
    }

    /// Counts `records`, which must be of the player's rules, and writes the tree. `source` is what the report calls them.
    ///
    /// # Errors
    /// If no game with a result reaches the root.
    pub fn of_records(
        &self,
        records: impl Iterator<Item = Result<Record, ReadError>>,
        source: &str,
        mut session: Session<'_>,
    ) -> Result<Findings> {
        let (mut tally, mut table) = (Tally::new(&self.root, self.depth), game_table([]).to_csv());
        let [mut counted, mut unread, mut unfinished, mut elsewhere] = [0; 4];
        for (record, number) in records.zip(1..) {
            session.check_stop()?;
            let Ok(record) = record else {
                unread += 1;
                continue;
            };
            let Some(half_points) = record.result.half_points() else {
                unfinished += 1;
                continue;
            };
            if !tally.add(&tally.with_setup(&record.board, &self.player), half_points, false) {
                elsewhere += 1;
                continue;
            }
            counted += 1;
            if counted > MOST_RECORDS {
                refuse(format!("that is over the limit of {MOST_RECORDS} games for one tree"))?;
            }
            let tag = |name| record.tag(name).unwrap_or_default();
            let about = Circumstances {
                round: tag("Round").into(),
                rules: record.board.rules(),
                opening: tag("Opening"),
                players: [tag("White"), tag("Black")],
                nodes: None,
            };
            let ending = record.board.ending().map_or(tag("Ending"), |ending| ending.reason).into();
            table += &game_row(number, about, &Played { half_points, ending, ..Played::of_record(&record) });
        }
        let left_out = format!(
            "{unread} cannot be read, {unfinished} have no result, and {elsewhere} never reach the first position"
        );
        if counted == 0 {
            refuse(format!("no game of {source} can be counted: {left_out}"))?;
        }
        if unread + unfinished + elsewhere > 0 {
            session.warn(format!("some games of {source} are left out: {left_out}"));
        }
        let level = session.look(format!("{:016x} to depth {}", tally.checksum(), self.depth))?;
        session.folder.write("games.csv", table)?;
        session.credit(&self.player);
        let basis =
            format!("They are from {source}. A move's score also reflects who chose it, and against whom.");
        self.publish(&Tree::grow(tally, level, &self.player, &session)?, basis, session)
    }

    fn publish(&self, tree: &Tree, basis: String, session: Session<'_>) -> Result<Findings> {
        let write = |name: &str, text| session.folder.write(name, text);
        write(&format!("book.{}", Record::extension(&self.root)), books::with_variations(tree))?;
        write("book.epd", books::positions(tree))?;
        let (page, mut draft) = describe::describe(tree, &self.player, basis);
        (draft.data["rules"], draft.data["player"]) =
            (json!(self.root.rules().resolved()), json!(self.player.name()));
        draft.data["depth"] = json!(self.depth);
        session.publish(&page, "tree.json", draft)
    }
}
