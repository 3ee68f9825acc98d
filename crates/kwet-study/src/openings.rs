//! How the games go from each of several starts.

mod lines;
mod matrix;
mod row;

use std::collections::HashSet;

use kwet_arena::PlayoutSettings;
use kwet_core::{Opening, PlayerConfig, Setup};
use kwet_game::Player;
use kwet_stats::Level;
use serde_json::json;

use self::matrix::{CHAMPIONS, Families, LEARNED, RANDOM};
use self::row::Row;
use crate::error::{Result, refuse};
use crate::played::Sample;
use crate::report::Page;
use crate::series::{Series, check_size, games_kept, play_all};
use crate::words::counted;
use crate::{Findings, Session, StudyFolder};

/// The most lines in one study.
pub const MAX_LINES: usize = 10_000;

/// Starts to be scored, and the player who plays both sides of each.
pub struct Openings {
    series: Vec<Series>,
    /// For a matrix, whose cells are the series row by row.
    families: Option<Families>,
}

impl Openings {
    /// Every way to play the first `depth` plies. Of orders that reach one position, the first stands for all.
    ///
    /// # Errors
    /// If the game begins with a set-up, or there are over [`MAX_LINES`] lines.
    pub fn first_moves(player: &PlayerConfig, depth: u32) -> Result<Self> {
        let game = player.game();
        if game.has_setup() {
            return refuse(format!("{} begins with a set-up, so it has no first moves", game.rules()));
        }
        let mut lines = vec![game.board()];
        for _ in 0..depth {
            let (mut longer, mut reached) = (Vec::new(), HashSet::new());
            for line in &lines {
                for turn in line.legal_turns() {
                    let mut line = line.clone();
                    line.push(&turn);
                    if line.ending().is_none() && reached.insert(line.keys().last().copied()) {
                        longer.push(line);
                    }
                }
                check_lines(longer.len())?;
            }
            lines = longer;
        }
        Self::book(
            player,
            lines.into_iter().map(|board| Opening { name: board.moves().join(" "), board }).collect(),
        )
    }

    /// The openings of a book. One that stops during the set-up is finished as the player's `setup=` says.
    ///
    /// # Errors
    /// If one cannot be played, or there are none or over [`MAX_LINES`].
    pub fn book(player: &PlayerConfig, book: Vec<Opening>) -> Result<Self> {
        check_lines(book.len())?;
        if book.is_empty() {
            return refuse("there is no opening to play");
        }
        if let Some(fault) = book.iter().find_map(|opening| opening.fault(player.game().rules())) {
            return refuse(fault);
        }
        let series = book.into_iter().zip(0..).map(|(Opening { name, board }, place)| Series {
            opening: Some(name),
            start: board,
            ..Series::new([0, place, 0], 0, player)
        });
        Ok(Openings { series: series.collect(), families: None })
    }

    /// The game's named openings against each other, beside learned, championship and random set-ups. A member
    /// of a named family is drawn by the player's set-up head if `by_head`, and otherwise uniformly.
    ///
    /// # Errors
    /// If the game names no set-ups, or `by_head` is asked of a player who is no model.
    pub fn named(player: &PlayerConfig, by_head: bool) -> Result<Self> {
        let game = player.game();
        let Some(catalogue) = game.board().setup_catalogue().filter(|found| !found.openings.is_empty())
        else {
            return refuse(format!("{} has no named set-ups", game.rules()));
        };
        let members = if by_head { Setup::HEAD } else { Setup::RANDOM };
        let mut ways = Vec::from_iter(catalogue.openings.iter().map(|&name| (name, members.within(name))));
        ways.extend(player.model().map(|_| (LEARNED, Setup::HEAD)));
        ways.extend(catalogue.champions[0].first().map(|_| (CHAMPIONS, Setup::RANDOM)));
        ways.push((RANDOM, Setup::RANDOM));
        let way = |(name, setup): &(&str, Setup), side: Player| -> Result<_> {
            let listed = catalogue.champions[side.index()].iter().filter(|_| *name == CHAMPIONS);
            // A champion's pieces go down in the opposite order to search's. Saved studies depend on that.
            let listed = listed.map(|drops| drops.iter().rev().copied().collect()).collect();
            Ok((player.clone().with_setup(setup)?, listed))
        };
        let mut series = Vec::new();
        for (first, row) in ways.iter().zip(0..) {
            for (second, column) in ways.iter().zip(0..) {
                series.push(Series {
                    opening: Some(format!("{} v {}", first.0, second.0)),
                    ways: [way(first, Player::First)?, way(second, Player::Second)?],
                    ..Series::new([1, row, column], 0, player)
                });
            }
        }
        let names = ways.into_iter().map(|(name, _)| name).collect();
        Ok(Openings { series, families: Some(Families { game: game.clone(), catalogue, names, by_head }) })
    }

    /// The number of lines, or of cells in the matrix.
    pub fn starts(&self) -> usize {
        self.series.len()
    }

    /// `games`, or more if `folder` has more from any start. So a study never shrinks.
    pub fn games_each(&self, games: u32, folder: &StudyFolder) -> u32 {
        self.series.iter().map(|series| games_kept(folder, series.id) as u32).fold(games, u32::max)
    }

    /// The games in the study, if each start gets `games`.
    ///
    /// # Errors
    /// If that is none, or too many.
    pub fn total_games(&self, games: u32) -> Result<u64> {
        let total = self.starts() as u64 * u64::from(games);
        check_size(total).map(|()| total)
    }

    /// Plays `games` games from each start, and writes the report.
    ///
    /// # Errors
    /// See [`StudyError`](crate::StudyError).
    pub fn run(mut self, games: u32, playout: PlayoutSettings, mut session: Session<'_>) -> Result<Findings> {
        self.total_games(games)?;
        self.series.iter_mut().for_each(|series| series.games = games.into());
        let played = play_all(&self.series, playout, &mut session)?;
        let level = Level::NINETY_FIVE.shared_by(played.len());
        let names = self.series.iter().map(|series| series.opening.as_deref().unwrap_or_default());
        let rows = Vec::from_iter(names.zip(&played).map(|(name, games)| Row::of(name, games, level)));

        let player = &self.series[0].player;
        let rules = player.game().rules();
        let mut page = Page::new(format!("Openings of {rules}"));
        let mut draft = match &self.families {
            Some(families) => families.describe(&rows, &mut page),
            None => lines::describe(player.game(), &rows, &mut page),
        };
        let (total, distinct) =
            (rows.len() as u64 * u64::from(games), Sample::of(played.iter().flatten()).0.len());
        let nodes = player.limits().nodes.map_or(String::new(), |nodes| format!(" at {nodes} nodes a move"));
        draft.summary.push(format!(
            "This rests on {}, {distinct} of them distinct, in which {} played both sides{nodes}. \
             A stronger or weaker player may rank the openings otherwise.",
            counted(total, "game"),
            player.name()
        ));
        (draft.data["rules"], draft.data["player"]) = (json!(rules.resolved()), json!(player.name()));
        (draft.data["games"], draft.data["distinct_games"]) = (json!(total), json!(distinct));
        draft.data["conduct"] = json!(playout);
        session.publish(&page, "results.json", draft)
    }
}

fn check_lines(lines: usize) -> Result<()> {
    if lines > MAX_LINES {
        return refuse(format!("that is over the limit of {MAX_LINES} lines for one study"));
    }
    Ok(())
}
